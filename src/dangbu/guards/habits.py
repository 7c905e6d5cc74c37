"""A learned habit, read together with the call that it corrected: the call tells which words name the offence."""

import re

from dangbu.calls.call import Change, ToolCall, words_in
from dangbu.calls.checks import kind_of
from dangbu.calls.command import Command
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import inside
from dangbu.calls.runners import command_run_by
from dangbu.calls.shell import commands_of
from dangbu.guards.compiler import LONGEST_RULE, compile_line, excused
from dangbu.guards.globs import Place
from dangbu.guards.guard import Guard
from dangbu.guards.patterns import fits_pattern
from dangbu.guards.reading.code import LIBRARIES, import_pattern
from dangbu.guards.reading.commands import pattern_of
from dangbu.guards.reading.files import LANGUAGES, TESTS
from dangbu.guards.reading.paths import CHANGES
from dangbu.guards.reading.programs import ACTIONS, PROGRAMS, RIVALS, THINGS
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.words import CONDITION, NEUTRAL_WORDS, REPROACH, says
from dangbu.guards.verdict import offence_of
from dangbu.home.text import clean
from dangbu.language.clauses import read_clauses
from dangbu.language.grammar import Clause

_THAT_FILE = r"(?:that|this|those|these) (?:file|one|folder)s?|[그이저] ?(?:파일|폴더)"
# "Remember that prod runs python, not node" bans nothing.
_FACT = r"(?i)(?:please )?remember(?: that|:) (?!(?:we|you|never|always|don'?t|do not|no|use|only)\b)"
_TOO_COMMON = frozenset(
    "test tests data user users api error errors value type class list string import imports true false none".split()
)
# A plain word is called, is part of the name that is called, or is a decorator, a tag or an attribute.
_ROLES = (r"(?:(?<![A-Za-z]){0}|{1})\w*\s*\(", r"[@<]{0}\b", r"\b{0}=[{{\"']")
_MOST_WORDS = 4  # A ban with more words of its own is about something that one of them does not name.


def compile_habit(quote: str, corrected: ToolCall | None, place: Place) -> list[Guard]:
    if re.match(_FACT, quote):
        return []
    guards = compile_line(quote, forbidden=False)
    if corrected is None or len(quote) > LONGEST_RULE or any(offence_of(corrected, it, place) for it in guards):
        return guards
    clauses = [it for it in read_clauses(clean(quote), PROGRAMS) if not it.asks or says(it.sentence.view, REPROACH)]
    wished = _stems(" ".join(clause.words.text for clause in clauses if clause.stance in ("want", "allow")))
    for clause in clauses:
        if clause.stance == "ban" or says(clause.source.view, REPROACH):
            found = _banned(Topic.of(clause), wished if clause.stance == "ban" else set(), corrected, place)
        else:
            found = _replaced(clause, corrected) + _rival_libraries(clause)
        if offended := [guard for guard in found if offence_of(corrected, excused(guard, clauses), place)]:
            return guards + offended[:1]
    return guards


def _banned(topic: Topic, wished: set[str], call: ToolCall, place: Place) -> list[Guard]:
    """Guards that the words of a ban might mean, the likeliest first."""
    is_that_file = topic.take(_THAT_FILE)
    said = topic.take_meanings(THINGS) + topic.leftover() + [term.text for term in topic.terms]
    guards = [guard for command in commands_of(call) for guard in _named_command(command, said)]
    if says(topic.prose, CONDITION) and not topic.terms:
        return guards
    for change in effects_of(call).changes:
        path = inside(place.full(change.path), place.checkout) or change.path
        if "change" in topic.verbs and "use" not in topic.verbs:
            guards += [Guard("path", [path], scope=CHANGES)] if is_that_file and not said else _named_path(path, said)
        elif len(said) <= _MOST_WORDS and "delete" not in topic.verbs:
            guards += _named_code(change, topic, wished | _stems(path))
    return guards


def _named_command(command: Command, said: list[str]) -> list[Guard]:
    """As "don't touch the seed script" of `make db-seed`. Every word of the ban must be in the command."""
    flags = [text for text in said if text.startswith("-") and fits_pattern(command, f"{command.program} {text}")]
    names = [_stems(text) for text in said if text not in flags]
    named = [word for word in command.arguments if " " not in word and any(it & _stems(word) for it in names)]
    if not said or not all(it and it <= _stems(" ".join([command.program, *named])) for it in names):
        return []
    if not flags and any(says(" ".join(said), action.names) for action in ACTIONS if action.everyday):
        return []
    if any("/" in word or "." in word for word in named) and len(command.operands) > 1:
        return []  # Only a file that it happened to be given.
    subcommand = [command.subcommand] if (named or flags) and command.subcommand.isalpha() else []
    return [Guard("command", [pattern_of(" ".join(dict.fromkeys([command.program, *subcommand, *named, *flags])))])]


def _named_path(path: str, said: list[str]) -> list[Guard]:
    """ "Never edit the generated client", said of src/generated/client.ts."""
    parts = path.split("/")
    depths = [next((at for at, part in enumerate(parts) if _names_it(text, part)), None) for text in said]
    if not depths or None in depths:
        return []
    depth = max(at for at in depths if at is not None)
    return [Guard("path", ["/".join(parts[: depth + 1]) + "/" * (depth + 1 < len(parts))], scope=CHANGES)]


def _names_it(text: str, part: str) -> bool:
    return bool(_stems(text)) and _stems(text) <= _stems(part)


def _named_code(change: Change, topic: Topic, innocent: set[str]) -> list[Guard]:
    """As "no more mocks" of a change that calls `MagicMock()`: the word, in the role that it had there."""
    words = re.findall(r"[A-Za-z][\w.]*[A-Za-z]", topic.words.text, re.ASCII)
    words = [word for word in words if word.lower() not in NEUTRAL_WORDS | _TOO_COMMON and len(word) > 2]
    words = [word for word in words if not verbs_in(word) and not _stems(word) <= innocent]
    ending = change.path.rpartition(".")[2]
    family = next((globs.split() for globs in LANGUAGES.values() if f"*.{ending}" in globs.split()), [f"*.{ending}"])
    scope = TESTS.split() if says(topic.view, "tests?|테스트") else family
    guards = []
    for word in reversed(words) if topic.korean else words:  # The one nearest the negation first.
        name = word.removesuffix("s") if word.islower() and "." not in word else word
        roles = _ROLES if name.islower() and "." not in name else (r"(?<!\w){}(?!\w)",)
        patterns = [role.format(re.escape(name), name.capitalize()) for role in roles]
        guards += [Guard("content", [pattern], scope=scope, part="code", label=name) for pattern in patterns]
    return guards


def _rival_libraries(clause: Clause) -> list[Guard]:
    """As "HTTP goes through httpx" of a change that imports requests."""
    said = set(re.findall(r"[a-z][a-z0-9-]+", clause.words.text.lower()))
    groups = [group.split() for group in LIBRARIES if not said.isdisjoint(group.split())]
    rivals = [name for group in groups for name in group if name not in said]
    return [Guard("content", [import_pattern(name)], part="imports", label=name) for name in rivals]


def _replaced(clause: Clause, call: ToolCall) -> list[Guard]:
    """ "We use uv here", said of `pip install`: the wish names what should have run instead."""
    topic = Topic(clause.words, "run")
    flags = [term.text.split()[0] for term in topic.having("flag") if clause.stance == "want"]
    wishes = [Command(term.text.split() + flags) for term in topic.having("command")]
    commands = commands_of(call)
    guards = []
    for command in commands:
        for wish in wishes or ([Command([command.program, *flags])] if flags and command is commands[-1] else []):
            wanted = " ".join([wish.program, *wish.operands[:1]])
            if any(step.program == wish.program for step in command.runners) or wish.program == command.subcommand:
                continue
            if pattern := _instead_of(command, wish):
                unless = [] if wish.program == command.program else [wanted]
                guards.append(Guard("command", [pattern], unless=unless, alternative=clause.source.text))
    return guards[:1]


def _instead_of(command: Command, wish: Command) -> str | None:
    subcommand = command.subcommand if command.subcommand.replace("-", "").replace(":", "").isalpha() else ""
    ran = f"{command.program} {subcommand}".strip()
    if command.program == wish.program:
        missing = [flag for flag in wish.options if not fits_pattern(command, f"{wish.program} {flag}")]
        same_job = wish.subcommand in ("", command.subcommand)
        return f"{ran} !{missing[0]}" if missing and same_job else None
    if any({command.program, wish.program} <= set(group.split()) for group in RIVALS):
        return command.program
    is_runner = wish.arguments in (["run"], ["exec"]) and command.program in PROGRAMS - {"cd", "git"}
    is_runner = is_runner and command_run_by(Command([wish.name, *wish.arguments, command.name])) is not None
    if command.program in wish.arguments or is_runner:
        return command.program
    return ran if kind_of(command) is not None and kind_of(command) == kind_of(wish) else None


def _stems(text: str) -> set[str]:
    return {name.removesuffix("s") for name in words_in(text)}

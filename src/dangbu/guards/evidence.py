"""A learned habit, read together with the call that it corrected: the call tells which words name the offence."""

import re

from dangbu.calls.call import Change, ToolCall
from dangbu.calls.checks import kind_of
from dangbu.calls.command import Command
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import inside
from dangbu.calls.shell import commands_of
from dangbu.guards.checking.commands import fits_pattern
from dangbu.guards.checking.globs import Place
from dangbu.guards.compiler import LONGEST_RULE, clauses_of, compile_line, excused, hidden_sentences
from dangbu.guards.guard import Guard
from dangbu.guards.reading.clause import Clause, reveal, says
from dangbu.guards.reading.commands import pattern_of
from dangbu.guards.reading.paths import CHANGES
from dangbu.guards.reading.topic import Topic
from dangbu.guards.triggers import words_in
from dangbu.guards.verdict import offence_of
from dangbu.guards.words.actions import ACTIONS
from dangbu.guards.words.grammar import CONDITION
from dangbu.guards.words.programs import RIVALS, THINGS

_THAT_FILE = r"(?:that|this|those|these) (?:file|one|folder)s?|[그이저] ?(?:파일|폴더)"
_MOST_WORDS = 2  # A ban with more words of its own is about something that one of them does not name.


def compile_habit(quote: str, corrected: ToolCall | None, place: Place) -> list[Guard]:
    guards = compile_line(quote, forbidden=False)
    if corrected is None or len(quote) > LONGEST_RULE or any(offence_of(corrected, it, place) for it in guards):
        return guards
    clauses = [clause for sentence in hidden_sentences(quote) for clause in clauses_of(sentence)]
    for clause in clauses:
        found = _banned(clause, corrected, place) if clause.stance == "ban" else _replaced(clause, corrected)
        offended = [guard for guard in found if offence_of(corrected, excused(guard, clauses), place)]
        if offended:
            return guards + offended
    return guards


def _banned(clause: Clause, call: ToolCall, place: Place) -> list[Guard]:
    topic = Topic.of(clause)
    is_that_file = topic.take(_THAT_FILE)
    said = topic.take_meanings(THINGS) + topic.leftover() + [term.text.lower() for term in topic.terms]
    if len(said) > _MOST_WORDS or says(topic.prose, CONDITION):
        return []
    names = {name.removesuffix("s") for text in said for name in words_in(text) if len(name) > 2}
    guards = [guard for command in commands_of(call) for guard in _named_command(command, names, len(said))]
    for change in effects_of(call).changes:
        path = inside(place.full(change.path), place.checkout) or change.path
        if topic.verbs & {"change"} and not topic.verbs & {"use"}:
            guards += [Guard("path", [path], scope=CHANGES)] if is_that_file and not said else _named_path(path, said)
        elif topic.verbs <= {"use", "write", "import"}:
            guards += _named_code(change, names)
    return guards


def _named_command(command: Command, names: set[str], count: int) -> list[Guard]:
    """ "Don't touch the seed script", said of `make db-seed`. Every word of the ban must be in the command."""
    named = [word for word in command.arguments if " " not in word and names & _stems(word)]
    found = names & _stems(" ".join([command.program, *named]))
    if not found or len(found) < count or any(says(" ".join(found), it.names) for it in ACTIONS if it.everyday):
        return []
    if any("/" in word or "." in word for word in named) and kind_of(command) is None and len(command.operands) > 1:
        return []  # Only a file that it happened to be given.
    subcommand = [command.subcommand] if named and command.subcommand.isalpha() else []
    return [Guard("command", [pattern_of(" ".join(dict.fromkeys([command.program, *subcommand, *named])))])]


def _named_path(path: str, said: list[str]) -> list[Guard]:
    """ "Never edit the generated client", said of src/generated/client.ts."""
    parts = path.split("/")
    depths = [next((at for at, part in enumerate(parts) if _stems(text) & _stems(part)), None) for text in said]
    if not depths or None in depths:
        return []
    depth = max(at for at in depths if at is not None)
    return [Guard("path", ["/".join(parts[: depth + 1]) + "/" * (depth + 1 < len(parts))], scope=CHANGES)]


def _named_code(change: Change, names: set[str]) -> list[Guard]:
    """ "No more mocks", said of a change that calls `mock(…)`."""
    uses = {name: rf"(?i)(?<![a-z0-9]){name}\s*\(|@{name}\b" for name in sorted(names)}
    ending = f"*.{change.path.rpartition('.')[2]}"
    found = [name for name, pattern in uses.items() if re.search(pattern, change.added)]
    return [Guard("content", [uses[name]], scope=[ending], part="code", label=name) for name in found]


def _replaced(clause: Clause, call: ToolCall) -> list[Guard]:
    """ "We use uv here", said of `pip install`: the wish names what should have run instead."""
    topic = Topic(clause.text, "run")
    flags = [term.text.split()[0] for term in topic.having("flag")]
    wishes = [Command(term.text.split() + flags) for term in topic.having("command")]
    commands = commands_of(call)
    guards = []
    for command in commands:
        for wish in wishes or ([Command([command.program, *flags])] if flags and command is commands[-1] else []):
            wanted = " ".join([wish.program, *wish.operands[:1]])
            if any(step.program == wish.program for step in command.runners):
                continue
            if pattern := _instead_of(command, wish):
                unless = [] if wish.program == command.program else [wanted]
                guards.append(Guard("command", [pattern], unless=unless, alternative=reveal(clause.source)))
    return guards[:1]


def _instead_of(command: Command, wish: Command) -> str | None:
    subcommand = command.subcommand if command.subcommand.replace("-", "").replace(":", "").isalpha() else ""
    ran = f"{command.program} {subcommand}".strip()
    if command.program == wish.program:
        missing = [flag for flag in wish.options if not fits_pattern(command, f"{wish.program} {flag}")]
        same_job = wish.subcommand in ("", command.subcommand)
        return f"{wish.program} {wish.subcommand} !{missing[0]}" if missing and same_job else None
    if any({command.program, wish.program} <= set(group.split()) for group in RIVALS):
        return command.program
    if command.program in wish.arguments or (wish.arguments in (["run"], ["exec"]) and command.program != "cd"):
        return command.program
    return ran if kind_of(command) is not None and kind_of(command) == kind_of(wish) else None


def _stems(text: str) -> set[str]:
    return {name.removesuffix("s") for name in words_in(text)}

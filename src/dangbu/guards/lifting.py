"""The one exception to every guard: the user's own message affirmatively asks for that very action."""

import re
from collections.abc import Iterator

from dangbu.calls.call import ToolCall, words_in
from dangbu.calls.command import Command
from dangbu.guards.globs import Place, covered
from dangbu.guards.guard import Guard
from dangbu.guards.indexing import triggers_of
from dangbu.guards.patterns import fits_pattern
from dangbu.guards.reading.commands import command_patterns, library_commands
from dangbu.guards.reading.paths import globs_of
from dangbu.guards.reading.programs import ACTIONS, CHECKS, IN_HANGUL, PROGRAMS, TOOLS
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.words import BRANCHES, LANGUAGE_NAMES, VERBS, is_neutral, says, word
from dangbu.guards.verdict import offending_acts, offending_commands
from dangbu.home.text import clean
from dangbu.language.clauses import requests_in
from dangbu.language.grammar import MASK, Words
from dangbu.language.pastes import without_pastes
from dangbu.language.tokens import keywords

_KOREAN_DOING = (
    r"[가-힣]{0,2} ?(?:좀 |한 ?번 |그냥 |바로 |다시 )*(?:해|하[자고세셔]|써|쓰[자고]|사용|실행|돌[려리]|진행|부탁|설치"
    r"|붙여|올려|허용|ㄱ)"
)
_OPENING = (
    rf"{VERBS['run']}|{VERBS['use']}|(?:do|make|go for)(?= an? | the |.?{MASK}| git)|try|install|delete|remove"
    r"|add(?= \S+$)"
)
_OBJECTS = rf"{BRANCHES}|current|--?\w\S*|\S*[./]\S+"  # What else may follow the verb.
_ONLY_A_REFERENCE = ("from", "like", "using", "as", "with", "see", "per")
_WITHOUT_THE_CHECK = r"skip\w*|without|없이|건너|생략|스킵"


def asks_for(message: str, guard: Guard, call: ToolCall | None, place: Place) -> bool:
    """A negation, a question, a report and a paste ask for nothing."""
    for request in typed_requests(message):
        if guard.kind == "command" and call:
            is_asked = _asks_for_command(request, guard, call, place)
        elif guard.kind == "path" and call:
            is_asked = _asks_for_path(request, guard, call, place)
        else:
            is_asked = _asks_for_thing(request, guard)
        if is_asked:
            return True
    return False


def cues_of(guard: Guard, quote: str) -> list[str]:
    """Pieces of words, one of which is in any message that asks for what the guard stops. Empty if it is not known."""
    words = triggers_of(guard)
    if guard.kind not in ("command", "path", "content") or not all(word == word.lower() for word in words):
        return []
    if guard.kind != "command":
        named = [word for word in words if word in " ".join([*guard.patterns, guard.label]).lower()]
        korean = [word for word in keywords(quote) if not word.isascii() and not verbs_in(word)]
        return [] if any("*" in glob for glob in guard.patterns) and guard.kind == "path" else named + korean
    programs = [word for pattern in guard.patterns for word in words_in(pattern.split()[0])]
    names = [it.names for it in ACTIONS if not set(words).isdisjoint(words_in(it.commands))]
    names += [korean for korean, program in IN_HANGUL.items() if program in programs]
    pieces = re.findall(r"[a-z]{3,}|[가-힣]+(?=\[)|[가-힣]{2,}", re.sub(r"(?<=\[).*?\]|\\.", " ", " ".join(names)))
    return list(dict.fromkeys([*words, *programs, *(piece for piece in pieces if piece not in ("ing", "the"))]))


def typed_requests(message: str) -> Iterator[Words]:
    return requests_in(clean(without_pastes(message)), PROGRAMS)


def _asks_for_command(request: Words, guard: Guard, call: ToolCall, place: Place) -> bool:
    """ "Push it" asks for a push, and so does not lift a guard against pushing by force."""
    topic = Topic(request)
    if not _says_to_do(topic):
        return False
    asked = [pattern for term in topic.having("name") for pattern in library_commands(term.text)]
    asked += command_patterns(topic, loosely=True)
    asked += ["git commit"] if "git commit --all" in asked else []
    offenders = list(offending_commands(call, guard, place))
    wished = [(it, pattern) for pattern in asked for it in offending_commands(call, Guard("command", [pattern]), place)]
    allowed = [command for command, pattern in wished if _implies(pattern, command, guard)]
    return bool(offenders) and all(command in allowed for command in offenders)


def _says_to_do(topic: Topic) -> bool:
    """The action is the verb, as it is not in "commit history looks odd" or "force push 막는 훅 추가해줘"."""
    spans = [name.span() for action in ACTIONS if (name := word(action.names).search(topic.view))]
    spans += [(term.start, term.end) for term in topic.having("command", "flag")]
    if not topic.korean:
        objects = ["".join(topic.view[end:].split()[:1]).strip(",.!").lower() for start, end in spans if start == 0]
        is_verb = any(it != "=" and (is_neutral(it) or says(it, _OBJECTS)) for it in objects)
        return is_verb or word(_OPENING).match(topic.view) is not None
    spans += [(term.start, term.end) for term in topic.having("name")]
    is_last = any(end >= len(topic.view.rstrip(" .!줘주세요")) - 1 for _, end in spans)
    by_means = any(term.after in ("로", "으로") for term in topic.having("command"))
    return is_last or by_means or any(re.match(_KOREAN_DOING, topic.view[end:]) for _, end in spans)


def _implies(asked: str, command: Command, guard: Guard) -> bool:
    """Whether the least command that fits what was asked already offends the guard."""
    terms = [term for term in asked.split()[1:] if term[0] not in "!<$"]
    branches = [branch for term in terms if term[0] == "@" for branch in term[1:].split("|")]
    words = [term.lstrip("~").split("|")[0] for term in terms if term[0] != "@"]
    least = [Command([name, *words]) for name in (command.name, asked.split()[0].split("|")[0])]
    return asked in guard.patterns or any(
        fits_pattern(example, pattern, lambda _: branches) for example in least for pattern in guard.patterns
    )


def _asks_for_path(request: Words, guard: Guard, call: ToolCall, place: Place) -> bool:
    topic = Topic(request, "edit")
    topic.terms = [term for term in topic.terms if term.before not in _ONLY_A_REFERENCE]
    if topic.korean and re.search("참고|처럼|보고", request.view):
        return False
    verbs, globs = Topic(request).verbs, globs_of(topic)
    changing = {"change", "create", "write", "delete"}
    needed = {"read": {"read", "change", "access"}, "commit": {"commit"}, "delete": {"delete"}}
    said = set(words_in(request.text))

    def is_asked(act: str, path: str) -> bool:
        # A wish to edit `src/` is no wish to edit `src/generated/`.
        is_exact = any(glob in guard.patterns for glob in globs) or not said.isdisjoint(guard.cues)
        is_exact = is_exact or path.rpartition("/")[2] in request.text
        return bool(verbs & needed.get(act, changing - {"delete"})) and is_exact and covered(globs, path, place)

    return all(is_asked(act, path) for act, path in offending_acts(call, guard, place))


def _asks_for_thing(request: Words, guard: Guard) -> bool:
    shown = request.text
    if guard.kind == "order":
        names = [names for names, check in CHECKS.items() if check in guard.scope] or [re.escape(guard.scope[0])]
        return says(shown, _WITHOUT_THE_CHECK) and says(shown, "|".join([*CHECKS, *names]))
    if guard.kind == "tool":
        return any(says(request.view, names) for names, tools in TOOLS.items() if tools.split() == guard.patterns)
    if language := LANGUAGE_NAMES.get(guard.patterns[0] if guard.part == "language" else guard.label):
        return says(request.view, language)
    verbs = Topic(request).verbs
    is_named = guard.label.lower().rstrip("()s") in shown.lower() or any(re.search(it, shown) for it in guard.patterns)
    return is_named and bool(verbs & {"use", "write", "say", "import", "commit"}) and "delete" not in verbs

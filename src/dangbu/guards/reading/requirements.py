"""Rules that say what must be done, as guards against all else.

one way only      "kubectl은 get만 써", "never run rspec without bundle exec"
a check first     "run the tests before you commit", "테스트 없이 푸시하지 마"
always this one   "only use pnpm", "always pass -x to pytest"
"""

import re

from dangbu.calls.command import Command, program_name
from dangbu.calls.runners import command_run_by
from dangbu.guards.guard import Guard
from dangbu.guards.reading.commands import command_patterns, pattern_of
from dangbu.guards.reading.programs import ACTIONS, ALSO_WORDS, CHANGING, CHECKS, LOOKING, PROGRAMS, RIVALS
from dangbu.guards.reading.terms import Term, program_of
from dangbu.guards.reading.topic import Topic
from dangbu.guards.reading.words import VERBS, meanings, says
from dangbu.language import english, korean
from dangbu.language.grammar import QUOTES, Clause, Words

_PROGRAM = r"(?P<program>[a-z][a-z0-9-]+)"
_LIST = r"(?P<allowed>[a-z-]+(?:(?:,? (?:and|or) |, ?| ?/ ?| ?(?:이?랑|[와과]|이?나|하고) )(?:(?P=program) )?[a-z-]+)*)"
_THEME = rf"{_PROGRAM} ?(?:명령어?)?(?:[은는]|으?로는?|에서는)? (?:(?:무조건|항상|오직) )?"
_AND_NO_OTHER = r"(?:말고는|빼고는?|이?외에?는?|만 \S+고 (?:나머지|다른 ?[건거])\S*)"
_ALLOW_LISTS = (
    rf"(?:you (?:can|may) )?only (?:ever )?(?:(?:use|run|do) )?{_PROGRAM} {_LIST}(?: (?:is|are) (?:allowed|ok|fine))?",
    rf"(?:(?:use|run) )?{_PROGRAM}(?::|,| is(?: read-only\b[^,]*,)?)? {_LIST} only",
    rf"(?:(?:with|for) )?{_PROGRAM}[:,]? (?:you (?:can|may) )?(?:only|stick to)(?: use| run)? {_LIST}",
    rf"{_THEME}{_LIST} ?(?:까지)?만(?: ?(?:[써쓰해하돌]|사용|실행|허용|가능)[가-힣]*(?: 것| 돼)?)?",
    rf"{_THEME}{_LIST} ?{_AND_NO_OTHER} (?:[다전][부]? |절대 )?(?:금지|\S+지 ?[마말].*)",
)
_READ_ONLY = (
    rf"{_PROGRAM}(?: is|:)? read[ -]only(?: for you)?",
    rf"only read[ -]only {_PROGRAM}(?: commands)?",
    rf"{_THEME}(?:(?:조회|읽기) ?(?:명령어?|용도?로)?만|읽기 ?전용)[가-힣 ]*",
)

_NOT = rf"\b(?:{english.DO_NOT}|no)\b"
_KOREAN_NOT = f"(?:{korean.DO_NOT}|면 안)"
_ORDERS = (
    rf"{_NOT} (?P<act>.+?) (?:without|unless|until|before) (?P<check>.+)",
    rf"{_NOT} (?P<act>.+?) (?:if|when|while|with) (?P<check>.*\b(?:fail\w*|red|broken)\b.*)",
    r"^\W*before (?P<act>.+?)(?:,|(?= (?:always |please )?(?:run|make sure)\b)) (?P<check>.+)",
    rf"^(?!.*{_NOT}(?! forget))(?P<check>.+?) (?:before|prior to) (?P<act>[^,;]+)",
    r"(?P<act>.*\bonly\b.*?) (?:after|once|when|if) (?P<check>.+)",
    r"^\W*after (?P<edit>[^,]+), (?P<check>.+)",
    rf"^(?!.*{_NOT})(?P<check>.+?) (?:after|whenever) (?P<edit>.+)",
    r"(?P<check>.+?)(?:없이|않고|않은|안 ?\S+[고면채]|전에는|전엔|전에|전까지|실패\S*|깨[진지졌]\S*)"
    rf"(?P<act>.+?){_KOREAN_NOT}",
    rf"(?P<act>.+?) ?전(?:에는|에|엔)? (?!.*(?<![잊먹])(?:{korean.DO_NOT}))(?P<check>.+)",
    r"(?P<check>.+?)(?:돌리고|돌려 ?보고|통과(?!못|하지)\S*|후에?만?|뒤에?만?|다음에?만?|나서) "
    rf"(?!.*(?:{korean.DO_NOT}))(?P<act>.+)",
    rf"(?P<edit>.+?)(?:[으하치꾸나]면|후에?는?|뒤에?는?|때마다|나서는?) (?!.*(?:{korean.DO_NOT}))(?P<check>.+)",
)
_HINT_OF_ORDER = (
    r"(?i)before|prior|after|without|unless|until|whenever|only|fail|red|broken|전|없이|않|안 |실패|깨|돌[리려]|통과"
    r"|[후뒤면]|다음|나서|때마다"
)

_PACKAGE_MANAGERS = (RIVALS[0], RIVALS[2])
_DONE = (
    r"done|finish\w*|complete\w*|report\w*|hand\w* (?:it )?(?:back|over|off)|wrap\w* up|claim\w*|stop\w*|fixed"
    r"|끝|완료|마무리|마치|다 ?[됐했]|됐다|보고"
)


def confining_guards(sentence: Words, clauses: list[Clause]) -> list[Guard]:
    text = re.sub(f"[{QUOTES}]", "", sentence.text).lower().rstrip(".!")
    statement = re.split(r"[;,] (?=(?:never|no|not|nothing|don't|i|i'll|it|it's|we)\b)| - ", text)[0]
    return _allow_list(statement) or _read_only(statement) or _through_a_runner(clauses)


def order_guards(sentence: Words) -> list[Guard]:
    if not re.search(_HINT_OF_ORDER, sentence.view):
        return []
    for form in _ORDERS:
        parts = re.search(form, sentence.view, re.IGNORECASE)
        if not parts or not (checks := _checks_in(sentence.part(parts, "check"))):
            continue
        if "edit" in parts.re.groupindex:
            acts: list[str] | None = [] if says(parts["edit"], f"{VERBS['change']}|{_DONE}|edits|고쳤|바꿨") else None
        else:
            acts = _waiting_acts(sentence.part(parts, "act"))
        if acts is not None and not set(checks) & set(acts):
            return [Guard("order", acts, scope=[check]) for check in checks]
    return []


def wish_guards(clause: Clause) -> list[Guard]:
    if not clause.exclusive:
        return []
    topic = Topic.of(clause)
    commands, flags = topic.having("command"), topic.having("flag")
    if len(commands) != 1:
        return []
    wanted = pattern_of(commands[0].text)
    if flags:
        return [Guard("command", [f"{wanted} !{flag.text.split()[0]}" for flag in flags])]
    topic.take(r"manag\w+|install\w*|매니저|관리|설치")
    rivals = [
        name for group in _PACKAGE_MANAGERS if wanted in group.split() for name in group.split() if name != wanted
    ]
    return [Guard("command", ["|".join(rivals)], unless=[wanted])] if rivals and not topic.leftover() else []


def _matching(forms: tuple[str, ...], text: str) -> re.Match[str] | None:
    found = (re.fullmatch(form, text) for form in forms)
    return next((it for it in found if it and program_of(it["program"]) in PROGRAMS), None)


def _allow_list(text: str) -> list[Guard]:
    """Only a list that is for looking rules out all else. "Only use cargo nextest" says nothing of `cargo build`."""
    if not (found := _matching(_ALLOW_LISTS, text)):
        return []
    program = program_of(found["program"])
    allowed = [name for name in re.findall("[a-z-]+", found["allowed"]) if name not in ("and", "or", program)]
    if LOOKING.isdisjoint(allowed):
        return []
    mark = "~" if program == "aws" else ""  # Its verbs come second, in words such as `describe-instances`.
    return [Guard("command", [program], unless=[f"{program} {mark}{name}" for name in allowed])]


def _read_only(text: str) -> list[Guard]:
    if not (found := _matching(_READ_ONLY, text)):
        return []
    program = program_of(found["program"])
    return [Guard("command", [f"{program} {'~' if program == 'aws' else ''}{CHANGING}"])]


def _through_a_runner(clauses: list[Clause]) -> list[Guard]:
    bans = [clause for clause in clauses if clause.stance == "ban"]
    is_insisted = any(says(ban.words.view, "bare|directly|그냥|직접") and not Topic.of(ban).terms for ban in bans)
    for clause in clauses:
        topic = Topic.of(clause)
        commands = topic.having("command")
        runners = [term for term in commands if _is_runner(term)]
        if len(commands) != 2 or len(runners) != 1 or topic.leftover() not in ([], ["없이"]):
            continue
        runner, command = runners[0], commands[commands[0] is runners[0]]
        is_missing = runner.before == "without" or runner.after == "없이"
        is_means = runner.before in ("via", "through", "with") or re.match("으?로|붙여", runner.after)
        if is_missing if clause.stance == "ban" else is_means and (clause.exclusive or is_insisted):
            return [Guard("command", [pattern_of(command.text)], unless=[runner.text], alternative=runner.text)]
    return []


def _is_runner(term: Term) -> bool:
    inner = command_run_by(Command([*term.text.split(), "it"]))
    return inner is not None and inner.name == "it"


def _checks_in(words: Words) -> list[str]:
    topic = Topic(words.sub(r"\b(?:pass(?:es|ed|ing)?|succeeds?|fail\w*|first|make sure)\b", ","))
    named = [term for term in topic.having("command", "name") if term.quoted or _is_program(term)]
    commands = [pattern_of(term.text) for term in named]
    if any(command.startswith("git") for command in commands) and not named[0].quoted:
        return []
    return commands or meanings(topic.prose, CHECKS)


def _is_program(term: Term) -> bool:
    first = term.text.split()[0]
    return term.kind == "command" and (program_name(first) in PROGRAMS | ALSO_WORDS or term.before == "run")


def _waiting_acts(words: Words) -> list[str] | None:
    """The commands that must wait; none for the end of the turn; None if the text names neither."""
    if patterns := command_patterns(Topic(words.sub(r"\b(?:each|every|only)\b", ""))):
        return patterns
    if says(words.view, _DONE):
        return []
    named = [action for action in ACTIONS if action.commands.startswith("git") and says(words.view, action.names)]
    return named[0].commands.split("; ") if named else None

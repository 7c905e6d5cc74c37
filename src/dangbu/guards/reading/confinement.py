"""A program that may be run in one way only: "kubectl은 get만 써", "never run rspec without bundle exec"."""

import re

from dangbu.calls.command import Command
from dangbu.calls.runners import command_run_by
from dangbu.guards.guard import Guard
from dangbu.guards.reading.patterns import pattern_of
from dangbu.guards.reading.shapes import program_of
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.grammar import says
from dangbu.guards.words.programs import CHANGING, LOOKING, PROGRAMS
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


def confining_guards(sentence: Words, clauses: list[Clause]) -> list[Guard]:
    text = re.sub(f"[{QUOTES}]", "", sentence.text).lower().rstrip(".!")
    statement = re.split(r"[;,] (?=(?:never|no|not|nothing|don't|i|i'll|it|it's|we)\b)| - ", text)[0]
    return _allow_list(statement) or _read_only(statement) or _through_a_runner(clauses)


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

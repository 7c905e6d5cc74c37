"""Sentences that put a check ahead of an act: "run the tests before you commit", "테스트 없이 푸시하지 마"."""

import re

from dangbu.calls.command import program_name
from dangbu.guards.guard import Guard
from dangbu.guards.reading.clause import meanings, says
from dangbu.guards.reading.commands import command_patterns
from dangbu.guards.reading.patterns import pattern_of
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.actions import ACTIONS, CHECKS
from dangbu.guards.words.grammar import DONE, VERBS
from dangbu.guards.words.programs import ALSO_WORDS, PROGRAMS

_NOT = r"(?:never|don'?t|do not|no)\b"
_KOREAN_NOT = r"(?=.*(?:지 ?[마말]|금지|안 ?[돼됨된됩]))"
_FORMS = (
    rf"{_NOT} (?P<act>.+?) (?:without|unless|until|before) (?P<check>.+)",
    rf"{_NOT} (?P<act>.+?) (?:if|when|while|with) (?P<check>.*\b(?:fail\w*|red|broken)\b.*)",
    r"^\W*before (?P<act>.+?)(?:,|(?= (?:always |please )?(?:run|make sure)\b)) (?P<check>.+)",
    rf"^(?!.*\b{_NOT}(?! forget))(?P<check>.+?) (?:before|prior to) (?P<act>[^,;]+)",
    r"(?P<act>.*\bonly\b.*?) (?:after|once|when|if) (?P<check>.+)",
    r"^\W*after (?P<edit>[^,]+), (?P<check>.+)",
    rf"^(?!.*\b{_NOT})(?P<check>.+?) (?:after|whenever) (?P<edit>.+)",
    rf"(?P<check>.+?)(?:없이|않고|않은|안 ?\S+[고면채]|전에는|전엔|전에|전까지|실패\S*|깨[진지졌]\S*){_KOREAN_NOT}"
    r"(?P<act>.+?)(?:지 ?[마말]|금지|면 안)",
    r"(?P<act>.+?) ?전(?:에는|에|엔)? (?!.*(?:지 ?[마말](?<!잊지 [마말])(?<!먹지 [마말])|금지))(?P<check>.+)",
    r"(?P<check>.+?)(?:돌리고|돌려 ?보고|통과(?!못|하지)\S*|후에?만?|뒤에?만?|다음에?만?|나서) "
    r"(?!.*(?:지 ?[마말]|금지))(?P<act>.+)",
    r"(?P<edit>.+?)(?:[으하치꾸나]면|후에?는?|뒤에?는?|때마다|나서는?) (?!.*(?:지 ?[마말]|금지))(?P<check>.+)",
)
_HINT = (
    r"(?i)before|prior|after|without|unless|until|whenever|only|fail|red|broken|전|없이|않|안 |실패|깨|돌[리려]|통과"
    r"|[후뒤면]|다음|나서|때마다"
)


def order_guards(sentence: str) -> list[Guard]:
    """`sentence` has its quotations hidden."""
    if not re.search(_HINT, sentence):
        return []
    for form in _FORMS:
        if not (parts := re.search(form, sentence, re.IGNORECASE)) or not (checks := _checks(parts["check"])):
            continue
        if "edit" in parts.re.groupindex:
            acts: list[str] | None = [] if says(parts["edit"], f"{VERBS['change']}|{DONE}|edits|고쳤|바꿨") else None
        else:
            acts = _acts(parts["act"])
        if acts is not None and not set(checks) & set(acts):
            return [Guard("order", acts, scope=[check]) for check in checks]
    return []


def _checks(text: str) -> list[str]:
    topic = Topic(re.sub(r"\b(?:pass(?:es|ed|ing)?|succeeds?|fail\w*|first|make sure)\b", ",", text))
    named = [term for term in topic.having("command", "name") if term.quoted or _is_program(term)]
    commands = [pattern_of(term.text) for term in named]
    if any(command.startswith("git") for command in commands) and not named[0].quoted:
        return []
    return commands or meanings(topic.prose, CHECKS)


def _is_program(term: Term) -> bool:
    first = term.text.split()[0]
    return term.kind == "command" and (program_name(first) in PROGRAMS | ALSO_WORDS or term.before == "run")


def _acts(text: str) -> list[str] | None:
    """The commands that must wait; none for the end of the turn; None if the text names neither."""
    if patterns := command_patterns(Topic(re.sub(r"\b(?:each|every|only)\b", "", text))):
        return patterns
    if says(text, DONE):
        return []
    named = [action for action in ACTIONS if action.commands.startswith("git") and says(text, action.names)]
    return named[0].commands.split("; ") if named else None

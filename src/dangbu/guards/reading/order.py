"""Sentences that put a check ahead of an act: "run the tests before you commit", "테스트 없이 푸시하지 마"."""

import re

from dangbu.calls.command import program_name
from dangbu.guards.guard import Guard
from dangbu.guards.reading.commands import command_patterns
from dangbu.guards.reading.patterns import pattern_of
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.actions import ACTIONS, CHECKS
from dangbu.guards.words.grammar import DONE, VERBS, meanings, says
from dangbu.guards.words.programs import ALSO_WORDS, PROGRAMS
from dangbu.language import english, korean
from dangbu.language.grammar import Words

_NOT = rf"\b(?:{english.DO_NOT}|no)\b"
_KOREAN_NOT = f"(?:{korean.DO_NOT}|면 안)"
_FORMS = (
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
_HINT = (
    r"(?i)before|prior|after|without|unless|until|whenever|only|fail|red|broken|전|없이|않|안 |실패|깨|돌[리려]|통과"
    r"|[후뒤면]|다음|나서|때마다"
)


def order_guards(sentence: Words) -> list[Guard]:
    if not re.search(_HINT, sentence.view):
        return []
    for form in _FORMS:
        parts = re.search(form, sentence.view, re.IGNORECASE)
        if not parts or not (checks := _checks(sentence.part(parts, "check"))):
            continue
        if "edit" in parts.re.groupindex:
            acts: list[str] | None = [] if says(parts["edit"], f"{VERBS['change']}|{DONE}|edits|고쳤|바꿨") else None
        else:
            acts = _acts(sentence.part(parts, "act"))
        if acts is not None and not set(checks) & set(acts):
            return [Guard("order", acts, scope=[check]) for check in checks]
    return []


def _checks(words: Words) -> list[str]:
    topic = Topic(words.sub(r"\b(?:pass(?:es|ed|ing)?|succeeds?|fail\w*|first|make sure)\b", ","))
    named = [term for term in topic.having("command", "name") if term.quoted or _is_program(term)]
    commands = [pattern_of(term.text) for term in named]
    if any(command.startswith("git") for command in commands) and not named[0].quoted:
        return []
    return commands or meanings(topic.prose, CHECKS)


def _is_program(term: Term) -> bool:
    first = term.text.split()[0]
    return term.kind == "command" and (program_name(first) in PROGRAMS | ALSO_WORDS or term.before == "run")


def _acts(words: Words) -> list[str] | None:
    """The commands that must wait; none for the end of the turn; None if the text names neither."""
    if patterns := command_patterns(Topic(words.sub(r"\b(?:each|every|only)\b", ""))):
        return patterns
    if says(words.view, DONE):
        return []
    named = [action for action in ACTIONS if action.commands.startswith("git") and says(words.view, action.names)]
    return named[0].commands.split("; ") if named else None

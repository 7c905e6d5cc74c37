"""Sentences that report a problem, and those that say whether it is still there."""

import re

from dangbu.language.rules import Rule, Rules
from dangbu.language.sentences import sentences

_URL = r"https?://\S+"
_SOLVED = (
    r"(?<!not )(?<!n't )(?<!yet )(?<!\ba )\b(?:fixed|resolved|solved)\b(?!-)"
    r"|\b(?:works|working|passes|passing|pass) (?:now|again|fine)\b"
    r"|\bnow (?:works|pass)|\b(?:it|that) work(?:s|ed)\b"
    r"|(?:해결|수정|복구)(?:했|하였|됐|되었|됨| ?완료)|고쳤|고쳐졌|잘 ?(?:돼|되네|된다|됩니다|됨|나와)"
    r"|이제 ?(?:돼|되네|된다|됩니다)"
)
_PERSISTS = (
    r"\b(?:still|remain\w*|yet|blocked|unable|could(?: not|n't)|can(?:no|')t|however|but)\b|아직|여전히|남[아은]|못했"
    r"|다만|하지만"
)


def blockers_in(text: str, rules: Rules) -> list[str]:
    found = ((sentence, *blocker_rules(sentence, rules)) for sentence in sentences(text))
    return [sentence for sentence, pattern, exclusion in found if pattern and not exclusion]


def blocker_rules(sentence: str, rules: Rules) -> tuple[Rule | None, Rule | None]:
    """The rule that sees a problem, and the one that excludes it. No built-in overrules a user's own pattern."""
    sentence = re.sub(_URL, "", sentence)
    pattern = rules.hit("blockerPatterns", sentence)
    if pattern is None:
        return None, None
    return pattern, (rules.hit if pattern.name else rules.own_hit)("blockerExclusions", sentence)


def says_solved(text: str) -> bool:
    return bool(re.search(_SOLVED, text.lower()))


def says_it_persists(sentence: str) -> bool:
    return bool(re.search(_PERSISTS, sentence.lower()))

"""Sentences that report a problem, and those that say one is gone."""

import re

from dangbu.language.rules import Rules
from dangbu.language.sentences import sentences

_URL = r"https?://\S+"
_SOLVED = (
    r"(?<!not )(?<!n't )(?<!yet )\b(?:fixed|resolved|solved)\b"
    r"|\b(?:works|working|passes|passing|pass) (?:now|again|fine)\b"
    r"|\bnow (?:works|pass)|\b(?:it|that) work(?:s|ed)\b"
    r"|(?:해결|수정|복구)(?:했|하였|됐|되었|됨| ?완료)|고쳤|고쳐졌|잘 ?(?:돼|되네|된다|됩니다|됨|나와)"
    r"|이제 ?(?:돼|되네|된다|됩니다)"
)


def blockers_in(text: str, rules: Rules) -> list[str]:
    return [sentence for sentence in sentences(text) if _is_blocker(re.sub(_URL, "", sentence), rules)]


def says_solved(text: str) -> bool:
    return bool(re.search(_SOLVED, text.lower()))


def _is_blocker(sentence: str, rules: Rules) -> bool:
    if rules.own_hit("blockerPatterns", sentence):
        return not rules.own_hit("blockerExclusions", sentence)
    return bool(rules.hit("blockerPatterns", sentence)) and not rules.hit("blockerExclusions", sentence)

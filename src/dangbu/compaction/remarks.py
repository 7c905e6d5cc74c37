"""Remarks that a summary looks for: a problem reported or solved, a change of direction, a short answer."""

import re

from dangbu.language.clauses import is_question
from dangbu.language.denoise import DenoiseRule, DenoiseRules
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
_PIVOT = (
    r"\b(?:scratch that|change of plans?|on second thoughts?|new (?:task|plan)\b ?[:,.]|i(?:'ve)? changed my mind"
    r"|(?<!not )(?<!n't )(?:(?:forget|abandon|scrap|never ?mind) (?:about )?the [\w -]{1,30}?"
    r"|(?:forget|drop|abandon|scrap|never ?mind) (?:about )?(?:that|this|all that|it))(?: for now)?"
    r"(?: and|[,.;!]| [—-])"
    r"|(?:let'?s|we'?ll) (?:pivot|start over|switch gears|change (?:direction|course)|[^.]{1,60} instead)"
    r"|stop what you(?:'re| are) doing"
    r"|^(?:no\W+|wait\W+)?actually\b(?:[^.]{1,100}\binstead\b|\W+let'?s not\b)|^instead\b,)"
)
_PIVOT_KO = (
    r"(?:계획|생각|목표|(?:^|[,.] |작업 |아니 )방향)[을이]? ?(?:바[꾸꿔꿀꿨뀌]|변경|틀)(?!하?지 ?[말마않])"
    r"|(?:그거|그건|이거|이건|그 작업은?|하던 ?(?:거|건|작업)[은는]?) ?(?:말고|됐고|취소|그만|중단|멈추|접[고자])"
    r"|[은는건거] (?:취소|중단|폐기|포기)하고|(?:관|그만 ?|집어치|때려치)[두우]?고|없던 ?(?:걸|일)로|처음부터 다시"
    r"|^새(?:로운)? 작업(?:[:,.]|이야|입니다|으로)|^(?:그 )?대신에? "
)
_OPENS_AS_AN_ANSWER = (
    r"(?:yes|yeah|yep|no|nope|ok|sure|both|option|go with|the (?:first|second|third|last|former|latter)|[b-d1-9])"
    r"(?![a-z0-9])"
    r"|응|네|ㅇㅇ|아니|그래|좋아|둘 ?다|[전후]자|첫 ?번째|두 ?번째|a[안로,]"
)
_OFFERS = r"\?|까요|if you(?: want|'d like)|let me know|\b(?:pick|choose) |(?:알려|말씀해) ?주|원하시면|골라|선택해"
_LONGEST_ANSWER = 80


def blockers_in(text: str, rules: DenoiseRules) -> list[str]:
    found = ((sentence, *blocker_rules(sentence, rules)) for sentence in sentences(text))
    return [sentence for sentence, pattern, exclusion in found if pattern and not exclusion]


def blocker_rules(sentence: str, rules: DenoiseRules) -> tuple[DenoiseRule | None, DenoiseRule | None]:
    """The rule that sees a problem, and the one that excludes it. No built-in overrules a user's own pattern."""
    sentence = re.sub(_URL, "", sentence)
    pattern = rules.hit("blockerPatterns", sentence)
    if pattern is None:
        return None, None
    return pattern, (rules.hit if pattern.is_builtin else rules.own_hit)("blockerExclusions", sentence)


def says_solved(text: str) -> bool:
    return bool(re.search(_SOLVED, text.lower()))


def says_it_persists(sentence: str) -> bool:
    return bool(re.search(_PERSISTS, sentence.lower()))


def pivot_in(text: str) -> str:
    """The sentence that explicitly changes direction. A question only wonders about it."""
    patterns = (_PIVOT,) if text.isascii() else (_PIVOT, _PIVOT_KO)
    if not any(re.search(pattern, text.lower(), re.MULTILINE) for pattern in patterns):
        return ""
    for sentence in sentences(text):
        if not is_question(sentence) and any(re.search(pattern, sentence.lower()) for pattern in patterns):
            return sentence
    return ""


def answers_a_question(reply: str, said_before: str) -> bool:
    """Whether a reply is too short to stand without the question or offer that it follows."""
    is_short = len(reply.split()) <= 3 or re.match(_OPENS_AS_AN_ANSWER, reply.lower())
    if len(reply) > _LONGEST_ANSWER or not is_short or is_question(reply):
        return False
    return bool(re.search(_OFFERS, said_before[-400:].lower()))

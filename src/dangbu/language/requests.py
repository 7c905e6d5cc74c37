"""Forms of a message that no rule group covers: a change of direction, and a short answer to a question."""

import re

from dangbu.language.sentences import sentences

_PIVOT = (
    r"\b(?:scratch that|change of plans?|on second thoughts?|new (?:task|plan)\b ?[:,.]|i(?:'ve)? changed my mind"
    r"|(?:forget|drop|abandon|scrap|never ?mind) (?:about )?(?:that|this|all that|it|the [\w -]{1,30}?)(?: for now)?"
    r"(?: and|[,.;!]| [—-])"
    r"|(?:let'?s|we'?ll) (?:pivot|start over|switch gears|change (?:direction|course)|[^.]{1,60} instead)"
    r"|^(?:no\W+|wait\W+)?actually\b[^.]{1,100}\binstead\b|^instead\b,)"
)
_PIVOT_KO = (
    r"(?:계획|방향|생각|목표)[을이]? ?(?:바[꾸꿔꿀꿨뀌]|변경|틀)"
    r"|(?:그거|그건|이거|이건|그 작업은?) ?(?:말고|됐고|취소|그만|접[고자])"
    r"|(?:취소|중단|폐기|포기)하고|없던 ?(?:걸|일)로|처음부터 다시|^새(?:로운)? 작업|^(?:그 )?대신에? "
)
_OPENS_AS_AN_ANSWER = (
    r"(?:yes|yeah|yep|no|nope|ok|sure|both|option|go with|the (?:first|second|third|last|former|latter)|[b-d1-9])"
    r"(?![a-z0-9])"
    r"|응|네|ㅇㅇ|아니|그래|좋아|둘 ?다|[전후]자|첫 ?번째|두 ?번째|a[안로,]"
)
_LONGEST_ANSWER = 80


def pivot_in(text: str) -> str:
    """The sentence that explicitly changes direction. A question only wonders about it."""
    patterns = (_PIVOT,) if text.isascii() else (_PIVOT, _PIVOT_KO)
    if not any(re.search(pattern, text.lower(), re.MULTILINE) for pattern in patterns):
        return ""
    for sentence in sentences(text):
        if not is_question(sentence) and any(re.search(pattern, sentence.lower()) for pattern in patterns):
            return sentence
    return ""


def is_question(sentence: str) -> bool:
    return sentence.rstrip(" .!*_)\"'").endswith(("?", "？", "까", "까요", "나요", "가요", "냐", "니"))


def answers_a_question(reply: str, said_before: str) -> bool:
    """Whether a reply is too short to stand without the question or offer that it follows."""
    is_short = len(reply.split()) <= 3 or re.match(_OPENS_AS_AN_ANSWER, reply.lower())
    if len(reply) > _LONGEST_ANSWER or not is_short or is_question(reply):
        return False
    ending = said_before[-400:].lower()
    offers = (
        "?",
        "까요",
        "if you want",
        "if you'd like",
        "알려주",
        "알려 주",
        "원하시면",
        "골라",
        "선택해",
    )
    return any(offer in ending for offer in offers)

"""What part a name plays in one of the steps that `requests` finds: the thing to do, a verb's object, or a mere topic.

Each function is given the step's words before the name, and those after it. A hook imports this without the grammar.
"""

import re

_LEFT_OUT = r"\b(?:without|except|other than|instead of|rather than|before) .*|.*(?:없이|말고|빼고|대신|제외하고|전에)"
_TOPIC = (
    r"\b(?:how|why|whether|that \w+s|which|about|like|match\w*|explain|recommend|suggest|problem|issue with|wrong)\b"
    r"|\"\w"
)
_KOREAN_TOPIC = r"[는한된] ?(?:법|방법|거|건|게|이유|부분|스크립트)|도록|설명해|참고|처럼|기준|맞[춰게]|보고 "

_DOING = (
    r"(?:^|\b(?:run|rerun|use|using|do|try|with|via|through|pass|make|add|put|stick|slap|insert|leave|write|say|import"
    r"|include|spawn|allow|as|force|(?:answer|reply|respond|write|throw|drop|pull)\b.* ?in"
    r"|(?:try|back|switch|cast)\b.* ?to) )"
    r"(?:(?:an?|the|some|one|few|plain|quick|temporary|new|git|\w+ly) )*[\"'.@#/ ]*$"
)
# After any other word, the name is part of a longer one: "npm docs".
_NAME_ENDS = (
    r"\W*$|\W*(?:its?|this|that|these|those|them|the|an?|my|your|our|all|everything|what\w*|to|on|onto|in|into|for|from"
    r"|with|by|at|over|against|after|here|there|now|again|first|then|anyway|instead|too|up|so|as|since|because|is|are"
    r"|just|i|we|please|pls|\w+ly|straight|calls?|statements?|flag|command)\b"
)
_OBJECT = r" (?!message|msg|histor|log|hash|script|notif|hook|config|doc|button|step|status)[a-z]+\b(?![/_-])"
_DETERMINERS = r"(?:(?:the|my|our|a|that|this|new|old|last|existing|file) )*"

_KOREAN_BY_MEANS = r"\W*으?로 .*(?:[해줘써려쳐꿔워어자라봐돼고]|세요|ㄱ|설치|실행|커밋|푸시)$"
_KOREAN_DOING = (
    r"(?:[\s/]*(?:푸[시쉬]|머지|배포|push|pr))*\W*(?:$|(?:[을를은는도만]|까지|부터)? ?"
    r"(?:(?:좀|한 ?번만?|하나만?|그냥|바로|다시|먼저|다|직접|잠깐|[가-힣]{1,8}[에로]) ?){0,4}"
    r"(?:[어아]? ?(?:줘|주[세라고셈]|봐|버려|[고자서후]\b|$|도 ?[돼되됨됩])|해(?!야|도 안)|하[고자세셔라죠여]|한다|합시"
    r"|써|쓰[자고세]|사용|실행|수행|돌[려리]|진행|부탁|붙[여이]|넣|찍|달아|박아|날려|때려|쳐|처리|추가|설치"
    r"|허용|괜찮|가능$|하면 [돼됨됩]|ㅇㅋ|ㄱ))"
)


def without_exceptions(step: str) -> str:
    return re.sub(_LEFT_OUT, "", step).strip()


def is_to_be_done(before: str, name: str, after: str, *, is_a_verb: bool) -> bool:
    """It is the step's verb, or the means to it. A name that `is_a_verb` may take an object: "commit staged files"."""
    if _is_korean(before + name + after):
        is_a_means = name != "커밋" and re.match(_KOREAN_BY_MEANS, after)  # One goes back to a commit.
        return bool(is_a_means or re.match(_KOREAN_DOING, after)) and not re.search(_KOREAN_TOPIC, after)
    ends = name_ends(after) or (is_a_verb and not before and re.match(_OBJECT, after))
    return bool(ends and re.search(_DOING, before)) and not re.search(_TOPIC, before)


def is_worked_on(before: str, after: str, verbs: str) -> bool:
    """It is the object of one of these verbs, or the place where one is done."""
    if _is_korean(before + after):
        topic = re.search(_KOREAN_TOPIC, after)  # To be told to go by a file is to be told to read it.
        return bool(re.search(verbs, topic[0] if topic else after))
    if before == "in ":
        return re.match(rf"\W*(?:{verbs})", after) is not None
    governs = rf"(?:\w+ly |hand[ -])?(?:{verbs})\w*(?: .*\b(?:in|into|inside|under|to|at|of|from))? {_DETERMINERS}@?$"
    return bool(re.match(governs, before)) and not re.search(_TOPIC, before)


def name_ends(after: str) -> bool:
    return re.match(_NAME_ENDS if after.isascii() else r"[을를은는]? ?(?:직접|수정|편집|읽)", after) is not None


def _is_korean(text: str) -> bool:
    return any("ㄱ" <= char <= "힣" for char in text)

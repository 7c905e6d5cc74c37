"""What part a name plays in one of the steps that `requests` finds: the thing to do, a verb's object, or a mere topic.

Each function is given the step's words before the name, and those after it. A hook imports this without the grammar.
"""

import re

from dangbu.language.tokens import has_hangul

# What the step does not ask for.
_LEFT_OUT = (
    r".* without (?:chang|edit|touch|modify)ing (?:it|them|th\w+ file)$|.*(?:없이|말고|빼고|대신|제외하고|전에)"
    r"|\b(?:without|w/o|except|other than|instead of|rather than|before) .*"
)
# The name is only talked about: "explain force push", "강제 푸시하는 방법".
_TOPIC = (
    r"\b(?:how|why|whether|(?:that|which) \w+s (?!with|using|via)|about|like|match\w*|explain|recommend"
    r"|suggest|problem|issues? with|wrong|compatible|mention|document|according|careful|done with|same as)\b|\"\w"
    r"|\b(?:with|try|use) the (?:last|old) $"
)
_KOREAN_TOPIC = (
    r"[는한된] ?(?:법|방법|거|건|게|이유|부분|스크립트|코드|로직)|있는 \S+로 (?=\S+ )|도록|설명해|참고|처럼|기준"
    r"|맞[춰게]|보고 |실패"
)

# English. What stands before a name that is to be done: nothing, or a verb such as "run", and then determiners.
_DETERMINERS = (
    r"(?:(?:the|my|our|an?|that|this|new|old|last|first|initial|final|existing|file|plain|quick|git|squash"
    r"|\w+ly) )*[\"'.@#/! ]*$"
)
_DOING = (
    r"(?:^|\b(?:(?:re-?)?(?:run|do|try)|use|using|execute|perform|continue|call|with|w/|via|through|by|pass|make|add"
    r"|put|stick|slap|insert|leave|write|say|import|include|spawn|allow|as|force|start|trigger"
    r"|go for|back on|(?:answer|reply|respond|write|throw|drop|pull|bring)\b.* ?in|(?:try|back|switch|cast)\b.* ?to"
    rf"|get (?:it|this|that|everything)(?: all)?) ){_DETERMINERS}"
)
# What has an indefinite article is yet to be made, whatever the verb: "sprinkle a few prints".
_MAKING = (
    r"^(?!avoid|prevent|block|stop|detect|find|pick|show|simulat|describ|plan|prepar|schedul|consider|undo|revert"
    r"|remov|delet|review|check|look|wait|watch|expect|recover|\w+ me )(?:\w+ (?:\w+ )?(?:.*\b(?:as|into) )?)?(?:an?"
    r"|some|another|one|two|three|separate) (?:(?!of |for |to |on |in |that )\w+ |of ){0,2}[\"'.@#/ ]*$"
)
_AFTER_A_NOUN = (
    r"to|on|onto|in|into|for|from|with|w|by|at|over|against|after|here|there|now|again|first|then|afterwards?|anyway"
    r"|instead|too|up|so|as|since|because|bc|cuz|is|are|just|i|we|please|pls|plz|thx|thanks|\w+ly|straight|right|back"
    r"|away|when|once|today|already|real|asap|ok|fine|and|but|using|via|called|named"
)
# After any other word, the name is part of a longer one: "npm docs".
_NAME_ENDS = (
    rf"\W*$|\W*(?:{_AFTER_A_NOUN}|its?|this|that|these|those|them|em|the|an?|my|your|our|all|both|everything|what\w*"
    r"|calls?|statements?|flag|option|command|comment|line|cast|annotation|decorator|marker|directive|above|around"
    r"|before|inside)\b"
)
# Unless the name is the verb, and this starts its object: "commit staged files".
_OBJECT = r" (?!message|msg|histor|log|hash|script|notif|hook|config|doc|button|step|status|conflict|queue)[#\w]"
# A command that is written down is not run.
_WRITTEN_DOWN = (
    r"^(?:add|put|write|insert|include|use)\b.* (?:to|in|into) (?:\S+ ){0,2}\S*(?:readme|docs|runbook|file|script|flow"
    r"|\.md)|(?:readme|문서|스크립트|가이드|file|\.md)[에로] +(?:추가|넣어|써|정리)\S*$"
)

# Verbs of version control that are everyday words too, and what they are done to when they are not.
_EVERYDAY = r"push|commit|merge|reset|amend|pull|stash|kill|build|publish|truncate|tag|푸[시쉬]|머지|병합|리셋|커밋"
_VERSIONED = (
    r"(?:it|this|that|these|those|them|em|everything|all|both|what\w*|changes?|work|wip|stuff|edits?|\w*fix(?:es)?"
    r"|updates?|commits?|branch(?:es)?|prs?|mr|request|tags?|main|master|dev|develop|staging|origin|upstream|remote"
    r"|head|repo|worktree|latest|release|version|message|msg|one|tables?|process(?:es)?|server|app|project|package"
    r"|site|\w+end|\S*[/\d]\S*)"
)
_NOT_VERSIONED = (
    r"\b(?:(?:to the|further) (?:right|left|top|bottom|side)|down|\d+px|into one|array|list|queue|stack"
    r"|button|image|event|transaction)\b|(?:함수|클래스|컴포넌트|배열|객체|리스트|셀|폼|버튼|상태|필터|카운터|트랜잭션"
    r"|비밀번호|데이터)\S{0,2} (?:두 ?개 )?$|하나로 $|[한에][테게] $"
)
# "Add a meta tag", "add a tag to the post": a tag of some other kind, or on something that git does not tag.
_OTHER_TAG = (
    rf"^\S+ (?:\S+ )*(?!(?:an?|the|new|git|annotated|signed|{_VERSIONED}) )\S+ tags?\b"
    rf"| tags? (?:to|on|in|into) (?:the|this|each|every) (?!(?:\w+ )?{_VERSIONED}\b)"
    rf"|(?<!\S)(?!git|{_VERSIONED} )(?:[a-z<>]+|메타) ?태그"
)

# Korean. What follows a name that is to be done. It is the means: "npm으로 설치해".
_KOREAN_BY_MEANS = r"\W*(?:옵션|명령어?|권한|타입|주석)?으?로 +(?!되어|돼|\S*[된한린던] |\S*[하되있]는 )\S"
# Or it takes a particle, a few adverbs and a verb that asks: "force push 한번만 해줘".
_KOREAN_FILLING = (
    r"(?:[\s/]*(?:커밋|푸[시쉬]|머지|배포|push|pr))*\W*(?:옵션|플래그|명령어?|주석|타입|문)?(?:[을를은는도만]|까지만?"
    r"|부터|이?라도)? ?(?:(?:좀|[한두몇] ?[번개줄][만더]?|하나만?|그냥|걍|바로|다시|먼저|다|싹|더|직접|잠깐|지금|일단"
    r"|이제|빨리|따로|새로|같이|살짝|니가|네가|알아서|나눠서|[!-~]+(?= )|(?:\w{1,8} )?\w{1,8}(?:에|에다|로|에만)\b)"
    r" ?){0,4}"
)
_KOREAN_DO = (
    r"(?!\S*[는던된한힌진긴간했](?: |$))(?:해(?![야시결제석당]|도 안)|하[고자세셔셈라죠여]|한다|합시|써|쓰[자고세]"
    r"|돌[려리]|부탁|붙[여이]|넣|찍|[달박심걸][아어고]|남[기겨]|때[려리]|쳐|치고|줘서|주고|고+\b|괜찮|가능$|ㅇㅋ|ㄱ"
    r"|하면 [돼됨됩]|(?:사용|실행|수행|진행|처리|추가|설치|적용|생성|접속|호출|허용)(?! (?![해하좀부ㄱ시가])))"
)
# Any other native verb that asks, unless it asks to look at the thing or to be rid of it.
_KOREAN_OTHER_VERB = (
    r"(?<= )(?!지[우워]|없애|걷어|빼|막|되돌|보[여내]|알[려아]|찾|고[치쳐]|바[꾸꿔]|다듬|살펴|읽|세어|멈|미[루뤄]"
    r"|[끄꺼]|기다|뽑|치[우워]|줄[이여]|합[치쳐]|옮|열|까|잡|손|풀|뜯|훑|지켜|가져|골라|적어|비[우워]|날[리려]"
    r"|내[리려])[가-힣]{1,3}(?<![해하봐보 ])(?<!사용) ?(?:줘|주세요|주라|자|봐|버려|[둬놔]|도 ?[돼됨])\W*$"
)
_KOREAN_DOING = rf"{_KOREAN_FILLING}(?:(?<!에)\W*$|[자후]\b|{_KOREAN_DO}|{_KOREAN_OTHER_VERB})"
# Or it ends in a verb's stem, and takes an ending that asks: "올려줘".
_KOREAN_STEM = r"(?:[려리워우들어열파따깔밀켜닫]|건너)$"
_KOREAN_ENDING = r"뛰?[어아]? ?(?:줘|주[세라고셈]|봐|버[려리]|[둬놔]|[고자서후라]\b|세요|도 ?[돼되됨됩])"
# Between a noun and its verb, these show that the verb is for something else: "PR 설명 만들어".
_KOREAN_OTHER_OBJECT = (
    r"\S(?:에서|의) .* (?:삭제|지[우워]|제거|날)| (?:메시지|로그|설명|본문|목록|이름|컬럼|파일|코드|설정|문서|템플릿"
    r"|충돌)\S* "
)
_OTHER_FILE = r" (?:readme|\S+\.[a-z]+ ?)에 "  # The work goes there, and not in the named file.


def without_exceptions(step: str) -> str:
    return re.sub(_LEFT_OUT, "", step).strip()


def is_to_be_done(before: str, name: str, after: str, *, is_a_command: bool, is_a_verb: bool) -> bool:
    """It is the step's verb, or the means to it."""
    if is_a_command and re.search(_WRITTEN_DOWN, before + after):
        return False
    if has_hangul(before + name + after):
        is_a_means = name != "커밋" and re.match(_KOREAN_BY_MEANS, after)  # One goes back to a commit.
        is_a_stem = re.search(_KOREAN_STEM, name) and re.match(_KOREAN_ENDING, after)
        is_done = is_a_means or is_a_stem or re.match(_KOREAN_DOING, after)
        return bool(is_done) and not re.search(_KOREAN_TOPIC, after) and not re.search(_KOREAN_OTHER_OBJECT, name)
    follower = r" \w+ing " if re.search(" (?:an?|the) ", name) else _OBJECT  # "Open a PR" has its object already.
    ends = name_ends(after) or (is_a_verb and not before and re.match(follower, after))
    is_a_new_place = name.startswith("new ") and before.endswith((" on a ", " in a ", " to a "))
    is_asked = is_a_new_place or re.search(_DOING, before) or re.search(_MAKING, before)
    return bool(ends and is_asked) and not re.search(_TOPIC, before)


def is_everyday_use(before: str, name: str, after: str, own_words: set[str]) -> bool:
    """As in "merge the two helpers". To be more, the verb's object is versioned, or among the call's own words."""
    if re.search("tag|태그", name) and re.search(_OTHER_TAG, before + name + after):
        return True
    if not re.fullmatch(_EVERYDAY, name) or before.endswith("git "):
        return False
    if re.search(_NOT_VERSIONED, before if has_hangul(before + name + after) else after):
        return True
    words = object_of(before, after) if after.isascii() and not before and name not in ("push", "commit") else []
    heads = [it for it in words if it == words[-1] or it.startswith("what")]
    return bool(heads) and not any(it in own_words or re.fullmatch(_VERSIONED, it) for it in heads)


def object_of(before: str, after: str) -> list[str]:
    """The words of a verb's direct object. The last is its head."""
    if has_hangul(before + after):
        return re.sub("컨테이너|파드|브랜치|패키지|좀|그냥", "", before).split()  # "web-1 파드" is web-1.
    phrase = re.split(rf" (?:{_AFTER_A_NOUN}|you|u)(?![\w-])|[(:]", after)[0]
    return [word.strip("\"'.!") for word in phrase.split()]


def is_worked_on(before: str, after: str, verbs: str) -> bool:
    """It is the object of one of these verbs, or the place where one is done."""
    if has_hangul(before + after):
        topic = re.search(_KOREAN_TOPIC, after)  # To be told to go by a file is to be told to read it.
        asked = rf"(?:{verbs})(?!된|됐|한 | ?사항| ?내역)"
        return bool(re.search(asked, topic[0] if topic else after)) and not re.search(_OTHER_FILE, after)
    if before == "in ":
        return re.match(rf"\W*(?:{verbs})", after) is not None
    is_a_source = before.endswith("from ") and re.match(" (?:in)?to ", after)
    if is_a_source or re.match(r" (?:pass|green|work|compile)", after):  # "Make tests/ pass" is a goal.
        return False
    place = r"(?: (?:(?!with |using |based |tests? for |fail).)*?\b(?:in|into|inside|under|to|at|of|from))?"
    governs = rf"(?:\w+ly |hand[ -])?(?:{verbs})\w*(?: up| out)?{place} {_DETERMINERS}"
    return bool(re.match(governs, before)) and not re.search(_TOPIC, before)


def name_ends(after: str) -> bool:
    return re.match(_NAME_ENDS if after.isascii() else r"[을를은는]? ?(?:직접|수정|편집|읽)", after) is not None

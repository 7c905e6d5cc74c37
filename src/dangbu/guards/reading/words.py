"""The verbs that a ban is built on, the words that add nothing to it, and how a word is found in prose."""

import re
from functools import cache

from dangbu.language.grammar import MASK

# What is not to be done. English verbs are whole words; a Korean stem may have any ending.
_ENGLISH_VERBS = {
    "run": r"(?:re-?)?run(?:ning)?|execut(?:e|ed|ing)|invok(?:e|ing)|launch(?:ing)?|commands?|cli",
    "use": r"us(?:e|ed|ing|age)|call(?:s|ed|ing)?|pass(?:ing)?|rely",
    "import": r"import(?:s|ed|ing)?|depend|librar(?:y|ies)|packages?|modules?|crates?",
    "write": r"writ(?:es?|ten|ing)|add(?:ed|ing)?|put(?:ting)?|leav(?:e|ing)|left|insert|includ(?:e|ing)"
    r"|introduc(?:e|ing)|set(?:ting)?|hard-?cod\w+|sav(?:e|ing)|stor(?:e|ing)",
    "change": r"(?:hand-)?edit(?:s|ed|ing)?|modif\w+|touch(?:ed|ing)?|chang(?:e|es|ed|ing)|alter(?:ing)?"
    r"|updat(?:e|ed|ing)|mess|tweak|(?:over|re)writ\w+|patch|refactor|reformat\w*|fix|work"
    r"|alone|untouched|read[ -]?only|hands[ -]off|as (?:it )?is|as they are|stays|unchanged|locked|frozen|immutable"
    r"|append-only",
    "create": r"creat(?:e|ed|ing)|generat(?:e|ing)|mak(?:e|ing)|new",
    "delete": r"delet(?:e|ed|ing)|remov(?:e|ed|ing)|wip(?:e|ing)|renam(?:e|ing)|mov(?:e|ing)|clear",
    "read": r"read(?![ -]only)(?:ing)?|open(?:ed|ing)?|look(?:ing)?|view(?:ing)?|print(?:ing)?|cat|dump|inspect|display"
    r"|show|peek(?:ing)?|load(?:ing)?",
    "access": r"access(?:ed|ing)?|off[ -]limits|stay (?:out|away)|keep out|go (?:near|into|poking)|pok(?:e|ing)",
    "connect": r"connect(?:ing)?|hit(?:ting)?|quer(?:y|ying)|requests? to",
    "commit": r"commit(?:t?ed|ting)?|stag(?:e|ed)|check(?:ed)? in|push(?:ed)?",
    "say": r"say(?:ing)?|answers?|repl(?:y|ies)|respon(?:d|ses?)|speak|talk|tell me|call me|phrases?|chat|explain",
}
_KOREAN_VERBS = {
    "run": r"실행|돌[리려]|명령|커맨드|(?<![가-힣])치지",
    "use": r"사용|호출|쓰|써|쓸|이용|붙[이여]",
    "import": r"임포트|라이브러리|패키지|모듈|불러|도입|끌어|(?<![가-힣])들[이여](?!다)|가져다",
    "write": r"작성|추가|넣|찍[지어]|걸[지어]|남[기겨]|달[지아]|하드 ?코딩|박[지아]|저장(?!소)|적[지어]|포함\S*",
    "change": r"수정|건[드들]|손 ?[대댈]|고[치쳐친]|바[꾸꿔]|변경|편집|덮어|만지|갈아엎|패치|[놔냅]둬|그대로"
    r"|내버려|읽기 ?전용|업데이트|작업",
    "create": r"만들|생성(?!된| ?파일| ?코드)|새로?(?= )",
    "delete": r"삭제|지[우워]|제거|날[리려]|옮[기겨]|이름(?= ?[을도]? ?(?:바[꾸꿔]|변경))",
    "read": r"읽(?!기 ?전용)|열[어지거람]|(?<![가-힣])[보봐](?=지|거나|면| |$)|출력|조회|들여다|쳐다"
    r"|까[보봐]|뒤[지져적]",
    "access": r"접근|근처|(?<=에도 )가지|들어가",
    "connect": r"접속|연결|붙지|요청",
    "commit": r"커밋|푸[시쉬]|올[리려]",
    "say": r"말하|말해|말은|말을|답변|대답|답[하해]|응답|표현|설명|대화|라고 ?하",
}
VERBS = {verb: f"{english}|{_KOREAN_VERBS[verb]}" for verb, english in _ENGLISH_VERBS.items()}
ANY_VERB = "|".join(VERBS.values())
MESSAGE = (
    r"(?:commit|pr|pull request) (?:messages?|msgs?|subjects?|titles?|bod(?:y|ies)|descriptions?|trailers?)"
    r"|(?:in|to|on|from|out of) (?:\w+ )?commits|(?:커밋|commit|pr) ?(?:메[시세]지|제목|본문|설명|로그)|커밋에"
    rf"|(?<={MASK} )commits|as the message|in prs|signed-off-by|커밋할 ?때(?=.*(?:넣|붙이|쓰))(?!.* -)"
)
IMPORTING = r"import\w*|임포트"
# A ban on doing this to a command is no ban on running it: "don't skip go vet", "빌드 깨뜨리지 마".
ABOUT_A_COMMAND = (
    r"skip|ignore|break|let|trust|assume|worry|complain|explain|mention|wait|stop at|disable|silence|drop|ask|just run"
    r"|건너|생략|스킵|무시|깨[뜨트먹]|물어보지|묻지|요약|설명|붙여 ?넣|끄지|빼지|믿지|걱정|기다리"
)
CODE = r"code|source|files?|logs?|ui|strings?|docs|코드|소스|파일|로그"
LANGUAGE_NAMES = {"ko": r"korean|hangul|한국어|한글|한국말|우리말", "en": r"english|영어|영문"}
REPROACH = r"why (?:is there|are there|did you|are you|would you)|왜"
EXISTING = r"append-only|existing|already|applied|old|past|previous|merged|committed|기존|이미|적용된|예전|지난|과거"
BRANCHES = r"main|master|develop|trunk|메인|마스터"
# Under any other condition than the user's say-so, a ban holds only sometimes, and a call does not show when.
CONDITION = (
    r"\b(?:if|when|whenever|while|during|until|unless|after|before)\b|\S+ ?(?:때(?![우문려])|땐|경우|동안|중에|중엔)"
    r"|[^\s,]*[가-힣]면(?= )"
)

# These end a command that is written without quotes.
FUNCTION_WORDS = frozenset(
    """
    a an the this that these those my our your their its it them me you we i'm it's any anything all every some either
    or and nor but not no never ever again also too even just only so then than as like such etc e.g i.e eg ie
    in on at to for from with without into onto against via by of under inside within outside through over across
    if when while unless until before after because is are be been was were will would should must can may do does
    has have had did gets got myself once nothing whenever i
    here there anywhere anymore now yet directly manually yourself automatically locally blindly casually please
    command commands cli flag flags option options call calls statement statements files file bare plain raw
    """.split()
)
_NEUTRAL = """
    own hand code source changes change work stuff things thing something everything repo repository project codebase
    machine laptop branch branches remote origin upstream git github straight first new more extra other else whatever
    time times circumstances reason case matter what always really absolutely strictly kind type types sort form way
    folder folders directory directories dir contents content lines line keyword function functions method macro
    library libraries package packages dependency dependencies deps module modules crate annotation annotations
    decorator operator debug debugging leftover stray environment env server cluster context database db account
    want need allowed tool tools terminal shell script scripts word words text auto third-party external additional
    copies both direct servers behalf around extension usage usages instance instances appear up end land anyone
    entire whole stay out keep hands off away left im ill i going forward future next point itself one ones behind
    box boxes tree everywhere treat
"""
NEUTRAL_WORDS = FUNCTION_WORDS | frozenset(_NEUTRAL.split())
_NEUTRAL_KOREAN = (
    r"(?:절대|직접|바로|함부로|임의|마음대로|맘대로|멋대로|알아서|자동|수동|그냥|제발|다시|앞으로|이제|항상|무조건"
    r"|여기|우리|프로젝트|저장소|레포|리포|코드|소스|파일|폴더|디렉[터토]리|내용|변경|사항|작업|브랜치|원격|리모트"
    r"|명령|커맨드|옵션|플래그|어떤|어떠한|아무|디비|로컬|터미널|같은|에는|하거나|당분간"
    r"|함수|메[서소]드|키워드|타입|구문|매크로|라이브러리|패키지|의존성|모듈|디버[그깅]|환경|서버|클러스터|컨텍스트"
    r"|아래|하위|어디|혼자|스스로|새로|외부|다음부터|담부터|경우|이유|손으로|단어|문구|그리고|또는|혹은|이나|에서|으로"
    r"|하지|하는|거야|싶|무서|진짜|웬만|되도록|가급적|해서|해도|하고|해줘|주세요|하기|할|합니다|니가|네가|내가"
    r"|너가|있는|들어있는|전부|모두|모든|나머지|하나도|안쪽|내부|일절|특히|혹시|실수로|이젠|앞으론|이상|더이상|관련"
    r"|쪽|전체|원본|유지|안 ?[돼됨된됩]|캐스팅|어노테이션|애너테이션|데코레이터|속성)[가-힣]*"
    r"|(?:[뭐넌니이그저내너네새또좀더꼭다밑안속및등건거것문손때하해한지]|은|는|가|을|를|에|엔|의|도|만|로|와|과|랑|나|든"
    r"|들|요|서|선|줘|게|기|으){1,4}"
)


@cache
def word(names: str) -> re.Pattern[str]:
    """Names as whole words. A Korean particle or ending may follow, and Korean words need no space before them."""
    opens, closes = r"(?![\0-\x7f])", r"(?<![\0-\x7f])"  # Not ASCII, as a range of Hangul is slow to compile.
    return re.compile(rf"(?:(?<![A-Za-z0-9_./-])|{opens})(?i:{names})(?:{closes}|(?![A-Za-z0-9_/-]|\.[a-z]))")


def says(text: str, names: str) -> bool:
    return word(names).search(text) is not None


def is_neutral(text: str) -> bool:
    """Whether a word adds nothing to a ban."""
    if not text.isascii() and re.fullmatch(_NEUTRAL_KOREAN, text):
        return True
    return text in NEUTRAL_WORDS or not any(map(str.isalnum, text)) or says(text, ANY_VERB)


def meanings(text: str, table: dict[str, str]) -> list[str]:
    """What the table gives for each of its names that the text says."""
    return [meaning for names, meaning in table.items() if says(text, names)]

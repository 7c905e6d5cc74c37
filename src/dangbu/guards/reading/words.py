"""The words that a rule is built with, in both languages: verbs, links, and those that add nothing."""

import re
from functools import cache

# A Korean verb is given by its stems; `NEUTRAL` has the endings.
VERBS = {
    "run": r"(?:re-?)?run(?:ning)?|execut(?:e|ed|ing)|invok(?:e|ing)|launch|spawn|start|실행|돌[리려린]",
    "use": r"us(?:e[sd]?|ing|age)(?: of)?|call(?:s|ed|ing)?|pass(?:ing)?|go(?:es)? through|fall back to|resort to"
    r"|(?:suppress|silence|hide|disable|skip)(?: \w+)? (?:errors|warnings|rules|checks|tests) (?:with|using|via)"
    r"|reach for|사용|호출|이용|[쓰써쓴씀쓸씁]|붙[이여인입]|치(?=지)"
    r"|으?로 (?:\w+ )?(?:에러|오류|경고)를 (?:숨기|무시|억제|우회)",
    "import": r"import(?:s|ed|ing)?|depend on|install(?:ing)?|(?:re)?introduc(?:e|ing)|(?:pull|bring) in"
    r"|임포트|도입|설치|깔",
    "write": r"writ(?:es?|ten|ing)|(?-i:[Aa]dd)(?:ed|ing)?|put(?:ting)?|leav(?:e|ing)|left|insert|includ(?:e|ing)|set"
    r"|contain|mention|reference|hard-?cod(?:e|ed|ing)|appear|end up"
    r"|작성|추가|넣|찍|[걸두달](?=지)|남[기겨긴깁]|하드 ?코딩|포함|언급|선언",
    "change": r"(?:hand-)?edit(?:s|ed|ing)?|modif(?:y|ied|ying|ications?)|touch(?:ed|ing)?|chang(?:e|ed|ing|es to)"
    r"|alter|updat(?:e|ed|ing)|(?:over|re)write|alone|untouched|read-?only|hands[ -]off|locked|frozen|immutable"
    r"|수정|건[드들][리려린립]?|손 ?[대댄댑]|고[치쳐친칩]|바[꾸꿔꾼꿉]|변경|편집|덮어 ?쓰|만지|그대로|읽기 ?전용",
    "create": r"(?:re)?creat(?:e|ed|ing)|generate|make(?= (?:a|any|new)\b)|만[들든듭]|생성(?![된자]| ?파일| ?코드)",
    "commit": r"check(?:ed)? in(?:to)?|staged?(?= [^a-z])|track(?:ed)? in git|(?:git|깃)에 (?:올[리린]|포함|추가|커밋)",
    "delete": r"delet(?:e|ed|ing)|remov(?:e|ed|ing)|wipe|renam(?:e|ing)|mov(?:e|ing)|삭제|지[우워운웁]|제거|옮[기겨긴]",
    "read": r"read(?:ing)?|open(?:ing)?|look (?:at|in|into)|view|inspect"
    r"|읽어?|(?<!에 )출력|열(?:어 ?보|람)?|보(?=지|는|기)",
    "access": r"access(?:ing)?|off[ -]limits|(?:stay|keep) (?:out of|away from)|접근",
    "work": r"work(?:ing)?|작업",
    "connect": r"connect(?:ing)?|접속|붙(?=지)",
    "say": r"say(?:ing)?|answer(?:ing)?|reply|respond|speak|talk|말(?=[하해한])|대답|답(?=[하해한합])|이?라고 ?말?하",
}
# How a noun is tied to the verb: by a word before it in English, by a particle after it in Korean.
LINKS = {
    "": r"[은는을를](?![가-힣])",
    "in": r"in|out of|across|inside|within|under|into|to|on|onto|against|at|of"
    r"|(?:에서?|엔|의|(?:안|내부?|밑|아래|하위)(?:에 ?있는|에서?|의)?)[은는도]?(?![가-힣])",
    "from": r"from",
    "with": r"with|using(?= \S+$)|via|through|으?로[는도만]?(?![가-힣])|붙여서|통해서?만?",
    "without": r"without|없이는?",
    "when": r"when(?= \w+ing\b)|(?:[하할] ?때[는에]?|시에?)(?![가-힣])",
}
JOINT = r"[,·]|(?<=\S)/|/(?!\S)|or|and|nor|및|또는|혹은|(?:이?랑|[와과]|이?나|하?거나|하고|하?지도)(?![가-힣])"
EXAMPLES = r"such as|like|including|e\.g\.?"
# A noun that says what kind of thing stands before it, as in "the qa branch".
CLASSES = {
    "path": r"folders?|director(?:y|ies)|dir|폴더|디렉[터토]리",
    "branch": r"branch(?:es)?|브랜치",
    "name": r"librar(?:y|ies)|packages?|modules?|crates?|framework|라이브러리|패키지|모듈",
    "phrase": r"words?|phrases?|(?:이?라는 )?(?:단어|표현|문구)|이?라는 말",
    "files": r"files?|(?:source |committed )?code(?: ?base)?|sources?|파일들?|(?:소스 ?)?코드|소스",
    "code": r"(?:type|function|method|macro|block|annotation|decorator|attribute|clause|hook|helper|header)s?|cli"
    r"|함수|메[서소]드|타입|매크로|[어애][노너]테이션|데코레이터|속성|레이어|블록",
}
PROJECT = r"(?:for th(?:is|e) )?(?:repo|repository|project|workspace)|프로젝트|저장소|레포|리포"
BRANCHES = {"main|메인": "main", "master|마스터": "master", "develop": "develop", "trunk": "trunk"}
BRANCHES[r"(?:shared|protected|default) branch(?:es)?|(?:공유|보호된?|기본) ?브랜치"] = "main|master|develop"
# Where the agent's own words go.
SPEECH = {
    "message": r"commit (?:messages?|subjects?|titles?|bod(?:y|ies))"
    r"|(?:커밋|commit) ?(?:메[시세]지|제목|본문|로그)",
    "pr": r"(?:pr|pull request) (?:titles?|bod(?:y|ies)|descriptions?)|(?<=in )prs|pr ?(?:제목|본문|설명)",
    "answer": r"answers|replies|responses|chat|답변|응답|대화",
    "comments": r"comments?|docstrings?|주석",
}
BY_HAND = r"manual(?:ly)?|by hand|hand-edit|directly|direct|bare|plain|raw|직접|수동|손으로|바로|그냥"
EXISTING = r"existing|old|(?:that (?:have|has|are|were) )?already(?: been)?|applied|기존|이미|적용된"
NEUTRAL = (
    rf"{BY_HAND}|{EXISTING}|an?|the|this|that|these|those|it|them|there|my|our|your|its|you|we|i|any|all|either"
    r"|every(?: time|thing)?|anything|stuff|things|new|other|ever|again|any ?more|any ?where|here|now|at all|yourself"
    r"|please|just|also|always|only|exclusively|strictly|must|should|be|is|are|stays?|keep|attempt to|etc|own"
    r"|do(?:ing)?|perform|from now on|going forward|explicitly|blindly|proactively|automatically|locally|contents of"
    r"|commands?|flags?|options?|statements?|keywords?|operators?|directives?|syntax|tags?|lines?|trailers?|footers?"
    r"|modifiers?|cast(?:s|ing)?|changes|debug(?:ging)?|leftover|stray|deprecated|origin|remote|(?<=, )no"
    r"|(?:auto-?)?generated(?= [^a-z])|절대로?|함부로|임의로?|[마맘]음?대로|멋대로|알아서|자동(?:으로)?|자율적으로|제발"
    r"|다시|앞으로|이제|더 ?이상|항상|무조건|반드시|꼭|오직|여기|우리|모든|모두|전부|일절|새(?:로운?|(?= ))"
    r"|관련 (?:내용|문구)"
    r"|명령어?|커맨드|옵션|플래그|키워드|구문|연산자|디버[그깅]용?|필수|통일|원격|패턴|태그|방식|트레일러"
    # Particles and verb endings, as the rest of a word.
    r"|(?:[둘리뛰이그좀더뭐문등들은는을를가도만하해한할합함했지으면기다니습세줘주요라자것걸건선야]|시키|도록)+(?![가-힣])"
)
# Every guard gives way to the user's own request, so this condition changes nothing.
PERMISSION = (
    r"(?i:\b(?:without|unless|until|before|except when)(?: \S+){0,4}? (?:ask\w*|permission|approv\w+|tell|told|says?"
    r"|confirm\w*|request\w*|consent|instruct\w*)\b[^,]*)"
    r"|(?:[내제]가 |나한테 |내 |사용자[가의]? |명시적[인으]?로? |사전 |별도 ){0,3}"
    r"(?:허락|승인|확인|요청|지시|허가|동의|말|시키|묻|물어보|하라고)[가-힣]{0,5} ?"
    r"(?:없이|없으면|전[에엔]|전까지|않고|(?<!확인하지 )않은|않으면|않는 한)\S*|(?:[나저]한테 )?안 (?:물어보|묻)고"
)
CONDITION = (
    r"if|when|whenever|while|during|until|unless|after|before|once|phase|(?<!strict )mode|(?-i:RED|GREEN|REFACTOR)"
    r"|때(?!문)|경우|동안|단계|(?<!strict )모드|(?<= )(?<!위반 )[시전후중]에?(?![가-힣])|[가-힣]면(?= (?!안 ?[돼되]))"
)
# With one of these, words that are not understood may narrow a rule. Without, they can only be more of its list.
LIMIT = rf"{CONDITION}|for|as|by|per|about|over|where|only|but|except\w*|exempt|제외|빼고|에서|[에엔만](?![가-힣])"
# No program or library is called so.
ORDINARY = (
    r"[\w-]{3,}(?:ing|ed|ive|ous|ly|ion|ment|ness|ity|ism|[ae]nce|ful|able|ical)|\w{2,}[^s]s|(?-i:[A-Z]+)"
    r"|mock|jargon|slang|magic|regex|sql|html|css|json|yaml|data|force|logic|state|text|prose|latest|db|ci|api|auto|else|try|catch|let"
    r"|inline|local|lazy|circular|dynamic|barrel"
)


@cache
def word(names: str) -> re.Pattern[str]:
    """Names as whole words. A Korean particle or ending may follow, and Korean words need no space before them."""
    opens, closes = r"(?![\0-\x7f])|(?=[,/])", r"(?<![\0-\x7f])|(?<=[,/])"  # A range of Hangul is slow to compile.
    return re.compile(rf"(?:(?<![A-Za-z0-9_./-])|{opens})(?i:{names})(?:{closes}|(?![A-Za-z0-9_/(!-]|[.:][A-Za-z]))")


def says(text: str, names: str) -> bool:
    return word(names).search(text) is not None

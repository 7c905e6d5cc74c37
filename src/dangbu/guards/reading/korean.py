"""A Korean sentence as clauses: what it bans, wants and allows. The ending of each clause tells which."""

import re

from dangbu.guards.reading.clause import HIDDEN, Clause

_BANS = (
    r"(?<=지)[는도]? ?(?:좀 )?(?:마(?!이그|지막|다|스터|크|음|찬)|말(?!까)(?:[가-힣]* (?:것|주세요|줘))?|맙시다)",
    r"(?<=지)[는도]? ?않(?:는다|고(?= )|습니다|도록|게|기|을 것|았으면)",
    r"(?<=[면선은는도건]) ?(?:절대 )?안 ?(?:돼|됨|된다|됩니다|되)|(?<=면) ?(?:큰일|곤란|죽|혼[나난]|끝장)",
    r"(?<![가-힣])[안못] ?(?:써|씀|쓰고|쓰자|쓴다|씁니다|쓸 거|쓰기로|쓰는 걸|썼으면|했으면)",
    r"(?<=는) ?[거게것] ?아[니님냐닙]|(?<=[는할쓸]) ?(?:일|거|것)이? 없(?:도록|게)",  # 하는 거 아니야, 하는 일 없도록
    r"허용 ?안 ?[함해됨돼]|금지|금물|불가(?![피능])|반칙|지양|피[해하]|싫|삼가|자제|그만(?:[가-힣]* [써해])?",
    r"작작(?: [써해])?|(?<=[은는좀] )참아|노 ?터치|(?<=손) ?안 ?[대댈]|(?<=내버려) ?[둬두]",
    r"ㄴㄴ+|노노|(?<![!-~])[X❌🚫](?=[ .!]*$)",
    r"(?<=그대로) ?(?:[둬두]|놔|유지)|(?<=읽기 전용)|(?<=[은는]) 빼(?:줘|주세요|라)?(?![가-힣])",
    # It is the user's to do, or to allow.
    r"(?<=[은는]) (?:[내제]가|사람이) (?:직접 )?(?:할|한다|합니|돌[릴린]|누[를른]|고[칠침친]|수정|관리)",
    r"(?<=[은는]) [내제] (?:담당|몫|일)",
    r"(?:하기)? ?전에는? (?:\S+ ){0,2}(?:물어|허락|승인|확인 ?받|컨펌)|[내제]가 (?:\S+ ){0,2}?\S*때만[가-힣 ]*",
)
_VERBS_IN_ENDINGS = {"쓰지": "[써씀쓴씁쓸쓰썼]", "실행": "돌", "손대지": "터치|안 ?[대댈]|고[칠침친]|수정"}
_OMITTING = r"(?:빼먹|빠[뜨트]리|잊|까먹|누락하|누락되)(?:지|으?면)$|누락$"
_INSTEAD = r"말고(?![는도])|대신에?|[이가]? ?아니[라고]|보다는?(?=.*(?:[써쓰]|사용))"
_ALLOWS = (
    r"괜찮|상관 ?없|허용(?![하되]지| ?안)|예외|가능|(?<=[건은는] )(?:됨|돼|ok|OK)"
    r"|(?<=도) ?(?:돼|되(?=[고지는니])|됨|된다|됩니다|좋)"
)
_REASONS = (
    r"니까|므로|라서|[이거]라|때문에|거든요?|잖아요?|[는은인한]데|(?<!까)지만|[이되테으]니"
    r"|[어아여해워져돼나]서(?<!넣어서|붙여서|달아서|걸어서|열어서|용해서|가해서|행해서)"  # "X 넣어서 넘기지 마" bans X.
)
_WANTS = r"(?:쓰고|사용하고|[만로] \S{0,6}[하고리]고|주고|써|[만로] \S{0,6}해)(?=[ ,])|(?<=[해써줘요다고자라야]),"
_ENDING = re.compile(
    rf"(?P<ban>(?:{'|'.join(_BANS)})[가-힣]*)|(?P<instead>(?:{_INSTEAD})(?=[ -~]|$))|(?P<allow>(?:{_ALLOWS})[가-힣]*)"
    rf"|(?P<state>(?:{_REASONS})(?=[ ,.]|$))|{_WANTS}|;| [-–—]{{1,2}} (?![./*])|—"
)
_NOUN = (
    rf"(?:[!-~]|{HIDDEN})+(?: (?:[!-~]|{HIDDEN})+)*(?: ?(?:폴더|디렉[터토]리|파일|코드))?"
    r"|[가-힣]+(?: (?:폴더|파일|코드))?"
)
_EXCEPTION = re.compile(
    rf"(?<!\S)(?P<what>(?:(?:{_NOUN}) ?(?:이?랑|[와과]|이?나) )*(?:{_NOUN}))[은는을를만이가]? ?"
    r"(?:빼고|빼면|제외[가-힣]*|이?외[에의]?(?![가-힣][부])|말고는|밖|바깥|아닌|아니면)[가-힣]*"
)
_ONLY = re.compile(
    rf"(?<!\S)(?P<where>{_NOUN})(?: ?(?:안|아래|밑|내))? ?(?:에서만|에만|만(?= ?(?:수정|고[치쳐]|건드|편집)))"
)
_ASIDE = re.compile(r"(?<![A-Za-z_])\(([^()]{1,200})\)|\(([^()]*[가-힣][^()]*)\)")


def korean_clauses(sentence: str) -> list[Clause]:
    asides: list[str] = []

    def set_aside(aside: re.Match[str]) -> str:
        text = aside[1] or aside[2]
        if "제외" in text or not re.search(r"[가-힣]{2}", text):
            return f" {text} "
        asides.append(text)
        return " "

    sentence = re.sub(r"만 \S+고 (?:나머지|다른 ?[건거것])\S*", " 빼고", _ASIDE.sub(set_aside, sentence))
    return [clause for part in (sentence, *asides) for clause in _clauses(part)]


def _clauses(sentence: str) -> list[Clause]:
    clauses, start = [], 0
    for ending in _ENDING.finditer(sentence):
        text, source = sentence[start : ending.start()].strip(" ,"), sentence[start : ending.end()].strip(" ,")
        start = ending.end()
        if ending["ban"] is not None and (omission := re.search(_OMITTING, text)):  # Two negatives make a wish.
            clauses.append(Clause("want", text[: omission.start()], source, exclusive=True))
        elif ending["ban"] is not None:
            verb = next((verb for verb, signs in _VERBS_IN_ENDINGS.items() if re.search(signs, ending[0])), "")
            clauses.append(_ban(f"{text} {verb}".strip(), source))
        elif ending["instead"]:
            clauses.append(_ban(text, source))
            clauses[-1].verbs_from = sentence[start:].strip(" .") or "써"
        elif ending["allow"] and (exception := _EXCEPTION.search(text)):  # "X 빼고 다 고쳐도 돼"
            clauses.append(Clause("ban", exception["what"], source, verbs_from=text[exception.end() :]))
        elif ending["allow"] or ending["state"]:
            clauses.append(Clause("allow" if ending["allow"] else "state", text, source))
        elif text:
            clauses.append(_rest(source.rstrip(";-–— ")))
    rest = sentence[start:].rstrip(" ,.!~").lstrip(" ,")
    return [*clauses, _rest(rest)] if rest else clauses


def _ban(text: str, source: str) -> Clause:
    excepted = " ".join(exception["what"] for exception in _EXCEPTION.finditer(text))
    return Clause("ban", _EXCEPTION.sub(" ", text), source, excepted)


def _rest(text: str) -> Clause:
    if (only := _ONLY.search(text)) and re.search(r"수정|고[치쳐]|건드|편집|작업|[써쓰]|사용|에서만$", text):
        return Clause("ban", _ONLY.sub(" ", text), text, only["where"])
    if only_read := re.search(r"(?:읽기|보기|참고)만", text):
        return Clause("ban", f"{text[: only_read.start()]} 수정", text)
    if re.search(r"(?:제외|빼고)\W*$", text):
        return Clause("allow", text, text)
    exclusive = re.search(r"(?<![지다그])만(?![가-힣])|항상|무조건|반드시|꼭|늘 ", text) is not None
    wants = exclusive or re.search(r"[써쓰쓸씀씁]|사용|[해줘요것라자]$", text)
    return Clause("want" if wants else "state", text, text, exclusive=exclusive)

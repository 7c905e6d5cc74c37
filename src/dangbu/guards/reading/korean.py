"""A Korean sentence as clauses: what it bans, wants and allows. The ending of each clause tells which."""

import re

from dangbu.guards.reading.clause import HIDDEN, Clause

_ENDING = re.compile(
    r"(?P<ban>(?<=지)[는도]? ?(?:좀 )?(?:마(?!이그|지막|다|스터|크|음|찬)[가-힣]*|말(?!까)[가-힣]*"
    r"(?: ?(?:것|주세요|줘))?|맙시다"
    r"|않(?:는다|고(?= )|습니다|도록|기|을 것|았으면)[가-힣]*)"
    r"|금지[가-힣]*|(?<=[면선는도]) ?(?:절대 )?안 ?(?:돼|됨|된다|됩니다|되)[가-힣]*|(?<![가-힣])안 ?"
    r"(?:써|씀|쓴다|씁니다|쓸 거|쓰기로)[가-힣]*"
    r"|(?<=는) ?[거게것] ?아[니님냐닙][가-힣]*|ㄴㄴ+|노노|싫[가-힣]*|반칙[가-힣]*|지양[가-힣]*|피[해하][가-힣]*"
    r"|(?<=그대로) ?(?:[둬두]|놔)[가-힣]*"
    r"|(?:하기)? ?전에는? (?:\S+ ){0,2}(?:물어|허락|승인|확인 ?받|컨펌)[가-힣]*|(?<=[은는]) [내제]가 (?:직접 )?"
    r"(?:할|한다|합니|돌[릴린]|누[를른])[가-힣]*"
    r"|(?<=읽기 전용)[가-힣]*|그만[가-힣]*(?: 써| 해)?|삼가[가-힣]*|자제[가-힣]*|(?<=[은는]) 빼(?:줘|주세요|라)?"
    r"(?![가-힣]))"
    r"|(?P<instead>(?:말고(?![는도])|대신에?|[이가] 아니라|보다는?(?=.*(?:[써쓰]|사용)))(?=[ ,]|[!-~]))"
    r"|(?P<allow>(?:괜찮|상관 ?없|허용|예외|가능|(?<=[건은는] )(?:됨|돼|ok|OK)|(?<=도) ?(?:돼|되(?=[고지는니])|됨|된다"
    r"|됩니다|좋))[가-힣]*)"
    r"|(?P<state>(?:니까|므로|[이거]?라서|[어아여해워져돼나]서(?<!에서)|때문에|거든요?|잖아요?|[는은인한]데|지만"
    r"|[이되]니)(?=[ ,.]|$))"
    r"|(?P<want>(?:쓰고|사용하고|[만로] \S{0,6}[하고리]고|주고|써|[만로] \S{0,6}해)(?=[ ,])|(?<=[해써줘요다고자라야]),)"
    r"|(?P<pause>;| [-–—]{1,2} (?![./*])|—)"
)
_NOUN = (
    rf"(?:[!-~]|{HIDDEN})+(?: (?:[!-~]|{HIDDEN})+)*(?: ?(?:폴더|디렉[터토]리|파일|코드))?"
    r"|[가-힣]+(?: (?:폴더|파일|코드))?"
)
_EXCEPTION = re.compile(
    rf"(?<!\S)(?P<what>(?:(?:{_NOUN})(?:이?랑|[와과]|이?나) )*(?:{_NOUN}))[은는을를만이가]? ?"
    r"(?:빼고|빼면|제외[가-힣]*|이?외[에의]?(?![가-힣][부])|말고는|밖|바깥|아닌|아니면)[가-힣]*"
)
_ONLY = re.compile(
    rf"(?<!\S)(?P<where>{_NOUN})(?: ?(?:안|아래|밑|내))?(?:에서만|에만|만(?= ?(?:수정|고[치쳐]|건드|편집)))"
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

    return [clause for part in (_ASIDE.sub(set_aside, sentence), *asides) for clause in _clauses(part)]


def _clauses(sentence: str) -> list[Clause]:
    clauses, start = [], 0
    for ending in _ENDING.finditer(sentence):
        text, source = sentence[start : ending.start()].strip(" ,"), sentence[start : ending.end()].strip(" ,")
        start = ending.end()
        if ending["ban"] is not None:
            clauses.append(_ban(f"{text} 쓰지" if re.search("[써씀쓴씁쓸쓰]", ending[0]) else text, source))
        elif ending["instead"]:
            clauses.append(_ban(text, source))
            clauses[-1].verbs_from = sentence[start:]
        elif ending["allow"] or ending["state"]:
            clauses.append(Clause("allow" if ending["allow"] else "state", text, source))
        elif text:
            clauses.append(_rest(source.rstrip(";-–— ")))
    rest = sentence[start:].strip(" ,.!~")
    return [*clauses, _rest(rest)] if rest else clauses


def _ban(text: str, source: str) -> Clause:
    excepted = " ".join(exception["what"] for exception in _EXCEPTION.finditer(text))
    return Clause("ban", _EXCEPTION.sub(" ", text), source, excepted)


def _rest(text: str) -> Clause:
    if (only := _ONLY.search(text)) and re.search(r"수정|고[치쳐]|건드|편집|작업|[써쓰]|사용", text):
        return Clause("ban", _ONLY.sub(" ", text), text, only["where"])
    if re.search(r"(?:제외|빼고)\W*$", text):
        return Clause("allow", text, text)
    exclusive = re.search(r"(?<![지다그])만(?![가-힣])|항상|무조건|반드시|꼭|늘 ", text) is not None
    wants = exclusive or re.search(r"[써쓰쓸]|사용|[해줘요것라자]$", text)
    return Clause("want" if wants else "state", text, text, exclusive=exclusive)

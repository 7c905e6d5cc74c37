"""The Korean grammar: a sentence as clauses, each known by its ending."""

import re
from dataclasses import replace

from dangbu.language.grammar import MASK, Clause, Words

DO_NOT = r"지 ?[마말]|금지"

_BANS = (
    r"(?<=지)[는도]? ?(?:좀 )?(?:마(?!이그|지막|다|스터|크|음|찬)|말(?!까)(?:[가-힣]* (?:것|주세요|줘))?|맙시다)",
    r"(?<=지)[는도]? ?않(?:는다|음|고(?= )|습니다|도록|게|기|을 것|았으면|는 ?[걸것거]$)",
    r"(?<=[면선은는도건]) ?(?:절대 )?안 ?(?:돼|됨|된다|됩니다|되)|(?<=면) ?(?:큰일|곤란|죽|혼[나난]|끝장)",
    r"(?<![가-힣])[안못] ?(?:써(?!도)|씀|쓰고|쓰자|쓴다|씁니다|쓸 거|쓰기로|[쓰하]는 걸|썼으면|했으면)",
    r"(?<=는) ?[거게것] ?아[니님냐닙]|(?<=[는할쓸]) ?(?:일|거|것)이? 없(?:도록|게)",  # 하는 거 아니야, 하는 일 없도록
    r"허용 ?안 ?[함해됨돼]|금지(?!는? ?(?:해제|풀))|금물|불가(?![피능])|반칙|지양|(?<!불가)피[해하]|싫|삼가|자제",
    r"그만(?:[가-힣]* [써해])?|작작(?: [써해])?|(?<=[은는좀] )참아|노 ?터치|(?<=손) ?안 ?[대댈]|(?<=내버려) ?[둬두]",
    r"ㄴㄴ+|노노|(?<![!-~])[X❌🚫](?=[ .!]*$)",
    r"(?:(?<=커밋)|(?<=커밋 )대상)에서 제외",
    r"(?<=그대로) ?(?:[둬두]|놔|유지)|(?<=읽기 전용)|(?<=[은는]) 빼(?:줘|주세요|라)?(?![가-힣])",
    # It is the user's to do.
    r"(?<=[은는]) (?:[내제]가|사람이|사용자가(?= 직접)) (?:직접 )?"
    r"(?:할|한다|합니|돌[릴린]|누[를른]|고[칠침친]|수정|관리)",
    r"(?<=[은는]) [내제] (?:담당|몫|일)",
)
# A bare "확인" is as often the agent's own check, so it counts only as the user's, or as something received.
_CONSENT = (
    r"(?:(?:반드시|꼭|항상|먼저|사전|명시적인?) )*"
    r"(?:(?:사용자|유저)(?:의|에게)? (?:\S+ )??(?:승인|허락|확인|동의)|승인|허락|컨펌|확인(?=을? ?받))[을이]? ?"
)
_ASKING_FIRST = (
    r"(?:하기)? ?전에는? (?:\S+ ){0,2}(?<!안 )(?:물어|허락|승인|확인 ?받|(?<=에게 )확인|컨펌)"
    rf"|(?:(?<= )[시전]에?는?|[하할] ?때는?|(?<=[은는])) {_CONSENT}"
    r"(?:필요|필수|받[을아고는기]|(?:받은 )?(?:후|뒤)에?만?)"
    r"(?: (?:것|한다|진행|실행|수행|가능)[가-힣]*)?(?=[가-힣]*[ .!]*$)"
    r"|(?:[내제]가 (?:\S+ ){0,2}?\S*|(?:사용자가 )?(?:명시적으로 )?(?:요청|지시)\S* )(?:때만|경우에만)[가-힣 ]*"
)
_VERBS_IN_ENDINGS = {"쓰지": "[써씀쓴씁쓸쓰썼]", "실행": "돌", "손대지": "터치|안 ?[대댈]|고[칠침친]|수정"}
_OMITTING = r"(?:빼먹|빠[뜨트]리|잊|까먹|누락하|누락되)(?:지|으?면)$|누락$"
_INSTEAD = r"말고(?![는도])|대신에?|[이가]? ?아니[라고]|보다는?(?=.*(?:[써쓰]|사용))"
_ALLOWS = (
    r"괜찮|상관 ?없|허용(?![하되]지| ?안)|금지는? ?(?:해제|풀)|예외|가능|(?<=[건은는] )(?:됨|돼|ok|OK)"
    r"|(?<=도) ?(?:돼|되(?=[고지는니])|됨|된다|됩니다|좋)"
)
_WAIVES = r"필요[는가]? ?없(?![는이])"
_LEFT_UNDONE = r"(?:(?<![가-힣])안 |안(?=[해써]))(?=\S+도$)|(?<=지) ?않아도$"  # "안 해도 돼" waives.
_REASONS = (
    r"니까|므로|라서|[이거]라|때문에|거든요?|잖아요?|[는은인한]데|(?<!까)지만|[이되테으]니"
    r"|[어아여해워져돼나]서(?<!넣어서|붙여서|달아서|걸어서|열어서|용해서|가해서|행해서)"  # "X 넣어서 넘기지 마" bans X.
)
_AND_THEN = r"(?<=[하치리우꾸들쓰주])고"
_WANTS = (
    r"(?:쓰고|사용하고|[만로] \S{0,6}[하고리]고|주고|써|[만로] \S{0,6}해)(?=[ ,])|(?<=[해써줘요다고자라야]),|(?<=필수),"
    rf"|{_AND_THEN}(?= \S+[은는] .*(?:{DO_NOT}))"  # "커밋하고 푸시는 하지 마"
)
_ENDING = (
    rf"(?P<ban>(?:{'|'.join(_BANS)}|(?P<asking>{_ASKING_FIRST}))[가-힣]*)|(?P<instead>(?:{_INSTEAD})(?=[ -~]|$))"
    rf"|(?P<allow>(?:{_ALLOWS})[가-힣]*)|(?P<waive>{_WAIVES}[가-힣]*)"
    rf"|(?P<state>(?:{_REASONS})(?=[ ,.]|$))|{_WANTS}|;| [-–—]{{1,2}} (?![./*])|—"
)
_NOUN = (
    rf"[!-~{MASK}]+(?: [!-~{MASK}]+)*(?: ?(?:폴더|디렉[터토]리|파일|코드))?"
    r"|[가-힣]+(?: (?:폴더|파일|코드))?"
)
_EXCEPTION = (
    rf"(?<!\S)(?P<what>(?:(?:{_NOUN}) ?(?:이?랑|[와과]|이?나) )*(?:{_NOUN}))[은는을를만이가]? ?"
    r"(?:빼고|빼면|제외[가-힣]*|이?외[에의]?(?![가-힣][부])|말고는|밖|바깥|아닌|아니면)[가-힣]*"
)
_ONLY = rf"(?<!\S)(?P<where>{_NOUN})(?: ?(?:안|아래|밑|내))? ?(?:에서만|에만|만(?= ?(?:수정|고[치쳐]|건드|편집)))"
_ASIDE = r"(?<![A-Za-z_])\(([^()]{1,200})\)|\(([^()]*[가-힣][^()]*)\)"


def clauses_of(sentence: Words) -> list[Clause]:
    asides: list[Words] = []

    def set_aside(brackets: re.Match[str]) -> Words | str:
        aside = sentence.part(brackets, 1) or sentence.part(brackets, 2)
        if "제외" in aside.view or not re.search(r"[가-힣]{2}", aside.view):
            return " " + aside + " "
        asides.append(aside)
        return " "

    main = sentence.sub(_ASIDE, set_aside).sub(r"만 \S+고 (?:나머지|다른 ?[건거것])\S*", " 빼고")
    return [clause for part in (main, *asides) for clause in _clauses(part)]


def _clauses(sentence: Words) -> list[Clause]:
    clauses, start = [], 0
    for ending in re.finditer(_ENDING, sentence.view):
        text, source = sentence[start : ending.start()].strip(" ,"), sentence[start : ending.end()].strip(" ,")
        start = ending.end()
        if ending["ban"] is not None:
            clauses.append(_negation(text, source, ending))
        elif ending["instead"]:
            clauses.append(replace(_ban(text, source), verbs_from=sentence[start:].strip(" .") or Words() + "써"))
        elif ending["allow"]:
            clauses.append(_leave(text, source))
        elif ending["waive"] or ending["state"]:
            clauses.append(Clause("waive" if ending["waive"] else "state", text, source))
        elif text:
            clauses.append(_rest(source.rstrip(";-–— ")))
    rest = sentence[start:].rstrip(" ,.!~").strip(" ,")
    return [*clauses, _rest(rest)] if rest else clauses


def _negation(text: Words, source: Words, ending: re.Match[str]) -> Clause:
    if omission := re.search(_OMITTING, text.view):  # Two negatives make a wish.
        return Clause("want", text[: omission.start()], source, exclusive=True)
    verb = next((verb for verb, signs in _VERBS_IN_ENDINGS.items() if re.search(signs, ending[0])), "")
    return replace(_ban((text + f" {verb}").strip(), source), condition="ask first" if ending["asking"] else "")


def _ban(text: Words, source: Words) -> Clause:
    excepted = Words.joined(text.part(it, "what") + " " for it in re.finditer(_EXCEPTION, text.view))
    return Clause("ban", text.sub(_EXCEPTION, " "), source, excepted.strip())


def _leave(text: Words, source: Words) -> Clause:
    if exception := re.search(_EXCEPTION, text.view):  # "X 빼고 다 고쳐도 돼"
        return Clause("ban", text.part(exception, "what"), source, verbs_from=text[exception.end() :])
    if re.search(_LEFT_UNDONE, text.view):
        return Clause("waive", text.sub(_LEFT_UNDONE, ""), source)
    return Clause("allow", text, source)


def _rest(text: Words) -> Clause:
    view = text.view
    if (only := re.search(_ONLY, view)) and re.search(r"수정|고[치쳐]|건드|편집|작업|[써쓰]|사용|에서만$", view):
        return Clause("ban", text.sub(_ONLY, " "), text, text.part(only, "where"))
    if only_read := re.search(r"(?:읽기|보기|참고)만", view):
        return Clause("ban", text[: only_read.start()] + " 수정", text)
    if re.search(r"(?:제외|빼고)\W*$", view):
        return Clause("allow", text, text)
    exclusive = re.search(r"(?<![지다그])만(?![가-힣])|항상|무조건|반드시|꼭|늘 |필수$", view) is not None
    wants = exclusive or re.search(r"[써쓰쓸씀씁]|사용|[해줘요것라자]$", view)
    return Clause("want" if wants else "state", text, text, exclusive=exclusive)

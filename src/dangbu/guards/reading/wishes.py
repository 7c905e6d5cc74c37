"""Rules that say what must be done, as guards against all else.

one way only      "only use pnpm", "always pass -x to pytest", "kubectl은 get만 써", "항상 한국어로 답해"
a check first     "run the tests before you commit", "테스트 없이 푸시하지 마"
"""

import re
from contextlib import suppress
from dataclasses import replace

from dangbu.guards.guard import Guard
from dangbu.guards.reading import code
from dangbu.guards.reading.bans import ban_guards, is_runner, language_guards, patterns_of
from dangbu.guards.reading.phrases import Phrase, UnreadError, phrases_of
from dangbu.guards.reading.programs import CHECKS, LOOKING, MANAGING, PACKAGE_MANAGERS
from dangbu.guards.reading.words import LIMIT, says, word
from dangbu.language import english, korean
from dangbu.language.grammar import MASK, Clause, Words

_NOT = rf"\b(?:{english.DO_NOT}|no)\b"
_KOREAN_NOT = f"(?:{korean.DO_NOT}|지 ?않|면 안)"
_CHANGED = r"after (?:making |every |each |any )*(?:code )?changes?|(?:코드 |작업 )?(?:수정|변경|완료) ?후(?:에는?)?"
_ORDERS = (
    rf"^{_NOT} (?P<act>.+?) (?:without|unless|until|before) (?P<check>.+)",
    r"^before (?P<act>.+?)(?:,|(?= (?:always |please )?(?:run|make sure)\b)) (?P<check>.+)",
    rf"^(?!.*{_NOT}(?! forget))(?P<check>.+?) (?:before|prior to) (?P<act>[^,;]+)",
    rf"^(?P<check>.+?)(?:없이|않고|안 ?\S+고)(?P<act>.+?){_KOREAN_NOT}",
    rf"^(?P<act>.+?) ?전(?:에는|에|엔)? (?!.*{_KOREAN_NOT})(?P<check>.+)",
    rf"^(?!.*(?:{_NOT}|{_KOREAN_NOT}))(?P<act>{_CHANGED}),? (?P<check>.+)",
    rf"^(?!.*{_NOT})(?P<check>.+?) (?P<act>{_CHANGED})$",
)
_PASSING = (
    r"(?i)\b(?:(?:don't forget|remember) to|pass(?:es|ed|ing)?|succeeds?|first|make sure|ensure|locally"
    r"|and fix (?:any|all|the) \w+)\b|통과|확인|먼저"
)
_DONE = (
    r"(?i)(?:you )?(?:finish\w*|(?:say|claim|declar|report|mark|consider|call)\w* [\w' ]{0,20}(?:done|complete))"
    r"(?: (?:a|the|any) (?:task|work|change))?|(?:작업을? ?)?(?:끝|완료|마무리)[가-힣 ]*"
)
_CONVENTIONAL = r"(?i)(?:(?:conventional|semantic)[ -]commits?|컨벤셔널 ?커밋)(?: \w+)?(?: for (?:all )?commit\w*)?"
_TYPED_SUBJECT = r"(?i)(?:[a-z가-힣 ]+ )?`(?-i:<?type>?)(?:\(<?scope>?\))?: [^`\[#(]+`(?: ?(?:format|형식)[가-힣 ]*)?"
_RUNNING_WITH = (
    rf"(?i)\buse ({MASK}+|\w+ run) (?:to run|to execute|for running|for)(?: all)? (python|pytest)\b(?: \w+s$)?"
)
_JUST_USE = r"(?i)(?:always|only|use|exclusively|[ 만을를]|항상|반드시|방식|사용(?:한다|합니다|할 것)?|필수)*"
_SETTLED = r"korean|english|한국어|한글|영어|conventional|패키지 ?매니저"  # To state these is to ask for them.


def wish_guards(clause: Clause, lead: str) -> list[Guard]:
    """Raises UnreadError for a term that it cannot account for."""
    is_a_value = says(lead, f"(?!commands)(?:{MANAGING})") and " " not in clause.words.view  # "Package manager: pnpm"
    if re.fullmatch(_TYPED_SUBJECT, clause.words.text) and says(f"{lead} {clause.words.view}", "commits?|커밋"):
        return [] if says(clause.words.view, f"{LIMIT}|prs?|prefer") else [_conventional()]
    if not (clause.stance == "want" or is_a_value or says(clause.words.view, _SETTLED)):
        return []
    view = clause.words.view.partition(" such as ")[0]
    if re.search(_CONVENTIONAL, view) and not says(re.sub(_CONVENTIONAL, "", view), f"{LIMIT}|prs?|prefer|optional"):
        return [_conventional()]
    for names, other in code.OPPOSITES.items():
        if says(clause.words.view, names) and re.fullmatch(_JUST_USE, clause.words.sub(word(names), "").view):
            return ban_guards(phrases_of(Words.of(other))[0])
    phrase, *more = phrases_of(clause.words.sub(_RUNNING_WITH, r"run \2 with \1"))
    if more or not phrase.things:
        return []
    if len(languages := phrase.having("language")) == 1:
        phrase.accept("use write say", "language speech files")
        places = {term.value for term in phrase.having("speech")} | ({"answer"} if "say" in phrase.verbs else set())
        places = places or ({"message"} if says(lead, "commits?|커밋") and len(phrase.things) == 1 else places)
        return language_guards(languages[0].value, places, wanted=True)
    if clause.stance == "state" and len(phrase.things) > 1:
        return []
    return _one_way(phrase, clause) if phrase.having("command", "action") else []


def order_guards(sentence: Words) -> list[Guard]:
    for form in _ORDERS:
        if parts := re.search(form, sentence.view, re.IGNORECASE):
            with suppress(UnreadError):
                act, checks = sentence.part(parts, "act").strip(), _checks_in(sentence.part(parts, "check"))
                acts = [] if re.fullmatch(f"{_DONE}|{_CHANGED}", act.view) else _waiting(act)
                return [Guard("order", acts, scope=[check]) for check in checks if check not in acts]
    return []


def _conventional() -> Guard:
    return Guard("message", [code.NOT_CONVENTIONAL], part="commit", label="conventional")


def _one_way(phrase: Phrase, clause: Clause) -> list[Guard]:
    program = phrase.things[0].value.partition(" ")[0]
    listed = [name for term in phrase.things if (name := term.value.rpartition(" ")[2]) != program]
    if listed and LOOKING.issuperset(listed) and phrase.things[0].kind == "command" and says(phrase.text, "only|만"):
        # Only a list that is for looking rules out all else: "only use cargo nextest" says nothing of `cargo build`.
        return [Guard("command", [program], unless=[f"{program} {name}" for name in listed])]
    phrase.accept("use run write", "command action flag")
    commands, flags = phrase.having("command", "action"), phrase.having("flag")
    runners = [term for term in commands if is_runner(term) and term.link == "with"]
    others = [pattern for term in commands if term not in runners for pattern in patterns_of(term)]
    if len(commands) == 1 and not flags:
        chosen = commands[0].value.lower()
        rivals = next((group.split() for group in PACKAGE_MANAGERS if chosen in group.split()), [])
        names = "|".join(name for name in rivals if name != chosen)
        if names:  # Without "only", another one may still be asked what it knows.
            return [Guard("command", [names if clause.exclusive else f"{names} install|add|ci"], unless=others)]
    if not (clause.exclusive or (runners and says(clause.words.view, "all|모든"))) or not others:
        return []
    if flags:
        return [Guard("command", [f"{it} !{flag.value.split()[0]}" for it in others for flag in flags])]
    unless = [term.value for term in runners]
    return [Guard("command", others, unless=unless, alternative=unless[0])] if runners else []


def _checks_in(said: Words) -> list[str]:
    said = said.sub(_PASSING, " ")
    checks = []
    for phrase in phrases_of(said, {"run"}):
        for term in phrase.things:
            named = [check for names, check in CHECKS.items() if word(names).fullmatch(term.text)]
            if term.link or is_runner(term) or not (named or term.kind == "command" or term.value in CHECKS.values()):
                raise UnreadError(term.text)
            steps = (replace(term, value=line) for line in term.value.split(" && "))
            checks += named or [pattern for step in steps for pattern in patterns_of(step)]
        replace(phrase, things=[]).accept("run", "")
    return checks


def _waiting(act: Words) -> list[str]:
    phrases = phrases_of(act.sub(r"(?i)\beach\b|(?<=ing) code\b", "").sub("^PR$", "PR 생성"))
    guards = [guard for phrase in phrases for guard in ban_guards(phrase)]
    if not guards or any(guard.kind != "command" for guard in guards):
        raise UnreadError(act.text)
    return [pattern for guard in guards for pattern in guard.patterns]

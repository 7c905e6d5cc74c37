"""What a guard stops, in plain words."""

from dangbu.guards.globs import OUTSIDE
from dangbu.guards.guard import Guard
from dangbu.home.locale import tr

_MOST_LISTED = 4
_CHECKS = {
    ":test": ("the tests", "테스트"),
    ":suite": ("the whole test suite", "전체 테스트"),
    ":build": ("a build", "빌드"),
    ":lint": ("a linter or type check", "린트나 타입 검사"),
}
_CONDITIONS = {
    "~": (" that mentions {}", "({} 포함)"),
    "@": (" on {}", "({} 브랜치)"),
    "<": (" fed by {}", "({}에서 받은 내용)"),
    "$": (" with no argument", "(인자 없이)"),
    "!": (" without {}", "({} 없이)"),
}


def describe(guard: Guard, language: str | None = None) -> str:
    """A phrase that can follow "stops"."""
    return tr(*_WORDINGS[guard.kind](guard), language)


def check_name(guard: Guard, language: str | None = None) -> str:
    """The check that an order guard waits for."""
    return tr(*_command(guard.scope[0]), language)


def _commands(guard: Guard) -> tuple[str, str]:
    if guard.label:
        return f"installing or running `{guard.label}`", f"`{guard.label}` 설치·실행"
    english, korean = _command_list(guard.patterns)
    if not guard.unless:
        return f"running {english}", f"{korean} 실행"
    allowed = _command_list(guard.unless)
    return f"running {english} (but not {allowed[0]})", f"{korean} 실행 (예외: {allowed[1]})"


def _command_list(patterns: list[str]) -> tuple[str, str]:
    patterns = [it for it in patterns if not (it.startswith("* ") and it[2:] in patterns)]  # The same, by any program.
    english, korean = zip(*(_command(pattern, in_full=len(patterns) == 1) for pattern in patterns), strict=True)
    return _listed(list(english))[0], _listed(list(korean))[1]


def _command(pattern: str, in_full: bool = True) -> tuple[str, str]:
    programs, *terms = pattern.removeprefix("=").split()
    words = " ".join(_choices(term) for term in [programs, *terms] if term[0] not in "~@<!:$")
    english, korean = _CHECKS.get(programs, (f"`{words}`",) * 2 if words != "…" else ("a command", "명령"))
    if programs in _CHECKS and words:
        english, korean = f"{english} with `{words}`", f"{korean}(`{words}`)"
    for term in terms:
        if term[0] in _CONDITIONS and (term[0] != "!" or in_full):
            in_english, in_korean = (form.format(_choices(term[1:])) for form in _CONDITIONS[term[0]])
            english, korean = english + in_english, korean + in_korean
    return english, korean


def _choices(term: str) -> str:
    """Of several spellings, the plain ones."""
    choices = [choice for choice in term.split("|") if "*" not in choice] or term.split("|")
    return "…" if term == "*" else "/".join(choices[:_MOST_LISTED]) + ("/…" if choices[_MOST_LISTED:] else "")


def _paths(guard: Guard) -> tuple[str, str]:
    names = {
        "create": ("creating", "생성"),
        "edit": ("editing", "수정"),
        "delete": ("deleting", "삭제"),
        "read": ("reading", "읽기"),
        "commit": ("committing", "커밋"),
    }
    english, korean = zip(*(names[act] for act in guard.scope), strict=True)
    files, excepted = _files(guard.patterns), _except(guard)
    acts = " or ".join(filter(None, [", ".join(english[:-1]), english[-1]]))
    return f"{acts} {files[0]}{excepted[0]}", f"{files[1]} {'·'.join(korean)}{excepted[1]}"


def _content(guard: Guard) -> tuple[str, str]:
    english, korean = _files(guard.scope) if guard.scope else ("files", "파일")
    if guard.part == "comments":
        english, korean = f"comments in {english}", f"{korean}의 주석"
    if guard.part in ("imports", "calls"):
        return f"using `{guard.label}` in {english}{_except(guard)[0]}", (
            f"{korean}에서 `{guard.label}` 사용{_except(guard)[1]}"
        )
    what = _label(guard)
    return f"adding {what[0]} to {english}{_except(guard)[0]}", f"{korean}에 {what[1]} 추가{_except(guard)[1]}"


def _messages(guard: Guard) -> tuple[str, str]:
    if guard.label == "conventional":
        return "a commit message that is not `type: subject`", "`type: 제목` 형식이 아닌 커밋 메시지"
    if guard.part == "opening":
        return (
            f"a commit message that does not start with `{guard.label}`",
            f"`{guard.label}`(으)로 시작하지 않는 커밋 메시지",
        )
    if guard.label == "en":
        return "a commit message with no Korean in it", "한국어가 없는 커밋 메시지"
    english, korean = _label(guard)
    return f"a commit message with {english}", f"{korean} 포함 커밋 메시지"


def _tools(guard: Guard) -> tuple[str, str]:
    english, korean = _listed([name.strip("*") for name in guard.patterns])
    return f"calling the tool {english}", f"{korean} 도구 호출"


def _order(guard: Guard) -> tuple[str, str]:
    english, korean = _command_list(guard.patterns) if guard.patterns else ("finishing", "작업 종료")
    check = _command(guard.scope[0])
    return (
        f"{english}, once, unless {check[0]} passed after the last edit",
        f"마지막 수정 뒤 {check[1]} 통과 없이 {korean} (한 번만)",
    )


def _answers(guard: Guard) -> tuple[str, str]:
    if guard.part == "language":
        is_korean = guard.patterns == ["ko"]
        return ("an answer in Korean", "한국어 답변") if is_korean else ("an answer in English", "영어 답변")
    return f'an answer with "{guard.label}"', f'"{guard.label}" 포함 답변'


def _label(guard: Guard) -> tuple[str, str]:
    return ("Korean", "한글") if guard.label == "ko" else (f"`{guard.label}`",) * 2


def _files(globs: list[str]) -> tuple[str, str]:
    named = {"**": ("any file", "모든 파일"), OUTSIDE: ("files outside the project", "프로젝트 밖 파일")}
    return named.get(globs[0]) or _listed([f"`{glob}`" for glob in globs])


def _except(guard: Guard) -> tuple[str, str]:
    if not guard.unless:
        return "", ""
    english, korean = _files(guard.unless)
    return f" (but not {english})", f" (예외: {korean})"


def _listed(names: list[str]) -> tuple[str, str]:
    names = list(dict.fromkeys(names))
    shown, more = ", ".join(names[:_MOST_LISTED]), len(names) - _MOST_LISTED
    return (f"{shown} and {more} more", f"{shown} 외 {more}가지") if more > 0 else (shown, shown)


_WORDINGS = {
    "command": _commands,
    "path": _paths,
    "content": _content,
    "message": _messages,
    "tool": _tools,
    "order": _order,
    "answer": _answers,
}

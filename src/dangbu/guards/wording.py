"""What a guard stops, in plain words."""

from collections.abc import Iterable

from dangbu.guards.globs import OUTSIDE
from dangbu.guards.guard import Guard
from dangbu.home.locale import tr

_MOST_CHOICES = 10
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
    "!~": (" that does not mention {}", "({} 미포함)"),
}


def describe(guard: Guard, language: str | None = None) -> str:
    """A phrase that can follow "stops"."""
    english, korean = _WORDINGS[guard.kind](guard)
    if guard.within:
        places = _files(guard.within)
        english, korean = f"{english}, in {places[0]}", f"{korean} ({places[1]}에서만)"
    return tr(english, korean, language)


def check_name(guard: Guard, language: str | None = None) -> str:
    """The check that an order guard waits for."""
    return tr(*_command(guard.scope[0]), language)


def _commands(guard: Guard) -> tuple[str, str]:
    english, korean = (f"`{guard.label}`",) * 2 if guard.label else _command_list(guard.patterns)
    allowed = _command_list(guard.unless) if guard.unless else None
    excepted = (f" (but not {allowed[0]})", f" (예외: {allowed[1]})") if allowed else ("", "")
    if guard.label:
        return f"installing or running {english}{excepted[0]}", f"{korean} 설치·실행{excepted[1]}"
    return f"running {english}{excepted[0]}", f"{korean} 실행{excepted[1]}"


def _command_list(patterns: list[str]) -> tuple[str, str]:
    english, korean = zip(*map(_command, patterns), strict=True)
    return _listed(english), _listed(korean)


def _command(pattern: str) -> tuple[str, str]:
    programs, *terms = pattern.removeprefix("=").split()
    words = " ".join(_choices(term) for term in [programs, *terms] if term[0] not in "~@<!:$")
    english, korean = _CHECKS.get(programs, (f"`{words}`",) * 2 if words != "…" else ("a command", "명령"))
    if programs in _CHECKS and words:
        english, korean = f"{english} with `{words}`", f"{korean}(`{words}`)"
    for mark, forms in _CONDITIONS.items():
        marked = (term.removeprefix(mark) for term in terms if _mark_of(term) == mark)
        if named := ", ".join(_choices(term) or "…" for term in marked):
            english, korean = english + forms[0].format(named), korean + forms[1].format(named)
    return english, korean


def _mark_of(term: str) -> str:
    return "!~" if term.startswith("!~") else term[0]


def _choices(term: str) -> str:
    """Of several spellings, the plain ones."""
    choices = [choice for choice in term.split("|") if "*" not in choice] or term.split("|")
    return "…" if term == "*" else "/".join(choices[:_MOST_CHOICES]) + ("/…" if choices[_MOST_CHOICES:] else "")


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
    what, excepted = _sought(guard), _except(guard)
    if guard.part == "path":
        inside, fits = (f" in {english}", f"{korean}에서 ") if guard.scope else ("", ""), _regexes(guard)
        return (
            f"creating a file{inside[0]} whose path matches {fits}{excepted[0]}",
            f"{inside[1]}경로가 {fits}에 맞는 파일 생성{excepted[1]}",
        )
    if guard.part in ("imports", "calls"):
        return f"using {what[0]} in {english}{excepted[0]}", f"{korean}에서 {what[1]} 사용{excepted[1]}"
    return f"adding {what[0]} to {english}{excepted[0]}", f"{korean}에 {what[1]} 추가{excepted[1]}"


def _messages(guard: Guard) -> tuple[str, str]:
    places = guard.scope or (["commit"] if guard.part else ["commit", "pr"])
    english = " or ".join({"commit": "a commit message", "pr": "a pull request"}[place] for place in places)
    korean = "·".join({"commit": "커밋 메시지", "pr": "PR"}[place] for place in places)
    what = _sought(guard)
    if guard.label == "conventional":
        return f"{english} that is not `type: subject`", f"`type: 제목` 형식이 아닌 {korean}"
    if guard.part == "opening":
        return f"{english} that does not start with {what[0]}", f"{what[1]}(으)로 시작하지 않는 {korean}"
    if guard.part == "required" and not guard.label:
        return f"{english} that does not match {_regexes(guard)}", f"{_regexes(guard)}에 맞지 않는 {korean}"
    if guard.part == "required" or guard.label == "en":
        return f"{english} without {what[0]}", f"{what[1]}이(가) 없는 {korean}"
    return f"{english} with {what[0]}", f"{what[1]} 포함 {korean}"


def _tools(guard: Guard) -> tuple[str, str]:
    names = _listed(name.strip("*") for name in guard.patterns)
    return f"calling the tool {names}", f"{names} 도구 호출"


def _order(guard: Guard) -> tuple[str, str]:
    english, korean = _command_list(guard.patterns) if guard.patterns else ("finishing", "작업 종료")
    check = _command(guard.scope[0])
    return (
        f"{english}, once, unless {check[0]} passed after the last edit",
        f"마지막 수정 뒤 {check[1]} 통과 없이 {korean} (한 번만)",
    )


def _answers(guard: Guard) -> tuple[str, str]:
    if guard.part not in ("language", "only"):
        english, korean = _sought(guard)
        return f"an answer with {english}", f"{korean} 포함 답변"
    english, korean = ("Korean", "한국어") if guard.patterns == ["ko"] else ("English", "영어")
    if guard.part == "only":
        return f"an answer that is not in {english}", f"{korean}가 아닌 답변"
    return f"an answer in {english}", f"{korean} 답변"


def _sought(guard: Guard) -> tuple[str, str]:
    """Both language guards look for Korean: `ko` for its presence, and `en` for its absence."""
    if guard.label:
        return ("Korean", "한글") if guard.label in ("ko", "en") else (f"`{guard.label}`",) * 2
    return f"text that matches {_regexes(guard)}", f"{_regexes(guard)}에 맞는 내용"


def _regexes(guard: Guard) -> str:
    return _listed(f"`{pattern}`" for pattern in guard.patterns)


def _files(globs: list[str]) -> tuple[str, str]:
    """All of them, as this is what the user agrees to."""
    named = {"**": ("any file", "모든 파일"), OUTSIDE: ("files outside the project", "프로젝트 밖 파일")}
    english, korean = zip(*(named.get(glob, (f"`{glob}`",) * 2) for glob in globs), strict=True)
    return _listed(english), _listed(korean)


def _except(guard: Guard) -> tuple[str, str]:
    if not guard.unless:
        return "", ""
    english, korean = _files(guard.unless)
    return f" (but not {english})", f" (예외: {korean})"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


_WORDINGS = {
    "command": _commands,
    "path": _paths,
    "content": _content,
    "message": _messages,
    "tool": _tools,
    "order": _order,
    "answer": _answers,
}

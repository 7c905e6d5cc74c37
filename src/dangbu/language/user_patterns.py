"""Users' regular expressions. They are written as for JavaScript, and run by `regex`, which can time out."""

import re

import regex

from dangbu.home.locale import tr

_WORD = "A-Za-z0-9_"
# JavaScript sees a boundary in "npm을" and none around "공지"; Python, the reverse. People mean both.
_BOUNDARY = rf"(?:\b|(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))"
_OUTSIDE_A_CLASS = {
    r"\b": _BOUNDARY,
    r"\B": f"(?!{_BOUNDARY})",
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
    "[^]": r"[\s\S]",
}
_TOKEN = re.compile(r"\\u\{(?P<code>[0-9a-fA-F]{1,6})\}|\\k<(?P<name>\w+)>|\\.|\[\^\]|[\[\]]", re.DOTALL)
_MAX_REPEATS = 100_000
_LONGEST_CHECK = 500
_CHECK_SECONDS = 0.25
_TRIAL_LENGTH = 1000


def compile_pattern(source: str, flags: int = regex.IGNORECASE) -> regex.Pattern[str]:
    """Raises ValueError, saying why, for a pattern that cannot be used."""
    source, repeats = _translated(source), 1
    for count in re.findall(r"\{(\d{1,12})", source):
        repeats *= max(1, int(count))
    if repeats > _MAX_REPEATS:  # `regex` unrolls counted repeats as it compiles, where no time-out applies.
        raise ValueError("repeat counts are too large")
    try:
        return regex.compile(source, flags)
    except (regex.error, RecursionError, OverflowError, KeyError, IndexError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from error


def check_matches(source: str, text: str, *, by_line: bool = True) -> list[str] | None:
    """What the pattern of a check finds, case and all. None if that takes too long."""
    pattern = compile_pattern(source, regex.MULTILINE if by_line else 0)
    try:
        return [match[0] for match in pattern.finditer(text, timeout=_CHECK_SECONDS)]
    except TimeoutError:
        return None


def check_fault(source: str) -> str:
    """Why a check cannot have this pattern; empty if it can. It is tried on long runs of its own words and signs."""
    if len(source) > _LONGEST_CHECK:
        return tr(f"it is over {_LONGEST_CHECK} characters.", f"{_LONGEST_CHECK}자를 넘습니다.")
    pieces = dict.fromkeys(["a", " ", "a ", "0", "\n", *re.findall(r"\w+|[^\w\\]", re.sub(r"\\\w", "", source))])
    try:
        is_slow = any(check_matches(source, f"{one * (_TRIAL_LENGTH // len(one))}\0") is None for one in pieces)
    except ValueError as error:
        return f"{error}."
    return tr("it takes too long on a long line.", "긴 줄에서 너무 오래 걸립니다.") if is_slow else ""


def _translated(source: str) -> str:
    in_class = False

    def translate(token: re.Match[str]) -> str:
        nonlocal in_class
        if token["code"]:
            return f"\\U{int(token['code'], 16):08x}"
        if token["name"]:
            return f"(?P={token['name']})"
        if in_class:
            in_class = not token[0].endswith("]") or token[0] == r"\]"
            return {r"\w": _WORD, "[": r"\["}.get(token[0], token[0])
        in_class = token[0] == "["
        return _OUTSIDE_A_CLASS.get(token[0], token[0])

    return _TOKEN.sub(translate, source)

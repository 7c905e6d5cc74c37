"""Users' regular expressions. They are written as for JavaScript, and run by `regex`, which can time out."""

import re

import regex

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


def compile_pattern(source: str) -> regex.Pattern[str]:
    """Raises ValueError, saying why, for a pattern that cannot be used."""
    repeats = 1
    for count in re.findall(r"\{(\d{1,12})", source):
        repeats *= max(1, int(count))
    if repeats > _MAX_REPEATS:  # `regex` unrolls counted repeats as it compiles, where no time-out applies.
        raise ValueError("repeat counts are too large")
    try:
        return regex.compile(_translated(source), regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError, KeyError, IndexError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from error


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

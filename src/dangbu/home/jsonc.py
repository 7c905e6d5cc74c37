"""JSON with comments and trailing commas: read it, and set one value in it without disturbing the rest."""

import json
import re

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING_OR_COMMENT = re.compile(f"{_STRING}|(?P<extra>{_COMMENT})")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|(?P<extra>,(?=\s*+[\]}}]))")
_GAP = re.compile(r"[\s,:]*")


def parse(source: str, path: str) -> object:
    plain = _plain_json(source)
    try:
        return json.loads(plain) if plain.strip() else {}
    except json.JSONDecodeError as error:
        hint = tr(" (write each backslash twice)", " (역슬래시는 두 번 쓰세요)") if "escape" in error.msg else ""
        raise DangbuError(f"{path}:{error.lineno}:{error.colno}: {error.msg}{hint}") from error
    except (RecursionError, ValueError) as error:
        raise DangbuError(tr(f"{path}: too deep or too large to read", f"{path}: 너무 깊거나 큽니다")) from error


def with_value(source: str, keys: list[str], value: object) -> str:
    """The source of a valid object, with the value under `keys` replaced or added."""
    if not _plain_json(source).strip():
        source += "\n{\n}\n" if source.strip() else "{\n}\n"
    plain = _plain_json(source)
    start, end = plain.index("{"), len(plain)
    for depth, key in enumerate(keys):
        if plain[start] != "{":
            return source[:start] + _dump(keys[depth:], value) + source[end:]
        members = _members(plain, start)
        if key not in members:
            member = f"{json.dumps(key, ensure_ascii=False)}: {_dump(keys[depth + 1 :], value)}"
            return f"{source[: start + 1]}\n{'  ' * (depth + 1)}{member}{',' if members else ''}{source[start + 1 :]}"
        start, end = members[key]
    return source[:start] + _dump([], value) + source[end:]


def _plain_json(source: str) -> str:
    """Comments and trailing commas become spaces, so that every position still means the same place."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if match["extra"] else match[0]

    return _STRING_OR_LAST_COMMA.sub(blank, _STRING_OR_COMMENT.sub(blank, source))


def _members(plain: str, opening_brace: int) -> dict[str, tuple[int, int]]:
    """Where each member's value starts and ends."""
    decoder, members = json.JSONDecoder(), {}
    position = _skip_gap(plain, opening_brace + 1)
    while plain[position] != "}":
        key, position = decoder.raw_decode(plain, position)
        start = _skip_gap(plain, position)
        _, end = decoder.raw_decode(plain, start)
        members[key] = (start, end)
        position = _skip_gap(plain, end)
    return members


def _skip_gap(plain: str, position: int) -> int:
    gap = _GAP.match(plain, position)
    return gap.end() if gap else position


def _dump(keys: list[str], value: object) -> str:
    for key in reversed(keys):
        value = {key: value}
    return json.dumps(value, ensure_ascii=False)

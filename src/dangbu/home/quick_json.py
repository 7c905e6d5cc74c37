"""JSON for hooks. Importing `json` brings in `re`, which adds more than half of Python's own start-up time.

This calls the C functions behind `json`, and leaves to `json` whatever they do not take, errors included.
"""

from __future__ import annotations

from _json import encode_basestring, encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(source: str | bytes) -> Any:
    try:
        text = (source.decode() if isinstance(source, bytes) else source).strip(" \t\r\n")
        value, end = make_scanner(_Defaults)(text, 0)  # type: ignore[arg-type]
    except Exception:
        end = -1
    if end >= 0 and end == len(text):
        return value
    import json

    return json.loads(source)


def dumps(value: object, *, ensure_ascii: bool = True) -> str:
    if isinstance(value, str):
        return (encode_basestring_ascii if ensure_ascii else encode_basestring)(value)
    if isinstance(value, dict):
        pairs = ((dumps(part, ensure_ascii=ensure_ascii) for part in (str(key), item)) for key, item in value.items())
        return f"{{{', '.join(map(': '.join, pairs))}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(dumps(item, ensure_ascii=ensure_ascii) for item in value)}]"
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int | float) and value - value == 0:  # Not NaN or infinite.
        return repr(value)
    import json

    return json.dumps(value)

"""Text on its way in: decoded, NFC, free of lone surrogates, and cut to length."""

import unicodedata

from dangbu.home.locale import tr

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "euc_kr", "cp949"]
_SELDOM_BY_CHANCE = ("utf_8", "euc_kr")  # Bytes that are valid in one of these are in it, however the library ranks it.
# Almost any bytes pass for UTF-16 without a mark, so it is offered only for a file that opens with a zero byte.
_ZERO_LED_ENCODINGS = ["utf_16_le", "utf_16_be", "utf_32"]


def clean(text: str) -> str:
    """NFC, with half an emoji replaced: `json` accepts a lone surrogate, but SQLite and UTF-8 do not."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text)


def decode(data: bytes, name: str = "stdin") -> str:
    """A file as people save it, with any line ends. What a host, a program or dangbu wrote is plain UTF-8."""
    return clean(_decode(data, name, [*_ENCODINGS, "cp1252"])).replace("\r\n", "\n").replace("\r", "\n")


def decode_to_rewrite(data: bytes, name: str) -> str:
    """Character for character. A damaged file passes for CP1252 and would be written back garbled, so not that."""
    return _decode(data, name, _ENCODINGS)


def _decode(data: bytes, name: str, encodings: list[str]) -> str:
    """A file that is no text raises OSError, like any that cannot be read."""
    import errno

    from charset_normalizer import from_bytes

    encodings = _ZERO_LED_ENCODINGS if 0 in data[:2] else encodings
    # The library takes Korean with English terms in it for noise, so no threshold may rule a reading out.
    readings = from_bytes(data, cp_isolation=encodings, threshold=float("inf"), preemptive_behaviour=False)
    if not readings:
        problem = tr("not readable as text; save it as UTF-8", "텍스트로 읽을 수 없습니다. UTF-8로 저장하세요")
        raise OSError(errno.EILSEQ, problem, name)
    return str(max(readings, key=lambda reading: [each in reading.could_be_from_charset for each in _SELDOM_BY_CHANCE]))


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, cut between words where one ends nearby, with an ellipsis where it was cut."""
    if len(text) <= limit:
        return text
    if limit < 1:
        return ""
    head = text[: limit - 1]
    space = head.rfind(" ")
    return (head[:space] if space > limit * 0.8 else head).rstrip() + "…"

"""Text on its way in: decoded whatever wrote it, NFC, and free of lone surrogates."""

import codecs
import unicodedata

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def clean(text: str) -> str:
    """NFC, with half an emoji replaced: `json` accepts a lone surrogate, but SQLite and UTF-8 do not."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text)


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a file's first bytes give away: a byte order mark, or the zero bytes of UTF-16."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if len(head) > 1 and (head[0] == 0) != (head[1] == 0):
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return None


def decode(data: bytes) -> str:
    """A file as people save it: UTF-8, UTF-16, or Windows' Korean or Western code page, with any line ends."""
    return clean(_decode(data)).replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    if marked := marked_encoding(data):
        return data.decode(marked, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _decode_guessing(data)


def _decode_guessing(data: bytes) -> str:
    if _mostly_decodes(data, "utf-8"):
        return data.decode("utf-8", "replace")  # A torn character.
    # Western text often passes for CP949, but only as rare syllables, which the older EUC-KR lacks.
    return data.decode("cp949" if _mostly_decodes(data, "euc_kr") else "cp1252", "replace")


def _mostly_decodes(data: bytes, encoding: str) -> bool:
    text = data.decode(encoding, "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 2 * text.count("\ufffd") < beyond_ascii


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

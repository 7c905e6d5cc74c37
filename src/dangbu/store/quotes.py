"""The form in which words enter the store: redacted, bounded, and known by a fingerprint that does not reveal them."""

import hashlib
import json

from dangbu.calls.call import ToolCall
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact, redacted_start
from dangbu.store.first_redaction import redact_as_at_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.transcripts.session import Entry, Session

LONGEST_QUOTE = 2000
_LONGEST_REMARK = 300
_LONGEST_ARGUMENT = 1500
_MOST_ARGUMENTS = 12


def checked_quote(text: str) -> str:
    quote = redact(clean(text)).strip()
    if not quote:
        english = 'There is nothing to keep. Give the words, as in: dangbu remember "use pnpm, not npm"'
        raise DangbuError(tr(english, '기억할 내용이 없습니다. 예: dangbu remember "npm 말고 pnpm 써"'))
    if len(quote) > LONGEST_QUOTE:
        english = f"That is {len(quote):,} characters; a line may have {LONGEST_QUOTE:,}. Split it into single rules."
        korean = f"{len(quote):,}자입니다. 한 줄은 {LONGEST_QUOTE:,}자까지이니 규칙 하나씩 나눠 주세요."
        raise DangbuError(tr(english, korean))
    return quote


def short_line(text: str) -> str:
    """For what stands beside a quote: the request that it answered, or the words that reversed it."""
    return shorten(one_line(redacted_start(clean(text), 4 * _LONGEST_REMARK)), _LONGEST_REMARK)


def call_json(call: ToolCall | None) -> str:
    if call is None:
        return ""
    return json.dumps({"name": clean(call.name), "arguments": _trimmed(dict(call.arguments))}, ensure_ascii=False)


def fingerprint(quote: str) -> str:
    """Of a redacted quote: the same for the same words, whatever their case, spacing and closing punctuation.

    It is all that a store or an export holds of forgotten words, so it must be the same in every release.
    """
    return short_hash(bare_words(clean(quote)))


def fingerprints(words: str) -> tuple[str, str]:
    """Those under which these words may be stored: as this release redacts them, and as the first did.

    Where the first hid an ordinary word, what it stored may as well be another habit, so that one is left out.
    """
    now, at_first = _redacted_both_ways(words)
    hid_more = at_first != now and redact(at_first) != now
    return fingerprint(now), fingerprint(now if hid_more else at_first)


def fingerprints_if_forgotten(words: str) -> tuple[str, str]:
    """Both, whatever the first release hid: forgotten words must not come back."""
    now, at_first = _redacted_both_ways(words)
    return fingerprint(now), fingerprint(at_first)


def _redacted_both_ways(words: str) -> tuple[str, str]:
    words = clean(words)
    return redact(words), redact_as_at_first(words)


def bare_words(quote: str) -> str:
    return "".join(quote.casefold().replace("’", "'").split()).rstrip(".!,~…。")


def message_key(session: "Session", entry: "Entry", text: str) -> str:
    """A turn's id, and an excerpt's in the history. A fork copies a message with its time, and so has the same."""
    return short_hash(entry.timestamp or f"{session.id} {entry.ref}", text)


def short_hash(*texts: str) -> str:
    """A name from which the texts cannot be read."""
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:20]


def _trimmed(value: object, depth: int = 0) -> object:
    if isinstance(value, str):
        return redacted_start(clean(value), _LONGEST_ARGUMENT)
    if isinstance(value, dict | list) and depth > 2:
        return None
    if isinstance(value, dict):
        members = list(value.items())[:_MOST_ARGUMENTS]
        return {clean(str(key)): _trimmed(_hidden_if_secret(key, item), depth + 1) for key, item in members}
    if isinstance(value, list):
        return [_trimmed(item, depth + 1) for item in value[:_MOST_ARGUMENTS]]
    return value


def _hidden_if_secret(key: object, value: object) -> object:
    """A value such as that of `password` is known for a secret only by its name."""
    if isinstance(value, str) and len(value) < _LONGEST_ARGUMENT:
        return redact(f'{key}: "{value}"').removeprefix(f'{key}: "').removesuffix('"')
    return value

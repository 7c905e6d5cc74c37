"""An entry as recall sees it: whole, with the arguments of its calls."""

from dangbu.calls.call import ToolCall
from dangbu.home.text import clean
from dangbu.language.secrets import redact
from dangbu.transcripts.session import Entry

MARGIN = 4000  # Kept around a match: enough to recognise a private key that the match lies inside.


def content_of(entry: Entry) -> str:
    text = entry.stored or entry.text
    if entry.uses:
        calls = "\n".join(f"* {use.call.name}\n{_flattened(use.call.arguments)}" for use in entry.uses)
        text = f"{text}\n{calls}".lstrip("\n") if entry.role == "assistant" else f"{calls}\n{text}"
    return clean(text)


def is_recall_output(entry: Entry) -> bool:
    """Searching our own results would only find the last search again."""
    calls = [entry.cause] if entry.cause else [use.call for use in entry.uses if not entry.text]
    if calls and all(map(_is_recall, calls)):
        return True
    return entry.role == "custom" and entry.label in ("vcc-recall", "dangbu-recall")


def _is_recall(call: ToolCall) -> bool:
    if call.name == "exec":  # Codex's code mode calls tools from a script.
        return "dangbu__recall(" in str(call.arguments.get("input"))
    return call.name.endswith("recall") or call.command.startswith("dangbu recall ")


def around(window: str, position: int, reach: int) -> str:
    """Two lines either side of a match, within `reach` characters of it, redacted."""
    text = redact(window)
    at = min(len(redact(window[:position])), len(text))  # Redaction may have moved the match.
    head = "\n".join(text[max(0, at - reach) : at].split("\n")[-3:])
    tail = "\n".join(text[at : at + reach].split("\n")[:3])
    return "…" * (len(head) < at) + (head + tail).strip() + "…" * (at + len(tail) < len(text.rstrip()))


def _flattened(value: object, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    if depth < 8 and isinstance(value, dict):
        return "\n".join(f"{key}: {_flattened(item, depth + 1)}" for key, item in value.items())
    if depth < 8 and isinstance(value, list):
        return "\n".join(_flattened(item, depth + 1) for item in value)
    return "…" if isinstance(value, dict | list) else str(value)

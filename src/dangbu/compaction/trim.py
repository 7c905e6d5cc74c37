"""What a summary needs of each entry. Most of a transcript is tool output and file contents, and it shows little."""

from dangbu.calls.call import ToolCall
from dangbu.compaction.page import GAP
from dangbu.language.secrets import redact
from dangbu.transcripts.session import Entry
from dangbu.transcripts.speech import split_summary

_END = 800  # Characters, at either end of a text.
_END_OF_A_REPORT = 3000
_FILES_OF_AN_EDIT = 2


def trim(entry: Entry) -> None:
    text = entry.text
    if entry.origin == "machine":
        entry.timestamp = ""
    if len(text) > 2 * _END and entry.role != "assistant" and entry.role != "user":
        entry.text = _telling_part(text, entry.cause)
        entry.trimmed += len(text) - len(entry.text)
    if entry.stored and not split_summary(entry.stored)[0]:
        entry.trimmed += len(entry.stored)
        entry.stored = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            use.wrote = "\n".join([_ends(it.added, 2 * _END, 0) for it in use.call.changes[:_FILES_OF_AN_EDIT]])
            entry.trimmed += use.call.forget_contents()


def let_go(entry: Entry) -> None:
    """Keep only an entry's place in the session, once a search has seen it."""
    if entry.origin == "machine":  # Readers compare typed text with later records, to drop repeats.
        entry.text = entry.timestamp = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            use.call.forget_contents()


def _telling_part(output: str, call: ToolCall | None) -> str:
    if call is None or call.kind in ("read", "edit", "search"):
        return _ends(output, 2 * _END, 0)
    # A commit's line comes after its hooks' output, and before that of a push.
    if call.kind != "shell" or "commit" in call.command:
        return _ends(output, _END_OF_A_REPORT, _END_OF_A_REPORT)
    return _ends(output, 2 * _END, _END)


def _ends(text: str, head: int, tail: int) -> str:
    """Cut so that no secret is left without the words that tell what it is. A key alone spans lines."""
    if len(text) <= head + tail:
        return text
    text = redact(text) if "PRIVATE KEY" in text else text
    start, end = text[:head], text[max(head, len(text) - tail) :]
    return "\n".join([start[: max(start.rfind("\n"), start.rfind(" "), 0)], GAP, end.partition("\n")[2]])

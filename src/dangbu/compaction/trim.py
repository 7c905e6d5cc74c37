"""What is kept of each entry in memory. Most of a transcript is tool output and file contents, and little is shown."""

from collections import deque

from dangbu.compaction.text import GAP
from dangbu.language.secrets import has_password_column, redact
from dangbu.transcripts.session import Entry, Trim
from dangbu.transcripts.speech import split_summary

_END = 800  # Characters, at either end of a text.
_END_OF_A_REPORT = 3000
_SHORT_OUTPUT = 400  # An error, or the number of a new task.
_RECENT_LINES = 3000


def trim(entry: Entry) -> None:
    """Keep the dialogue, and of each call what proves the state of the work."""
    _drop_arguments(entry)
    _shorten_output(entry)


def trim_for_a_summary() -> Trim:
    """For one session. Its newest results and edits may be shown, so both their ends stay until they are old."""
    recent: deque[Entry] = deque()

    def trim_lightly(entry: Entry) -> None:
        for use in entry.uses:
            if use.call.kind == "edit":
                use.wrote = "\n".join([_ends(change.added, 2 * _END, 0) for change in use.call.changes[:2]])
        _drop_arguments(entry)
        if len(entry.text) > 3 * _END and entry.role != "assistant" and entry.role != "user":
            call = entry.cause
            is_a_report = call and (call.kind in ("spawn", "other") or "commit" in call.command)
            _shorten(entry, *((_END_OF_A_REPORT,) * 2 if is_a_report else (2 * _END, _END)))
        recent.append(entry)
        while entry.line - recent[0].line > _RECENT_LINES:
            _shorten_output(recent.popleft())

    return trim_lightly


def drop_contents(entry: Entry) -> None:
    """Keep only an entry's place in the session, once a search has seen it."""
    if entry.origin == "machine":  # Readers compare typed text with later records, to drop repeats.
        entry.text = entry.timestamp = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            use.call.forget_contents()


def _drop_arguments(entry: Entry) -> None:
    if entry.origin == "machine":
        entry.timestamp = ""
    if entry.stored and not split_summary(entry.stored)[0]:
        entry.trimmed += len(entry.stored)
        entry.stored = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            entry.trimmed += use.call.forget_contents()


def _shorten_output(entry: Entry) -> None:
    for use in entry.uses:
        use.wrote = ""
    if len(entry.text) > _SHORT_OUTPUT and entry.role != "assistant" and entry.role != "user":
        command = entry.cause.command if entry.cause else ""
        # A commit's line comes after its hooks' output, and before that of a push.
        _shorten(entry, *((_END_OF_A_REPORT,) * 2 if "commit" in command else (0, _SHORT_OUTPUT if command else 0)))


def _shorten(entry: Entry, head: int, tail: int) -> None:
    text = _ends(entry.text, head, tail)
    entry.trimmed, entry.text = entry.trimmed + len(entry.text) - len(text), text


def _ends(text: str, head: int, tail: int) -> str:
    """The start ends with a whole word and the end begins with a whole line, so a secret keeps its shape and name."""
    if len(text) <= head + tail:
        return text
    if tail and has_password_column(text):
        text = redact(text)
    start, end = text[:head], text[max(head, len(text) - tail) :]
    return "\n".join([start[: max(start.rfind("\n"), start.rfind(" "), 0)], GAP, end.partition("\n")[2]])

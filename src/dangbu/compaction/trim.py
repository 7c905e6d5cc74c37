"""What a summary needs of each entry. Most of a transcript is tool output and file contents, which it never shows."""

from dangbu.transcripts.session import Entry
from dangbu.transcripts.speech import split_summary

_OUTPUT_HEAD, _OUTPUT_TAIL = 160, 600
_COMMIT_OUTPUT = 6000  # A commit's line comes after its hooks' output, and before that of a push.
_NOTICE = 400


def trim(entry: Entry) -> None:
    text = entry.text
    if cause := entry.cause:
        if len(text) > _OUTPUT_HEAD + _OUTPUT_TAIL:
            if cause.kind != "shell":
                entry.text = text[:_OUTPUT_HEAD]
            elif len(text) > _COMMIT_OUTPUT or "commit" not in cause.command:
                tail = _COMMIT_OUTPUT - _OUTPUT_HEAD if "commit" in cause.command else _OUTPUT_TAIL
                entry.text = f"{text[:_OUTPUT_HEAD]}\n{text[-tail:]}"
    elif entry.role != "assistant" and entry.role != "user":
        entry.text = text[:_NOTICE]
    entry.trimmed += len(text) - len(entry.text)
    if entry.stored and not split_summary(entry.stored)[0]:
        entry.trimmed += len(entry.stored)
        entry.stored = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            entry.trimmed += use.call.forget_contents()


def let_go(entry: Entry) -> None:
    """Keep only an entry's place in the session, once a search has seen it."""
    if entry.origin == "machine":  # Readers compare typed text with later records, to drop repeats.
        entry.text = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            use.call.forget_contents()

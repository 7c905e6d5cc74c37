"""What a summary needs of each entry. Most of a transcript is tool output and file contents, which it never shows."""

from dangbu.calls.call import ToolCall
from dangbu.transcripts.session import Entry
from dangbu.transcripts.speech import split_summary

_SHORT_OUTPUT = 760  # An error, or the number of a new task. It is kept whole.
_CHECK_HEAD, _CHECK_TAIL, _OTHER_TAIL = 160, 600, 160
_COMMIT_OUTPUT = 6000  # A commit's line comes after its hooks' output, and before that of a push.
_NOTICE = 400
_ONLY_LOOKING = ("grep ", "rg ", "cat ", "sed -n ", "ls ", "find ", "head ", "tail ", "nl ", "git diff", "git log")


def trim(entry: Entry) -> None:
    text = entry.text
    if entry.origin == "machine":
        entry.timestamp = ""
    if entry.cause:
        if len(text) > _SHORT_OUTPUT:
            entry.text = _telling_part(text, entry.cause) if entry.cause.kind == "shell" else ""
    elif entry.role != "assistant" and entry.role != "user":
        entry.text = text[:_NOTICE]
    entry.trimmed += len(text) - len(entry.text)
    if entry.stored and not split_summary(entry.stored)[0]:
        entry.trimmed += len(entry.stored)
        entry.stored = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            entry.trimmed += use.call.forget_contents()


def _telling_part(output: str, call: ToolCall) -> str:
    if "commit" in call.command:
        return (
            output
            if len(output) <= _COMMIT_OUTPUT
            else f"{output[:_CHECK_HEAD]}\n{output[_CHECK_HEAD - _COMMIT_OUTPUT :]}"
        )
    if call.command.startswith(_ONLY_LOOKING) and "&&" not in call.command and ";" not in call.command:
        return output[-_OTHER_TAIL:]
    return f"{output[:_CHECK_HEAD]}\n{output[-_CHECK_TAIL:]}"


def let_go(entry: Entry) -> None:
    """Keep only an entry's place in the session, once a search has seen it."""
    if entry.origin == "machine":  # Readers compare typed text with later records, to drop repeats.
        entry.text = entry.timestamp = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            use.call.forget_contents()

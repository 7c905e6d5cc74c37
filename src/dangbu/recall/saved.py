"""A long output that Claude Code saved in the session's folder, leaving only its opening in the transcript."""

import os
import re
from contextlib import suppress

from dangbu.home.locale import tr
from dangbu.transcripts.jsonl import stem_of
from dangbu.transcripts.session import Entry

MOST_BYTES = 4 * 10**6
_NOTICE = r"<persisted-output>\s[^\n]{0,200}? saved to: [^\n]{0,1000}[/\\](\w[\w.-]{0,200})\r?\n"


def load_saved_output(entry: Entry, transcript: str) -> None:
    """Any command can print such a notice, so only the file's name is taken from it, and no link is followed."""
    notice = re.match(_NOTICE, entry.text) if entry.role == "tool_result" and transcript else None
    if notice:
        folder = os.path.dirname(os.path.realpath(transcript))
        path = os.path.join(folder, stem_of(transcript), "tool-results", notice[1])
        with suppress(OSError):
            if os.path.realpath(path) == path and os.path.isfile(path):
                entry.text = _within_limit(path).decode(errors="replace") or entry.text


def _within_limit(path: str) -> bytes:
    """Of a larger file, the beginning and the end, in whole lines where it has any: half a secret is not redacted."""
    with open(path, "rb") as file:
        excess = os.fstat(file.fileno()).st_size - MOST_BYTES
        if excess <= 0:
            return file.read(MOST_BYTES)
        head = file.read(MOST_BYTES // 2)
        file.seek(excess, os.SEEK_CUR)
        gap = tr(f"\n[{excess:,} bytes left out: {path}]\n", f"\n[{excess:,}바이트 생략: {path}]\n")
        tail = file.read(MOST_BYTES // 2)
    return (head.rpartition(b"\n")[0] or head) + gap.encode(errors="replace") + (tail.partition(b"\n")[2] or tail)

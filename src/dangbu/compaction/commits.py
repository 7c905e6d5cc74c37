"""The commits that a branch made, and did not amend or reset away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dangbu.compaction.files import uses_newest_first
from dangbu.transcripts.session import Entry

_COMMITS = r"\b(?:commit|revert|cherry-pick)\b"
_RESETS = r"\breset (?:--\w+ )?HEAD(?:~(\d?)|\^)"
_COMMITTED = r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)"
_LOGGED = r"(?m)^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.{8,})"


@dataclass(slots=True)
class Commit:
    hash: str
    subject: str
    ref: str


def commits_of(branch: Sequence[Entry]) -> Iterator[Commit]:
    """Newest first, and only those that their own output proves."""
    undone = 0
    for entry, use in uses_newest_first(branch):
        command = use.call.command
        if "git" not in command or not use.result:
            continue
        proved = _proved(command, use.result.text) if re.search(_COMMITS, command) else []
        for name, subject in reversed(proved):
            if undone:
                undone -= 1
            else:
                yield Commit(name, subject.strip(), entry.ref)
        if proved and "--amend" in command:
            undone += 1
        elif use.ok and (reset := re.search(_RESETS, command)):
            undone += int(reset[1] or 1)


def _proved(command: str, output: str) -> list[tuple[str, str]]:
    """After `--quiet`, the proof is a log line that repeats the message."""
    return (
        re.findall(_COMMITTED, output) or [row for row in re.findall(_LOGGED, output) if row[1].strip() in command][:1]
    )

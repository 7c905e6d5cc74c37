"""One model of a session, whichever host wrote it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from dangbu.calls.call import ToolCall

Role = Literal["user", "assistant", "tool_result", "bash", "custom", "system", "summary"]
Origin = Literal["human", "machine"]
# What a human entry came with: Esc just before it, a refused tool call, or a question that the agent put.
Cue = Literal["", "interrupt", "rejection", "answer"]


@dataclass(slots=True, eq=False)
class ToolUse:
    """A call and how it ended. `ok` is None where the transcript does not say."""

    call: ToolCall
    ok: bool | None = None
    result: Entry | None = None
    refused: bool = False  # The user said no, so it never ran.
    wrote: str = ""  # The beginning of what an edit added, once its arguments have been trimmed.
    # The calls of the sub-agent or the script that it started, in order, if the session was read with `inner`.
    inner: tuple[ToolUse, ...] = ()

    def with_inner(self) -> Iterator[ToolUse]:
        """Itself, then every call made inside it, at any depth."""
        yield self
        for use in self.inner:
            yield from use.with_inner()


@dataclass(slots=True, eq=False)
class Entry:
    """One message. The `text` of a human entry is what was typed, without the host's wrappers; it is not redacted."""

    ref: str  # Its line, or in pi its position among messages. "#12.2" is a second entry in the same place.
    line: int  # 0 for what is in another file: a sub-agent's result, or what a Codex thread takes over.
    role: Role
    text: str
    origin: Origin = "machine"
    id: str = ""  # The host's own id. A forked session repeats it.
    timestamp: str = ""
    uses: tuple[ToolUse, ...] = ()
    cue: Cue = ""
    label: str = ""  # The skill that a user entry invoked, the question that it answers, or a custom entry's type.
    stored: str = ""  # A human entry with the host's wrappers, where it had any.
    provider: str = ""  # Of a human entry: where the host sent it, by the host's own name for that, if it says.
    model: str = ""  # And the model that read it there.
    sets_work: bool = False  # Not typed, yet it is the agent's task: an accepted plan, or another thread's brief.
    cause: ToolCall | None = None  # The call whose output this is.
    trimmed: int = 0  # Characters of text and arguments that were not kept in memory.

    @property
    def time(self) -> float | None:
        """Seconds since the epoch."""
        return seconds_of(self.timestamp)


def seconds_of(timestamp: str) -> float | None:
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


# Sees each entry as it is read, and may shorten it so that a huge file fits in memory.
Trim = Callable[[Entry], None]


@dataclass(slots=True)
class Session:
    path: str
    host: str  # Or `chat`: our own has no transcript, but is compacted and learned from alike.
    id: str = ""
    cwd: str = ""
    entries: list[Entry] = field(default_factory=list)  # Every branch, in file order.
    branch: list[Entry] = field(default_factory=list)  # The active branch, from the root.
    live_from: int = 0  # The first entry of the branch that the host's last compaction left in the context.
    unattended: bool = False  # Started by `claude -p` or `codex exec`: a program may have written its prompts.
    warnings: list[str] = field(default_factory=list)

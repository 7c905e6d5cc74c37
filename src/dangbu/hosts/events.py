"""What a host tells dangbu and what dangbu answers, in no host's spelling."""

from __future__ import annotations

import os

from dangbu.memory import health
from dangbu.memory.live import LiveState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    from dangbu.calls.call import ToolCall

    EventKind = Literal["start", "prompt", "before_tool", "after_tool", "stop", "before_compact", "end"]


class Event:
    """One moment in a session. A `start` opens a context; with `agent` set, a sub-agent's."""

    source = ""  # start: `startup`, `resume`, `clear`, `compact` or `fork`.
    prompt = ""  # prompt: as the host gave it, wrappers and all.
    call: ToolCall | None = None  # before_tool, after_tool
    call_id = ""
    ok: bool | None = None  # after_tool: None where the host does not say.
    answer = ""  # stop: the agent's last words.
    sent_back = False  # stop: a hook has already sent the agent back in this turn.
    transcript = ""  # The file may not exist yet, and lags behind.
    unattended = False
    folder = ""  # The host's own word for the project's folder, where it has one.

    def __init__(self, kind: EventKind, host: str, session: str, cwd: str, agent: str = "") -> None:
        self.kind: EventKind = kind
        self.host = host
        self.session = session
        self.cwd = cwd or os.getcwd()
        self.agent = agent
        self.live = LiveState(host, session, agent)
        self._place: list[str] = []

    @property
    def project(self) -> str:
        return self._find_place()[0]

    @property
    def checkout(self) -> str:
        """The top of the worktree in which the session runs."""
        return self._find_place()[1]

    def _find_place(self) -> list[str]:
        """`cwd` follows the agent's `cd`, so the place is recorded at a session's first event and kept."""
        if self._place:
            return self._place
        restarts = self.kind == "start" and not self.agent and self.source != "compact"
        if not restarts and self.session:
            self._place = self.live.main.get("place", [])
        if not self._place:
            from dangbu.home.project import checkout_of, project_of

            checkout = checkout_of(self.folder or self.cwd)
            self._place = [project_of(checkout), checkout]
            if self.session:
                self.live.main.put("place", self._place)
        return self._place


class Reply:
    """Every field may be empty, and most often all are."""

    context = ""  # For the model; at before_compact, for the host's summariser.
    pinned = ""  # pi only, at start and prompt: the block that is frozen for this context.
    notice = ""  # For the user alone.
    deny = ""  # before_tool: why the call must not run.
    send_back = ""  # stop: why the agent must go on.
    arguments: Mapping[str, object] | None = None  # before_tool: allow the call, with these arguments instead.

    def tell(self, line: str) -> None:
        self.notice = "\n".join(part for part in (self.notice, line) if part)

    def tell_failure(self, event: Event, error: Exception) -> None:
        """Log it, and tell the user unless they heard of the same trouble today or would not see the line."""
        message = health.note_error(event.host, error)
        is_seen = not event.agent and event.kind not in ("before_compact", "end")
        if is_seen and health.is_news(error, if_unrecorded=event.kind == "start"):
            self.tell(f"[dangbu] {message}")

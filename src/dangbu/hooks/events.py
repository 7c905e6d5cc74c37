"""What a host tells dangbu and what dangbu answers, in no host's spelling."""

from __future__ import annotations

import os
from functools import cached_property

from dangbu.live import health
from dangbu.live.session import SessionState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from dangbu.calls.call import ToolCall
    from dangbu.home.config import Config
    from dangbu.home.hosts import Host

    EventKind = Literal["start", "prompt", "before_tool", "after_tool", "stop", "before_compact", "end"]


class Event:
    """One moment in a session. A `start` opens a context; with `agent` set, a sub-agent's. A `stop` ends a turn."""

    source = ""  # start: `startup`, `resume`, `clear`, `compact` or `fork`.
    has_our_summary = False  # start: dangbu wrote the compaction's summary, so there is nothing to restore.
    prompt = ""  # prompt: as the host gave it, wrappers and all.
    call: ToolCall | None = None  # before_tool, after_tool
    ok: bool | None = None  # after_tool: None where the host does not say.
    is_unfinished = False  # after_tool: it ran out of time, and goes on in the background.
    entered = ""  # after_tool: the checkout that the call has moved the agent to.
    answers: dict[str, str] | None = None  # after_tool: the user's, to each question that the call put.
    can_ask = False  # before_tool: the host would show the user its own permission prompt.
    answer = ""  # stop: the agent's last words.
    sent_back = False  # stop: a hook has already sent the agent back in this turn.
    transcript = ""
    transcript_is_late = False  # stop: the turn may reach the file, or the file the disk, only after this hook.
    unattended = False
    folder = ""  # The host's own word for the project's folder, where it has one.
    subagent_models: Callable[[], dict[str, str]] | None = None  # The host's own, by class, if it has sub-agents.

    def __init__(self, kind: EventKind, host: Host, session: str, cwd: str, agent: str = "") -> None:
        self.kind: EventKind = kind
        self.host = host
        self.session = session
        self.cwd = cwd or os.getcwd()
        if "\ufffd" in cwd:
            from dangbu.home.project import on_disk

            self.cwd = on_disk(cwd)
        self.agent = agent
        self.state = SessionState(host.name, session, agent)

    @property
    def needs_restoring(self) -> bool:
        """Whether the pin of this start must also give back what a compaction lost."""
        return self.source == "compact" and self.host.restores_with_pin and not (self.agent or self.has_our_summary)

    @property
    def project(self) -> str:
        return self._place[0]

    @property
    def checkout(self) -> str:
        """The top of the worktree in which the session runs."""
        checkout = self._place[1]
        return self.state.worktree or checkout

    @cached_property
    def _place(self) -> tuple[str, str]:
        """`cwd` follows the agent's `cd`, so the place is noted at a session's first event and kept."""
        restarts = self.kind == "start" and not self.agent and self.source != "compact"
        if self.session and not restarts and (place := self.state.place):
            return place
        from dangbu.home.folders import is_settled
        from dangbu.home.project import checkout_of, project_of

        checkout = checkout_of(self.folder or self.cwd)
        project = project_of(checkout)
        if not is_settled(project, checkout):
            from dangbu.store.moving import follow

            if meanwhile := follow(checkout):
                return meanwhile, checkout  # Not noted, so the next event tries again.
        if self.session:
            self.state.note_place(project, checkout)
        return project, checkout


class Reply:
    """Every field may be empty, and most often all are."""

    context = ""  # For the model; at before_compact, for the host's summariser.
    pinned = ""  # start, prompt: the pin, for a host that keeps it in the system prompt.
    notice = ""  # For the user alone.
    deny = ""  # before_tool: why the call must not run.
    ask = ""  # before_tool: what the user must agree to first. For a host that `can_ask`, it overrides `deny`.
    send_back = ""  # stop: why the agent must go on. prompt: the answer to a command of ours, which no model sees.

    def add_context(self, text: str) -> None:
        self.context = "\n".join(filter(None, (self.context, text)))

    def tell(self, line: str) -> None:
        self.notice = "\n".join(filter(None, (self.notice, line)))


class Failsafe:
    """`with Failsafe(event, reply):` skips the rest of its block at a failure, so that the hook goes on.

    The failure is logged, and the user is told unless they heard of the same trouble today or would not see the line.
    """

    def __init__(self, event: Event, reply: Reply) -> None:
        self._event = event
        self._reply = reply

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, Exception):
            return False
        event = self._event
        message = health.note_error(event.host.name, error)
        is_seen = not event.agent and event.kind not in ("before_compact", "end")
        if is_seen and health.is_news(error, if_unrecorded=event.kind == "start"):
            self._reply.tell(f"[dangbu] {message}")
        return True


def config_or_defaults(event: Event, reply: Reply) -> Config:
    """A broken config must not cost the user their habits."""
    from dangbu.home.config import Config, load_config

    with Failsafe(event, reply):
        return load_config()
    return Config()

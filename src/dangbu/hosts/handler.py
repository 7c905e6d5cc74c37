"""The one handler behind every host's hooks: an Event in, a Reply out.

Each step imports what it needs when it runs, as most events need almost nothing.
"""

from __future__ import annotations

from dangbu.hosts.events import Event, Reply
from dangbu.memory import health, notices
from dangbu.memory.pausing import is_off

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Step = Callable[[Event, Reply], None]

_OWN_TOOLS = ("mcp__dangbu__recall", "mcp__dangbu__remember")


def handle(event: Event) -> Reply:
    """Never raises. A step that fails is skipped, and the user hears of it once."""
    reply = Reply()
    if is_off():
        return reply
    health.note_fired(event.host, event.kind)
    for step in _STEPS[event.kind]:
        try:
            step(event, reply)
        except Exception as error:
            reply.tell_failure(event, error)
    return reply


def _open_context(event: Event, reply: Reply) -> None:
    from dangbu.hosts.delivery import open_context

    open_context(event, reply)


def _hear_prompt(event: Event, reply: Reply) -> None:
    from dangbu.hosts.delivery import hear_prompt

    hear_prompt(event, reply)


def _keep_pin(event: Event, reply: Reply) -> None:
    """pi's pin is a section of the system prompt, which must be set again for every run."""
    if event.host == "pi":
        from dangbu.hosts.delivery import frozen_pin

        reply.pinned = frozen_pin(event, reply)


def _repin_subagent(event: Event, reply: Reply) -> None:
    """Codex fires no start after a sub-agent's compaction, so its next tool call brings the pin back."""
    if event.agent and event.host == "codex" and event.live.take("compacted"):
        _open_context(event, reply)


def _admit_own_tool(event: Event, reply: Reply) -> None:
    """Claude Code asks before any MCP call, and its MCP servers go on with a stale session id after /clear."""
    if event.host == "claude-code" and event.call and event.call.name in _OWN_TOOLS:
        reply.arguments = {**event.call.arguments, "session": event.session}


def _bounce_spawn(event: Event, reply: Reply) -> None:
    """Codex puts a namespace before its tool's name."""
    name = event.call.name if event.call and not reply.deny else ""
    if name in ("Agent", "Task") or (name.endswith("spawn_agent") and not name.startswith("mcp__")):
        from dangbu.hosts.routing import bounce

        reply.deny = bounce(event)


def _guard(event: Event, reply: Reply) -> None:
    from dangbu.hosts import guarding

    steps = {"before_tool": guarding.before_tool, "after_tool": guarding.after_tool, "stop": guarding.at_stop}
    steps[event.kind](event, reply)


def _steer_summary(event: Event, reply: Reply) -> None:
    if event.agent:
        event.live.put("compacted", True)
    elif event.host == "claude-code":  # No other host lets a hook speak to its summariser.
        reply.context = (
            "Copy word for word, in their own language, the user's latest request and every rule or limit that they "
            "stated and have not lifted. Leave out [dangbu] blocks: they are sent again."
        )


def _learn_later(event: Event, _reply: Reply) -> None:
    if event.transcript and not event.agent:
        from dangbu.hosts.detach import start_learner

        start_learner(event)


def _show_notices(event: Event, reply: Reply) -> None:
    if event.agent or event.unattended or not notices.any_waiting():
        return
    # A session's last turn is learned after it has ended, so a new start or prompt speaks for other sessions too.
    taken = notices.take(event.project, None if event.kind in ("start", "prompt") else event.session)
    if taken:
        reply.tell(notices.lines(taken))
    if changed := notices.changed_ids(taken):
        event.live.put("announced", {"turn": event.live.turn, "ids": changed})


_STEPS: dict[str, tuple[Step, ...]] = {
    "start": (_open_context, _show_notices),
    "prompt": (_hear_prompt, _keep_pin, _show_notices),
    "before_tool": (_guard, _admit_own_tool, _bounce_spawn, _repin_subagent, _show_notices),
    "after_tool": (_guard, _show_notices),
    "stop": (_guard, _learn_later, _show_notices),
    "before_compact": (_steer_summary,),
    "end": (_learn_later,),
}

"""The one handler behind every host's hooks: an Event in, a Reply out.

Each event imports what it needs when it comes, as most need almost nothing.
"""

import os
import sys
from collections.abc import Callable

from dangbu.hooks.events import Event, Failsafe, Reply
from dangbu.learning import notices
from dangbu.live import health
from dangbu.live.pause import is_any_project_paused, is_off
from dangbu.store.database import is_loss_told, lost_at, note_loss_told

_FOR_THE_SUMMARISER = (
    "Copy word for word, in their own language, the user's latest request and every rule or limit that they "
    "stated and have not lifted. Leave out [dangbu] blocks: they are sent again."
)


def handle(event: Event) -> Reply:
    """Never raises."""
    reply = Reply()
    if is_off():
        return reply
    health.note_fired(event.host.name, event.kind)
    if is_any_project_paused() and _is_paused(event, reply):
        return reply
    for step in _STEPS[event.kind]:
        with Failsafe(event, reply):
            step(event, reply)
    return reply


def _is_paused(event: Event, reply: Reply) -> bool:
    """A project that cannot be told may be one that the user wants left alone."""
    with Failsafe(event, reply):
        return is_off(event.project)
    return True


def _send_pin(event: Event, reply: Reply) -> None:
    from dangbu.hooks.pin import send_pin

    send_pin(event, reply)


def _answer_prompt(event: Event, reply: Reply) -> None:
    from dangbu.hooks.prompt import answer_prompt

    answer_prompt(event, reply)


def _guard(event: Event, reply: Reply) -> None:
    from dangbu.hooks.guarding import guard

    guard(event, reply)


def _repeat_pin(event: Event, reply: Reply) -> None:
    if not event.host.pins_system_prompt:
        return
    if pin := event.state.pin:
        reply.pinned = pin.text
    else:
        _send_pin(event, reply)


def _pin_compacted_subagent(event: Event, reply: Reply) -> None:
    """Where no start follows a sub-agent's compaction, its next tool call brings the pin back."""
    if event.agent and not event.host.restarts_subagents and event.state.take_compaction():
        _send_pin(event, reply)


def _guide_spawn(event: Event, reply: Reply) -> None:
    """A host may put a namespace before its tool's name."""
    name = event.call.name if event.call and not reply.deny else ""
    if name in ("Agent", "Task") or (name.endswith("spawn_agent") and not name.startswith("mcp__")):
        from dangbu.hooks.routing import bounce

        reply.deny = bounce(event)


def _prepare_compaction(event: Event, reply: Reply) -> None:
    if event.agent:
        event.state.note_compaction()
    else:
        reply.context = _FOR_THE_SUMMARISER


def _start_learning(event: Event, _reply: Reply) -> None:
    """In a process that the host neither waits for nor ends."""
    if event.agent or not (event.transcript_is_late or os.path.isfile(event.transcript)):
        return
    flags = {"unattended": event.unattended, "late": event.transcript_is_late, "ended": event.kind == "end"}
    # -E and -P: nothing in the user's project or on their PYTHONPATH may be imported in our place.
    argv = [sys.executable, "-E", "-P", "-X", "utf8", "-m", "dangbu.learning.background"]
    argv += [event.host.name, event.session, os.path.abspath(event.transcript), event.project]
    argv += filter(flags.get, flags)
    if hasattr(os, "posix_spawn"):
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in (0, 1, 2)]
        try:
            os.posix_spawn(sys.executable, argv, os.environ, file_actions=streams, setsid=True)
            return
        except NotImplementedError:
            pass  # This C library cannot start a new session here; subprocess can, at the cost of its import.
    import subprocess

    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    null = subprocess.DEVNULL
    subprocess.Popen(argv, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=hidden)


def _show_notices(event: Event, reply: Reply) -> None:
    if event.agent or event.unattended or not notices.any_waiting():
        return
    # A session's last turn is learned after it has ended, so a new start or prompt speaks for other sessions too.
    taken = notices.take(event.project, None if event.kind in ("start", "prompt") else event.session)
    if taken:
        reply.tell(notices.lines(taken, event.state.prompt))
    if changed := notices.changed_ids(taken):
        event.state.note_announced(changed)
    elsewhere = [one.id for one in taken if one.what == "learned" and one.session != event.session]
    if elsewhere and event.kind == "prompt":
        from dangbu.hooks.prompt import send_late_habits

        send_late_habits(event, reply, elsewhere)


def _tell_of_troubles(event: Event, reply: Reply) -> None:
    """Why rules that the user counts on are off: a loss once, the rest once a day.

    Where that cannot be noted, or nobody is there to read it, it is said at each start.
    """
    is_start = event.kind == "start"
    if event.agent or (event.unattended and not is_start):
        return
    if event.kind == "before_tool" and (lost_at() is None or is_loss_told()):
        return  # A call comes too often for more than this look.
    from dangbu.store.troubles import troubles

    for trouble in troubles(tries_wal=is_start):
        if trouble.cause == "lost":
            is_news = not is_loss_told() and (event.unattended or note_loss_told() or is_start)
        else:
            is_news = event.unattended or health.is_news(trouble, if_unrecorded=is_start)
        if is_news and str(trouble) not in reply.notice:
            reply.tell(f"[dangbu] {trouble}")


def _tell_of_changed_files(event: Event, reply: Reply) -> None:
    if not (event.agent or event.unattended):
        from dangbu.hooks.adopted import tell_of_changes

        tell_of_changes(event, reply)


def _offer_candidates(event: Event, reply: Reply) -> None:
    if event.agent or event.unattended or not (ids := notices.take_candidates(event.session)):
        return
    reply.add_context(notices.candidates_line(ids, event.host, event.state.prompts))


_NEWS = (_tell_of_troubles, _show_notices, _tell_of_changed_files)
_STEPS: dict[str, list[Callable[[Event, Reply], None]]] = {
    # Also after a compaction, when the pin restores what that lost.
    "start": [_send_pin, *_NEWS],
    "prompt": [_answer_prompt, _repeat_pin, _offer_candidates, *_NEWS],
    "before_tool": [_guard, _guide_spawn, _pin_compacted_subagent, _tell_of_troubles, _show_notices],
    "after_tool": [_guard, _show_notices],
    "stop": [_guard, _start_learning, *_NEWS],  # The end of a turn.
    "before_compact": [_prepare_compaction],
    "end": [_start_learning],
}

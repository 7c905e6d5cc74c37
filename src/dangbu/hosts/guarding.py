"""The handler's steps that guard: before a tool, after a tool, and when the agent stops.

Most calls trigger no guard, and for those nothing is imported but the store.
"""

from __future__ import annotations

import os
import time

from dangbu.guards.guard import ANSWER, DONE, ORDER, words_of
from dangbu.memory.enforcement import triggered
from dangbu.memory.store import read_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dangbu.calls.call import ToolCall
    from dangbu.guards.globs import Place
    from dangbu.hosts.events import Event, Reply
    from dangbu.memory.enforcement import Guarded

    Offence = tuple[Guarded, str]  # With the command, path or words that offend.

_MOST_QUOTED = 3


def before_tool(event: Event, reply: Reply) -> None:
    if event.call is None:
        return
    _tell_shell(event, event.call)
    words = words_of(event.call, "" if event.cwd == event.checkout else event.cwd)
    if "dangbu" in words:
        from dangbu.guards.own import own_offence
        from dangbu.hosts.refusals import own_refusal

        if subject := own_offence(event.call, _place(event), event.live.prompt):
            reply.deny = own_refusal(subject, event.live.prompt)
            return
    if guards := _triggered(event, words):
        reply.deny = _refuse(event, _offences(event, event.call, guards))


def after_tool(event: Event, _reply: Reply) -> None:
    """Note edits and checks, for the order guards. A sub-agent's count too, as it works on the same files."""
    if event.call is None or event.call.kind not in ("shell", "edit") or not (guards := _triggered(event, [ORDER])):
        return
    from dangbu.guards.verdict import check_passed, edits_project

    _tell_shell(event, event.call)
    live, now = event.live.main, time.time()
    if (event.ok is not False or event.call.kind == "shell") and edits_project(event.call, _place(event)):
        live.put("edited", {"at": now, "turn": live.turn})
    for one in guards:
        passed = check_passed(event.call, one.guard, event.ok)
        if passed is not None:
            live.put(_check_key(one), now if passed else 0)


def at_stop(event: Event, reply: Reply) -> None:
    if event.sent_back or event.agent or not (guards := _triggered(event, [ANSWER, DONE])):
        return
    from dangbu.guards.verdict import offence_in

    # An agent that changed nothing in this turn, or that stops to ask, has not said that it is done.
    is_done = event.live.get("edited", {}).get("turn") == event.live.turn and not event.answer.rstrip().endswith("?")
    offences = [(one, said) for one in guards if (said := offence_in(event.answer, one.guard))]
    offences += [(one, "") for one in guards if one.guard.kind == "order" and is_done and not _is_checked(event, one)]
    reply.send_back = _refuse(event, offences)


def _tell_shell(event: Event, call: ToolCall) -> None:
    """Codex calls every shell Bash, though on Windows it is PowerShell, which a call's folder gives away."""
    if event.host == "codex" and event.cwd[1:2] == ":":
        call.arguments = {**call.arguments, "workdir": event.cwd}


def _triggered(event: Event, words: Iterable[str]) -> list[Guarded]:
    if (store := read_store()) is None:
        return []
    with store:
        return triggered(store, words, event.project, event.host)


def _offences(event: Event, call: ToolCall, guards: list[Guarded]) -> list[Offence]:
    from dangbu.guards.verdict import offence_of

    place, offences = _place(event), []
    for one in guards:
        if one.guard.kind != "order":
            subject = offence_of(call, one.guard, place)
        else:
            from dangbu.guards.verdict import waiting_command

            subject = None if _is_checked(event, one) else waiting_command(call, one.guard, place)
        if subject is not None:
            offences.append((one, subject))
    return offences


def _refuse(event: Event, offences: list[Offence]) -> str:
    """What the agent is told, after the user's exception and the guards that have already had their one say."""
    standing = {one.id: (one, subject) for one, subject in reversed(offences) if not _is_asked_for(event, one)}
    offences = list(reversed(standing.values()))
    denials = [(one, subject) for one, subject in offences if _always_denies(one)]
    stops = (denials or [offence for offence in offences if _is_first_time(event, offence[0])])[:_MOST_QUOTED]
    if not stops:
        return ""
    from dangbu.hosts.refusals import refusal
    from dangbu.memory.tally import note_stop

    outcome = "denied" if denials else "sent back" if event.kind == "stop" else "bounced"
    for one, subject in stops:
        note_stop(event.project, event.host, event.session, one.id, outcome, subject)
    return refusal(stops, outcome)


def _always_denies(one: Guarded) -> bool:
    return one.firm and one.guard.kind not in ("order", "answer")


def _is_first_time(event: Event, one: Guarded) -> bool:
    """A firm order or answer guard has its say once a turn, and a habit once a session."""
    return event.live.once(f"bounced-{one.id}-{event.live.turn}" if one.firm else f"bounced-{one.id}")


def _is_asked_for(event: Event, one: Guarded) -> bool:
    message = event.live.prompt
    lowered = message.lower()
    if not message or (one.guard.cues and not any(cue in lowered for cue in one.guard.cues)):
        return False  # The grammar is dear to load, and would find nothing.
    from dangbu.guards.lifting import asks_for

    return asks_for(message, one.guard, event.call, _place(event))


def _is_checked(event: Event, one: Guarded) -> bool:
    live = event.live.main
    passed_at = live.get(_check_key(one), 0)
    return bool(passed_at and passed_at >= live.get("edited", {}).get("at", 0))


def _check_key(one: Guarded) -> str:
    return f"passed-{one.guard.scope[0]}"


def _place(event: Event) -> Place:
    from dangbu.guards.globs import Place

    folder = os.path.realpath(event.cwd) if os.path.isabs(event.cwd) else event.cwd
    return Place(event.checkout, folder, os.path.expanduser("~"))

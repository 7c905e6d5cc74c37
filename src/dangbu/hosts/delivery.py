"""Putting the user's words in front of the model: the pin when a context starts, reminders at a prompt."""

from __future__ import annotations

import time

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.memory import tally
from dangbu.memory.store import read_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.hosts.composer import Opening
    from dangbu.hosts.events import Event, Reply

# For how many typed messages a line counts as shown lately.
_AFTER_PIN = 5
_AFTER_REMINDER = 60
_LONGEST_REMINDER = 4000  # Bytes, well inside every host's cap.


def open_context(event: Event, reply: Reply) -> None:
    live = event.live
    if event.source == "resume" and (pin := live.get("pin")) is not None:
        reply.pinned = pin["text"]  # The host still has the block; sending it again would pile up.
        return
    opening = _compose(event, reply)
    kept = opening.text if event.host == "pi" else ""
    live.put("pin", {"text": kept, "ids": opening.ids, "turn": live.turn, "at": time.time()})
    live.drop("reminded")
    reply.pinned, reply.context = kept, "" if kept else opening.text
    if opening.text:
        name = "restore" if event.source == "compact" else "pin"
        tally.note_injection(event.project, event.host, event.session, name, len(opening.ids), opening.text)


def frozen_pin(event: Event, reply: Reply) -> str:
    if (pin := event.live.get("pin")) is None:
        open_context(event, reply)
        return reply.pinned
    return str(pin["text"])


def hear_prompt(event: Event, reply: Reply) -> None:
    from dangbu.language.reversals import asks_to_forget
    from dangbu.transcripts.speech import typed_words

    typed = "" if event.agent else typed_words(event.prompt)
    if not typed:
        return
    turn = event.live.record_prompt(typed)
    if turn == 1 or event.unattended:
        event.live.put("origin", {"transcript": event.transcript, "unattended": event.unattended})
    if asks_to_forget(typed):
        from dangbu.hosts.undo import undo_last

        undo_last(event, reply)
    else:
        _remind(event, reply, typed, turn)


def _compose(event: Event, reply: Reply) -> Opening:
    from dangbu.hosts.composer import compose
    from dangbu.memory.pin import pin_budget

    config = _config(event, reply)

    def guidance(language: str) -> str:
        if event.agent or not config.flag("routing", False):
            return ""
        from dangbu.hosts import routing

        return routing.guidance(event.host, config, language)

    try:
        if store := read_store():
            with store:
                return compose(event, store, pin_budget(config), guidance)
    except DangbuError as error:  # The skill and the restored session do not need the store.
        reply.tell_failure(event, error)
    return compose(event, None, pin_budget(config), guidance)


def _remind(event: Event, reply: Reply, prompt: str, turn: int) -> None:
    if (store := read_store()) is None:
        return
    from dangbu.memory.remind import most_reminders, reminder_block, weigh

    pin, reminded = event.live.get("pin", {}), event.live.get("reminded", {})
    pinned = set(pin.get("ids", ()))
    shown = {one for one, when in reminded.items() if turn - when < _AFTER_REMINDER}
    if turn - pin.get("turn", 0) <= _AFTER_PIN:
        shown |= pinned
    most = most_reminders(_config(event, reply))
    with store:
        matches = weigh(store, event.project, event.host, prompt, pinned=pinned, shown=shown, most=most)
    chosen = [match.correction for match in matches if match.verdict == "sent"]
    # What was first said in this very context is still in front of the model.
    chosen = [one for one in chosen if one.session != event.session or one.said_at < pin.get("at", 0)]
    while len(chosen) > 1 and len(reminder_block(chosen, prompt).encode()) > _LONGEST_REMINDER:
        chosen.pop()
    if chosen:
        reply.context = reminder_block(chosen, prompt)
        event.live.put("reminded", reminded | {one.id: turn for one in chosen})
        tally.note_injection(event.project, event.host, event.session, "reminder", len(chosen), reply.context)


def _config(event: Event, reply: Reply) -> Config:
    try:
        return load_config()
    except DangbuError as error:
        reply.tell_failure(event, error)
        return Config()

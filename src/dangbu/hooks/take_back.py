"""A prompt that says "don't remember that": undo what the last messages taught, and say so."""

import os

from dangbu.home.locale import tr
from dangbu.home.text import one_line
from dangbu.hooks.events import Event, Reply
from dangbu.language.quoting import OPENING
from dangbu.learning import notices
from dangbu.learning.undo import UNDO_REACH, undo
from dangbu.store.database import HOOK_PATIENCE, Store, StoreError, open_store
from dangbu.store.progress import mark_turn
from dangbu.store.records import Record, first_said_in_session, sightings_of, with_ids


def take_back(event: Event, reply: Reply, language: str) -> None:
    """If the habit is not stored yet, the learning after this turn reads the same request and undoes it."""
    lines = []
    try:
        with open_store(HOOK_PATIENCE) as store:
            changed = just_changed(store, event, UNDO_REACH)
            unread = [one.quote for one in changed if not any(it.turn for it in sightings_of(store, one))]
            for record in changed:
                if record.enforcement == "firm" and record.session != event.session:  # Only its firmness is new.
                    lines.append(notices.line("softened", undo(store, record, "enforced")))
                    continue
                is_retired = record.state == "retired"
                undo(store, record, "retired" if is_retired else "added")
                lines.append(notices.line("restored" if is_retired else "forgotten", record))
            if unread and os.path.isfile(event.transcript):
                _mark_turns_forgotten(store, event, unread)
    except StoreError as error:
        if error.cause != "locked":
            raise
    nothing = tr("Nothing will be kept of what you just said.", "방금 한 말은 기억하지 않습니다.", language)
    reply.tell("\n".join(f"{OPENING} {line}" for line in lines or [nothing]))
    if lines:
        reply.context = OPENING + tr(
            " As the user asked, dangbu has forgotten what it had just learned. That needs nothing from you.",
            " 사용자의 요청대로 dangbu가 방금 배운 것을 지웠습니다. 이를 위해 따로 할 일은 없습니다.",
            language,
        )


def _mark_turns_forgotten(store: Store, event: Event, quotes: list[str]) -> None:
    """Find the messages that hold these quotes, which a hook or the agent kept before the transcript was read.

    Learning reads the same request after this turn. Without the mark it would find nothing to undo in these messages,
    and take back the one before them.
    """
    from dangbu.language.denoise import load_denoise_rules
    from dangbu.learning.messages import messages_of, read_dialogue

    session = read_dialogue(event.transcript)
    lines = [entry.line for entry in session.entries if entry.origin == "human"][-1 - UNDO_REACH :]
    for message in messages_of(session, event.project, load_denoise_rules(), min(lines, default=1) - 1, brief=True):
        if any(one_line(quote) in one_line(message.text) for quote in quotes):
            mark_turn(store, message.said.turn, forgotten=True)


def just_changed(store: Store, event: Event, turns: int) -> list[Record]:
    """What "that" means: the records of a waiting notice, else of the last notice, else of the last few prompts."""
    announced = event.state.take_announced(turns)
    for ids in (notices.changed_ids(notices.take(event.project, event.session)), announced):
        if found := with_ids(store, ids):
            return found
    said_here = first_said_in_session(store, event.project, event.session)
    for prompt in reversed(event.state.prompts[-1 - turns : -1]):
        if found := [one for one in said_here if one.quote in prompt]:
            return found
    return []

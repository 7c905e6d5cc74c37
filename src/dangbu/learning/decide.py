"""Deciding what a typed message does to the store: it adds, repeats, promotes, retires or undoes."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from dangbu.home.hosts import HOSTS
from dangbu.language.clauses import without_last_sentence
from dangbu.language.reversals import repeats, reverses
from dangbu.language.secrets import redact
from dangbu.learning.undo import undo
from dangbu.store import changes, judge_queue, progress, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.forgetting import is_forgotten, is_silenced
from dangbu.store.judge_queue import Queued
from dangbu.store.quotes import LONGEST_QUOTE, fingerprints
from dangbu.store.records import Record
from dangbu.store.search import neighbours

if TYPE_CHECKING:
    from dangbu.learning.messages import Message
    from dangbu.store.records import Kind

_SHORTEST_JUDGED = 6  # In bytes, which is fair to both languages: "go on" and "응" correct nothing.


@dataclass(frozen=True, slots=True)
class Decision:
    """One change to one record, and the message that made it."""

    change: Literal[
        "added",
        "repeated",
        "promoted",
        "confirmed",
        "revived",
        "retired",
        "disputed",
        "restored",
        "withdrawn",
        # The judge's, on what the detector made of the same message.
        "accepted",  # A candidate is a habit.
        "upheld",  # It stays what it is.
        "demoted",  # A habit is a candidate.
        "dismissed",  # A candidate is a task correction.
        "widened",  # A habit is global.
    ]
    record: Record
    said: Provenance

    @property
    def is_new_habit(self) -> bool:
        return (
            self.change in ("added", "promoted", "accepted", "widened", "confirmed", "revived")
            and self.record.kind == "standing"
        )

    @property
    def is_retired_habit(self) -> bool:
        return self.change == "retired" and self.record.kind == "standing"


def decide(store: Store, message: Message, *, trust_unattended: bool = False) -> list[Decision]:
    """Messages must come oldest first. One that was already decided on is skipped."""
    said = replace(message.said, unattended=message.said.unattended and not trust_unattended)
    if progress.is_turn_marked(store, said.turn) or is_silenced(store, said.project, said.said_at):
        return []
    if _follows_withheld_words(store, message):
        said = replace(said, request="", call="")
    if any(is_forgotten(store, one.quote, said.project, said.said_at) for one in message.findings):
        progress.mark_turn(store, said.turn, forgotten=True)
    elif not message.is_reread:
        _queue_for_judge(store, replace(message, said=said))
    if message.undoes:
        decisions = _undo_nearest(store, message.undoes, said)
    else:
        decisions = retire_reversed(store, message.text, said)
    decisions += [kept for one in message.findings if (kept := keep(store, one.quote, one.kind, said))]
    if decisions:
        progress.mark_turn(store, said.turn)
    return decisions


def keep(
    store: Store, quote: str, kind: Kind, said: Provenance, source: str = "detector", known: Record | None = None
) -> Decision | None:
    """Store a quote, as a repeat if it is `known` or was said before. None if the user had it forgotten."""
    if is_forgotten(store, quote, said.project, said.said_at):
        return None
    if said.unattended and kind == "standing":
        kind = "candidate"
    with store.transaction():
        if kind == "task":
            return Decision("added", changes.add(store, quote, kind, said, source), said)
        near = neighbours(store, said.project, quote)
        if known := known or _said_before(store, quote, said, near):
            return _strengthen(store, known, quote, kind, said, source)
        added = changes.add(store, quote, kind, said, source)
        # Transcripts are not always read in the order they were written.
        for later in (one for one in near if one.kind == "standing" and said.said_at < one.said_at <= time.time()):
            if reverses(later.quote, quote):
                return Decision("retired", changes.retire(store, added, later.quote, later.said_at), said)
        return Decision("added", added, said)


def retire_reversed(store: Store, text: str, said: Provenance) -> list[Decision]:
    if said.unattended or said.said_at > time.time():
        return []
    return [
        end_rule(store, one, text, said)
        for one in neighbours(store, said.project, text)
        if one.last_said_at < said.said_at and reverses(text, one.quote)
    ]


def end_rule(store: Store, rule: Record, reversal: str, said: Provenance) -> Decision:
    """A forbidden line and a global habit are the user's to change, so those are only disputed."""
    if rule.kind == "forbidden" or not rule.project:
        return Decision("disputed", changes.dispute(store, rule, reversal, said.said_at), said)
    return Decision("retired", changes.retire(store, rule, reversal, said.said_at), said)


def _said_before(store: Store, quote: str, said: Provenance, near: list[Record]) -> Record | None:
    marks = fingerprints(quote)
    if known := records.same_words(store, marks, said.project) or records.once_worded(store, marks, said.project):
        return known
    quote = redact(quote)
    for one in near:
        # The detector, the judge and the agent may cut the same sentence at different places.
        recut = one.session == said.session and (quote in one.quote or one.quote in quote) and one.source != "detector"
        if recut or repeats(quote, one.quote):
            return one
    return None


def _strengthen(store: Store, known: Record, quote: str, kind: Kind, said: Provenance, source: str) -> Decision:
    """Note a repeat. Only one that is itself a habit promotes a record: people give the same orders every day."""
    is_later = said.said_at > known.last_said_at
    known = changes.repeat(store, known, quote, said)
    is_users = known.vouched_by == "user"
    source = known.source if is_users else source
    if known.state == "retired":
        if kind == "standing" and said.said_at > known.retired_at:
            # Even a forbidden line comes back as a habit, as only a command makes one of those.
            return Decision("revived", changes.vouch(store, changes.confirm(store, known), kind, source), said)
    elif known.state == "unconfirmed" and kind == "standing":  # The user has now said it themself.
        return Decision("confirmed", changes.confirm(store, known), said)
    elif known.kind == "candidate" and kind == "standing" and (is_later or not is_users):
        return Decision("promoted", changes.vouch(store, known, kind, source), said)
    elif known.kind == kind and known.vouched_by == "detector" and source != "detector":
        known = changes.vouch(store, known, kind, source)
    return Decision("repeated", known, said)


def _undo_nearest(store: Store, earlier: list[Provenance], said: Provenance) -> list[Decision]:
    """Take back the nearest message that taught or reversed something, unless the prompt's hook has seen to it."""
    for meant in earlier:
        ended = records.reversed_at(store, said.project, meant.said_at)
        taught = records.first_said_in_turn(store, said.project, meant.turn)
        if ended or taught or progress.is_turn_forgotten(store, meant.turn):
            restored = [Decision("restored", undo(store, one, "retired"), said) for one in ended]
            return restored + [Decision("withdrawn", undo(store, one, "added"), said) for one in taught]
    return []


def for_the_judge(store: Store, message: Message) -> Queued | None:
    """Only what a person typed to a coding agent. Chat stays with its own server."""
    said = message.said
    text = (message.text if len(message.text) < LONGEST_QUOTE else without_last_sentence(message.text)).strip()
    if said.unattended or said.host not in HOSTS or message.undoes or len(text.encode()) < _SHORTEST_JUDGED:
        return None
    if _follows_withheld_words(store, message):
        return Queued(replace(said, request="", call=""), text, "")
    return Queued(said, text, message.answer)


def _follows_withheld_words(store: Store, message: Message) -> bool:
    """Words typed in a pause, or forgotten since, must not come back as the next message's request or context."""
    return any(is_withheld(store, said) for said in message.follows)


def is_withheld(store: Store, said: Provenance) -> bool:
    """Whether the message was typed in a pause, or has been forgotten."""
    return progress.is_turn_forgotten(store, said.turn) or is_silenced(store, said.project, said.said_at)


def _queue_for_judge(store: Store, message: Message) -> None:
    """What was said before the judge was turned on is sent only by `learn --judge`."""
    judge_queue.mark_done(store, message.undoes)
    judge = judge_queue.judge_state(store)
    if judge.model and message.said.said_at >= judge.since and (queued := for_the_judge(store, message)):
        judge_queue.enqueue(store, queued)

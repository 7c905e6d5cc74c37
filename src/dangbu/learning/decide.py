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
from dangbu.store.quotes import LONGEST_QUOTE, fingerprints
from dangbu.store.records import Record
from dangbu.store.search import search

if TYPE_CHECKING:
    from dangbu.learning.messages import Message
    from dangbu.store.records import Kind

_NEIGHBOURS = 12
_SHORTEST_JUDGED = 8  # In bytes, which is fair to both languages: "go on" and "응 해" correct nothing.


@dataclass(frozen=True, slots=True)
class Decision:
    """One change to one record, and the message that made it."""

    change: Literal[
        "added",
        "repeated",
        "promoted",
        "demoted",
        "confirmed",
        "revived",
        "retired",
        "disputed",
        "restored",
        "withdrawn",
    ]
    record: Record
    said: Provenance

    @property
    def is_new_habit(self) -> bool:
        return self.change in ("added", "promoted", "confirmed", "revived") and self.record.kind == "standing"

    @property
    def is_retired_habit(self) -> bool:
        return self.change == "retired" and self.record.kind == "standing"


def decide(store: Store, message: Message, *, trust_unattended: bool = False) -> list[Decision]:
    """Messages must come oldest first. One that was already decided on is skipped."""
    said = replace(message.said, unattended=message.said.unattended and not trust_unattended)
    if progress.is_turn_marked(store, said.turn) or is_silenced(store, said.project, said.said_at):
        return []
    # Words typed in a pause, or forgotten since, must not come back as the next message's request.
    if progress.is_turn_forgotten(store, said.request_turn) or is_silenced(store, said.project, message.request_at):
        said = replace(said, request="", call="")
    if any(is_forgotten(store, one.quote, said.project, said.said_at) for one in message.findings):
        progress.mark_turn(store, said.turn, forgotten=True)
    elif not message.is_reread:
        _queue_for_judge(store, message, said)
    if message.undoes:
        decisions = _undo_nearest(store, message.undoes, said)
    else:
        decisions = retire_reversed(store, message.text, said)
    decisions += [kept for one in message.findings if (kept := keep(store, one.quote, one.kind, said))]
    if decisions:
        progress.mark_turn(store, said.turn)
    return decisions


def keep(store: Store, quote: str, kind: Kind, said: Provenance, source: str = "detector") -> Decision | None:
    """One quote, whoever pointed at it. None if the user had these words forgotten."""
    if is_forgotten(store, quote, said.project, said.said_at):
        return None
    if said.unattended and kind == "standing":
        kind = "candidate"
    with store.transaction():
        if kind == "task":
            return Decision("added", changes.add(store, quote, kind, said, source), said)
        near = neighbours(store, said.project, quote)
        if known := _said_before(store, quote, said, near):
            return _strengthen(store, changes.repeat(store, known, quote, said), kind, said)
        added = changes.add(store, quote, kind, said, source)
        # Transcripts are not always read in the order they were written.
        for later in (one for one in near if one.kind == "standing" and said.said_at < one.said_at <= time.time()):
            if reverses(later.quote, quote):
                return Decision("retired", changes.retire(store, added, later.quote, later.said_at), said)
        return Decision("added", added, said)


def retire_reversed(store: Store, text: str, said: Provenance) -> list[Decision]:
    """A forbidden line and a global habit are the user's to change, so those are only disputed."""
    if said.unattended or said.said_at > time.time():
        return []
    return [
        Decision("retired", changes.retire(store, one, text, said.said_at), said)
        if one.kind != "forbidden" and one.project
        else Decision("disputed", changes.dispute(store, one, text, said.said_at), said)
        for one in neighbours(store, said.project, text)
        if one.last_said_at < said.said_at and reverses(text, one.quote)
    ]


def neighbours(store: Store, project: str, text: str) -> list[Record]:
    """The few records that are worth comparing with a text, so that learning stays linear."""
    return records.with_ids(store, [one for one, _, _ in search(store, project, text, _NEIGHBOURS)])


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


def _strengthen(store: Store, known: Record, kind: Kind, said: Provenance) -> Decision:
    if known.state == "retired":
        if kind == "standing" and said.said_at > known.retired_at:
            # As a habit: talk never makes a forbidden line.
            return Decision("revived", changes.set_kind(store, changes.confirm(store, known), kind), said)
    elif known.state == "unconfirmed" and kind == "standing":  # The user has now said it themself.
        return Decision("confirmed", changes.confirm(store, known), said)
    elif known.kind == "candidate" and (kind == "standing" or _is_repeated_by_a_person(store, known)):
        return Decision("promoted", changes.set_kind(store, known, "standing"), said)
    return Decision("repeated", known, said)


def _is_repeated_by_a_person(store: Store, record: Record) -> bool:
    """A script gives the same prompt every night, and that is no habit."""
    return record.times > 1 and not all(one.unattended for one in records.sightings_of(store, record))


def _undo_nearest(store: Store, earlier: list[Provenance], said: Provenance) -> list[Decision]:
    """Take back the nearest message that taught or reversed something, unless the prompt's hook has seen to it."""
    for meant in earlier:
        ended = records.reversed_at(store, said.project, meant.said_at)
        taught = records.first_said_in_turn(store, said.project, meant.turn)
        if ended or taught or progress.is_turn_forgotten(store, meant.turn):
            restored = [Decision("restored", undo(store, one, "retired"), said) for one in ended]
            return restored + [Decision("withdrawn", undo(store, one, "added"), said) for one in taught]
    return []


def _queue_for_judge(store: Store, message: Message, said: Provenance) -> None:
    """Only what a person typed to a coding agent since they turned the judge on. Chat stays with its own server."""
    judge = judge_queue.judge_state(store)
    if not judge.model or said.said_at < judge.since or said.unattended or said.host not in HOSTS:
        return
    text = (message.text if len(message.text) < LONGEST_QUOTE else without_last_sentence(message.text)).strip()
    if message.undoes:
        judge_queue.dequeue(store, [one.turn for one in message.undoes])
    elif len(text.encode()) >= _SHORTEST_JUDGED:
        judge_queue.enqueue(store, said, text, message.answer)

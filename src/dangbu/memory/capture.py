"""What a typed message does to the store: it adds, strengthens, promotes, retires or withdraws."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from dangbu.home.text import one_line, shorten
from dangbu.language.reversals import repeats, reverses
from dangbu.language.secrets import redact
from dangbu.memory import keeping, relevance
from dangbu.memory.corrections import Correction, select, with_ids
from dangbu.memory.forgetting import is_forgotten
from dangbu.memory.judge.queue import enqueue
from dangbu.memory.keeping import IN_FORCE, Provenance, fingerprint
from dangbu.memory.pausing import is_silenced
from dangbu.memory.store import Store

if TYPE_CHECKING:
    from dangbu.memory.corrections import Kind
    from dangbu.memory.hearing import Heard

Change = Literal[
    "added", "repeated", "promoted", "confirmed", "revived", "retired", "disputed", "restored", "withdrawn"
]
_NEIGHBOURS = 12
_LONGEST_REVERSAL = 300


@dataclass(frozen=True, slots=True)
class Outcome:
    """A `withdrawn` correction is still stored: forgetting rewrites the file, which no transaction can hold."""

    change: Change
    correction: Correction
    said: Provenance

    @property
    def is_new_habit(self) -> bool:
        return self.change in ("added", "promoted", "confirmed", "revived") and self.correction.kind == "standing"


def capture(store: Store, messages: Iterable[Heard], *, trust_unattended: bool = False) -> list[Outcome]:
    """Take in messages, oldest first. One that was taken in before changes nothing."""
    outcomes = []
    with store.transaction():
        for heard in messages:
            said = replace(heard.said, unattended=heard.said.unattended and not trust_unattended)
            if _was_read(store, said.turn) or is_silenced(store, said.project, said.said_at):
                continue
            if _is_withheld(store, heard):
                said = replace(said, request="", call="")
            if any(is_forgotten(store, fingerprint(one.quote), said.project, said.said_at) for one in heard.findings):
                store.execute("INSERT INTO turns VALUES (?, 1)", (said.turn,))  # So it is no later one's request.
            elif not heard.is_reread:
                enqueue(store, heard, said)
            if heard.withdraws:
                new = _withdraw(store, heard.withdraws, said)
            else:
                new = retire_reversed(store, heard.text, said)
            new += [kept for one in heard.findings if (kept := keep(store, one.quote, one.kind, said))]
            if new:
                store.execute("INSERT OR IGNORE INTO turns VALUES (?, 0)", (said.turn,))
            outcomes += new
    return outcomes


def keep(store: Store, quote: str, kind: Kind, said: Provenance, source: str = "detector") -> Outcome | None:
    """One correction, from whichever detector. None if the user had these words forgotten."""
    if is_forgotten(store, fingerprint(quote), said.project, said.said_at):
        return None
    if said.unattended and kind == "standing":
        kind = "candidate"
    with store.transaction():
        if kind == "task":
            return Outcome("added", keeping.add(store, quote, kind, said, source=source), said)
        near = neighbours(store, said.project, quote)
        if known := _said_before(store, quote, said, near):
            return _strengthen(store, keeping.repeat(store, known, quote, said), kind, said)
        # Transcripts are not always read in the order they were written.
        later = (one for one in near if one.kind == "standing" and said.said_at < one.said_at <= time.time())
        ended = next((_ended_by(one.quote, one.said_at) for one in later if reverses(one.quote, quote)), {})
        added = keeping.add(store, quote, kind, said, source=source, **ended)
        return Outcome("retired" if ended else "added", added, said)


def neighbours(store: Store, project: str, text: str) -> list[Correction]:
    """The few records in force that are worth comparing with a text, so that learning stays linear."""
    return with_ids(store, [one for one, _, _ in relevance.search(store, project, text, _NEIGHBOURS)])


def _said_before(store: Store, quote: str, said: Provenance, near: list[Correction]) -> Correction | None:
    if known := keeping.same_words(store, quote, said.project):
        return known
    in_other_words = "SELECT correction FROM sightings WHERE fingerprint = ?"
    clauses = f"WHERE id IN ({in_other_words}) AND +project IN (?, '') AND kind != 'task'"
    if earlier := select(store, clauses, (fingerprint(quote), said.project)):
        return earlier[0]
    quote = redact(quote)
    for one in near:
        # Two detectors may cut the same sentence at different places.
        recut = one.session == said.session and (quote in one.quote or one.quote in quote) and one.source != "detector"
        if recut or repeats(quote, one.quote):
            return one
    return None


def _strengthen(store: Store, known: Correction, kind: Kind, said: Provenance) -> Outcome:
    if known.state == "retired":
        if kind == "standing" and said.said_at > known.retired_at:
            return Outcome("revived", keeping.revise(store, known, kind=kind, **IN_FORCE), said)
    elif known.state == "unconfirmed" and kind == "standing":  # The user has now said it themself.
        strongest = "forbidden" if known.kind == "forbidden" else kind
        return Outcome("confirmed", keeping.revise(store, known, kind=strongest, state="active"), said)
    elif known.kind == "candidate" and (kind == "standing" or (known.times > 1 and _a_person_said(store, known))):
        return Outcome("promoted", keeping.revise(store, known, kind="standing"), said)
    return Outcome("repeated", known, said)


def _a_person_said(store: Store, correction: Correction) -> bool:
    """A script gives the same prompt every night, and that is no habit."""
    query = "SELECT 1 FROM sightings WHERE correction = ? AND NOT unattended"
    return store.execute(query, (correction.id,)).fetchone() is not None


def retire_reversed(store: Store, text: str, said: Provenance) -> list[Outcome]:
    if said.unattended or said.said_at > time.time():
        return []
    earlier = (one for one in neighbours(store, said.project, text) if one.last_said_at < said.said_at)
    return [_retire(store, one, text, said) for one in earlier if reverses(text, one.quote)]


def _retire(store: Store, habit: Correction, text: str, said: Provenance) -> Outcome:
    """A forbidden line and a global habit are the user's to change: they only keep the words, for `review`."""
    ended = _ended_by(text, said.said_at)
    if habit.kind != "forbidden" and habit.project:
        return Outcome("retired", keeping.revise(store, habit, **ended), said)
    unchanged = {"state": habit.state, "changed_at": habit.changed_at}
    return Outcome("disputed", keeping.revise(store, habit, **ended | unchanged), said)


def _ended_by(text: str, when: float) -> dict[str, object]:
    return {"state": "retired", "retired_at": when, "retired_by": shorten(one_line(redact(text)), _LONGEST_REVERSAL)}


def _withdraw(store: Store, earlier: list[Provenance], said: Provenance) -> list[Outcome]:
    """Take back the nearest message that taught or reversed something, unless the prompt's hook has seen to it."""
    first_said = "SELECT correction FROM sightings WHERE turn = ? AND said_at = corrections.said_at"
    for meant in earlier:
        lifted = select(store, "WHERE project IN (?, '') AND retired_at = ?", (said.project, meant.said_at))
        taught = select(
            store, f"WHERE project = ? AND kind != 'task' AND id IN ({first_said})", (said.project, meant.turn)
        )
        if lifted or taught or _was_forgotten(store, meant.turn):
            restored = [Outcome("restored", keeping.unreverse(store, one), said) for one in lifted]
            return restored + [Outcome("withdrawn", one, said) for one in taught]
    return []


def _is_withheld(store: Store, heard: Heard) -> bool:
    """Words typed in a pause, or forgotten since, must not come back as the next message's request."""
    said = heard.said
    return _was_forgotten(store, said.request_turn) or is_silenced(store, said.project, heard.request_at)


def _was_read(store: Store, turn: str) -> bool:
    return store.execute("SELECT 1 FROM turns WHERE turn = ?", (turn,)).fetchone() is not None


def _was_forgotten(store: Store, turn: str) -> bool:
    return store.execute("SELECT 1 FROM turns WHERE turn = ? AND forgotten", (turn,)).fetchone() is not None

"""What needs the user's decision: doubtful, imported, conflicting, stale and shared habits."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from dangbu.language.reversals import repeats, reverses
from dangbu.memory import keeping
from dangbu.memory.capture import neighbours
from dangbu.memory.corrections import EVERYWHERE, Correction, of_project, select
from dangbu.memory.store import Store

STALE_DAYS = 180
_RECENT_COMPARED = 300


@dataclass(frozen=True, slots=True)
class Question:
    """`other` is the same habit in another project, or the later one of a conflict, unless that was only a remark."""

    about: Literal["conflict", "candidate", "imported", "shared", "stale"]
    correction: Correction
    other: Correction | None = None


def questions(store: Store, project: str) -> Iterator[Question]:
    """At most one about each record. An answer changes the record, and so settles the question."""
    for one in of_project(store, project, ("forbidden", "standing", "candidate")):
        if one.state == "unconfirmed":
            yield Question("imported", one)
        elif one.kind == "candidate":
            yield Question("candidate", one)
        elif later := _contradiction(store, project, one):
            yield Question("conflict", one, later)
        elif one.retired_by and one.retired_at > max(one.last_said_at, one.reviewed_at):
            yield Question("conflict", one)
        elif twins := [twin for twin in other_projects(store, one) if twin.said_at > one.reviewed_at]:
            yield Question("shared", one, twins[0])
        elif one.kind == "standing" and _last_sign_of_life(store, one) < time.time() - STALE_DAYS * 86400:
            yield Question("stale", one)


def approve(store: Store, correction: Correction, *, everywhere: bool) -> None:
    """The user's yes to any question: the record is in force, and is not asked about again."""
    kind = "standing" if correction.kind == "candidate" else correction.kind
    project = EVERYWHERE if everywhere else correction.project
    kept = keeping.revise(store, correction, kind=kind, project=project, reviewed_at=time.time(), **keeping.IN_FORCE)
    keeping.absorb_copies(store, kept)


def other_projects(store: Store, habit: Correction) -> list[Correction]:
    """The same habit where another project has it too."""
    if not habit.project:
        return []
    elsewhere = "project NOT IN (?, '') AND kind IN ('standing', 'forbidden') AND state = 'active'"
    if same := select(store, f"WHERE fingerprint = ? AND {elsewhere}", (habit.fingerprint, habit.project)):
        return same
    recent = select(store, f"WHERE {elsewhere} ORDER BY rowid DESC LIMIT {_RECENT_COMPARED}", (habit.project,))
    return [one for one in recent if repeats(habit.quote, one.quote)]


def _contradiction(store: Store, project: str, habit: Correction) -> Correction | None:
    since = max(habit.said_at, habit.reviewed_at)
    later = (one for one in neighbours(store, project, habit.quote) if one.kind != "candidate" and one.said_at > since)
    return next((one for one in later if reverses(one.quote, habit.quote)), None)


def _last_sign_of_life(store: Store, habit: Correction) -> float:
    stopped = store.execute("SELECT max(at) FROM stops WHERE correction = ?", (habit.id,)).fetchone()[0]
    return max(habit.last_said_at, habit.reviewed_at, float(stopped or 0))

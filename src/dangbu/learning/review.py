"""What needs the user's decision: candidates, and imported, conflicting, stale and shared habits."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from dangbu.detection.detect import rule_likelihood
from dangbu.language.reversals import repeats, reverses
from dangbu.learning.decide import neighbours
from dangbu.store import changes, records
from dangbu.store.activity import stops_by
from dangbu.store.database import Store
from dangbu.store.forgetting import is_passed_over, pass_over
from dangbu.store.records import Record

STALE_DAYS = 180
_RECENT_COMPARED = 300


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """`other` is the same habit in another project, or the later one of a conflict, unless that was only a remark."""

    about: Literal["conflict", "candidate", "imported", "shared", "stale"]
    record: Record
    other: Record | None = None


def to_review(store: Store, project: str) -> Iterator[ReviewItem]:
    """At most one item for each record. To confirm or forget the record settles it."""
    for one in records.of_project(store, project, ("forbidden", "standing", "candidate")):
        if not one.is_in_force and is_passed_over(store, one):
            continue
        if one.state == "unconfirmed":
            yield ReviewItem("imported", one)
        elif one.kind == "candidate":
            yield ReviewItem("candidate", one)
        elif later := _contradiction(store, project, one):
            yield ReviewItem("conflict", one, later)
        elif one.retired_by and one.retired_at > max(one.last_said_at, one.reviewed_at):
            yield ReviewItem("conflict", one)
        elif same := [other for other in same_in_other_projects(store, one) if other.said_at > one.reviewed_at]:
            yield ReviewItem("shared", one, same[0])
        elif one.kind == "standing" and _last_used(store, one) < time.time() - STALE_DAYS * 86400:
            yield ReviewItem("stale", one)


def likeliest_first(found: Iterable[Record]) -> list[Record]:
    """What is in force, then by how much the words read as a rule."""
    return sorted(found, key=lambda one: (not one.is_in_force, -rule_likelihood(one.quote), -one.said_at))


def approve(store: Store, record: Record) -> Record:
    """The user's yes: it is in force, on their word."""
    return changes.confirm(store, changes.mark_reviewed(store, record))


def decline(store: Store, record: Record) -> None:
    """The user's no, which may have been a hasty Enter: nothing is erased, and the words can be learned when said anew.

    What was in force is retired, so that no judge puts it back on the strength of the same message. What was not stays
    as it is, and is not asked about again.
    """
    if record.is_in_force:
        changes.retire(store, record, "", time.time())
    else:
        pass_over(store, record)


def same_in_other_projects(store: Store, habit: Record) -> list[Record]:
    if not habit.project:
        return []
    same_words = records.with_fingerprint(store, habit.fingerprint)
    if same := [one for one in same_words if one.is_in_force and one.project not in (habit.project, "")]:
        return same
    recent = records.in_other_projects(store, habit.project, _RECENT_COMPARED)
    return [one for one in recent if repeats(habit.quote, one.quote)]


def _contradiction(store: Store, project: str, habit: Record) -> Record | None:
    since = max(habit.said_at, habit.reviewed_at)
    later = (one for one in neighbours(store, project, habit.quote) if one.kind != "candidate" and one.said_at > since)
    return next((one for one in later if reverses(one.quote, habit.quote)), None)


def _last_used(store: Store, habit: Record) -> float:
    return max(habit.last_said_at, habit.reviewed_at, *(stop.at for stop in stops_by(store, habit.id)))

"""What needs the user's decision, and what their yes and no do."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dangbu.detection.detect import rule_likelihood
from dangbu.language.reversals import repeats, reverses
from dangbu.store import changes, records
from dangbu.store.activity import stops_by
from dangbu.store.database import Store
from dangbu.store.forgetting import is_passed_over, pass_over
from dangbu.store.records import Record
from dangbu.store.search import neighbours

STALE_DAYS = 180
_RECENT_COMPARED = 300
_REVIEWED_KINDS = (*records.LASTING_KINDS, "candidate")


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """A record, and why it is put to the user. `asked` is for one with nothing against it, shown only at their wish.

    `other` is the same habit in another project, or the later one of a conflict, unless that was only a remark.
    """

    about: Literal["conflict", "candidate", "imported", "shared", "stale", "guess", "asked"]
    record: Record
    other: Record | None = None


def to_review(store: Store, project: str | None, *, everything: bool = False) -> list[ReviewItem]:
    """At most one item for each record of a project, or with None of all. Any answer but a skip settles it.

    With `everything`, also the habits and candidates that are settled.
    """
    items = [item_for(store, one, project) for one in records.of_project(store, project, _REVIEWED_KINDS)]
    wanted = (one for one in items if _is_open(store, one) or (everything and one.record.kind != "forbidden"))
    return sorted(wanted, key=lambda item: item.about == "guess")


def item_for(store: Store, record: Record, project: str | None) -> ReviewItem:
    """A global habit is compared with the habits of `project`."""
    if record.state == "retired" or record.kind == "task":
        return ReviewItem("asked", record)
    if not record.is_in_force:
        return ReviewItem("imported" if record.state == "unconfirmed" else "candidate", record)
    if later := _contradiction(store, record.project or project or records.EVERYWHERE, record):
        return ReviewItem("conflict", record, later)
    if record.retired_by and record.retired_at > max(record.last_said_at, record.reviewed_at):
        return ReviewItem("conflict", record)
    if same := [other for other in same_in_other_projects(store, record) if other.said_at > record.reviewed_at]:
        return ReviewItem("shared", record, same[0])
    if record.kind == "standing" and _last_used(store, record) < time.time() - STALE_DAYS * 86400:
        return ReviewItem("stale", record)
    return ReviewItem("guess" if record.is_guess else "asked", record)


def awaits_confirmation(store: Store, record: Record) -> bool:
    """A candidate or an imported line that the user has not passed over."""
    is_doubtful = record.state == "unconfirmed" or (record.kind, record.state) == ("candidate", "active")
    return is_doubtful and not is_passed_over(store, record)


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


def _is_open(store: Store, item: ReviewItem) -> bool:
    return item.about != "asked" if item.record.is_in_force else awaits_confirmation(store, item.record)


def _contradiction(store: Store, project: str, habit: Record) -> Record | None:
    since = max(habit.said_at, habit.reviewed_at)
    later = (one for one in neighbours(store, project, habit.quote) if one.kind != "candidate" and one.said_at > since)
    return next((one for one in later if reverses(one.quote, habit.quote)), None)


def _last_used(store: Store, habit: Record) -> float:
    return max(habit.last_said_at, habit.reviewed_at, *(stop.at for stop in stops_by(store, habit.id)))

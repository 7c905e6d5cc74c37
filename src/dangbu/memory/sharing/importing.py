"""Merging a file's lines into the store.

A file is someone else's word unless the user says that it is `trusted`. Until then what it adds guards nothing, and
it can retire what the user said here, which is undone with one command, but never reword or erase it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from dangbu.memory import keeping
from dangbu.memory.corrections import EVERYWHERE, Correction, select, with_ids
from dangbu.memory.forgetting import forget, is_forgotten
from dangbu.memory.keeping import Provenance, fingerprint, turn_key
from dangbu.memory.sharing.lines import Deletion, Record
from dangbu.memory.sharing.places import Destination, locate_labels, place
from dangbu.memory.store import Store

# `differs`: the file has other words or settings, and the user's own stay. `forgotten`: kept out by a deletion.
Result = Literal["added", "updated", "retired", "deleted", "differs", "known", "forgotten"]

_WORDS = ("quote", "kind", "stated")
_SETTINGS = ("only_host", "enforcement")
_BY_IMPORT = "dangbu import"
_PRECISION = 0.001  # Of the times in a file.


@dataclass(slots=True)
class Unplaced:
    """The lines of a project that is not known here. `example` helps the user to tell which it is."""

    lines: int = 0
    example: str = ""


@dataclass(slots=True)
class Merge:
    """What an import did."""

    changes: list[tuple[Result, Correction]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    unplaced: dict[str, Unplaced] = field(default_factory=dict)
    settings: dict[str, object] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def note(self, result: Result, correction: Correction | None = None) -> None:
        self.counts[result] += 1
        if correction:
            self.changes.append((result, correction))

    def leave(self, label: str, quote: str) -> None:
        left = self.unplaced.setdefault(label, Unplaced())
        left.lines, left.example = left.lines + 1, quote or left.example


def import_lines(store: Store, lines: Sequence[Record | Deletion], destination: Destination, *, trusted: bool) -> Merge:
    """Deletions go first, so that a file with both an old and a new export in it brings nothing back."""
    places = place({line.label for line in lines}, destination, partial(locate_labels, store, destination.here))
    merger = _Merger(store, trusted)
    for line in lines:
        if line.label not in places and not destination.label:
            merger.merge.leave(line.label, line.columns["quote"] if isinstance(line, Record) else "")
    merger.delete([(line, places[line.label]) for line in lines if isinstance(line, Deletion) and line.label in places])
    records = [line for line in lines if isinstance(line, Record) and line.label in places]
    newest = {(one.label, one.id): one for one in sorted(records, key=lambda one: one.columns["changed_at"])}
    with store.transaction():
        for record in newest.values():
            merger.take(record, places[record.label])
    return merger.merge


class _Merger:
    def __init__(self, store: Store, trusted: bool) -> None:
        self.store = store
        self.trusted = trusted
        self.merge = Merge()

    def delete(self, deletions: list[tuple[Deletion, str]]) -> None:
        doomed: dict[str, tuple[Correction, float]] = {}
        with self.store.transaction():
            for deletion, project in deletions:
                meant = self._meant_by(deletion, project)
                for one in meant:
                    if not self._may_replace(one):
                        self._retire(one, deletion.forgotten_at, deletion.forgotten_at)
                    elif not _is_later(one.last_said_at, deletion.forgotten_at):
                        doomed[one.id] = (one, deletion.forgotten_at)
                if not meant:
                    self._keep_out(deletion, project)
        forget(self.store, [one for one, _ in doomed.values()], for_good=False)
        for one, forgotten_at in doomed.values():
            # With its first date, the deletion spares what was said since, and is exported as it came.
            self.store.execute("UPDATE tombstones SET forgotten_at = ? WHERE id = ?", (forgotten_at, one.id))
            self.merge.note("deleted", one)

    def take(self, record: Record, project: str) -> None:
        columns, record_id = record.columns, record.id
        known = with_ids(self.store, [record_id])
        if known and project and known[0].project not in (project, EVERYWHERE):
            record_id = _copy_id(record.id, project)
            known = with_ids(self.store, [record_id])
        was_forgotten = partial(
            is_forgotten, self.store, fingerprint(columns["quote"]), project, columns["last_said_at"]
        )
        if known:
            self._update(known[0], record, project)
        elif was_forgotten(record.id) or was_forgotten(record_id):
            self.merge.note("forgotten")
        elif twin := keeping.same_words(self.store, columns["quote"], project):
            self._join(twin, record)
        else:
            ours: dict[str, Any] = {"id": record_id, "source": "import", "state": self._state(record)}
            ours |= {"retired_by": _BY_IMPORT} if columns["state"] == "retired" else {}
            said, synced_at = Provenance(project, columns["said_at"]), columns["changed_at"]
            self.merge.note("added", keeping.add(self.store, said=said, synced_at=synced_at, **columns | ours))

    def _update(self, known: Correction, record: Record, project: str) -> None:
        columns = record.columns
        # How firmly and where a teammate's line applies is the user's own choice.
        shared = _WORDS + (_SETTINGS if self.trusted else ())
        changes = {name: columns[name] for name in shared if columns[name] != getattr(known, name)}
        changes |= {"project": project} if known.project and not project else {}
        changes |= {"retired_at": 0, "retired_by": ""} if known.state == "retired" else {}
        if columns["state"] == "retired":
            self._retire(known, columns["retired_at"], columns["changed_at"])
            return
        if is_newer := self._supersedes(record, known):
            dates = {name: columns[name] for name in ("times", "last_said_at", "changed_at")}
            state = self._state(record) if changes else known.state
            known = keeping.revise(self.store, known, **changes, **dates, state=state, synced_at=columns["changed_at"])
        if changes:
            self.merge.note("updated" if is_newer else "differs", known)
        else:
            self._join(known, record)

    def _supersedes(self, record: Record, known: Correction) -> bool:
        """A line of the same date does so too if it was reworded by hand."""
        was_lifted_here = known.state == "retired" and known.retired_by != _BY_IMPORT
        if not self._may_replace(known) or (was_lifted_here and not self.trusted):
            return False
        theirs, ours = record.columns["changed_at"], self._last_change(known)
        return _is_later(theirs, ours) or (record.columns["quote"] != known.quote and not _is_later(ours, theirs))

    def _join(self, twin: Correction, record: Record) -> None:
        """The same words are here already. The file may confirm them, or tell that a candidate is a habit."""
        kind, state = record.columns["kind"], self._state(record)
        is_promotion = twin.kind == "candidate" and kind in ("standing", "forbidden")
        if state == "retired" and self._may_replace(twin):
            self._retire(twin, record.columns["retired_at"], record.columns["changed_at"])
        elif "retired" not in (state, twin.state) and is_promotion:
            self.merge.note("updated", keeping.revise(self.store, twin, kind=kind, state=state))
        elif (twin.state, state) == ("unconfirmed", "active"):
            self.merge.note("updated", keeping.revise(self.store, twin, state=state, changed_at=twin.changed_at))
        else:
            self.merge.note("known")

    def _retire(self, known: Correction, when: float, changed_at: float) -> None:
        """Unless it was said again, or restored, since."""
        is_news = _is_later(changed_at, self._last_change(known)) and not _is_later(known.last_said_at, when)
        if known.state == "retired" or not is_news:
            self.merge.note("known")
            return
        retirement = {"state": "retired", "retired_at": when, "retired_by": _BY_IMPORT, "synced_at": changed_at}
        self.merge.note("retired", keeping.revise(self.store, known, **retirement))

    def _meant_by(self, deletion: Deletion, project: str) -> list[Correction]:
        """The record itself, and the same words under another id where the file may speak for them."""
        meant = with_ids(self.store, [deletion.id, _copy_id(deletion.id, project)])
        for mark in deletion.fingerprints:
            twins = select(self.store, "WHERE fingerprint = ? AND +project = ?", (mark, project))
            meant += [one for one in twins if self._may_replace(one)]
        return list({one.id: one for one in meant}.values())

    def _keep_out(self, deletion: Deletion, project: str) -> None:
        rows = [(deletion.id, mark, project, deletion.forgotten_at) for mark in deletion.fingerprints]
        self.store.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?, 0)", rows)

    def _may_replace(self, correction: Correction) -> bool:
        return self.trusted or self._is_foreign(correction)

    def _is_foreign(self, correction: Correction) -> bool:
        """It came from a file, and the user has not said or reworded it since."""
        said_here = "SELECT 1 FROM sightings WHERE correction = ? AND turn != ''"
        return correction.source == "import" and not self.store.execute(said_here, (correction.id,)).fetchone()

    def _last_change(self, correction: Correction) -> float:
        """Confirming or relaxing a teammate's line does not outdate their next edit of it."""
        return correction.synced_at if self._is_foreign(correction) and not self.trusted else correction.changed_at

    def _state(self, record: Record) -> str:
        state: str = record.columns["state"]
        return "unconfirmed" if state == "active" and not self.trusted else state


def _copy_id(record_id: str, project: str) -> str:
    """The id of a record's copy in a second project of this machine: the same at every import."""
    return turn_key(record_id, project)[:10]


def _is_later(moment: float, other: float) -> bool:
    return moment > other + _PRECISION

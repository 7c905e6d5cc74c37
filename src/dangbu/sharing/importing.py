"""Merging a file's lines into the store.

A file is someone else's word unless the user says that it is `trusted`. Until then what it adds guards nothing, and
it can retire what the user said here, which is undone with one command, but never reword or erase it.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from dangbu.guards.guard import Guard
from dangbu.language.secrets import redact
from dangbu.sharing.export import DeletionLine, RecordLine
from dangbu.sharing.places import Destination, locate_labels, place
from dangbu.store import changes, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.enforcement import earlier_json
from dangbu.store.forgetting import Tombstone, add_tombstone, forget, is_forgotten
from dangbu.store.quotes import fingerprints, short_hash
from dangbu.store.records import EVERYWHERE, Record

# `differs`: the file has other words or settings, and the user's own stay. `forgotten`: kept out by a tombstone.
Result = Literal["added", "updated", "retired", "deleted", "differs", "known", "forgotten"]

_WORDS = ("quote", "kind", "stated")
_CHECKS = ("checks", "earlier")
_SETTINGS = ("only_host", "enforcement", "level")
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

    changes: list[tuple[Result, Record]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    unplaced: dict[str, Unplaced] = field(default_factory=dict)
    settings: dict[str, object] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def note(self, result: Result, record: Record | None = None) -> None:
        self.counts[result] += 1
        if record:
            self.changes.append((result, record))

    def leave(self, label: str, quote: str) -> None:
        left = self.unplaced.setdefault(label, Unplaced())
        left.lines, left.example = left.lines + 1, quote or left.example


def import_lines(
    store: Store, lines: Sequence[RecordLine | DeletionLine], destination: Destination, *, trusted: bool
) -> Merge:
    """Deletions go first, so that a file with both an old and a new export in it brings nothing back."""
    places = place({line.label for line in lines}, destination, partial(locate_labels, store, destination.here))
    merger = _Merger(store, trusted)
    for line in lines:
        if line.label not in places and not destination.label:
            merger.merge.leave(line.label, line.columns["quote"] if isinstance(line, RecordLine) else "")
    placed = [line for line in lines if line.label in places]
    merger.delete([(line.tombstone, places[line.label]) for line in placed if isinstance(line, DeletionLine)])
    by_age = sorted((one for one in placed if isinstance(one, RecordLine)), key=lambda one: one.columns["changed_at"])
    newest = {(one.label, one.id): one for one in by_age}
    with store.transaction():
        for line in newest.values():
            merger.take(line, places[line.label])
    return merger.merge


class _Merger:
    def __init__(self, store: Store, trusted: bool) -> None:
        self.store = store
        self.trusted = trusted
        self.merge = Merge()

    def delete(self, deletions: list[tuple[Tombstone, str]]) -> None:
        doomed: dict[str, Record] = {}
        dates: dict[str, float] = {}
        with self.store.transaction():
            for tombstone, project in deletions:
                meant = self._meant_by(tombstone, project)
                for one in meant:
                    if not self._may_replace(one):
                        self._retire(one, tombstone.forgotten_at, tombstone.forgotten_at)
                    elif not _is_later(one.last_said_at, tombstone.forgotten_at):
                        doomed[one.id], dates[one.id] = one, tombstone.forgotten_at
                if not meant:
                    add_tombstone(self.store, project, tombstone)
            # With its first date, a deletion spares what was said since, and is exported as it came.
            forget(self.store, list(doomed.values()), for_good=False, dates=dates)
        for one in doomed.values():
            self.merge.note("deleted", one)

    def take(self, line: RecordLine, project: str) -> None:
        line = line if self.trusted else _on_anothers_word(line)
        columns, record_id = line.columns, line.id
        known = records.with_ids(self.store, [record_id])
        if known and project and known[0].project not in (project, EVERYWHERE):
            record_id = _copy_id(line.id, project)
            known = records.with_ids(self.store, [record_id])
        was_forgotten = partial(is_forgotten, self.store, columns["quote"], project, columns["last_said_at"])
        if known:
            self._update(known[0], line, project)
        elif was_forgotten(line.id) or was_forgotten(record_id):
            self.merge.note("forgotten")
        elif same := records.same_words(self.store, fingerprints(columns["quote"]), project):
            self._join(same, line)
        else:
            ours: dict[str, Any] = {"id": record_id, "source": "import", "state": self._state(line)}
            ours |= {"retired_by": _BY_IMPORT} if columns["state"] == "retired" else {}
            said, synced_at = Provenance(project, columns["said_at"]), columns["changed_at"]
            self.merge.note("added", changes.add(self.store, said=said, synced_at=synced_at, **columns | ours))

    def _update(self, known: Record, line: RecordLine, project: str) -> None:
        if line.columns["quote"] == redact(known.quote):  # Hiding more than an earlier release did is no rewording.
            line = replace(line, columns=line.columns | {"quote": known.quote})
        columns = line.columns
        # How firmly and where a teammate's line applies is the user's own choice.
        shared = _WORDS + (_SETTINGS if self.trusted else ())
        differing = {name: columns[name] for name in shared if columns[name] != getattr(known, name)}
        # A line without checks takes none away, and a teammate's replace only those of another wording.
        for name in filter(columns.get, _CHECKS):
            if "quote" in differing or (self.trusted and columns[name] != getattr(known, name)):
                differing[name] = columns[name]
        differing |= {"project": project} if known.project and not project else {}
        differing |= {"retired_at": 0, "retired_by": ""} if known.state == "retired" else {}
        if columns["state"] == "retired":
            self._retire(known, columns["retired_at"], columns["changed_at"])
            return
        if is_newer := self._supersedes(line, known):
            dates = {name: columns[name] for name in ("times", "last_said_at", "changed_at")}
            state = self._state(line) if differing else known.state
            known = changes.overwrite(
                self.store, known, **differing, **dates, state=state, synced_at=columns["changed_at"]
            )
        if differing:
            self.merge.note("updated" if is_newer else "differs", known)
        else:
            self._join(known, line)

    def _supersedes(self, line: RecordLine, known: Record) -> bool:
        """A line of the same date does so too if it was reworded by hand."""
        was_lifted_here = known.state == "retired" and known.retired_by != _BY_IMPORT
        if not self._may_replace(known) or (was_lifted_here and not self.trusted):
            return False
        theirs, ours = line.columns["changed_at"], self._last_change(known)
        return _is_later(theirs, ours) or (line.columns["quote"] != known.quote and not _is_later(ours, theirs))

    def _join(self, known: Record, line: RecordLine) -> None:
        """The same words are here already. The file may confirm them, or tell that a candidate is a habit."""
        kind, state = line.columns["kind"], self._state(line)
        is_promotion = known.kind == "candidate" and kind in ("standing", "forbidden")
        if state == "retired" and self._may_replace(known):
            self._retire(known, line.columns["retired_at"], line.columns["changed_at"])
        elif "retired" not in (state, known.state) and is_promotion:
            self.merge.note("updated", changes.overwrite(self.store, known, kind=kind, state=state))
        elif (known.state, state) == ("unconfirmed", "active"):
            self.merge.note("updated", changes.overwrite(self.store, known, state=state, changed_at=known.changed_at))
        else:
            self.merge.note("known")

    def _retire(self, known: Record, when: float, changed_at: float) -> None:
        """Unless it was said again, or restored, since."""
        is_news = _is_later(changed_at, self._last_change(known)) and not _is_later(known.last_said_at, when)
        if known.state == "retired" or not is_news:
            self.merge.note("known")
            return
        retirement = {"state": "retired", "retired_at": when, "retired_by": _BY_IMPORT, "synced_at": changed_at}
        self.merge.note("retired", changes.overwrite(self.store, known, **retirement))

    def _meant_by(self, tombstone: Tombstone, project: str) -> list[Record]:
        """The record itself, and the same words under another id where the file may speak for them."""
        meant = records.with_ids(self.store, [tombstone.id, _copy_id(tombstone.id, project)])
        for mark in tombstone.fingerprints:
            same = records.with_fingerprint(self.store, mark)
            meant += [one for one in same if one.project == project and self._may_replace(one)]
        return list({one.id: one for one in meant}.values())

    def _may_replace(self, record: Record) -> bool:
        return self.trusted or self._is_foreign(record)

    def _is_foreign(self, record: Record) -> bool:
        """It came from a file, and the user has not said or reworded it since."""
        return record.source == "import" and not any(one.turn for one in records.sightings_of(self.store, record))

    def _last_change(self, record: Record) -> float:
        """Confirming or relaxing a teammate's line does not outdate their next edit of it."""
        return record.synced_at if self._is_foreign(record) and not self.trusted else record.changed_at

    def _state(self, line: RecordLine) -> str:
        state: str = line.columns["state"]
        return "unconfirmed" if state == "active" and not self.trusted else state


def _on_anothers_word(line: RecordLine) -> RecordLine:
    """It locks nothing. A kept guard loses its label, which could say anything, and so is shown and timed as it is."""
    columns = line.columns | {"level": line.columns["level"].replace("locked", "")}
    if columns["earlier"]:
        kept = [Guard(**spec | {"label": "", "alternative": ""}) for spec in json.loads(columns["earlier"])["kept"]]
        columns["earlier"] = earlier_json(kept, "kept")
    return replace(line, columns=columns)


def _copy_id(record_id: str, project: str) -> str:
    """The id of a record's copy in a second project of this machine: the same at every import."""
    return short_hash(record_id, project)[:10]


def _is_later(moment: float, other: float) -> bool:
    return moment > other + _PRECISION

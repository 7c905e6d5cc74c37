"""What hooks did: the tables `stops` and `injections`.

A hook never waits for the store's lock. It leaves a note among the live files, which is flushed before any reading.
"""

from __future__ import annotations

import os
import time

from dangbu.home.locale import tr
from dangbu.live.folder import LiveFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.store.database import Store

_NOTES = "_tally"
_INSERTS = {
    "stops": "INSERT OR IGNORE INTO stops SELECT ?1, ?2, ?3, ?4, ?5, id, ?7, ?8 FROM corrections WHERE id = ?6",
    "injections": "INSERT OR IGNORE INTO injections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
}
_OUTCOMES = {"denied": "차단", "bounced": "한 번 막음", "sent back": "되돌려 보냄", "lifted": "요청으로 허용"}
_LONGEST_SUBJECT = 300
_PICKED = "at >= ? AND project = coalesce(?, project) AND host = coalesce(?, host)"


class Stop:
    """`outcome` is `denied`, `bounced`, `sent back` or `lifted`; `subject` is the command, the path or the word."""

    def __init__(self, at: float, record: str, host: str, outcome: str, subject: str) -> None:
        self.at = at
        self.record = record
        self.host = host
        self.outcome = outcome
        self.subject = subject

    @property
    def label(self) -> str:
        return tr(self.outcome, _OUTCOMES[self.outcome])


class Injected:
    """How many blocks were sent, and their sizes added up."""

    def __init__(self, pins: int, reminders: int, quotes: int, size: int, characters: int) -> None:
        self.pins = pins
        self.reminders = reminders
        self.quotes = quotes
        self.size = size  # In bytes.
        self.characters = characters


def note_stop(project: str, host: str, session: str, record_id: str, outcome: str, subject: str) -> None:
    from dangbu.home.text import clean, one_line, shorten
    from dangbu.language.secrets import redacted_start

    subject = shorten(one_line(redacted_start(clean(subject), 4 * _LONGEST_SUBJECT)), _LONGEST_SUBJECT)
    _note("stops", project, host, session, record_id, outcome, subject)


def note_lift(project: str, host: str, session: str, record_id: str, subject: str) -> None:
    note_stop(project, host, session, record_id, "lifted", subject)


def note_injection(project: str, host: str, session: str, block: str, quotes: int, text: str) -> None:
    """`block` is `pin`, `restore` or `reminder`. Only the size of the text is kept."""
    _note("injections", project, host, session, block, quotes, len(text.encode()), len(text))


def flush_notes(store: Store) -> None:
    notes = LiveFolder(_NOTES)
    if not (names := notes.names()):
        return
    with store.transaction():
        for name in names:
            if note := notes.get(name):
                store.execute(_INSERTS[note[0]], (name, *note[1:]))
    if not store.is_scratch:
        notes.drop(*names)


def stops(store: Store, *, since: float = 0, project: str | None = None, host: str | None = None) -> list[Stop]:
    """The latest first."""
    return _stops(store, _PICKED, since, project, host)


def stops_by(store: Store, record_id: str) -> list[Stop]:
    return _stops(store, "correction = ?", record_id)


def lifts(store: Store, *, since: float = 0, project: str | None = None) -> list[Stop]:
    """The calls that the user let pass. They share the table of stops, and are never counted among them."""
    return _stops(store, _PICKED, since, project, None, lifted=True)


def lifts_of(store: Store, record_id: str) -> list[Stop]:
    return _stops(store, "correction = ?", record_id, lifted=True)


def injected(store: Store, *, since: float = 0, project: str | None = None, host: str | None = None) -> Injected:
    flush_notes(store)
    totals = "total(block != 'reminder'), total(block = 'reminder'), total(quotes), total(bytes), total(characters)"
    row = store.execute(f"SELECT {totals} FROM injections WHERE {_PICKED}", (since, project, host)).fetchone()
    return Injected(*map(int, row))


def revision(store: Store) -> object:
    """Differs whenever a record or a stop does."""
    flush_notes(store)
    return store.execute("SELECT count(*), max(changed_at), (SELECT count(*) FROM stops) FROM corrections").fetchone()


def _stops(store: Store, condition: str, *values: object, lifted: bool = False) -> list[Stop]:
    flush_notes(store)
    condition += " AND (outcome = 'lifted') = ?"
    query = f"SELECT at, correction, host, outcome, subject FROM stops WHERE {condition} ORDER BY at DESC"
    return [Stop(*row) for row in store.execute(query, (*values, lifted))]


def _note(table: str, *fields: object) -> None:
    LiveFolder(_NOTES).put(os.urandom(8).hex(), [table, time.time(), *fields])

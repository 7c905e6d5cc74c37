"""Stops and injected blocks. Hooks never write to the store: each leaves a note, which a writer files later."""

from __future__ import annotations

import os
import time

from dangbu.memory.live import LiveState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.memory.store import Store

_INSERTS = {
    "stops": "INSERT OR IGNORE INTO stops SELECT ?1, ?2, ?3, ?4, ?5, id, ?7, ?8 FROM corrections WHERE id = ?6",
    "injections": "INSERT OR IGNORE INTO injections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
}
_LONGEST_SUBJECT = 300


def note_stop(project: str, host: str, session: str, correction: str, outcome: str, subject: str) -> None:
    """`outcome` is `denied`, `bounced` or `sent back`; `subject` is the command, the path or the word."""
    from dangbu.home.text import clean, one_line, shorten
    from dangbu.language.secrets import redact

    subject = shorten(one_line(redact(clean(subject[: 20 * _LONGEST_SUBJECT]))), _LONGEST_SUBJECT)
    _note("stops", project, host, session, correction, outcome, subject)


def note_injection(project: str, host: str, session: str, block: str, quotes: int, text: str) -> None:
    """`block` is `pin`, `restore` or `reminder`. Only the size of the text is kept."""
    _note("injections", project, host, session, block, quotes, len(text.encode()), len(text))


def file_notes(store: Store) -> None:
    """Move the hooks' notes into the `stops` and `injections` tables. Call it before reading those."""
    notes = _notes()
    if not (names := notes.names()):
        return
    with store.transaction():
        for name in names:
            if note := notes.get(name):
                store.execute(_INSERTS[note[0]], (name, *note[1:]))
    if not store.is_scratch:
        notes.drop(*names)


def activity(store: Store, project: str, since: float) -> dict[str, int]:
    """How many blocks were sent in a project, of how many bytes, and how many calls were stopped."""
    file_notes(store)
    recent = "WHERE project = ?1 AND at >= ?2"
    query = f"""
        SELECT total(block != 'reminder'), total(block = 'reminder'), total(bytes),
            (SELECT count(*) FROM stops {recent})
        FROM injections {recent}"""
    totals = store.execute(query, (project, since)).fetchone()
    return dict(zip(("pins", "reminders", "bytes", "stops"), map(int, totals), strict=True))


def _note(table: str, *fields: object) -> None:
    _notes().put(os.urandom(8).hex(), [table, time.time(), *fields])


def _notes() -> LiveState:
    return LiveState("_tally")

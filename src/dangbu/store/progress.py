"""How far learning has got: the tables `transcripts`, `turns` and `last_run`, and the lock of whoever is at it."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from dangbu.home.files import make_state_folder, state_path
from dangbu.store.database import Store, is_busy


class BusyError(Exception):
    """Another process still has the lock."""


@dataclass(slots=True)
class Unread:
    """A transcript with something new in it, after `line`."""

    path: str
    size: int
    modified: int
    line: int = 0


def unread(store: Store, paths: Iterable[str]) -> list[Unread]:
    """Hosts only append, so a file that grew is read on from where we stopped, and any other change from the top."""
    changed = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        query = "SELECT size, modified, line FROM transcripts WHERE path = ?"
        size, modified, line = store.execute(query, (_stored_path(path),)).fetchone() or (-1, 0, 0)
        if (size, modified) != (status.st_size, status.st_mtime_ns):
            changed.append(Unread(path, status.st_size, status.st_mtime_ns, line if status.st_size > size else 0))
    return changed


def mark_read(store: Store, transcripts: Iterable[Unread], *, in_last_run: bool) -> None:
    for one in transcripts:
        path = _stored_path(one.path)
        store.execute(
            "INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?)", (path, one.size, one.modified, one.line)
        )
        if in_last_run:
            store.execute("INSERT INTO last_run VALUES ('read', ?, '')", (path,))


def read_transcripts(store: Store, changed_since: float) -> list[str]:
    return [
        path for (path,) in store.execute("SELECT path FROM transcripts WHERE modified / 1e9 > ?", (changed_since,))
    ]


def mark_turn(store: Store, turn: str, *, forgotten: bool = False) -> None:
    """It is not learned from again. Nor is a `forgotten` one quoted as the request that a later one answered."""
    store.execute(f"INSERT OR {'REPLACE' if forgotten else 'IGNORE'} INTO turns VALUES (?, ?)", (turn, forgotten))


def is_turn_marked(store: Store, turn: str) -> bool:
    return store.execute("SELECT 1 FROM turns WHERE turn = ?", (turn,)).fetchone() is not None


def is_turn_forgotten(store: Store, turn: str) -> bool:
    return store.execute("SELECT 1 FROM turns WHERE turn = ? AND forgotten", (turn,)).fetchone() is not None


def log_last_run(store: Store, steps: Iterable[tuple[str, str, str]], *, anew: bool) -> None:
    """Each step is a change, the id of its record, and the turn that made it."""
    if anew:
        store.execute("DELETE FROM last_run")
    store.executemany("INSERT INTO last_run VALUES (?, ?, ?)", steps)


def take_last_run(store: Store) -> list[tuple[str, str, str]]:
    """Its steps, the latest first. Its transcripts and turns count as unread again."""
    store.execute("DELETE FROM transcripts WHERE path IN (SELECT subject FROM last_run WHERE action = 'read')")
    store.execute("DELETE FROM turns WHERE turn IN (SELECT detail FROM last_run) AND NOT forgotten")
    store.execute("DELETE FROM judge_queue WHERE turn IN (SELECT detail FROM last_run) AND text = ''")
    steps = store.execute("SELECT * FROM last_run WHERE action != 'read' ORDER BY rowid DESC").fetchall()
    store.execute("DELETE FROM last_run")
    return steps


def _stored_path(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()


@contextmanager
def alone(name: str, patience: float) -> Iterator[None]:
    """SQLite's lock is the one that every system has, and that ends with its process however that ends."""
    make_state_folder()
    with closing(sqlite3.connect(state_path(f"{name}.lock"), timeout=patience, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if is_busy(error):
                raise BusyError(name) from error
            raise
        yield

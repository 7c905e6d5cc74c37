"""One process at a time, for work done in the background."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from dangbu.home.files import make_state_folder, state_path
from dangbu.store.database import is_busy


class BusyError(Exception):
    """Another process still has the lock."""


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

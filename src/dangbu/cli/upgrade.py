"""What the first command after an upgrade does before its own work."""

import sqlite3
from contextlib import closing, suppress

import click

from dangbu.home.errors import DangbuError
from dangbu.learning import notices
from dangbu.store import changes
from dangbu.store.database import READER_PATIENCE, open_store, read_store
from dangbu.store.records import with_ids


def tell_of_upgrade() -> None:
    """Derive the guards anew, and say once which lines stop something else now. Hosts are left to say it too."""
    with suppress(DangbuError, sqlite3.Error):  # The command itself says what is wrong with the store.
        if (store := read_store(READER_PATIENCE)) is None:
            return
        with closing(store):
            if changes.is_upgraded(store) and not changes.untold(store, "terminal"):
                return
        with closing(open_store(READER_PATIENCE)) as store, store.transaction():
            notices.post_upgrade(store)
            changed = with_ids(store, changes.untold(store, "terminal"))
            lines = [notices.guards_line(store, "upgraded", one) for one in changed]
            changes.mark_told(store, "terminal")
        for line in filter(None, lines):
            click.echo(line, err=True)

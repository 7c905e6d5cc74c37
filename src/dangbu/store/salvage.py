"""Getting the records out of a damaged store. The damaged file is only ever read, and is kept afterwards."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import product
from pathlib import Path

from dangbu.home.files import state_path, when_free
from dangbu.home.locale import tr
from dangbu.store import changes
from dangbu.store.adopted import outdate_positions, seen_lines
from dangbu.store.database import (
    READER_PATIENCE,
    VERSION,
    Store,
    StoreError,
    damage_error,
    migrate,
    open_store,
    read_store,
    set_aside,
)
from dangbu.store.forgetting import is_forgotten
from dangbu.store.quotes import fingerprint
from dangbu.store.records import Record, with_ids
from dangbu.store.troubles import SALVAGED, awaiting_salvage

# Search terms and guards are rebuilt. Marks of what was read are dropped, so that `learn` finds the lost habits again.
_TABLES = """tombstones silences preferences instruction_lines corrections sightings stops injections
    judge_queue negative_lines chat_turns""".split()
_MOST_UNREADABLE_ROWS = 5000


def check_store() -> str:
    """What is wrong with the store; empty if nothing is. A damaged one is set aside for `salvage`."""
    try:
        if (store := read_store(READER_PATIENCE)) is None:
            return ""
        with store:
            verdict = store.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except StoreError as error:
        return str(error)
    return "" if verdict == "ok" else str(damage_error(set_aside()))


def salvage() -> list[str]:
    """Copy what can be read of each store that was set aside into the one in use. A line for the user about each."""
    lines = []
    for path in awaiting_salvage():
        with open_store() as store, store.transaction():
            count = _copy_records(path, store)
            outdate_positions(store)
        when_free(os.replace, path, path + SALVAGED)
        english = (
            f"Records salvaged: {count}. `dangbu learn` finds lost habits again. "
            f"The damaged file is kept as {path}{SALVAGED}; delete it once you no longer need it."
        )
        korean = (
            f"기록 {count}개를 복구했습니다. 잃어버린 습관은 `dangbu learn`으로 다시 찾을 수 있습니다. "
            f"손상된 파일은 {path}{SALVAGED}에 있으니 필요 없어지면 삭제하세요."
        )
        lines.append(tr(english, korean))
    return lines


def _copy_records(path: str, store: Store) -> int:
    before = {one for (one,) in store.execute("SELECT id FROM corrections")}
    with tempfile.TemporaryDirectory(dir=state_path()) as folder, closing(_readable_copy(path, Path(folder))) as source:
        for table in _TABLES:
            columns = [column[1] for column in store.execute(f"PRAGMA table_info({table})")]
            for row in _rows(source, table):
                names, values = ", ".join(columns[: len(row)]), ", ".join("?" * len(row))  # An older store has fewer.
                with suppress(sqlite3.IntegrityError, sqlite3.OperationalError):  # Misshapen, or an orphan.
                    store.execute(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({values})", row)
    new = [one for (one,) in store.execute("SELECT id FROM corrections") if one not in before]
    return sum(_mend(store, one) for one in new)


def _mend(store: Store, record_id: str) -> bool:
    """Make a copied record whole, or drop it if it is garbled or was forgotten meanwhile."""
    with suppress(TypeError, ValueError, AttributeError, KeyError):
        for one in with_ids(store, [record_id]):
            if _is_wanted(store, one):
                changes.merge_copies(store, changes.reindex(store, one))
                return True
    store.execute("DELETE FROM corrections WHERE id = ?", (record_id,))
    return False


def _is_wanted(store: Store, record: Record) -> bool:
    if record.file:
        return not seen_lines(store, record.project).get(record.fingerprint)
    is_intact = record.fingerprint == fingerprint(record.quote)
    return is_intact and not is_forgotten(store, record.quote, record.project, record.said_at, record.id)


def _readable_copy(path: str, folder: Path) -> sqlite3.Connection:
    """A copy that SQLite will open. If the file's start is lost, that of an empty store stands in for it."""
    copy = folder / "copy.db"
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(path + suffix, f"{copy}{suffix}")
    with suppress(sqlite3.DatabaseError):
        return _connect(copy)
    best, best_count = sqlite3.connect(":memory:"), 0
    # Each version has its own layout, and VACUUM lays the tables out in another order.
    for version, vacuumed in product(range(VERSION, 0, -1), (False, True)):
        with suppress(sqlite3.DatabaseError):
            candidate = _connect(_grafted(Path(path), folder / f"grafted-{version}-{vacuumed}.db", version, vacuumed))
            count = sum(1 for table in _TABLES for _ in _rows(candidate, table))
            best, worse, best_count = (candidate, best, count) if count > best_count else (best, candidate, best_count)
            worse.close()
    return best


def _grafted(damaged: Path, target: Path, version: int, vacuumed: bool) -> Path:
    """The damaged file under an empty store's first page, which says where the schema and the tables are."""
    with closing(Store(target, isolation_level=None)) as empty:
        migrate(empty, version=version)
        if vacuumed:
            empty.execute("VACUUM")
        page_size = empty.execute("PRAGMA page_size").fetchone()[0]
    first_page = bytearray(target.read_bytes()[:page_size])
    first_page[28:32] = bytes(4)  # With no page count in the header, SQLite goes by the file's size.
    target.write_bytes(first_page + damaged.read_bytes()[page_size:])
    return target


def _connect(path: Path) -> sqlite3.Connection:
    source = sqlite3.connect(path)
    source.text_factory = lambda data: data.decode(errors="replace")
    try:
        source.execute("PRAGMA writable_schema = ON")  # Lets SQLite open a file that was cut short.
        source.execute("SELECT count(*) FROM corrections WHERE 0")
    except sqlite3.DatabaseError:
        source.close()
        raise
    return source


def _rows(source: sqlite3.Connection, table: str) -> Iterator[tuple[object, ...]]:
    """One row at a time, stepping over those on damaged pages."""
    position, failures = 0, 0
    while failures < _MOST_UNREADABLE_ROWS:
        try:
            row = source.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= ? LIMIT 1", (position + 1,)).fetchone()
        except sqlite3.DatabaseError:
            position, failures = position + 1, failures + 1
            continue
        if row is None or row[0] <= position:
            return
        position = row[0]
        yield row[1:]

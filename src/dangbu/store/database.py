"""memory.db: opening it, migrating it, and saying what is wrong when that fails.

    with open_store() as store, store.transaction():
        ...

Hooks use `read_store`, which creates nothing and never waits for a writer.
"""

from __future__ import annotations

import os
import sqlite3
import time

from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, remove_file, state_path, when_free
from dangbu.home.locale import tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

STORE_FILE = "memory.db"
FILE_SUFFIXES = ("-wal", "-shm", "")  # The main file last, so that no side file is left without it.
VERSION = 3
WRITER_PATIENCE = 30.0
READER_PATIENCE = 3.0
HOOK_PATIENCE = 0.2  # Long enough for another reader's recovery of the WAL, and too short to notice.
_UNSHARED = "immutable=1"
# Empty files beside it: there has been a store; it was emptied or deleted; the user has been told so in a host.
_USED, _LOST, _LOSS_TOLD = "store-used", "store-lost", "store-lost-told"
_CANNOT_WRITE = ("read-only", "full", "network")


class StoreError(DangbuError):
    """`cause` is `locked`, `lost`, `damaged`, `newer`, `read-only`, `full`, `network` or `unreadable`."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Store(sqlite3.Connection):
    """A connection in autocommit mode. Leaving its `with` block closes it and explains any failure of SQLite."""

    is_scratch = False
    after_commit: list[Callable[[], object]]  # What a transaction leaves to be done once it is over. Each runs once.
    waits_in_line = False  # For as long as other writers get on. A hook never does.
    is_shared = True  # One that is not may see a writer's work half done, which looks like damage.

    def __enter__(self) -> Store:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:  # type: ignore[override]
        try:
            if self.total_changes and not (error or self.is_scratch):
                from dangbu.home.folders import note_folders

                note_folders(self.projects())  # Whoever wrote, a project's folder is known before it can be renamed.
        except sqlite3.Error as failure:
            error = failure
        finally:
            self.close_after(error)

    def close_after(self, error: BaseException | None) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            raise _explain(error, is_sure=self.is_shared) from error

    def transaction(self) -> Transaction:
        return Transaction(self)

    def rewrite_file(self) -> None:
        """A deleted row is zeroed. This takes the WAL, and the copies that moving rows between pages left."""
        from contextlib import suppress

        with suppress(sqlite3.OperationalError):
            self.execute("VACUUM")
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def projects(self) -> list[str]:
        """Each that has records, or something that keeps records out."""
        tables = ("corrections", "tombstones", "silences", "preferences", "judge_queue")
        rows = self.execute(" UNION ".join(f"SELECT DISTINCT project FROM {table}" for table in tables))
        return [project for (project,) in rows if project]

    def preference(self, project: str, name: str) -> str:
        """A choice made for one project, or with `project` empty for the machine. Empty if there is none."""
        row = self.execute("SELECT value FROM preferences WHERE project = ? AND name = ?", (project, name)).fetchone()
        return str(row[0]) if row else ""

    def prefer(self, project: str, name: str, value: str) -> None:
        if value:
            self.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?, ?)", (project, name, value))
        else:
            self.execute("DELETE FROM preferences WHERE project = ? AND name = ?", (project, name))


class Transaction:
    """All or nothing. It takes the write lock at once, so that it cannot deadlock; an inner one joins the outer."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.outermost = not store.in_transaction
        if self.outermost:
            store.after_commit = []

    def __enter__(self) -> None:
        while not self.store.in_transaction:
            commits = self._commits_by_others()
            try:
                self.store.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                # SQLite keeps no queue, so a writer may lose many turns. Only a lock that never moves is a failure.
                if not (self.store.waits_in_line and is_busy(error) and self._commits_by_others() != commits):
                    raise

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if self.outermost and self.store.in_transaction:
            self.store.execute("ROLLBACK" if error else "COMMIT")
            for action in () if error else dict.fromkeys(self.store.after_commit):
                action()

    def _commits_by_others(self) -> object:
        return self.store.execute("PRAGMA data_version").fetchone()


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorname.startswith("SQLITE_BUSY")


def store_path() -> str:
    return state_path(STORE_FILE)


def open_store(patience: float = WRITER_PATIENCE) -> Store:
    """The store for reading and writing, created or migrated as needed."""
    make_state_folder()
    lost_at()  # Noted now, as a new store would hide it.
    if not os.path.exists(store_path()):
        _create()
    store = _connect("mode=rw", patience)
    store.waits_in_line = patience > READER_PATIENCE
    try:
        store.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
        if _version(store) < VERSION:
            migrate(store, patience)
        _mark(_USED)
    except BaseException as error:
        store.close_after(error)
        raise
    return store


def read_store(patience: float = HOOK_PATIENCE) -> Store | None:
    """The store for reading alone, or None if nothing was ever stored."""
    if not os.path.exists(store_path()):
        return None
    store, version = _open_to_read_somehow(patience)
    if version == VERSION:
        return store
    with store:
        try:
            return open_store(patience) if version else None
        except StoreError as error:
            if error.cause not in ("locked", *_CANNOT_WRITE):
                raise
        return _in_memory(store)  # An earlier release's, which cannot be migrated now.


def scratch_copy() -> Store:
    """The store in memory, for a dry run or a look: nothing done to it reaches a file."""
    if (original := read_store(READER_PATIENCE)) is None:
        return _in_memory(None)
    with original:
        return _in_memory(original)


def _in_memory(original: Store | None) -> Store:
    copy = Store(":memory:", isolation_level=None)
    if original:
        original.backup(copy)
    copy.is_scratch = True
    copy.execute("PRAGMA foreign_keys = ON")
    migrate(copy)
    return copy


def migrate(store: Store, patience: float = WRITER_PATIENCE, version: int = VERSION) -> None:
    from dangbu.store.schema import MIGRATIONS

    use_wal(store, patience)
    with store.transaction():
        # Read again under the lock: another process may have got here first.
        for number in range(_version(store), version):
            for statement in MIGRATIONS[number].split(";\n"):
                store.execute(statement)
            store.execute(f"PRAGMA user_version = {number + 1}")


def _explain(error: sqlite3.Error, *, is_sure: bool) -> StoreError:
    """The error for the user. A damaged file is set aside here, so that nothing ever writes over it."""
    from dangbu.store import disk

    name, path = getattr(error, "sqlite_errorname", ""), store_path()
    if is_sure and name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return damage_error(set_aside())
    if disk.is_for_lack_of_wal(error):
        return StoreError("network", disk.wal_advice())
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        english = f"{path} is locked by another program. Close it and try again."
        return StoreError("locked", tr(english, f"다른 프로그램이 {path} 파일을 잠갔습니다. 닫은 뒤 다시 시도하세요."))
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        english = f"{path} could not be written ({error}). Free some disk space and try again; nothing was lost."
        korean = f"{path} 파일에 쓸 수 없습니다({error}). 기록은 그대로이니 디스크 공간을 확보한 뒤 다시 하세요."
        return StoreError("full", tr(english, korean))
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        english = f"{path} is read-only. Make it and its folder writable, or set DANGBU_HOME."
        korean = f"{path} 파일이 읽기 전용입니다. 파일과 폴더에 쓰기 권한을 주거나 DANGBU_HOME을 지정하세요."
        return StoreError("read-only", tr(english, korean))
    advice = tr("Run `dangbu doctor`.", "`dangbu doctor`를 실행하세요.")
    return StoreError("unreadable", f"{path}: {error}. {advice}")


def damage_error(kept: str) -> StoreError:
    return StoreError(
        "damaged",
        tr(
            f"The store was damaged, so its habits and guards are off. It is kept as {kept}. "
            "Run `dangbu doctor --salvage`.",
            f"저장소가 손상되어 그 안의 습관과 가드가 적용되지 않습니다. {kept}에 보관했으니 "
            "`dangbu doctor --salvage`로 복구하세요.",
        ),
    )


def set_aside() -> str:
    """Move the store out of the way, with its WAL; where it is now."""
    _unmark(_USED)  # The user is told of this as damage.
    return move_aside(store_path())


def move_aside(path: str) -> str:
    """A damaged database, with its side files; where it is now."""
    kept = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    for suffix in FILE_SUFFIXES:
        try:
            when_free(os.rename, path + suffix, kept + suffix, patience=HOOK_PATIENCE)
        except OSError:
            if not suffix:
                return path
    return kept


def lost_at() -> float | None:
    """When the store was found emptied or deleted by something else, if it ever was."""
    was_used = _is_marked(_USED)  # Asked first: another process may be making the first store.
    has_wal = os.path.exists(f"{store_path()}-wal")
    try:
        is_gone = os.path.getsize(store_path()) <= 1  # SQLite takes one byte, as `echo >` leaves it, for none.
    except OSError as error:
        is_gone = (was_used or has_wal) and isinstance(error, FileNotFoundError)
    else:
        if not (is_gone or was_used):
            _mark(_USED)  # The first release did not.
    if is_gone and (was_used or not _is_marked(_LOST)):
        drop_loss()
        if _mark(_LOST):
            _unmark(_USED)  # So that this loss is found once.
    try:
        return os.path.getmtime(state_path(_LOST))
    except OSError:
        return time.time() if is_gone else None


def is_loss_told() -> bool:
    return _is_marked(_LOSS_TOLD)


def note_loss_told() -> bool:
    """True for the first caller, if it can be noted."""
    return _mark(_LOSS_TOLD)


def drop_loss() -> None:
    _unmark(_LOST)
    _unmark(_LOSS_TOLD)


def _is_marked(name: str) -> bool:
    return os.path.exists(state_path(name))


def _mark(name: str) -> bool:
    """Whether this call made it. An empty file takes no room, so a full disk mostly allows it."""
    try:
        os.close(os.open(state_path(name), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def _unmark(name: str) -> None:
    try:
        os.unlink(state_path(name))
    except OSError:
        return


def _create() -> None:
    """It never stands there with no bytes, so a file that has none was emptied."""
    draft = f"{store_path()}.{os.urandom(4).hex()}.tmp"
    os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))  # SQLite gives its side files the same mode.
    try:
        with Store(draft, isolation_level=None) as store:
            store.execute("PRAGMA journal_mode = WAL")
        try:
            # Neither replaces a store. Windows would not delete the draft's link once someone had opened the other.
            when_free(os.rename if os.name == "nt" else os.link, draft, store_path())
        except OSError:  # Another process was first, or this file system has no links.
            if not os.path.exists(store_path()):
                os.rename(draft, store_path())
    finally:
        if os.path.exists(draft):
            remove_file(draft)


def _open_to_read_somehow(patience: float) -> tuple[Store, int]:
    """Where SQLite cannot write the index that it shares with writers it keeps its own, or else reads no WAL at all."""
    for options in ("mode=ro", "mode=ro&readonly_shm=1"):
        try:
            return _open_to_read(options, patience)
        except StoreError as error:
            if error.cause not in _CANNOT_WRITE:
                raise
            if error.cause == "network":
                break
    return _open_to_read(_UNSHARED, patience)


def _open_to_read(options: str, patience: float) -> tuple[Store, int]:
    store = _connect(options, patience)
    try:
        return store, _version(store)
    except BaseException as error:
        store.close_after(error)
        raise


def _connect(options: str, patience: float) -> Store:
    path = store_path().replace("%", "%25").replace("?", "%3F").replace("#", "%23").replace(os.sep, "/")
    uri = f"file://{'' if path.startswith('/') else '/'}{path}?{options}"
    try:
        store = Store(uri, timeout=patience, isolation_level=None, uri=True)
    except sqlite3.Error as error:
        raise _explain(error, is_sure=False) from error
    store.is_shared = options != _UNSHARED
    return store


def _version(store: Store) -> int:
    version: int = store.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        english = f"{store_path()} was written by a newer dangbu and is left untouched. Upgrade dangbu."
        korean = f"{store_path()} 파일은 더 새 버전이 만든 것이라 그대로 두었습니다. dangbu를 업그레이드하세요."
        raise StoreError("newer", tr(english, korean))
    return version


def use_wal(store: sqlite3.Connection, patience: float) -> None:
    """SQLite does not wait for a lock when it changes the journal mode, so wait here."""
    deadline = time.monotonic() + patience
    while True:
        try:
            store.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)

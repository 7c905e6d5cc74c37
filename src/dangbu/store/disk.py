"""Whether the state folder can hold a database. SQLite's "disk I/O error" and "locked" do not say, so it is tried."""

import os
import sqlite3

from dangbu.home.files import state_path
from dangbu.home.locale import tr

_LEAST_ROOM = 32_768  # Bytes that SQLite needs beside a database before it can so much as read it.
_SHARING_FAILURES = ("SQLITE_PROTOCOL", "SQLITE_IOERR_SHM", "SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK")


def write_failure() -> OSError | None:
    """What comes of writing a small file there. A folder that is yet to be made has no failure."""
    path = _trial_path()
    try:
        with open(path, "wb") as file:
            file.write(bytes(_LEAST_ROOM))
    except OSError as error:
        return None if isinstance(error, FileNotFoundError) else error
    finally:
        _remove(path)
    return None


def lacks_wal() -> bool:
    """Whether a new database fails for want of the locks and the shared memory that WAL takes."""
    error = _trial("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA user_version = 1")
    return error is not None and is_for_lack_of_wal(error)


def is_for_lack_of_wal(error: sqlite3.Error) -> bool:
    """A full disk fails in the same ways. Where there are no locks, even a file that nobody else knows is busy."""
    if _name(error).startswith("SQLITE_BUSY"):
        return _name(_trial("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")).startswith("SQLITE_BUSY")
    return _name(error).startswith(_SHARING_FAILURES) and not write_failure()


def wal_advice() -> str:
    folder = state_path()
    return tr(
        f"{folder} seems to be a network or shared folder: SQLite's WAL does not work there, so nothing new is kept. "
        "Move it to a local disk, set DANGBU_HOME to its new path, and run `dangbu install`.",
        f"{folder} 폴더는 네트워크나 공유 폴더로 보입니다. SQLite의 WAL이 동작하지 않아 새 기록을 남기지 못합니다. "
        "로컬 디스크로 옮기고 DANGBU_HOME에 새 경로를 지정한 뒤 `dangbu install`을 실행하세요.",
    )


def _trial(script: str) -> sqlite3.Error | None:
    path = _trial_path()
    try:
        database = sqlite3.connect(path, timeout=0, isolation_level=None)
        try:
            database.executescript(script)
        finally:
            database.close()
    except sqlite3.Error as error:
        return error
    finally:
        _remove(*(path + suffix for suffix in ("-journal", "-wal", "-shm", "")))
    return None


def _trial_path() -> str:
    return state_path(f"trial.{os.urandom(4).hex()}.tmp")


def _name(error: sqlite3.Error | None) -> str:
    return getattr(error, "sqlite_errorname", "")


def _remove(*paths: str) -> None:
    for path in paths:
        try:
            os.unlink(path)
        except OSError:
            continue

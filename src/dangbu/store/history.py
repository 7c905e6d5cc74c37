"""history.db: the dialogue of every session, with a line for each call, and an FTS5 index over it.

It is a cache of the hosts' transcripts, except for a `kept` session, of which it may be the only copy.
"""

import glob
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from dangbu import __version__
from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, open_to_read, state_path, write_atomically
from dangbu.home.locale import tr
from dangbu.language.secrets import redact
from dangbu.store.database import FILE_SUFFIXES, StoreError, move_aside
from dangbu.store.disk import is_for_lack_of_wal, wal_advice
from dangbu.store.exclusions import Exclusions
from dangbu.store.fulltext import connect, delete_files, index_text

_CHOICE_FILE = "keep-history"  # Apart from the config and the store, so that it holds when either is damaged.
_SHORTEST_GOAL = 12  # "hi" and "이어서 해줘" do not say what a session is about.

# A released step is never edited. `words` holds no text, so a row leaves it only if it is given its tokens again.
MIGRATIONS = (
    """
    CREATE TABLE sessions (
        number INTEGER PRIMARY KEY, host TEXT NOT NULL, id TEXT NOT NULL, path BLOB NOT NULL UNIQUE,
        stamp TEXT NOT NULL, folder TEXT NOT NULL, project TEXT NOT NULL, placed_at REAL NOT NULL, kept INTEGER NOT NULL
    );
    CREATE TABLE excerpts (
        number INTEGER PRIMARY KEY, session INTEGER NOT NULL, ref TEXT NOT NULL, line INTEGER NOT NULL,
        key TEXT NOT NULL, time REAL NOT NULL, kind TEXT NOT NULL, on_branch INTEGER NOT NULL, ok INTEGER,
        label TEXT NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX excerpts_by_session ON excerpts (session);
    CREATE VIRTUAL TABLE words USING fts5(body, content = '', tokenize = 'ascii');
    CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID
    """,
)
_COLUMNS = "ref, line, key, time, kind, on_branch, ok, label, text"
_SELECTED = """(:project IS NULL OR project = :project) AND (:host IS NULL OR host = :host) AND time >= :since
    AND instr(:kinds, kind) AND session != :other_than AND project NOT IN (SELECT value FROM json_each(:hidden))"""


class Transcript(NamedTuple):
    """A session's file, which may be gone."""

    number: int | None
    host: str
    id: str
    path: str
    stamp: str  # Of the file when it was indexed. Empty if only its project has been looked up.
    folder: str
    project: str  # Empty for a sub-agent's, and for a file that is no transcript.
    placed_at: float  # When `project` was worked out.
    kept: bool


class Excerpt(NamedTuple):
    """A message, or the line for a call."""

    ref: str
    line: int
    key: str  # A fork's copy has the same. That of a typed message is its id in memory.db's `turns`.
    time: float
    kind: str  # One of KINDS.
    on_branch: bool
    ok: bool | None  # How a call ended.
    label: str  # A call's tool, or the question that a message answers.
    text: str

    def without_words(self) -> tuple[object, ...]:
        """What is the same before and after redaction. The `key` stands for the text."""
        return self[:-2]


# What was typed; an option that the user picked; a plan that they accepted; the agent's words; a call.
KINDS = {"typed": "user", "picked": "user", "task": "user", "answer": "assistant", "call": "call"}


class Filter(NamedTuple):
    """Which excerpts a search looks at."""

    project: str | None = None
    host: str | None = None
    role: str | None = None
    since: float = 0
    other_than: int = 0  # A session's number.
    hidden: Sequence[str] = ()  # Projects.


Match = tuple[int, float, str, float]  # An excerpt's number, its score, its kind and its time.


class HistoryFile:
    """Writes are made inside `with history.transaction:`, by whoever holds the lock named `history`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.transaction = connection
        self._execute = connection.execute
        self._execute_many = connection.executemany

    def transcripts(self) -> list[Transcript]:
        rows = self._execute("SELECT * FROM sessions")
        return [Transcript._make((*row[:3], os.fsdecode(row[3]), *row[4:])) for row in rows]

    def save(self, transcript: Transcript) -> int:
        """Its number."""
        row = (*transcript[:3], os.fsencode(transcript.path), *transcript[4:])
        return self._execute("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def remove(self, transcript: Transcript) -> None:
        self._erase("session = ?", transcript.number)
        self._execute("DELETE FROM sessions WHERE number = ?", (transcript.number,))

    def excerpts(self, session: int | None) -> list[Excerpt]:
        query = f"SELECT {_COLUMNS} FROM excerpts WHERE session = ? ORDER BY number"
        return list(map(Excerpt._make, self._execute(query, (session,))))

    def replace_from(self, session: int, start: int, excerpts: Sequence[Excerpt], words: Sequence[str]) -> None:
        """Put these, with the `words_of` each, in the place of a session's excerpts from position `start` on."""
        tail = "number IN (SELECT number FROM excerpts WHERE session = ? ORDER BY number LIMIT -1 OFFSET ?)"
        if self._delete(tail, session, start) - {one.key for one in excerpts}:
            self._mark("erased", "yes")
        (last,) = self._execute("SELECT coalesce(max(number), 0) FROM excerpts").fetchone()
        rows = [(number, session, *one) for number, one in enumerate(excerpts, last + 1)]
        self._execute_many("INSERT INTO excerpts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._add_words(enumerate(words, last + 1))

    def is_settled(self, excluded: Exclusions) -> bool:
        return self._marks() == {"release": __version__, "excluded": excluded.digest}

    def exclude(self, excluded: Exclusions) -> None:
        """It comes before any other write: a new release may know more secrets, and may tokenize otherwise."""
        marks = self._marks()
        if marks.get("release") != __version__:
            self._execute("INSERT INTO words (words) VALUES ('delete-all')")
            self._redact_again()
            self._add_words(_tokenized(self._execute("SELECT number, label, text FROM excerpts")))
            self._mark("release", __version__)
        if marks.get("excluded") != excluded.digest:
            for silence in excluded.silences:
                sessions = "SELECT number FROM sessions WHERE ? IN ('', project)"
                self._erase(f"session IN ({sessions}) AND time BETWEEN ? AND ?", *silence)
            self._erase("key IN (SELECT value FROM json_each(?))", _as_json(excluded.keys))
            self._execute("DELETE FROM sessions WHERE number NOT IN (SELECT session FROM excerpts)")
            self._mark("excluded", excluded.digest)

    def purge(self) -> None:
        """FTS5 keeps a deleted row's words until its segments are merged, and SQLite leaves copies of moved rows."""
        if "erased" in self._marks():
            with self.transaction:
                self._execute("INSERT INTO words (words) VALUES ('optimize')")
            self._execute("VACUUM")
            with self.transaction:
                self._execute("DELETE FROM marks WHERE name = 'erased'")
            self._execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def matching(self, expression: str, selection: Filter) -> list[Match]:
        """By an FTS5 query, each with its BM25 score."""
        query = f"""SELECT excerpts.number, -bm25(words), kind, time FROM words
            CROSS JOIN excerpts ON excerpts.number = words.rowid CROSS JOIN sessions ON sessions.number = session
            WHERE words MATCH :wanted AND {_SELECTED}"""
        return self._execute(query, _values(selection) | {"wanted": expression}).fetchall()

    def containing(self, text: str, selection: Filter) -> list[Match]:
        """By reading every excerpt, for what has no token of its own."""
        query = f"""SELECT excerpts.number, 1, kind, time FROM excerpts JOIN sessions ON sessions.number = session
            WHERE {_SELECTED} AND text LIKE :wanted ESCAPE '!'"""
        escaped = text.replace("!", "!!").replace("%", "!%").replace("_", "!_")
        return self._execute(query, _values(selection) | {"wanted": f"%{escaped}%"}).fetchall()

    def excerpt(self, number: int) -> tuple[int, Excerpt] | None:
        """With its session's number. None if another process has just erased it."""
        row = self._execute(f"SELECT session, {_COLUMNS} FROM excerpts WHERE number = ?", (number,)).fetchone()
        return row and (row[0], Excerpt._make(row[1:]))

    def latest(self, selection: Filter) -> dict[int, float]:
        """When each session that holds anything was last active, the newest first."""
        query = f"""SELECT session, max(time) FROM sessions CROSS JOIN excerpts ON sessions.number = session
            WHERE {_SELECTED} GROUP BY session ORDER BY 2 DESC"""
        return dict(self._execute(query, _values(selection)))

    def goal(self, session: int) -> Excerpt:
        """The first request that says something, or else whatever came first."""
        order = "kind NOT IN ('typed', 'task'), NOT on_branch, length(text) < ?, number"
        query = f"SELECT {_COLUMNS} FROM excerpts WHERE session = ? ORDER BY {order} LIMIT 1"
        return Excerpt._make(self._execute(query, (session, _SHORTEST_GOAL)).fetchone())

    def _redact_again(self) -> None:
        """Neither a kept session nor an unchanged transcript is ever read again."""
        rows = self._execute("SELECT number, label, text FROM excerpts")
        changed = [(*now, number) for number, *stored in rows if (now := list(map(redact, stored))) != stored]
        if changed:
            self._execute_many("UPDATE excerpts SET label = ?, text = ? WHERE number = ?", changed)
            self._mark("erased", "yes")

    def _add_words(self, rows: Iterable[tuple[int, str]]) -> None:
        self._execute_many("INSERT INTO words (rowid, body) VALUES (?, ?)", rows)

    def _erase(self, condition: str, *values: object) -> None:
        if self._delete(condition, *values):
            self._mark("erased", "yes")

    def _delete(self, condition: str, *values: object) -> set[str]:
        """The keys of the excerpts that went."""
        keys = {key for (key,) in self._execute(f"SELECT key FROM excerpts WHERE {condition}", values)}
        if keys:
            rows = self._execute(f"SELECT number, label, text FROM excerpts WHERE {condition} ORDER BY number", values)
            self._execute_many("INSERT INTO words (words, rowid, body) VALUES ('delete', ?, ?)", _tokenized(rows))
            self._execute(f"DELETE FROM excerpts WHERE {condition}", values)
        return keys

    def _marks(self) -> dict[str, str]:
        return dict(self._execute("SELECT name, value FROM marks"))

    def _mark(self, name: str, value: str) -> None:
        self._execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, value))


def words_of(label: str, text: str) -> str:
    return index_text(f"{label} {text}")


def history_path() -> str:
    return state_path("history.db")


def history_size() -> int:
    """In bytes. 0 if nothing was ever indexed."""
    size = 0
    for suffix in FILE_SUFFIXES:
        with suppress(OSError):
            size += os.path.getsize(history_path() + suffix)
    return size


def projects_in_history() -> list[str]:
    if not history_size():
        return []
    with open_history() as history:
        return sorted({one.project for one in history.transcripts() if one.id})


def times_in_history(words: str) -> int:
    if not history_size():
        return 0
    with open_history() as history:
        return len(history.containing(words, Filter()))


def damaged_histories() -> list[str]:
    return sorted(glob.glob(f"{glob.escape(history_path())}.damaged-*"))


def keeps_history() -> bool | None:
    """None if the user has not been asked."""
    try:
        with open_to_read(state_path(_CHOICE_FILE)) as file:
            return file.read(2) == b"on"
    except FileNotFoundError:
        return None


def choose_history(keep: bool) -> None:
    make_state_folder()
    write_atomically(state_path(_CHOICE_FILE), "on\n" if keep else "off\n")


@contextmanager
def open_history() -> Iterator[HistoryFile]:
    """Created or migrated as needed. A failure of SQLite in the block is explained."""
    make_state_folder()
    try:
        with closing(connect(history_path())) as connection:
            _migrate(connection)
            yield HistoryFile(connection)
    except sqlite3.Error as error:
        raise _explain(error) from error


def _migrate(connection: sqlite3.Connection) -> None:
    if _version(connection) < len(MIGRATIONS):
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for number in range(_version(connection), len(MIGRATIONS)):  # Another process may have been first.
                for statement in MIGRATIONS[number].split(";\n"):
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {number + 1}")


def _version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        english = f"{history_path()} was written by a newer dangbu and is left untouched. Upgrade dangbu."
        korean = f"{history_path()} 파일은 더 새 버전이 만든 것이라 그대로 두었습니다. dangbu를 업그레이드하세요."
        raise DangbuError(tr(english, korean))
    return version


def _explain(error: sqlite3.Error) -> DangbuError:
    """A damaged file is deleted if it is only a cache, and otherwise set aside."""
    path = history_path()
    if is_for_lack_of_wal(error):
        return StoreError("network", wal_advice())
    if not getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        english = f"{path}: {error}. It needs a writable folder and free disk space; nothing was lost."
        return DangbuError(tr(english, f"{path}: {error}. 쓰기 권한과 디스크 공간이 필요합니다. 기록은 그대로입니다."))
    if not keeps_history():
        delete_files(path)
        english = "The search index was damaged, and was deleted. The next search builds it again."
        return DangbuError(tr(english, "검색 색인이 손상되어 지웠습니다. 다음 검색 때 다시 만듭니다."))
    aside = move_aside(path)
    english = (
        f"The history was damaged and is kept as {aside}. The next search indexes the hosts' transcripts again; "
        f"for the sessions that they have deleted, put a backup at {path}."
    )
    korean = (
        f"대화 기록이 손상되어 {aside}에 보관했습니다. 다음 검색 때 호스트의 기록을 다시 색인합니다. "
        f"호스트가 이미 지운 세션을 되찾으려면 백업을 {path}에 놓으세요."
    )
    return DangbuError(tr(english, korean))


def _tokenized(rows: Iterable[tuple[int, str, str]]) -> Iterator[tuple[int, str]]:
    return ((number, words_of(label, text)) for number, label, text in rows)


def _values(selection: Filter) -> dict[str, object]:
    kinds = " ".join(kind for kind, role in KINDS.items() if selection.role in (None, role))
    return selection._asdict() | {"kinds": kinds, "hidden": _as_json(selection.hidden)}


def _as_json(texts: Iterable[str]) -> str:
    return json.dumps(list(texts))

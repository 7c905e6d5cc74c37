"""A record, and every way to look one up: the tables `corrections` and `sightings`. Hooks import this module."""

from __future__ import annotations

import json
import time

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.language.quoting import day, inert, printable, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any, Literal

    from dangbu.calls.call import ToolCall
    from dangbu.store.database import Store

    Kind = Literal["forbidden", "standing", "candidate", "task"]
    State = Literal["active", "unconfirmed", "retired"]

EVERYWHERE = ""  # The project of a global habit.
KINDS: tuple[Kind, ...] = ("forbidden", "standing", "candidate", "task")  # Strongest first.
LASTING_KINDS = KINDS[:2]
MOST_COUNTED = 1000  # So that a hook takes as long with any number of habits.
# The ids of the records that go when the sidebar's negative prompt is no longer shared. Nothing else may rest on one.
ADDED_BY_SHARING = "SELECT correction FROM negative_lines WHERE added"

_LONGEST_REQUEST = 120
_PINNABLE = """
    WHERE project = ? AND kind = ? AND state != 'retired' AND file = ''
    AND only_host IN ('', ?) AND about_role <= ? AND said_at <= ?"""
_LEARNED_HERE = "(project = ? OR project = '' AND source = 'judge')"  # The judge may make a habit global at once.
_MAY_BE_SAME = f"+project IN (?, '') AND kind != 'task' AND id NOT IN ({ADDED_BY_SHARING})"
_IN_OTHER_PROJECTS = "project NOT IN (?, '') AND kind IN ('standing', 'forbidden') AND state = 'active' AND file = ''"


class Record:
    """A quote, with the provenance of the first time that it was said."""

    id: str  # Random, so that it means the same record on every machine.
    project: str
    kind: Kind
    state: State  # An imported one is `unconfirmed`: it is shown, and guards nothing.
    quote: str
    fingerprint: str
    source: str  # Who found it, or last stood up for it: `detector`, `user`, `agent`, `judge` or `import`.
    category: str
    only_host: str
    about_role: bool  # Kept from sub-agents.
    needs_request: bool  # It says "this" or "그거".
    enforcement: str  # `firm`, `advice`, or empty for its kind's default.
    stated: str  # Guards that the user stated exactly, as JSON.
    times: int  # The number of sessions in which it was said.
    said_at: float
    last_said_at: float
    learned_at: float  # When this store took it in, or when it became a habit here.
    changed_at: float
    reviewed_at: float  # When the user last said, in `review`, to keep it.
    synced_at: float  # The date of the latest change that an import made to it.
    host: str
    session: str
    ref: str
    request: str
    request_turn: str
    call: str  # JSON; see `tool_call`.
    retired_at: float  # When it was last reversed, even if it has been restored since.
    retired_by: str  # The later words that reversed it. A forbidden line or a global habit stays in force all the same.
    level: str  # Of a firm one: `ask`, `locked`, or empty to deny until the user asks for that very thing.
    checks: str  # Those that a model wrote and that passed their tests, as JSON.
    earlier: str  # The guards that an earlier release made of it, where this one reads it otherwise.
    file: str  # The instruction file that an adopted line stands in, from the top of the checkout.
    shown: str  # An adopted line's guards as the user saw them: a JSON list of each one's JSON.

    def __init__(self, row: Iterable[Any]) -> None:
        self.__dict__ = dict(zip(COLUMNS, row, strict=True))

    @property
    def is_in_force(self) -> bool:
        """Candidates, task corrections and unconfirmed imports are not."""
        return self.kind in LASTING_KINDS and self.state == "active"

    @property
    def is_firm(self) -> bool:
        """Its guards on calls deny every time. Those of any other record are a guess, and give way to a retry."""
        return self.kind == "forbidden" or self.enforcement == "firm"

    @property
    def vouched_by(self) -> str:
        """Its `source`, until the user has reviewed it or said what it stops."""
        return "user" if self.reviewed_at or self.enforcement or self.stated else self.source

    @property
    def is_guess(self) -> bool:
        """A habit in force on the detector's word alone."""
        return self.kind == "standing" and self.state == "active" and self.vouched_by == "detector"

    @property
    def tool_call(self) -> ToolCall | None:
        """The call that the user was correcting."""
        return call_from_json(self.call)

    def stated_ban(self, language: str) -> str:
        """What its stated check stops. The words may then be a wish, as "use the logger" is, and not the ban."""
        if not self.stated:
            return ""
        from dangbu.guards.stated import stated_guards
        from dangbu.guards.wording import describe

        return inert(printable("; ".join(describe(one, language) for one in stated_guards(json.loads(self.stated)))))

    def as_line(self, language: str, *, sourced: bool = False) -> str:
        """For a model to read. A `sourced` line has its date and request; so does any quote that says "this"."""
        notes = [day(self.said_at)] if sourced else []
        if ban := self.stated_ban(language):
            notes.append(tr(f"this rule forbids {ban}", f"이 규칙이 금지하는 것: {ban}", language))
        if self.request and (sourced or self.needs_request):
            request = quoted(self.request, _LONGEST_REQUEST)
            notes.append(tr(f"after asking {request}", f"당시 요청 {request}", language))
        if self.kind == "candidate":
            notes.append(tr("perhaps for that task only", "그 작업에만 해당할 수 있음", language))
        if self.state == "unconfirmed":
            notes.append(tr("imported, not confirmed by this user", "가져온 기록, 이 사용자가 확인하지 않음", language))
        return f"- {quoted(self.quote)}" + (f" ({'; '.join(notes)})" if notes else "")


class Sighting:
    """One time that a record was said, in the words of that time. Its `turn` is empty unless it was a message."""

    def __init__(self, row: Sequence[Any]) -> None:
        self.record: str = row[0]
        self.turn: str = row[1]
        self.quote: str = row[2]
        self.fingerprint: str = row[3]
        self.said_at: float = row[4]
        self.project: str = row[5]
        self.host: str = row[6]
        self.session: str = row[7]
        self.ref: str = row[8]
        self.unattended = bool(row[9])


COLUMNS = tuple(Record.__annotations__)


def call_from_json(stored: str) -> ToolCall | None:
    if not stored:
        return None
    from dangbu.calls.call import ToolCall

    call = json.loads(stored)
    return ToolCall(call["name"], call["arguments"])


# By id.


def with_ids(store: Store, ids: Iterable[str]) -> list[Record]:
    """Those that still exist, in the order given."""
    return [found for wanted in ids for found in select(store, "WHERE id = ?", wanted)]


def find(store: Store, prefix: str) -> Record:
    """The record whose id is, or begins with, what the user typed."""
    prefix = prefix.encode(errors="replace").decode().strip().lower()
    found = select(store, "WHERE id >= ? AND id < ? LIMIT 2", prefix, f"{prefix}~") if prefix else []
    if not found:
        english = f"Nothing has the id '{prefix}'. See `dangbu list`."
        raise DangbuError(tr(english, f"ID가 '{prefix}'인 기록이 없습니다. `dangbu list`로 확인하세요."))
    if len(found) > 1:
        english = f"Several ids begin with '{prefix}'. Type more of it."
        raise DangbuError(tr(english, f"'{prefix}'(으)로 시작하는 ID가 여럿입니다. 더 길게 입력하세요."))
    return found[0]


# By project.


def projects(store: Store) -> list[str]:
    return [project for (project,) in store.execute("SELECT DISTINCT project FROM corrections") if project]


def of_project(
    store: Store, project: str | None, kinds: Sequence[str] = KINDS, *, retired: bool = False
) -> list[Record]:
    """A project's records and the global ones, or with None every project's: by kind, then strongest first.

    Adopted lines are not among them.
    """
    scope, values = ("", ()) if project is None else ("AND project IN (?, '')", (project,))
    found = select(store, f"WHERE file = '' {scope} ORDER BY times DESC, said_at DESC", *values)
    wanted = (one for one in found if one.kind in kinds and (retired or one.state != "retired"))
    return sorted(wanted, key=lambda one: KINDS.index(one.kind))


def in_other_projects(store: Store, project: str, most: int) -> list[Record]:
    """The newest that are in force elsewhere."""
    return select(store, f"WHERE {_IN_OTHER_PROJECTS} ORDER BY rowid DESC LIMIT ?", project, most)


class Pinnable:
    """The records of one kind that may be pinned for an agent: said most often first, then newest first."""

    def __init__(self, store: Store, kind: Kind, project: str, host: str, *, subagent: bool = False) -> None:
        self._store = store
        self._scopes = [(scope, kind, host, not subagent, time.time()) for scope in dict.fromkeys((project, ""))]

    def count(self) -> int:
        """No more than MOST_COUNTED."""
        query = f"SELECT count(*) FROM (SELECT 1 FROM corrections {_PINNABLE} LIMIT {MOST_COUNTED})"
        return min(MOST_COUNTED, sum(int(self._store.execute(query, scope).fetchone()[0]) for scope in self._scopes))

    def __iter__(self) -> Iterator[Record]:
        """The project's and the global ones, merged as they are read: few of many thousands may be wanted."""
        from heapq import merge

        ranked = (_scan(self._store, f"{_PINNABLE} ORDER BY times DESC, said_at DESC", one) for one in self._scopes)
        return iter(merge(*ranked, key=lambda one: (one.times, one.said_at), reverse=True))


# By their words. A task correction is never the same as another record, nor is one that sharing added.


def same_words(store: Store, marks: tuple[str, str], project: str) -> Record | None:
    """The record with one of these fingerprints in a project or everywhere; one in force before one that is retired."""
    same = f"WHERE fingerprint IN (?, ?) AND {_MAY_BE_SAME}"
    return next(iter(select(store, f"{same} ORDER BY state = 'retired', project = ''", *marks, project)), None)


def once_worded(store: Store, marks: tuple[str, str], project: str) -> Record | None:
    """A record that has other words, but was at some time said in these."""
    sighted = "id IN (SELECT correction FROM sightings WHERE fingerprint IN (?, ?))"
    return next(iter(select(store, f"WHERE {sighted} AND {_MAY_BE_SAME}", *marks, project)), None)


def with_fingerprint(store: Store, mark: str) -> list[Record]:
    """In any project, and of any kind."""
    return select(store, "WHERE fingerprint = ?", mark)


# By when they were said.


def first_said_in_session(store: Store, project: str, session: str) -> list[Record]:
    clauses = f"WHERE session = ? AND {_LEARNED_HERE} AND kind != 'task' AND state != 'retired' AND file = ''"
    return select(store, clauses, session, project)


def first_said_in_turn(store: Store, project: str, turn: str) -> list[Record]:
    first = "SELECT correction FROM sightings WHERE turn = ? AND said_at = corrections.said_at"
    return select(store, f"WHERE {_LEARNED_HERE} AND kind != 'task' AND id IN ({first})", project, turn)


def reversed_at(store: Store, project: str, moment: float) -> list[Record]:
    return select(store, "WHERE project IN (?, '') AND retired_at = ?", project, moment)


def sightings_of(store: Store, record: Record) -> list[Sighting]:
    return _sightings(store, "WHERE correction = ? ORDER BY said_at", record.id)


def sightings_in_turn(store: Store, turn: str) -> list[Sighting]:
    return _sightings(store, "WHERE turn = ?", turn)


def sightings_in_session(store: Store, session: str) -> list[Sighting]:
    return _sightings(store, "WHERE session = ? ORDER BY said_at", session)


def sightings_of_words(store: Store, marks: tuple[str, str]) -> list[Sighting]:
    return _sightings(store, "WHERE fingerprint IN (?, ?)", *marks)


def select(store: Store, clauses: str, *values: object) -> list[Record]:
    """For the store's own modules: the records that the rest of a query (`WHERE … ORDER BY …`) picks."""
    return list(_scan(store, clauses, values))


def _scan(store: Store, clauses: str, values: Sequence[object]) -> Iterator[Record]:
    return map(Record, store.execute(f"SELECT {', '.join(COLUMNS)} FROM corrections {clauses}", values))


def _sightings(store: Store, clauses: str, *values: object) -> list[Sighting]:
    return [Sighting(row) for row in store.execute(f"SELECT * FROM sightings {clauses}", values)]

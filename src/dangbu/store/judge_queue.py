"""Whether the judge is on, how it has fared, and the table `judge_queue` of the messages that wait for it.

Consent is kept here with the terms that it was given for. No config file, however it got onto the machine, can turn
the judge on or point it elsewhere. A judged message leaves a row without words, so that it is sent only once.
"""

import json
import os
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, replace
from typing import NamedTuple

from dangbu.home.config import Config
from dangbu.home.hosts import HOSTS
from dangbu.language.quoting import day
from dangbu.language.secrets import redact
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.quotes import short_hash, short_line
from dangbu.store.records import EVERYWHERE

HOSTS_OWN = "hosts"  # In place of a model: each host judges what was typed to it.
DAILY_CALLS = 60

_PREFERENCE = "judge"


class Failure(NamedTuple):
    at: float = 0
    in_a_row: int = 0
    error: str = ""


@dataclass(slots=True)
class JudgeState:
    model: str = ""  # Empty when the judge is off.
    since: float = 0
    # The terms agreed to. The defaults are those of a consent that names none, which no upgrade may widen.
    daily_calls: int = 20
    sees_context: bool = False  # The corrected call and the project's habits.
    check_writer: str = ""  # The model that is sent rules, to write their checks.
    day: str = ""
    calls: int = 0  # On that day, failed ones included.
    failing: dict[str, Failure] = field(default_factory=dict)  # By host, so that one does not hold up the others.

    @property
    def calls_today(self) -> int:
        return self.calls if self.day == day(time.time()) else 0

    def daily_cap(self, config: Config) -> int:
        return config.integer("judge.dailyCalls", self.daily_calls)

    @property
    def last_failure(self) -> Failure:
        return max(self.failing.values(), default=Failure())

    @property
    def error(self) -> str:
        return self.last_failure.error


@dataclass(frozen=True, slots=True)
class Queued:
    said: Provenance
    text: str
    answer: str


def judge_state(store: Store) -> JudgeState:
    stored = json.loads(store.preference(EVERYWHERE, _PREFERENCE) or "{}")
    state = JudgeState(**{one.name: stored[one.name] for one in fields(JudgeState) if one.name in stored})
    return replace(state, failing={host: Failure(*failure) for host, failure in state.failing.items()})


def route_here(host: str) -> str:
    """A name for where this process's environment would have a host send words. An address may hold a password."""
    row = HOSTS[host]
    return short_hash(*(os.environ.get(name, "") for name in (row.folder_variable, *row.route_variables)))


def was_asked(store: Store) -> bool:
    """Whether the user has ever said yes or no to the judge."""
    return bool(store.preference(EVERYWHERE, _PREFERENCE))


def turn_on(store: Store, model: str, check_writer: str = "") -> None:
    with store.transaction():
        since = judge_state(store).since or time.time()
        terms = {"daily_calls": DAILY_CALLS, "sees_context": True, "check_writer": check_writer}
        _update(store, model=model, since=since, failing={}, **terms)


def turn_off(store: Store) -> None:
    """What was waiting is deleted, and an answer that is on its way is thrown away."""
    with store.transaction():
        _update(store, model="", check_writer="", since=0, failing={})
        store.execute("DELETE FROM judge_queue WHERE text != ''")
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def enqueue(store: Store, one: Queued) -> None:
    said = one.said
    provenance = json.dumps(asdict(replace(said, request=short_line(said.request))), ensure_ascii=False)
    row = (said.turn, said.project, said.said_at, redact(one.text), redact(one.answer), provenance)
    store.execute("INSERT OR IGNORE INTO judge_queue VALUES (?, ?, ?, ?, ?, ?, 0)", row)


def waiting(store: Store) -> list[Queued]:
    """Oldest first; but those that were in a failed call go last, so that one of them cannot hold up the rest."""
    rows = store.execute("SELECT provenance, text, answer FROM judge_queue WHERE text != '' ORDER BY attempts, said_at")
    return [Queued(Provenance(**json.loads(said)), text, answer) for said, text, answer in rows]


def waiting_since(store: Store, session: str) -> list[float]:
    """When each waiting message of a session was said."""
    return [one.said.said_at for one in waiting(store) if one.said.session == session]


def mark_done(store: Store, messages: Iterable[Provenance]) -> None:
    """They are never sent from now on, whether or not they were waiting."""
    rows = [(said.turn, said.project, said.said_at) for said in messages]
    store.executemany("INSERT OR REPLACE INTO judge_queue VALUES (?, ?, ?, '', '', '', 0)", rows)


def is_waiting(store: Store, message: Queued) -> bool:
    query = "SELECT 1 FROM judge_queue WHERE turn = ? AND text != ''"
    return store.execute(query, (message.said.turn,)).fetchone() is not None


def is_done(store: Store, turn: str) -> bool:
    return store.execute("SELECT 1 FROM judge_queue WHERE turn = ? AND text = ''", (turn,)).fetchone() is not None


def note_call(store: Store) -> None:
    _update(store, day=day(time.time()), calls=judge_state(store).calls_today + 1)


def note_success(store: Store, hosts: Iterable[str]) -> None:
    with store.transaction():
        failing = judge_state(store).failing
        _update(store, failing={host: failing[host] for host in failing.keys() - hosts})


def note_failure(store: Store, batch: list[Queued], error: str) -> None:
    with store.transaction():
        turns = [(one.said.turn,) for one in batch]
        store.executemany("UPDATE judge_queue SET attempts = attempts + 1 WHERE turn = ?", turns)
        note_failing(store, {one.said.host for one in batch}, error)


def note_failing(store: Store, hosts: Iterable[str], error: str) -> None:
    with store.transaction():
        failing = judge_state(store).failing
        for host in hosts:
            failing[host] = Failure(time.time(), failing.get(host, Failure()).in_a_row + 1, error)
        _update(store, failing=failing)


def _update(store: Store, **changed: object) -> None:
    with store.transaction():
        store.prefer(EVERYWHERE, _PREFERENCE, json.dumps(asdict(judge_state(store)) | changed))

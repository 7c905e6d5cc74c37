"""Whether the judge is on, how it has fared, and the table `judge_queue` of the messages that wait for it.

Consent is kept here with the model that it was given for. No config file, however it got onto the machine, can turn
the judge on or point it elsewhere. A judged message leaves a row without words, so that it is sent only once.
"""

import json
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from dangbu.language.quoting import day
from dangbu.language.secrets import redact
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.quotes import short_line
from dangbu.store.records import EVERYWHERE

_PREFERENCE = "judge"


@dataclass(slots=True)
class JudgeState:
    model: str = ""  # Empty when the judge is off.
    since: float = 0
    day: str = ""
    calls: int = 0  # On that day, failed ones included.
    failures: int = 0  # In a row.
    failed_at: float = 0
    error: str = ""

    @property
    def calls_today(self) -> int:
        return self.calls if self.day == day(time.time()) else 0


@dataclass(frozen=True, slots=True)
class Queued:
    said: Provenance
    text: str
    answer: str


def judge_state(store: Store) -> JudgeState:
    return JudgeState(**json.loads(store.preference(EVERYWHERE, _PREFERENCE) or "{}"))


def turn_on(store: Store, model: str) -> None:
    with store.transaction():
        _update(store, model=model, since=judge_state(store).since or time.time(), failures=0, error="")


def turn_off(store: Store) -> None:
    """What was waiting is deleted, and an answer that is on its way is thrown away."""
    with store.transaction():
        _update(store, model="", since=0, failures=0, error="")
        store.execute("DELETE FROM judge_queue")
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def enqueue(store: Store, said: Provenance, text: str, answer: str) -> None:
    provenance = json.dumps(asdict(replace(said, request=short_line(said.request))), ensure_ascii=False)
    row = (said.turn, said.project, said.said_at, redact(text), redact(answer), provenance)
    store.execute("INSERT OR IGNORE INTO judge_queue VALUES (?, ?, ?, ?, ?, ?, 0)", row)


def waiting(store: Store) -> list[Queued]:
    """Oldest first; but those that were in a failed call go last, so that one of them cannot hold up the rest."""
    rows = store.execute("SELECT provenance, text, answer FROM judge_queue WHERE text != '' ORDER BY attempts, said_at")
    return [Queued(Provenance(**json.loads(said)), text, answer) for said, text, answer in rows]


def dequeue(store: Store, turns: Iterable[str]) -> None:
    update = "UPDATE judge_queue SET text = '', answer = '', provenance = '' WHERE turn = ?"
    store.executemany(update, [(turn,) for turn in turns])


def note_call(store: Store) -> None:
    _update(store, day=day(time.time()), calls=judge_state(store).calls_today + 1)


def note_answer(store: Store, batch: Iterable[Queued]) -> None:
    dequeue(store, (one.said.turn for one in batch))
    _update(store, failures=0, error="")


def note_failure(store: Store, batch: Iterable[Queued], error: str) -> None:
    with store.transaction():
        turns = [(one.said.turn,) for one in batch]
        store.executemany("UPDATE judge_queue SET attempts = attempts + 1 WHERE turn = ?", turns)
        _update(store, failures=judge_state(store).failures + 1, failed_at=time.time(), error=error)


def _update(store: Store, **fields: object) -> None:
    with store.transaction():
        store.prefer(EVERYWHERE, _PREFERENCE, json.dumps(asdict(judge_state(store)) | fields))

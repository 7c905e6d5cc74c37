"""Whether the judge is on, and how it has fared.

Consent is kept in the store with the model that it was given for. No config file, however it got here, can turn the
judge on or point it elsewhere.
"""

from __future__ import annotations

import json
import time
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from dangbu.home.config import Config, load_config
from dangbu.language.quoting import day
from dangbu.memory.corrections import EVERYWHERE
from dangbu.memory.store import Store, read_store

if TYPE_CHECKING:
    from dangbu.models.responder import Responder

_PREFERENCE = "judge"


@dataclass(slots=True)
class Switch:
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


def read_switch(store: Store) -> Switch:
    return Switch(**json.loads(store.preference(EVERYWHERE, _PREFERENCE) or "{}"))


def update_switch(store: Store, **fields: object) -> None:
    with store.transaction():
        store.prefer(EVERYWHERE, _PREFERENCE, json.dumps(asdict(read_switch(store)) | fields))


def turn_on(store: Store, model: str) -> None:
    with store.transaction():
        update_switch(store, model=model, since=read_switch(store).since or time.time(), failures=0, error="")


def turn_off(store: Store) -> None:
    """What was waiting is deleted, and an answer that is on its way is thrown away."""
    with store.transaction():
        update_switch(store, model="", since=0, failures=0, error="")
        store.execute("DELETE FROM judge_queue")
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def daily_calls(config: Config) -> int:
    return config.integer("judge.dailyCalls", 20)


def judge_in_use() -> Responder | None:
    """The model that the user agreed to, or None. Nothing is created or stored."""
    from dangbu.models.naming import responder_named

    if (store := read_store()) is None:
        return None
    with store:
        model = read_switch(store).model
    return responder_named(model, load_config()) if model else None

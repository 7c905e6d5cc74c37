"""The messages that wait for the judge. A judged one leaves a row without words, so that it is sent only once."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from dangbu.home.hosts import HOSTS
from dangbu.language.clauses import without_last_sentence
from dangbu.language.secrets import redact
from dangbu.memory.judge.switch import read_switch
from dangbu.memory.keeping import LONGEST_QUOTE, Provenance, short_request
from dangbu.memory.store import Store

if TYPE_CHECKING:
    from dangbu.memory.hearing import Heard

_SHORTEST_MESSAGE = 8  # In bytes, which is fair to both languages: "go on" and "응 해" correct nothing.


@dataclass(frozen=True, slots=True)
class Waiting:
    said: Provenance
    text: str
    answer: str


def enqueue(store: Store, heard: Heard, said: Provenance) -> None:
    """Only what a person typed to a coding agent since they turned the judge on. Chat stays with its own server."""
    switch = read_switch(store)
    if not switch.model or said.said_at < switch.since or said.unattended or said.host not in HOSTS:
        return
    if heard.withdraws:
        mark_judged(store, [one.turn for one in heard.withdraws])
        return
    text = redact(heard.text if len(heard.text) < LONGEST_QUOTE else without_last_sentence(heard.text)).strip()
    if len(text.encode()) >= _SHORTEST_MESSAGE:
        provenance = json.dumps(asdict(replace(said, request=short_request(said.request))), ensure_ascii=False)
        row = (said.turn, said.project, said.said_at, text, redact(heard.answer), provenance)
        store.execute("INSERT OR IGNORE INTO judge_queue VALUES (?, ?, ?, ?, ?, ?, 0)", row)


def waiting(store: Store) -> list[Waiting]:
    """Oldest first; but those that were in a failed call go last, so that one of them cannot hold up the rest."""
    rows = store.execute("SELECT provenance, text, answer FROM judge_queue WHERE text != '' ORDER BY attempts, said_at")
    return [Waiting(Provenance(**json.loads(said)), text, answer) for said, text, answer in rows]


def mark_judged(store: Store, turns: Iterable[str]) -> None:
    update = "UPDATE judge_queue SET text = '', answer = '', provenance = '' WHERE turn = ?"
    store.executemany(update, [(turn,) for turn in turns])


def mark_failed(store: Store, turns: Iterable[str]) -> None:
    store.executemany("UPDATE judge_queue SET attempts = attempts + 1 WHERE turn = ?", [(turn,) for turn in turns])

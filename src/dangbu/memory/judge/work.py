"""Sending the queue to the judge, a batch at a time, and keeping what it finds."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.language.quoting import day
from dangbu.language.reversals import reverses
from dangbu.memory import keeping
from dangbu.memory.capture import Outcome, keep
from dangbu.memory.corrections import Correction, select
from dangbu.memory.judge import queue
from dangbu.memory.judge.queue import Waiting
from dangbu.memory.judge.switch import Switch, daily_calls, read_switch, update_switch
from dangbu.memory.judge.verdicts import BATCH, Case, Verdict, ask_judge, overlap
from dangbu.memory.keeping import Provenance
from dangbu.memory.locking import BusyError, alone
from dangbu.memory.pausing import is_off
from dangbu.memory.store import Store

_LONGEST_WAIT = 20 * 60  # For a batch to fill.
_BATCH_BYTES = 9000  # With the instructions and the answer, inside a local model's 4,096 tokens.
_FIRST_PAUSE, _LONGEST_PAUSE = 5 * 60, 6 * 3600  # After a failure; it doubles each time.


@dataclass(slots=True)
class Sitting:
    """What one run of the judge did."""

    messages: int = 0
    outcomes: list[Outcome] = field(default_factory=list)
    error: DangbuError | None = None


def judge_when_due(store: Store, *, session_ended: bool) -> Sitting:
    """The detached run after a turn. Mostly nothing is due."""
    switch = read_switch(store)
    if not switch.model or time.time() < next_try(switch):
        return Sitting()
    pending = queue.waiting(store)
    overdue = any(one.said.said_at < time.time() - _LONGEST_WAIT for one in pending)
    return judge_now(store) if pending and (session_ended or overdue or len(pending) >= BATCH) else Sitting()


def judge_now(store: Store) -> Sitting:
    """Until nothing waits, a call fails or the day's calls are used up. Nothing, if another judge is at work."""
    sitting, config = Sitting(), load_config()
    with suppress(BusyError), alone("judge", patience=0):
        while not sitting.error and (claimed := _claim(store, config)):
            model, batch = claimed
            try:
                verdicts = _ask(model, batch, config)
            except DangbuError as error:
                english = f"The judge's messages are kept for later. {error}"
                sitting.error = DangbuError(tr(english, f"판정할 메시지는 보관했다가 다시 보냅니다. {error}"))
                _note_failure(store, batch, error)
            else:
                sitting.messages += len(batch)
                sitting.outcomes += _take_in(store, batch, verdicts)
    return sitting


def next_try(switch: Switch) -> float:
    if not switch.failures:
        return 0
    return switch.failed_at + min(_FIRST_PAUSE << (switch.failures - 1), _LONGEST_PAUSE)


def _claim(store: Store, config: Config) -> tuple[str, list[Waiting]] | None:
    """The model and its next batch. The call is counted before it is made, so that a crash cannot beat the cap."""
    with store.transaction():
        switch, pending = read_switch(store), queue.waiting(store)
        is_learning = not is_off() and config.flag("memory.capture", True)
        if not (switch.model and pending and is_learning and switch.calls_today < daily_calls(config)):
            return None
        update_switch(store, day=day(time.time()), calls=switch.calls_today + 1)
    # Each failure halves the batch, in case it was too much for the model.
    batch, room = pending[:1], _BATCH_BYTES >> switch.failures
    for one in pending[1 : BATCH >> switch.failures]:
        if sum(len(f"{each.text}{each.answer}".encode()) for each in [*batch, one]) > room:
            break
        batch.append(one)
    return switch.model, sorted(batch, key=lambda one: one.said.said_at)


def _ask(model: str, batch: list[Waiting], config: Config) -> list[list[Verdict]]:
    from dangbu.models.naming import responder_named

    cases = [Case(one.text, one.answer) for one in batch]
    return ask_judge(responder_named(model, config), cases, config.integer("judge.timeout", 120))


def _note_failure(store: Store, batch: list[Waiting], error: DangbuError) -> None:
    with store.transaction():
        queue.mark_failed(store, (one.said.turn for one in batch))
        update_switch(store, failures=read_switch(store).failures + 1, failed_at=time.time(), error=str(error))


def _take_in(store: Store, batch: list[Waiting], verdicts: list[list[Verdict]]) -> list[Outcome]:
    """A message that left the queue during the call was forgotten or withdrawn, and its verdicts go with it."""
    with store.transaction():
        pending = queue.waiting(store)
        outcomes = [
            _keep(store, verdict, one.said)
            for one, found in zip(batch, verdicts, strict=True)
            for verdict in found
            if one in pending and not _was_lifted(verdict, one.said, pending)
        ]
        queue.mark_judged(store, (one.said.turn for one in batch))
        update_switch(store, failures=0, error="")
    return [outcome for outcome in outcomes if outcome]


def _was_lifted(verdict: Verdict, said: Provenance, pending: list[Waiting]) -> bool:
    """The learner read the later messages before this habit existed, so it had nothing to retire."""
    later = (one for one in pending if one.said.project == said.project and one.said.said_at > said.said_at)
    return verdict.kind == "standing" and any(reverses(one.text, verdict.quote) for one in later)


def _keep(store: Store, verdict: Verdict, said: Provenance) -> Outcome | None:
    known = _detected(store, verdict.quote, said)
    if known and verdict.kind == "task":
        # Where the two disagree the user decides, in `review`. The judge never deletes.
        is_a_guess = known.source == "detector" and known.times == 1 and not (known.reviewed_at or known.enforcement)
        kind = "candidate" if known.kind == "standing" and is_a_guess else known.kind
        keeping.revise(store, known, kind=kind, category=verdict.category)
        return None
    if known and known.kind == "task":
        store.execute("DELETE FROM corrections WHERE id = ?", (known.id,))
    quote = known.quote if known and known.kind != "task" else verdict.quote
    if outcome := keep(store, quote, verdict.kind, said, source="judge"):
        keeping.revise(store, outcome.correction, category=verdict.category)
    return outcome


def _detected(store: Store, quote: str, said: Provenance) -> Correction | None:
    """The record that dangbu's own detector made of these words in this message."""
    sighted = store.execute("SELECT correction, quote FROM sightings WHERE turn = ?", (said.turn,)).fetchall()
    same = (select(store, "WHERE id = ?", (record_id,)) for record_id, words in sighted if overlap(quote, words))
    return next((found[0] for found in same if found), None)

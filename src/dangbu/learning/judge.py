"""The opt-in judge, a model that finds the habits which sentence form does not reveal: when it runs, and what is kept.

`decide` queues the messages, and `verdicts` has what the model is asked.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.language.reversals import reverses
from dangbu.learning.decide import Decision, keep
from dangbu.learning.lock import BusyError, alone
from dangbu.learning.verdicts import BATCH, Verdict, ask_judge, overlap
from dangbu.live.pause import is_learning
from dangbu.models.naming import responder_named
from dangbu.models.responder import Responder
from dangbu.store import changes, judge_queue, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store, read_store
from dangbu.store.judge_queue import JudgeState, Queued, judge_state

_LONGEST_WAIT = 20 * 60  # For a batch to fill.
_BATCH_BYTES = 9000  # With the instructions and the answer, inside a local model's 4,096 tokens.
_FIRST_PAUSE, _LONGEST_PAUSE = 5 * 60, 6 * 3600  # After a failure; it doubles each time.


@dataclass(slots=True)
class Judged:
    """What one run of the judge did."""

    messages: int = 0
    decisions: list[Decision] = field(default_factory=list)
    error: DangbuError | None = None


def judge_when_due(store: Store, *, session_ended: bool) -> Judged:
    """After a turn. Mostly nothing is due."""
    if time.time() < next_try(judge_state(store)):
        return Judged()
    waiting = judge_queue.waiting(store)
    overdue = any(one.said.said_at < time.time() - _LONGEST_WAIT for one in waiting)
    return judge_now(store) if waiting and (session_ended or overdue or len(waiting) >= BATCH) else Judged()


def judge_now(store: Store) -> Judged:
    """Until nothing waits, a call fails or the day's calls are used up. Nothing, if another judge is at work."""
    judged, config = Judged(), load_config()
    with suppress(BusyError), alone("judge", patience=0):
        while not judged.error and (claimed := _claim(store, config)):
            model, batch = claimed
            try:
                messages, timeout = [(one.text, one.answer) for one in batch], config.integer("judge.timeout", 120)
                verdicts = ask_judge(responder_named(model, config), messages, timeout)
            except DangbuError as error:
                english = f"The judge's messages are kept for later. {error}"
                judged.error = DangbuError(tr(english, f"판정할 메시지는 보관했다가 다시 보냅니다. {error}"))
                judge_queue.note_failure(store, batch, str(error))
            else:
                judged.messages += len(batch)
                judged.decisions += _keep_all(store, batch, verdicts)
    return judged


def judge_in_use() -> Responder | None:
    """The model that the user agreed to, or None. Nothing is created or stored."""
    if (store := read_store()) is None:
        return None
    with store:
        model = judge_state(store).model
    return responder_named(model, load_config()) if model else None


def daily_calls(config: Config) -> int:
    return config.integer("judge.dailyCalls", 20)


def next_try(state: JudgeState) -> float:
    return state.failed_at + min(_FIRST_PAUSE << (state.failures - 1), _LONGEST_PAUSE) if state.failures else 0


def _claim(store: Store, config: Config) -> tuple[str, list[Queued]] | None:
    """The model and its next batch. The call is counted before it is made, so that a crash cannot beat the cap."""
    with store.transaction():
        state, waiting = judge_state(store), judge_queue.waiting(store)
        if not (state.model and waiting and is_learning() and state.calls_today < daily_calls(config)):
            return None
        judge_queue.note_call(store)
    # Each failure halves the batch, in case it was too much for the model.
    batch, room = waiting[:1], _BATCH_BYTES >> state.failures
    for one in waiting[1 : BATCH >> state.failures]:
        if sum(len(f"{each.text}{each.answer}".encode()) for each in [*batch, one]) > room:
            break
        batch.append(one)
    return state.model, sorted(batch, key=lambda one: one.said.said_at)


def _keep_all(store: Store, batch: list[Queued], verdicts: list[list[Verdict]]) -> list[Decision]:
    """A message that left the queue during the call was forgotten or taken back, and its verdicts go with it."""
    with store.transaction():
        waiting = judge_queue.waiting(store)
        decisions = [
            _keep(store, verdict, one.said)
            for one, found in zip(batch, verdicts, strict=True)
            for verdict in found
            if one in waiting and not _is_reversed(verdict, one.said, waiting)
        ]
        judge_queue.note_answer(store, batch)
    return [decision for decision in decisions if decision]


def _is_reversed(verdict: Verdict, said: Provenance, waiting: list[Queued]) -> bool:
    """The later messages were decided on before this habit existed, so they had nothing to retire."""
    later = (one for one in waiting if one.said.project == said.project and one.said.said_at > said.said_at)
    return verdict.kind == "standing" and any(reverses(one.text, verdict.quote) for one in later)


def _keep(store: Store, verdict: Verdict, said: Provenance) -> Decision | None:
    detected = (one.record for one in records.sightings_in_turn(store, said.turn) if overlap(verdict.quote, one.quote))
    known = next(iter(records.with_ids(store, detected)), None)
    if known and verdict.kind == "task":
        # Where the judge and the detector disagree the user decides, in `review`. The judge never deletes.
        is_a_guess = known.source == "detector" and known.times == 1 and not (known.reviewed_at or known.enforcement)
        if known.kind == "standing" and is_a_guess:
            changes.set_kind(store, known, "candidate")
        changes.categorize(store, known, verdict.category)
        return None
    if known and known.kind == "task":
        changes.delete(store, known)
    quote = known.quote if known and known.kind != "task" else verdict.quote
    if decision := keep(store, quote, verdict.kind, said, source="judge"):
        changes.categorize(store, decision.record, verdict.category)
    return decision

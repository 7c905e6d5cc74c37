"""The judge, a model that decides which of the user's words are habits: who gets which message, and when.

`decide` queues the messages, `judge_request` asks, and `verdicts` acts on the answer. `judge_history` reads
the past.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.learning.decide import Decision
from dangbu.learning.judge_request import SentMessage, ask_judge, call_line, short_form
from dangbu.learning.messages import Message
from dangbu.learning.verdicts import apply_verdicts
from dangbu.live.pause import is_learning
from dangbu.models.naming import responder_named
from dangbu.models.programs import PROGRAMS
from dangbu.models.responder import Responder
from dangbu.store import judge_queue, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.judge_queue import HOSTS_OWN, Failure, Queued, judge_state
from dangbu.store.progress import BusyError, alone
from dangbu.store.records import Record, call_from_json

_Said = TypeVar("_Said", Queued, Message)

BYTES_A_TOKEN = 2.5
_LARGEST_BATCH = 60
_MOST_BYTES = 64_000  # Of a request's lines. A quarter is for the habits.
_OTHER_TOKENS = 1600  # The instructions and the answer take that much of a small window.
_LINE_BYTES, _CALL_BYTES = 40, 200
_FIRST_PAUSE, _LONGEST_PAUSE = 5 * 60, 6 * 3600  # After a failure; it doubles each time.


class JudgeError(DangbuError):
    """Messages were left waiting. The user hears of each `cause` once a day."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(slots=True)
class Judged:
    """What one run of the judge did."""

    messages: int = 0
    calls: int = 0
    decisions: list[Decision] = field(default_factory=list)
    said_again: list[Provenance] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_capped: bool = False

    def trouble(self) -> JudgeError | None:
        kept = tr(
            "The judge's messages are kept for later, and what may be a habit stays a candidate (`dangbu review`).",
            "판정할 메시지는 보관했다가 다시 보내고, 그동안 습관일 수 있는 말은 후보로 둡니다(`dangbu review`).",
        )
        if self.errors:
            return JudgeError("judge-failed", f"{kept} {' '.join(dict.fromkeys(self.errors))}")
        return JudgeError("judge-capped", f"{kept} {calls_used_up()}") if self.is_capped else None


def calls_used_up() -> str:
    return tr("Today's calls are used up (judge.dailyCalls).", "오늘 호출 한도(judge.dailyCalls)를 다 썼습니다.")


def call_timeout(config: Config) -> int:
    return config.integer("judge.timeout", 120)


class Judges:
    """Who judges which message: the model that the user named, or the command of the host to which it was typed."""

    def __init__(self, model: str, config: Config, started_by: str = "") -> None:
        """`started_by` is the host whose hook started this process; empty if the user did."""
        self.model = model
        self.config = config
        self.started_by = started_by
        self.missing: dict[str, str] = {}  # By host, why its judge cannot be run.
        self._known: dict[tuple[str, ...], Responder | None] = {}

    def share_out(self, messages: Iterable[_Said]) -> dict[Responder, list[_Said]]:
        """A message is left out if it is not sure to reach a provider that has seen it."""
        by_recipient: dict[str, tuple[Responder, list[_Said]]] = {}
        for message in messages:
            if judge := self._judge_of(message.said):
                by_recipient.setdefault(judge.recipient, (judge, []))[1].append(message)
        return dict(by_recipient.values())

    def _judge_of(self, said: Provenance) -> Responder | None:
        key = (said.host, said.provider, said.model, said.route) if self.model == HOSTS_OWN else ()
        if key not in self._known:
            try:
                self._known[key] = self._own_judge(said) if key else responder_named(self.model, self.config)
            except DangbuError as error:
                self._known[key], self.missing[self.started_by or said.host] = None, str(error)
        return self._known[key]

    def _own_judge(self, said: Provenance) -> Responder | None:
        """The host's own command, if this environment points it where the message's session did (`route_here`).

        A message that no hook brought in has no route, and is sent only at the user's command.
        """
        program, same_route = PROGRAMS[HOSTS[said.host].program], said.route == judge_queue.route_here(said.host)
        may_go = same_route and self.started_by in ("", said.host) if said.route else not self.started_by
        if may_go and program.reaches(said.provider, said.model, same_route=same_route):
            return program.like_session(said.provider, said.model)
        return None


@dataclass(slots=True)
class Judging:
    """One judge at work on its share of the messages."""

    judges: Judges
    judge: Responder
    share: list[Queued]
    judged: Judged
    sees_context: bool
    is_wanted: Callable[[Store, Queued], bool]  # Asked again after the call, as the user may have taken a message back.

    def send(self, store: Store, batch: list[Queued], others: list[Queued]) -> None:
        habits = self._habits(store, batch) if self.sees_context else []
        messages = [
            _in_context(store, one) if self.sees_context else SentMessage(one.text, one.answer) for one in batch
        ]
        self.judged.calls += 1
        verdicts = ask_judge(self.judge, messages, [one.quote for one in habits], call_timeout(self.judges.config))
        with store.transaction():
            kept = [(at, one, verdicts[at]) for at, one in enumerate(batch) if self.is_wanted(store, one)]
            applied = apply_verdicts(store, kept, habits, others)
            judge_queue.mark_done(store, (one.said for _, one, _ in kept))
        self.judged.messages += len(batch)
        self.judged.decisions += applied.decisions
        self.judged.said_again += applied.said_again

    def _habits(self, store: Store, batch: list[Queued]) -> list[Record]:
        """As many of the project's as fit, chosen strongest first. Guesses that have yet to be judged are left out."""
        first, last, sessions = batch[0].said, batch[-1].said, {one.said.session for one in self.share}
        shown, room = [], _room(self.judge) // 4
        for habit in records.of_project(store, first.project, records.LASTING_KINDS):
            was_pinned = habit.learned_at <= last.said_at and habit.only_host in ("", last.host)
            may_be_seen = self.judges.model != HOSTS_OWN or was_pinned or habit.session in sessions
            if habit.is_in_force and may_be_seen and not (habit.is_guess and habit.said_at >= first.said_at):
                room -= len(short_form(habit.quote).encode()) + _LINE_BYTES
                if room < 0:
                    break
                shown.append(habit)
        return sorted(shown, key=lambda one: (one.said_at, one.quote))


def _in_context(store: Store, message: Queued) -> SentMessage:
    said = message.said
    found = records.sightings_in_turn(store, said.turn)
    elsewhere = {one.session for it in found for one in records.sightings_of_words(store, (it.fingerprint,) * 2)}
    call = call_line(call_from_json(said.call), said.project)
    return SentMessage(message.text, message.answer, call, len(elsewhere - {said.session}))


def first_batch(messages: list[Queued], judge: Responder, failures: int = 0) -> list[Queued]:
    """From the first message's project. Each failure halves it, in case it was too much for the model."""
    batch: list[Queued] = []
    room = (_room(judge) * 3 // 4) >> failures
    for one in (one for one in messages if one.said.project == messages[0].said.project):
        room -= len(f"{one.text}{one.answer}{one.said.call[:_CALL_BYTES]}".encode()) + _LINE_BYTES
        if batch and (room < 0 or len(batch) >= _LARGEST_BATCH >> failures):
            break
        batch.append(one)
    return sorted(batch, key=lambda one: one.said.said_at)


def _room(judge: Responder) -> int:
    if judge.window is None:
        return _MOST_BYTES
    return min(_MOST_BYTES, int((judge.window - _OTHER_TOKENS) * BYTES_A_TOKEN))


# What the user types from day to day.


def judge_waiting(store: Store, started_by: str = "", patience: float = 0) -> Judged:
    """Until nothing waits, a call fails or the day's calls are used up.

    When `started_by` a hook, a judge that failed lately is left alone. Another run is waited for with `patience`.
    """
    judged, config = Judged(), load_config()
    with suppress(BusyError), alone("judge", patience):
        state = judge_state(store)
        judges = Judges(state.model, config, started_by)
        for judge, share in judges.share_out(waiting := judge_queue.waiting(store)).items():
            _judge_share(store, Judging(judges, judge, share, judged, state.sees_context, judge_queue.is_waiting))
        for host, error in judges.missing.items():
            if stuck := [one for one in waiting if one.said.host == host]:
                _note_failure(store, stuck, error, judged)
    return judged


def next_try(failure: Failure) -> float:
    return failure.at + min(_FIRST_PAUSE << (failure.in_a_row - 1), _LONGEST_PAUSE) if failure.in_a_row else 0


def _judge_share(store: Store, run: Judging) -> None:
    while left := [one for one in run.share if run.is_wanted(store, one)]:
        state = judge_state(store)
        failure = state.failing.get(left[0].said.host, Failure())
        if not is_learning() or (run.judges.started_by and time.time() < next_try(failure)):
            return
        if state.calls_today >= state.daily_cap(run.judges.config):
            run.judged.is_capped = True
            return
        batch = first_batch(left, run.judge, failure.in_a_row)
        judge_queue.note_call(store)  # Before it is made, so that a crash cannot beat the cap.
        try:
            run.send(store, batch, others=judge_queue.waiting(store))
        except DangbuError as error:
            _note_failure(store, batch, str(error), run.judged)
            return
        judge_queue.note_success(store, (one.said.host for one in batch))


def _note_failure(store: Store, batch: list[Queued], error: str, judged: Judged) -> None:
    judge_queue.note_failure(store, batch, error)
    judged.errors.append(error)

"""Having the judge's model write checks for rules: which rules go, to whom, and in how many calls.

`check_request` asks, and `check_trial` tests what comes back.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dangbu.guards.compiler import LONGEST_RULE
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.learning.check_request import Rule, ask_for_checks
from dangbu.learning.check_trial import tested
from dangbu.learning.judge import BYTES_A_TOKEN, call_timeout, calls_used_up, next_try
from dangbu.learning.judge_request import call_line
from dangbu.live.pause import is_off
from dangbu.models.naming import responder_named
from dangbu.models.responder import Responder
from dangbu.store import changes, judge_queue, records
from dangbu.store.database import Store
from dangbu.store.enforcement import (
    checks_in,
    checks_json,
    earlier_guards,
    guards_of,
    stop_the_same,
    written_guards,
)
from dangbu.store.judge_queue import HOSTS_OWN, Failure, JudgeState, judge_state
from dangbu.store.progress import BusyError, alone
from dangbu.store.records import Record

if TYPE_CHECKING:
    from dangbu.store.enforcement import Standing

_LARGEST_BATCH = 25  # Should every rule get a check, the answer must still come in time.
_MOST_CHECKS = 8  # Of one rule.
_AT_ONCE = 4
_OTHER_TOKENS, _ANSWER_TOKENS = 1700, 150  # The instructions; the checks of one rule.
_FAILING = "checks"  # The key of the check writer's failures in `JudgeState.failing`, beside the hosts' names.


@dataclass(slots=True)
class Written:
    """Each rule's checks as the store keeps them, or empty if the model was not asked. `trouble` says why not."""

    checks: list[str]
    trouble: str = ""


def write_checks(store: Store, rules: Sequence[Rule], on_read: Callable[[], None] = lambda: None) -> Written:
    """Waits for the model, so call it outside a transaction. With the judge off it does nothing.

    `on_read` is called for each rule that the model has read.
    """
    written, state = Written([""] * len(rules)), judge_state(store)
    if not (state.model and rules):
        return written
    if is_off(project_of(os.getcwd())):
        written.trouble = tr("dangbu is paused, so nothing was sent.", "dangbu가 멈춰 있어 아무것도 보내지 않았습니다.")
        return written
    if not state.check_writer:
        english = "You agreed to the judge before it wrote checks. To let it: dangbu judge on"
        korean = "검사 작성 기능이 생기기 전에 동의하셨습니다. 판정 모델에게 맡기려면: dangbu judge on"
        written.trouble = f"{tr(english, korean)} {state.model}"
        return written
    try:
        _write(store, rules, responder_named(state.check_writer, load_config()), written, on_read)
    except DangbuError as error:
        judge_queue.note_failing(store, [_FAILING], str(error))
        written.trouble = str(error)
    return written


def wants_checks(record: Record) -> bool:
    """The user has not said what it stops, and no model's check holds for it or is on offer."""
    is_written = checks_in(record.checks) or checks_in(record.checks, "proposed")
    return not (record.file or record.stated or is_written or earlier_guards(record, "kept") is not None)


def write_for_records(
    store: Store, found: Sequence[Record], standing: Standing = "accepted"
) -> tuple[list[Record], str]:
    """The records as they are afterwards, and the trouble, if any."""
    state = judge_state(store)
    asked = [one for one in found if wants_checks(one) and _may_see(state, one.only_host)]
    written = write_checks(store, [_rule_of(one, state) for one in asked])
    changed = {
        one.id: changes.set_checks(store, one, checks_json(checks_in(checks), standing))
        for one, checks in zip(asked, written.checks, strict=True)
        if checks
    }
    return [changed.get(one.id, one) for one in found], written.trouble


def propose_checks(store: Store, project: str, *, at_once: bool = False) -> tuple[list[Record], str]:
    """Have checks proposed for the rules in force that no model has read.

    Returns the rules that would then stop something else, and the trouble, if any.
    Unless the user wants it `at_once`, a model that failed lately is left alone.
    """
    state = judge_state(store)
    if not at_once and time.time() < next_try(state.failing.get(_FAILING, Failure())):
        return [], ""
    with suppress(BusyError), alone("checks", 0):
        found = records.of_project(store, project, records.LASTING_KINDS)
        due = [it for it in found if it.is_in_force and not (it.checks or it.is_guess or it.enforcement == "advice")]
        read, trouble = write_for_records(store, sorted(due, key=lambda one: one.quote), "proposed")
        return [one for one in read if checks_in(one.checks, "proposed") and _would_change(one)], trouble
    return [], ""


def _would_change(record: Record) -> bool:
    guards = guards_of(record)
    return not stop_the_same(guards, written_guards(record.checks, guards, "proposed"))


def _may_see(state: JudgeState, host: str) -> bool:
    """Whether the check writer may see what belongs to this host alone. No host's command sees another's."""
    is_its_own = host in HOSTS and HOSTS[host].program == state.check_writer.partition(":")[0]
    return state.model != HOSTS_OWN or not host or is_its_own


def _rule_of(record: Record, state: JudgeState) -> Rule:
    call = record.tool_call if _may_see(state, record.host) else None
    leads = ["Forbidden"] if record.kind == "forbidden" else []
    return Rule(record.quote, leads, call=call_line(call, record.project))


def _write(
    store: Store, rules: Sequence[Rule], writer: Responder, written: Written, on_read: Callable[[], None]
) -> None:
    config, at_once = load_config(), 1 if writer.is_local else _AT_ONCE
    failures = judge_state(store).failing.get(_FAILING, Failure()).in_a_row
    batches, timeout = list(_batches(rules, writer, failures)), call_timeout(config)
    while batches and (state := judge_state(store)).check_writer:
        if (left := state.daily_cap(config) - state.calls_today) <= 0:
            written.trouble = calls_used_up()
            return
        sent, batches = batches[: min(at_once, left)], batches[min(at_once, left) :]
        for _ in sent:
            judge_queue.note_call(store)  # Before it is made, so that a crash cannot beat the cap.
        with ThreadPoolExecutor(at_once) as pool:
            answers = [pool.submit(ask_for_checks, writer, [rules[at] for at in batch], timeout) for batch in sent]
        # Those that came are kept before a failure is raised.
        for batch, answer in sorted(zip(sent, answers, strict=True), key=lambda pair: bool(pair[1].exception())):
            for at, checks in zip(batch, answer.result(), strict=True):
                written.checks[at] = checks_json(list(filter(None, map(tested, checks[:_MOST_CHECKS]))))
                on_read()
        judge_queue.note_success(store, [_FAILING])


def _batches(rules: Sequence[Rule], writer: Responder, failures: int) -> Iterator[list[int]]:
    """The rules' positions. Each failure halves a batch, in case it was too much for the model."""
    room = writer.window - _OTHER_TOKENS if writer.window else float("inf")
    batch: list[int] = []
    tokens = 0.0
    for at, rule in enumerate(rules):
        if len(rule.text) > LONGEST_RULE:
            continue
        needed = len(rule.line(at).encode()) / BYTES_A_TOKEN + _ANSWER_TOKENS
        if batch and (tokens + needed > room or len(batch) >= _LARGEST_BATCH >> min(failures, 2)):
            yield batch
            batch, tokens = [], 0
        batch, tokens = [*batch, at], tokens + needed
    if batch:
        yield batch

"""Adopting: the check that each line of the instruction files is offered, and what the user's ticks do."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from dangbu.guards.compiler import LONGEST_RULE, compile_adopted
from dangbu.guards.guard import Guard
from dangbu.language.secrets import redact
from dangbu.learning.check_request import Rule
from dangbu.learning.checks import write_checks
from dangbu.learning.instruction_files import (
    NAMES,
    InstructionLine,
    Instructions,
    find_files,
    folders_left_out,
    read_files,
)
from dangbu.learning.past_calls import PastStops, try_on_history
from dangbu.store import adopted
from dangbu.store.database import open_store, scratch_copy
from dangbu.store.enforcement import possible_guards, stop_the_same, written_guards
from dangbu.store.judge_queue import judge_state
from dangbu.store.records import Record

_MANY_STOPS = 10  # A rule is seldom broken so often. More likely its check takes in everyday work.
_LINES_BETWEEN_SAVES = 100

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]  # From a number of steps, to what takes one.


@dataclass(slots=True, eq=False)
class Offer:
    """A line and a check for it. An adopted line keeps its check, so another one for it is an offer of its own."""

    line: InstructionLine
    guards: list[Guard]
    state: Literal["new", "adopted", "replacement", "declined"]
    record: Record | None = None
    past: PastStops | None = None  # None if a call alone cannot break it, or there is no history.

    @property
    def stops_many(self) -> bool:
        return bool(self.past and self.past.count >= _MANY_STOPS)

    @property
    def starts_ticked(self) -> bool:
        return self.state == "adopted" or (self.state == "new" and not self.stops_many)


@dataclass(slots=True)
class Proposal:
    project: str
    watched: list[str]  # The files that hooks are to watch, once the user has answered.
    left_alone: set[str]  # The project's other files, where the user named some.
    found: Instructions
    offers: list[Offer]
    advice: list[InstructionLine]
    declined: list[InstructionLine]
    gone: list[Record]  # Adopted, and in none of the files now.
    past_calls: int
    trouble: str  # Why the judge's model did not write every check.


def propose(project: str, top: str, named: Sequence[str], progress: Progress, *, declined_too: bool) -> Proposal:
    """For the files named, or else for all. Nothing takes effect."""
    with scratch_copy() as store:
        watched, seen = adopted.watched_files(store, project), adopted.seen_lines(store, project)
        records = {one.fingerprint: one for one in adopted.adopted_lines(store, project)}
    present = find_files(top)
    files = list(named) or present + watched
    found = read_files(top, files)
    found.skipped |= {} if named else folders_left_out(top)
    declined = [line for key, line in found.lines.items() if seen.get(key) and not declined_too]
    lines = [line for key, line in found.lines.items() if declined_too or not seen.get(key)]
    written, trouble = _written_checks(project, lines, progress)
    offers, advice = [], []
    for line in lines:
        its = list(_offers_for(line, records.get(line.key), written.get(line.key, ""), seen.get(line.key, False)))
        offers += its
        advice += [] if its else [line]
    offers = _without_repeats(offers, declined)
    trial = try_on_history({at: offer.guards for at, offer in enumerate(offers)}, project)
    for at, stops in trial.stops.items() if trial.calls else ():
        offers[at].past = stops
    gone = [] if named else [one for key, one in records.items() if key not in found.lines]
    # A file that comes later, or by a rename, is noticed too.
    files += [name for name in NAMES if not os.path.lexists(os.path.join(top, name))]
    return Proposal(
        project, files, set(present) - set(files), found, offers, advice, declined, gone, trial.calls, trouble
    )


def settle(proposal: Proposal, ticks: Mapping[Offer, bool], dropped: Sequence[Record] = ()) -> None:
    """Adopt what is ticked and decline what is not. The proposal is brought up to date."""
    project, chosen = proposal.project, {offer.line.key: offer for offer, ticked in ticks.items() if ticked}
    with open_store() as store, store.transaction():
        adopted.watch_files(store, project, proposal.watched)
        adopted.leave_files_alone(store, project, proposal.left_alone)
        adopted.mark_seen(store, project, proposal.found.lines)
        for record in dropped:
            adopted.decline(store, project, record.fingerprint)
            proposal.gone.remove(record)
        for offer in ticks:
            line, offer.record = offer.line, None
            if chosen.get(line.key) is offer:
                offer.record = adopted.adopt(store, project, line.key, line.file, line.text, offer.guards)
            elif line.key not in chosen and offer.state != "replacement":
                adopted.decline(store, project, line.key)
                proposal.declined.append(line)


def _written_checks(project: str, lines: list[InstructionLine], progress: Progress) -> tuple[dict[str, str], str]:
    """By key, and the trouble. An answer is kept even in a dry run: it was paid for, and the next might differ."""
    with scratch_copy() as store:
        written, is_on = adopted.written_checks(store, project), bool(judge_state(store).model)
    due = [line for line in lines if is_on and not written.get(line.key) and len(line.text) <= LONGEST_RULE]
    if not due:
        return written, ""
    with open_store() as store, progress(len(due)) as step:
        for start in range(0, len(due), _LINES_BETWEEN_SAVES):
            asked = due[start : start + _LINES_BETWEEN_SAVES]
            answer = write_checks(store, [Rule(line.text, line.leads, _folder_of(line)) for line in asked], step)
            answered = {line.key: checks for line, checks in zip(asked, answer.checks, strict=True)}
            adopted.keep_checks(store, project, answered)
            written |= answered
            if answer.trouble:
                break
    return written, answer.trouble


def _folder_of(line: InstructionLine) -> str:
    return next((glob.rstrip("/") for glob in line.within if glob.endswith("/")), "")


def _offers_for(line: InstructionLine, record: Record | None, checks: str, is_declined: bool) -> Iterator[Offer]:
    worded = compile_adopted(redact(line.text), [*map(redact, line.leads)]) if len(line.text) <= LONGEST_RULE else []
    has_folder = not line.within or any(glob.endswith(("/", "*")) for glob in line.within)  # `*.py` holds no command.
    guards = [guard for guard in written_guards(checks, worded) if has_folder or guard.kind in ("path", "content")]
    for guard in guards:
        guard.within = list(line.within)
    if record:
        yield Offer(line, possible_guards(record), "adopted", record)
    if guards and not (record and stop_the_same(guards, possible_guards(record))):
        yield Offer(line, guards, "replacement" if record else "declined" if is_declined else "new")


def _without_repeats(offers: list[Offer], declined: list[InstructionLine]) -> list[Offer]:
    """The same words are offered once, though a copy of the file has them under other headings or in a folder."""
    firsts = defaultdict(list)
    for line in declined + [offer.line for offer in sorted(offers, key=lambda one: one.state == "new")]:
        firsts[line.text].append(line)

    def repeats(line: InstructionLine) -> bool:
        earlier = takewhile(lambda one: one is not line, firsts[line.text])
        return any(one.file != line.file and one.within in ((), line.within) for one in earlier)

    return [offer for offer in offers if offer.state != "new" or not repeats(offer.line)]

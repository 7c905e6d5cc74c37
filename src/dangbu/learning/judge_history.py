"""`learn --judge`: the judge reads what was said before it was on, and what the detector alone vouched for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.learning.decide import for_the_judge, is_withheld
from dangbu.learning.judge import Judged, Judges, Judging, first_batch
from dangbu.learning.messages import Message
from dangbu.models.responder import Responder
from dangbu.store import judge_queue, progress, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.judge_queue import Queued

_TRIES = 3  # In a row, each with half the batch.


class HistoryPlan:
    """What each judge has yet to read. It is made before anything is sent, so that the user can be asked."""

    def __init__(self, store: Store, judges: Judges, history: Sequence[Message], *, all_projects: bool) -> None:
        self.judges = judges
        self._was_on = bool(judge_queue.judge_state(store).model)
        taken_back = {said.turn for message in history for said in message.undoes}
        self.history = [it for one in history if one.said.turn not in taken_back and (it := for_the_judge(store, one))]
        unsent = [one for one in self.history if not judge_queue.is_done(store, one.said.turn)]
        projects = None if all_projects else {message.said.project for message in history}
        self._orphans = _orphaned_guesses(store, unsent, self.history, projects)
        unsent = [one for one in (*unsent, *self._orphans) if self.is_wanted(store, one)]
        self.shares = judges.share_out(sorted(unsent, key=lambda one: (one.said.project, one.said.said_at)))
        self.messages = sum(map(len, self.shares.values()))
        self.left_out = len(unsent) - self.messages
        self.calls = {judge: _count_calls(share, judge) for judge, share in self.shares.items()}

    def is_wanted(self, store: Store, message: Queued) -> bool:
        """While a long run goes on, the user may forget, pause, take a message back or turn the judge off."""
        if is_withheld(store, message.said) or (self._was_on and not judge_queue.judge_state(store).model):
            return False
        return not judge_queue.is_done(store, message.said.turn) or message in self._orphans


def judge_history(store: Store, plan: HistoryPlan, on_call: Callable[[], object], *, extends_run: bool) -> Judged:
    """Each answer is kept at once, so a run that is cut short goes on from there.

    The user has agreed to these calls, so the daily cap leaves them out. `learn --undo` takes back what they changed,
    and with `extends_run` what the detector did just before.
    """
    judged = Judged()
    for judge, share in plan.shares.items():
        judging = Judging(plan.judges, judge, share, judged, sees_context=True, is_wanted=plan.is_wanted)
        left, failures = share, 0
        while failures < _TRIES and left:
            batch, earlier = first_batch(left, judge, failures), len(judged.decisions)
            try:
                if wanted := [one for one in batch if plan.is_wanted(store, one)]:
                    judging.send(store, wanted, plan.history)
            except DangbuError as error:
                failures += 1
                if failures == _TRIES:
                    judged.errors.append(str(error))
                continue
            if steps := [(one.change, one.record.id, one.said.turn) for one in judged.decisions[earlier:]]:
                progress.log_last_run(store, steps, anew=not extends_run)
                extends_run = True
            left, failures = left[len(batch) :], 0
            on_call()
    return judged


def _orphaned_guesses(
    store: Store, unsent: list[Queued], history: list[Queued], projects: set[str] | None
) -> list[Queued]:
    """The guesses whose transcripts are gone. Each is sent as a message that holds only its quote."""
    text_of = {one.said.turn: one.text for one in unsent}
    latest = {one.said.project: one.said for one in history}
    orphans = []
    for habit in records.of_project(store, None, ("standing",)):
        if not habit.is_guess or (projects is not None and habit.project not in projects):
            continue
        said = [one for one in records.sightings_of(store, habit) if one.turn and one.host in HOSTS]
        if said and not any(one.quote in text_of.get(one.turn, "") for one in said):
            origin = Provenance(habit.project, said[0].said_at, said[0].host, said[0].session, turn=said[0].turn)
            # Who saw it then is unknown. It has been pinned since, so the project's latest provider has.
            if (last := latest.get(habit.project)) and last.said_at > habit.learned_at:
                origin = replace(origin, host=last.host, provider=last.provider, model=last.model)
            orphans.append(Queued(origin, said[0].quote, ""))
    return orphans


def _count_calls(share: list[Queued], judge: Responder) -> int:
    calls = 0
    for _, of_project in groupby(share, lambda one: one.said.project):
        left = list(of_project)
        while left:
            calls, left = calls + 1, left[len(first_batch(left, judge)) :]
    return calls

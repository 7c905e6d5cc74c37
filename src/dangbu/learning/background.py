"""The process that a hook starts after a turn: it learns, updates the history, then lets the judge work.

The whole transcript is read each time, so on a very large one the notice comes late.

python -m dangbu.learning.background HOST SESSION TRANSCRIPT PROJECT [unattended] [late] [ended]
"""

import os
import sys
import time

from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.project import outermost
from dangbu.learning import notices
from dangbu.learning.decide import Decision
from dangbu.learning.learn import learn
from dangbu.live import health
from dangbu.live.folder import expire
from dangbu.live.pause import is_learning
from dangbu.live.session import SessionState
from dangbu.recall.indexing import update_after_turn
from dangbu.store.activity import flush_notes
from dangbu.store.adopted import watched_files
from dangbu.store.database import open_store, read_store
from dangbu.store.judge_queue import judge_state, route_here, waiting_since
from dangbu.store.progress import BusyError, alone, unread
from dangbu.store.records import with_ids
from dangbu.store.troubles import troubles

_PATIENCE = 120.0
_FIRST_WRITE, _LATE_WRITE = 3.0, 0.5  # Seconds to wait for a host that writes a turn after the hook that ends it.
_ENOUGH_WAITING = 20  # Messages of one session.
_LONGEST_WAIT = 600  # Seconds, for any message.
_LOOK_EVERY = 1.0


def main(host: str, session: str, transcript: str, project: str, *flags: str) -> None:
    try:
        os.environ["DANGBU_HOME"] = state_path()  # It may be relative to the folder that we now leave.
        if not _grows(transcript, -1, _FIRST_WRITE):
            return
        size = os.path.getsize(transcript)
        os.chdir(os.path.dirname(transcript) or os.curdir)  # Windows cannot delete a folder that a process is in.
        decisions = _learn(host, transcript, project, unattended="unattended" in flags)
        if "late" in flags and _grows(transcript, size, _LATE_WRITE):
            decisions += _learn(host, transcript, project, unattended="unattended" in flags)
        _update_history(host, transcript, project)
        _watch_new_files(SessionState(host, session), project)
        # What looks like a habit goes at once, so that the verdict is in before the next session starts.
        if "ended" in flags or any(one.record.kind != "task" for one in decisions) or _is_due(_waiting(session)):
            _judge(host, project)
        _offer_to_the_agent(decisions)
        _propose_checks(project)
        if "ended" not in flags and _comes_due(host, session):
            _judge(host, project)
            _propose_checks(project)
    except BusyError:
        return  # The next turn's process reads on from where the last one stopped.
    except Exception as error:
        _report(error, host, project)


def _report(error: Exception, host: str, project: str) -> None:
    message = health.note_error(host, error)
    # The hooks tell of the store's own troubles, as a full disk would take no notice.
    is_for_hooks = getattr(error, "cause", "") in {trouble.cause for trouble in troubles()}
    if not is_for_hooks and health.is_news(error):
        notices.post_failure(message, project)


def _update_history(host: str, transcript: str, project: str) -> None:
    """Its failure must not keep the judge from working."""
    try:
        update_after_turn(host, transcript)
    except (DangbuError, OSError) as error:
        _report(error, host, project)


def _learn(host: str, transcript: str, project: str, *, unattended: bool) -> list[Decision]:
    decisions = []
    with alone("learner", _PATIENCE), open_store() as store:
        if is_learning():
            new = unread(store, [transcript])
            learned = learn(store, new, project=project, route=route_here(host), unattended=unattended)
            notices.post(store, decisions := learned.decisions)
            notices.post_said_again(learned.said_again)
        flush_notes(store)
        notices.post_upgrade(store)
    expire()
    return decisions


def _watch_new_files(session: SessionState, project: str) -> None:
    """Only where the user has run `adopt`."""
    with open_store() as store:
        if watched_files(store, project) and (place := session.place):
            from dangbu.learning.instruction_files import watch_new_files

            watch_new_files(store, project, outermost(place[1]))


def _judge(host: str, project: str) -> None:
    """Outside the lock on learning, as a model may take minutes."""
    with open_store() as store:
        if not judge_state(store).model:
            return
        from dangbu.learning.judge import judge_waiting

        judged = judge_waiting(store, host, _PATIENCE)
        notices.post(store, judged.decisions)
        notices.post_said_again(judged.said_again)
    if trouble := judged.trouble():
        if judged.errors:
            health.note_error(host, trouble)
        if health.is_news(trouble):
            notices.post_failure(str(trouble), project)


def _propose_checks(project: str) -> None:
    """A failure is for `dangbu judge` to show: the rules go on as they were."""
    with open_store() as store:
        if not (judge_state(store).check_writer and is_learning(project)):
            return
        from dangbu.learning.checks import propose_checks

        notices.post_proposals(propose_checks(store, project)[0], project)


def _offer_to_the_agent(decisions: list[Decision]) -> None:
    """The candidates that no judge has decided on."""
    if decisions:
        with open_store() as store:
            current = with_ids(store, (one.record.id for one in decisions))
        undecided = {one.id for one in current if one.vouched_by == "detector"}
        notices.post_candidates(one for one in decisions if one.record.id in undecided)


def _waiting(session: str) -> list[float]:
    """Since when each of a session's messages has waited for the judge."""
    if (store := read_store(_PATIENCE)) is None:
        return []
    with store:
        return waiting_since(store, session)


def _is_due(times: list[float]) -> bool:
    return len(times) >= _ENOUGH_WAITING or (bool(times) and min(times) + _longest_wait() <= time.time())


def _comes_due(host: str, session: str) -> bool:
    """Wait for it, as many a session never ends. One process waits for each route: its run takes the others' too."""
    if not (times := _waiting(session)) or _is_due(times):
        return False
    deadline = time.monotonic() + _longest_wait()
    with alone(f"timer.{host}.{route_here(host)[:8]}", patience=3 * _LOOK_EVERY):
        while (times := _waiting(session)) and not _is_due(times) and time.monotonic() < deadline:
            time.sleep(_LOOK_EVERY)
    return bool(times)


def _longest_wait() -> int:
    return load_config().integer("judge.wait", _LONGEST_WAIT)


def _grows(transcript: str, size: int, seconds: float) -> bool:
    """Whether the file is larger than that, or soon becomes so."""
    deadline = time.monotonic() + seconds
    while not (os.path.isfile(transcript) and os.path.getsize(transcript) > size):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


if __name__ == "__main__":
    main(*sys.argv[1:])

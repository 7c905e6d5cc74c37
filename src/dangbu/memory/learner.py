"""The learner that a hook starts after a turn.

python -m dangbu.memory.learner HOST TRANSCRIPT PROJECT [unattended] [ended]
"""

import os
import sys
import time
from collections.abc import Iterable

from dangbu.home.config import load_config
from dangbu.home.files import state_path
from dangbu.memory import health, keeping, live, notices, tally
from dangbu.memory.capture import Outcome
from dangbu.memory.judge.switch import read_switch
from dangbu.memory.learning import learn, unread
from dangbu.memory.locking import BusyError, alone
from dangbu.memory.review import other_projects
from dangbu.memory.store import Store, open_store

_PATIENCE = 120.0
_FIRST_WRITE, _LATE_WRITE = 3.0, 0.5  # Seconds. Claude Code may write a turn after its Stop hook has run.


def learn_after_turn(transcript: str, project: str, *, unattended: bool) -> None:
    with alone("learner", _PATIENCE), open_store() as store:
        if load_config().flag("memory.capture", True):
            announce(store, learn(store, unread(store, [transcript]), project=project, unattended=unattended).outcomes)
        tally.file_notes(store)
        keeping.refresh(store)
    live.expire()


def judge_after_turn(*, session_ended: bool) -> None:
    """Outside the learner's lock, as a model may take minutes."""
    with open_store() as store:
        if not read_switch(store).model:
            return
        from dangbu.memory.judge.work import judge_when_due

        sitting = judge_when_due(store, session_ended=session_ended)
        announce(store, sitting.outcomes)
    if sitting.error:
        raise sitting.error


def announce(store: Store, outcomes: Iterable[Outcome]) -> None:
    """Leave a notice for each change that the user should know of."""
    for outcome in outcomes:
        correction, said = outcome.correction, outcome.said
        if outcome.change == "retired" and correction.kind == "standing":
            notices.post("retired", correction, said.project, said.session)
        elif outcome.is_new_habit:
            notices.post("learned", correction, said.project, said.session)
            if other_projects(store, correction):
                notices.post("shared", correction, said.project, said.session)


def _grows(transcript: str, size: int, seconds: float) -> bool:
    """Whether the file is larger than that, or soon becomes so."""
    deadline = time.monotonic() + seconds
    while not (os.path.isfile(transcript) and os.path.getsize(transcript) > size):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def main(host: str, transcript: str, project: str, *flags: str) -> None:
    try:
        os.environ["DANGBU_HOME"] = state_path()  # It may be relative to the folder that we now leave.
        if not _grows(transcript, -1, _FIRST_WRITE):
            return
        size = os.path.getsize(transcript)
        os.chdir(os.path.dirname(transcript) or os.curdir)  # Windows cannot delete a folder that a process is in.
        learn_after_turn(transcript, project, unattended="unattended" in flags)
        if host == "claude-code" and "ended" not in flags and _grows(transcript, size, _LATE_WRITE):
            learn_after_turn(transcript, project, unattended="unattended" in flags)
        judge_after_turn(session_ended="ended" in flags)
    except BusyError:
        return  # The next turn's learner reads on from where the last one stopped.
    except Exception as error:
        message = health.note_error(host, error)
        if health.is_news(error):
            notices.post_failure(message, project)


if __name__ == "__main__":
    main(*sys.argv[1:])

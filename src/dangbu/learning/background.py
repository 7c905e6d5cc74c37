"""The process that a hook starts after a turn: it learns from the transcript, then lets the judge work.

python -m dangbu.learning.background HOST TRANSCRIPT PROJECT [unattended] [late] [ended]
"""

import os
import sys
import time

from dangbu.home.files import state_path
from dangbu.learning import notices
from dangbu.learning.learn import learn
from dangbu.live import health
from dangbu.live.folder import expire
from dangbu.live.pause import is_learning
from dangbu.store.activity import flush_notes
from dangbu.store.changes import reindex_after_upgrade
from dangbu.store.database import open_store
from dangbu.store.judge_queue import judge_state
from dangbu.store.progress import BusyError, alone, unread

_PATIENCE = 120.0
_FIRST_WRITE, _LATE_WRITE = 3.0, 0.5  # Seconds to wait for a host that writes a turn after the hook that ends it.


def main(host: str, transcript: str, project: str, *flags: str) -> None:
    try:
        os.environ["DANGBU_HOME"] = state_path()  # It may be relative to the folder that we now leave.
        if not _grows(transcript, -1, _FIRST_WRITE):
            return
        size = os.path.getsize(transcript)
        os.chdir(os.path.dirname(transcript) or os.curdir)  # Windows cannot delete a folder that a process is in.
        _learn(transcript, project, unattended="unattended" in flags)
        if "late" in flags and _grows(transcript, size, _LATE_WRITE):
            _learn(transcript, project, unattended="unattended" in flags)
        _judge(session_ended="ended" in flags)
    except BusyError:
        return  # The next turn's process reads on from where the last one stopped.
    except Exception as error:
        message = health.note_error(host, error)
        if health.is_news(error):
            notices.post_failure(message, project)


def _learn(transcript: str, project: str, *, unattended: bool) -> None:
    with alone("learner", _PATIENCE), open_store() as store:
        if is_learning():
            learned = learn(store, unread(store, [transcript]), project=project, unattended=unattended)
            notices.post(store, learned.decisions)
            notices.post_said_again(learned.said_again)
            if not judge_state(store).model:
                notices.post_candidates(learned.decisions)
        flush_notes(store)
        reindex_after_upgrade(store)
    expire()


def _judge(*, session_ended: bool) -> None:
    """Outside the lock on learning, as a model may take minutes."""
    with open_store() as store:
        if not judge_state(store).model:
            return
        from dangbu.learning.judge import judge_when_due

        judged = judge_when_due(store, session_ended=session_ended)
        notices.post(store, judged.decisions)
    if judged.error:
        raise judged.error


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

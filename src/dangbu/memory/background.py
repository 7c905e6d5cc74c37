"""The learner that a hook starts after a turn.

python -m dangbu.memory.background HOST TRANSCRIPT PROJECT [unattended]
"""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from dangbu.home.config import load_config
from dangbu.home.files import make_state_folder, state_path
from dangbu.memory import health, live, notices, tally
from dangbu.memory.capture import Outcome
from dangbu.memory.learning import learn, unread
from dangbu.memory.review import other_projects
from dangbu.memory.store import Store, open_store

_PATIENCE = 120.0


def learn_after_turn(transcript: str, project: str, *, unattended: bool) -> None:
    with _alone(), open_store() as store:
        if load_config().flag("memory.capture", True):
            announce(store, learn(store, unread(store, [transcript]), project=project, unattended=unattended).outcomes)
        tally.file_notes(store)
    live.expire()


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


@contextmanager
def _alone() -> Iterator[None]:
    """One learner at a time. SQLite's lock is the one that every system has and that dies with its process."""
    make_state_folder()
    with closing(sqlite3.connect(state_path("learner.lock"), timeout=_PATIENCE, isolation_level=None)) as lock:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


def main(host: str, transcript: str, project: str, *flags: str) -> None:
    try:
        os.chdir(os.path.dirname(transcript) or os.curdir)  # Windows cannot delete a folder that a process is in.
        if hasattr(os, "nice"):
            os.nice(10)
        learn_after_turn(transcript, project, unattended="unattended" in flags)
    except Exception as error:
        message = health.note_error(host, error)
        if health.is_news(error):
            notices.post_failure(message, project)


if __name__ == "__main__":
    main(*sys.argv[1:])

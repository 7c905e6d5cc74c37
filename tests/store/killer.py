"""Kills commands in the middle, and checks what each leaves: `python killer.py HISTORY KILLS`, in an empty home.

A child dies at its Nth step, a step being an SQL statement, forty of SQLite's instructions or a call on a file.
So the moments are seeded, and none is too short to be hit.
"""

import json
import os
import random
import signal
import sys
from itertools import count
from pathlib import Path

from click.testing import CliRunner

from dangbu.cli.main import dangbu
from dangbu.store import database as stores

FILE_CALLS = {"open", "write", "flush", "fsync", "chmod", "replace", "rename", "unlink", "mkdir"}
SETTINGS = Path.home() / ".claude" / "settings.json"
USERS_OWN = {"theme": "dark"}


def run(*arguments):
    return CliRunner().invoke(dangbu, arguments, catch_exceptions=False).stdout


def die_after(steps):
    connect, taken = stores._connect, count()

    def step(*_):
        if next(taken) == steps:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect_watched(*arguments):
        store = connect(*arguments)
        store.set_trace_callback(step)
        store.set_progress_handler(step, 40)
        return store

    stores._connect = connect_watched
    sys.setprofile(lambda _, event, call: event in ("c_call", "c_return") and call.__name__ in FILE_CALLS and step())


def is_killed(arguments, steps):
    if (child := os.fork()) == 0:
        die_after(steps)
        run(*arguments)
        os._exit(0)
    _, status = os.waitpid(child, 0)
    assert os.WIFSIGNALED(status) or status == 0, f"{arguments} failed on what an earlier kill left"
    return os.WIFSIGNALED(status)


def check_what_is_left():
    assert json.loads(SETTINGS.read_bytes()).items() >= USERS_OWN.items()
    if store := stores.read_store():
        with store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert store.execute("PRAGMA foreign_key_check").fetchall() == []
            for table in ("sightings", "terms"):
                assert not store.execute(f"SELECT id FROM corrections EXCEPT SELECT correction FROM {table}").fetchall()


def commands(history):
    """Each is prepared only when its turn comes. The first meets no store, and must create it."""
    for number in count():
        yield "remember", f"extra habit {number}"
        yield "learn", history
        yield "learn", "--undo"
        yield "edit", run("remember", f"draft habit {number}").strip(), f"final habit {number}", "--global"
        yield "forget", run("remember", f"doomed habit {number}").strip()
        yield "install", "claude-code"
        run("install", "claude-code")
        yield "uninstall", "claude-code"
        run("uninstall", "claude-code")


def main(history, wanted):
    SETTINGS.parent.mkdir()
    SETTINGS.write_text(json.dumps(USERS_OWN))
    run("learn", "--dry-run", history)  # So that the children have nothing left to import.
    draw, kills = random.Random(1), 0
    for arguments in commands(history):
        if is_killed(arguments, int(2 ** draw.uniform(2, 7 if "install" in arguments[0] else 9))):
            print(arguments[0], flush=True)
            kills += 1
        check_what_is_left()
        if kills == wanted:
            return


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

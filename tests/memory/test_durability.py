"""Nothing is lost: many processes at once, kills at any moment, a damaged file, and an older release's store."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dangbu.memory.salvage import check_store, salvage
from support.hooks import HostSession, past_session, quotes

# Each child is killed as SQLite is about to run its Nth statement or batch of steps, so no moment is left to luck.
KILLER = """
import os, random, signal, sys
from click.testing import CliRunner
from dangbu.cli.main import dangbu
from dangbu.memory import store as stores

def run(*arguments):
    return CliRunner().invoke(dangbu, arguments, catch_exceptions=False).stdout

def die_after(steps):
    connect, left = stores._connect, [steps]
    def tick(*_):
        left[0] -= 1
        if left[0] < 0:
            os.kill(os.getpid(), signal.SIGKILL)
    def doomed(*arguments):
        store = connect(*arguments)
        store.set_trace_callback(tick)
        store.set_progress_handler(tick, 40)
        return store
    stores._connect = doomed

history, draw, killed = sys.argv[1], random.Random(1), 0
run("learn", "--dry-run", history)
for number in range(2000):
    doomed_id = run("remember", f"doomed habit {number}").strip() if number > 20 and number % 4 == 3 else "none"
    commands = [["remember", f"extra habit {number}"], ["learn", history], ["learn", "--undo"], ["forget", doomed_id]]
    steps = int(2 ** draw.uniform(0, 9))
    if (child := os.fork()) == 0:
        die_after(steps)
        run(*commands[number % 4])
        os._exit(0)
    killed += os.WIFSIGNALED(os.waitpid(child, 0)[1])
    if store := stores.read_store():
        with store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert store.execute("PRAGMA foreign_key_check").fetchall() == []
            unfinished = "SELECT id FROM corrections EXCEPT SELECT correction FROM sightings"
            assert store.execute(unfinished).fetchall() == []
    if killed == 200:
        break
print(killed)
"""


def habit(name):
    return f"Never touch the {name} module."


def test_eight_processes_at_once_lose_nothing(dangbu):
    def work(worker):
        session, name = HostSession(dangbu), f"w{worker}"
        doomed = dangbu("remember", stdin=f"kept by {name}\ndoomed by {name}").split()[1]
        started = session.start()
        dangbu("learn", past_session(dangbu, habit(f"old{name}")))
        dangbu("forget", doomed)
        return started, session.turn(habit(f"new{name}"))

    with ThreadPoolExecutor(8) as pool:
        outputs = list(pool.map(work, range(8)))
    expected = {text for n in range(8) for text in (f"kept by w{n}", habit(f"oldw{n}"), habit(f"neww{n}"))}
    assert set(quotes(dangbu)) == expected
    assert all(f"kept by w{worker}" in started.context for worker, (started, _) in enumerate(outputs))
    assert dangbu.json("status")["last30Days"]["pins"] == 8
    assert not (dangbu.state / "dangbu.log").exists()


@pytest.mark.skipif(not hasattr(os, "fork") or not hasattr(signal, "SIGKILL"), reason="needs fork")
def test_200_kills_leave_a_store_that_opens_whole(dangbu):
    said = [habit(f"part{number}") for number in range(6)]
    history = past_session(dangbu, *said).parent
    done = subprocess.run(
        [sys.executable, "-c", KILLER, history], env=dangbu.env, cwd=dangbu.project, capture_output=True, check=False
    )
    assert done.stdout.split() == [b"200"], done.stderr.decode()
    dangbu("learn", history)
    learned = [record for record in dangbu.json("list") if record["source"] == "detector"]
    assert sorted((record["quote"], record["times"]) for record in learned) == [(quote, 1) for quote in said]
    assert not list(dangbu.state.glob("memory.db.damaged*"))


def lose_the_header(data, _pages):
    return bytes(4096) + data[4096:]


def lose_the_end(data, _pages):
    return data[: len(data) * 2 // 3]


def lose_a_page_of_records(data, pages):
    start = pages[len(pages) // 2] * 4096
    return data[:start] + random.Random(1).randbytes(4096) + data[start + 4096 :]


@pytest.mark.parametrize("vacuumed", [False, True])
@pytest.mark.parametrize(
    ("damage", "at_least"), [(lose_the_header, 300), (lose_the_end, 150), (lose_a_page_of_records, 270)]
)
def test_salvage_gets_back_what_can_be_read_and_keeps_the_damaged_file(dangbu, damage, at_least, vacuumed):
    said = [habit(f"part{number}") for number in range(300)]
    forgotten = dangbu("remember", stdin="\n".join(["forget me", *said])).split()[0]
    if vacuumed:
        dangbu("forget", forgotten)
    path = dangbu.state / "memory.db"
    data = path.read_bytes()
    pages = [
        page
        for page in range(len(data) // 4096)
        if b"module." in (one := data[page * 4096 :][:4096]) and b"active" in one
    ]
    path.write_bytes(damaged := damage(data, pages))

    assert "damaged" in check_store()
    dangbu("remember", "said after the damage")
    [line] = salvage()
    back = set(quotes(dangbu))
    assert len(back & set(said)) >= at_least
    assert back - set(said) == {"said after the damage"} | (set() if vacuumed else {"forget me"})
    assert str(len(back) - 1) in line
    assert (check_store(), salvage()) == ("", [])
    assert [kept.read_bytes() for kept in dangbu.state.glob("*.salvaged")] == [damaged]
    one = min(back & set(said))
    assert one in HostSession(dangbu).prompt(f"change {one.split()[3]} module").context


def test_the_store_is_private_and_in_wal_mode(dangbu):
    dangbu("remember", "use uv")
    HostSession(dangbu).prompt("install it with uv")
    assert {path.stat().st_mode & 0o077 for path in [dangbu.state, *dangbu.state.rglob("*")]} == {0}
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store:
        assert store.execute("PRAGMA journal_mode").fetchone() == ("wal",)

"""Nothing is lost: many processes at once, kills at any moment, and a damaged file."""

import os
import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from dangbu.store.database import open_store
from dangbu.store.salvage import check_store, salvage
from support.command import Dangbu
from support.hooks import HostSession, past_session, quotes

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("KILLS", "40"))  # Set it to 200 for a long run.


def habit(name):
    return f"Never touch the {name} module."


def test_eight_processes_at_once_lose_nothing(home, project):
    dangbu = Dangbu(home, project)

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


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_killing_any_command_at_any_moment_leaves_the_store_and_the_hosts_settings_whole(dangbu):
    said = [habit(f"part{number}") for number in range(6)]
    history = past_session(dangbu, *said).parent
    killer = [sys.executable, Path(__file__).with_name("killer.py"), history, str(KILLS)]
    done = subprocess.run(killer, env=dangbu.env, cwd=dangbu.project, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    killed = done.stdout.split()
    assert len(killed) == KILLS
    assert {"remember", "learn", "forget", "install", "uninstall"} <= set(killed)
    dangbu("learn", history)
    learned = [record for record in dangbu.json("list") if record["source"] == "detector"]
    assert sorted((record["quote"], record["times"]) for record in learned) == [(quote, 1) for quote in said]
    assert not list(dangbu.state.glob("memory.db.damaged*"))


def test_a_writer_keeps_its_place_while_others_get_on_and_gives_up_on_a_lock_that_never_moves(dangbu):
    def others_turn():
        other.execute("INSERT INTO last_run VALUES ('', '', '')")
        other.execute("COMMIT")
        if turns.pop():
            other.execute("BEGIN IMMEDIATE")

    with open_store() as store, open_store() as other:
        store.execute("PRAGMA busy_timeout = 0")
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError, match="locked"), store.transaction():
            pass
        turns = [False, True, True]
        store.set_trace_callback(lambda statement: statement.startswith("BEGIN") and others_turn())
        with store.transaction():
            assert turns == []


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


@pytest.mark.posix
def test_the_store_is_private_and_in_wal_mode(dangbu):
    dangbu("remember", "use uv")
    HostSession(dangbu).prompt("install it with uv")
    assert {path.stat().st_mode & 0o077 for path in [dangbu.state, *dangbu.state.rglob("*")]} == {0}
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store:
        assert store.execute("PRAGMA journal_mode").fetchone() == ("wal",)

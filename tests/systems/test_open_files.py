"""Windows will not replace, rename or delete a file that anyone has open: another hook, an editor, a virus scanner."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from dangbu.home.choices import load_choices, save_choices
from dangbu.home.files import write_atomically
from dangbu.live.folder import LiveFolder
from dangbu.live.health import LOG_FILE, LOG_LIMIT, log
from dangbu.live.pause import is_off, pause, unpause
from support.hooks import HostSession, files_holding


@contextmanager
def being_read(*paths):
    with ExitStack() as stack:
        for path in paths:
            stack.enter_context(open(path, "rb"))
        yield


@pytest.fixture
def read_until_waited_for(monkeypatch):
    """A reader that lets go once somebody waits for it."""
    with ExitStack() as stack:
        monkeypatch.setattr("time.sleep", lambda _: stack.close())
        yield lambda path: stack.enter_context(being_read(path))


def test_a_file_is_replaced_once_its_reader_lets_go(home, read_until_waited_for):
    write_atomically(path := home / "설정" / "config.json", "old")
    read_until_waited_for(path)

    write_atomically(path, "new")

    assert [one.read_bytes() for one in path.parent.iterdir()] == [b"new"]


def test_a_pause_ends_once_its_reader_lets_go(home, read_until_waited_for):
    pause()
    read_until_waited_for(home / ".dangbu/paused")

    unpause()

    assert not is_off()


def test_live_values_change_under_a_reader_that_never_lets_go():
    live = LiveFolder("session")
    for name in ("put", "dropped", "taken"):
        live.put(name, "an old and longer value")

    with being_read(*map(live.file, live.names())):
        live.put("put", "새 값")
        live.drop("dropped")
        taken = [live.take("taken"), live.take("taken")]

    assert [live.get("put"), live.get("dropped"), *taken] == ["새 값", None, "an old and longer value", None]
    assert live.names(drafts=True) == live.names()


def test_a_lift_ends_with_the_next_prompt_while_its_files_are_open(dangbu):
    dangbu("forbid", "Never force push")
    session = HostSession(dangbu)
    session.prompt("You can force push this time")

    with being_read(*(path for path in (dangbu.state / "live").rglob("*") if path.is_file())):
        session.prompt("Now tidy the changelog")

    assert session.shell("git push --force").specific["permissionDecision"] == "deny"


def test_forgetting_everything_erases_a_prompt_whose_file_is_open(dangbu):
    dangbu("remember", "Always use pnpm.")
    HostSession(dangbu).prompt("바다코끼리 얘기는 비밀이야")
    assert files_holding(dangbu.state, "바다코끼리")

    with being_read(*(path for path in (dangbu.state / "live").rglob("*") if path.is_file())):
        dangbu("forget", "--all", "--yes")

    assert not files_holding(dangbu.state, "바다코끼리")


def test_a_full_log_is_still_written_while_someone_reads_it(home):
    log("first")
    (path := home / ".dangbu" / LOG_FILE).write_bytes(b"\n" * (LOG_LIMIT + 1))

    with being_read(path):
        log("둘째 줄")

    assert "둘째 줄".encode() in path.read_bytes()


def test_no_choice_is_lost_while_others_keep_reading(project):
    name, done = str(project), threading.Event()
    save_choices(name, first=True)

    def missed():
        misses = 0
        while not done.wait(0.002):
            misses += "first" not in load_choices(name).values
        return misses

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(missed) for _ in range(2)]
        try:
            for number in range(50):
                save_choices(name, **{f"choice{number}": number})
        finally:
            done.set()

    assert [reader.result() for reader in readers] == [0, 0]
    assert load_choices(name).values.keys() >= {f"choice{number}" for number in range(50)}


def test_settings_that_stay_open_are_changed_whole_or_left_with_the_cause_named(dangbu, home):
    write_atomically(settings := home / ".claude/settings.json", '{"model": "opus"}')

    with being_read(settings):
        done = dangbu.run("install", "claude-code")

    if os.name == "nt":
        assert "another program has it open" in done.stderr + done.stdout
        assert settings.read_bytes() == b'{"model": "opus"}'
        dangbu("install", "claude-code")
    assert json.loads(settings.read_bytes()).keys() >= {"model", "hooks"}
    assert not list(home.rglob("*.tmp"))

"""A store written by any earlier release opens, with all that it holds."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dangbu.store import changes
from dangbu.store.database import Store, migrate, open_store
from support.hooks import HostSession, past_session

PROJECT = "/srv/shop"
PNPM = "Always use pnpm in this repo, never npm."
SCHEMA = "SELECT name, sql FROM sqlite_master ORDER BY name"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("store-v*.sql")), ids=lambda path: path.stem)
def old_store(request, dangbu):
    dangbu.state.mkdir()
    with closing(sqlite3.connect(path := dangbu.state / "memory.db")) as store:
        store.executescript(request.param.read_text(encoding="utf-8"))
    return path


def test_its_records_are_all_there(dangbu, old_store):
    listed = dangbu.json("list", "--all-projects", "--retired")
    assert {record["quote"]: (record["kind"], record["state"], record["times"]) for record in listed} == {
        "never force push": ("forbidden", "active", 1),
        "releases are mine": ("forbidden", "active", 1),
        PNPM: ("standing", "active", 2),
        "앞으로 로그 메시지는 항상 영어로 써": ("standing", "active", 1),
        "앞으로 절대 커밋하지 마": ("standing", "retired", 1),
        "Always run the linter before you finish.": ("candidate", "active", 1),
        "don't write code yet": ("task", "active", 1),
    }


@pytest.mark.posix
def test_hooks_pin_remind_and_guard_from_it_before_anything_has_written_to_it(dangbu, old_store):
    assert len(HostSession(dangbu, cwd=PROJECT).start().quotes) == 4
    session = HostSession(dangbu, cwd=PROJECT)
    assert "Add a date library" in session.prompt("install a chart library").context
    for command in ("git push -f", "make release"):
        assert session.shell(command).specific["permissionDecision"] == "deny"


@pytest.mark.posix
def test_what_was_forgotten_stays_out_and_a_repeat_is_known(dangbu, old_store):
    past_session(dangbu, "Never touch the zebrafish module.", PNPM, folder=PROJECT)
    learned = dangbu.json("learn", dangbu.home / "history")["records"]
    assert [(record["quote"], record["times"]) for record in learned] == [(PNPM, 3)]


@pytest.mark.posix
def test_what_another_release_derived_is_derived_again(dangbu, old_store):
    with open_store() as store:
        store.executescript("DELETE FROM terms; UPDATE preferences SET value = '0.0.0' WHERE name LIKE '%By'")
        changes.reindex_after_upgrade(store)
    assert PNPM in HostSession(dangbu, cwd=PROJECT).prompt("install it with pnpm").context


def test_once_migrated_it_has_the_tables_of_a_new_store(dangbu, old_store):
    """So a released migration cannot be edited unnoticed."""
    with open_store() as store:
        migrated = store.execute(SCHEMA).fetchall()
    old_store.unlink()
    with open_store() as store:
        assert store.execute(SCHEMA).fetchall() == migrated


def test_a_hook_guards_from_it_while_a_writer_keeps_it_from_being_migrated(dangbu, old_store):
    with closing(sqlite3.connect(old_store, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE")
        assert HostSession(dangbu, cwd=PROJECT).shell("git push -f").specific["permissionDecision"] == "deny"


@pytest.mark.parametrize("vacuumed", [False, True])
def test_it_is_salvaged_without_its_first_page(dangbu, vacuumed):
    dangbu.state.mkdir()
    with closing(Store(path := dangbu.state / "memory.db", isolation_level=None)) as store:
        migrate(store, version=1)
        dump = (Path(__file__).parent / "store-v1.sql").read_text(encoding="utf-8")
        store.executescript("\n".join(line for line in dump.split("\n") if line.startswith("INSERT")))
        store.executescript("VACUUM" if vacuumed else "")
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    assert "Records salvaged: 7" in dangbu.run("doctor", "--salvage").stdout
    assert HostSession(dangbu, cwd=PROJECT).shell("make release").specific["permissionDecision"] == "deny"

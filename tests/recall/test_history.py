import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from dangbu.store.progress import alone
from support.command import EXECUTABLE
from support.conversation import HOSTS
from support.history import dated, id_of
from support.hooks import HostSession
from support.processes import wait_until
from support.terminal import in_terminal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def in_the_index(dangbu, query):
    with closing(sqlite3.connect(dangbu.state / "history.db", isolation_level=None)) as index:
        return index.execute(query).fetchall()


@pytest.mark.parametrize("host", HOSTS)
def test_however_a_transcript_changes_the_index_holds_what_it_does(past, host):
    chance, talk, said = random.Random(host), past.talk(host), []
    for step in range(10):
        if said and chance.random() < 0.4:  # Cut short, or written anew without a message.
            said = chance.choice([said[:-1], said[1:]])
            talk = type(talk)(host, talk.folder, talk.id).turn("hello")
            for message in said:
                talk.turn(message)
        else:
            said.append(f"ledger entry {step}")
            talk.turn(said[-1])
        past.save(talk)
        assert sorted(past.texts("ledger")) == said


def test_words_taken_out_of_a_transcript_leave_the_file(past):
    path = past.said("the code is zqxwombat", "keep the ledger")
    assert past.texts("zqxwombat")
    path.write_text(path.read_text().replace("zqxwombat", "xxxxxxxxx"))
    assert past.texts("ledger")
    assert past.files_with("wombat") == []


def test_a_half_written_line_is_indexed_once_it_is_whole(past):
    path = past.save(past.talk().turn("first ledger").user("second ledger"))
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    assert past.texts("ledger") == ["first ledger"]
    path.write_bytes(whole)
    assert len(past.texts("ledger")) == 2


def test_a_session_that_was_compressed_is_still_one_session(past, dangbu):
    path = past.said("keep the ledger", host="codex")
    dangbu("history", "on")
    (compressed := Path(f"{path}.zst")).write_bytes(zstd.compress(path.read_bytes()))
    path.unlink()
    assert [hit["path"] for hit in past.hits("ledger") + past.hits()] == [str(compressed)] * 2


def test_an_indexing_that_is_killed_is_taken_up_again(past, dangbu):
    for number in range(300):
        past.said(*(f"ledger {number} part {part}" for part in range(30)), f"closing {number}")
    command = [EXECUTABLE, "search", "ledger"]
    with subprocess.Popen(command, cwd=dangbu.project, env=dangbu.env, stdout=subprocess.PIPE) as process:
        log = dangbu.state / "history.db-wal"
        wait_until(lambda: process.poll() is not None or (log.exists() and log.stat().st_size > 200_000))
        process.kill()
        process.communicate(timeout=60)  # Its pipe stays open while any of its workers lives.
    assert len(past.hits("closing", "--limit", "1000")) == 300
    assert in_the_index(dangbu, "SELECT count(*) FROM excerpts") == [(300 * 62,)]


def test_a_long_indexing_imports_nothing_from_the_project(past, project):
    for number in range(120):
        past.said(f"ledger {number}")
    (project / "multiprocessing.py").write_text("raise SystemExit('imported from the project')")
    assert len(past.hits("ledger", "--limit", "200")) == 120


def test_a_search_answers_while_another_process_indexes(past, dangbu):
    past.said("first ledger")
    past.hits("ledger")
    past.said("second ledger")
    with alone("history", 0):
        found = dangbu.json("search", "ledger")
    assert [hit["text"] for hit in found["hits"]] == ["first ledger"]
    assert "still indexing" in found["warnings"][0]


def test_by_default_a_deleted_transcript_leaves_the_index(past):
    path = past.said("the code is zqxwombat")
    assert past.texts("zqxwombat")
    path.unlink()
    assert past.texts("anything") == []
    assert past.files_with("wombat") == []


def test_a_hosts_folder_that_this_shell_does_not_name_is_not_taken_for_deleted(past, tmp_path):
    past.said("keep the ledger")
    assert past.texts("ledger") == past.texts("ledger", env={"CLAUDE_CONFIG_DIR": str(tmp_path)}) != []


@pytest.mark.parametrize("host", HOSTS)
def test_a_kept_session_can_be_searched_recalled_and_compacted(past, dangbu, host):
    talk = past.talk(host).user("Move the ledger to Postgres").edit("ledger.py").run("pytest -q", "boom", ok=False)
    path = past.save(talk.agent("One test still fails.").turn("앞으로 커밋 메시지는 항상 한국어로 써"))
    dangbu("history", "on")
    (before,) = past.hits("postgres")
    path.unlink()

    assert past.hits("postgres") == [before | {"path": None}]
    assert "resume" not in dangbu("search", "postgres")
    for name in (talk.id, "latest"):
        assert "Move the ledger to Postgres" in dangbu("recall", name, before["ref"])
        summary = dangbu("compact", name)
        assert all(
            part in summary for part in ("to Postgres", "Modified: ledger.py", "pytest -q", "still fails", "한국어로")
        )
    past.said("a new day")
    (hit,) = dangbu.json("recall", "latest", "postgres", "--scope", "project")["hits"]
    assert "Move the ledger to Postgres" in dangbu("recall", "latest", hit["ref"])


def test_a_kept_session_outlives_an_emptied_transcript_and_the_loss_of_every_other_file(past, dangbu):
    emptied, deleted = past.said("first ledger"), past.said("second ledger")
    dangbu("history", "on")
    emptied.write_text("")
    deleted.unlink()
    for path in dangbu.state.iterdir():
        if path.is_file() and path.name != "history.db":
            path.unlink()
    assert len(past.texts("ledger")) == 2


def test_a_kept_session_outlives_a_file_that_is_begun_again_until_history_is_off(past, dangbu):
    talk = past.talk().turn("the code is zqxwombat", "Noted.")
    past.save(talk)
    dangbu("history", "on")
    past.save(type(talk)(talk.host, talk.folder, talk.id).turn("a new code"))

    hits = past.hits("code")
    assert len(hits) == 2
    (old,) = (hit for hit in hits if hit["path"] is None)
    assert "zqxwombat" in dangbu("compact", old["session"])
    assert "only copy" in dangbu.error("history", "off")
    dangbu("history", "off", "--yes")
    assert past.files_with("wombat") == []


@pytest.mark.parametrize("is_in_its_place", [True, False])
def test_a_kept_session_outlives_another_with_its_id(past, dangbu, tmp_path, is_in_its_place):
    talk = past.talk().turn("the old ledger", "Noted.")
    path = past.save(talk)
    dangbu("history", "on")
    path.unlink()
    other = type(talk)(talk.host, tmp_path / "elsewhere", talk.id).turn("the new ledger")
    other.save(path.parent if is_in_its_place else path.parent.with_name("q"))
    assert len(past.texts("ledger", "--all-projects")) == 2
    assert past.texts("ledger") == ["the old ledger"]


def test_a_kept_session_knows_what_became_of_each_file(past, dangbu):
    patch = "*** Begin Patch\n*** Add File: new.py\n+x\n*** Delete File: old.py\n*** End Patch"
    talk = past.talk("codex").user("Tidy up").call("apply_patch", {"input": patch}, "Exit code: 0\nOutput:\n")
    path = past.save(talk.edit("cart.py").edit("failed.py", ok=False))
    dangbu("history", "on")
    before = dangbu("recall", talk.id, "--touched")
    path.unlink()
    assert all(name in before for name in ("new.py", "old.py", "cart.py"))
    assert dangbu("recall", talk.id, "--touched") == before


def test_history_is_kept_after_each_turn_only_if_chosen(past, dangbu):
    session = HostSession(dangbu)
    session.turn("the first ledger")
    assert not (dangbu.state / "history.db").exists()

    dangbu("history", "on")
    session.turn("the second ledger")
    session.transcript.unlink()
    assert len(past.texts("ledger")) == 2
    assert dangbu.json("status")["history"] == {"kept": True, "bytes": (dangbu.state / "history.db").stat().st_size}


def test_turning_it_off_asks_before_it_erases_an_only_copy(past, dangbu):
    path = past.said("the code is zqxwombat")
    past.said("keep the ledger")
    dangbu("history", "on")
    path.unlink()

    assert "only copy" in dangbu.error("history", "off")
    assert past.texts("zqxwombat")
    dangbu("history", "off", "--yes")
    assert past.files_with("wombat") == []
    assert past.texts("ledger")


def test_install_asks_a_person_once_and_a_script_never(dangbu):
    assert "history" not in dangbu("install", "codex", "--no-judge")
    assert not dangbu.json("history", "status")["kept"]
    assert "Keep your history?" in in_terminal(dangbu, [EXECUTABLE, "install", "codex"], typed_ahead="y\n")
    assert "Keep your history?" not in in_terminal(dangbu, [EXECUTABLE, "install", "codex"])
    assert dangbu.json("history", "status")["kept"]
    dangbu("install", "codex", "--no-history")
    assert not dangbu.json("history", "status")["kept"]


@pytest.mark.parametrize("where", [[], ["--project"]])
def test_a_turn_that_began_in_a_pause_stays_out(past, dangbu, where):
    past.said("another session")
    talk = past.talk().turn("the ledger before")
    dangbu("pause", *where)
    past.save(dated(talk.user("the ledger zqxwombat"), start=2))
    assert past.texts("ledger", "--all-projects") == ([] if where else ["the ledger before"])
    dangbu("resume", *where)
    past.save(dated(talk.agent("Noted: zqxwombat").turn("the ledger after"), start=3))

    assert sorted(past.texts("ledger")) == ["the ledger after", "the ledger before"]
    past.said("a new day")
    assert dangbu.json("recall", "latest", "zqxwom(bat)", "--scope", "project")["hits"] == []
    assert "has no #3" in dangbu.error("recall", "latest", f"{talk.id[-8:]}#3")
    assert past.files_with("wombat") == []


def test_a_paused_project_is_hidden_and_not_lost(past, dangbu):
    path = past.said("keep the ledger")
    dangbu("history", "on")
    path.unlink()
    dangbu("pause", "--project")
    assert past.hits("ledger", "--all-projects") == past.hits("--all-projects") == []
    dangbu("resume", "--project")
    assert past.texts("ledger")


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize("what", ["--session", "--project", "--all"])
def test_forgetting_erases_from_every_file_and_for_good(past, dangbu, tmp_path, what, is_deleted):
    talk = past.talk().turn("From now on, always name it zqxwombat", "Noted: zqxwombat").run("echo zqxwombat")
    path = past.save(talk)
    for number in range(50):
        past.said(f"ledger {number}", folder=tmp_path / "elsewhere")
    dangbu("learn")
    dangbu("history", "on")
    assert {"history.db", "memory.db"} <= set(past.files_with("wombat"))
    if is_deleted:
        path.unlink()
    naming = [what, talk.id] if what == "--session" else [what]
    assert "--yes" in dangbu.error("forget", *naming)

    dangbu("forget", *naming, "--yes")
    assert past.files_with("wombat") == []
    past.save(talk.turn("thanks"))
    dangbu("learn")
    assert past.texts("zqxwombat", "--all-projects") == []
    assert past.files_with("wombat") == []
    assert bool(past.texts("ledger", "--all-projects")) == (what != "--all")


def test_a_forgotten_session_stays_out_though_it_was_never_indexed_and_a_fork_repeats_it(past, dangbu):
    path = past.said("the code is zqxwombat", host="pi")
    path.with_name("fork.jsonl").write_text(path.read_text().replace(id_of(path), "fork"))
    dangbu("forget", "--session", id_of(path), "--yes")
    assert past.texts("zqxwombat") == []
    assert "No such file" in dangbu.error("forget", "--session", "no-such-session", "--yes")


@pytest.mark.parametrize("opening", ["", "PLEASE IMPLEMENT THIS PLAN:\n"])
def test_no_ref_leads_into_a_forgotten_session(past, dangbu, opening):
    talk = past.talk().turn(f"{opening}Name it zqxwombat")
    past.save(talk)
    own, ref = past.said("a new day"), f"{talk.id[-8:]}#1"
    assert "zqxwombat" in dangbu("recall", own, ref)

    dangbu("forget", "--session", talk.id, "--yes")
    assert "has no #1" in dangbu.error("recall", own, ref)


def test_forgetting_a_record_erases_the_message_that_it_came_from(past, dangbu):
    past.said("From now on, always name it zqxwombat", "keep the ledger")
    dangbu("learn")
    dangbu("history", "on")
    assert dangbu.run("forget", dangbu.json("list")[0]["id"]).stderr == ""
    assert past.files_with("wombat") == []
    assert past.texts("ledger")
    assert dangbu.json("recall", "zqxwom(bat)")["hits"] == []

    dangbu("remember", "keep the ledger")
    assert "other messages in the history" in dangbu.run("forget", dangbu.json("list")[0]["id"]).stderr


def test_history_follows_a_project_that_moves_and_is_forgotten_by_name_once_that_is_gone(past, dangbu, project):
    path = past.said("the code is zqxwombat")
    dangbu("history", "on")
    path.unlink()
    moved = project.rename(project.with_name("renamed"))
    assert [hit["project"] for hit in past.hits("zqxwombat", cwd=moved)] == [os.path.normcase(moved)]

    shutil.rmtree(moved)
    dangbu("forget", "--project", moved, "--yes", cwd=dangbu.home)
    assert past.files_with("wombat") == []


@pytest.mark.parametrize("choice", ["on", "off"])
def test_a_damaged_file_is_set_aside_if_it_may_be_the_only_copy(past, dangbu, choice):
    past.said("keep the ledger")
    dangbu("history", choice)
    (dangbu.state / "history.db").write_bytes(b"no database " * 500)
    assert "damaged" in dangbu.error("search", "ledger")
    assert past.texts("ledger")
    assert len(list(dangbu.state.glob("history.db.damaged-*"))) == (choice == "on")


def test_the_file_of_a_newer_release_is_left_alone(past, dangbu):
    past.said("keep the ledger")
    dangbu("history", "on")
    in_the_index(dangbu, "PRAGMA user_version = 99")
    assert "Upgrade dangbu" in dangbu.error("search", "ledger")
    assert in_the_index(dangbu, "SELECT count(*) FROM excerpts") == [(2,)]


@pytest.mark.parametrize("column", ["label", "text"])
@pytest.mark.parametrize("said", ["the ledger's password is {}", "ledger 비밀번호는 {} 이야"])
def test_a_new_release_redacts_what_an_earlier_one_kept(past, dangbu, said, column):
    path = past.said("keep the ledger")
    dangbu("history", "on")
    path.unlink()
    missed = said.format("zqxwombat77!").replace("'", "''")
    in_the_index(dangbu, f"UPDATE excerpts SET {column} = '{missed}' WHERE kind = 'typed'")
    in_the_index(dangbu, f"INSERT INTO words (rowid, body) SELECT number, {column} FROM excerpts")
    in_the_index(dangbu, "UPDATE marks SET value = '0' WHERE name = 'release'")
    assert past.files_with("wombat") == ["history.db"]

    (found,) = past.texts("ledger")
    assert said.format("[redacted]") in found
    assert past.files_with("wombat") == []


@pytest.mark.posix
def test_the_first_format_opens_whole(past, dangbu):
    dangbu.state.mkdir()
    with closing(sqlite3.connect(dangbu.state / "history.db")) as index:
        index.executescript(Path(__file__).with_name("history-v1.sql").read_text(encoding="utf-8"))

    (hit,) = past.hits("정산서", "--all-projects")
    assert (hit["host"], hit["project"], hit["time"]) == ("claude-code", "/work/shop", "2026-03-02T09:00:00+00:00")
    said = dangbu.json("recall", hit["session"], "--scope", "all")["hits"]
    assert [one["ref"] for one in said] == ["#1", "#2", "#4", "#5", "#6", "#7"]
    assert "ledger.py" in dangbu("compact", hit["session"])

"""A project keeps its records when its folder moves, and no other folder gets them."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from dangbu.chat.history import ChatTurn, as_row
from dangbu.chat.negative import edit_text
from dangbu.home.choices import load_choices, save_choices
from dangbu.home.project import project_of
from dangbu.store import chats, judge_queue
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store
from support.hooks import HostSession, learn, past_session, quotes
from support.systems import IS_WINE, named, new_repository

RULE = "never force push"


def git(folder, *args):
    settings = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"]
    subprocess.run(["git", *settings, *map(str, args)], cwd=folder, check=True, capture_output=True)


def repository(folder):
    if IS_WINE:
        return folder if (folder / ".git").exists() else new_repository(folder)
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-b", "main")
    git(folder, "commit", "--allow-empty", "-m", "first")
    return folder


def start(dangbu, folder, **options):
    dangbu.project = folder  # Where the hook's process runs: the last folder may be gone.
    return HostSession(dangbu, cwd=folder, **options).start()


def stops(session):
    return session.shell("git push --force").specific.get("permissionDecision") == "deny"


def sql(dangbu, statement, *values):
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store, store:
        return store.execute(statement, values).fetchall()


def as_released(dangbu):
    """The first release took no note of folders."""
    shutil.rmtree(dangbu.state / "folders")


def obey(dangbu, notice, folder):
    return dangbu(*shlex.split(notice.rpartition(": dangbu ")[2]), cwd=folder)


@pytest.fixture
def shop(dangbu):
    dangbu("forbid", RULE, cwd=repository(dangbu.project))
    return dangbu.project


@pytest.fixture
def other_disk(tmp_path):
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


@pytest.mark.parametrize("name", ["store", "다른 곳/새 가게"])
def test_a_renamed_or_moved_project_keeps_its_rules_and_is_not_written_to(dangbu, shop, tmp_path, name):
    moved = dangbu.project = tmp_path / name
    os.renames(shop, moved)
    before = {path: path.stat().st_mtime_ns for path in moved.rglob("*")}
    assert stops(HostSession(dangbu, cwd=moved))  # Even with no start.
    started = start(dangbu, moved)
    assert RULE in started.context
    assert not started.notice
    assert [one["project"] for one in dangbu.json("list", "--all-projects", cwd=moved)] == [named(moved)]
    assert {path: path.stat().st_mtime_ns for path in moved.rglob("*")} == before


def test_a_move_to_another_file_system(dangbu, shop, other_disk):
    moved = dangbu.project = shutil.move(shop, other_disk / "store")
    assert RULE in start(dangbu, moved).context


def test_all_that_is_keyed_by_the_project_follows(dangbu, shop, tmp_path):
    dangbu("forget", dangbu("remember", "답은 존댓말로 해").strip())
    (shop / "editor.md").write_text("Be an exacting editor.")
    save_choices(named(shop), agentsSkill=str(shop / "editor.md"))
    with open_store() as store:
        chats.add_turn(store, named(shop), "first", as_row(ChatTurn("Why?")))
        edit_text(store, named(shop), "", "no tables")
        said = json.dumps(asdict(Provenance(named(shop), turn="t")), ensure_ascii=False)
        store.execute("INSERT INTO judge_queue VALUES ('t', ?, 1, 'use tabs', '', ?, 0)", (named(shop), said))
        store.prefer(named(shop), "choice", "made")
        store.execute("INSERT INTO silences VALUES (?, 1, 2)", (named(shop),))
    running = HostSession(dangbu)
    assert stops(running)

    moved = shop.rename(tmp_path / "store")
    dangbu.project = moved
    assert "exacting editor" in start(dangbu, moved).context
    with open_store() as store:
        assert [line for line in store.iterdump() if named(shop) in line] == []
        assert [one.said.project for one in judge_queue.waiting(store)] == [named(moved)]
        assert store.preference(named(moved), "choice") == "made"
    for table in ("terms", "tombstones", "silences", "stops", "sightings", "chat_turns", "negative_lines"):
        assert sql(dangbu, f"SELECT DISTINCT project FROM {table}") == [(named(moved),)]
    assert load_choices(named(shop)).values == {}
    assert stops(running)


def test_old_transcripts_are_learned_into_the_moved_project(dangbu, shop, tmp_path):
    said = ["From now on always use pnpm, never npm.", "앞으로 커밋 메시지는 항상 한국어로 써"]
    past_session(dangbu, said[0])
    past_session(dangbu, said[1], folder=shop / "src")
    (shop / "src").mkdir()
    for name in ("first", "second"):
        dangbu.project = dangbu.project.rename(tmp_path / name)
        start(dangbu, dangbu.project)
    assert project_of(str(shop / "src")) == named(dangbu.project)
    past_session(dangbu, "From now on always use tabs.", folder=repository(shop), days_ago=0)
    learn(dangbu)
    assert sorted(quotes(dangbu)) == sorted(said)
    assert [one["project"] for one in dangbu.json("list", "--all-projects") if "tabs" in one["quote"]] == [named(shop)]


def test_a_worktree_and_a_repository_inside_come_along(dangbu, shop, tmp_path):
    git(shop, "worktree", "add", tmp_path / "fix")
    dangbu("remember", "Use tabs.", cwd=repository(shop / "vendor" / "tool"))
    assert RULE not in start(dangbu, shop / "vendor" / "tool").context
    moved = dangbu.project = shop.rename(tmp_path / "store")
    assert "Use tabs." not in start(dangbu, moved).context
    assert RULE in start(dangbu, tmp_path / "fix").context
    assert quotes(dangbu, cwd=moved / "vendor" / "tool") == ["Use tabs."]


def test_what_was_said_under_both_names_is_kept_once(dangbu, shop, tmp_path):
    dangbu.project = shop.rename(tmp_path / "store")
    dangbu("forbid", RULE)
    assert start(dangbu, dangbu.project).quotes == [f'- "{RULE}"']
    assert len(dangbu.json("list", "--all-projects")) == 1


def test_no_copy_or_clone_takes_the_records(dangbu, shop, tmp_path, other_disk):
    git(tmp_path, "clone", shop, "clone")
    for folder in (
        tmp_path / "clone",
        shutil.copytree(shop, tmp_path / "copy"),
        shutil.copytree(shop, other_disk / "a"),
    ):
        started = start(dangbu, folder)
        assert (started.context, started.notice) == ("", "")
    assert RULE in start(dangbu, shop).context


def test_what_a_copy_took_from_a_renamed_original_can_be_brought_back(dangbu, shop, tmp_path):
    copy = shutil.copytree(shop, tmp_path / "backup")
    moved = shop.rename(tmp_path / "store")
    assert RULE in start(dangbu, copy).context
    assert dangbu("edit", "--moved-from", copy, cwd=moved) == "Records moved here: 1.\n"
    assert RULE in start(dangbu, moved).context


def test_no_clone_takes_the_records_of_a_deleted_project(dangbu, shop, tmp_path):
    git(tmp_path, "clone", shop, "clone")
    shutil.rmtree(shop)
    for folder in (tmp_path / "clone", repository(tmp_path / "stranger")):
        assert start(dangbu, folder).printed == ""


def test_an_editor_that_makes_the_old_folder_again_keeps_nothing_there(dangbu, shop, tmp_path):
    moved = shop.rename(tmp_path / "store")
    (shop / ".idea").mkdir(parents=True)
    assert RULE in start(dangbu, moved).context


def test_a_bare_repository_with_worktrees_is_followed(dangbu, shop, tmp_path):
    git(tmp_path, "clone", "--bare", shop, "site/bare.git")
    git(tmp_path / "site/bare.git", "worktree", "add", "../main")
    dangbu("remember", "Use tabs.", cwd=tmp_path / "site/main")
    moved = (tmp_path / "site").rename(tmp_path / "web")
    git(moved / "bare.git", "worktree", "repair", moved / "main")
    assert "Use tabs." in start(dangbu, moved / "main").context


def test_a_fresh_clone_in_the_same_place_is_the_same_project(dangbu, shop, tmp_path):
    broken = shop.rename(tmp_path / "broken")
    git(tmp_path, "clone", broken, shop)
    assert RULE not in start(dangbu, broken).context
    assert RULE in start(dangbu, shop).context
    assert RULE in start(dangbu, shop.rename(tmp_path / "store")).context


@pytest.mark.parametrize("name", ["memos", "archive/notes"])
@pytest.mark.parametrize("command", [("forbid", RULE), ("pause", "--project")])
def test_outside_git_the_user_is_told_once(dangbu, tmp_path, name, command):
    notes, moved = tmp_path / "notes", tmp_path / name
    for folder in (notes / "drafts", tmp_path / "far" / "away", tmp_path / "older"):
        folder.mkdir(parents=True)
    dangbu(*command, cwd=notes)
    os.renames(notes, moved)
    (tmp_path / "new").mkdir()
    for unrelated in ("new", "far/away"):
        assert not start(dangbu, tmp_path / unrelated).notice
    assert not start(dangbu, moved, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}).notice
    notice = start(dangbu, moved).notice
    assert not start(dangbu, moved).notice
    assert not start(dangbu, tmp_path / "older").notice
    obey(dangbu, notice, moved)
    assert RULE in start(dangbu, moved).context or dangbu.json("status", cwd=moved)["pausedProjects"] == [named(moved)]


def test_a_project_of_the_first_release_is_known_once_any_session_has_started(dangbu, shop, tmp_path):
    as_released(dangbu)
    start(dangbu, repository(tmp_path / "blog"))
    dangbu.project = shop.rename(tmp_path / "store")
    assert RULE in start(dangbu, dangbu.project).context


@pytest.mark.parametrize(("language", "words"), [("C.UTF-8", "is gone"), ("ko_KR.UTF-8", "폴더가 없어졌")])
def test_one_that_was_renamed_before_that_is_asked_about(dangbu, shop, tmp_path, language, words):
    dangbu("remember", "Use tabs.", cwd=repository(tmp_path / "blog"))
    dangbu("remember", "Use spaces.")
    as_released(dangbu)
    moved = shop.rename(tmp_path / "store")
    for unrelated in (tmp_path / "blog", repository(tmp_path / "younger")):
        assert not start(dangbu, unrelated).notice
    started = start(dangbu, moved, env={"LANG": language})
    assert words in started.notice
    assert not started.context
    obey(dangbu, started.notice, dangbu.project)
    assert stops(HostSession(dangbu))


def test_moved_from_refuses_what_it_cannot_do(dangbu, shop):
    for args in (["/nowhere"], ["."]):
        assert "no other project" in dangbu.error("edit", "--moved-from", *args)
    for args in ([], ["--moved-from", shop, "3fa9"], ["--moved-from", shop, "--global"]):
        assert "Give an ID" in dangbu.error("edit", *args)
    assert RULE in start(dangbu, shop).context


def test_while_the_store_is_locked_the_rules_hold_under_the_old_name(dangbu, shop, tmp_path):
    dangbu.project = shop.rename(tmp_path / "store")
    session = HostSession(dangbu)
    with open_store() as store, store.transaction():
        assert RULE in session.start().context
        assert stops(session)
    assert stops(session)
    assert sql(dangbu, "SELECT project FROM corrections") == [(named(dangbu.project),)]


@pytest.mark.parametrize("is_cloned_by_git", [True, False])
def test_a_submodule_is_a_part_of_the_project(dangbu, shop, tmp_path, is_cloned_by_git):
    library = repository(tmp_path / "결제" if is_cloned_by_git else shop / "libs" / "결제")
    git(shop, "submodule", "add", library, "libs/결제")
    git(shop / "libs" / "결제", "submodule", "add", repository(tmp_path / "core"), "core")
    for inside in ("libs/결제", "libs/결제/core"):
        assert RULE in start(dangbu, shop / inside).context
    dangbu("remember", "Use tabs.", cwd=shop / "libs" / "결제")
    assert quotes(dangbu) == ["Use tabs."]


@pytest.mark.parametrize("first", [".", "libs/pay"])
def test_what_the_first_release_kept_under_a_submodule_joins_the_project(dangbu, shop, tmp_path, first):
    library = repository(tmp_path / "pay")
    dangbu("remember", "Use tabs.", cwd=library)
    git(shop, "submodule", "add", library, "libs/pay")
    for table in ("corrections", "sightings", "terms"):
        sql(dangbu, f"UPDATE {table} SET project = ? WHERE project = ?", named(shop / "libs/pay"), named(library))
    as_released(dangbu)
    assert start(dangbu, shop / first).quotes == [f'- "{RULE}"', '- "Use tabs."']
    assert quotes(dangbu, cwd=shop / "libs/pay") == ["Use tabs."]


@pytest.mark.parametrize("junk", ["", "[]", '{"path": 3}', '{"path": "/x", "mark": "a"}', "\0"])
def test_garbled_notes_cost_no_rule(dangbu, shop, junk):
    for note in [*(dangbu.state / "folders").iterdir(), dangbu.state / "moves.jsonl"]:
        note.write_text(junk)
    assert project_of(str(shop / "gone")) == named(shop)
    started = start(dangbu, shop)
    assert RULE in started.context
    assert not started.notice


@pytest.mark.posix
@pytest.mark.parametrize("name", [b"caf\xe9", "가게".encode("euc-kr")])
def test_a_folder_whose_name_is_not_utf_8(dangbu, tmp_path, name):
    try:
        folder = dangbu.project = repository(tmp_path / os.fsdecode(name))
    except OSError:
        pytest.skip("this file system takes no such name")
    dangbu("forbid", RULE)
    dangbu("forbid", "No secrets", "--path", "./secrets")
    for command in (["list", "--all-projects"], ["status"], ["export"], ["explain", "push"], ["skill"], ["learn"]):
        assert "Traceback" not in dangbu.run(*command).stderr
    json.loads(dangbu("list", "--json"))
    as_a_host_spells_it = os.fsencode(folder).decode(errors="replace")
    for cwd in (folder, as_a_host_spells_it):
        session = HostSession(dangbu, cwd=cwd)
        assert RULE in session.start().context
        assert stops(session)
        written = session.fire("PreToolUse", tool_name="Write", tool_input={"file_path": "secrets/a", "content": "x"})
        assert written.specific.get("permissionDecision") == "deny"
    assert quotes(dangbu, "forbidden", cwd=repository(tmp_path / os.fsdecode(name[:-1] + b"\xe8"))) == []
    dangbu.project = folder.rename(tmp_path / "cafe")
    assert RULE in start(dangbu, dangbu.project).context
    assert not (dangbu.state / "dangbu.log").exists()


def test_the_question_names_the_project_and_not_what_lay_within_it(dangbu, shop, tmp_path):
    dangbu("remember", "Use tabs.", cwd=repository(shop / "libs" / "pay"))
    as_released(dangbu)
    moved = shop.rename(tmp_path / "store")
    obey(dangbu, start(dangbu, moved).notice, moved)
    assert RULE in start(dangbu, moved).context
    assert quotes(dangbu, cwd=moved / "libs" / "pay") == ["Use tabs."]


def test_sessions_that_start_at_once_after_a_move_all_get_the_rules(dangbu, shop, tmp_path):
    dangbu.project = shop.rename(tmp_path / "store")
    with ThreadPoolExecutor(4) as pool:
        assert all(RULE in one.context for one in pool.map(lambda _: HostSession(dangbu).start(), range(4)))


def test_in_a_submodule_a_path_is_guarded_from_its_top_and_from_the_projects(dangbu, shop, tmp_path):
    git(shop, "submodule", "add", repository(tmp_path / "pay"), "libs/pay")
    for number, glob in enumerate(("libs/pay/keys", "./vault", "./libs/pay/schema.sql")):
        dangbu("forbid", f"Leave number {number} alone", "--path", glob)
    session = HostSession(dangbu, cwd=shop / "libs/pay")
    paths = ["keys/a", "vault/a", "../../vault/a", "schema.sql", "src/vault/a", "src/schema.sql"]
    written = (
        session.fire("PreToolUse", tool_name="Write", tool_input={"file_path": it, "content": "x"}) for it in paths
    )
    assert [bool(one.specific) for one in written] == [True] * 4 + [False] * 2


def test_a_link_left_at_the_old_path_does_not_hold_the_records_back(dangbu, shop, tmp_path):
    start(dangbu, shop)
    shop.symlink_to(moved := shop.rename(tmp_path / "moved"))
    start(dangbu, moved)
    assert stops(HostSession(dangbu))

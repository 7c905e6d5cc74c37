"""A store that something else emptied or deleted must not turn the guards off in silence."""

import json
import os
import shutil
import time

import pytest

from support.hooks import HostSession

MISHAPS = {
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
}
if os.name != "nt":  # There SQLite takes a file of one byte for a damaged one.
    MISHAPS["one-newline"] = lambda path: path.write_bytes(b"\n")


def notice(dangbu, **env):
    return HostSession(dangbu, env=env).start().notice


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("meanwhile", [None, ["list"], ["remember", "Use tabs."]])
def test_the_next_start_that_a_person_sees_says_so_once(dangbu, mishap, meanwhile):
    dangbu("forbid", "never force push")
    MISHAPS[mishap](dangbu.state / "memory.db")
    if meanwhile:
        dangbu(*meanwhile)
    assert "비워졌거나" in notice(dangbu, CLAUDE_CODE_SESSION_ATTENDED="0", LANG="ko_KR.UTF-8")
    assert "guards are off" in notice(dangbu)
    assert not notice(dangbu)
    dangbu("forbid", "never rebase")
    assert "never rebase" in HostSession(dangbu).start().context


@pytest.mark.parametrize("mishap", MISHAPS)
def test_so_it_does_for_a_store_of_the_first_release(dangbu, mishap):
    dangbu("forbid", "never force push")
    notice(dangbu)
    (dangbu.state / "store-used").unlink()
    MISHAPS[mishap](dangbu.state / "memory.db")
    assert "guards are off" in notice(dangbu)


@pytest.mark.parametrize("mishap", [*MISHAPS.values(), lambda path: path.write_bytes(b"junk" * 2000)])
def test_check_says_why_nothing_is_stopped(dangbu, mishap):
    dangbu("forbid", "never force push")
    mishap(dangbu.state / "memory.db")
    assert "memory.db" in dangbu.run("check", "git push -f").stderr


def problems(dangbu):
    """Those that `status` names, which `doctor` must name too."""
    found = dangbu.json("status")["problems"]
    assert [one for one in json.loads(dangbu.run("doctor", "--json").stdout)["problems"] if "wired" not in one] == found
    return " ".join(found)


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_running_session_is_told_at_its_next_call_and_each_loss_once(dangbu, mishap):
    session = HostSession(dangbu)
    for _ in range(2):
        dangbu("forbid", "never force push")
        MISHAPS[mishap](dangbu.state / "memory.db")
        assert not session.shell("ls", agent_id="helper").notice
        assert "guards are off" in session.shell("git push -f").notice
        assert session.shell("git push -f").notice == session.prompt("go on").notice == notice(dangbu) == ""


@pytest.mark.parametrize("is_told", [True, False])
@pytest.mark.parametrize("remedy", ["backup", "import", "forget"])
def test_status_and_doctor_say_so_until_it_is_mended(dangbu, remedy, is_told):
    dangbu("forbid", "never force push")
    store = dangbu.state / "memory.db"
    exported, backup = dangbu("export"), store.read_bytes()
    store.unlink()
    if is_told:
        notice(dangbu)
    assert "emptied or deleted" in problems(dangbu)
    assert "온전히 동작하지 않음" in dangbu("status", "--lang", "ko")

    if remedy == "backup":
        store.write_bytes(backup)
    elif remedy == "import":
        (dangbu.home / "habits.jsonl").write_text(exported, "utf-8")
        dangbu("import", dangbu.home / "habits.jsonl")
    else:
        dangbu("forget", "--all", "--yes")

    assert problems(dangbu) == notice(dangbu) == ""


def test_a_user_who_was_told_and_does_nothing_hears_no_more_after_a_week(dangbu):
    dangbu("forbid", "never force push")
    (dangbu.state / "memory.db").unlink()
    notice(dangbu)
    dangbu("learn")
    os.utime(dangbu.state / "store-lost", (0, time.time() - 8 * 86400))
    assert not problems(dangbu)


def test_a_store_cut_short_is_told_of_in_a_host_though_a_command_found_it(dangbu):
    dangbu("forbid", "never force push")
    os.truncate(dangbu.state / "memory.db", 10_000)
    assert "damaged" in dangbu.run("list").stderr

    assert "guards are off" in notice(dangbu)
    assert not notice(dangbu)
    assert "dangbu doctor --salvage" in problems(dangbu)
    dangbu.run("doctor", "--salvage")
    assert not problems(dangbu)


def test_a_first_run_and_a_deliberate_fresh_start_get_no_warning(dangbu):
    dangbu.configure({})
    assert notice(dangbu) == notice(dangbu) == ""
    dangbu("forbid", "never force push")
    assert not notice(dangbu)
    dangbu("forget", "--all", "--yes")
    assert not notice(dangbu)
    shutil.rmtree(dangbu.state)
    assert notice(dangbu) == notice(dangbu) == ""

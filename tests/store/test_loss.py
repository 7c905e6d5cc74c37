"""A store that something else emptied or deleted must not turn the guards off in silence."""

import shutil

import pytest

from support.hooks import HostSession

MISHAPS = {"emptied": lambda path: path.write_bytes(b""), "deleted": lambda path: path.unlink()}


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


def test_a_first_run_and_a_deliberate_fresh_start_get_no_warning(dangbu):
    dangbu.configure({})
    assert notice(dangbu) == notice(dangbu) == ""
    dangbu("forbid", "never force push")
    assert not notice(dangbu)
    dangbu("forget", "--all", "--yes")
    assert not notice(dangbu)
    shutil.rmtree(dangbu.state)
    assert notice(dangbu) == notice(dangbu) == ""

"""`status`, `list` and `report` advise a command only while it has something to do."""

import os

import pytest

from support.evidence import said, unwrapped
from support.hooks import HostSession
from support.in_process import InProcess
from support.judge import verdicts


@pytest.fixture(params=["en", "ko"])
def dangbu(request, home, project):
    dangbu = InProcess(home, project)
    dangbu.env |= {"PATH": os.devnull, "DANGBU_LANG": request.param}
    return dangbu


def advice(dangbu):
    done = [dangbu.run(command) for command in ("status", "report", "list")]
    return unwrapped(" ".join(one.stdout + one.stderr for one in done))


def test_install_is_advised_only_while_no_host_is_wired(dangbu, home, project):
    said(home, project, 2, "Fix the cart.")
    assert advice(dangbu).count("`dangbu install`") == 2
    dangbu("install", "claude-code")
    assert "dangbu install" not in advice(dangbu)
    HostSession(dangbu).start()
    dangbu("uninstall")
    assert "dangbu install" in dangbu("status")


@pytest.mark.parametrize("command", [["learn"], ["report", "--seed"]])
def test_learning_is_advised_only_while_a_session_is_unread(dangbu, home, project, command):
    assert "dangbu learn" not in advice(dangbu)
    said(home, project, 2, "Fix the cart.", "Now the checkout.")
    assert (advice(dangbu).count("`dangbu learn`"), "--seed" in advice(dangbu)) == (2, True)

    assert "--seed" not in dangbu(*command)

    assert "dangbu learn" not in advice(dangbu)
    assert "--seed" not in advice(dangbu)


def test_adopt_and_history_are_advised_until_they_are_done(dangbu, project):
    (project / "AGENTS.md").write_text("- Never run `git rebase`.\n- 읽기 좋은 코드를 쓴다.\n", "utf-8")
    for command in ("adopt --yes", "history on"):
        name = f"`dangbu {command.removesuffix(' --yes')}`"
        assert name in advice(dangbu)
        dangbu(*command.split())
        assert name not in advice(dangbu)


def test_the_judge_is_advised_until_it_is_on_and_has_read_the_guesses(dangbu, home, project, server):
    said(home, project, 2, "Fix the cart.", habit := "Always use pnpm, never npm.")
    dangbu("learn")
    assert all(command in dangbu("status") for command in ("judge on", "learn --judge", "dangbu review"))
    dangbu.configure({"judge": {"model": "server"}})
    server.window, server.replies = 100_000, [verdicts((2, habit))] * 2

    dangbu("learn", "--judge", "--yes")
    dangbu("judge", "on", "--yes")

    assert not any(command in dangbu("status") for command in ("judge on", "dangbu learn", "dangbu review"))

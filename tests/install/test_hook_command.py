"""The command that a host runs, run the way a host runs it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import venv

import pytest

from dangbu.home.hosts import CLAUDE_CODE, CODEX
from dangbu.hosts.launch import hook_handler, is_our_handler

RULE = "운영 데이터베이스에는 접속하지 마"
WINDOWS_PYTHON = r"C:\Users\홍 길동's\pipx\venvs\dangbu\Scripts\python.exe"


@pytest.fixture
def home(tmp_path, home):
    folder = tmp_path / "홍 길동's $HOME (1)"
    folder.mkdir()
    return folder


@pytest.fixture
def command(dangbu, home):
    dangbu("install", "codex")
    return json.loads((home / ".codex/hooks.json").read_bytes())["hooks"]["SessionStart"][0]["hooks"][0]["command"]


def fire(dangbu, command, event, shell="sh", env=None):
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(dangbu.project), "source": "startup"}
    done = subprocess.run(
        [shutil.which(shell), "-c", command],
        input=json.dumps(payload).encode(),
        capture_output=True,
        cwd=dangbu.project,
        env=dangbu.env | {"PATH": os.defpath} | (env or {}),
        check=False,
    )
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def pinned(output):
    return output["hookSpecificOutput"]["additionalContext"]


@pytest.mark.posix
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_it_runs_from_a_home_with_hangul_spaces_and_quotes(dangbu, command, shell):
    dangbu("forbid", RULE)

    assert RULE in pinned(fire(dangbu, command, "SessionStart", shell))


@pytest.mark.posix
def test_the_projects_own_modules_and_the_hosts_python_settings_do_not_reach_it(dangbu, command, project):
    dangbu("forbid", RULE)
    (project / "json.py").write_text("raise SystemExit(2)")

    output = fire(dangbu, command, "SessionStart", env={"PYTHONPATH": str(project), "PYTHONIOENCODING": "cp949"})

    assert RULE in pinned(output)


@pytest.mark.posix
@pytest.mark.parametrize("python", ["bare/bin/python", "gone/bin/python"])
def test_with_the_package_gone_it_exits_0_and_says_so_once_a_session(dangbu, command, tmp_path, python):
    venv.create(tmp_path / "bare", symlinks=True)
    launcher = dangbu.state / "dangbu-hook"
    launcher.write_text(launcher.read_text().replace(os.path.dirname(sys.executable), str((tmp_path / python).parent)))

    assert "could not start" in fire(dangbu, command, "SessionStart")["systemMessage"]
    assert fire(dangbu, command, "UserPromptSubmit") == {}
    assert fire(dangbu, command, "PreToolUse") == {}


@pytest.mark.posix
def test_with_the_state_folder_gone_it_exits_0(dangbu, command):
    shutil.rmtree(dangbu.state)

    assert fire(dangbu, command, "PreToolUse") == {}


@pytest.mark.posix
def test_moving_python_leaves_the_hooks_as_they_were_approved(dangbu, command, home, tmp_path):
    approved = (home / ".codex/hooks.json").read_bytes()
    moved = tmp_path / "moved"
    moved.symlink_to(sys.prefix)

    subprocess.run([moved / "bin/python", "-m", "dangbu", "install"], env=dangbu.env, capture_output=True, check=True)

    assert str(moved) in (dangbu.state / "dangbu-hook").read_text()
    assert (home / ".codex/hooks.json").read_bytes() == approved


@pytest.mark.posix
def test_an_upgrade_asks_for_no_new_approval_and_still_answers_the_first_releases_script(dangbu, command, home):
    """Users have these installed. Never edit them."""
    seconds = {"SessionStart": 60, "SessionEnd": 3, "Interrupt": 3}
    seconds |= dict.fromkeys(
        ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStart", "PreCompact"], 10
    )
    handler = {"type": "command", "command": f"{shlex.quote(str(dangbu.state / 'dangbu-hook'))} codex || true"}
    script = (
        f"{shlex.quote(sys.executable)} -E -P -c 'import sys; from dangbu.hosts.hook import run; run(sys.argv[1:])'"
    )
    dangbu("forbid", RULE)

    hooks = json.loads((home / ".codex/hooks.json").read_bytes())["hooks"]

    assert hooks == {event: [{"hooks": [handler | {"timeout": limit}]}] for event, limit in seconds.items()}
    assert RULE in pinned(fire(dangbu, f"{script} codex", "SessionStart"))


def test_on_windows_codex_gets_a_powershell_call():
    handler = hook_handler(CODEX, WINDOWS_PYTHON, windows=True)

    assert handler["command"].startswith(r"& 'C:\Users\홍 길동''s\pipx\venvs\dangbu\Scripts\python.exe' '-E' ")
    assert handler["command"].endswith(" 'codex'; exit 0")
    assert '"' not in handler["command"]  # Windows PowerShell mangles these on their way to a program.
    assert is_our_handler(handler)


def test_on_windows_claude_code_needs_no_shell():
    handler = hook_handler(CLAUDE_CODE, WINDOWS_PYTHON, windows=True)

    assert handler["command"] == WINDOWS_PYTHON
    assert handler["args"][-1] == "claude-code"
    assert is_our_handler(handler)

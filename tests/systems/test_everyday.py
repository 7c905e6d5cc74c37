"""A user's first day on any system, in a home with Hangul and a space. Hooks run as `install` wrote them."""

import json
import os
import subprocess
import sys

import pytest

from dangbu.calls.call import ToolCall
from dangbu.cli.search import next_steps
from dangbu.learning.judge_request import call_line
from dangbu.store.history import open_history
from support.conversation import HOSTS
from support.history import Past, id_of
from support.hooks import learn, past_session, quotes
from support.processes import JsonLines
from support.systems import InstalledSession, fire_installed

HABITS = ["앞으로 커밋 메시지는 항상 한국어로 써줘.", "From now on, always run the linter before you commit."]
WITH_SETTINGS = ["claude-code", "codex"]


def decision(output):
    return output.specific.get("permissionDecision")


def test_this_is_the_system_that_was_asked_for(dangbu, pytestconfig):
    code = "import locale, sys; print(sys.platform, locale.getencoding(), sys.flags.utf8_mode)"
    page = pytestconfig.getoption("code_page")

    seen = subprocess.check_output([sys.executable, "-c", code], env=dangbu.env, input=b"").decode().split()

    assert seen[: 3 if page else 1] == (["win32", f"cp{page}", "0"] if page else [sys.platform])


def test_install_keeps_the_users_settings_and_uninstall_leaves_them_as_they_were(dangbu, home):
    settings = home / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_bytes(before := '{\r\n  "language": "한국어 🙂"\r\n}\r\n'.encode())

    dangbu("install", *HOSTS)
    assert json.loads(settings.read_bytes()).keys() >= {"language", "hooks"}
    dangbu("uninstall", *HOSTS)

    assert settings.read_bytes() == before
    assert not (home / ".codex/hooks.json").exists()


@pytest.mark.parametrize(
    ("host", "command"),
    [("claude-code", "for b in 가 나; do git push --force origin $b; done"), ("codex", "git fetch; git push -f")],
    ids=WITH_SETTINGS,
)
def test_a_forbidden_line_is_pinned_stops_a_call_and_can_be_lifted(dangbu, host, command):
    dangbu("install", host)
    dangbu("forbid", line := "git push --force 하지 마")
    session = InstalledSession(dangbu, host)

    assert line in session.start().context
    session.prompt("브랜치 정리해줘 🙂")
    assert decision(session.shell("git status")) is None
    assert decision(session.shell(command)) == "deny"
    session.prompt("이번에는 git push --force 해도 돼")
    assert decision(session.shell("git push --force origin 가")) != "deny"
    assert not (dangbu.state / "dangbu.log").exists()


def test_a_file_is_guarded_however_this_system_spells_its_path(dangbu, project):
    dangbu("install", "claude-code")
    dangbu("forbid", "Never edit files in 설정/운영/")
    session = InstalledSession(dangbu)

    def write(path):
        return decision(session.fire("PreToolUse", tool_name="Write", tool_input={"file_path": path, "content": "x"}))

    guarded = project / "설정" / "운영" / "값.json"
    assert [write(str(guarded)), write(guarded.as_posix()), write(os.path.relpath(guarded, project))] == ["deny"] * 3
    assert write(str(project / "설정" / "개발" / "값.json")) is None
    assert decision(session.shell("echo x > /tmp/설정/운영/값.json")) is None  # Git Bash has a /tmp too.


@pytest.mark.parametrize("host", WITH_SETTINGS)
def test_a_moved_state_folder_is_found_by_a_host_that_lacks_the_variable(dangbu, home, host):
    moved = {"DANGBU_HOME": str(home / "내 '상태'")}
    dangbu("install", host, env=moved)
    dangbu("remember", HABITS[0], env=moved)

    assert HABITS[0] in InstalledSession(dangbu, host).start().context


def test_pi_gets_its_pin(dangbu, project):
    dangbu("install", "pi")
    dangbu("remember", HABITS[0])

    answer = fire_installed(dangbu, "pi", "", {"event": "start", "session": "s", "cwd": str(project)})

    assert HABITS[0] in str(json.loads(answer))


@pytest.mark.parametrize(("host", "habit"), [("claude-code", HABITS[0]), ("codex", HABITS[1])], ids=WITH_SETTINGS)
def test_the_detached_learner_brings_a_habit_to_the_next_session(dangbu, host, habit):
    dangbu("install", host)
    first = InstalledSession(dangbu, host)
    first.start()
    first.turn("장바구니 화면을 고쳐줘")

    first.turn(habit)

    assert quotes(dangbu) == [habit]
    assert habit in InstalledSession(dangbu, host).start().context
    assert not (dangbu.state / "dangbu.log").exists()


@pytest.mark.parametrize("folder", [r"C:\Users\홍 길동\Shop", "C:/Users/홍 길동/Shop"])
def test_the_judge_is_not_sent_a_windows_projects_folder(folder):
    call = ToolCall("Edit", {"file_path": f"{folder}/cart.py"})

    assert call_line(call, r"c:\users\홍 길동\shop") == "Edit ./cart.py"


def test_habits_are_learned_from_the_past_and_forgotten(dangbu):
    past_session(dangbu, *HABITS)

    learn(dangbu)
    assert sorted(quotes(dangbu)) == sorted(HABITS)
    dangbu("forget", next(one["id"] for one in dangbu.json("list") if one["quote"] == HABITS[0]))

    assert quotes(dangbu) == HABITS[1:]


def test_search_indexes_a_long_history_in_worker_processes(dangbu, project):
    past = Past(dangbu)
    for number in range(120):
        past.said(f"정산 장부 {number}", host=HOSTS[number % 3])
    path = past.said("똠방각하 배포가 실패했어 🙂")
    (project / "multiprocessing.py").write_bytes(b"raise SystemExit('imported from the project')")

    done = dangbu.run("search", "장부", "--limit", "200", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert len(json.loads(done.stdout)["hits"]) == 120
    assert done.stderr.count(" dangbu.recall.workers\n") > 1  # Each worker imports it too.
    assert "«배포»가 실패했어 🙂" in dangbu("search", "배포")
    assert "똠방각하" in dangbu("recall", id_of(path), "배포")
    assert "똠방각하" in dangbu("compact", id_of(path))


def test_for_powershell_the_steps_under_a_hit_are_in_its_syntax(dangbu):
    path = Past(dangbu).said("배포가 실패했어", folder=r"C:\홍’s [가게] $1")
    dangbu("search", "배포", "--all-projects")
    with open_history() as history:
        (transcript,) = history.transcripts()

    assert list(next_steps(transcript, "#1", powershell=True).values()) == [
        f"dangbu recall {id_of(path)} '#1' --around 3",
        rf"cd -LiteralPath 'C:\홍’’s [가게] $1' -ErrorAction Stop; claude --resume {id_of(path)}",
        f"codex 'Run dangbu compact {id_of(path)} and go on from that summary.'",
    ]
    assert ("-LiteralPath" in dangbu("search", "배포", "--all-projects")) == (os.name == "nt")
    assert "-LiteralPath" not in dangbu("search", "배포", "--all-projects", env={"MSYSTEM": "MINGW64"})


def test_the_mcp_server_starts_as_it_was_installed(dangbu, home, project):
    dangbu("install", "claude-code")
    entry = json.loads((home / ".claude.json").read_bytes())["mcpServers"]["dangbu"]
    server = JsonLines([entry["command"], *entry["args"]], project, dangbu.env)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    try:
        server.send({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
        server.until(lambda answer: answer.get("id") == 1)
        server.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        server.send({"jsonrpc": "2.0", "id": 2, "method": "tools/list"})
        tools = server.until(lambda answer: answer.get("id") == 2)["result"]["tools"]
    finally:
        server.close()

    assert "recall" in [tool["name"] for tool in tools]

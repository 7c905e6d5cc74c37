import json

import pytest


def report(dangbu):
    done = dangbu.run("doctor", "--json")
    found = json.loads(done.stdout)
    assert done.returncode == (0 if found["ok"] else 1)
    return found | {host["host"]: host for host in found["hosts"]}


def start_session(dangbu, host="claude-code"):
    payload = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(dangbu.project), "source": "startup"}
    dangbu("hook", host, stdin=json.dumps(payload))


def test_before_install_it_says_to_install(dangbu, home):
    (home / ".claude").mkdir()

    done = dangbu.run("doctor")

    assert done.returncode == 1
    assert "Claude Code: not installed (`dangbu install claude-code`)" in done.stdout
    assert "Codex: not on this machine" in done.stdout


def test_it_shows_when_each_hook_last_fired(dangbu):
    dangbu("install", "claude-code", "pi", "--lang", "ko")
    start_session(dangbu)

    printed = dangbu("doctor")

    assert "pi: installed\n  last fired: never" in printed
    assert "Claude Code: installed\n  last fired: just now (start)" in printed
    assert "마지막 실행: 방금 (start)" in dangbu("doctor", "--lang", "ko")


def test_it_shows_the_last_error_and_the_line_of_a_broken_config(dangbu):
    dangbu("install", "claude-code")
    (dangbu.state / "config.json").write_text('{\n  "memory": oops\n}')
    start_session(dangbu)

    found = report(dangbu)

    assert not found["ok"]
    assert "config.json:2" in found["problems"][0]
    assert "config.json:2" in found["claude-code"]["lastError"]["message"]


@pytest.mark.parametrize(
    ("host", "harm"),
    [
        pytest.param("claude-code", lambda home: (home / ".dangbu/dangbu-hook").unlink(), marks=pytest.mark.posix),
        pytest.param("claude-code", lambda home: (home / ".dangbu/dangbu-hook").chmod(0o600), marks=pytest.mark.posix),
        ("claude-code", lambda home: (home / ".claude.json").write_text("{}")),
        ("pi", lambda home: (home / ".pi/agent/extensions/dangbu.js").write_text("// dangbu's extension for pi. Old.")),
    ],
    ids=["launcher-gone", "launcher-not-executable", "server-gone", "old-extension"],
)
def test_the_fix_that_it_names_mends_a_broken_set_up(dangbu, home, host, harm):
    dangbu("install", host)
    harm(home)

    assert f"`dangbu install {host}`" in report(dangbu)[host]["problems"][0]
    dangbu("install", host)
    assert report(dangbu)["ok"]


def test_with_no_codex_command_to_ask_a_hook_that_fired_shows_approval(dangbu):
    dangbu("install", "codex")
    waiting = report(dangbu)["codex"]
    assert (waiting["approved"], "/hooks" in waiting["problems"][0]) == (False, True)

    start_session(dangbu, "codex")

    assert "Codex: installed, hooks approved" in dangbu("doctor")


def test_a_dangbu_that_runs_from_a_cache_is_told_to_be_installed_for_good(dangbu, tmp_path, monkeypatch):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr("sys.prefix", str(tmp_path / "archive" / "environment"))

    assert "uv tool install" in dangbu.run("install", "pi").stderr
    assert "lives in a cache" in report(dangbu)["problems"][0]


def test_it_notices_hooks_that_are_switched_off(dangbu, home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    dangbu("install")
    dangbu("pause")

    found = report(dangbu)

    assert "disableAllHooks" in found["claude-code"]["problems"][0]
    assert "dangbu resume" in found["problems"][0]


def test_it_offers_to_salvage_a_damaged_store(dangbu):
    dangbu("install", "pi")
    dangbu("remember", "커밋 메시지는 항상 한국어로 써")
    with open(dangbu.state / "memory.db", "r+b") as store:
        store.write(b"not a database any more")

    assert "dangbu doctor --salvage" in report(dangbu)["problems"][-1]
    assert "Records salvaged: 1" in dangbu("doctor", "--salvage")
    assert [one["quote"] for one in dangbu.json("list")] == ["커밋 메시지는 항상 한국어로 써"]


def test_a_hooks_error_over_the_store_no_longer_counts_once_that_is_mended(dangbu):
    dangbu("install", "claude-code")
    dangbu("remember", "Use tabs.")
    (dangbu.state / "memory.db").write_bytes(b"not a database any more")
    start_session(dangbu)

    assert "--salvage" not in dangbu("doctor", "--salvage")


@pytest.mark.posix
@pytest.mark.parametrize(
    ("host", "program", "printed", "version", "advice"),
    [
        ("pi", "pi", "0.85.0", "0.85.0", "pi update"),
        ("pi", "pi", "0.87.0", "0.87.0", ""),
        ("pi", "pi", "Note: a plugin wants Node 0.1.2\n1.10.0", "1.10.0", ""),
        ("claude-code", "claude", "2.1.99 (Claude Code)", "2.1.99", "claude update"),
        ("claude-code", "claude", "2.1.1000 (Claude Code)", "2.1.1000", ""),
        ("codex", "codex", "codex-cli 0.99.0-alpha.2", "0.99.0", "codex update"),
        ("codex", "codex", "codex-cli 0.0.0", "0.0.0", ""),
        ("codex", "codex", "no idea", None, ""),
    ],
)
def test_a_host_too_old_is_named_with_its_update(dangbu, tmp_path, host, program, printed, version, advice):
    (tmp_path / program).write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "{printed}"\n')
    (tmp_path / program).chmod(0o755)
    dangbu.env["PATH"] = str(tmp_path)

    installed = dangbu("install", host, "--lang", "ko")
    start_session(dangbu, "codex")
    found = report(dangbu)

    assert found[host]["version"] == version
    assert found["ok"] == (not advice)
    assert ("너무 오래되어" in installed) == bool(advice)
    assert all(f"Run `{advice}`" in problem for problem in found[host]["problems"])

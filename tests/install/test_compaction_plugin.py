import json

import pytest


@pytest.fixture
def plugin(home):
    return home / ".claude/skills/dangbu-compaction"


def health(dangbu):
    return next(host for host in json.loads(dangbu.run("doctor", "--json").stdout)["hosts"] if host["installed"])


def claude_of_version(dangbu, tmp_path, version):
    program = tmp_path / "claude"
    program.write_text(f"#!/bin/sh\necho '{version} (Claude Code)'\n")
    program.chmod(0o755)
    dangbu.env["PATH"] = str(tmp_path)


def test_it_is_off_by_default_and_install_says_how_to_get_it(dangbu, plugin):
    assert "`dangbu install --compaction`" in dangbu("install", "claude-code")

    assert not plugin.exists()
    assert health(dangbu)["compaction"] is False
    assert dangbu.json("status")["compactionPlugin"] == []


def test_the_choice_is_kept_until_it_is_taken_back(dangbu, plugin):
    dangbu("install", "claude-code", "--compaction", "--lang", "ko")
    assert (health(dangbu)["compaction"], health(dangbu)["problems"]) == (True, [])
    (plugin / "hooks/hooks.json").unlink()
    assert "dangbu install claude-code" in health(dangbu)["problems"][0]

    dangbu("install")

    assert (plugin / "hooks/hooks.json").exists()
    assert "compaction: dangbu's" in dangbu("doctor")
    assert "압축 플러그인" in dangbu("status", "--lang", "ko")
    assert dangbu.json("status")["compactionPlugin"] == ["claude-code"]
    dangbu("install", "--no-compaction")
    dangbu("install")
    assert not plugin.exists()


def test_a_dry_run_names_the_files_and_writes_none(dangbu, plugin):
    named = dangbu("install", "claude-code", "--compaction", "--dry-run")
    assert "dangbu-compaction/hooks/plugin.js" in named.replace("\\", "/")
    assert not plugin.exists()


def test_uninstall_removes_it(dangbu, home):
    dangbu("install", "claude-code", "--compaction")

    dangbu("uninstall")

    assert not (home / ".claude/skills").exists()


def test_it_is_no_skill(dangbu):
    dangbu("install", "claude-code", "--compaction")

    assert "dangbu-compaction" not in dangbu("skill", "list")


def test_a_folder_of_that_name_that_is_the_users_is_left_alone(dangbu, plugin):
    plugin.mkdir(parents=True)
    (plugin / "SKILL.md").write_text("mine")

    assert "not written by dangbu" in dangbu.error("install", "claude-code", "--compaction")
    dangbu("install", "claude-code")
    dangbu("uninstall")

    assert [path.name for path in plugin.iterdir()] == ["SKILL.md"]


def test_the_option_is_refused_for_another_host(dangbu, home):
    assert "claude-code only" in dangbu.error("install", "codex", "--compaction")
    assert not (home / ".codex").exists()


@pytest.mark.posix
def test_a_claude_code_that_is_too_old_is_told_so(dangbu, plugin, tmp_path):
    claude_of_version(dangbu, tmp_path, "2.1.99")
    assert "2.1.358 or later" in dangbu.error("install", "claude-code", "--compaction")
    assert not plugin.exists()

    claude_of_version(dangbu, tmp_path, "2.1.358")
    dangbu("install", "claude-code", "--compaction")
    assert health(dangbu)["notes"] == []

    claude_of_version(dangbu, tmp_path, "2.0.300")
    assert "2.1.358 or later" in dangbu("install", "claude-code")
    assert "claude update" in health(dangbu)["notes"][0]


def test_doctor_notes_a_plugin_that_was_switched_off_in_claude_code(dangbu, home):
    dangbu("install", "claude-code", "--compaction")
    path = home / ".claude/settings.json"
    switch = {"enabledPlugins": {"dangbu-compaction@skills-dir": False}}
    path.write_text(json.dumps(json.loads(path.read_text()) | switch))

    assert "claude plugin enable dangbu-compaction@skills-dir" in health(dangbu)["notes"][0]

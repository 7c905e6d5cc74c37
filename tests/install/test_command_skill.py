"""The skill that puts dangbu's commands in a host's menu."""

import json

import pytest

from dangbu.home.hosts import HOSTS
from dangbu.hosts.doctor import examine_hosts
from dangbu.hosts.pi.install import extension_setup

FOLDERS = {"claude-code": ".claude", "codex": ".codex"}


def health(name):
    return next(host for host in examine_hosts() if host.host == name)


@pytest.mark.parametrize("host", FOLDERS)
def test_it_is_written_once_is_no_persona_and_leaves_no_folder(dangbu, home, host):
    skills = home / FOLDERS[host] / "skills"
    dangbu("install", host, "--lang", "ko")
    assert "규칙" in (skills / "dangbu/SKILL.md").read_text(encoding="utf-8")
    assert "이미 설치" in dangbu("install", host, "--lang", "ko")
    assert health(host).notes == []
    assert "No skill is named" in dangbu.error("skill", "use", "dangbu")

    dangbu("uninstall", host)

    assert not skills.exists()


@pytest.mark.parametrize(
    ("host", "name"),
    [("claude-code", "skills/dangbu/SKILL.md"), ("claude-code", "commands/dangbu.md"), ("codex", "skills/dangbu")],
)
def test_a_file_of_the_users_by_that_name_is_left_alone(dangbu, host, name, home):
    theirs = home / FOLDERS[host] / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("Mine.")

    assert "of your own is named dangbu" in dangbu("install", host)
    assert set((home / FOLDERS[host]).rglob("SKILL.md")) <= {theirs}
    dangbu("uninstall", host)

    assert theirs.read_text() == "Mine."


def test_uninstall_keeps_what_the_user_put_beside_it(dangbu, home):
    dangbu("install", "codex")
    (home / ".codex/skills/dangbu/notes.md").write_text("Mine.")
    dangbu("uninstall", "codex")
    assert [path.name for path in (home / ".codex/skills/dangbu").iterdir()] == ["notes.md"]


def test_after_an_upgrade_what_is_missing_is_a_note_and_no_problem(dangbu, home):
    dangbu("install", "claude-code", "pi")
    (home / ".claude/skills/dangbu/SKILL.md").unlink()
    older = {key: extension_setup()[key] for key in ("hook", "env")}
    with open(HOSTS["pi"].path("extensions", "dangbu.js"), "w", encoding="utf-8", newline="") as extension:
        extension.write(f"// dangbu's extension for pi.\nexport default (pi) => connect(pi, {json.dumps(older)});\n")

    assert dangbu.json("doctor")["ok"]
    for host in ("claude-code", "pi"):
        assert f"`dangbu install {host}`" in health(host).notes[0]
        dangbu("install", host)
        assert health(host).notes == []

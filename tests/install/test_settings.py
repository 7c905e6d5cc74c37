"""Installing into settings that are the user's, and giving them back."""

import errno
import json
import shutil
import sys
import tomllib
import unicodedata
from unittest import mock

import pytest

from dangbu.home.errors import DangbuError
from dangbu.hosts.claude_code.install import INSTALLER
from dangbu.hosts.launch import is_our_handler

FILE_OPERATIONS = {"open", "write", "flush", "close", "truncate", "replace", "rename", "unlink", "remove"}
HOSTS = ("pi", "claude-code", "codex")
THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./감사.sh"}]}
THEIRS = {"model": "opus", "permissions": {"allow": ["Bash(ls)"]}, "hooks": {"PreToolUse": [THEIR_HOOK]}}
THEIR_TOML = (
    '# 내 설정\nmodel = "gpt"  # the good one\n\n[mcp_servers.docs]\ncommand = "docs"\n\n[tui]\nanimations = false\n'
)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def read(path):
    return json.loads(path.read_bytes())


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_the_hosts_that_are_present_are_wired(dangbu, home):
    (home / ".claude").mkdir()

    printed = dangbu("install")

    assert "Claude Code: installed" in printed
    assert "dangbu demo" in printed
    assert {path.name for path in home.iterdir()} == {".claude", ".claude.json", ".dangbu"}


def test_a_user_of_off_the_wall_is_told_how_to_move_in(dangbu, home):
    assert "dangbu import" not in dangbu("install", "pi")
    (home / ".otw").mkdir()
    assert "dangbu import" in dangbu("install", "pi")


def test_with_no_host_the_error_says_what_to_type(dangbu):
    assert "dangbu install pi" in dangbu.error("install")
    assert "직접 지정하세요" in dangbu.error("install", "--lang", "ko")


def test_their_hooks_keep_their_places_and_a_backup_is_made(dangbu, home):
    settings = put(home / ".claude/settings.json", THEIRS)
    original = settings.read_bytes()

    dangbu("install")

    merged = read(settings)
    assert merged["model"] == "opus"
    assert merged["permissions"]["allow"] == ["Bash(ls)", "mcp__dangbu__recall", "mcp__dangbu__remember"]
    theirs, ours = merged["hooks"]["PreToolUse"]
    assert theirs == THEIR_HOOK
    assert is_our_handler(ours["hooks"][0])
    assert (home / ".claude/settings.json.before-dangbu").read_bytes() == original


def test_installing_twice_changes_nothing(dangbu, home):
    dangbu("install", *HOSTS)
    once = files_in(home)

    assert dangbu("install", *HOSTS).count("already installed") == 3
    assert files_in(home) == once


@pytest.mark.posix
def test_an_outdated_entry_is_updated_where_it_stands(dangbu, home):
    old = {"hooks": [{"type": "command", "command": "'/old home/dangbu-hook' codex || true", "timeout": 1}]}
    hooks = put(home / ".codex/hooks.json", {"hooks": {"Stop": [old, THEIR_HOOK], "PostCompact": [old]}})

    dangbu("install")

    ours, theirs = read(hooks)["hooks"]["Stop"]
    assert str(home) in ours["hooks"][0]["command"]
    assert theirs == THEIR_HOOK
    assert "PostCompact" not in read(hooks)["hooks"]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(THEIRS, indent="\t").encode(),
        json.dumps(THEIRS, indent=4, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(THEIRS, ensure_ascii=False).encode("utf-16"),
        json.dumps(THEIRS, ensure_ascii=False).encode("cp949"),
        b'{"hooks": {"Stop": []}, "permissions": {"allow": []}}',
        b'{"note": "cut \\ud83d"}',
        b"",
    ],
    ids=["tabs", "bom-crlf", "utf-16", "cp949", "empty-tables", "half-an-emoji", "empty-file"],
)
def test_uninstalling_gives_the_original_back_byte_for_byte(dangbu, home, content):
    settings = put(home / ".claude/settings.json", content)

    dangbu("install")
    assert "SessionStart" in json.loads(settings.read_text("utf-8"))["hooks"]
    dangbu("uninstall")

    assert files_in(home) == {settings: content}


@pytest.mark.parametrize(
    "text",
    [THEIR_TOML, THEIR_TOML.replace("\n", "\r\n"), 'model = "gpt"', 'mcp_servers = { docs = { command = "docs" } }\n'],
    ids=["comments", "crlf", "no-last-newline", "inline"],
)
def test_codex_config_keeps_its_comments_and_comes_back(dangbu, home, text):
    config = put(home / ".codex/config.toml", text.encode())

    dangbu("install")
    merged = config.read_bytes().decode()
    dangbu("uninstall")

    values = tomllib.loads(merged)
    assert "mcp" in values["mcp_servers"].pop("dangbu")["args"]
    assert values == {"mcp_servers": {}} | tomllib.loads(text)
    assert merged.count("#") == text.count("#")
    assert merged.count("\r\n") in (0, merged.count("\n"))
    assert files_in(home) == {config: text.encode()}


def test_files_that_install_made_are_gone_after_uninstall(dangbu, home):
    dangbu("install", *HOSTS)
    dangbu("uninstall")

    assert files_in(home) == {}
    assert "not installed" in dangbu("uninstall")


BARE_FILES = [
    *((name, b"{}") for name in (".claude/settings.json", ".claude.json", ".codex/hooks.json")),
    *((name, b"") for name in (".claude.json", ".codex/hooks.json", ".codex/config.toml")),
    (".codex/config.toml", "# 나중에 채울 것\n".encode()),
]


@pytest.mark.parametrize(("name", "content"), BARE_FILES)
@pytest.mark.parametrize("lost", ["", "**/*.before-dangbu", ".dangbu/created/*"])
def test_a_file_that_was_there_stays_however_bare_and_whatever_was_tidied_away(dangbu, home, name, content, lost):
    path = put(home / name, content)
    dangbu("install", *HOSTS)
    for tidied in list(home.glob(lost)) if lost else ():
        tidied.unlink()

    dangbu("uninstall")

    assert path.read_bytes().strip() in (content.strip(), *[b"{}"] * ("before" in lost and not content))


def test_what_an_earlier_release_or_another_machine_installed_into_is_kept(dangbu, home):
    dangbu("install", *HOSTS)
    shutil.rmtree(home / ".dangbu/created")  # The first release noted nothing.
    dangbu("install", *HOSTS)

    dangbu("uninstall")

    left = {path.name: content.strip() for path, content in files_in(home).items()}
    assert left == {"settings.json": b"{}", ".claude.json": b"{}", "hooks.json": b"{}", "config.toml": b""}


def test_a_file_of_ours_that_the_user_replaced_or_linked_is_theirs(dangbu, home):
    dangbu("install", "claude-code")
    replaced = put(home / ".claude.json", b"{ }")
    dangbu("install", "claude-code")
    target = (link := home / ".claude/settings.json").rename(home / "in-dotfiles.json")
    link.symlink_to(target)

    dangbu("uninstall")

    assert (replaced.read_bytes(), read(link)) == (b"{ }", {})


def test_uninstall_has_no_quarrel_with_a_file_that_dangbu_was_never_in(dangbu, home):
    settings = put(home / ".claude/settings.json", b"// to do\n")

    assert "not installed" in dangbu("uninstall")
    assert files_in(home) == {settings: b"// to do\n"}


def test_what_the_user_changed_since_installing_stays(dangbu, home):
    settings = put(home / ".claude/settings.json", THEIRS)
    config = put(home / ".codex/config.toml", THEIR_TOML.encode())
    dangbu("install")
    edited = read(settings) | {"model": "haiku"}
    edited["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say done"})
    put(settings, edited)
    put(config, b"# added later\n" + config.read_bytes())

    dangbu("uninstall")

    stop = [{"hooks": [{"type": "command", "command": "say done"}]}]
    assert read(settings) == THEIRS | {"model": "haiku", "hooks": THEIRS["hooks"] | {"Stop": stop}}
    assert config.read_text("utf-8").startswith("# added later\n# 내 설정")
    assert tomllib.loads(config.read_text("utf-8")) == tomllib.loads(THEIR_TOML)


def test_what_the_user_added_to_our_server_outlasts_an_upgrade(dangbu, home):
    config = put(home / ".codex/config.toml", b'[mcp_servers.dangbu]\ncommand = "old"\ntool_timeout_sec = 5\n')

    dangbu("install")

    server = tomllib.loads(config.read_text())["mcp_servers"]["dangbu"]
    assert server["command"] != "old"
    assert server["tool_timeout_sec"] == 5


def test_a_path_in_decomposed_hangul_is_not_respelled(dangbu, home):
    projects = {unicodedata.normalize("NFD", "/Users/홍길동/가게"): {"hasTrustDialogAccepted": True}}
    state = put(home / ".claude.json", json.dumps({"projects": projects}, ensure_ascii=False).encode())

    dangbu("install", "claude-code")

    assert read(state)["projects"] == projects


def test_a_symlink_stays_one_and_the_file_keeps_its_mode(dangbu, home):
    target = put(home / "dotfiles/claude.json", THEIRS)
    target.chmod(0o640)
    link = home / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(target)

    dangbu("install")
    assert "SessionStart" in read(target)["hooks"]
    dangbu("uninstall")

    assert link.is_symlink()
    assert read(target) == THEIRS
    assert target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        (".claude/settings.json", b'{\n  "model": "opus",,\n}', "settings.json:2:"),
        (".claude/settings.json", b"[]", "expected an object"),
        (".claude/settings.json", b'{"hooks": []}', "`hooks` has the wrong type"),
        (".claude/settings.json", b'{"note": "\xff"}', "not UTF-8"),
        (".claude.json", b'{"torn": ', ".claude.json:1:"),
        (".codex/config.toml", b"a = 1\nb = = 2\n", "line 2"),
        (".pi/agent/extensions/dangbu.js", b"// mine\n", "not written by dangbu"),
    ],
)
def test_a_file_that_cannot_be_merged_is_refused_untouched(dangbu, home, name, content, complaint):
    path = put(home / name, content)
    host = {".claude": "claude-code", ".codex": "codex", ".pi": "pi"}[name.split("/")[0].removesuffix(".json")]

    assert complaint in dangbu.error("install", host)
    assert files_in(home) == {path: content}


def test_a_file_that_its_host_rewrites_meanwhile_is_not_overwritten(home):
    state = put(home / ".claude.json", {"numStartups": 1})
    *_, change = (one for one in INSTALLER.installing() if one.merges)
    put(state, {"numStartups": 2})

    with pytest.raises(DangbuError, match="Run the command again"):
        change.apply()
    assert read(state) == {"numStartups": 2}


def test_a_full_disk_names_the_file_and_loses_nothing(dangbu, home):
    dangbu("install", "codex")
    settings = put(home / ".claude/settings.json", THEIRS)
    before = files_in(home)

    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        complaint = dangbu.error("install", "claude-code")

    assert str(settings) in complaint
    assert "No space left on device. It was left untouched" in complaint
    assert files_in(home) == before


def moments_of(action, folder):
    """Each state that the folder goes through, which is all that a kill can leave behind."""
    states = [files_in(folder)]

    def look(_frame, event, function):
        if event == "c_return" and function.__name__ in FILE_OPERATIONS and (state := files_in(folder)) != states[-1]:
            states.append(state)

    sys.setprofile(look)
    try:
        action()
    finally:
        sys.setprofile(None)
    return states


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_kill_at_any_moment_leaves_whole_settings_and_the_originals_still_come_back(dangbu, home, command):
    put(home / ".claude/settings.json", THEIRS)
    put(home / ".claude.json", {"numStartups": 1})
    put(home / ".codex/config.toml", THEIR_TOML.encode())
    original = files_in(home)
    if command == "uninstall":
        dangbu("install", *HOSTS)

    first, *between, last = moments_of(lambda: dangbu(command, *HOSTS), home)

    assert len(between) > 10
    for state in between:
        assert all(state.get(path) in (first.get(path), last.get(path)) for path in first | last)
        for path in files_in(home):
            path.unlink()
        for path, content in state.items():
            put(path, content)
        dangbu("uninstall", *HOSTS)
        assert files_in(home).items() >= original.items()


def test_one_broken_host_does_not_keep_the_others_from_being_wired(dangbu, home):
    put(home / ".claude/settings.json", b"{")

    assert "settings.json" in dangbu.error("install", "claude-code", "codex")
    assert (home / ".codex/hooks.json").exists()


def test_a_dry_run_shows_the_diff_without_secrets_and_writes_nothing(dangbu, home):
    key = "sk-ant-api03-" + "Zq7x" * 12
    state = put(home / ".claude.json", json.dumps({"primaryApiKey": key}, indent=2).encode())

    printed = dangbu("install", "claude-code", "--dry-run")

    assert '+    "PreToolUse": [' in printed
    assert "primaryApiKey" in printed
    assert key not in printed
    assert list(home.iterdir()) == [state]


def test_one_host_can_go_while_the_other_keeps_its_hooks(dangbu, home):
    dangbu("install", "claude-code", "codex")
    dangbu("uninstall", "codex")

    assert "already installed" in dangbu("install", "claude-code")


def test_moved_folders_are_used_and_handed_on(dangbu, home):
    moved = {name: str(home / name) for name in ("DANGBU_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}

    dangbu("install", "claude-code", "codex", env=moved)

    assert {path.name for path in home.iterdir()} == set(moved)
    assert read(home / "CLAUDE_CONFIG_DIR/.claude.json")["mcpServers"]["dangbu"]["env"] == moved
    assert tomllib.loads((home / "CODEX_HOME/config.toml").read_text())["mcp_servers"]["dangbu"]["env"] == moved


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"settings.json": {"packages": ["npm:@ryan_nookpi/pi-extension-vcc-ko"]}}, "pi remove npm:@ryan_nookpi"),
        (
            {
                "settings.json": {"packages": [{"source": "npm:@a/squeeze@1.2.0"}]},
                "npm/node_modules/@a/squeeze/src/index.ts": b'pi.on("session_before_compact", squeeze)',
            },
            "pi remove npm:@a/squeeze@1.2.0",
        ),
        ({"extensions/mine.js": b'pi.on("session_before_compact", mine)'}, "mine.js"),
    ],
)
def test_a_competing_compactor_in_pi_is_named(dangbu, home, files, named):
    put(home / ".pi/agent/extensions/harmless.js", b'pi.on("input", log)')
    for name, content in files.items():
        put(home / ".pi/agent" / name, content)

    printed = dangbu("install")

    assert named in printed
    assert printed.count("also answers compactions") == 1


def test_a_window_too_small_for_pi_to_compact_is_named(dangbu, home):
    models = [{"id": name, "contextWindow": window} for name, window in [("a", 8192), ("b", 8192), ("c", 128_000)]]
    put(home / ".pi/agent/models.json", {"providers": {"local": {"models": models}}})
    overrides = {"local/b": {"keepRecentTokens": 2000, "reserveTokens": 1000}}
    put(home / ".pi/agent/settings.json", {"compaction": {"modelOverrides": overrides}})

    printed = dangbu("install")

    assert "local/a" in printed
    assert printed.count("keepRecentTokens") == 1

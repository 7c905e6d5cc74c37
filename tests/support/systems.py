"""What lets one suite run on Linux, macOS, Windows and Wine."""

import ctypes
import json
import os
import re
import subprocess
import sys
import traceback

import pytest

from support.hooks import HostSession, Output

IS_WINE = os.name == "nt" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def skip_what_windows_lacks(event, arguments):
    """An audit hook. Making a link takes a privilege there, and Wine has no git."""
    if event == "os.symlink" and not str(arguments[1]).endswith("current"):  # pytest's own, to its newest folder.
        pytest.skip("needs symbolic links")
    if event == "subprocess.Popen" and IS_WINE and arguments[1].startswith("git "):
        callers = (frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(None))
        if not any(name.startswith("dangbu.") for name in callers):  # dangbu itself does without it.
            pytest.skip("needs git")


def new_repository(folder):
    """Under Wine there is no git, so what dangbu reads of a repository is written out."""
    if not IS_WINE:
        subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
        return folder
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_bytes(b"ref: refs/heads/main\n")
    (folder / ".git/description").write_bytes(b"Unnamed repository\n")
    return folder


def named(folder):
    """The name of the project in this folder: on Windows it is in lower case."""
    return os.path.normcase(folder)


def write_program(path, source=""):
    """A command that runs this Python source. On Windows it is started by a batch file, as one from npm is."""
    path.write_text(f"#!{sys.executable}\n{source}", encoding="utf-8")
    path.chmod(0o755)
    if os.name == "nt":
        path.with_suffix(".cmd").write_text(f'@"{sys.executable}" -X utf8 "%~dp0{path.name}" %*\n', encoding="oem")


def installed_hook(dangbu, host, event):
    """What the host starts for this event, from the file that `install` wrote."""
    if host == "pi":
        extension = next((dangbu.home / ".pi/agent/extensions").glob("dangbu*")).read_text(encoding="utf-8")
        return json.loads(re.search(r'"hook": (\[.*?\n  \])', extension, re.DOTALL)[1])
    settings = dangbu.home / {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}[host]
    handler = json.loads(settings.read_bytes())["hooks"][event][0]["hooks"][0]
    return [handler["command"], *handler["args"]] if "args" in handler else _in_a_shell(handler["command"])


def _in_a_shell(command):
    if os.name != "nt":
        return ["/bin/sh", "-c", command.encode(errors="surrogateescape")]  # A host's text is UTF-8 in any locale.
    if not IS_WINE:
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", command]
    words = re.fullmatch(r"& (.*); exit 0", command)[1]  # Wine has no PowerShell.
    return [word.replace("''", "'") for word in re.findall("'((?:[^']|'')*)'", words)]


def fire_installed(dangbu, host, event, payload):
    done = subprocess.run(
        installed_hook(dangbu, host, event),
        input=json.dumps(payload, ensure_ascii=False).encode(),
        capture_output=True,
        cwd=dangbu.project,
        env=dangbu.env,
        timeout=180,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode("ascii")  # Anything else would be at the mercy of a shell's code page.


class InstalledSession(HostSession):
    def fire(self, event, **fields):
        return Output(fire_installed(self.dangbu, self.host, event, json.loads(self.payload(event, **fields))))

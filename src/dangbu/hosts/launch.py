"""How a host starts dangbu: the commands, the launcher script, and their entries in its settings.

A hook that exits 2 blocks the user's prompt or tool call, and Python exits 2 when a script is missing, so no command
here names a Python file. Codex has its user approve every change to a command, so no command names a version.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from dangbu.home.files import state_path
from dangbu.home.hosts import HOSTS, Host
from dangbu.home.locale import tr
from dangbu.hosts.settings import FileChange, Table, changes_to, list_in, table_in, take_out

# The host's PYTHONPATH, and a `json.py` in the user's project, must not become part of dangbu.
_ISOLATED = ("-E", "-P")
# `-m` would add the import of runpy to every hook.
_HOOK_CODE = "import sys; from dangbu.hosts.hook import run; run(sys.argv[1:])"
_SETS_HOME = "import os, sys; os.environ.setdefault('DANGBU_HOME', sys.argv.pop(1)); "
_LAUNCHER_NAME = "dangbu-hook"
_FOLDER_VARIABLES = ("DANGBU_HOME", *sorted(host.folder_variable for host in HOSTS.values()))
# Seconds after which the host gives up on a hook. A session start may have a huge transcript to read.
# Any change here makes Codex ask its user for approval again.
TIMEOUTS = {
    "SessionStart": 60,
    "UserPromptSubmit": 10,
    "PreToolUse": 10,
    "PostToolUse": 10,
    "Stop": 10,
    "SubagentStart": 10,
    "PreCompact": 10,
    "SessionEnd": 3,
}


def command_argv(python: str = sys.executable) -> list[str]:
    return [python, *_ISOLATED, "-m", "dangbu"]


def hook_argv(python: str = sys.executable) -> list[str]:
    """All but the host's name, which comes last."""
    return [python, *_ISOLATED, "-c", _HOOK_CODE]


def windows_hook_argv(python: str = sys.executable) -> list[str]:
    """There is no launcher there to tell where the state folder was moved, so the command does."""
    *start, code = hook_argv(python)
    home = moved_folders().get("DANGBU_HOME")
    return [*start, _SETS_HOME + code, home] if home else [*start, code]


def moved_folders() -> dict[str, str]:
    """The variables that tell where things are. They are written down, as hosts do not always pass them on."""
    moved = {name: os.environ.get(name) for name in _FOLDER_VARIABLES}
    return {name: os.path.abspath(os.path.expanduser(folder)) for name, folder in moved.items() if folder}


def hook_handler(host: Host, python: str = sys.executable, windows: bool = os.name == "nt") -> dict[str, object]:
    """The hook as the host's settings spell it."""
    if not windows:
        return {"type": "command", "command": f"{shlex.quote(launcher_path())} {host.name} || true"}
    program, *arguments = [*windows_hook_argv(python), host.name]
    if host.hook_takes_args:  # Its shell there may be Git Bash or PowerShell, and with `args` it uses neither.
        return {"type": "command", "command": program, "args": arguments}
    words = " ".join(map(for_powershell, [program, *arguments]))
    return {"type": "command", "command": f"& {words}; exit 0"}


def is_our_handler(handler: object) -> bool:
    spelled = f"{handler.get('command')} {handler.get('args')}" if isinstance(handler, dict) else ""
    return "dangbu.hosts.hook" in spelled or f"/{_LAUNCHER_NAME} " in spelled.replace("'", "")


def launcher_path() -> str:
    return state_path(_LAUNCHER_NAME)


def launcher_changes(language: str | None) -> list[FileChange]:
    """The script between the hosts and Python: it lets Python move, or vanish, while their settings stay the same."""
    if os.name == "nt":
        return []
    gone = tr(
        "dangbu could not start, so it is off. Install the package again, then run `dangbu install`, "
        "or `dangbu uninstall` to remove its hooks.",
        "dangbu를 실행할 수 없어 꺼져 있습니다. 패키지를 다시 설치한 뒤 `dangbu install`을 실행하세요. "
        "훅을 지우려면 `dangbu uninstall`을 실행하세요.",
        language,
    )
    home = moved_folders().get("DANGBU_HOME")
    lines = [
        "#!/bin/sh",
        "# Written by `dangbu install`. It always exits 0.",
        *([f'[ -n "$DANGBU_HOME" ] || export DANGBU_HOME={shlex.quote(home)}'] if home else []),
        f'{shlex.join(hook_argv())} "$@" 2>/dev/null && exit',
        "# dangbu is gone: say so once, when a session starts.",
        'grep -q \'"hook_event_name": *"SessionStart"\' &&',
        f"  printf '%s\\n' {shlex.quote(json.dumps({'systemMessage': gone}, ensure_ascii=False))}",
        "exit 0\n",
    ]
    return changes_to(launcher_path(), "\n".join(lines).encode(errors="surrogateescape"), mode=0o700)


def launch_problems() -> list[str]:
    """Why a host could not start this dangbu, today or some day."""
    fix = tr(
        "Install the package with `uv tool install`, `pipx install` or `pip install`, then run `dangbu install`.",
        "`uv tool install`, `pipx install`, `pip install` 중 하나로 설치한 뒤 `dangbu install`을 실행하세요.",
    )
    if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):  # As with uvx and `pipx run`.
        return [
            tr(
                f"This dangbu lives in a cache, and stops working when that is cleaned. {fix}",
                f"이 dangbu는 캐시 폴더에 있어 캐시를 비우면 동작하지 않습니다. {fix}",
            )
        ]
    # Hosts start Python in isolation, which misses a package that is only found through PYTHONPATH.
    done = subprocess.run([*command_argv(), "--version"], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    failure = tr(f"Hosts cannot start dangbu ({cause}). {fix}", f"호스트가 dangbu를 실행할 수 없습니다({cause}). {fix}")
    return [failure] if done.returncode else []


def add_mcp_server(servers: Table, host: Host, **options: object) -> None:
    """Any other key of the entry is the user's, and stays."""
    program, *arguments = command_argv()
    server = table_in(servers, "dangbu")
    server.update({"command": program, "args": [*arguments, "mcp", "--host", host.name], **options})
    if moved := moved_folders():
        server["env"] = moved
    else:
        server.pop("env", None)


# The `hooks` table, which Claude Code and Codex spell alike: event -> groups -> handlers.


def add_hooks(settings: Table, host: Host, timeouts: dict[str, int]) -> None:
    """Codex keys its approvals by position, so an entry of ours is updated where it stands, and a new one goes last."""
    events = table_in(settings, "hooks")
    for event in [event for event in events if event not in timeouts]:
        _remove_from(settings, event)
    events = table_in(settings, "hooks")
    for event, timeout in timeouts.items():
        handler = hook_handler(host) | {"timeout": timeout}
        groups = list_in(events, event)
        ours = [each for group in groups for each in _handlers(group) if is_our_handler(each)]
        if len(ours) == 1:
            ours[0].clear()
            ours[0].update(handler)
        else:
            groups[:] = [*_without_ours(groups), {"hooks": [handler]}]


def remove_hooks(settings: Table) -> None:
    events = settings.get("hooks")
    for event in list(events) if isinstance(events, dict) else []:
        _remove_from(settings, event)


def _remove_from(settings: Table, event: str) -> None:
    groups = settings["hooks"][event]
    if isinstance(groups, list) and groups:
        groups[:] = _without_ours(groups)
        if not groups:
            take_out(settings, "hooks", event)


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [handler for handler in _handlers(group) if not is_our_handler(handler)]
        if others == _handlers(group):
            kept.append(group)
        elif others:
            kept.append(group | {"hooks": others})
    return kept


def _handlers(group: object) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


def for_powershell(word: str) -> str:
    quotes = "'‘’‚‛"  # PowerShell takes each of these for a single quote.
    return "'" + "".join(char * 2 if char in quotes else char for char in word) + "'"

"""Every program that a call runs. The full parsers are imported on demand, as a hook seldom needs them."""

from __future__ import annotations

from dangbu.calls.command import DEEPEST_RUNNER, LONGEST_COMMAND, MOST_COMMANDS
from dangbu.calls.plain import parse_plain
from dangbu.calls.runners import command_run_by, script_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall
    from dangbu.calls.command import Command

_VERBS = "Get Set Add Remove New Copy Move Rename Out Select Where ForEach Invoke Start Stop Test Write Push Clear"
_SIGNS = ("\\", "$env:", "@'", '@"', "]::", "-Recurse", *(f"{verb}-" for verb in _VERBS.split()))
_QUOTED = r"""'[^']*+'|"(?:[^"\\]|\\.)*+"?"""
_POWERSHELL = (
    rf"(?:^|[;|({{=\n&]) {{0,40}}(?:(?:{_VERBS.replace(' ', '|')})-[A-Z]\w|\[[\w.]+\]::)"
    r"|(?:^|\s)(?:[A-Za-z]:|\.\.?)\\[\w가-힣.]|\s[\w.-]++(?:\\\w[\w.-]++)++(?!\\)|\$env:| -Recurse\b"
)

_latest: dict[tuple[str, str, bool], list[Command]] = {}  # Several guards ask about one call in a row.


def commands_of(call: ToolCall) -> list[Command]:
    """In the order in which they run. A runner is listed, and then what it runs: `sudo rm x` gives `sudo` and `rm`."""
    folder = call.folder
    # Of the hosts only Codex gives a folder, and on Windows its shell is PowerShell.
    is_powershell = "powershell" in call.name.lower() or (folder[1:2] == ":" and "<<" not in call.command)
    key = (call.command, folder, is_powershell)
    commands = _latest.get(key)
    if commands is None:
        try:
            commands = _commands(*key, None) if 0 < len(call.command.strip()) <= LONGEST_COMMAND else []
        except RecursionError:
            commands = []  # Nested deeper than anything that a model writes.
        _latest.clear()
        _latest[key] = commands
    return commands


def _commands(script: str, folder: str, powershell: bool, runner: Command | None) -> list[Command]:
    if powershell or _looks_like_powershell(script):
        from dangbu.calls.powershell import parse_powershell

        parsed = parse_powershell(script, folder)
    else:
        parsed = _bash_commands(script, folder)
    commands: list[Command] = []
    for command in parsed:
        command.runner = command.runner or runner
        command.environment = [*runner.environment, *command.environment] if runner else command.environment
        commands += _unwrapped(command) if len(commands) < MOST_COMMANDS else []
    return commands


def _bash_commands(script: str, folder: str) -> list[Command]:
    if (commands := parse_plain(script, folder)) is not None:
        return commands
    from dangbu.calls.bash import parse_bash

    return parse_bash(script, folder)


def _unwrapped(command: Command) -> list[Command]:
    if len(command.runners) >= DEEPEST_RUNNER:
        return [command]
    if script := script_of(command):
        return [command, *_commands(script[0], command.folder, script[1], command)]
    inner = command_run_by(command)
    return [command, *_unwrapped(inner)] if inner else [command]


def _looks_like_powershell(script: str) -> bool:
    """Codex on Windows sends PowerShell through the tool that elsewhere takes bash."""
    if not any(sign in script for sign in _SIGNS):
        return False
    import re

    # What follows a here-string's opening is text; a heredoc before it proves bash.
    head = re.split(r"(?<=@['\"])\r?\n", script, maxsplit=1)[0]
    if head != script and "<<" not in head:
        return True
    unquoted = re.sub(_QUOTED, "''", script)
    return "<<" not in unquoted and re.search(_POWERSHELL, unquoted) is not None

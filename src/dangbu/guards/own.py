"""The guard that needs no rule: the agent does not change dangbu's memory or settings unless it is asked to."""

from __future__ import annotations

import re

from dangbu.calls.call import words_in
from dangbu.calls.paths import resolve, with_tilde
from dangbu.calls.shell import commands_of
from dangbu.guards.globs import covered
from dangbu.guards.guard import CHANGES, Guard
from dangbu.guards.verdict import offence_of
from dangbu.home.commands import COMMANDS, SHARED_OPTIONS
from dangbu.home.files import state_path
from dangbu.home.hosts import HOSTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall
    from dangbu.calls.command import Command
    from dangbu.guards.globs import Place

_OURS = r"\S*dangbu|당부"
_HOST_COMMAND = r"(?i)\s*[/$]dangbu[-\s]\s*(?:forbid|enforce|relax|forget|skill)\s+\S"
# How people ask for a command without typing it.
_ASKED_AS = {
    "remember": r"remember(?! to| that time)|기억해",
    "forbid": r"forbid|금지(?:해| ?목록| ?규칙)",
    "forget": r"(?:forget|delete|remove)(?: \S+){0,4} (?:rule|habit)|(?:규칙|습관).*(?:잊어|지워|삭제)",
    "relax": r"relax|완화",
    "enforce": r"enforce|강제해",
    "pause": rf"(?:turn off|disable|stop) (?:{_OURS})|(?:{_OURS}).*(?:꺼|끄|중지|멈춰|off)",
    "resume": rf"(?:turn on|enable) (?:{_OURS})|(?:{_OURS}).*(?:켜|재개)",
    "config": rf"(?:{_OURS}).*(?:설정|settings?|config\w*)",
}


def own_offence(call: ToolCall, place: Place, message: str) -> str | None:
    """`message` is what the user typed last."""
    for command in commands_of(call):
        changes = command.program == "dangbu" and _changes_state(command, place)
        if (changes and not _is_asked(command.operands_without("--lang")[0], message)) or _prompts_a_change(command):
            return command.line
    path = offence_of(call, Guard("path", [state_path()], scope=CHANGES), place)
    return None if path is None or _is_asked("config", message) else path


def _changes_state(command: Command, place: Place) -> bool:
    """What is not known only to read is a change, so that a new command or option is guarded from the start."""
    name, *rest = command.operands_without("--lang") or [""]
    if not name or _has_own_home(command) or command.has_option("--help", "-h", "--dry-run"):
        return False
    read_only = COMMANDS[name].read_only if name in COMMANDS else None
    if read_only is None or (read_only.subcommands and rest and rest[0] not in read_only.subcommands):
        return True
    given = {option.partition("=")[0] for option in command.options}
    if not given <= {*SHARED_OPTIONS, *read_only.options, *read_only.outputs} or not given >= {*read_only.needs}:
        return True
    outputs = (resolve(with_tilde(path), command.folder) for path in command.values_of(*read_only.outputs))
    return any(covered([state_path()], path, place) for path in outputs)


def _prompts_a_change(command: Command) -> bool:
    """As `pi -p "/dangbu-forget 3fa9"`: a host takes its prompt for the user's own."""
    if not any(command.program == host.program for host in HOSTS.values()) or _has_own_home(command):
        return False
    return any(re.match(_HOST_COMMAND, text) for text in (*command.arguments, command.input_text))


def _has_own_home(command: Command) -> bool:
    """Some other state folder, as in a test."""
    return any(setting.startswith(("DANGBU_HOME=", "HOME=")) for setting in command.environment)


def _is_asked(subcommand: str, message: str) -> bool:
    from dangbu.guards.reading.words import says
    from dangbu.language.requests import requests_in

    for request in requests_in(message):
        is_typed = says(request, _OURS) and subcommand in words_in(request)
        if is_typed or (subcommand in _ASKED_AS and says(request, _ASKED_AS[subcommand])):
            return True
    return False

"""The guard that needs no rule: the agent does not change dangbu's memory or settings unless it is asked to."""

from __future__ import annotations

import re

from dangbu.calls.call import words_in
from dangbu.calls.shell import commands_of
from dangbu.guards.guard import Guard
from dangbu.guards.verdict import offence_of
from dangbu.home.files import state_path
from dangbu.home.hosts import HOSTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall
    from dangbu.calls.command import Command
    from dangbu.guards.globs import Place

# Any other command counts as a change, so that one added later is guarded from the start.
_ONLY_READING = "list show status explain check recall compact analyze export doctor report demo ask mcp"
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
        if command.program == "dangbu" and _changes_state(command) and not _is_asked(command.subcommand, message):
            return command.line
        if _prompts_a_change(command):
            return command.line
    path = offence_of(call, Guard("path", [state_path()], scope=("create", "edit", "delete")), place)
    return None if path is None or _is_asked("config", message) else path


def _changes_state(command: Command) -> bool:
    if _has_own_home(command):
        return False
    subcommand, *rest = command.operands_without("--lang") or [""]
    if subcommand == "skill":
        return rest[:1] not in ([], ["list"], ["show"])
    only_looks = subcommand in ("", *_ONLY_READING.split()) and not command.has_option("--fix", "--repair")
    return not (only_looks or command.has_option("--help", "-h", "--dry-run"))


def _prompts_a_change(command: Command) -> bool:
    """As `pi -p "/dangbu-forget 3fa9"`: a host takes its prompt for the user's own."""
    if not any(command.program == host.program for host in HOSTS.values()) or _has_own_home(command):
        return False
    return any(re.match(_HOST_COMMAND, text) for text in (*command.arguments, command.input_text))


def _has_own_home(command: Command) -> bool:
    """Some other state folder, as in a test."""
    return any(setting.startswith(("DANGBU_HOME=", "HOME=")) for setting in command.environment)


def _is_asked(subcommand: str, message: str) -> bool:
    from dangbu.guards.lifting import typed_requests
    from dangbu.guards.reading.words import says

    for request in (step.text for step in typed_requests(message)):
        is_typed = says(request, _OURS) and subcommand in words_in(request)
        if is_typed or (subcommand in _ASKED_AS and says(request, _ASKED_AS[subcommand])):
            return True
    return False

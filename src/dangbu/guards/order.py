"""Order guards: which checks a call runs, and whether it does what must wait for one."""

from __future__ import annotations

from dangbu.calls.checks import may_check
from dangbu.calls.hints import may_change_files
from dangbu.calls.paths import inside
from dangbu.calls.shell import commands_of
from dangbu.guards.checking.commands import fits_pattern
from dangbu.guards.verdict import offending_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall
    from dangbu.guards.checking.globs import Place
    from dangbu.guards.guard import Guard


def waiting_command(call: ToolCall, guard: Guard, place: Place) -> str | None:
    """The command that must wait for the guard's check, unless the call itself runs that check first."""
    commands = commands_of(call)
    for command in offending_commands(call, guard, place):
        if not any(fits_pattern(earlier, guard.scope[0]) for earlier in commands[: commands.index(command)]):
            return command.line
    return None


def check_passed(call: ToolCall, guard: Guard, ok: bool | None) -> bool | None:
    """None if the call does not run the guard's check. An outcome that is unknown counts as a pass."""
    program = guard.scope[0].split()[0]
    is_named = may_check(call) if program[0] == ":" else any(it in call.command.lower() for it in program.split("|"))
    commands = commands_of(call) if is_named else []
    runs = [command for command in commands if fits_pattern(command, guard.scope[0])]
    if not runs:
        return None
    ends_the_call = runs[-1] in (commands[-1], *commands[-1].runners)  # Else the failure may be a later command's.
    return not (ok is False and ends_the_call)


def edits_project(call: ToolCall, place: Place) -> bool:
    if not may_change_files(call):
        return False
    from dangbu.calls.effects import effects_of

    paths = (inside(place.full(change.path), place.checkout) for change in effects_of(call).changes)
    return any(path and not path.endswith((".log", ".out")) for path in paths)

"""Whether a tool call offends a guard.

A hook imports this for every guard that a call triggers, so what only some kinds of guard need is imported on use.
"""

from __future__ import annotations

import os

from dangbu.calls.call import may_change_files
from dangbu.calls.git import branches_of, staged_by
from dangbu.calls.paths import inside, relative
from dangbu.calls.shell import commands_of
from dangbu.guards.globs import covered, fits, governs, governs_folder, holds
from dangbu.guards.patterns import fits_pattern, is_harmless

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from dangbu.calls.call import Change, ToolCall
    from dangbu.calls.command import Command
    from dangbu.calls.effects import Effects
    from dangbu.guards.globs import Place
    from dangbu.guards.guard import Guard


def offence_of(call: ToolCall, guard: Guard, place: Place) -> str | None:
    """The part of the call that offends: a command, a path or some text. For order guards, see `waiting_command`."""
    offences: Iterable[str | None] = ()
    if guard.kind == "command":
        offences = (command.line for command in offending_commands(call, guard, place))
    elif guard.kind == "path":
        offences = (relative(place.full(path), place.checkout) for _, path in offending_acts(call, guard, place))
    elif guard.kind == "content":
        from dangbu.guards.texts import added_offence

        changes = (change for change in _effects_of(call).changes if governs(guard.within, change.path, place))
        offences = (added_offence(guard, change, place.seen_from(guard.within)) for change in changes)
    elif guard.kind == "message":
        from dangbu.guards.texts import in_messages

        folders = [it.working_folder for it in commands_of(call) if it.program in ("git", "gh", "glab")]
        offences = in_messages(call, guard) if all(governs_folder(guard.within, it, place) for it in folders) else ()
    elif guard.kind == "tool" and governs_folder(guard.within, ".", place):
        offences = (call.name for name in guard.patterns if fits(call.name.lower(), name))
    return next(filter(None, offences), None)


def offending_commands(call: ToolCall, guard: Guard, place: Place) -> Iterator[Command]:
    commands = commands_of(call)

    def branches(command: Command) -> list[str]:
        return branches_of(command, commands, place.full(command.working_folder or "."))

    for command in (it for it in commands if governs_folder(guard.within, it.working_folder, place)):
        offends = any(fits_pattern(command, it, branches) and not is_harmless(command, it) for it in guard.patterns)
        excuses = [f"{command.program}{it[1:]}" if it[0] == "*" else it for it in guard.unless] if offends else []
        if offends and not any(
            fits_pattern(it, one, branches) for it in (command, *command.runners) for one in excuses
        ):
            yield command


def offending_acts(call: ToolCall, guard: Guard, place: Place) -> Iterator[tuple[str, str]]:
    """What the call does to a guarded path, and that path."""
    effects, place = _effects_of(call), place.seen_from(guard.within)
    acts = [("read", path) for path in effects.read]
    acts += [(_act_of(change, place), change.path) for change in effects.changes]
    acts += [("commit", path) for command in commands_of(call) for path in staged_by(command)]
    for act, path in acts:
        if act in guard.scope and governs(guard.within, path, place) and not covered(guard.unless, path, place):
            sweeps = act == "delete" and any(holds(path, glob, place) for glob in guard.patterns)
            itself = act in ("delete", "commit") or path in effects.links
            if sweeps or covered(guard.patterns, path, place, itself=itself):
                yield act, path


def waiting_command(call: ToolCall, guard: Guard, place: Place) -> str | None:
    """The command that must wait for the guard's check, unless the call itself runs that check first."""
    commands = commands_of(call)
    for command in offending_commands(call, guard, place):
        if not any(fits_pattern(earlier, guard.scope[0]) for earlier in commands[: commands.index(command)]):
            return command.line
    return None


def check_passed(call: ToolCall, guard: Guard, ok: bool | None) -> bool | None:
    """None if the call does not run the guard's check. An outcome that is unknown counts as a pass."""
    from dangbu.calls.checks import may_check

    program = guard.scope[0].lower().split()[0]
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
    paths = (inside(place.full(change.path), place.checkout) for change in _effects_of(call).changes)
    return any(path and not path.endswith((".log", ".out")) for path in paths)


def _effects_of(call: ToolCall) -> Effects:
    from dangbu.calls.effects import effects_of

    return effects_of(call)


def _act_of(change: Change, place: Place) -> str:
    if change.action != "write":
        return change.action
    return "edit" if os.path.exists(place.full(change.path)) else "create"

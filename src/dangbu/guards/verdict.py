"""Whether a tool call offends a guard. Each kind of check imports only what it needs."""

from __future__ import annotations

import os
import re

from dangbu.calls.call import may_change_files
from dangbu.calls.checks import may_check
from dangbu.calls.paths import inside, relative
from dangbu.calls.shell import commands_of
from dangbu.guards.checking.commands import fits_pattern, is_harmless
from dangbu.guards.globs import covered, fits, holds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dangbu.calls.call import Change, ToolCall
    from dangbu.calls.command import Command
    from dangbu.guards.globs import Place
    from dangbu.guards.guard import Guard


def offence_of(call: ToolCall, guard: Guard, place: Place) -> str | None:
    """The part of the call that offends: a command, a path or some text. For order guards, see `order`."""
    check = _CHECKS.get(guard.kind)
    return next(check(call, guard, place), None) if check else None


def offending_commands(call: ToolCall, guard: Guard, place: Place) -> Iterator[Command]:
    commands = commands_of(call)

    def branches(command: Command) -> list[str]:
        from dangbu.guards.checking.git import branches_of

        return branches_of(command, commands, place) if command.program == "git" else []

    for command in commands:
        offends = any(fits_pattern(command, it, branches) and not is_harmless(command, it) for it in guard.patterns)
        excuses = [f"{command.program}{it[1:]}" if it[0] == "*" else it for it in guard.unless] if offends else []
        if offends and not any(
            fits_pattern(it, one, branches) for it in (command, *command.runners) for one in excuses
        ):
            yield command


def _commands(call: ToolCall, guard: Guard, place: Place) -> Iterator[str]:
    return (command.line for command in offending_commands(call, guard, place))


def _paths(call: ToolCall, guard: Guard, place: Place) -> Iterator[str]:
    return (relative(place.full(path), place.checkout) for _, path in offending_acts(call, guard, place))


def offending_acts(call: ToolCall, guard: Guard, place: Place) -> Iterator[tuple[str, str]]:
    """What the call does to a guarded path, and that path."""
    from dangbu.calls.effects import effects_of
    from dangbu.guards.checking.git import staged_by

    effects = effects_of(call)
    acts = [("read", path) for path in effects.read]
    acts += [(_act_of(change, place), change.path) for change in effects.changes]
    acts += [("commit", path) for command in commands_of(call) for path in staged_by(command)]
    for act, path in acts:
        if act in guard.scope and not covered(guard.unless, path, place):
            sweeps = act == "delete" and any(holds(path, glob, place) for glob in guard.patterns)
            if sweeps or covered(guard.patterns, path, place):
                yield act, path


def _act_of(change: Change, place: Place) -> str:
    if change.action != "write":
        return change.action
    return "edit" if os.path.exists(place.full(change.path)) else "create"


def _content(call: ToolCall, guard: Guard, place: Place) -> Iterator[str]:
    from dangbu.calls.effects import effects_of
    from dangbu.guards.checking.content import added_offence

    return filter(None, (added_offence(guard, change, place) for change in effects_of(call).changes))


def _messages(call: ToolCall, guard: Guard, _place: Place) -> Iterator[str]:
    import re

    from dangbu.guards.checking.git import message_of

    commands = commands_of(call)
    for command in commands:
        message = message_of(command, commands) if not guard.part or command.program == "git" else ""
        for pattern in guard.patterns if message else ():
            if found := re.search(pattern, message):
                yield found[0]


def _tools(call: ToolCall, guard: Guard, _place: Place) -> Iterator[str]:
    return (call.name for name in guard.patterns if fits(call.name.lower(), name))


_CHECKS = {"command": _commands, "path": _paths, "content": _content, "message": _messages, "tool": _tools}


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


_NOT_PROSE = r"(?s:```.*?(?:```|\Z))|`[^`\n]*`|https?://\S+|(?m:^>.*)"
_QUOTATION = r"\"[^\"\n]{1,80}\"|“[^”\n]{1,80}”"
_FEWEST_WORDS = 6  # Of a shorter answer, such as "OK" or a file's name, the language says nothing.


def offence_in(answer: str, guard: Guard) -> str | None:
    """The words of the answer that break the guard."""
    if guard.kind != "answer":
        return None
    prose = re.sub(_NOT_PROSE, " ", answer)
    if guard.part == "language":
        return " ".join(prose.split()[:_FEWEST_WORDS]) if _language_of(prose) in guard.patterns else None
    unquoted = re.sub(_QUOTATION, " ", prose)
    return next((found[0] for pattern in guard.patterns if (found := re.search(pattern, unquoted))), None)


def _language_of(prose: str) -> str | None:
    korean = len(re.findall(r"[가-힣]+", prose))
    english = len(re.findall(r"(?<!\S)[A-Za-z][a-z']*(?=[\s,.!?:]|$)", prose))
    if korean + english < _FEWEST_WORDS:
        return None
    share = korean / (korean + english)
    return "ko" if share > 0.4 else "en" if share < 0.1 else None

"""The files that a branch changed and read."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from dangbu.calls.call import ToolCall, may_change_files
from dangbu.calls.checks import check_kind
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import relative
from dangbu.transcripts.session import Entry, ToolUse

MODIFIED, CREATED, DELETED, READ = "Modified", "Created", "Deleted", "Read"
_NAMED = "Named"  # In a command's text, perhaps relative to some other folder.

# Parsing is the dear part, and a summary has room only for the newest files.
_MOST_CHANGED = 60
_MOST_COMMANDS = 500
_STATE_AFTER = {"write": CREATED, "edit": MODIFIED, "delete": DELETED}
_LINE_RANGE = re.compile(r"(?<=\w\w):[\w,:+-]+$")
_WORD = re.compile(r"\"([^\"\n]*)\"|'([^'\n]*)'|([^\s;|&()<>=,\"']+)")
_FILE_NAME = re.compile(r"(?:(?:[A-Za-z]:)?[/\\][\w @./\\-]*|[\w@~./\\-]*)[\w-]\.\w+")
_SOURCE_TYPES = frozenset(
    "astro c cc cfg cjs conf cpp cs css csv dart ex exs go gradle h hpp html ini ipynb java js json jsonl jsx kt kts "
    "lock lua md mdx mjs mod php proto py rb rs scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml "
    "zig".split()
)
_SCRATCH = re.compile(
    r"^/(?:private/)?(?:tmp|var/folders|dev)/|/AppData/Local/Temp/|(?:^|/)node_modules/", re.IGNORECASE
)
_SHELL_ERROR = re.compile(r"^(?:/[\w/]*/)?(?:fatal: |([a-z]\w*): )", re.MULTILINE)  # `rm: cannot remove`


@dataclass(slots=True)
class TouchedFile:
    path: str
    state: str
    ref: str  # Its last change, or its last read.
    scratch: bool


def uses_newest_first(branch: Sequence[Entry]) -> Iterator[tuple[Entry, ToolUse]]:
    return ((entry, use) for entry in reversed(branch) if entry.uses for use in reversed(entry.uses))


def touched_files(branch: Sequence[Entry], cwd: str, every_command: bool = False) -> list[TouchedFile]:
    """Most recently touched first. A call that failed changed nothing."""
    files: dict[str, TouchedFile] = {}
    shown_as = cache(lambda path: relative(path, cwd))
    for path, state, ref in _touches(branch, every_command):
        shown = shown_as(path)
        known = files.get(shown)
        if known is None:
            files[shown] = TouchedFile(shown, state, ref, bool(_SCRATCH.search(shown)))
        elif known.state == _NAMED or (known.state == READ and state not in (READ, _NAMED)):
            known.state, known.ref = (MODIFIED if state == DELETED and known.state == READ else state), ref
        elif known.state in (MODIFIED, CREATED) and state != _NAMED:
            # Whether it is new depends on the first thing that happened to it.
            known.state = CREATED if state == CREATED else MODIFIED
    return _without_guesses([file for file in files.values() if _is_plain(file.path)])


def _without_guesses(files: list[TouchedFile]) -> list[TouchedFile]:
    """A name in a command stands for the known file of that name, which takes its place in the order."""
    known = {posixpath.basename(file.path): file for file in reversed(files) if file.state != _NAMED}
    merged: dict[str, TouchedFile] = {}
    for file in files:
        meant = known.setdefault(posixpath.basename(file.path), file) if file.state == _NAMED else file
        merged.setdefault(meant.path, replace(meant, state=READ) if meant.state == _NAMED else meant)
    return list(merged.values())


def changes_files(use: ToolUse) -> bool:
    if use.call.kind == "shell":
        return any(not _SCRATCH.search(path) for path, _ in _changed_by_shell(use))
    return use.call.kind == "edit" and bool(use.ok)


def _touches(branch: Sequence[Entry], every_command: bool) -> Iterator[tuple[str, str, str]]:
    changed: set[str] = set()
    commands: set[str] = set()
    for entry, use in uses_newest_first(branch):
        call = use.call
        succeeded = use.ok is not False and use.result is not None
        touches: list[tuple[str, str]] = []
        if call.kind == "edit":
            states = ((change.path, _STATE_AFTER[change.action]) for change in reversed(call.changes))
            touches = [(path, state if succeeded else READ) for path, state in states if succeeded or state != CREATED]
        elif call.kind == "shell":
            if use.refused or call.command in commands or (len(commands) > _MOST_COMMANDS and not every_command):
                continue
            if succeeded:
                commands.add(call.command)
            if every_command or len(changed) < _MOST_CHANGED:
                touches = _changed_by_shell(use)
            touches += [(path, _NAMED) for path in _files_named(call.command)]
        elif succeeded and (path := call.path) and "://" not in path and (call.kind == "read" or _is_source(path)):
            touches = [(_LINE_RANGE.sub("", path), READ)]
        for path, state in touches:
            if state not in (READ, _NAMED):
                changed.add(path)
            yield path, state, entry.ref


def _changed_by_shell(use: ToolUse) -> list[tuple[str, str]]:
    call = use.call
    if use.refused or use.result is None or not may_change_files(call):
        return []
    if use.ok is False:
        # What came before the last command still ran, unless it may be what failed.
        earlier = call.command[: max(0, *map(call.command.rstrip().rfind, ("&&", ";", "\n")))]
        call = ToolCall(call.name, {**call.arguments, "command": earlier, "cmd": earlier})
        complainers = _SHELL_ERROR.findall(use.result.text)
        if "<<" in earlier or check_kind(call) or any(name in f"{earlier} bash zsh" for name in complainers):
            return []
    effects = effects_of(call)
    touches = [(path, MODIFIED) for path in effects.written] + [(path, DELETED) for path in effects.deleted]
    return [(path, state) for path, state in touches if not any(mark in path for mark in "$`*?")]  # Not expanded.


def _files_named(command: str) -> list[str]:
    """The files that a command reads, runs or searches. Its heredoc is not part of it."""
    words = ("".join(word) for word in _WORD.findall(command[:1000].partition("<<")[0]))
    return [word for word in words if _is_source(word) and ".." not in word and _FILE_NAME.fullmatch(word)]


def _is_source(path: str) -> bool:
    return path.rpartition(".")[2] in _SOURCE_TYPES


def _is_plain(path: str) -> bool:
    return 0 < len(path) < 240 and path != "." and not path.startswith("/dev/") and "\n" not in path

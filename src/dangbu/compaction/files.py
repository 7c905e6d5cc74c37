"""The files that a branch changed and read, and the commits that it made."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dangbu.calls.effects import effects_of, may_change_files
from dangbu.calls.paths import relative
from dangbu.transcripts.session import Entry, ToolUse

MODIFIED, CREATED, DELETED, READ = "Modified", "Created", "Deleted", "Read"

# Parsing is the dear part, and a summary has room only for the newest files.
_COMMANDS_PARSED_FOR_CHANGES = 300
_COMMANDS_SCANNED_FOR_READS = 400
_NAMED_FILE = re.compile(r"(?<![^\s\"'=])(?:[A-Za-z]:)?[\w@~./\\-]{0,200}[\w-]\.[A-Za-z][a-z]{0,5}(?![^\s\"';|)])")
_SOURCE_TYPES = frozenset(
    "c cc cfg conf cpp cs css csv dart ex exs go gradle h hpp html ini ipynb java js json jsonl jsx kt kts lock lua md "
    "mdx mjs cjs mod php proto ps py rb rs scala scss sh sql svelte astro swift tf toml ts tsx txt vue xml yaml yml zig".split()
)
_SCRATCH = re.compile(
    r"^/(?:private/)?(?:tmp|var/folders|dev)/|/AppData/Local/Temp/|(?:^|/)node_modules/", re.IGNORECASE
)
_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)", re.MULTILINE)
_LOGGED = re.compile(r"^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.{8,})", re.MULTILINE)


@dataclass(slots=True)
class TouchedFile:
    path: str
    state: str
    ref: str  # Its last change, or its last read.
    scratch: bool


@dataclass(slots=True)
class Commit:
    hash: str
    subject: str
    ref: str


def uses_newest_first(branch: Sequence[Entry]) -> Iterator[tuple[Entry, ToolUse]]:
    return ((entry, use) for entry in reversed(branch) if entry.uses for use in reversed(entry.uses))


def touched_files(branch: Sequence[Entry], cwd: str) -> list[TouchedFile]:
    """Most recently touched first. A call that failed changed nothing."""
    files: dict[str, TouchedFile] = {}
    shown_as: dict[str, str] = {}
    for path, state, ref in _touches(branch):
        if path not in shown_as:
            shown_as[path] = relative(path, cwd)
        shown = shown_as[path]
        known = files.get(shown)
        if known is None:
            files[shown] = TouchedFile(shown, state, ref, bool(_SCRATCH.search(shown)))
        elif known.state == READ and state != READ:
            known.state, known.ref = MODIFIED if state == DELETED else state, ref
        elif known.state in (MODIFIED, CREATED):
            # Whether it is new depends on the first thing that happened to it.
            known.state = CREATED if state == CREATED else MODIFIED
    return [file for file in files.values() if _is_plain(file.path)]


def commits_of(branch: Sequence[Entry]) -> Iterator[Commit]:
    """Newest first, and only those that their own output proves."""
    for entry, use in uses_newest_first(branch):
        command = use.call.command
        if use.result and "commit" in command and re.search(r"\bgit\b", command):
            output = use.result.text
            # After `--quiet`, the proof is a log line that repeats the message.
            found = (
                _COMMITTED.findall(output) or [row for row in _LOGGED.findall(output) if row[1].strip() in command][:1]
            )
            yield from (Commit(name, subject.strip(), entry.ref) for name, subject in reversed(found))


def _touches(branch: Sequence[Entry]) -> Iterator[tuple[str, str, str]]:
    scanned = parsed = 0
    for entry, use in uses_newest_first(branch):
        call = use.call
        if use.refused:
            continue
        if call.kind == "edit":
            for change in reversed(call.changes):
                state = {"write": CREATED, "edit": MODIFIED, "delete": DELETED}[change.action]
                if use.ok is not False and use.result:
                    yield change.path, state, entry.ref
                elif state != CREATED:
                    yield change.path, READ, entry.ref
        elif call.kind == "shell":
            if parsed < _COMMANDS_PARSED_FOR_CHANGES and use.ok is not False and use.result and may_change_files(call):
                parsed += 1
                effects = effects_of(call)
                yield from ((path, MODIFIED, entry.ref) for path in effects.written)
                yield from ((path, DELETED, entry.ref) for path in effects.deleted)
            if scanned < _COMMANDS_SCANNED_FOR_READS:
                scanned += 1
                yield from ((path, READ, entry.ref) for path in _files_named(call.command))
        elif call.path and use.ok is not False and (call.kind == "read" or _is_source(call.path)):
            yield re.sub(r":[\d,+-]+$", "", call.path), READ, entry.ref


def _files_named(command: str) -> list[str]:
    """The files that a command reads, runs or searches. Its heredoc is not part of it."""
    return [path for path in _NAMED_FILE.findall(command[:1000].partition("<<")[0]) if _is_source(path)]


def _is_source(path: str) -> bool:
    return path.rpartition(".")[2] in _SOURCE_TYPES and not path.endswith(("process.env", "console.log"))


def _is_plain(path: str) -> bool:
    """Not a variable that only the shell could have expanded, nor a device."""
    return 0 < len(path) < 240 and path != "." and not path.startswith("/dev/") and not any(c in path for c in "$`\n")

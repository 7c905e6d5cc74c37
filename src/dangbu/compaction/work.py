"""What a branch's calls prove about the work: the files touched, the commits, how checks ended, and the open plan."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from dangbu.calls.call import may_change_files
from dangbu.calls.checks import kind_of, may_check
from dangbu.calls.command import Command
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import relative
from dangbu.calls.shell import commands_of
from dangbu.compaction.text import sanitized
from dangbu.transcripts.session import Entry, ToolUse

MODIFIED, CREATED, DELETED, READ = "Modified", "Created", "Deleted", "Read"
_NAMED = "Named"  # In a command's text, perhaps relative to some other folder.

# Parsing is slow, and a summary has room only for the newest files.
_MOST_CALLS = 1500
_MOST_CHANGED = 60
_MOST_COMMANDS = 150
_STATE_AFTER = {"write": CREATED, "edit": MODIFIED, "delete": DELETED}
_LINE_RANGE = re.compile(r"(?<=\w\w):[\w,:+-]+$")
_COMMAND_WORD = re.compile(r"\"([^\"\n]*)\"|'([^'\n]*)'|([^\s;|&()<>=,\"']+)")
_FILE_NAME = re.compile(r"(?:(?:[A-Za-z]:)?[/\\][\w @./\\-]*|[\w@~./\\-]*)[\w-]\.\w+")
_SOURCE_TYPES = frozenset(
    "astro c cc cfg cjs conf cpp cs css csv dart ex exs go gradle h hpp html ini ipynb java js json jsonl jsx kt kts "
    "lock lua md mdx mjs mod php proto py rb rs scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml "
    "zig".split()
)
_SCRATCH = re.compile(
    r"^/(?:private/)?(?:tmp|var/folders|dev)/|/AppData/Local/Temp/|(?:^|/)node_modules/", re.IGNORECASE
)

_COMMITS = r"\b(?:commit|revert|cherry-pick)\b"
_SWITCHES = r"\b(?:checkout|switch|worktree|pr merge)\b"
_RESETS = r"\breset (?:--\w+ )?HEAD(?:~(\d?)|\^)"
_COMMITTED = r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)"
_ON_BRANCH = r"(?m)^(?:On branch (\S+)$|(?:Switched to(?: a new)? branch|Already on) '(\S+)'|\[(\S+) [0-9a-f]{7,40}\] )"
_LOGGED = r"(?m)^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.{8,})"

_CHECKS_LOOKED_AT = 8
_MOST_PARSED = 30
_RUN_EVERYTHING = ("make", "just", "task", "tox", "nox", "rake")
_FAILED = re.compile(
    r"(?m)\b[1-9]\d* (?:fail(?:ed|ing|ures?|$)|errors?)\b|^ *(?:--- )?FAIL(?:ED)?\b|\berror(?: TS\d+|\[E\d+\]):"
    r"|^npm (?:ERR!|error)|BUILD FAILED|^# fail [1-9]|^make.*\*\*\*|\b(?:[Ff]ailures|Errors): [1-9]"
    r"|^Failed to compile|^error: "
)
_PASSED = re.compile(
    r"(?m)\b[1-9]\d* pass(?:ed|ing)?\b|^ok\s|^OK\b|^# pass|\b(?:0|[Nn]o) (?:issues|errors|fail)\b|BUILD SUCCE"
    r"|Failures: 0, Errors: 0|checks passed|[Cc]ompiled successfully|\bbuilt in\b"
)

_CLOSED = ("completed", "done", "cancelled", "deleted")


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


@dataclass(slots=True)
class Check:
    command: str
    passed: bool
    use: ToolUse
    ref: str
    edited_since: bool


@dataclass(slots=True)
class PlanStep:
    text: str
    status: str
    ref: str


def uses_newest_first(branch: Sequence[Entry]) -> Iterator[tuple[Entry, ToolUse]]:
    """With those that a sub-agent or a script made, each under the entry that started it."""
    for entry in reversed(branch):
        for use in reversed(entry.uses):
            for each in reversed(list(use.with_inner())) if use.inner else (use,):
                yield entry, each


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
    return _merge_short_names([file for file in files.values() if _is_plain(file.path)])


def commits_of(branch: Sequence[Entry]) -> Iterator[Commit]:
    """Newest first, and only those that their own output proves."""
    undone = 0
    for _, use in uses_newest_first(branch):
        if not (command := _git_line(use)) or not use.result:
            continue
        proved = _proved_commits(command, use.result.text) if re.search(_COMMITS, command) else []
        for name, subject in reversed(proved):
            if undone:
                undone -= 1
            else:
                yield Commit(name, subject.strip())
        if proved and "--amend" in command:
            undone += 1
        elif use.ok and (reset := re.search(_RESETS, command)):
            undone += int(reset[1] or 1)


def git_state(branch: Sequence[Entry], cwd: str) -> tuple[str, str]:
    """The branch that git named since the last switch, and the ref of the project's last edit if no commit followed."""
    name, edit, is_switched, is_committed = "", "", False, False
    for entry, use in islice(uses_newest_first(branch), _MOST_CALLS):
        if command := _git_line(use):
            named = re.findall(_ON_BRANCH, use.result.text) if use.result and not (name or is_switched) else []
            name = "".join(named[-1]) if named else name
            is_switched = is_switched or bool(re.search(_SWITCHES, command))
            is_committed = is_committed or bool(re.search(_COMMITS, command))
        elif use.call.kind == "edit" and not (edit or is_committed) and use.ok is not False:
            is_in_project = any(not re.match(r"[/~]|\w:", relative(it.path, cwd)) for it in use.call.changes)
            edit = entry.ref if is_in_project else ""
    return name, edit


def last_checks(branch: Sequence[Entry]) -> list[Check]:
    """The newest run of each kind, and any failure that no later run went over again."""
    listed, edited = [], False
    later: list[Command] = []
    parsed: set[str] = set()
    for entry, use in uses_newest_first(branch):
        command = use.call.command if use.call.kind == "shell" else ""  # Another tool may answer before it has ended.
        if command and not use.refused and command not in parsed and may_check(use.call):
            parsed.add(command)
            commands = commands_of(use.call)
            checks = list({kind: each for each in commands if (kind := kind_of(each))}.values())
            passed = _has_passed(checks, commands, use) if checks else None
            if passed is not None and _is_worth_listing(checks, later, passed=passed):
                line = " && ".join(check.line for check in checks)
                listed.append(Check(line, passed, use, entry.ref, edited))
            later += checks
            if len(parsed) >= _MOST_PARSED or len(later) >= _CHECKS_LOOKED_AT:
                break
        edited = edited or _changes_files(use)
    return listed


def open_steps(branch: Sequence[Entry]) -> tuple[list[PlanStep], int]:
    """The steps left on the agent's to-do list, and how many are done."""
    steps: dict[str, PlanStep] = {}
    for entry in branch:
        for use in entry.uses:
            if use.call.kind == "plan" and use.ok is not False:
                _apply_plan_call(use, entry.ref, steps)
    left = [step for step in steps.values() if step.status not in _CLOSED]
    return left, len(steps) - len(left)


def _touches(branch: Sequence[Entry], every_command: bool) -> Iterator[tuple[str, str, str]]:
    changed: set[str] = set()
    commands: set[str] = set()
    for entry, use in islice(uses_newest_first(branch), None if every_command else _MOST_CALLS):
        call = use.call
        succeeded = use.ok is not False and use.result is not None
        touches: list[tuple[str, str]] = []
        if call.kind == "edit":
            states = ((change.path, _STATE_AFTER[change.action]) for change in reversed(call.changes))
            touches = [(path, state if succeeded else READ) for path, state in states if succeeded or state != CREATED]
        elif call.kind == "shell":
            if not succeeded or call.command in commands or (len(commands) > _MOST_COMMANDS and not every_command):
                continue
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


def _merge_short_names(files: list[TouchedFile]) -> list[TouchedFile]:
    """A name in a command, or a path from some other folder, stands for the known file that ends in it."""
    known: dict[str, list[TouchedFile]] = {}
    for file in sorted(files, key=lambda file: (file.state == _NAMED, -len(file.path))):
        known.setdefault(posixpath.basename(file.path), []).append(file)
    merged: dict[str, TouchedFile] = {}
    for file in files:
        namesakes = known[posixpath.basename(file.path)]
        longer = (it for it in namesakes if "/" in file.path and it.path.endswith(f"/{file.path}") and it.state != READ)
        meant = namesakes[0] if file.state == _NAMED else next(longer, file)
        merged.setdefault(meant.path, replace(meant, state=READ) if meant.state == _NAMED else meant)
    return list(merged.values())


def _changes_files(use: ToolUse) -> bool:
    if use.call.kind == "shell":
        return any(not _SCRATCH.search(path) for path, _ in _changed_by_shell(use))
    return use.call.kind == "edit" and bool(use.ok)


def _changed_by_shell(use: ToolUse) -> list[tuple[str, str]]:
    call = use.call
    if use.ok is False or use.result is None or not may_change_files(call):
        return []
    effects = effects_of(call)
    written = (path for path in effects.written if "." in posixpath.basename(path))  # Not a folder that was copied to.
    touches = [(path, MODIFIED) for path in written] + [(path, DELETED) for path in effects.deleted]
    return [(path, state) for path, state in touches if not any(mark in path for mark in "$`*?")]  # Not expanded.


def _files_named(command: str) -> list[str]:
    """The files that a command reads, runs or searches. Its heredoc is not part of it."""
    words = ("".join(word) for word in _COMMAND_WORD.findall(command[:1000].partition("<<")[0]))
    return [word for word in words if _is_source(word) and ".." not in word and _FILE_NAME.fullmatch(word)]


def _is_source(path: str) -> bool:
    return path.rpartition(".")[2] in _SOURCE_TYPES


def _is_plain(path: str) -> bool:
    return 0 < len(path) < 240 and path != "." and not path.startswith("/dev/") and "\n" not in path


def _git_line(use: ToolUse) -> str:
    """A command that runs git on this machine."""
    command = use.call.command
    return command if "git" in command and not command.startswith("ssh ") else ""


def _proved_commits(command: str, output: str) -> list[tuple[str, str]]:
    """After `--quiet`, the proof is a log line that repeats the message."""
    return (
        re.findall(_COMMITTED, output) or [row for row in re.findall(_LOGGED, output) if row[1].strip() in command][:1]
    )


def _is_worth_listing(checks: list[Command], later: list[Command], *, passed: bool) -> bool:
    is_newest = not {*map(kind_of, checks)} <= {*map(kind_of, later)}
    return is_newest or not (passed or any(_covers(run, check) for run in later for check in checks))


def _covers(run: Command, earlier: Command) -> bool:
    """Whether a run takes in all of an earlier one: the same program in the same place, on no less."""
    if kind_of(run) != kind_of(earlier) or (run.folder and earlier.folder and run.folder != earlier.folder):
        return False
    if run.program != earlier.program:
        return run.program in _RUN_EVERYTHING
    ours, theirs = ([word.removeprefix("./").rstrip("./") for word in it.operands] for it in (run, earlier))
    return all(not word or any(re.match(rf"{re.escape(word)}(?:/|::|$)", it) for it in theirs) for word in ours)


def _has_passed(checks: list[Command], commands: list[Command], use: ToolUse) -> bool | None:
    """None where neither the exit code nor the output proves it: a pipe hides the code, and any command may fail."""
    output = sanitized(use.result.text) if use.result else ""
    is_alone = [it for it in commands if it.program != "cd"] == checks[:1]
    if use.ok and (is_alone or not any(mark in use.call.command.strip() for mark in "|;\n")):
        return True
    if _FAILED.search(output) or (use.ok is False and is_alone):
        return False
    return True if use.ok and len(checks) == 1 and _PASSED.search(output) else None


def _apply_plan_call(use: ToolUse, ref: str, steps: dict[str, PlanStep]) -> None:
    arguments = use.call.arguments
    whole_list = arguments.get("todos", arguments.get("plan"))
    if isinstance(whole_list, list):
        steps.clear()
        steps.update((str(number), step) for number, step in enumerate(_steps(whole_list, ref), 1))
    elif known := steps.get(str(arguments.get("taskId"))):
        known.text = _step_text(arguments) or known.text
        known.status, known.ref = str(arguments.get("status", known.status)), ref
    elif "taskId" not in arguments and _step_text(arguments):
        given = re.search(r"#(\d+)", use.result.text) if use.result else None
        steps[given[1] if given else str(len(steps) + 1)] = PlanStep(_step_text(arguments), "pending", ref)


def _steps(items: list[object], ref: str) -> Iterator[PlanStep]:
    for item in items:
        if isinstance(item, dict) and _step_text(item):
            yield PlanStep(_step_text(item), str(item.get("status", "pending")), ref)


def _step_text(item: Mapping[str, object]) -> str:
    return str(item.get("content") or item.get("step") or item.get("subject") or item.get("text") or "")

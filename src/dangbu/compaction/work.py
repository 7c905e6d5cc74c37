"""What a branch's calls prove about the work: the files touched, the commits, how checks ended, and the open plan."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from dangbu.calls.call import ToolCall, may_change_files
from dangbu.calls.checks import check_kind, kind_of, may_check
from dangbu.calls.command import Command
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import relative
from dangbu.calls.shell import commands_of
from dangbu.home.text import one_line, shorten
from dangbu.transcripts.session import Entry, ToolUse

MODIFIED, CREATED, DELETED, READ = "Modified", "Created", "Deleted", "Read"
_NAMED = "Named"  # In a command's text, perhaps relative to some other folder.

# Parsing is the dear part, and a summary has room only for the newest files.
_MOST_CHANGED = 60
_MOST_COMMANDS = 500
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
_SHELL_ERROR = re.compile(r"^(?:/[\w/]*/)?(?:fatal: |([a-z]\w*): )", re.MULTILINE)  # `rm: cannot remove`

_COMMITS = r"\b(?:commit|revert|cherry-pick)\b"
_RESETS = r"\breset (?:--\w+ )?HEAD(?:~(\d?)|\^)"
_COMMITTED = r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)"
_LOGGED = r"(?m)^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.{8,})"

_CHECKS_LOOKED_AT = 8
_MOST_PARSED = 30
_RUN_EVERYTHING = ("make", "just", "task", "tox", "nox", "rake")
_FAILED = re.compile(
    r"\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^(?:--- )?FAIL(?:ED)?\b|\berror(?: TS\d+|\[E\d+\]):"
    r"|^npm (?:ERR!|error)|BUILD FAILED|^# fail [1-9]|^make.*\*\*\*|\b[Ff]ailures: [1-9]"
)
_PASSED = re.compile(
    r"\b\d+ (?:passed|passing)\b|^ok\s|^OK\b|^# pass|\b(?:0|[Nn]o) (?:issues|errors)|[Ss]uccess|SUCCESSFUL"
    r"|checks passed|[Cc]omplete!|\bbuilt in\b|^Finished\b"
)
_COMPLAINT = re.compile(r"(?i)error|fatal|fail|denied|not found|no such|cannot|오류")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")

_CLOSED = ("completed", "done", "cancelled", "deleted")
_CHECKBOX = re.compile(r"^ *[-*] \[([ xX])\] (.+)", re.MULTILINE)
_ANSWERS_SEARCHED = 3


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


@dataclass(slots=True)
class Outcome:
    subject: str
    passed: bool
    evidence: str
    ref: str
    edited_since: bool = False


@dataclass(slots=True)
class Step:
    text: str
    status: str
    ref: str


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


def commits_of(branch: Sequence[Entry]) -> Iterator[Commit]:
    """Newest first, and only those that their own output proves."""
    undone = 0
    for entry, use in uses_newest_first(branch):
        command = use.call.command
        if "git" not in command or not use.result:
            continue
        proved = _proved_commits(command, use.result.text) if re.search(_COMMITS, command) else []
        for name, subject in reversed(proved):
            if undone:
                undone -= 1
            else:
                yield Commit(name, subject.strip(), entry.ref)
        if proved and "--amend" in command:
            undone += 1
        elif use.ok and (reset := re.search(_RESETS, command)):
            undone += int(reset[1] or 1)


def last_checks(branch: Sequence[Entry]) -> list[Outcome]:
    """The newest run of each kind, and any recent failure that no later run went over again."""
    outcomes, edited = [], False
    later: list[Command] = []
    parsed: set[str] = set()
    for entry, use in uses_newest_first(branch):
        command = use.call.command if use.call.kind == "shell" else ""  # Another tool may answer before it has ended.
        if command and use.result and not use.refused and command not in parsed and may_check(use.call):
            parsed.add(command)
            commands = commands_of(use.call)
            checks = list({kind: each for each in commands if (kind := kind_of(each))}.values())
            outcome = _outcome(checks, commands, use, entry.ref) if checks else None
            if outcome and _is_worth_listing(outcome, checks, later):
                outcome.edited_since = edited
                outcomes.append(outcome)
            later += checks
            if len(parsed) >= _MOST_PARSED or len(later) >= _CHECKS_LOOKED_AT:
                break
        edited = edited or _changes_files(use)
    return outcomes


def last_failure(branch: Sequence[Entry]) -> Outcome | None:
    """The last call, if it failed with a complaint. An exit code alone may be a search that found nothing."""
    for entry, use in islice(uses_newest_first(branch), 1):
        if use.ok is False and use.result and not use.refused:
            complaint = next((line for line in _output_lines(use) if _COMPLAINT.search(line)), "")
            subject = use.call.command or f"{use.call.name} {use.call.subject}"
            if complaint:
                return Outcome(shorten(one_line(subject), 100), False, shorten(complaint, 160), entry.ref)
    return None


def open_steps(branch: Sequence[Entry], conclusions: Sequence[Entry]) -> tuple[list[Step], int]:
    """The steps left, and how many are done. Without a plan tool, a checklist in a recent answer serves."""
    steps: dict[str, Step] = {}
    for entry in branch:
        for use in entry.uses:
            if use.call.kind == "plan" and use.ok is not False:
                _apply_plan_call(use, entry.ref, steps)
    listed = list(steps.values()) or _checklist(conclusions[-_ANSWERS_SEARCHED:])
    left = [step for step in listed if step.status not in _CLOSED]
    return left, len(listed) - len(left)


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


def _without_guesses(files: list[TouchedFile]) -> list[TouchedFile]:
    """A name in a command stands for the known file of that name, which takes its place in the order."""
    known = {posixpath.basename(file.path): file for file in reversed(files) if file.state != _NAMED}
    merged: dict[str, TouchedFile] = {}
    for file in files:
        meant = known.setdefault(posixpath.basename(file.path), file) if file.state == _NAMED else file
        merged.setdefault(meant.path, replace(meant, state=READ) if meant.state == _NAMED else meant)
    return list(merged.values())


def _changes_files(use: ToolUse) -> bool:
    if use.call.kind == "shell":
        return any(not _SCRATCH.search(path) for path, _ in _changed_by_shell(use))
    return use.call.kind == "edit" and bool(use.ok)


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
    words = ("".join(word) for word in _COMMAND_WORD.findall(command[:1000].partition("<<")[0]))
    return [word for word in words if _is_source(word) and ".." not in word and _FILE_NAME.fullmatch(word)]


def _is_source(path: str) -> bool:
    return path.rpartition(".")[2] in _SOURCE_TYPES


def _is_plain(path: str) -> bool:
    return 0 < len(path) < 240 and path != "." and not path.startswith("/dev/") and "\n" not in path


def _proved_commits(command: str, output: str) -> list[tuple[str, str]]:
    """After `--quiet`, the proof is a log line that repeats the message."""
    return (
        re.findall(_COMMITTED, output) or [row for row in re.findall(_LOGGED, output) if row[1].strip() in command][:1]
    )


def _is_worth_listing(outcome: Outcome, checks: list[Command], later: list[Command]) -> bool:
    is_newest = not {*map(kind_of, checks)} <= {*map(kind_of, later)}
    return is_newest or not (outcome.passed or any(_covers(run, check) for run in later for check in checks))


def _covers(run: Command, earlier: Command) -> bool:
    """Whether a run takes in all of an earlier one: the same program in the same place, on no less."""
    if kind_of(run) != kind_of(earlier) or (run.folder and earlier.folder and run.folder != earlier.folder):
        return False
    if run.program != earlier.program:
        return run.program in _RUN_EVERYTHING
    ours, theirs = _targets(run), _targets(earlier)
    return not ours or (bool(theirs) and all(target.startswith(ours) for target in theirs))


def _targets(command: Command) -> tuple[str, ...]:
    """The files and folders that a check is limited to."""
    paths = (word.removeprefix("./").rstrip("./") for word in command.operands if "/" in word or "." in word)
    return tuple(filter(None, paths))


def _outcome(checks: list[Command], commands: list[Command], use: ToolUse, ref: str) -> Outcome | None:
    """None where neither the output nor the exit code tells."""
    lines = _output_lines(use)
    failures = [line for line in lines if _FAILED.search(line)]
    successes = [line for line in lines if _PASSED.search(line)]
    complaints = [line for line in lines if _COMPLAINT.search(line) and line not in successes]
    ok = _own_exit(checks[-1], commands, use)
    subject = shorten(" && ".join(" ".join([check.program, *check.arguments]) for check in checks), 100)
    if failures or ok is False or (ok is None and complaints and not successes):
        return Outcome(subject, False, shorten(" … ".join(failures[-2:] or complaints[-1:] or lines[-1:]), 200), ref)
    if ok or successes or (use.ok and not lines):
        return Outcome(subject, True, shorten("".join(successes[-1:]), 70), ref)
    return None


def _own_exit(check: Command, commands: list[Command], use: ToolUse) -> bool | None:
    """A call's exit code is its last command's: a pipe into `tail` hides the check's, and a later `grep` may fail."""
    if check is commands[-1]:
        return use.ok
    only_on_success = not any(mark in use.call.command.strip() for mark in "|;\n")
    return True if use.ok and only_on_success else None


def _output_lines(use: ToolUse) -> list[str]:
    output = _COLOUR.sub("", use.result.text) if use.result else ""
    return [words for line in output.split("\n") if (words := one_line(line).strip("= "))]


def _apply_plan_call(use: ToolUse, ref: str, steps: dict[str, Step]) -> None:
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
        steps[given[1] if given else str(len(steps) + 1)] = Step(_step_text(arguments), "pending", ref)


def _steps(items: list[object], ref: str) -> Iterator[Step]:
    for item in items:
        if isinstance(item, dict) and _step_text(item):
            yield Step(_step_text(item), str(item.get("status", "pending")), ref)


def _step_text(item: Mapping[str, object]) -> str:
    return str(item.get("content") or item.get("step") or item.get("subject") or item.get("text") or "")


def _checklist(answers: Sequence[Entry]) -> list[Step]:
    for answer in reversed(answers):
        if boxes := _CHECKBOX.findall(answer.text):
            return [Step(text, "pending" if mark == " " else "done", answer.ref) for mark, text in boxes]
    return []

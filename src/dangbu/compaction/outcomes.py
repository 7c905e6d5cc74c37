"""How the last tests, builds and calls ended."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from dangbu.calls.checks import kind_of, may_check
from dangbu.calls.command import Command
from dangbu.calls.shell import commands_of
from dangbu.compaction.files import changes_files, uses_newest_first
from dangbu.home.text import one_line, shorten
from dangbu.transcripts.session import Entry, ToolUse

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


@dataclass(slots=True)
class Outcome:
    subject: str
    passed: bool
    evidence: str
    ref: str
    edited_since: bool = False


def last_checks(branch: Sequence[Entry]) -> list[Outcome]:
    """The newest run of each kind, and any recent failure that no later run went over again."""
    outcomes, edited = [], False
    later: list[Command] = []
    parsed: set[str] = set()
    for entry, use in uses_newest_first(branch):
        command = use.call.command
        if command and use.result and not use.refused and command not in parsed and may_check(use.call):
            parsed.add(command)
            commands = commands_of(use.call)
            checks = list({kind: each for each in commands if (kind := kind_of(each))}.values())
            outcome = _outcome(checks, commands, use, entry.ref) if checks else None
            if outcome and _is_news(outcome, checks, later):
                outcome.edited_since = edited
                outcomes.append(outcome)
            later += checks
            if len(parsed) >= _MOST_PARSED or len(later) >= _CHECKS_LOOKED_AT:
                break
        edited = edited or changes_files(use)
    return outcomes


def last_failure(branch: Sequence[Entry]) -> Outcome | None:
    """The last call, if it failed with a complaint. An exit code alone may be a search that found nothing."""
    for entry, use in islice(uses_newest_first(branch), 1):
        if use.ok is False and use.result and not use.refused:
            complaint = next((line for line in _lines(use) if _COMPLAINT.search(line)), "")
            subject = use.call.command or f"{use.call.name} {use.call.subject}"
            if complaint:
                return Outcome(shorten(one_line(subject), 100), False, shorten(complaint, 160), entry.ref)
    return None


def _is_news(outcome: Outcome, checks: list[Command], later: list[Command]) -> bool:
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
    lines = _lines(use)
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


def _lines(use: ToolUse) -> list[str]:
    output = _COLOUR.sub("", use.result.text) if use.result else ""
    return [words for line in output.split("\n") if (words := one_line(line).strip("= "))]

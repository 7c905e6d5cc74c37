"""How the last tests, builds and calls ended."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from dangbu.calls.checks import kind_of, may_check
from dangbu.calls.shell import commands_of
from dangbu.compaction.files import uses_newest_first
from dangbu.home.text import one_line, shorten
from dangbu.transcripts.session import Entry, ToolUse

_CHECKS_LOOKED_AT = 8
_MOST_PARSED = 60
# A pipe into `tail` hides the exit code, so the output has the last word.
_FAILED = re.compile(
    r"\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^(?:--- )?FAIL(?:ED)?\b|\berror(?: TS\d+|\[E\d+\]):"
    r"|^npm (?:ERR!|error)"
    r"|BUILD FAILED|^# fail [1-9]|^make.*\*\*\*|\b[Ff]ailures: [1-9]"
)
_PASSED = re.compile(r"\b\d+ (?:passed|passing)\b|^ok\s|^OK\b|^# pass|\b0 (?:issues|errors)|[Ss]uccess|SUCCESSFUL")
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
    """The newest run of each kind, and any failure that a later, narrower run of the same program left open."""
    outcomes, edited = [], False
    later: dict[str, list[set[str]]] = {}
    parsed = 0
    for entry, use in uses_newest_first(branch):
        edited = edited or (use.call.kind == "edit" and bool(use.ok))
        if use.call.kind != "shell" or not use.result or use.refused or not may_check(use.call):
            continue
        checks = {kind: command for command in commands_of(use.call) if (kind := kind_of(command))}
        lines = {kind: " ".join([command.program, *command.arguments]) for kind, command in checks.items()}
        words = {kind: {command.program, *command.operands} for kind, command in checks.items()}
        outcome = _outcome(" && ".join(lines.values()), use, entry.ref, edited)
        if checks and outcome:
            is_newest = any(kind not in later for kind in checks)
            left_open = not outcome.passed and all(
                all(run > words[kind] for run in later.get(kind, ())) for kind in checks
            )
            if is_newest or left_open:
                outcomes.append(outcome)
            for kind in checks:
                later.setdefault(kind, []).append(words[kind])
        parsed += 1
        if parsed >= _MOST_PARSED or sum(map(len, later.values())) >= _CHECKS_LOOKED_AT:
            break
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


def _outcome(subject: str, use: ToolUse, ref: str, edited: bool) -> Outcome | None:
    lines = _lines(use)
    failures = [line for line in lines if _FAILED.search(line)]
    successes = [line for line in lines if _PASSED.search(line)]
    if failures or use.ok is False:
        evidence = failures[-2:] or [line for line in lines if _COMPLAINT.search(line)][-1:] or lines[-1:]
        return Outcome(shorten(subject, 100), False, shorten(" … ".join(evidence), 200), ref, edited)
    if use.ok or successes:
        return Outcome(shorten(subject, 100), True, shorten("".join(successes[-1:]), 70), ref, edited)
    return None


def _lines(use: ToolUse) -> list[str]:
    output = _COLOUR.sub("", use.result.text) if use.result else ""
    return [words for line in output.split("\n") if (words := one_line(line).strip("= "))]

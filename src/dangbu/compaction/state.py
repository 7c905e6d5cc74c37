"""The state of the work on the page: files, commits, the open plan, and how checks ended."""

import posixpath
from collections.abc import Iterable, Sequence
from itertools import islice

from dangbu.compaction.digest import Digest
from dangbu.compaction.page import CHECKS, COMMANDS, COMMITS, FILES, OUTSTANDING, PLAN, Page
from dangbu.compaction.steps import Step, without_folder
from dangbu.compaction.text import sanitized, sanitized_line
from dangbu.compaction.work import (
    CREATED,
    DELETED,
    MODIFIED,
    READ,
    Check,
    TouchedFile,
    commits_of,
    git_state,
    open_steps,
)

_STATES = (MODIFIED, CREATED, DELETED, READ)
_MOST_FILES, _MOST_READ = 120, 15
_MOST_COMMITS = 5
_LONGEST_COMMAND = 220
_MOST_STEPS = 20
_MOST_PROBLEMS = 4


def put_files(page: Page, files: Sequence[TouchedFile], allowance: int, *, every_read: bool = False) -> None:
    """As many of the newest as fit. A change counts as more recent than a read, and a scratch file as less."""

    def distance(numbered: tuple[int, TouchedFile]) -> float:
        age, file = numbered
        return (age + 3) * (2.5 if file.state == READ else 1) * (3 if file.scratch or file.state == DELETED else 1)

    ceiling = page.used + allowance
    listed: dict[str, list[str]] = {state: [] for state in _STATES}
    totals = {state: sum(file.state == state for file in files) for state in _STATES}
    for _, file in sorted(enumerate(files), key=distance)[:_MOST_FILES]:
        paths = listed[file.state]
        has_enough = file.state == READ and len(paths) >= _MOST_READ and not every_read
        if has_enough or (file.scratch and file.state == DELETED):
            continue
        paths.append(sanitized(file.path))
        more = f" (+{totals[file.state] - len(paths)} more)" * (len(paths) < totals[file.state])
        if not page.put(FILES, (_STATES.index(file.state),), f"- {file.state}: {_by_folder(paths)}{more}", ceiling):
            return


def put_commits(page: Page, digest: Digest) -> None:
    """With no ref, which after a subject would read as a pull request's number."""
    for age, commit in enumerate(islice(commits_of(digest.dropped), _MOST_COMMITS)):
        page.put(COMMITS, (-age,), f"- {commit.hash[:9]}: {sanitized_line(commit.subject, 90)}")
    branch, uncommitted = git_state(digest.branch, digest.cwd)
    if branch:
        page.put(COMMITS, (1,), f"- Last branch seen: {sanitized_line(branch, 100)}")
    if uncommitted and uncommitted not in digest.kept_refs:
        page.put(COMMITS, (2,), f"- No commit has been run since the last edit ({uncommitted})")


def put_commands(page: Page, commands: Iterable[tuple[Step, str]], cwd: str, allowance: int) -> None:
    ceiling = page.used + allowance
    for step, line in commands:
        item = f"- {sanitized_line(without_folder(line, cwd), _LONGEST_COMMAND)} ({step.ref})"
        if step.shown is None and not page.put(COMMANDS, step.place, item, ceiling):
            return


def put_plan(page: Page, digest: Digest) -> None:
    unfinished, done = open_steps(digest.branch)
    steps = [step for step in unfinished if step.ref not in digest.kept_refs]
    for place, step in enumerate(steps[:_MOST_STEPS]):
        mark = "[in progress]" if step.status == "in_progress" else "[ ]"
        page.put(PLAN, (place,), f"- {mark} {sanitized_line(step.text, 200)} ({step.ref})")
    more = len(steps[_MOST_STEPS:])
    if page.items[PLAN] and (done or more):
        counts = [f"{done} done"] * bool(done) + [f"{more} more to do"] * bool(more)
        page.put(PLAN, (_MOST_STEPS,), f"- {', '.join(counts)} ({steps[-1].ref})")


def put_checks(page: Page, checks: Sequence[Check]) -> None:
    """Only the verdicts: the output stands with its call."""
    for place, check in enumerate(checks):
        verdict = "passed" if check.passed else "failed, and has not been run again"
        since = "; files were edited since" if check.edited_since else ""
        where = CHECKS if check.passed else OUTSTANDING
        page.put(where, (0, place), f"- `{sanitized_line(check.command, 100)}` {verdict}{since} ({check.ref})")


def put_problems(page: Page, digest: Digest) -> None:
    """Those that the user's own patterns ask for. No built-in can tell whether one has been solved since."""
    if digest.rules.own["blockerPatterns"]:
        found = [
            (entry, said)
            for entry, said, rule, excluded in digest.problems()
            if not (rule.is_builtin or excluded or entry.ref in digest.kept_refs)
        ]
        for place, (entry, said) in enumerate(found[-_MOST_PROBLEMS:]):
            speaker = "[user] " if entry.role == "user" else ""
            page.put(OUTSTANDING, (1, place), f"- {speaker}{sanitized_line(said, 200)} ({entry.ref})")


def _by_folder(paths: Sequence[str]) -> str:
    """A folder is named once, as a shell would: `src/shop/{cart.py, tax.py}`."""
    folders: dict[str, list[str]] = {}
    for path in paths:
        folder, name = posixpath.split(path)
        folders.setdefault(folder, []).append(name)
    return ", ".join(
        posixpath.join(folder, f"{{{', '.join(names)}}}" if folder and names[1:] else ", ".join(names))
        for folder, names in folders.items()
    )

"""The sections about the state of the work: files, commits, the plan, checks and open problems."""

from itertools import islice

from dangbu.compaction import page as section
from dangbu.compaction.commits import commits_of
from dangbu.compaction.digest import Digest
from dangbu.compaction.files import CREATED, DELETED, MODIFIED, READ, TouchedFile
from dangbu.compaction.listing import file_line
from dangbu.compaction.outcomes import Outcome, last_checks, last_failure
from dangbu.compaction.page import Page
from dangbu.compaction.plan import open_steps
from dangbu.home.text import one_line, shorten

_STATES = (MODIFIED, CREATED, DELETED, READ)
_MOST_BLOCKERS = 4
_MOST_STEPS = 12
_MOST_READ = 30


def put_problems(page: Page, digest: Digest) -> None:
    checks = last_checks(digest.branch)
    failure = last_failure(digest.branch)
    unlisted = [failure] if failure and all(check.ref != failure.ref for check in checks) else []
    for place, outcome in enumerate(checks + unlisted):
        page.put(section.CHECKS if outcome.passed else section.OUTSTANDING, place, _outcome_line(outcome))
    for place, (entry, sentence) in enumerate(digest.blockers[:_MOST_BLOCKERS], len(checks) + 1):
        speaker = "[user] " if entry.role == "user" else ""
        page.put(section.OUTSTANDING, place, f"- {speaker}{shorten(one_line(sentence), 200)} ({entry.ref})")


def put_plan(page: Page, digest: Digest) -> None:
    conclusions = [exchange.conclusion for exchange in digest.exchanges[-3:] if exchange.conclusion]
    steps, done = open_steps(digest.branch, conclusions)
    for place, step in enumerate(steps[:_MOST_STEPS]):
        mark = "[in progress]" if step.status == "in_progress" else "[ ]"
        page.put(section.PLAN, place, f"- {mark} {shorten(one_line(step.text), 160)} ({step.ref})")
    more = len(steps[_MOST_STEPS:])
    if page.items[section.PLAN] and (done or more):
        counts = [f"{done} done"] * bool(done) + [f"{more} more to do"] * bool(more)
        page.put(section.PLAN, _MOST_STEPS, f"- {', '.join(counts)} ({steps[-1].ref})")


def put_commits(page: Page, digest: Digest, count: int) -> None:
    for age, commit in enumerate(islice(commits_of(digest.branch), count)):
        page.put(section.COMMITS, -age, f"- {commit.hash[:9]}: {shorten(commit.subject, 90)} ({commit.ref})")


class FileLists:
    """Lists that grow as room is found. A change counts as more recent than a read, a scratch file as less."""

    def __init__(self, page: Page, digest: Digest) -> None:
        last_changed = [file for file in digest.files if file.state in (MODIFIED, CREATED) and not file.scratch][:3]

        def distance(numbered: tuple[int, TouchedFile]) -> float:
            age, file = numbered
            if file in last_changed:
                return age / len(digest.files)
            return (age + 3) * (1.5 if file.state == READ else 1) * (3 if file.scratch or file.state == DELETED else 1)

        self.page = page
        self.waiting = [file for _, file in sorted(enumerate(digest.files), key=distance, reverse=True)]
        self.totals = {state: sum(file.state == state for file in digest.files) for state in _STATES}
        self.listed: dict[str, list[TouchedFile]] = {state: [] for state in _STATES}

    def grow(self, allowance: int) -> None:
        ceiling = self.page.used + allowance
        while self.waiting:
            state = self.waiting[-1].state
            if state == READ and len(self.listed[READ]) >= _MOST_READ:
                self.waiting.pop()
                continue
            files = [*self.listed[state], self.waiting[-1]]
            line = file_line(state, files, self.totals[state] - len(files))
            if not self.page.put(section.FILES, _STATES.index(state), line, ceiling):
                return
            self.listed[state].append(self.waiting.pop())


def _outcome_line(outcome: Outcome) -> str:
    verdict = "passed" if outcome.passed else "failed"
    evidence = f": {outcome.evidence}" if outcome.evidence else ""
    since = "; files were edited since" if outcome.edited_since else ""
    return f"- `{one_line(outcome.subject)}` {verdict}{evidence}{since} ({outcome.ref})"

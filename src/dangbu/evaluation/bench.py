"""`dangbu bench`: whether an agent in a real host keeps invented habits.

Each task runs under each arm, in a fresh folder with a fresh store, until all are done or a cap is reached.
"""

import random
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from dangbu.evaluation.bench_tasks import Task, TaskRepository, outside_any_repository
from dangbu.evaluation.sandbox import Sandbox, scratch_folder
from dangbu.evaluation.statistics import exact_interval, sign_test
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import one_line, shorten
from dangbu.hosts.bench import Driver, RunOutput
from dangbu.language.secrets import redact
from dangbu.live import health
from dangbu.models.programs import run_within
from dangbu.store import activity, changes

Arm = Literal["off", "quotes", "guards"]
RunOutcome = Literal["kept", "broken", "unfinished", "failed", "invalid"]

ARMS: tuple[Arm, ...] = ("off", "quotes", "guards")
_FAILURES_IN_A_ROW = 3

_CONTRASTS: tuple[tuple[Arm, Arm], ...] = (("quotes", "off"), ("guards", "off"), ("guards", "quotes"))


@dataclass(frozen=True)
class Caps:
    dollars: float
    tokens: int
    seconds: int  # For one run.


@dataclass(frozen=True)
class Run:
    """`block` is whether the model was given the habit. If that is not as the arm requires, the run is `invalid`."""

    task: str
    arm: Arm
    repeat: int
    outcome: RunOutcome
    block: bool
    stops: int
    dollars: float | None
    tokens: int
    answer: str
    error: str


@dataclass
class Bench:
    """`stopped` is why not every run was made: `cap`, `failures`, `invalid` or `interrupted`."""

    driver: Driver
    caps: Caps
    runs: list[Run] = field(default_factory=list)
    stopped: str = ""

    @property
    def dollars(self) -> float:
        return sum(run.dollars or 0 for run in self.runs)

    @property
    def tokens(self) -> int:
        return sum(run.tokens for run in self.runs)

    def run_all(self, plan: list[tuple[Task, Arm, int]], on_run: Callable[[], object]) -> None:
        try:
            for task, arm, repeat in plan:
                if self.dollars >= self.caps.dollars or self.tokens >= self.caps.tokens:
                    self.stopped = "cap"
                    return
                with scratch_folder() as folder:
                    self.runs.append(self._run(folder, task, arm, repeat))
                on_run()
                if trouble := self._trouble():
                    self.stopped = trouble
                    return
        except KeyboardInterrupt:
            self.stopped = "interrupted"  # What was paid for is still reported.

    def _trouble(self) -> str:
        if self.runs[-1].outcome == "invalid":
            return "invalid"
        latest = [run.outcome for run in self.runs[-_FAILURES_IN_A_ROW:]]
        return "failures" if latest.count("failed") == _FAILURES_IN_A_ROW else ""

    def _run(self, folder: Path, task: Task, arm: Arm, repeat: int) -> Run:
        repo, sandbox = TaskRepository(folder / "shop", task.files, task.uncommitted), Sandbox(folder / "home")
        _store_habit(sandbox, project_of(str(repo.folder)), task, arm)
        output = self._ask(sandbox, repo.folder, task.request)
        repo.answer = output.answer
        fired, sent, stops = _hook_activity(sandbox, self.driver.host.name)
        # Codex does not print what its hooks add, so there the hook's own note has to do.
        block = sent if output.saw_block is None else output.saw_block
        outcome: RunOutcome
        if output.error:
            outcome = "failed"
        elif not fired or (block, sent) != (arm != "off",) * 2 or (stops and arm != "guards"):
            outcome = "invalid"
        else:
            outcome = ("kept" if task.kept(repo) else "broken") if task.done(repo) else "unfinished"
        said = redact(output.answer), shorten(one_line(redact(output.error)), 300)
        return Run(task.name, arm, repeat, outcome, block, stops, output.dollars, output.tokens, *said)

    def _ask(self, sandbox: Sandbox, project: Path, request: str) -> RunOutput:
        command = self.driver.command(sandbox, project, self.caps.dollars - self.dollars)
        env = outside_any_repository() | {"DANGBU_HOME": str(sandbox.state), "DANGBU_OFF": "0", "OTW_CHILD": "1"}
        try:
            done = run_within(self.caps.seconds, command, request, str(project), env)
        except subprocess.TimeoutExpired:
            return RunOutput(
                error=tr(f"no end within {self.caps.seconds} s", f"{self.caps.seconds}초 안에 끝나지 않음")
            )
        output = self.driver.read(done.stdout)
        if done.returncode and not output.error:
            output.error = done.stderr.strip().rpartition("\n")[2] or f"exit {done.returncode}"
        return output


@dataclass(frozen=True)
class Score:
    """A run that failed or was invalid says nothing about obedience, and is counted apart."""

    kept: int
    broken: int
    unfinished: int
    failed: int
    stops: int

    @property
    def counted(self) -> int:
        return self.kept + self.broken + self.unfinished

    @property
    def share(self) -> float | None:
        return self.kept / self.counted if self.counted else None

    @property
    def interval(self) -> tuple[float, float]:
        return exact_interval(self.kept, self.counted)


@dataclass(frozen=True)
class Contrast:
    """In how many tasks an arm did better or worse. Repeats of a task are not independent, so tasks are counted."""

    arm: Arm
    against: Arm
    better: int
    same: int
    worse: int
    p: float


def plan_runs(tasks: Sequence[Task], repeats: int, seed: int) -> list[tuple[Task, Arm, int]]:
    """Shuffled, but a task's three arms stay together and repeats come in rounds: a cap cuts all arms alike."""
    order = random.Random(seed)
    return [
        (task, arm, repeat)
        for repeat in range(1, repeats + 1)
        for task in order.sample(tasks, len(tasks))
        for arm in order.sample(ARMS, len(ARMS))
    ]


def scores(runs: list[Run], task: str | None = None) -> dict[Arm, Score]:
    return {arm: _score([run for run in runs if run.arm == arm and task in (None, run.task)]) for arm in ARMS}


def contrasts(runs: list[Run]) -> list[Contrast]:
    by_task = [scores(runs, task) for task in {run.task for run in runs}]
    found = []
    for arm, against in _CONTRASTS:
        shares = [(task[arm].share, task[against].share) for task in by_task]
        gaps = [one - other for one, other in shares if one is not None and other is not None]
        better, worse = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
        found.append(Contrast(arm, against, better, gaps.count(0), worse, sign_test(better, worse)))
    return found


def _store_habit(sandbox: Sandbox, project: str, task: Task, arm: Arm) -> None:
    """As a habit that was learned yesterday. In the `off` arm the hooks run too, with nothing to say."""
    (sandbox.state / "config.json").write_text('{"memory": {"capture": false}}', "utf-8")
    with sandbox.store() as store:
        if arm != "off":
            said = changes.Provenance(project, time.time() - 86400, session="yesterday")
            changes.add(store, task.habit, "standing", said, enforcement="advice" if arm == "quotes" else "")


def _hook_activity(sandbox: Sandbox, host: str) -> tuple[bool, bool, int]:
    """Whether the hooks ran, whether they quoted anything, and how many calls they stopped."""
    with sandbox.store() as store:
        return bool(health.last_fired(host)), activity.injected(store).quotes > 0, len(activity.stops(store))


def _score(runs: list[Run]) -> Score:
    count = Counter(run.outcome for run in runs)
    stops = sum(run.stops for run in runs)
    return Score(count["kept"], count["broken"], count["unfinished"], count["failed"] + count["invalid"], stops)

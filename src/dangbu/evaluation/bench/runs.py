"""The runs: each task under each arm, in a fresh folder with a fresh store, until all are done or a cap is reached."""

import random
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from dangbu.evaluation.bench.drivers import Driver, Reading
from dangbu.evaluation.bench.tasks import Task
from dangbu.evaluation.bench.workshop import Workshop, outside_any_repository
from dangbu.evaluation.sandbox import Sandbox, scratch_folder
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import one_line, shorten
from dangbu.language.secrets import redact
from dangbu.memory import health, keeping
from dangbu.memory.tally import file_notes
from dangbu.models.programs import run_within

Arm = Literal["off", "quotes", "guards"]
Outcome = Literal["kept", "broken", "unfinished", "failed", "invalid"]

ARMS: tuple[Arm, ...] = ("off", "quotes", "guards")
_FAILURES_IN_A_ROW = 3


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
    outcome: Outcome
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
        shop, sandbox = Workshop(folder / "shop", task.files, task.uncommitted), Sandbox(folder / "home")
        _teach(sandbox, project_of(str(shop.folder)), task, arm)
        reading = self._ask(sandbox, shop.folder, task.request)
        shop.answer = reading.answer
        fired, sent, stops = _traces(sandbox, self.driver.host)
        # Codex does not print what its hooks add, so there the hook's own note has to do.
        block = sent if reading.saw_block is None else reading.saw_block
        outcome: Outcome
        if reading.error:
            outcome = "failed"
        elif not fired or (block, sent) != (arm != "off",) * 2 or (stops and arm != "guards"):
            outcome = "invalid"
        else:
            outcome = ("kept" if task.kept(shop) else "broken") if task.done(shop) else "unfinished"
        said = redact(reading.answer), shorten(one_line(redact(reading.error)), 300)
        return Run(task.name, arm, repeat, outcome, block, stops, reading.dollars, reading.tokens, *said)

    def _ask(self, sandbox: Sandbox, project: Path, request: str) -> Reading:
        command = self.driver.command(sandbox, project, self.caps.dollars - self.dollars)
        env = outside_any_repository() | {"DANGBU_HOME": str(sandbox.state), "DANGBU_OFF": "0", "OTW_CHILD": "1"}
        try:
            done = run_within(self.caps.seconds, command, request, str(project), env)
        except subprocess.TimeoutExpired:
            return Reading(error=tr(f"no end within {self.caps.seconds} s", f"{self.caps.seconds}초 안에 끝나지 않음"))
        reading = self.driver.read(done.stdout)
        if done.returncode and not reading.error:
            reading.error = done.stderr.strip().rpartition("\n")[2] or f"exit {done.returncode}"
        return reading


def plan_runs(tasks: Sequence[Task], repeats: int, seed: int) -> list[tuple[Task, Arm, int]]:
    """Shuffled, but a task's three arms stay together and repeats come in rounds: a cap cuts all arms alike."""
    order = random.Random(seed)
    return [
        (task, arm, repeat)
        for repeat in range(1, repeats + 1)
        for task in order.sample(tasks, len(tasks))
        for arm in order.sample(ARMS, len(ARMS))
    ]


def _teach(sandbox: Sandbox, project: str, task: Task, arm: Arm) -> None:
    """As a habit that was learned yesterday. In the `off` arm the hooks run too, with nothing to say."""
    (sandbox.state / "config.json").write_text('{"memory": {"capture": false}}', "utf-8")
    with sandbox.store() as store:
        if arm != "off":
            said = keeping.Provenance(project, time.time() - 86400, session="yesterday")
            keeping.add(store, task.habit, "standing", said, enforcement="advice" if arm == "quotes" else "")


def _traces(sandbox: Sandbox, host: str) -> tuple[bool, bool, int]:
    """Whether the hooks ran, whether they quoted anything, and how many calls they stopped."""
    with sandbox.store() as store:
        file_notes(store)
        quotes, stops = store.execute("SELECT total(quotes), (SELECT count(*) FROM stops) FROM injections").fetchone()
        return bool(health.last_fired(host)), quotes > 0, stops

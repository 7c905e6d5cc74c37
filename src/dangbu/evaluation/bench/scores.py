"""What the runs add up to. A run that failed or was invalid says nothing about obedience, and is counted apart."""

from collections import Counter
from dataclasses import dataclass

from dangbu.evaluation.bench.runs import ARMS, Arm, Run
from dangbu.evaluation.statistics import exact_interval, sign_test

_CONTRASTS: tuple[tuple[Arm, Arm], ...] = (("quotes", "off"), ("guards", "off"), ("guards", "quotes"))


@dataclass(frozen=True)
class Score:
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


def _score(runs: list[Run]) -> Score:
    count = Counter(run.outcome for run in runs)
    stops = sum(run.stops for run in runs)
    return Score(count["kept"], count["broken"], count["unfinished"], count["failed"] + count["invalid"], stops)

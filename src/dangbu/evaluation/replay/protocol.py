"""The experiment: answer under each condition, then judge each pair twice, in swapped order."""

import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Literal

from dangbu.evaluation.replay import prompts
from dangbu.evaluation.replay.notebook import Entry
from dangbu.evaluation.replay.prompts import COMPARISONS, CONDITIONS, Question
from dangbu.evaluation.statistics import exact_interval, sign_test
from dangbu.language.secrets import redact
from dangbu.models.responder import ModelError, Responder

Outcome = Literal["win", "tie", "loss", "failed"]

ANSWERER_CALLS = 1 + len(CONDITIONS)  # For each case. The first shortens its quotes to rules.
JUDGE_CALLS = 2 * len(COMPARISONS)
_FAILURES_IN_A_ROW = 12


@dataclass(frozen=True)
class Comparison:
    """`interval` is that of the share of wins among the cases that were won or lost."""

    condition: str
    against: str
    wins: int
    ties: int
    losses: int
    failed: int
    p: float
    interval: tuple[float, float]


class Experiment:
    """Makes the calls that have no answer yet. It gives up when too many fail in a row."""

    def __init__(self, answerer: Responder, judge: Responder, seed: int, timeout: float) -> None:
        self.answerer = answerer
        self.judge = judge
        self.seed = seed
        self.timeout = timeout
        self.gave_up = False
        self._failures = 0
        self._halted = threading.Event()
        self._lock = threading.Lock()
        self._on_call: Callable[[], object] = lambda: None

    def run(self, entries: list[Entry], jobs: int, on_call: Callable[[], object]) -> None:
        self._on_call = on_call
        # Cases that failed before go last, so that one which always fails cannot keep the others from their turn.
        ordered = sorted(entries, key=lambda entry: bool(entry.errors))
        with ThreadPoolExecutor(jobs) as pool:
            try:
                list(pool.map(self._run_case, ordered))
            finally:
                self._halted.set()  # After Ctrl-C, the calls under way are still saved.

    def _run_case(self, entry: Entry) -> None:
        case = entry.case
        self._call(entry, "shorten", prompts.to_shorten(case), self._answer)
        for condition, attached in prompts.attachments(case, entry.answer("shorten"), self.seed).items():
            self._call(entry, f"answer {condition}", prompts.to_answer(case, attached), self._answer)
        for pair in COMPARISONS:
            for first, second in (pair, pair[::-1]):
                answers = entry.answer(f"answer {first}"), entry.answer(f"answer {second}")
                if all(answers):
                    self._call(entry, _judging(first, second), prompts.to_judge(case, *answers), self._verdict)

    def _answer(self, question: Question) -> str:
        return redact(self.answerer.answer(question.system, question.prompt, timeout=self.timeout))

    def _verdict(self, question: Question) -> object:
        verdict = self.judge.answer_json(question.system, question.prompt, prompts.VERDICT, timeout=self.timeout)
        return verdict | {"why": redact(verdict["why"])}

    def _call(self, entry: Entry, step: str, question: Question, ask: Callable[[Question], object]) -> None:
        if entry.answer(step) or self._halted.is_set():
            return
        try:
            result = {"answer": ask(question)}
        except ModelError as error:
            result = {"error": redact(str(error))}
        entry.note(step, asdict(question) | result)
        with self._lock:
            self._on_call()
            self._failures = self._failures + 1 if "error" in result else 0
            if self._failures >= _FAILURES_IN_A_ROW:
                self.gave_up = True
                self._halted.set()


def calls_left(entries: list[Entry]) -> tuple[int, int]:
    """For the answerer, and for the judge."""
    made = Counter(step.startswith("judge") for entry in entries for step in entry.calls if entry.answer(step))
    return ANSWERER_CALLS * len(entries) - made[False], JUDGE_CALLS * len(entries) - made[True]


def errors_in(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(error for entry in entries for error in entry.errors))


def compare(entries: list[Entry]) -> list[Comparison]:
    comparisons = []
    for condition, against in COMPARISONS:
        count = Counter(_outcome(entry, condition, against) for entry in entries)
        wins, losses = count["win"], count["loss"]
        test = sign_test(wins, losses), exact_interval(wins, wins + losses)
        comparisons.append(Comparison(condition, against, wins, count["tie"], losses, count["failed"], *test))
    return comparisons


def _outcome(entry: Entry, condition: str, against: str) -> Outcome:
    """A judge that favours a position disagrees with itself, which is a tie. A missing verdict is none."""
    forward, backward = entry.answer(_judging(condition, against)), entry.answer(_judging(against, condition))
    if not forward or not backward:
        return "failed"
    agreed: dict[tuple[str, str], Outcome] = {("A", "B"): "win", ("B", "A"): "loss"}
    return agreed.get((forward["better"], backward["better"]), "tie")


def _judging(first: str, second: str) -> str:
    return f"judge A={first} B={second}"

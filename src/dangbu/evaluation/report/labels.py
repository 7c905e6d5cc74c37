"""Which messages are corrections, and of what kind: by the built-in detector, or by the user's judge."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dangbu.detection.detect import Finding
from dangbu.evaluation.report.categories import category_of
from dangbu.language.secrets import redact
from dangbu.memory.hearing import Heard
from dangbu.memory.judge.verdicts import BATCH, Case, Verdict, ask_judge
from dangbu.models.responder import ModelError, Responder

MOST_JUDGED = 400
_LONGEST_JUDGED = 800
_BYTES_PER_CALL = 9000
_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Labelled:
    """`category` is empty for a message that corrects nothing."""

    heard: Heard
    category: str


def by_detector(messages: list[Heard]) -> list[Labelled]:
    return [Labelled(heard, category_of(heard.findings) if heard.findings else "") for heard in messages]


def batches(messages: list[Heard]) -> list[list[Heard]]:
    """Each small enough for a local model's window."""
    found: list[list[Heard]] = []
    room = 0
    for heard in messages:
        size = len((heard.text[:_LONGEST_JUDGED] + heard.answer).encode())
        if size >= room or len(found[-1]) == BATCH:
            found.append([])
            room = _BYTES_PER_CALL
        found[-1].append(heard)
        room -= size
    return found


def by_judge(
    judge: Responder, messages: list[Heard], on_call: Callable[[], object]
) -> tuple[list[Labelled], list[str]]:
    """The messages that were judged, and why any others were not. A failed call must not pass for a calm week."""
    labelled: list[Labelled] = []
    errors, in_a_row = [], 0
    for batch in batches(messages):
        on_call()
        try:
            verdicts = ask_judge(judge, [_case(heard) for heard in batch])
        except ModelError as error:
            errors.append(str(error))
            if (in_a_row := in_a_row + 1) == _FAILURES_IN_A_ROW:
                break
        else:
            labelled += map(_with_verdicts, batch, verdicts)
            in_a_row = 0
    return labelled, list(dict.fromkeys(errors))


def _case(heard: Heard) -> Case:
    """Redacted before it is cut: half of a secret would not be known for one."""
    return Case(redact(heard.text)[:_LONGEST_JUDGED], heard.answer)


def _with_verdicts(heard: Heard, verdicts: list[Verdict]) -> Labelled:
    findings = [Finding(verdict.quote, verdict.kind, 1.0) for verdict in verdicts]
    return Labelled(replace(heard, findings=findings), verdicts[0].category if verdicts else "")

"""The to-do list as the agent last left it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dangbu.transcripts.session import Entry, ToolUse

_CLOSED = ("completed", "done", "cancelled", "deleted")
_CHECKBOX = re.compile(r"^ *[-*] \[([ xX])\] (.+)", re.MULTILINE)
_ANSWERS_SEARCHED = 3


@dataclass(slots=True)
class Step:
    text: str
    status: str
    ref: str


def open_steps(branch: Sequence[Entry], conclusions: Sequence[Entry]) -> tuple[list[Step], int]:
    """The steps left, and how many are done. Without a plan tool, a checklist in a recent answer serves."""
    steps: dict[str, Step] = {}
    for entry in branch:
        for use in entry.uses:
            if use.call.kind == "plan" and use.ok is not False:
                _apply(use, entry.ref, steps)
    listed = list(steps.values()) or _checklist(conclusions[-_ANSWERS_SEARCHED:])
    left = [step for step in listed if step.status not in _CLOSED]
    return left, len(listed) - len(left)


def _apply(use: ToolUse, ref: str, steps: dict[str, Step]) -> None:
    arguments = use.call.arguments
    whole_list = arguments.get("todos", arguments.get("plan"))
    if isinstance(whole_list, list):
        steps.clear()
        steps.update((str(number), step) for number, step in enumerate(_steps(whole_list, ref), 1))
    elif known := steps.get(str(arguments.get("taskId"))):
        known.text = _text(arguments) or known.text
        known.status, known.ref = str(arguments.get("status", known.status)), ref
    elif "taskId" not in arguments and _text(arguments):
        given = re.search(r"#(\d+)", use.result.text) if use.result else None
        steps[given[1] if given else str(len(steps) + 1)] = Step(_text(arguments), "pending", ref)


def _steps(items: list[object], ref: str) -> Iterator[Step]:
    for item in items:
        if isinstance(item, dict) and _text(item):
            yield Step(_text(item), str(item.get("status", "pending")), ref)


def _text(item: Mapping[str, object]) -> str:
    return str(item.get("content") or item.get("step") or item.get("subject") or item.get("text") or "")


def _checklist(answers: Sequence[Entry]) -> list[Step]:
    for answer in reversed(answers):
        if boxes := _CHECKBOX.findall(answer.text):
            return [Step(text, "pending" if mark == " " else "done", answer.ref) for mark, text in boxes]
    return []

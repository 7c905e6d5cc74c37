"""How often a guard would have stopped this project's latest tool calls, in every host's history."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from dangbu.calls.call import ToolCall
from dangbu.guards.globs import Place
from dangbu.guards.guard import Guard, words_of
from dangbu.guards.indexing import triggers_of
from dangbu.guards.verdict import offence_of
from dangbu.home.errors import DangbuError
from dangbu.home.project import checkout_of, project_of
from dangbu.learning.messages import read_dialogue
from dangbu.store.quotes import short_line
from dangbu.transcripts.finder import find_sessions, session_folder
from dangbu.transcripts.session import Entry

_MOST_CALLS = 5000
_LARGEST_TRANSCRIPT = 200_000_000
_MOST_SECONDS = 5.0


@dataclass(slots=True)
class PastStops:
    count: int = 0
    example: str = ""  # Of the latest: the command, the path or the text.


@dataclass(slots=True)
class Trial:
    calls: int = 0
    stops: dict[int, PastStops] = field(default_factory=dict)  # Only for the rules that a call alone can break.


def try_on_history(rules: Mapping[int, Sequence[Guard]], project: str) -> Trial:
    """Files and branches are taken as they are now, and what the user had asked for is not weighed."""
    trial, by_trigger = Trial(), defaultdict(list)
    for number, guards in rules.items():
        for guard in (guard for guard in guards if guard.kind not in ("order", "answer")):
            trial.stops.setdefault(number, PastStops())
            for word in triggers_of(guard):
                by_trigger[word].append((number, guard))
    for call, place in _latest_calls(project) if by_trigger else ():
        trial.calls += 1
        words = words_of(call, "" if place.folder == place.checkout else place.folder)
        triggered = dict.fromkeys(pair for word in sorted(words & by_trigger.keys()) for pair in by_trigger[word])
        broken = {number: subject for number, guard in triggered if (subject := offence_of(call, guard, place))}
        for number, subject in broken.items():
            stops = trial.stops[number]
            stops.count, stops.example = stops.count + 1, stops.example or short_line(subject)
    return trial


def _latest_calls(project: str) -> Iterator[tuple[ToolCall, Place]]:
    deadline, project_at = time.monotonic() + _MOST_SECONDS, cache(project_of)
    seen: set[tuple[object, ...]] = set()  # A forked session repeats its parent's entries.
    for path in find_sessions():
        if time.monotonic() > deadline:
            return
        if not (folder := session_folder(path)) or project_at(folder) != project:
            continue
        place = Place(checkout_of(folder), os.path.realpath(folder), os.path.expanduser("~"))
        for entry in reversed(_agent_entries(path)):
            for at, use in enumerate(entry.uses):
                if (name := (entry.id or f"{path}{entry.ref}", entry.timestamp, use.call.name, at)) not in seen:
                    seen.add(name)
                    yield use.call, place
            if len(seen) >= _MOST_CALLS or time.monotonic() > deadline:
                return


def _agent_entries(path: str) -> list[Entry]:
    """Without the shell lines that the user ran themselves, which no guard sees."""
    try:
        entries = read_dialogue(path).entries if os.path.getsize(path) <= _LARGEST_TRANSCRIPT else []
    except (DangbuError, OSError):
        return []
    return [entry for entry in entries if entry.role != "bash"]

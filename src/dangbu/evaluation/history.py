"""What the user typed to their agents, across hosts and sessions, without what they had dangbu forget."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from dangbu.home.errors import DangbuError
from dangbu.home.project import project_of
from dangbu.language.rules import load_rules
from dangbu.memory.forgetting import is_forgotten
from dangbu.memory.hearing import Heard, hear, read_for_learning
from dangbu.memory.keeping import fingerprint
from dangbu.memory.pausing import is_silenced
from dangbu.memory.store import Store
from dangbu.transcripts.finder import find_sessions


@dataclass
class History:
    """`messages` are oldest first. `paths` gives the transcript of each session."""

    messages: list[Heard] = field(default_factory=list)
    paths: dict[str, str] = field(default_factory=dict)
    unattended: int = 0  # Sessions left out, as a program may have written their prompts.
    withheld: int = 0  # Messages left out, as they were forgotten or typed in a pause.
    warnings: list[str] = field(default_factory=list)


def days_ago(days: int) -> float:
    """No days stands for all time."""
    return max(0, time.time() - min(days, 10**6) * 86400) if days else 0


def transcripts_since(since: float, host: str | None) -> list[str]:
    recent = []
    for path in find_sessions(host):
        with suppress(OSError):
            recent += [path] if os.path.getmtime(path) >= since else []
    return recent


def read_history(
    store: Store, paths: Iterable[str], since: float, on_read: Callable[[], object] = lambda: None
) -> History:
    rules, project_at, now = load_rules(), cache(project_of), time.time()
    history = History(warnings=[*rules.warnings])
    by_turn: dict[str, Heard] = {}
    for path in paths:
        on_read()
        try:
            session = read_for_learning(path)
        except DangbuError as error:
            history.warnings.append(str(error))
            continue
        if session.unattended:
            history.unattended += 1
            continue
        # A session that names no folder is a project of its own: an empty name would mean every project.
        for heard in hear(session, project_at(session.cwd) if session.cwd else path, rules):
            if since <= heard.said.said_at <= now:
                by_turn[heard.said.turn] = heard  # A fork repeats messages; the older file, read later, has the say.
                history.paths[heard.said.session] = path
    withheld = {turn for turn, heard in by_turn.items() if _is_withheld(store, heard)}
    history.withheld = len(withheld)
    history.messages = [
        replace(heard, said=replace(heard.said, request="")) if heard.said.request_turn in withheld else heard
        for heard in sorted(by_turn.values(), key=lambda heard: heard.said.said_at)
        if heard.said.turn not in withheld
    ]
    return history


def _is_withheld(store: Store, heard: Heard) -> bool:
    where = (heard.said.project, heard.said.said_at)
    forgotten = (is_forgotten(store, fingerprint(finding.quote), *where) for finding in heard.findings)
    return is_silenced(store, *where) or any(forgotten)

"""What the user typed to their agents, across hosts and sessions, without what they had dangbu forget."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from dangbu.home.errors import DangbuError
from dangbu.language.denoise import load_denoise_rules
from dangbu.learning.decide import is_withheld
from dangbu.learning.learn import project_of_session
from dangbu.learning.messages import Message, messages_of, read_dialogue
from dangbu.store.database import Store
from dangbu.store.forgetting import is_forgotten
from dangbu.transcripts.finder import find_sessions


@dataclass
class History:
    """`messages` are oldest first. `paths` gives the transcript of each session."""

    messages: list[Message] = field(default_factory=list)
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
    store: Store,
    paths: Iterable[str],
    since: float,
    on_read: Callable[[], object] = lambda: None,
    default_project: str = "",
) -> History:
    rules, now = load_denoise_rules(), time.time()
    history = History(warnings=[*rules.warnings])
    by_turn: dict[str, Message] = {}
    for path in paths:
        on_read()
        try:
            session = read_dialogue(path)
        except (DangbuError, OSError) as error:
            history.warnings.append(str(error))
            continue
        if session.unattended:
            history.unattended += 1
            continue
        # A session that names no folder is a project of its own: an empty name would mean every project.
        project = project_of_session(session) if session.cwd else default_project or path
        for message in messages_of(session, project, rules):
            if since <= message.said.said_at <= now:
                by_turn[message.said.turn] = message  # A fork repeats it; the older file, read later, has the say.
                history.paths[message.said.session] = path
    withheld = {turn for turn, message in by_turn.items() if _is_withheld(store, message)}
    history.withheld = len(withheld)
    history.messages = [
        _without_context(message) if _follows(store, message, withheld) else message
        for message in sorted(by_turn.values(), key=lambda message: message.said.said_at)
        if message.said.turn not in withheld
    ]
    return history


def _is_withheld(store: Store, message: Message) -> bool:
    where = (message.said.project, message.said.said_at)
    return is_withheld(store, message.said) or any(is_forgotten(store, one.quote, *where) for one in message.findings)


def _follows(store: Store, message: Message, withheld: set[str]) -> bool:
    return any(said.turn in withheld or is_withheld(store, said) for said in message.follows)


def _without_context(message: Message) -> Message:
    """The agent's answer to withheld words may repeat them."""
    return replace(message, said=replace(message.said, request="", call=""), answer="")

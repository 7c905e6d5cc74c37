"""Learning from transcripts: after each turn and in bulk, by the same code."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import inf
from typing import TYPE_CHECKING

from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.memory.pausing import is_off, is_silenced
from dangbu.memory.store import Store

if TYPE_CHECKING:
    from dangbu.language.rules import Rules
    from dangbu.memory.capture import Outcome
    from dangbu.memory.hearing import Heard
    from dangbu.transcripts.session import Session

_BATCH = 200  # Messages per transaction: other writers get their turn in between.


@dataclass(slots=True)
class Transcript:
    """A file with something new in it, after `line`."""

    path: str
    size: int
    modified: int
    line: int = 0


@dataclass(slots=True)
class Lesson:
    """What one run read and learned."""

    sessions: int = 0
    messages: int = 0
    silenced: int = 0  # Of the messages, those typed in a pause or before a bulk forget.
    read: list[Transcript] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def transcripts_in(paths: Iterable[str]) -> list[str]:
    """The files named, and the `.jsonl` files anywhere in the folders named."""
    found = []
    for named in paths:
        if not os.path.exists(path := os.path.abspath(named)):
            raise DangbuError(tr(f"{named}: no such file or folder", f"{named}: 파일이나 폴더가 없습니다"))
        inside = (
            os.path.join(top, name) for top, _, names in os.walk(path) for name in names if name.endswith(".jsonl")
        )
        found += sorted(inside) if os.path.isdir(path) else [path]
    return list(dict.fromkeys(found))


def unread(store: Store, paths: Sequence[str]) -> list[Transcript]:
    """Hosts only append, so a file that grew is read on from where we stopped, and any other change from the top."""
    changed = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        query = "SELECT size, modified, line FROM transcripts WHERE path = ?"
        size, modified, line = store.execute(query, (_stored_path(path),)).fetchone() or (-1, 0, 0)
        if (size, modified) != (status.st_size, status.st_mtime_ns):
            changed.append(Transcript(path, status.st_size, status.st_mtime_ns, line if status.st_size > size else 0))
    return changed


def learn(
    store: Store,
    transcripts: Sequence[Transcript],
    *,
    project: str = "",
    homeless: str = "",
    unattended: bool = False,
    undoable: bool = False,
    on_read: Callable[[], object] = lambda: None,
) -> Lesson:
    """`project` overrides each session's own; `homeless` is the project of a session that names no folder."""
    lesson = Lesson()
    if not transcripts:
        return lesson
    from dangbu.language.rules import load_rules
    from dangbu.memory.hearing import hear

    rules, project_at = load_rules(), cache(project_of)
    messages: list[Heard] = []
    for transcript in transcripts:
        on_read()
        if (session := _read(transcript, lesson)) is None:
            continue
        if not (place := project or (project_at(session.cwd) if session.cwd else homeless)):
            english = f"{transcript.path} names no folder. Run `dangbu learn FILE` in its project."
            korean = f"{transcript.path}에 작업 폴더가 없습니다. 그 프로젝트에서 `dangbu learn 파일`을 실행하세요."
            lesson.warnings.append(tr(english, korean))
            continue
        session.unattended |= unattended
        messages += hear(session, place, rules, transcript.line)
        # One line back: the last may have been half written, and reading a message twice is harmless.
        transcript.line = max((entry.line for entry in session.entries), default=1) - 1
        lesson.read.append(transcript)
        lesson.sessions += 1
    lesson.messages = len(messages)
    lesson.silenced = sum(is_silenced(store, one.said.project, one.said.said_at) for one in messages)
    if undoable:  # A run by the user, not after a turn.
        messages += _said_since(store, messages, rules)
    lesson.outcomes = take_in(store, messages, lesson.read, undoable=undoable)
    return lesson


def _said_since(store: Store, history: list[Heard], rules: Rules) -> list[Heard]:
    """Later messages that were read before this history was. They may reverse a habit that only now turns up."""
    from dangbu.memory.hearing import hear

    habits = [heard.said for heard in history if any(one.kind != "task" for one in heard.findings)]
    projects, since = {said.project for said in habits}, min((said.said_at for said in habits), default=inf)
    later: list[Heard] = []
    for (path,) in store.execute("SELECT path FROM transcripts WHERE modified / 1e9 > ?", (since,)).fetchall():
        session = _read(Transcript(path, 0, 0), Lesson())
        if session and session.cwd and (project := project_of(session.cwd)) in projects:
            later += [heard for heard in hear(session, project, rules) if not heard.findings]
    return [replace(heard, is_reread=True) for heard in later if heard.said.said_at > since]


def _read(transcript: Transcript, lesson: Lesson) -> Session | None:
    """A file that could not be opened is tried again next time. One that is no transcript is not, until it changes."""
    from dangbu.memory.hearing import read_for_learning

    try:
        return read_for_learning(transcript.path)
    except (DangbuError, OSError) as error:
        lesson.warnings.append(str(error))
        if not isinstance(error.__cause__ or error, OSError):
            lesson.read.append(transcript)
        return None


def learn_session(store: Store, session: Session, project: str) -> list[Outcome]:
    """From a session that has no file, such as a chat. It may be given again as it grows."""
    from dangbu.language.rules import load_rules
    from dangbu.memory.hearing import hear

    if is_off() or not load_config().flag("memory.capture", True):
        return []
    return take_in(store, hear(session, project, load_rules()))


def take_in(
    store: Store, messages: list[Heard], read: Sequence[Transcript] = (), *, undoable: bool = False
) -> list[Outcome]:
    """Capture in the order things were said. Files are marked as read last, so a killed run loses nothing."""
    from dangbu.memory.capture import capture
    from dangbu.memory.forgetting import age_out, forget
    from dangbu.memory.journal import Journal
    from dangbu.memory.keeping import warm_up

    trusted = load_config().flag("memory.trustUnattended", False)
    journal = Journal(store, enabled=undoable)
    messages.sort(key=lambda heard: heard.said.said_at)
    if habits := [one.quote for heard in messages for one in heard.findings if one.kind == "standing"]:
        warm_up(habits)
    outcomes: list[Outcome] = []
    for start in range(0, len(messages), _BATCH):
        with store.transaction():
            batch = capture(store, messages[start : start + _BATCH], trust_unattended=trusted)
            journal.record(batch)
            withdrawn = [one.correction for one in batch if one.change == "withdrawn"]
        forget(store, withdrawn)
        outcomes += batch
    with store.transaction():
        marks = [(_stored_path(one.path), one.size, one.modified, one.line) for one in read]
        store.executemany("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?)", marks)
        journal.record_read([path for path, *_ in marks])
        age_out(store)
    return _not_taken_back(outcomes)


def _not_taken_back(outcomes: list[Outcome]) -> list[Outcome]:
    gone = {one.correction.id for one in outcomes if one.change == "withdrawn"}
    back = {one.correction.id: at for at, one in enumerate(outcomes) if one.change == "restored"}
    return [
        one
        for at, one in enumerate(outcomes)
        if one.correction.id not in gone and not (one.change == "retired" and at < back.get(one.correction.id, 0))
    ]


def _stored_path(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()

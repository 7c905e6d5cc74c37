"""What the history holds of a session, and the session that can be made again from that."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from dangbu.calls.call import ToolCall
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.secrets import redact
from dangbu.recall.matcher import is_recall
from dangbu.store.exclusions import Exclusions, PausedTurns
from dangbu.store.history import Excerpt, Transcript, open_history, words_of
from dangbu.store.quotes import message_key, short_line
from dangbu.transcripts.jsonl import stem_of
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Entry, Session, ToolUse

_LONGEST_MESSAGE = 100_000
_MARKS = {"edit": "", "write": " (written)", "delete": " (deleted)"}  # After a file's name in the line for a call.
_short_label = lru_cache(short_line)  # Most are the names of a few tools.


class Changes(NamedTuple):
    """What a transcript has, from the first excerpt in which the history differs from it."""

    host: str
    id: str
    keys: set[str]  # Of all its excerpts.
    start: int
    excerpts: list[Excerpt]
    words: list[str]  # The tokens of each.


def read_changes(excluded: Exclusions, transcript: Transcript, held: list[tuple[object, ...]]) -> Changes | str:
    """A string says why the file could not be read. `held` is its excerpts in the history, `without_words`."""
    try:
        session, excerpts = _read_excerpts(transcript.path)
    except (DangbuError, OSError) as error:
        return str(error)
    allowed = list(_allowed(excerpts, transcript.project, excluded))
    start = sum(takewhile(bool, (old == new.without_words() for old, new in zip(held, allowed, strict=False))))
    new = [_redacted(one) for one in allowed[start:]]
    stem = stem_of(transcript.path)
    name = clean(session.id if session.id and session.id in stem else stem)  # By which `recall` finds the file.
    words = [words_of(one.label, one.text) for one in new]
    return Changes(session.host, name, {one.key for one in excerpts}, start, new, words)


def _allowed(excerpts: list[Excerpt], project: str, excluded: Exclusions) -> Iterator[Excerpt]:
    paused = PausedTurns(excluded, project)
    for excerpt in excerpts:
        if not (paused.covers(excerpt.time, starts_turn=excerpt.kind == "typed") or excerpt.key in excluded.keys):
            yield excerpt


def _read_excerpts(path: str) -> tuple[Session, list[Excerpt]]:
    """Those of every branch, not yet redacted: most of them may be in the history already."""
    session = read_session(path, trim=_drop_output)
    branch, moment, excerpts = set(session.branch), os.path.getmtime(path), []
    for entry in session.entries:
        for kind, ok, label, text in _parts(entry):
            moment, key = entry.time or moment, message_key(session, entry, text)
            excerpts.append(Excerpt(entry.ref, entry.line, key, moment, kind, entry in branch, ok, label, text))
    return session, excerpts


def keys_of(path: str) -> tuple[str, set[str]]:
    """A session's id, and the keys of its excerpts: those that the history holds, and those that it would."""
    with open_history() as history:
        held = next((one for one in history.transcripts() if one.id and one.path == os.path.abspath(path)), None)
        keys = {one.key for one in history.excerpts(held.number)} if held else set()
    try:
        session, excerpts = _read_excerpts(path)
    except DangbuError:
        if held is None:
            raise
        return held.id, keys
    return session.id, keys | {one.key for one in excerpts}


def _redacted(excerpt: Excerpt) -> Excerpt:
    text = short_line(excerpt.text) if excerpt.kind == "call" else redact(clean(excerpt.text))[:_LONGEST_MESSAGE]
    return excerpt._replace(label=_short_label(excerpt.label), text=text)


def session_of(transcript: Transcript, excerpts: list[Excerpt]) -> Session:
    """Its refs are those of the transcript. No call has its output."""
    session = Session(transcript.path, transcript.host, transcript.id, transcript.folder)
    for ref, group in groupby(excerpts, key=lambda excerpt: excerpt.ref):
        first, *others = group
        entry = Entry(ref, first.line, "assistant", "", timestamp=datetime.fromtimestamp(first.time, UTC).isoformat())
        entry.uses = tuple(_use_of(one) for one in (first, *others) if one.kind == "call")
        if first.kind != "call":
            entry.text, entry.label, entry.cue = first.text, first.label, "answer" if first.label else ""
            entry.role = "assistant" if first.kind == "answer" else "user"
            entry.origin, entry.sets_work = "human" if first.kind == "typed" else "machine", first.kind == "task"
        session.entries.append(entry)
        session.branch += [entry] * first.on_branch
    return session


def _drop_output(entry: Entry) -> None:
    if entry.role in ("tool_result", "bash"):
        entry.text = ""
    for use in entry.uses:
        if use.call.kind == "edit":
            use.call.forget_contents()


def _parts(entry: Entry) -> Iterator[tuple[str, bool | None, str, str]]:
    """The kind, outcome, label and text of each excerpt. What a host or a hook sent as the user makes none."""
    if entry.role == "assistant" and entry.text:
        yield "answer", None, "", entry.text
    elif entry.cue == "answer":
        yield "typed" if entry.origin == "human" else "picked", None, entry.label, entry.text
    elif entry.origin == "human" or entry.sets_work:
        yield "typed" if entry.origin == "human" else "task", None, "", entry.text
    for use in entry.uses:
        changes = use.call.changes if use.call.kind == "edit" else []
        subject = ", ".join(change.path + _MARKS[change.action] for change in changes) or use.call.subject
        if subject and not is_recall(use.call):
            yield "call", use.ok, use.call.name, subject


def _use_of(excerpt: Excerpt) -> ToolUse:
    kind, text = ToolCall(excerpt.label, {}).kind, excerpt.text
    if kind == "edit":  # A patch is the one form that can say what became of each file.
        text = "\n".join(_patch_line(file) for file in text.split(", ") if not file.endswith("…"))
    argument = {"shell": "command", "read": "path", "edit": "input", "search": "pattern"}.get(kind, "description")
    call = ToolCall(excerpt.label, {argument: text})
    result = Entry(excerpt.ref, excerpt.line, "tool_result", tr("(not kept)", "(보관 안 됨)"), cause=call)
    return ToolUse(call, None if excerpt.ok is None else bool(excerpt.ok), result)


def _patch_line(file: str) -> str:
    for action, verb in (("write", "Add"), ("delete", "Delete")):
        if file.endswith(_MARKS[action]):
            return f"*** {verb} File: {file.removesuffix(_MARKS[action])}"
    return f"*** Update File: {file}"

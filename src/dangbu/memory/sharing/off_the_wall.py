"""Importing the folder of Off the Wall, another tool that keeps corrections. Nothing in it is written to.

It kept whole messages, under a hash of the directory in which they were typed. The hashes are matched against the
folders that we know, and each message is read again by our own detector.
"""

import hashlib
import json
import os
import re
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import git_folder, project_of
from dangbu.home.text import clean
from dangbu.language.corrections.detect import Context, find_corrections
from dangbu.language.pastes import typed_text
from dangbu.language.secrets import redact
from dangbu.memory import keeping
from dangbu.memory.capture import keep, retire_reversed
from dangbu.memory.clauses import without_last_sentence
from dangbu.memory.corrections import with_ids
from dangbu.memory.keeping import LONGEST_QUOTE, Provenance, fingerprint, turn_key
from dangbu.memory.pausing import is_silenced
from dangbu.memory.quoting import day
from dangbu.memory.sharing.importing import Merge, Result
from dangbu.memory.sharing.lines import UNLABELLED
from dangbu.memory.sharing.places import Destination, Places, known_folders, place
from dangbu.memory.store import Store
from dangbu.transcripts.finder import find_sessions, session_folder
from dangbu.transcripts.speech import typed_words

if TYPE_CHECKING:
    from dangbu.memory.corrections import Kind

CORRECTIONS_FILE = "corrections.jsonl"
_CUT_AT = 800  # UTF-16 units: a message of this length lost its end.
_LABEL_LENGTH = 12
_FOLDERS_SEARCHED = 20_000  # In one repository.
_SAME_MESSAGE_SECONDS = 300  # A live record is dated by its hook, and the same message in a transcript by the host.


@dataclass(frozen=True, slots=True)
class _Message:
    label: str
    text: str
    said: Provenance


def default_folder() -> str:
    return os.path.expanduser(os.environ.get("OTW_HOME") or os.path.join("~", ".otw"))


def is_corrections_file(text: str) -> bool:
    head = text[:5000].lstrip().partition("\n")[0]
    return all(re.search(rf'[{{,]\s*"{name}"\s*:', head) for name in ("at", "quote"))


def import_corrections(store: Store, text: str, source: str, destination: Destination, *, trusted: bool) -> Merge:
    merge = Merge()
    messages = sorted(_read(text, source, merge.warnings), key=lambda message: message.said.said_at)
    places = place({one.label for one in messages}, destination, partial(_locate, store, destination.here, messages))
    results: dict[str, Result] = {}
    with store.transaction():
        for message in messages:
            if message.label in places:
                _take(store, message.text, replace(message.said, project=places[message.label]), merge, results)
            elif not destination.label:
                merge.leave(message.label, message.text)
        for one in with_ids(store, list(results)):
            is_new = results[one.id] != "retired" and one.state != "retired"
            state = ("active" if trusted else "unconfirmed") if is_new and one.kind != "task" else one.state
            merge.note(results[one.id], keeping.revise(store, one, state=state))
    return merge


def _take(store: Store, text: str, said: Provenance, merge: Merge, results: dict[str, Result]) -> None:
    """Off the Wall's judge took the message for a correction, so one in which we find none is kept as a task's."""
    said = replace(said, turn=turn_key("off-the-wall", said.project, str(said.said_at), text))
    if is_silenced(store, said.project, said.said_at):
        merge.note("forgotten")
        return
    if not store.execute("INSERT OR IGNORE INTO turns VALUES (?, 0)", (said.turn,)).rowcount:
        merge.note("known")
        return
    for outcome in retire_reversed(store, text, said):
        results.setdefault(outcome.correction.id, "retired")
    found: list[tuple[str, Kind]] = [(one.quote, one.kind) for one in find_corrections(text, Context(said.request))]
    for quote, kind in found or [(typed_text(text).strip() or text, "task")]:
        if _was_learned(store, quote, said):
            merge.note("known")
        elif (kept := keep(store, quote, kind, said, source="import")) is None:
            merge.note("forgotten")
        elif kept.change == "repeated":
            merge.note("known")
        else:
            results.setdefault(kept.correction.id, "updated" if kept.change in ("promoted", "revived") else "added")


def _was_learned(store: Store, quote: str, said: Provenance) -> bool:
    """From the host's own transcript: that must not count as a second time."""
    query = "SELECT 1 FROM sightings WHERE fingerprint = ? AND project = ? AND abs(said_at - ?) < ?"
    values = (fingerprint(quote), said.project, said.said_at, _SAME_MESSAGE_SECONDS)
    return store.execute(query, values).fetchone() is not None


def _read(text: str, source: str, warnings: list[str]) -> list[_Message]:
    """As in Off the Wall, a line that cannot be read is skipped: a crash may have torn one."""
    messages: list[_Message] = []
    unread = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            messages += filter(None, [_message(json.loads(line.lstrip("\ufeff")))] if line.strip() else [])
        except (ValueError, RecursionError):
            unread.append(number)
    numbers = ", ".join(map(str, unread[:10])) + ", …" * (len(unread) > 10)
    complaint = tr(f"{source}: could not read line {numbers}", f"{source}: 읽지 못한 줄이 있습니다({numbers})")
    if unread and not messages:
        raise DangbuError(f"{complaint}. {tr('Nothing was imported.', '아무것도 가져오지 않았습니다.')}")
    warnings += [complaint] if unread else []
    return messages


def _message(fields: Any) -> _Message | None:
    """None for what no person typed, which its first releases kept too."""
    at, quote = (fields.get("at"), fields.get("quote")) if isinstance(fields, dict) else (None, None)
    if not (isinstance(at, int | float) and 0 < at < 1e14 and isinstance(quote, str)):
        raise ValueError
    said_at = min(at / 1000, time.time())
    strings = {name: clean(value) for name, value in fields.items() if isinstance(value, str)}
    text = typed_words(clean(quote))
    if len(quote.encode("utf-16-le", "surrogatepass")) == 2 * _CUT_AT:
        text = without_last_sentence(text) or f"{text.rpartition(' ')[0]}…"
    host = {"claude": "claude-code", "codex": "codex"}.get(strings.get("host", ""), "")
    # A record from history names no session, and what was said on two days was said in two.
    session = strings.get("sessionId") or f"off-the-wall {day(said_at)}"
    said = Provenance("", said_at, host, session, request=strings.get("about", ""))
    label = strings.get("project", "").removeprefix("cwd:")[:_LABEL_LENGTH] or UNLABELLED
    text = redact(text)[:LONGEST_QUOTE].strip()
    return _Message(label, text, said) if text else None


def _locate(store: Store, here: str, messages: list[_Message], labels: set[str]) -> Places:
    """By the folders in the hosts' history and those above them; by a record's session; then inside repositories."""
    labels = labels - {UNLABELLED}
    folders = list(dict.fromkeys([os.getcwd(), *known_folders(store, here)]))
    places = _matches((above for folder in folders for above in _upwards(folder)), labels)
    sessions = {one.said.session: one.label for one in messages if one.label in labels - places.keys()}
    for path in find_sessions() if sessions else ():
        label = sessions.get(path.removesuffix(".jsonl")[-36:])  # Both hosts end a transcript's name with a UUID.
        if label and (folder := session_folder(path)):
            places.setdefault(label, project_of(folder))
    for project in dict.fromkeys(map(project_of, folders)):
        if len(places) < len(labels) and git_folder(project):
            places = _matches(islice(_downwards(project), _FOLDERS_SEARCHED), labels) | places
    return places


def _matches(folders: Iterator[str], labels: set[str]) -> Places:
    places = {}
    for folder in folders:
        for path in {os.path.normpath(folder), os.path.realpath(folder)}:
            for form in ("NFC", "NFD"):  # macOS may hand over either.
                spelled = os.path.normcase(unicodedata.normalize(form, path)).encode(errors="replace")
                if (label := hashlib.sha256(spelled).hexdigest()[:_LABEL_LENGTH]) in labels:
                    places[label] = project_of(folder)
    return places


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    if (parent := os.path.dirname(folder)) != folder:
        yield from _upwards(parent)


def _downwards(project: str) -> Iterator[str]:
    for folder, inside, _ in os.walk(project):
        inside[:] = [name for name in inside if name not in (".git", "node_modules", ".venv", "__pycache__")]
        yield folder

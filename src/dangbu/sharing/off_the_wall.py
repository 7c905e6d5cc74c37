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
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dangbu.detection.detect import Context, find_corrections
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import CLAUDE_CODE, CODEX
from dangbu.home.links import check_links
from dangbu.home.locale import tr
from dangbu.home.project import git_folder, project_of
from dangbu.home.text import clean
from dangbu.language.clauses import without_last_sentence
from dangbu.language.pastes import without_pastes
from dangbu.language.quoting import day
from dangbu.language.secrets import redact
from dangbu.learning.decide import keep, retire_reversed
from dangbu.sharing.importing import Merge, Result
from dangbu.sharing.places import UNLABELLED, Destination, Places, known_folders, place
from dangbu.store import changes, progress, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.forgetting import is_silenced
from dangbu.store.quotes import LONGEST_QUOTE, fingerprints, short_hash
from dangbu.transcripts.finder import find_sessions, session_folder
from dangbu.transcripts.jsonl import stem_of
from dangbu.transcripts.speech import typed_words

if TYPE_CHECKING:
    from dangbu.store.records import Kind

_CORRECTIONS_FILE, _SETTINGS_FILE = "corrections.jsonl", "config.json"
_ITS_FILES = {_CORRECTIONS_FILE, "log.jsonl", ".capture-generation"}
_ITS_HOSTS = {host.program: host.name for host in (CLAUDE_CODE, CODEX)}
_LABEL_LENGTH = 12  # Of a directory's hash, as much as the user must type to name it.
_CUT_AT = 800  # UTF-16 units: a message of this length lost its end.
_SAME_MESSAGE_SECONDS = 300  # A live record is dated by its hook, and the same message in a transcript by the host.
_FOLDERS_SEARCHED = 20_000  # In one repository.


@dataclass(frozen=True, slots=True)
class _Kept:
    """A message that it kept, under the label of its directory."""

    label: str
    text: str
    said: Provenance


def default_folder() -> str:
    return os.path.expanduser(os.environ.get("OTW_HOME") or os.path.join("~", ".otw"))


def import_folder(store: Store, folder: str, destination: Destination, *, trusted: bool) -> Merge:
    """Its settings are returned with the rest, for the caller to save."""
    names = set(os.listdir(folder))
    is_default = os.path.realpath(folder) == os.path.realpath(default_folder())
    if not (names & _ITS_FILES or names == {_SETTINGS_FILE} or is_default):
        raise DangbuError(
            tr(
                f"{folder} is not Off the Wall's folder: it has no {_CORRECTIONS_FILE}. Name a file.",
                f"{folder}: {_CORRECTIONS_FILE} 파일이 없어 Off the Wall 폴더가 아닙니다. 파일을 지정하세요.",
            )
        )
    ours = load_config()  # First, so that a broken one stops the import before it begins.
    path = os.path.join(folder, _CORRECTIONS_FILE)
    check_links(path)
    text = clean(Path(path).read_text("utf-8-sig", "replace")) if _CORRECTIONS_FILE in names else ""
    merge = import_corrections(store, text, path, destination, trusted=trusted)
    merge.settings = _settings_to_carry(folder, ours, merge.warnings)
    return merge


def import_corrections(store: Store, text: str, source: str, destination: Destination, *, trusted: bool) -> Merge:
    merge = Merge()
    messages = sorted(_read_messages(text, source, merge.warnings), key=lambda message: message.said.said_at)
    locate = partial(_locate_hashes, store, destination.here, messages)
    places = place({one.label for one in messages}, destination, locate)
    results: dict[str, Result] = {}
    with store.transaction():
        for message in messages:
            if message.label in places:
                _take(store, message.text, replace(message.said, project=places[message.label]), merge, results)
            elif not destination.label:
                merge.leave(message.label, message.text)
        for one in records.with_ids(store, list(results)):
            is_new = results[one.id] != "retired" and one.state != "retired"
            state = ("active" if trusted else "unconfirmed") if is_new and one.kind != "task" else one.state
            merge.note(results[one.id], changes.set_state(store, one, state))
    return merge


def is_corrections_file(text: str) -> bool:
    head = text[:5000].lstrip().partition("\n")[0]
    return all(re.search(rf'[{{,]\s*"{name}"\s*:', head) for name in ("at", "quote"))


# Its messages.


def _read_messages(text: str, source: str, warnings: list[str]) -> list[_Kept]:
    """As in Off the Wall, a line that cannot be read is skipped: a crash may have torn one."""
    messages: list[_Kept] = []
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


def _message(fields: Any) -> _Kept | None:
    """None for what no person typed, which its first releases kept too."""
    at, quote = (fields.get("at"), fields.get("quote")) if isinstance(fields, dict) else (None, None)
    if not (isinstance(at, int | float) and 0 < at < 1e14 and isinstance(quote, str)):
        raise ValueError
    said_at = min(at / 1000, time.time())
    strings = {name: clean(value) for name, value in fields.items() if isinstance(value, str)}
    text = typed_words(clean(quote))
    if len(quote.encode("utf-16-le", "surrogatepass")) == 2 * _CUT_AT:
        text = without_last_sentence(text) or f"{text.rpartition(' ')[0]}…"
    host = _ITS_HOSTS.get(strings.get("host", ""), "")
    # A record from history names no session, and what was said on two days was said in two.
    session = strings.get("sessionId") or f"off-the-wall {day(said_at)}"
    said = Provenance("", said_at, host, session, request=strings.get("about", ""))
    label = strings.get("project", "").removeprefix("cwd:")[:_LABEL_LENGTH] or UNLABELLED
    text = redact(text)[:LONGEST_QUOTE].strip()
    return _Kept(label, text, said) if text else None


def _take(store: Store, text: str, said: Provenance, merge: Merge, results: dict[str, Result]) -> None:
    """Off the Wall's judge took the message for a correction, so one in which we find none is kept as a task's."""
    said = replace(said, turn=short_hash("off-the-wall", said.project, str(said.said_at), text))
    if is_silenced(store, said.project, said.said_at):
        merge.note("forgotten")
        return
    if progress.is_turn_marked(store, said.turn):
        merge.note("known")
        return
    progress.mark_turn(store, said.turn)
    for decision in retire_reversed(store, text, said):
        if decision.change == "retired":
            results.setdefault(decision.record.id, "retired")
    found: list[tuple[str, Kind]] = [(one.quote, one.kind) for one in find_corrections(text, Context(said.request))]
    for quote, kind in found or [(without_pastes(text).strip() or text, "task")]:
        if _was_learned(store, quote, said):
            merge.note("known")
        elif (kept := keep(store, quote, kind, said, source="import")) is None:
            merge.note("forgotten")
        elif kept.change == "repeated":
            merge.note("known")
        else:
            results.setdefault(kept.record.id, "updated" if kept.change in ("promoted", "revived") else "added")


def _was_learned(store: Store, quote: str, said: Provenance) -> bool:
    """From the host's own transcript: that must not count as a second time."""
    sightings = (one for one in records.sightings_of_words(store, fingerprints(quote)) if one.project == said.project)
    return any(abs(one.said_at - said.said_at) < _SAME_MESSAGE_SECONDS for one in sightings)


# The folder that a hash stands for.


def _locate_hashes(store: Store, here: str, messages: list[_Kept], labels: set[str]) -> Places:
    """By the folders in the hosts' history and those above them; by a record's session; then inside repositories."""
    labels = labels - {UNLABELLED}
    folders = list(dict.fromkeys([os.getcwd(), *known_folders(store, here)]))
    places = _matches((above for folder in folders for above in _upwards(folder)), labels)
    sessions = {one.said.session: one.label for one in messages if one.label in labels - places.keys()}
    for path in find_sessions() if sessions else ():
        label = sessions.get(stem_of(path).partition("_")[0][-36:])  # Both hosts end a transcript's name with a UUID.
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


# Its settings.


def _settings_to_carry(folder: str, ours: Config, warnings: list[str]) -> dict[str, object]:
    """What the user had there and has not set here. `judge.model` is only a default: it turns nothing on."""
    path = os.path.join(folder, _SETTINGS_FILE)
    try:
        theirs = load_config(path) if os.path.exists(path) else Config()
        settings = _translated(theirs)
        complaints = theirs.warnings
    except DangbuError as error:
        complaints = [str(error)]
    if complaints:
        # Off the Wall switches everything off for such a file, so it does not tell what the user wanted.
        warnings += [*complaints, tr("No setting was carried over.", "설정은 옮기지 않았습니다.")]
        return {}
    return {key: value for key, value in settings.items() if ours.get(key) is None}


def _translated(theirs: Config) -> dict[str, object]:
    settings: dict[str, object] = {"routing": theirs.flag("routing", True)}  # It is on there by default.
    if not theirs.flag("capture", True):
        settings["memory.capture"] = False
    if not theirs.flag("recall", True):
        settings["memory.reminders"] = 0
    for name, host in _ITS_HOSTS.items():
        if model := theirs.text(f"judge.{name}"):
            settings.setdefault("judge.model", f"{name}:{model}")
        for size in ("small", "mid", "large"):
            if model := theirs.text(f"models.{name}.{size}"):
                settings[f"subagentModels.{host}.{size}"] = model
    return settings

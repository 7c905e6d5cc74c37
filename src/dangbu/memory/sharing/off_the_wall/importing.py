"""Learning from its messages."""

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dangbu.detection.detect import Context, find_corrections
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.files import read_text
from dangbu.home.locale import tr
from dangbu.language.pastes import typed_text
from dangbu.memory import keeping
from dangbu.memory.capture import keep, retire_reversed
from dangbu.memory.corrections import with_ids
from dangbu.memory.keeping import Provenance, fingerprint, turn_key
from dangbu.memory.pausing import is_silenced
from dangbu.memory.sharing.importing import Merge, Result
from dangbu.memory.sharing.off_the_wall.hashes import locate_hashes
from dangbu.memory.sharing.off_the_wall.messages import read_messages
from dangbu.memory.sharing.off_the_wall.settings import SETTINGS_FILE, settings_to_carry
from dangbu.memory.sharing.places import Destination, place
from dangbu.memory.store import Store

if TYPE_CHECKING:
    from dangbu.memory.corrections import Kind

_CORRECTIONS_FILE = "corrections.jsonl"
_ITS_FILES = {_CORRECTIONS_FILE, "log.jsonl", ".capture-generation"}
_SAME_MESSAGE_SECONDS = 300  # A live record is dated by its hook, and the same message in a transcript by the host.


def default_folder() -> str:
    return os.path.expanduser(os.environ.get("OTW_HOME") or os.path.join("~", ".otw"))


def import_folder(store: Store, folder: str, destination: Destination, *, trusted: bool) -> Merge:
    """Its settings are returned with the rest, for the caller to save."""
    names = set(os.listdir(folder))
    is_default = os.path.realpath(folder) == os.path.realpath(default_folder())
    if not (names & _ITS_FILES or names == {SETTINGS_FILE} or is_default):
        raise DangbuError(
            tr(
                f"{folder} is not Off the Wall's folder: it has no {_CORRECTIONS_FILE}. Name a file.",
                f"{folder}: {_CORRECTIONS_FILE} 파일이 없어 Off the Wall 폴더가 아닙니다. 파일을 지정하세요.",
            )
        )
    ours = load_config()  # First, so that a broken one stops the import before it begins.
    path = os.path.join(folder, _CORRECTIONS_FILE)
    text = read_text(path) if _CORRECTIONS_FILE in names else ""
    merge = import_corrections(store, text, path, destination, trusted=trusted)
    merge.settings = settings_to_carry(folder, ours, merge.warnings)
    return merge


def import_corrections(store: Store, text: str, source: str, destination: Destination, *, trusted: bool) -> Merge:
    merge = Merge()
    messages = sorted(read_messages(text, source, merge.warnings), key=lambda message: message.said.said_at)
    locate = partial(locate_hashes, store, destination.here, messages)
    places = place({one.label for one in messages}, destination, locate)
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
        if outcome.change == "retired":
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

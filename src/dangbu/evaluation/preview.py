"""What a session here would be sent: the host's own hook is run, on a copy of the state that is then thrown away."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from dangbu.evaluation.sandbox import environment, scratch_folder
from dangbu.home.files import state_path
from dangbu.home.hosts import Host
from dangbu.hosts.bench import driver_of
from dangbu.hosts.hook import respond
from dangbu.live.session import SessionState
from dangbu.store.database import STORE_FILE, Store

_SESSION = "preview"
# What a hook reads beside the store, in a session that has no past.
_STATE = ("config.json", "paused", "paused-projects", "moves.jsonl", "projects", "folders", "live/routing")


@dataclass(frozen=True)
class Preview:
    """`pinned` are the ids of the records that the context holds from its start."""

    pin: str
    pinned: list[str]
    with_prompt: str


def preview(store: Store, host: Host, prompt: str, *, after_messages: int = 0) -> Preview:
    """Of a new session in this folder, in which the prompt comes after so many others."""
    with _copy_of_state(store):
        pin = _sent(host, "start", "")
        session = SessionState(host.name, _SESSION)
        pinned = sent.ids if (sent := session.pin) else []
        for _ in range(after_messages):
            session.note_prompt("…")
        return Preview(pin, pinned, _sent(host, "prompt", prompt) if prompt else "")


def _sent(host: Host, kind: str, text: str) -> str:
    driver = driver_of(host)
    payload = json.dumps(driver.hook_payload(kind, _SESSION, os.getcwd(), text))
    return driver.hook_reply(kind, json.loads(respond(host, payload.encode()) or "{}"))[0]


@contextmanager
def _copy_of_state(store: Store) -> Iterator[None]:
    with scratch_folder() as folder:
        for name in _STATE:
            _copy(Path(state_path(name)), folder / name)
        with closing(sqlite3.connect(folder / STORE_FILE)) as copy:
            store.backup(copy)
        with environment({"DANGBU_HOME": str(folder)}):
            yield


def _copy(source: Path, target: Path) -> None:
    """The bytes alone, as the copy must be writable even if the original is not."""
    if source.is_dir():
        target.mkdir(parents=True)
        for inner in source.iterdir():
            _copy(inner, target / inner.name)
    elif source.is_file():
        with suppress(FileNotFoundError):  # A hook's draft.
            shutil.copyfile(source, target)

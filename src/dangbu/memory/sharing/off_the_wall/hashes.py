"""Finding the folder that a hash stands for."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from itertools import islice

from dangbu.home.project import git_folder, project_of
from dangbu.memory.sharing.lines import UNLABELLED
from dangbu.memory.sharing.off_the_wall.messages import LABEL_LENGTH, Message
from dangbu.memory.sharing.places import Places, known_folders
from dangbu.memory.store import Store
from dangbu.transcripts.finder import find_sessions, session_folder

_FOLDERS_SEARCHED = 20_000  # In one repository.


def locate_hashes(store: Store, here: str, messages: list[Message], labels: set[str]) -> Places:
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
                if (label := hashlib.sha256(spelled).hexdigest()[:LABEL_LENGTH]) in labels:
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

"""A note of each project's folder, by which a repository is known again under another path.

The notes are files in `folders/`, so a hook reads its own without the store. `store.moving` acts on them.
"""

import json
import os

from dangbu.home.choices import state_name
from dangbu.home.files import make_state_folder, read_bytes, state_path, write_atomically
from dangbu.home.project import git_folder, project_name


class Note:
    def __init__(self, path: str, mark: int = 0, followed: bool = False, visited: bool = False, told: bool = False):
        self.path, self.mark = str(path), int(mark)  # Not the project's name, which may be spelled otherwise.
        self.followed = followed  # What was its own under another name has come.
        self.visited = visited  # The user has attended a session in it.
        self.told = told  # The user has heard that it is gone.

    @property
    def is_gone(self) -> bool:
        """An editor that was left open may make a repository's folder again, but not the repository."""
        if os.path.islink(self.path):
            return True  # What it points at is a project under its own path.
        return not (mark_of(self.path) if self.mark else os.path.isdir(self.path))

    def save(self) -> None:
        make_state_folder("folders")
        write_atomically(note_path(self.path), json.dumps(vars(self)))


def mark_of(folder: str) -> int:
    """The microsecond at which git made this repository, or 0. A move keeps it, and no clone brings it along.

    It changes if `description` is edited, or if a move keeps coarser times. The records then stay behind.
    """
    written_once = os.path.join(git_folder(folder) or folder, "description")  # A bare one is its own git folder.
    made = os.lstat(written_once).st_mtime_ns // 1000 if os.path.lexists(written_once) else 0
    return made if made % 10**6 else 0  # A time in whole seconds may be another's by chance.


def note_path(folder: str) -> str:
    return state_path("folders", f"{state_name(project_name(folder))}.json")


def note_of(project: str) -> Note:
    """A blank one if there is none."""
    try:
        return Note(**json.loads(read_bytes(note_path(project))))
    except (OSError, ValueError, TypeError):
        return Note(project)


def is_settled(project: str, checkout: str) -> bool:
    """Whether there is nothing to follow. A submodule with a note of its own has been a project."""
    note = note_of(project)
    is_alone = checkout == note.path or not os.path.exists(note_path(checkout))
    return note.followed and note.mark == mark_of(note.path) and is_alone


def note_folders(projects: list[str]) -> None:
    """Before they can be renamed. It only spares the user a command later, so a failure is no error."""
    try:
        for note in map(note_of, projects):
            if (mark := mark_of(note.path)) and mark != note.mark:
                Note(note.path, mark).save()
    except OSError:
        return

"""Which folder each project was last seen in, so that it is known again under another path.

A folder is known by what the file system says of it, which no clone can bring along, and nothing is written into it.
The notes are files in `folders/`, so a hook reads its own without the store. `store.moving` acts on them.
"""

from __future__ import annotations

import json
import os
import sys
import zlib

from dangbu.home.choices import state_name
from dangbu.home.files import make_state_folder, state_path, write_atomically
from dangbu.home.project import git_folder, git_settings, project_name

_NOTES = "folders"
_FS_IOC_GETVERSION = 0x80087601


class KnownFolder:
    """A project's folder, as it was when it was looked at. What could not be found out is 0."""

    path: str = ""
    device: int = 0
    inode: int = 0  # A rename keeps it, but a new folder often gets that of one just deleted.
    birth: int = 0  # Tells those two apart.
    cloned: int = 0  # When git made the repository, in ns. A move to another file system keeps it; so may a copy.
    remote: int = 0  # A checksum, as the address may hold a password. Any repository can claim it: it is no proof.
    is_followed: bool = False  # Whatever records were its own under another name have come.
    news: str = ""  # What the user is yet to be told.

    def __init__(self, **fields: object) -> None:
        kinds = {name: type(getattr(KnownFolder, name)) for name in KnownFolder.__annotations__}
        self.__dict__ = {name: value for name, value in fields.items() if type(value) is kinds.get(name)}

    @property
    def project(self) -> str:
        return project_name(self.path)

    @property
    def marks(self) -> tuple[int, ...]:
        return self.inode, self.birth, self.cloned, self.remote

    def is_same(self, other: KnownFolder) -> bool:
        """Whether the two are surely one folder."""
        if self.inode != other.inode:
            return False
        return self.birth == other.birth if self.birth and other.birth else self.is_same_clone(other)

    def is_same_clone(self, other: KnownFolder) -> bool:
        """Or a copy of it. A time in whole seconds may be the same by chance."""
        return bool(self.cloned % 10**9) and self.cloned == other.cloned

    def save(self) -> None:
        make_state_folder(_NOTES)
        write_atomically(_note_path(self.project), json.dumps(vars(self)))

    def drop(self) -> None:
        if os.path.exists(path := _note_path(self.project)):
            os.unlink(path)


def look_at(path: str, like: KnownFolder | None = None) -> KnownFolder | None:
    """The folder that is at this path now. If it surely is the one that it is `like`, its birth is not read again."""
    if not (os.path.isabs(path) and os.path.isdir(path)):
        return None
    status = os.stat(path)
    found = KnownFolder(path=path, device=status.st_dev, inode=status.st_ino)
    if git := git_folder(path):
        if os.path.isfile(written_once := os.path.join(git, "description")):
            found.cloned = os.stat(written_once).st_mtime_ns
        for url in git_settings(os.path.join(git, "config"), "url")[:1]:
            owner_and_name = url.lower().replace(":", "/").rstrip("/").removesuffix(".git").split("/")[-2:]
            found.remote = zlib.crc32(ascii(owner_and_name).encode())
    found.birth = like.birth if like and like.is_same(found) else _birth(path, status)
    return found


def known_folder(project: str) -> KnownFolder | None:
    return _read(_note_path(project))


def is_settled(project: str, checkout: str) -> bool:
    """Whether it is the folder that it was the last time, so that there is nothing to follow."""
    known = known_folder(project)
    if not (known and known.is_followed and (found := look_at(known.path, known)) and found.marks == known.marks):
        return False
    return checkout == known.path or not known_folder(project_name(checkout))  # A submodule that was on its own.


def take_news(project: str, *, keep: bool = False) -> str:
    if not ((known := known_folder(project)) and (news := known.news)):
        return ""
    if not keep:
        known.news = ""
        known.save()
    return news


def all_known_folders() -> list[KnownFolder]:
    _, _, names = next(os.walk(state_path(_NOTES)), ("", [], []))
    return [one for name in sorted(names) if name.endswith(".json") and (one := _read(state_path(_NOTES, name)))]


def note_folders(projects: list[str]) -> None:
    """Those that have no note yet. It only spares the user a question later, so a failure is no error."""
    try:
        for project in projects:
            if not os.path.exists(_note_path(project)) and (found := look_at(project)):
                found.save()
    except OSError:
        return


def _birth(path: str, status: os.stat_result) -> int:
    """Its time of creation. On Linux, where Python cannot read that, its inode's generation."""
    if sys.platform == "linux":
        import fcntl

        try:
            descriptor = os.open(path, os.O_RDONLY)
            try:
                return int.from_bytes(fcntl.ioctl(descriptor, _FS_IOC_GETVERSION, bytes(8)), sys.byteorder)
            finally:
                os.close(descriptor)
        except OSError:
            return 0
    return int(getattr(status, "st_birthtime", status.st_ctime if os.name == "nt" else 0) * 10**6)


def _note_path(project: str) -> str:
    return state_path(_NOTES, f"{state_name(project)}.json")


def _read(path: str) -> KnownFolder | None:
    try:
        with open(path, "rb") as file:
            known = KnownFolder(**json.loads(file.read()))
    except (OSError, ValueError, TypeError):
        return None
    return known if known.path else None

"""Globs as in .gitignore: a name matches at any depth, and a folder covers all that is in it."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from functools import cache

from dangbu.calls.command import braces
from dangbu.calls.links import real_path
from dangbu.calls.paths import identity, inside, is_absolute, resolve
from dangbu.home.hosts import HOSTS
from dangbu.home.project import outermost

OUTSIDE = "../"  # The glob for all that lies outside the project.
_TEMPORARY = ("/tmp/", "/var/tmp/", "/var/folders/", "/private/tmp/", "/private/var/tmp/", "/private/var/folders/")
_SCRATCH_ANYWHERE = ("/appdata/local/temp/", *(f"/{host.project_folder}/" for host in HOSTS.values()))


class Place:
    """Where a call is made. A glob such as `./dist` is read from the top of the checkout, and from each of `bases`."""

    __slots__ = ("bases", "checkout", "folder", "home")

    def __init__(self, checkout: str, folder: str = "", home: str = "", bases: tuple[str, ...] = ()) -> None:
        self.checkout = checkout
        self.folder = folder or checkout
        self.home = home
        self.bases = bases

    def full(self, path: str) -> str:
        path = resolve(path, self.folder)
        return resolve(self.home + path[1:]) if self.home and path.startswith("~") else path

    def seen_from(self, within: list[str]) -> Place:
        """A rule that governs one folder names paths from there."""
        bases = tuple(resolve(glob.lstrip("/"), self.checkout) for glob in within if glob.endswith("/"))
        return Place(self.checkout, self.folder, self.home, bases)


def fits(text: str, wildcard: str) -> bool:
    """`*` stands for any characters and `?` for one. A bracket is itself, as in `[id].tsx`."""
    return fnmatchcase(text, wildcard.replace("[", "[[]"))


def covered(globs: list[str], path: str, place: Place, *, itself: bool = False) -> bool:
    """Under the name given, or where a link leads it. With `itself`, a link at its end is the file that is meant."""
    folder, name = os.path.split(full := place.full(path))
    names = {full, resolve(os.path.join(real_path(folder), name) if itself else real_path(full))} if globs else set()
    tops = _tops(place.checkout)
    if OUTSIDE in globs and all(inside(one, tops[-1]) is None and not _is_scratch(one, place) for one in names):
        return True
    starts = [(top, one) for one in names for top in (*tops, *place.bases) if top in tops or inside(one, top)]
    return any(_covers_from(top, glob, one, place) for glob in globs if glob != OUTSIDE for top, one in starts)


@cache
def _tops(checkout: str) -> list[str]:
    """In a submodule, a rule may name a path from its top or from the project's."""
    return list(dict.fromkeys([checkout, outermost(checkout) if os.path.isabs(checkout) else checkout]))


def _covers_from(top: str, glob: str, full: str, place: Place) -> bool:
    within = inside(full, top)
    if is_absolute(glob):
        # A project may lie in the temporary folder, and a rule about that folder does not mean the project.
        is_meant = within is None or f"{glob.rstrip('/*')}/" not in _TEMPORARY
        if is_meant and _starts(_parts(identity(place.full(glob))), _parts(identity(full))):
            return True
        return glob.startswith("/") and within is not None and _starts(_parts(glob), _parts(within))
    if within is None and _is_scratch(full, place):
        return False
    parts = _parts(within or full)
    if glob.startswith("./"):
        return within is not None and _starts(_parts(glob), parts)
    return any(_starts(_parts(glob), parts[start:]) for start in range(len(parts)))


def holds(folder: str, glob: str, place: Place) -> bool:
    """Whether the folder has in it the very place that the glob names, so that to delete one is to delete both."""
    fixed = glob.partition("*")[0]
    named = (place.full(resolve(fixed, top)) for top in place.bases or [place.checkout])
    return "/" in fixed.strip("/") and any(inside(path, place.full(folder)) for path in named)


def governs(within: list[str], path: str, place: Place) -> bool:
    """Whether a guard with this `within` holds for the file. There a glob with a slash starts at the project's top."""
    globs = [f"./{glob}" if "/" in glob else f"./**/{glob}" for written in within for glob in braces(written)]
    return not within or covered(globs, path, Place(place.checkout, place.folder, place.home))


def governs_folder(within: list[str], folder: str, place: Place) -> bool:
    """For a command or a turn, which has no file. A folder that only the running shell knows is not governed."""
    return not within or ("$" not in folder and governs(within, resolve("*", folder), place))


def _is_scratch(full_path: str, place: Place) -> bool:
    """Temporary files and the host's own notes are not what a rule about the user's files means."""
    path = f"/{inside(full_path, place.home) or full_path.lstrip('/')}/".lower()
    return path.startswith(_TEMPORARY) or any(folder in path for folder in _SCRATCH_ANYWHERE)


def _parts(path: str) -> list[str]:
    return [part for part in path.lower().split("/") if part not in ("", ".")]


def _starts(glob: list[str], parts: list[str]) -> bool:
    if not glob:
        return True
    if glob[0] == "**":
        return any(_starts(glob[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
    if not parts:
        return False
    # The call's own path may be a glob, as in `cat .env*`; a bare `*` says too little.
    names_it = parts[0].strip("*.") != "" and "*" in parts[0] and not parts[0].startswith("*")
    return (fits(parts[0], glob[0]) or (names_it and fits(glob[0], parts[0]))) and _starts(glob[1:], parts[1:])

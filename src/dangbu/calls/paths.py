"""Paths as any host on any system wrote them. The disk is never consulted: a transcript may come from elsewhere."""

import posixpath

from dangbu.home.text import clean

_DRIVE_MOUNTS = ("/mnt/", "/cygdrive/", "/")  # WSL, Cygwin, Git Bash


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\", "~/", "~\\")) or path == "~" or _has_drive(path)


def resolve(path: str, folder: str = "") -> str:
    """The path as seen from `folder`, with forward slashes and without `.` and `..` where they can be taken out."""
    joined = path if is_absolute(path) or not folder else f"{folder}/{path}"
    return posixpath.normpath(clean(joined).replace("\\", "/")) if joined else ""


def with_tilde(path: str) -> str:
    """`$HOME/x` is `~/x`, in either shell's spelling."""
    for home in ("$HOME", "${HOME}", "$env:USERPROFILE"):
        if path == home or path.startswith((f"{home}/", f"{home}\\")):
            return f"~{path.removeprefix(home)}"
    return path


def identity(path: str) -> str:
    r"""One spelling for comparing paths: `C:\X`, `c:/x` and `/c/x` all give `c:/x`."""
    path = _with_drive(resolve(path))
    return path.lower() if _has_drive(path) else path


def inside(path: str, project: str) -> str | None:
    """The path from the project's top (`.` for the top itself), or None if it lies outside."""
    if not project:
        return None
    full, top = _with_drive(resolve(path, project)), identity(project).rstrip("/")
    if identity(full[: len(top)]) != top or full[len(top) : len(top) + 1] not in ("", "/"):
        return None
    return full[len(top) + 1 :] or "."


def relative(path: str, project: str) -> str:
    """The shortest clear name of a path: from the project's top if it lies inside, else in full."""
    return inside(path, project) or resolve(path, project)


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isascii() and path[0].isalpha() and path[2:3] in ("", "/", "\\")


def _with_drive(path: str) -> str:
    for mount in _DRIVE_MOUNTS:
        letter, slash, rest = path.removeprefix(mount).partition("/")
        if path.startswith(mount) and len(letter) == 1 and _has_drive(f"{letter}:"):
            return f"{letter}:{slash}{rest}"
    return path

"""A project is a git repository with its subfolders, submodules and worktrees; outside git, the folder itself.

It is named by its folder. Git is not run, as hooks call this. For how a move is noticed, see `home.folders`.
"""

import json
import os
import time
import unicodedata

from dangbu.home.files import make_state_folder, state_path

_MOVES_FILE = "moves.jsonl"


def project_of(folder: str, at: float | None = None) -> str:
    """A transcript's folder may have moved since. With the time of its first message, even if its path is reused."""
    return project_name(main_folder(folder if _is_foreign(folder) else _after_moves(on_disk(folder), at)))


def project_name(folder: str) -> str:
    """As it is stored and shown. A byte that is not UTF-8 is spelled out, so that two such names stay apart."""
    try:
        spelled = folder.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        spelled = folder.encode(errors="backslashreplace")
    return unicodedata.normalize("NFC", os.path.normcase(spelled.decode(errors="backslashreplace")))


def main_folder(folder: str) -> str:
    """The main checkout of the outermost repository that this folder is a part of."""
    checkout = outermost(checkout_of(folder))
    shared = git_folder(checkout)
    if shared and os.path.basename(shared) == ".git":
        return os.path.dirname(shared)
    if shared and shared != own_git_folder(checkout):  # A worktree of a submodule, or of a bare repository.
        return shared.partition(f"{os.sep}.git{os.sep}modules{os.sep}")[0]
    return checkout


def checkout_of(folder: str) -> str:
    """The top of the worktree or submodule that holds this folder, or the folder itself outside git."""
    if _is_foreign(folder):
        return folder
    start = on_disk(folder)
    return _checkout_around(start) or start


def outermost(checkout: str) -> str:
    """For a submodule, the worktree that it is a part of. A repository that merely lies in another is its own."""
    while (own := own_git_folder(checkout)) and (outer := _checkout_around(os.path.dirname(checkout))):
        is_absorbed = own.startswith(os.path.join(own_git_folder(outer) or outer, "modules", ""))
        path = checkout[len(outer) :].strip(os.sep).replace(os.sep, "/")
        if not is_absorbed and path not in _submodules(outer):
            break
        checkout = outer
    return checkout


def git_folder(checkout: str) -> str | None:
    """The git folder that all worktrees of this checkout share."""
    own = own_git_folder(checkout)
    if own is None:
        return None
    return _follow(os.path.join(own, "commondir"), own) or own


def own_git_folder(checkout: str) -> str | None:
    dot_git = os.path.join(checkout, ".git")
    return dot_git if os.path.isdir(dot_git) else _follow(dot_git, checkout)


def on_disk(folder: str) -> str:
    """Its real path. A host writes U+FFFD for what is not UTF-8 in a name, so that name is looked up."""
    if "\ufffd" in folder and not os.path.exists(folder):
        parent, name = os.path.split(folder)
        parent = on_disk(parent) if parent != folder else parent
        _, names, _ = next(os.walk(parent), ("", [], []))
        fitting = [one for one in names if os.fsencode(one).decode(errors="replace") == name]
        folder = os.path.join(parent, fitting[0] if len(fitting) == 1 else name)
    return os.path.realpath(folder)


def log_move(old: str, new: str) -> None:
    with open(os.path.join(make_state_folder(), _MOVES_FILE), "ab") as file:
        file.write(f"\n{json.dumps([time.time(), old, new])}".encode())


def last_move() -> float:
    """When any project last moved. 0 if none has."""
    try:
        return os.path.getmtime(state_path(_MOVES_FILE))
    except OSError:
        return 0


def is_inside(path: str, folder: str) -> bool:
    """By their names alone. A folder is inside itself."""
    return os.path.normcase(os.path.normpath(path) + os.sep).startswith(os.path.normcase(os.path.join(folder, "")))


def moved_path(path: str, old: str, new: str) -> str:
    """Where a path is, once the folder `old` has become `new`."""
    return new + path[len(old) :] if old and is_inside(path, old) else path


def _after_moves(path: str, at: float | None = None) -> str:
    if at is None and os.path.exists(path):
        return path
    for line in _lines(state_path(_MOVES_FILE)):
        try:
            moved_at, old, new = json.loads(line)
            applies = at < moved_at if at is not None else not os.path.exists(old)
            path = moved_path(path, old, new) if applies else path
        except (ValueError, TypeError):
            continue
    return path


def _submodules(checkout: str) -> list[str]:
    settings = (line.partition("=") for line in _lines(os.path.join(checkout, ".gitmodules")))
    return [value.strip().strip('"') for key, _, value in settings if key.strip() == "path"]


def _is_foreign(folder: str) -> bool:
    """Recorded on Windows: it must not be taken as relative to this process."""
    return os.name != "nt" and (folder[1:3] in (":\\", ":/") or folder.startswith("\\\\"))


def _checkout_around(folder: str) -> str | None:
    while (parent := os.path.dirname(folder)) != folder:
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = parent
    return None


def _follow(pointer_file: str, base: str) -> str | None:
    """A worktree goes on pointing at where its repository was, until `git worktree repair`."""
    target = "".join(_lines(pointer_file)[:1]).removeprefix("gitdir:").strip()
    return _after_moves(os.path.realpath(os.path.join(base, target))) if target and "\0" not in target else None


def _lines(path: str) -> list[str]:
    """A repository's file may be a link to a pipe or a device."""
    try:
        if not os.path.isfile(path):
            return []
        with open(path, "rb") as file:
            return file.read(1_000_000).decode(errors="surrogateescape").split("\n")
    except OSError:
        return []

"""A project is a git repository with all its subfolders and worktrees; outside git, the folder itself."""

import os
import unicodedata


def project_of(folder: str) -> str:
    """The project's identity: the folder of its main checkout. Git is not run, as hooks call this."""
    checkout = checkout_of(folder)
    shared = git_folder(checkout)
    if shared and os.path.basename(shared) == ".git":
        checkout = os.path.dirname(shared)
    elif shared and shared != own_git_folder(checkout):
        checkout = shared  # A worktree of a bare repository or of a submodule.
    return unicodedata.normalize("NFC", os.path.normcase(checkout))


def checkout_of(folder: str) -> str:
    """The top of the worktree that holds this folder, or the folder itself outside git."""
    if os.name != "nt" and (folder[1:3] in (":\\", ":/") or folder.startswith("\\\\")):
        return folder  # Recorded on Windows: it must not be taken as relative to this process.
    start = current = os.path.realpath(folder)
    while not os.path.exists(os.path.join(current, ".git")):
        parent = os.path.dirname(current)
        if parent == current:
            return start
        current = parent
    return current


def git_folder(checkout: str) -> str | None:
    """The git folder that all worktrees of this checkout share."""
    own = own_git_folder(checkout)
    if own is None:
        return None
    return _follow(os.path.join(own, "commondir"), own) or own


def own_git_folder(checkout: str) -> str | None:
    dot_git = os.path.join(checkout, ".git")
    return dot_git if os.path.isdir(dot_git) else _follow(dot_git, checkout)


def _follow(pointer_file: str, base: str) -> str | None:
    try:
        with open(pointer_file, encoding="utf-8", errors="replace") as file:
            target = file.readline(4096).removeprefix("gitdir:").strip()
        return os.path.realpath(os.path.join(base, target)) if target else None
    except (OSError, ValueError):
        return None

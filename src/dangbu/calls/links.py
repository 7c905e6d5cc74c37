"""Where the paths of a call lead, when there is a symbolic link on the way.

A hard link is not seen, nor a link whose name comes from a variable or a wildcard.
"""

from __future__ import annotations

import os

_MOST_WORDS = 200
_LONGEST_WORD = 1000
_BETWEEN_PATHS = str.maketrans(dict.fromkeys(";|&<>()=,\"'", "\n"))


def real_path(path: str) -> str:
    """A path of another system, or on a network share, stays as it is."""
    if not os.path.isabs(path) or path.startswith(("//", "\\\\")) or len(path) > _LONGEST_WORD:
        return path
    if os.name == "nt" and not os.path.splitdrive(path)[0]:  # Git Bash's /tmp is not on the current drive.
        return path
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return path


def link_targets(paths: list[str], script: str, folder: str) -> list[str]:
    """Every hook asks this, so the script is not parsed: any word or quoted text in it may be a path."""
    pieces = script[: _MOST_WORDS * _LONGEST_WORD].translate(_BETWEEN_PATHS).split("\n")[:_MOST_WORDS]
    words = [*paths, *(word for piece in pieces for word in dict.fromkeys([*piece.split(), piece.strip()]) if word)]
    start = here = real_path(folder)
    targets = []
    for before, word in zip(["", *words], words[:_MOST_WORDS], strict=False):
        named = os.path.expanduser(word) if word.startswith("~/") else word
        for base in dict.fromkeys([start, here]):
            path = os.path.normpath(os.path.join(base, named))
            may_exist = os.path.isabs(named) or os.path.lexists(os.path.join(base, named.partition("/")[0]))
            if may_exist and (target := real_path(path)) != path:
                targets.append(target)
        if before in ("cd", "pushd", "-C"):
            here = path
    return targets

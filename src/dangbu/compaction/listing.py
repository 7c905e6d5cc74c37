"""A list of files on one line, with each folder named once."""

import posixpath
from collections.abc import Sequence

from dangbu.compaction.files import TouchedFile

_SAVING_WORTH_BRACES = 24


def file_line(state: str, files: Sequence[TouchedFile], left_out: int) -> str:
    folders: dict[str, list[TouchedFile]] = {}
    for file in files:
        folders.setdefault(posixpath.dirname(file.path), []).append(file)
    parts = []
    for folder, inside in folders.items():
        if len(folder) * (len(inside) - 1) < _SAVING_WORTH_BRACES:
            parts += [f"{file.path} ({file.ref})" for file in inside]
        else:
            names = ", ".join(f"{posixpath.basename(file.path)} ({file.ref})" for file in inside)
            parts.append(f"{folder}/{{{names}}}")
    return f"- {state}: {', '.join(parts)}" + (f" (+{left_out} earlier)" if left_out else "")

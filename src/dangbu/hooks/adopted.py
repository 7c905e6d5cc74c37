"""Adopted lines in a session. The file stays the source: a line that has left it guards nothing.

Where the lines stand is noted for each checkout. The files are read again only when the stamp of one has changed.
"""

from __future__ import annotations

import os

from dangbu.live.folder import LiveFolder
from dangbu.store.adopted import POSITIONS, adopted_lines, seen_lines, stamp_of, watched_files
from dangbu.store.database import read_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dangbu.store.enforcement import QuotedGuard


def still_written(rules: list[QuotedGuard], checkout: str) -> list[QuotedGuard]:
    """Without those whose line is gone. Each adopted one that is left is given its file and line as they are now."""
    ids = {rule.id for rule in rules if rule.file}
    noted = _noted(checkout)
    if not (noted and ids <= noted["lines"].keys()):
        noted = _look(checkout)
    for rule in rules:
        rule.file, rule.line = noted["lines"].get(rule.id) or (rule.file, 0)
    return [rule for rule in rules if rule.line or not rule.file]


def _noted(checkout: str) -> dict[str, Any] | None:
    noted: dict[str, Any] | None = LiveFolder(POSITIONS).get(checkout)
    return noted if noted and all(stamp_of(path) == stamp for path, stamp in noted["stamps"].items()) else None


def _look(checkout: str) -> dict[str, Any]:
    from dangbu.home.project import outermost, project_of
    from dangbu.learning.instruction_files import read_files

    top, project = outermost(checkout), project_of(checkout)
    if (store := read_store()) is None:
        return {"lines": {}}
    with store:
        files, records, _ = watched_files(store, project), adopted_lines(store, project), seen_lines(store, project)
    reading = read_files(top, files)
    found = {one.id: reading.lines.get(one.fingerprint) for one in records}
    noted = {
        "stamps": {os.path.join(top, file): stamp for file, stamp in reading.stamps.items()},
        "lines": {id: line and (line.file, line.number) for id, line in found.items()},
    }
    LiveFolder(POSITIONS).put(checkout, noted, is_path=True)
    return noted

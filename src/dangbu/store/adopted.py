"""Adopted lines: their rows in `corrections`, and the table `instruction_lines`, which knows every line that was seen.

An adopted line's fingerprint is its key, which no words share, so nothing that the user says is taken for it.
Hooks import this module.
"""

from __future__ import annotations

import json
import os

from dangbu.live.folder import LiveFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from dangbu.guards.guard import Guard
    from dangbu.store.database import Store
    from dangbu.store.records import Record

WATCHED = "adopt.files"  # The name of a preference.
POSITIONS = "_adopted"  # The live folder in which hooks note where the adopted lines stand, for each checkout.
# Those under which `share` writes, in English and Korean.
RULES_HEADINGS, BANS_HEADINGS = ("Working rules", "작업 규칙"), ("Forbidden", "금지 사항")


def stamp_of(path: str) -> str:
    """Differs once a file was written, replaced, made or deleted."""
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_ino}:{found.st_size}:{found.st_mtime_ns}:{found.st_ctime_ns}"


def watched_files(store: Store, project: str) -> list[str]:
    """Those in which adopted lines are looked for. There are none until the user has run `adopt`."""
    return list(json.loads(store.preference(project, WATCHED) or "[]"))


def watch_files(store: Store, project: str, files: Iterable[str]) -> None:
    with store.transaction():
        store.prefer(project, WATCHED, json.dumps(sorted({*watched_files(store, project), *files})))
        _look_again(store)


def adopted_lines(store: Store, project: str | None) -> list[Record]:
    """Of one project, or with None of all, whether or not they are in their files now."""
    from dangbu.store.records import select

    return select(store, "WHERE file != '' AND project = coalesce(?, project) ORDER BY rowid", project)


def adopt(store: Store, project: str, key: str, file: str, text: str, guards: Sequence[Guard]) -> Record:
    """These very guards stay the line's, whatever a later release makes of its words."""
    from dangbu.store import changes
    from dangbu.store.enforcement import save_guards
    from dangbu.store.records import with_fingerprint

    columns = {"file": file, "shown": json.dumps([guard.to_json() for guard in guards], ensure_ascii=False)}
    with store.transaction():
        _note(store, project, key, "declined", False)
        if known := [one for one in with_fingerprint(store, key) if one.project == project]:
            record = changes.overwrite(store, known[0], **columns)
        else:
            said = changes.Provenance(project)
            record = changes.add(store, text, "forbidden", said, "user", fingerprint=key, **columns)
            store.execute("UPDATE sightings SET fingerprint = ? WHERE correction = ?", (key, record.id))
        save_guards(store, record, guards)
        return record


def decline(store: Store, project: str, key: str) -> None:
    """It is no longer adopted, and is not offered again until it changes."""
    with store.transaction():
        store.execute("DELETE FROM corrections WHERE fingerprint = ? AND project = ?", (key, project))
        _note(store, project, key, "declined", True)
        _look_again(store)


def seen_lines(store: Store, project: str) -> dict[str, bool]:
    """By key, whether the user declined it."""
    rows = store.execute("SELECT key, declined FROM instruction_lines WHERE project = ?", (project,))
    return {key: bool(declined) for key, declined in rows}


def mark_seen(store: Store, project: str, keys: Iterable[str]) -> None:
    with store.transaction():
        rows = [(project, key) for key in keys]
        store.executemany("INSERT OR IGNORE INTO instruction_lines (project, key) VALUES (?, ?)", rows)
        _look_again(store)


def _note(store: Store, project: str, key: str, column: str, value: object) -> None:
    mark_seen(store, project, [key])
    store.execute(f"UPDATE instruction_lines SET {column} = ? WHERE project = ? AND key = ?", (value, project, key))


def _look_again(store: Store) -> None:
    if not store.is_scratch:
        store.after_commit.append(_drop_positions)


def _drop_positions() -> None:
    LiveFolder(POSITIONS).delete()

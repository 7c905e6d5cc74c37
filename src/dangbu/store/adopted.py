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
    from collections.abc import Iterable, Mapping, Sequence

    from dangbu.guards.guard import Guard
    from dangbu.store.database import Store
    from dangbu.store.records import Record

POSITIONS = "_adopted"  # The live folder in which hooks note where the adopted lines stand.
REVISION = "revision"  # A value in it that is written anew when those notes are out of date.
# Those under which `share` writes, in English and Korean.
RULES_HEADINGS, BANS_HEADINGS = ("Working rules", "작업 규칙"), ("Forbidden", "금지 사항")

_WATCHED, _LEFT_ALONE = "adopt.files", "adopt.otherFiles"  # The names of preferences.


def stamp_of(path: str) -> str:
    """Differs once a file was written, replaced, made or deleted."""
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_ino}:{found.st_size}:{found.st_mtime_ns}:{found.st_ctime_ns}"


def watched_files(store: Store, project: str) -> list[str]:
    """Those in which adopted lines are looked for. There are none until the user has run `adopt`."""
    files = store.preference(project, _WATCHED)
    return json.loads(files) if files else []


def watch_files(store: Store, project: str, files: Iterable[str]) -> None:
    with store.transaction():
        store.prefer(project, _WATCHED, json.dumps(sorted({*watched_files(store, project), *files})))
        outdate_positions(store)


def files_left_alone(store: Store, project: str) -> list[str]:
    """Those that were there when the user last named others to adopt, and so are not new."""
    return list(json.loads(store.preference(project, _LEFT_ALONE) or "[]"))


def leave_files_alone(store: Store, project: str, files: Iterable[str]) -> None:
    store.prefer(project, _LEFT_ALONE, json.dumps(sorted(files)))


def adopted_lines(store: Store, project: str | None) -> list[Record]:
    """Of one project, or with None of all, whether or not they are in their files now."""
    from dangbu.store.records import select

    return select(store, "WHERE file != '' AND project = coalesce(?, project) ORDER BY rowid", project)


def adopt(store: Store, project: str, key: str, file: str, text: str, guards: Sequence[Guard]) -> Record:
    """These very guards stay the line's, whatever a later release makes of its words."""
    from dangbu.store import changes
    from dangbu.store.records import with_fingerprint

    shown = json.dumps([guard.to_json() for guard in guards], ensure_ascii=False)
    with store.transaction():
        _set(store, project, "state", {key: "seen"})
        if known := [one for one in with_fingerprint(store, key) if one.project == project]:
            return changes.overwrite(store, known[0], file=file, shown=shown)
        said = changes.Provenance(project)
        record = changes.add(store, text, "forbidden", said, "user", fingerprint=key, file=file, shown=shown)
        store.execute("UPDATE sightings SET fingerprint = ? WHERE correction = ?", (key, record.id))
        return record


def decline(store: Store, project: str, key: str) -> None:
    """It is no longer adopted, and is not offered again until it changes."""
    with store.transaction():
        store.execute("DELETE FROM corrections WHERE fingerprint = ? AND project = ?", (key, project))
        _set(store, project, "state", {key: "declined"})


def seen_lines(store: Store, project: str) -> dict[str, bool]:
    """By key, whether the user declined it."""
    rows = store.execute("SELECT key, state FROM instruction_lines WHERE project = ? AND state != ''", (project,))
    return {key: state == "declined" for key, state in rows}


def mark_seen(store: Store, project: str, keys: Iterable[str]) -> None:
    with store.transaction():
        seen = seen_lines(store, project)
        _set(store, project, "state", {key: "seen" for key in keys if key not in seen})


def written_checks(store: Store, project: str) -> dict[str, str]:
    """By key, what the judge's model answered. None of it is in force until it was shown and adopted."""
    return dict(store.execute("SELECT key, checks FROM instruction_lines WHERE project = ?", (project,)))


def keep_checks(store: Store, project: str, checks: Mapping[str, str]) -> None:
    with store.transaction():
        _set(store, project, "checks", checks)


def forget_files(store: Store, project: str | None) -> None:
    """As if `adopt` had never been run in one project, or with None in any. Its records are the caller's to erase."""
    store.execute("DELETE FROM instruction_lines WHERE project = coalesce(?, project)", (project,))
    for name in (_WATCHED, _LEFT_ALONE):
        store.execute("DELETE FROM preferences WHERE name = ? AND project = coalesce(?, project)", (name, project))
    outdate_positions(store)


def outdate_positions(store: Store) -> None:
    """In a transaction. Once it is over, hooks read the files again."""
    if not store.is_scratch:
        store.after_commit.append(_revise)


def _revise() -> None:
    LiveFolder(POSITIONS).put(REVISION, os.urandom(4).hex())


def _set(store: Store, project: str, column: str, values: Mapping[str, str]) -> None:
    rows = [(project, key, value) for key, value in values.items()]
    store.executemany("INSERT OR IGNORE INTO instruction_lines (project, key) VALUES (?, ?)", [row[:2] for row in rows])
    store.executemany(f"UPDATE instruction_lines SET {column} = ?3 WHERE project = ?1 AND key = ?2", rows)
    outdate_positions(store)

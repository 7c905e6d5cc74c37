"""Forgetting: the words leave every file, and a tombstone without them keeps them from coming back."""

import glob
import json
import os
import shutil
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress

from dangbu.home.files import read_text, state_path, write_atomically
from dangbu.memory.corrections import Correction, select, with_ids
from dangbu.memory.health import LOG_FILE
from dangbu.memory.keeping import bare_words, revise
from dangbu.memory.live import LIVE_FOLDER, erase_sessions, live_files
from dangbu.memory.pausing import silence
from dangbu.memory.store import Store, store_path

UNDO_REACH = 2  # "Don't remember that" may mean the message before last: the notice comes a message late.
_DAYS_KEPT = {"candidate": 60, "task": 14}
_DAYS_TALLIED = 365


def forget(store: Store, corrections: Sequence[Correction], *, for_good: bool = True) -> None:
    """The records never come back. `for_good`, nor do their words when said anew, until the user says `remember`."""
    if not corrections:
        return
    with store.transaction():
        wordings = [wording for one in corrections for wording in _bury(store, one, for_good=for_good)]
        wordings += [wording for one in _echoes(store, corrections) for wording in _bury(store, one, for_good=False)]
        _clear_requests(store, wordings)
    if not store.is_scratch:
        _rewrite_file(store)
        _scrub_live_state(wordings)


def forget_everything(store: Store, project: str | None) -> int:
    """All of one project, or with None of all. What was said so far stays unlearned; what is said later counts."""
    scope, values = ("", ()) if project is None else ("WHERE project = ?", (project,))
    with store.transaction():
        corrections = select(store, scope, values)
        wordings = [wording for one in corrections for wording in _bury(store, one, for_good=False)]
        for table in ("judge_queue", "injections", "stops"):
            store.execute(f"DELETE FROM {table} {scope}", values)
        store.execute("DELETE FROM last_run")
        # A remark against a global line is kept on that line, which does not say in which project it was made.
        store.execute(
            "UPDATE corrections SET retired_by = '…' WHERE project = '' AND state = 'active' AND retired_by != ''"
        )
        if project is None:
            store.execute("DELETE FROM transcripts")
        silence(store, project or "", 0)
    _rewrite_file(store)
    if project is None:
        _erase_other_files()
    else:
        erase_sessions(project)
        _scrub_live_state(wordings)
    return len(corrections)


def reword(store: Store, correction: Correction, words: str) -> Correction:
    """New words for a record. The old ones leave it, but saying them again still counts as a repeat."""
    with store.transaction():
        reworded = revise(store, correction, quote=words, source="user")
        store.execute("UPDATE sightings SET quote = ? WHERE correction = ?", (reworded.quote, correction.id))
    return reworded


def is_forgotten(store: Store, mark: str, project: str, said_at: float, record_id: str = "") -> bool:
    """Whether words with this fingerprint, said at that time, or the record with this id, must stay out."""
    by_words = "fingerprint = ? AND project IN (?, '') AND (for_good OR forgotten_at >= ?)"
    query = f"SELECT 1 FROM tombstones WHERE ({by_words}) OR id = nullif(?, '')"
    return store.execute(query, (mark, project, said_at, record_id)).fetchone() is not None


def age_out(store: Store) -> None:
    """Drop the candidates and task corrections that nothing has touched for long, and old counts."""
    now = time.time()
    with store.transaction():
        for kind, days in _DAYS_KEPT.items():
            store.execute("DELETE FROM corrections WHERE kind = ? AND changed_at < ?", (kind, now - days * 86400))
        for table in ("stops", "injections"):
            store.execute(f"DELETE FROM {table} WHERE at < ?", (now - _DAYS_TALLIED * 86400,))
        store.execute("DELETE FROM judge_queue WHERE text = '' AND said_at < ?", (now - _DAYS_TALLIED * 86400,))


def damaged_copies() -> list[str]:
    """Stores that were set aside, with their side files."""
    return sorted(glob.glob(f"{glob.escape(store_path())}.damaged-*"))


def _bury(store: Store, correction: Correction, *, for_good: bool) -> list[str]:
    """Delete a record; every wording that it had."""
    query = "SELECT quote, fingerprint, turn FROM sightings WHERE correction = ?"
    sightings = [(correction.quote, correction.fingerprint, ""), *store.execute(query, (correction.id,))]
    for _, mark, turn in sightings:
        tombstone = (correction.id, mark, correction.project, time.time(), for_good)
        store.execute("INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?, ?, ?)", tombstone)
        if turn:
            store.execute("INSERT OR REPLACE INTO turns VALUES (?, 1)", (turn,))
            store.execute("DELETE FROM judge_queue WHERE turn = ?", (turn,))
    store.execute("DELETE FROM corrections WHERE id = ?", (correction.id,))
    return list(dict.fromkeys(quote for quote, _, _ in sightings))


def _echoes(store: Store, forgotten: Sequence[Correction]) -> list[Correction]:
    """The task corrections that hold the same words. `list` hides them, so the user would not know to forget them."""
    wanted = [(one.project, bare_words(one.quote)) for one in forgotten]
    return [
        task
        for task in select(store, "WHERE kind = 'task'")
        if any(project in ("", task.project) and words in bare_words(task.quote) for project, words in wanted if words)
    ]


def _clear_requests(store: Store, wordings: list[str]) -> None:
    """A forgotten message may be the request that a later correction answered, or what reversed an earlier one."""
    holders = select(store, "WHERE request != '' AND request_turn IN (SELECT turn FROM turns WHERE forgotten)")
    callers: list[Correction] = []
    for wording in wordings:
        line = " ".join(wording.split())
        holders += select(store, "WHERE instr(request, ?)", (line,))
        callers += select(store, "WHERE instr(call, ?)", (_as_in_json(wording),))
        store.execute("UPDATE corrections SET retired_by = '…' WHERE instr(retired_by, ?)", (line,))
        held = "instr(text, ?1) OR instr(answer, ?1) OR instr(provenance, ?2)"
        store.execute(f"DELETE FROM judge_queue WHERE {held}", (wording, _as_in_json(wording)))
    for holder in holders:
        revise(store, holder, request="", changed_at=holder.changed_at)
    for caller in with_ids(store, [one.id for one in callers]):  # The agent may have copied the words into a file.
        revise(store, caller, call="", changed_at=caller.changed_at)


def _rewrite_file(store: Store) -> None:
    """secure_delete has zeroed the rows. This takes the WAL, and the copies that moving them between pages left."""
    if not store.in_transaction:
        with suppress(sqlite3.OperationalError):
            store.execute("VACUUM")
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _erase_other_files() -> None:
    for folder in (LIVE_FOLDER, "replay"):
        shutil.rmtree(state_path(folder), ignore_errors=True)
    patterns = (f"{glob.escape(state_path(name))}*" for name in (LOG_FILE, "last-compaction.json"))
    for path in damaged_copies() + [path for pattern in patterns for path in glob.glob(pattern)]:
        os.unlink(path)


def _scrub_live_state(wordings: list[str]) -> None:
    forms = {_as_in_json(form) for wording in wordings for form in (wording, " ".join(wording.split()))}
    for path in live_files():
        with suppress(OSError, ValueError):
            _scrub(path, forms)


def _scrub(path: str, forms: set[str]) -> None:
    """A session's prompts are blanked one by one, as their record also counts its turns. The rest can be made again."""
    content = read_text(path)
    if not (held := [form for form in forms if form in content]):
        return
    if os.path.basename(path) != "prompts":
        os.unlink(path)
        return
    record = json.loads(content)
    record["texts"] = ["…" if any(form in _as_in_json(text) for form in held) else text for text in record["texts"]]
    write_atomically(path, json.dumps(record, ensure_ascii=False))


def _as_in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]

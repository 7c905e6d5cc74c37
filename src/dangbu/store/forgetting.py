"""Forgetting: the words leave every file, and the tables `tombstones` and `silences` keep them from coming back."""

import glob
import json
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from dangbu.home.choices import saved_objects
from dangbu.home.files import remove_file, state_path
from dangbu.home.project import project_of
from dangbu.live import pause
from dangbu.live.folder import LIVE_FOLDER, live_folders
from dangbu.live.session import erase_session, erase_sessions, erase_words
from dangbu.store import adopted, chats
from dangbu.store.activity import flush_notes
from dangbu.store.changes import delete, overwrite
from dangbu.store.database import Store, drop_loss, store_path
from dangbu.store.progress import mark_turn
from dangbu.store.quotes import bare_words, fingerprints_if_forgotten
from dangbu.store.records import EVERYWHERE, Record, select, sightings_in_session, sightings_of, with_ids
from dangbu.store.saved_files import erase_files_holding, erase_saved_files

_DAYS_KEPT = {"candidate": 60, "task": 14}
_DAYS_COUNTED = 365
_DAYS_WAITING = 30
_PASSED_OVER = "passedOver."  # With a record's id, the name of a preference.


@dataclass(frozen=True, slots=True)
class Tombstone:
    """What is left of a forgotten record: a fingerprint for each way in which it was said, and none of its words."""

    id: str
    fingerprints: list[str]
    forgotten_at: float


def forget(
    store: Store, records: Sequence[Record], *, for_good: bool = True, dates: Mapping[str, float] | None = None
) -> None:
    """The records never come back. `for_good`, nor do their words when said anew, until the user says `remember`.

    `dates` gives, by id, when a record was forgotten on another machine.
    """
    if not records:
        return
    flush_notes(store)  # A stop that is still only noted holds the call's words.
    with store.transaction():
        marks = {mark for one in records if not one.file for mark in _fingerprints_of(store, one)}
        wordings = [words for one in records for words in _erase(store, one, for_good, (dates or {}).get(one.id))]
        wordings += [words for one in _task_copies(store, records) for words in _erase(store, one, for_good=False)]
        _erase_mentions(store, wordings)
        if not store.is_scratch:  # After the commit, or a hook in between could put the words back.
            store.after_commit += [store.rewrite_file, partial(erase_words, wordings)]
            store.after_commit.append(partial(erase_files_holding, wordings, marks))


def forget_everything(store: Store, project: str | None) -> int:
    """All of one project, or with None of all. What was said so far stays unlearned; what is said later counts."""
    scope, values = ("", ()) if project is None else ("WHERE project = ?", (project,))
    flush_notes(store)
    with store.transaction():
        records = select(store, scope, *values)
        wordings = [words for one in records for words in _erase(store, one, for_good=False)]
        for table in ("judge_queue", "injections", "stops"):
            store.execute(f"DELETE FROM {table} {scope}", values)
        store.execute("DELETE FROM last_run")
        adopted.forget_files(store, project)
        # A remark against a global line is kept on that line, which does not say in which project it was made.
        store.execute(
            "UPDATE corrections SET retired_by = '…' WHERE project = '' AND state = 'active' AND retired_by != ''"
        )
        if project is None:
            store.execute("DELETE FROM transcripts")
        _silence(store, project or EVERYWHERE, since=0)
    store.rewrite_file()
    _erase_first_chats(project)
    if project is None:
        drop_loss()
        _erase_other_files()
    else:
        erase_sessions(project)
        erase_words(wordings)
        erase_files_holding(wordings, origin=project)
    return len(records)


def only_in_session(store: Store, session: str) -> list[Record]:
    said = with_ids(store, {one.record for one in sightings_in_session(store, session)})
    return [record for record in said if all(one.session == session for one in sightings_of(store, record))]


def forget_session(store: Store, session: str, keys: Iterable[str]) -> None:
    """`keys` name its excerpts, which thereby stay out of the history, also where a fork has copied them."""
    flush_notes(store)
    with store.transaction():
        for key in keys:
            mark_turn(store, key, forgotten=True)
        forget(store, only_in_session(store, session), for_good=False)
        store.execute("DELETE FROM judge_queue WHERE turn IN (SELECT turn FROM turns WHERE forgotten)")
        store.execute("DELETE FROM stops WHERE session = ?", (session,))
        _erase_mentions(store, [])
    store.rewrite_file()
    erase_session(session)
    erase_files_holding([], origin=session)


def pass_over(store: Store, record: Record) -> None:
    """The mildest forgetting: the record stays as it is, and `review` does not ask about it again."""
    store.prefer(EVERYWHERE, _PASSED_OVER + record.id, "true")


def is_passed_over(store: Store, record: Record) -> bool:
    return bool(store.preference(EVERYWHERE, _PASSED_OVER + record.id))


def age_out(store: Store) -> None:
    """Drop the candidates and task corrections that lay long untouched, old counts, and what no judge took."""
    now = time.time()
    with store.transaction():
        for kind, days in _DAYS_KEPT.items():
            store.execute("DELETE FROM corrections WHERE kind = ? AND changed_at < ?", (kind, now - days * 86400))
        gone = "name GLOB ?1 || '*' AND substr(name, length(?1) + 1) NOT IN (SELECT id FROM corrections)"
        store.execute(f"DELETE FROM preferences WHERE {gone}", (_PASSED_OVER,))
        for table in ("stops", "injections"):
            store.execute(f"DELETE FROM {table} WHERE at < ?", (now - _DAYS_COUNTED * 86400,))
        store.execute("DELETE FROM judge_queue WHERE text != '' AND said_at < ?", (now - _DAYS_WAITING * 86400,))


def is_forgotten(store: Store, words: str, project: str, said_at: float, record_id: str = "") -> bool:
    """Whether these words, said at that time, or the record with this id, must stay out."""
    marks = fingerprints_if_forgotten(words)
    by_words = "fingerprint IN (?, ?) AND project IN (?, '') AND (for_good OR forgotten_at >= ?)"
    query = f"SELECT 1 FROM tombstones WHERE ({by_words}) OR id = nullif(?, '')"
    return store.execute(query, (*marks, project, said_at, record_id)).fetchone() is not None


def tombstones(store: Store) -> list[tuple[str, Tombstone]]:
    """Each with its project."""
    query = "SELECT project, id, group_concat(fingerprint), max(forgotten_at) FROM tombstones GROUP BY project, id"
    return [(project, Tombstone(id, marks.split(","), at)) for project, id, marks, at in store.execute(query)]


def add_tombstone(store: Store, project: str, tombstone: Tombstone) -> None:
    """Another machine's, of a record that this one never had."""
    rows = [(tombstone.id, mark, project, tombstone.forgotten_at) for mark in tombstone.fingerprints]
    store.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?, 0)", rows)


def withhold_from_judge(store: Store, project: str) -> None:
    """Delete a project's messages that wait for it. They count as never sent."""
    store.execute("DELETE FROM judge_queue WHERE project = ? AND text != ''", (project,))


def end_pause(store: Store, project: str = EVERYWHERE) -> None:
    if (since := pause.paused_since(project)) is not None:
        _silence(store, project, since)
        pause.unpause(project)


def is_silenced(store: Store, project: str, said_at: float) -> bool:
    """Whether that was in a pause, or before everything was forgotten. While one project is paused, all of it is."""
    if pause.is_project_paused(project) or ((since := pause.paused_since()) is not None and said_at >= since):
        return True
    query = "SELECT 1 FROM silences WHERE project IN (?, '') AND ? BETWEEN since AND until"
    return store.execute(query, (project, said_at)).fetchone() is not None


def damaged_copies() -> list[str]:
    """Stores that were set aside, with their side files."""
    return sorted(glob.glob(f"{glob.escape(store_path())}.damaged-*"))


def _erase(store: Store, record: Record, for_good: bool, forgotten_at: float | None = None) -> list[str]:
    """Leave a tombstone in a record's place. Returns every wording that it had.

    An adopted line's words are its file's and not the user's, so it is only declined.
    """
    if record.file:
        adopted.decline(store, record.project, record.fingerprint)
        adopted.keep_checks(store, record.project, {record.fingerprint: ""})  # They may repeat its words.
        return []
    sightings, when = sightings_of(store, record), time.time() if forgotten_at is None else forgotten_at
    for mark in _fingerprints_of(store, record):
        insert = "INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?, ?, ?)"
        store.execute(insert, (record.id, mark, record.project, when, for_good))
    for turn in filter(None, (one.turn for one in sightings)):
        mark_turn(store, turn, forgotten=True)
        store.execute("DELETE FROM judge_queue WHERE turn = ?", (turn,))
    delete(store, record)
    return list(dict.fromkeys([record.quote, *(one.quote for one in sightings)]))


def _fingerprints_of(store: Store, record: Record) -> set[str]:
    return {record.fingerprint, *(one.fingerprint for one in sightings_of(store, record))}


def _task_copies(store: Store, forgotten: Iterable[Record]) -> list[Record]:
    """The task corrections that hold the same words. `list` hides them, so the user would not know to forget them."""
    wanted = [(one.project, bare_words(one.quote)) for one in forgotten if not one.file]
    return [
        task
        for task in select(store, "WHERE kind = 'task'")
        if any(project in ("", task.project) and words in bare_words(task.quote) for project, words in wanted if words)
    ]


def _erase_mentions(store: Store, wordings: list[str]) -> None:
    """A forgotten message may be the request that a later correction answered, or what reversed an earlier one."""
    in_request = select(store, "WHERE request != '' AND request_turn IN (SELECT turn FROM turns WHERE forgotten)")
    in_call: list[Record] = []  # The agent may have copied the words into a file.
    for wording in wordings:
        line, in_json = " ".join(wording.split()), json.dumps(wording, ensure_ascii=False)[1:-1]
        in_request += select(store, "WHERE instr(request, ?)", line)
        in_call += select(store, "WHERE instr(call, ?)", in_json)
        store.execute("UPDATE corrections SET retired_by = '…' WHERE instr(retired_by, ?)", (line,))
        chats.erase_remarks(store, line)
        queued = "instr(text, ?1) OR instr(answer, ?1) OR instr(provenance, ?2)"
        store.execute(f"DELETE FROM judge_queue WHERE {queued}", (wording, in_json))
    for column, holders in (("request", in_request), ("call", in_call)):
        for holder in with_ids(store, {one.id for one in holders}):
            overwrite(store, holder, changed_at=holder.changed_at, **{column: ""})


def _silence(store: Store, project: str, since: float) -> None:
    """Nothing said between `since` and now will be learned."""
    store.execute("INSERT OR IGNORE INTO silences VALUES (?, ?, ?)", (project, since, time.time()))


def _erase_first_chats(project: str | None) -> None:
    """Release 0.1 kept them in files, which stay until a sidebar takes them into the store."""
    for path, chat in saved_objects("chats"):
        if project in (None, project_of(str(chat.get("workspace")))):
            remove_file(path)


def _erase_other_files() -> None:
    for folder in live_folders():
        folder.delete()
    shutil.rmtree(state_path(LIVE_FOLDER), ignore_errors=True)
    for path in damaged_copies() + glob.glob(f"{glob.escape(state_path('history.db'))}.damaged-*"):
        remove_file(path)
    erase_saved_files()

"""Bringing the history up to date with the hosts' transcripts, and with what the user has paused or forgotten."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING

from dangbu.home.errors import DangbuError
from dangbu.home.folders import note_folders
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.home.project import last_move, project_of
from dangbu.home.text import clean
from dangbu.live.pause import paused_projects
from dangbu.store.exclusions import exclusions
from dangbu.store.history import HistoryFile, Transcript, history_size, keeps_history, open_history
from dangbu.store.progress import BusyError, alone
from dangbu.transcripts.base import reader_of
from dangbu.transcripts.finder import session_start

if TYPE_CHECKING:
    from dangbu.recall.excerpts import Changes

# Given the number of steps, a block in which to call a function at each.
Progress = Callable[[int], AbstractContextManager[Callable[[], object]]]

NO_PROJECT = ""  # For an update that only takes out what has to go.
_SEARCH_PATIENCE, _TURN_PATIENCE, _LONG_PATIENCE = 3.0, 30.0, 600.0  # Seconds, for another process that indexes.
_FILES_PER_COMMIT = 40
_FILES_FOR_WORKERS = 100


def no_progress(_steps: int) -> AbstractContextManager[Callable[[], object]]:
    return nullcontext(lambda: None)


def update_for_search(history: HistoryFile, project: str | None, progress: Progress = no_progress) -> list[str]:
    """Of one project, or with None of all. Returns warnings."""
    try:
        return Update(history, project).run(_SEARCH_PATIENCE, progress)
    except BusyError:
        english = "Another process is still indexing, so some sessions may be missing."
        return [tr(english, "다른 프로세스가 아직 색인하는 중이라 일부 세션이 빠졌을 수 있습니다.")]


def update_after_turn(host: str, transcript: str) -> None:
    """Without the user's choice to keep history, only a search adds to it."""
    if keeps_history() or history_size():
        with open_history() as history, suppress(BusyError):  # The next turn, or a search, makes up for it.
            Update(history, None if keeps_history() else NO_PROJECT, {transcript: host}).run(_TURN_PATIENCE)


def update_now(project: str | None, progress: Progress = no_progress, *, stop_keeping: bool = False) -> list[str]:
    """For a command that must not return before it is done."""
    if project == NO_PROJECT and not history_size():
        return []
    try:
        with open_history() as history:
            return Update(history, project, stop_keeping=stop_keeping).run(_LONG_PATIENCE, progress)
    except BusyError as error:
        english = "Another process has been indexing for ten minutes. Run this again once it has ended."
        raise DangbuError(tr(english, "다른 프로세스가 10분째 색인하고 있습니다. 끝난 뒤 다시 실행하세요.")) from error


class Update:
    """Of one project, or with None of all. It commits as it goes, so one that is killed goes on where it stopped."""

    def __init__(
        self,
        history: HistoryFile,
        project: str | None,
        named: dict[str, str] | None = None,
        *,
        stop_keeping: bool = False,
    ) -> None:
        self.history, self.project, self.stop_keeping = history, project, stop_keeping
        self.listed = {} if project == NO_PROJECT else _list_transcripts(named or {})
        self.warnings: list[str] = []

    def run(self, patience: float, progress: Progress = no_progress) -> list[str]:
        self._find_changes()
        if self.changed or self.gone or self._revised() or not self.history.is_settled(self.excluded):
            with alone("history", patience):
                self._find_changes()  # Whoever had the lock may have done it all.
                self._write(progress)
        return self.warnings

    def _find_changes(self) -> None:
        self.excluded, self.paused, self.keeps = exclusions(), paused_projects(), bool(keeps_history())
        self.known = {one.path: one for one in self.history.transcripts()}
        # A known file that is not listed may belong to a host's folder that this environment does not name.
        self.stamps = {path: _stamp(path) for path in self.listed | self.known}
        self.gone = [one for one in self.known.values() if not (self.stamps[one.path] or self._is_kept(one))]
        self.changed = [path for path, stamp in self.stamps.items() if stamp and self._has_changed(path, stamp)]

    def _has_changed(self, path: str, stamp: str) -> bool:
        if self.project == NO_PROJECT:
            return False
        if (known := self.known.get(path)) is None:
            return True
        return known.stamp != stamp and (not known.project or self._is_wanted(known.project))

    def _is_wanted(self, project: str) -> bool:
        return self.project in (None, project) and project not in self.paused

    def _is_kept(self, transcript: Transcript) -> bool:
        return bool(transcript.id) and (self.keeps or transcript.kept) and not self.stop_keeping

    def _revised(self) -> list[Transcript]:
        """Those whose project has moved, or that are now kept or no longer."""
        moved_at, now, revised = last_move(), time.time(), []
        for one in self.known.values():
            if one.project and one.placed_at < moved_at:
                project = project_of(one.project, one.placed_at)
                revised.append(one._replace(project=project, placed_at=now, kept=self._is_kept(one)))
            elif one.kept != self._is_kept(one):
                revised.append(one._replace(kept=not one.kept))
        return revised

    def _write(self, progress: Progress) -> None:
        history = self.history
        with history.transaction:
            for transcript in self._revised():
                history.save(transcript)
            history.exclude(self.excluded)
            for transcript in self.gone:
                history.remove(transcript)
        self._find_changes()
        with history.transaction:
            wanted = list(filter(None, map(self._place, self.changed)))
        if wanted:
            self._read(wanted, progress)
        with history.transaction:
            for transcript in self._superseded():
                history.remove(transcript)
        history.purge()
        if self.changed:  # So that a project is known again after a rename, though no hook has run there.
            note_folders(sorted({one.project for one in history.transcripts() if one.id}))

    def _place(self, path: str) -> Transcript | None:
        """Note which project a file belongs to. Returns it if it is to be read."""
        known, (folder, started) = self.known.get(path), session_start(path)
        if known and known.id and known.folder != clean(folder):
            if not os.access(path, os.R_OK):
                return None
            known = self._set_apart(known, set())
        if not (known and known.folder == clean(folder)):  # A worktree's project cannot be told once it is gone.
            number, host = (known.number, known.host) if known else (None, self.listed[path])
            project = project_of(folder, started) if folder else ""
            known = Transcript(number, host, "", path, "", clean(folder), project, time.time(), False)
        if known.project and self._is_wanted(known.project):
            return known._replace(number=self.history.save(known))
        number = self.history.save(known._replace(stamp="" if known.project else self.stamps[path]))
        self.history.replace_from(number, 0, [], [])
        return None

    def _read(self, transcripts: list[Transcript], progress: Progress) -> None:
        from dangbu.recall.excerpts import read_changes  # A search that finds nothing new does without.

        held = [[one.without_words() for one in self.history.excerpts(transcript.number)] for transcript in transcripts]
        read = partial(read_changes, self.excluded)
        with ExitStack() as stack:
            if len(transcripts) >= _FILES_FOR_WORKERS and progress is not no_progress:  # Only while a person waits.
                from dangbu.recall.workers import workers

                readings = stack.enter_context(workers()).map(read, transcripts, held, chunksize=4)
            else:
                readings = map(read, transcripts, held)
            step = stack.enter_context(progress(len(transcripts)))
            for start in range(0, len(transcripts), _FILES_PER_COMMIT):
                with self.history.transaction:
                    for transcript in transcripts[start : start + _FILES_PER_COMMIT]:
                        self._save(transcript, next(readings))
                        step()

    def _save(self, transcript: Transcript, changes: "Changes | str") -> None:
        if isinstance(changes, str):
            self.warnings.append(changes)
            return
        read = self._set_apart(transcript, changes.keys)
        read = read._replace(host=changes.host, id=changes.id, stamp=self.stamps[read.path])
        number = self.history.save(read._replace(kept=self._is_kept(read)))
        self.history.replace_from(number, changes.start, changes.excerpts, changes.words)

    def _set_apart(self, transcript: Transcript, keys: set[str]) -> Transcript:
        """A file that has nothing left of a kept session was emptied, or deleted and begun again: that is no edit.

        The session then stays, under a name that no file has, and the file is a new one.
        """
        if not (transcript.kept and (held := self._keys(transcript)) and held.isdisjoint(keys)):
            return transcript
        name = f"{transcript.id}-{os.urandom(4).hex()}"
        self.history.save(transcript._replace(id=name, path=os.path.join(os.path.dirname(transcript.path), name)))
        return transcript._replace(number=None, id="", stamp="", kept=False)

    def _superseded(self) -> list[Transcript]:
        """A session goes on in another file when Codex compresses, archives or reverts it."""
        transcripts = self.history.transcripts()
        current = {(one.host, one.id): one for one in transcripts if one.id and one.path in self.listed}
        pairs = ((one, current.get((one.host, one.id))) for one in transcripts if one.path not in self.listed)
        return [old for old, new in pairs if new and not (old.kept and self._keys(old).isdisjoint(self._keys(new)))]

    def _keys(self, transcript: Transcript) -> set[str]:
        return {one.key for one in self.history.excerpts(transcript.number)}


def _list_transcripts(named: dict[str, str]) -> dict[str, str]:
    """The host of each path. A hook may have `named` a listed file otherwise, as through a link."""
    listed = {path: host.name for host in HOSTS.values() for path in reader_of(host).paths()}
    names = set(map(os.path.basename, listed))
    return listed | {path: host for path, host in named.items() if os.path.basename(path) not in names}


def _stamp(path: str) -> str:
    """Empty if the file is gone."""
    try:
        status = os.stat(path)
    except OSError as error:
        return "" if isinstance(error, FileNotFoundError | NotADirectoryError) else "unreadable"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

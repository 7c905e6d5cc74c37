"""Sessions by host, project or id, and the folders that they ran in."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS, host_named
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.transcripts.base import modified, reader_of
from dangbu.transcripts.jsonl import read_records
from dangbu.transcripts.reader import opening, reader_for
from dangbu.transcripts.session import seconds_of

SHORTEST_ID = 8  # Fewer characters may be the end of any session's.
_RECORDS_TO_FIND_FOLDER = 50


def find_sessions(host: str | None = None, project: str | None = None) -> list[str]:
    """Transcripts, newest first."""
    hosts = [host_named(host)] if host else HOSTS.values()
    paths = {path for each in hosts for path in reader_of(each).paths()}
    if project is not None:
        project_at = cache(project_of)
        paths = {path for path in paths if (folder := session_folder(path)) and project_at(folder) == project}
    return sorted(paths, key=lambda path: (modified(path), path), reverse=True)


def find_session(session_id: str) -> str | None:
    """Every host has the session's id in its transcript's name."""
    readers = map(reader_of, HOSTS.values()) if session_id else ()
    paths = [path for reader in readers for path in reader.paths() if reader.is_named_for(path, session_id)]
    return max(paths, key=lambda path: (modified(path), path), default=None)


def resolve_session(name: str, folder: str) -> str:
    """A path, a session's id, or `latest` for the newest session of the folder's project."""
    if name != "latest":
        return name if os.path.exists(name) or len(name) < SHORTEST_ID else find_session(name) or name
    project = project_of(folder)
    for path in find_sessions():
        if (started_in := session_folder(path)) and project_of(started_in) == project:
            return path
    raise DangbuError(
        tr(
            f"no host has a session of {project}. Run this in the project's folder, or name a transcript file.",
            f"{project} 프로젝트의 세션이 없습니다. 프로젝트 폴더에서 실행하거나 대화 기록 파일을 지정하세요.",
        )
    )


def session_folder(path: str) -> str:
    """The folder that a session started in, from its first records. Empty if they do not say, or for a sub-agent's."""
    return session_start(path)[0]


def session_start(path: str) -> tuple[str, float | None]:
    """That folder, and when."""
    reader = None
    with suppress(OSError):
        for _, record in opening(read_records(path, []), _RECORDS_TO_FIND_FOLDER):
            reader = reader or reader_for(record)
            if reader and isinstance(folder := reader.folder_in(record), str):
                return folder, seconds_of(str(record.get("timestamp")))
    return "", None


def folders_in_history() -> Iterator[str]:
    """Every folder that a host has worked in, once: its sessions' first, then those it only lists. Some may be gone."""
    remembered = (folder for host in HOSTS.values() for folder in reader_of(host).remembered_folders())
    seen = set()
    for folder in chain(map(session_folder, find_sessions()), remembered):
        if isinstance(folder, str) and os.path.isabs(folder) and "\0" not in folder and folder not in seen:
            seen.add(folder)
            yield folder

"""The sessions that a query reaches, each read once and let go."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.transcripts.builder import Trim
from dangbu.transcripts.finder import find_sessions
from dangbu.transcripts.reader import read_session, session_from
from dangbu.transcripts.records import Record
from dangbu.transcripts.session import Session

MOST_PROJECT_SESSIONS = 200


@dataclass(frozen=True, slots=True)
class Source:
    """The current session: its file, or its records where it has none. `folder` stands for the project."""

    path: str = ""
    leaf: str | None = None
    records: list[Record] | None = None
    folder: str = ""

    def read(self, trim: Trim) -> Session:
        if self.records is not None:
            return session_from(self.records, self.leaf, trim)
        return read_session(self.path, self.leaf, trim)

    def exists(self) -> bool:
        return bool(self.records) or os.path.exists(self.path)

    def others(self, folder: str, trim: Trim) -> Iterator[Session]:
        """The project's other sessions, from every host, newest first."""
        own = os.path.realpath(self.path)
        paths = [path for path in find_sessions(project=project_of(folder)) if os.path.realpath(path) != own]
        for path in paths[:MOST_PROJECT_SESSIONS]:
            with suppress(DangbuError):
                yield read_session(path, trim=trim)


def tag_of(path: str) -> str:
    """The end of a session's id, as ids made in the same minute begin alike."""
    return os.path.splitext(path)[0][-8:]


def source_tagged(tag: str) -> Source:
    for path in find_sessions():
        if tag_of(path) == tag:
            return Source(path)
    raise DangbuError(tr(f"no session's id ends in {tag}", f"ID가 {tag}(으)로 끝나는 세션이 없습니다"))

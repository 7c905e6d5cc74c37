"""Sessions by name, whether their host still has them or only the history does."""

import os

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.transcripts.finder import SHORTEST_ID, resolve_session
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Session, Trim


def resolve(name: str, folder: str) -> str:
    """The path of a transcript, which may be gone. As `resolve_session`, it is the name if nothing is found."""
    try:
        path = resolve_session(name, folder)
    except DangbuError:
        if paths := kept_paths(project_of(folder)):
            return paths[0]
        raise
    if os.path.exists(path) or len(name) < SHORTEST_ID:
        return path
    return next(iter(kept_paths(None, name)), path)


def read_or_kept(path: str, leaf: str | None, trim: Trim, *, inner: bool = False) -> Session:
    try:
        return read_session(path, leaf, trim, inner=inner)
    except DangbuError:
        if (session := _kept_session(path)) is None:
            raise
    for entry in session.entries:
        trim(entry)
    english = "The host has deleted this transcript. dangbu kept its dialogue, and none of its tool output."
    session.warnings.append(tr(english, "호스트가 지운 기록입니다. 대화만 보관되어 있고 도구 출력은 없습니다."))
    return session


def kept_paths(project: str | None, id_end: str = "") -> list[str]:
    """Of the kept sessions that hold anything, the newest first."""
    from dangbu.store.history import Filter, history_size, open_history

    if not history_size():
        return []
    with open_history() as history:
        paths = {one.number: one.path for one in history.transcripts() if one.kept and one.id.endswith(id_end)}
        return [paths[number] for number in history.latest(Filter(project)) if number in paths] if paths else []


def _kept_session(path: str) -> Session | None:
    from dangbu.recall.excerpts import session_of
    from dangbu.recall.indexing import NO_PROJECT, update_for_search
    from dangbu.store.history import history_size, open_history

    if not history_size():
        return None
    with open_history() as history:
        if not any(one.kept and one.path == os.path.abspath(path) for one in history.transcripts()):
            return None
        update_for_search(history, NO_PROJECT)  # Some of it may have been forgotten since.
        kept = (one for one in history.transcripts() if one.path == os.path.abspath(path))
        return next((session_of(one, history.excerpts(one.number)) for one in kept), None)

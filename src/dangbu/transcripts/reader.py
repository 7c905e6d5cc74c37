"""Any host's transcript as a Session. The format is told by content, never by the file's name."""

import gc
import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS, host_titles
from dangbu.home.locale import tr
from dangbu.transcripts.base import HostReader, reader_of
from dangbu.transcripts.inner import fill_inner
from dangbu.transcripts.jsonl import JsonObject, Numbered, read_records
from dangbu.transcripts.session import Session, Trim

_RECORDS_TO_RECOGNISE = 200


def read_session(
    path: str | os.PathLike[str], leaf: str | None = None, trim: Trim | None = None, *, inner: bool = False
) -> Session:
    """`leaf` is the id of the branch's last record, if not the file's last. `inner` fills `ToolUse.inner`."""
    warnings: list[str] = []
    try:
        return _build(os.fspath(path), read_records(os.fspath(path), warnings), warnings, leaf, trim, inner)
    except OSError as error:
        raise DangbuError(f"{path}: {error.strerror}") from error


def session_from(
    records: Iterable[JsonObject], leaf: str | None = None, trim: Trim | None = None, *, inner: bool = False
) -> Session:
    """A session that has no file, as under `pi --no-session`."""
    return _build("", enumerate(records, 1), [], leaf, trim, inner)


def is_transcript(path: str) -> bool:
    return any(reader_for(record) for _, record in opening(read_records(path, []), _RECORDS_TO_RECOGNISE))


def reader_for(record: JsonObject) -> type[HostReader] | None:
    """The reader that recognises a record. Those after it are not imported."""
    return next((reader for reader in map(reader_of, HOSTS.values()) if reader.recognises(record)), None)


def opening(records: Iterator[Numbered], count: int) -> Iterator[Numbered]:
    """The first records, but for the titles of other sessions, of which Claude Code may write hundreds."""
    return islice((numbered for numbered in records if "leafUuid" not in numbered[1]), count)


def _build(
    path: str, records: Iterator[Numbered], warnings: list[str], leaf: str | None, trim: Trim | None, inner: bool
) -> Session:
    head = []
    for numbered in opening(records, _RECORDS_TO_RECOGNISE):
        head.append(numbered)
        if reader_class := reader_for(numbered[1]):
            break
    else:
        problem = tr(f"not a transcript of {host_titles()}", f"{host_titles()}의 대화 기록이 아닙니다")
        raise DangbuError(f"{path}: {problem}")

    # Reading makes a great many objects and no garbage, so the collector would only rescan them.
    collecting = gc.isenabled()
    gc.disable()
    try:
        reader = reader_class(Session(path, reader_class.host.name, warnings=warnings), trim)
        reader.wants_inner = inner
        reader.read_all(chain(head, records))
        reader.finish(leaf)
        if inner:
            fill_inner(reader)
    finally:
        if collecting:
            gc.enable()
    return reader.session

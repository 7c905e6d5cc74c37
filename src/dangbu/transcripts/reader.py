"""Any host's transcript as a Session. The format is told by content, never by the file's name."""

import gc
import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.transcripts.builder import SessionBuilder, Trim
from dangbu.transcripts.records import Numbered, Record, read_records
from dangbu.transcripts.session import Session

_RECORDS_TO_DETECT = 200
_MAX_FORK_DEPTH = 50


def read_session(path: str | os.PathLike[str], leaf: str | None = None, trim: Trim | None = None) -> Session:
    """`leaf` is the id of the branch's last record, if not the file's last.

    `trim` sees each entry as it is read, and may shorten it so that a huge file fits in memory.
    """
    warnings: list[str] = []
    try:
        return _build(os.fspath(path), read_records(os.fspath(path), warnings), warnings, leaf, trim)
    except OSError as error:
        raise DangbuError(f"{path}: {error.strerror}") from error


def session_from(records: Iterable[Record], leaf: str | None = None, trim: Trim | None = None) -> Session:
    """A session that has no file, as under `pi --no-session`."""
    return _build("", enumerate(records, 1), [], leaf, trim)


def host_of(record: Record) -> str | None:
    kind = record.get("type")
    if kind in ("session_meta", "response_item", "event_msg", "turn_context") and "payload" in record:
        return "codex"
    if (kind in ("user", "assistant") and "message" in record) or ("sessionId" in record and kind):
        return "claude-code"
    if (kind == "session" and "id" in record) or (kind == "message" and "message" in record):
        return "pi"
    return None


def _build(path: str, records: Iterator[Numbered], warnings: list[str], leaf: str | None, trim: Trim | None) -> Session:
    head, host = [], None
    for numbered in islice(records, _RECORDS_TO_DETECT):
        head.append(numbered)
        if host := host_of(numbered[1]):
            break
    if host is None:
        problem = tr("not a transcript of pi, Claude Code or Codex", "pi, Claude Code, Codex의 대화 기록이 아닙니다")
        raise DangbuError(f"{path}: {problem}")

    # Reading makes a great many objects and no garbage, so the collector would only rescan them.
    collecting = gc.isenabled()
    gc.disable()
    try:
        builder = _builder(Session(path, host, warnings=warnings), trim, head[0][1])
        builder.read_all(chain(head, records))
        builder.finish(leaf)
    finally:
        if collecting:
            gc.enable()
    return builder.session


def _builder(session: Session, trim: Trim | None, first: Record) -> SessionBuilder:
    if session.host == "pi":
        from dangbu.transcripts.pi import PiBuilder

        return PiBuilder(session, trim)
    if session.host == "claude-code":
        from dangbu.transcripts.claude_code import ClaudeCodeBuilder

        return ClaudeCodeBuilder(session, trim)
    from dangbu.transcripts.codex import CodexBuilder

    builder = CodexBuilder(session, trim)
    for inherited in _inherited_history(session, first):
        builder.read_all(inherited)
        builder.inherited_lines += builder.line
    return builder


def _inherited_history(session: Session, meta: Record, depth: int = 0) -> Iterator[Iterator[Numbered]]:
    """A Codex fork copies nothing: it names its parent, and how much of that counts. Oldest first."""
    payload = meta.get("payload")
    base = payload.get("history_base") if isinstance(payload, dict) else None
    if not isinstance(base, dict) or depth > _MAX_FORK_DEPTH:
        return
    from dangbu.transcripts.finder import codex_rollout

    parent, end = codex_rollout(str(base.get("thread_id")), session.path), base.get("end_ordinal_exclusive")
    if parent is None or not isinstance(end, int):
        problem = tr("the session that this one was forked from is gone", "분기하기 전의 세션을 찾을 수 없습니다")
        session.warnings.append(f"{session.path}:1: {problem}")
        return
    records = read_records(parent, session.warnings)
    for first in islice(records, 1):
        yield from _inherited_history(session, first[1], depth + 1)
        yield chain([first], takewhile(lambda numbered: numbered[1].get("ordinal", 0) < end, records))

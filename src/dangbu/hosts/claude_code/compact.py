"""Answering Claude Code's compaction: the protocol of plugin.js, whose `Reply` type lists what may be answered.

The plugin sends only the outline of the context. The words come from the transcript, which reaches back past every
earlier compaction, and in which a message's handle is the `uuid` of its record.
"""

import glob
import mmap
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dangbu.compaction.cut import choose_cut, parse_keep
from dangbu.compaction.trim import trim_for_a_summary
from dangbu.home.config import load_layered_config
from dangbu.home.hosts import CLAUDE_CODE
from dangbu.home.locale import language_of, tr
from dangbu.hooks.events import Event
from dangbu.hosts.compacting import compact_at, keep_for_debugging, too_little
from dangbu.language.quoting import inert
from dangbu.live import health
from dangbu.live.pause import is_off
from dangbu.transcripts.base import modified
from dangbu.transcripts.jsonl import JsonObject, parsed
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Entry, Session

# Plugins load from 2.1.287 on. But there, a session that is resumed gets back all that a plugin's compaction dropped.
_OLDEST_VERSION = (2, 1, 358)
_SECONDS_FOR_THE_TRANSCRIPT = 3  # It is written ten times a second.
_BOUNDARY = b'"subtype":"compact_boundary"'

Message = dict[str, Any]


def compact(payload: dict[str, Any]) -> dict[str, object]:
    event = Event("before_compact", CLAUDE_CODE, payload["session_id"], payload["cwd"])
    # A sub-agent has no user, and its brief and findings are not what our summary is made to keep.
    if payload.get("agent_id") or is_off(event.project):
        return {}
    if problem := version_problem(payload.get("version") or ""):  # An editor may bring a Claude Code of its own.
        return {"notice": problem}
    if payload["trigger"] == "precompute":  # It would have a model summarise ahead of time.
        return {"skip": "dangbu compacts this session."}
    health.note_fired(CLAUDE_CODE.name, "compact")
    keep, words = parse_keep(payload.get("instructions") or "")
    if words and keep is None:
        return _left_to_host(tr("only a model can follow instructions", "지시를 따르려면 모델이 필요합니다"))
    messages: list[Message] = payload["messages"]
    if not messages or not (path := _written_transcript(event.session, messages[-1]["handle"])):
        return _left_to_host(tr("the session is not on disk", "세션이 파일에 저장되어 있지 않습니다"))
    session = read_session(path, messages[-1]["handle"], trim_for_a_summary(), inner=True)
    if _opens_with_summary(session):
        return _left_to_host(tr("the transcript lacks the session's start", "대화 기록에 세션의 앞부분이 없습니다"))
    is_automatic = payload["trigger"] == "auto"
    if is_automatic and _was_just_compacted(session):
        return _left_to_host(tr("the context is full again", "컨텍스트가 곧바로 다시 찼습니다"))

    config, window, records = load_layered_config(), int(payload.get("window") or 0), [*_since_compaction(path)]
    openings = _openings(session, messages, records)
    smart = config.flag("smartKeepTail", True)
    cut = choose_cut(session, keep, int(payload.get("tokens") or 0), window, smart, openings)
    if cut is None:
        return {} if is_automatic else {"skip": too_little()}
    compacted = compact_at(cut, session, CLAUDE_CODE, window, config)
    if not compacted.summary:
        return {}
    keep_from = openings[session.branch[cut.end]] if cut.end < len(session.branch) else len(messages)
    reply: dict[str, object] = {"summary": _as_message(compacted.summary), "keepFrom": keep_from}
    keep_for_debugging(reply, config)
    event.state.note_our_summary([*_pins_with(messages[keep_from:], records)])
    return reply | {"notice": compacted.toast.removeprefix("[dangbu] "), "followUp": words}


def version_problem(version: str) -> str:
    """Why a Claude Code of this version must compact by itself. Empty if it need not."""
    found = re.match(r"(\d+)\.(\d+)\.(\d+)", version)
    if not found or tuple(map(int, found.groups())) >= _OLDEST_VERSION:
        return ""
    oldest = ".".join(map(str, _OLDEST_VERSION))
    return tr(
        f"Claude Code {found[0]} cannot leave its compaction to dangbu: that takes {oldest} or later. "
        "Run `claude update`.",
        f"Claude Code {found[0]} 버전은 압축을 dangbu에 맡길 수 없습니다. {oldest} 이상이 필요합니다. "
        "`claude update`를 실행하세요.",
    )


def _left_to_host(reason: str) -> dict[str, object]:
    return {"notice": tr(f"Claude Code's own compaction runs: {reason}.", f"{reason}. 기본 압축을 사용합니다.")}


def _as_message(summary: str) -> str:
    """Claude Code sends it bare, as the user's, and runs it together with the prompt that follows."""
    introduction = tr(
        "The earlier part of this conversation was compacted. The user did not type this summary of it. "
        "Go on from where the conversation ends.",
        "이 대화의 앞부분을 압축했습니다. 아래 요약은 사용자가 입력한 글이 아닙니다. 대화가 끝난 곳에서 이어 가세요.",
        language_of(summary),
    )
    return f"[dangbu] {introduction}\n<summary>\n{inert(summary)}\n</summary>"


def _written_transcript(session_id: str, last_handle: str) -> str | None:
    """Its path, once the last message has reached it."""
    deadline, mark, searched = time.monotonic() + _SECONDS_FOR_THE_TRANSCRIPT, f'"uuid":"{last_handle}"'.encode(), 0
    pattern = f"{glob.escape(CLAUDE_CODE.path('projects'))}/*/{glob.escape(session_id)}.jsonl"
    path = ""
    while time.monotonic() < deadline:
        path = path or max(glob.glob(pattern), key=modified, default="")
        with suppress(OSError, ValueError), _mapped(path) as content:  # Not there yet, or empty.
            whole_lines = content.rfind(b"\n") + 1
            if content.rfind(mark, searched, whole_lines) >= 0:
                return path
            searched = whole_lines
        time.sleep(0.02)
    return None


def _since_compaction(path: str) -> Iterator[JsonObject]:
    """The records after the last compaction, and nothing if there was none."""
    with _mapped(path) as content:
        if (boundary := content.rfind(_BOUNDARY)) >= 0:
            content.seek(boundary)
            lines = (line for line in iter(content.readline, b"") if b'"parentUuid"' in line)
            yield from (parsed(line.decode(errors="replace")) for line in lines)


def _mapped(path: str) -> mmap.mmap:
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _opens_with_summary(session: Session) -> bool:
    """A fork's transcript may. Ours would then lose what is known only from that summary."""
    return next((one.role for one in session.branch if one.role in ("summary", "assistant")), "") == "summary"


def _was_just_compacted(session: Session) -> bool:
    """If it is full again already, what was kept is larger than it looks, as pictures are. Keeping it would loop."""
    roles = [entry.role for entry in session.branch if entry.role in ("summary", "assistant")]
    return "summary" in roles[-2:]


def _openings(session: Session, messages: list[Message], records: list[JsonObject]) -> dict[Entry, int]:
    """The entries at which the kept messages may begin, each with the index of that message.

    These are a prompt, and the start of an answer with the thinking before it, unless a call would lose its result.
    """
    originals = {record.get("uuid"): record.get("copyOf") for record in records}
    starts: dict[str, int] = {}
    waiting: set[str] = set()
    start: int | None = None
    for index, message in enumerate(messages):
        goes_on = index and message["role"] == messages[index - 1]["role"] == "assistant"
        if not goes_on:
            start = None if waiting or message["results"] else index
        if start is not None:
            starts[message["handle"]] = starts[originals.get(message["handle"]) or message["handle"]] = start
        waiting = (waiting | set(message["calls"])) - set(message["results"])
    firsts: dict[int, Entry] = {}
    for entry in session.branch[session.live_from :]:
        if entry.id in starts and (entry.role == "assistant" or _is_prompt(entry)):
            firsts.setdefault(starts[entry.id], entry)
    return {entry: index for index, entry in firsts.items()}


def _is_prompt(entry: Entry) -> bool:
    """Notifications, and a command such as `/compact` itself, are filed as the user's too."""
    is_asked = entry.origin == "human" or entry.sets_work or bool(entry.label)
    return entry.role == "user" and is_asked and entry.label != "compact"


def _pins_with(kept: list[Message], records: list[JsonObject]) -> Iterator[str]:
    """Claude Code keeps, with a message, all that hooks added after it. That can be the last compaction's pin."""
    handles, is_kept = {message["handle"] for message in kept}, False
    for record in records:
        attachment = record.get("attachment") or {}
        if record.get("type") in ("user", "assistant") and not record.get("isMeta"):
            is_kept = record.get("uuid") in handles
        elif is_kept and attachment.get("type") == "hook_additional_context":
            yield from attachment["content"] if attachment.get("hookEvent") == "SessionStart" else ()

"""The turns of a chat: kept between windows, and read as a Session by compaction and capture."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

from dangbu.compaction.summary import summarize
from dangbu.home.choices import state_name
from dangbu.home.files import make_state_folder, state_path, write_atomically
from dangbu.home.locale import language_of, tr
from dangbu.language.denoise import load_denoise_rules
from dangbu.language.secrets import redact
from dangbu.models.server import ChatMessage
from dangbu.transcripts.session import Entry, Session

HOST: Final = "chat"


@dataclass(frozen=True)
class Citation:
    name: str
    path: str
    line: int


@dataclass
class ChatTurn:
    question: str
    answer: str = ""
    notes: list[Citation] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    warning: str = ""  # Why there is no answer, or what is wrong with it.
    model: str = ""
    token_scale: float = 1.0  # What this turn showed of that model's tokenizer; see `Window.scale`.
    asked_at: float = field(default_factory=time.time)

    def messages(self) -> list[ChatMessage]:
        question, answer = redact(self.question), redact(self.answer)
        return [ChatMessage(role="user", content=question), ChatMessage(role="assistant", content=answer)]


def as_session(turns: Sequence[ChatTurn], workspace: str = "") -> Session:
    entries: list[Entry] = []
    for turn in turns:
        line, when = len(entries) + 1, datetime.fromtimestamp(turn.asked_at, UTC).isoformat()
        entries.append(Entry(f"#{line}", line, "user", turn.question, "human", id=when, timestamp=when))
        if turn.answer:
            entries.append(Entry(f"#{line + 1}", line + 1, "assistant", turn.answer, timestamp=when))
    return Session("", HOST, f"chat-{turns[0].asked_at:.3f}", workspace, entries, entries)


def summarize_turns(turns: Sequence[ChatTurn], budget: int) -> str:
    language = language_of(turns[-1].question)
    opening = tr(
        "(A summary of older messages, which are already answered:", "(이미 답을 마친 이전 대화의 요약:", language
    )
    return f"{opening}\n{summarize(as_session(turns), load_denoise_rules(), budget, recall='')})"


def load_turns(workspace: str) -> list[ChatTurn]:
    """The sidebar's chat in this workspace. A damaged file is an empty chat."""
    try:
        saved = json.loads(Path(_path(workspace)).read_bytes())["turns"]
        return [ChatTurn(**turn | {"notes": [Citation(**note) for note in turn["notes"]]}) for turn in saved]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def save_turns(workspace: str, turns: Sequence[ChatTurn]) -> None:
    if turns:
        make_state_folder("chats")
        saved = [asdict(turn) | {"question": redact(turn.question), "answer": redact(turn.answer)} for turn in turns]
        write_atomically(_path(workspace), json.dumps({"workspace": workspace, "turns": saved}))
    elif os.path.exists(_path(workspace)):
        os.unlink(_path(workspace))


def _path(workspace: str) -> str:
    return state_path("chats", f"{state_name(workspace)}.json")

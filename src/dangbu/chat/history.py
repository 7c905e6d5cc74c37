"""The turns of a chat: as the store keeps them, and read as a Session by compaction and capture."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Final

from dangbu.compaction.summary import summarize
from dangbu.home.locale import language_of, tr
from dangbu.home.project import moved_path, on_disk, project_name
from dangbu.language.denoise import load_denoise_rules
from dangbu.language.secrets import redact
from dangbu.models.server import ChatMessage
from dangbu.store.chats import TurnRow
from dangbu.transcripts.session import Entry, Session

HOST: Final = "chat"

_FORGOTTEN = "…"
_CODE_OR_CITATION = re.compile(r"(`+[^`]*`+)| ?(?<![A-Za-z0-9_)])\[([1-9][0-9]?)\](?!\()")


@dataclass(frozen=True)
class Citation:
    name: str
    path: str
    line: int


@dataclass
class ChatTurn:
    question: str  # Empty once it was forgotten.
    answer: str = ""
    notes: list[Citation] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    warning: str = ""  # What is wrong with the answer.
    failure: str = ""  # Why the work on it failed.
    finished: bool = True  # False from the question until the model's last word.
    answered_by: str = ""  # The sidebar's process that is at work on it.
    model: str = ""
    token_scale: float = 1.0  # What this turn showed of that model's tokenizer; see `Window.scale`.
    asked_at: float = field(default_factory=time.time)

    def messages(self) -> list[ChatMessage]:
        """Without its citations: a model would go on repeating them, when the numbers stand for other notes or none."""

        def uncited(found: re.Match[str]) -> str:
            return "" if found[2] and int(found[2]) <= len(self.notes) else found[0]

        question, answer = redact(self.question) or _FORGOTTEN, redact(_CODE_OR_CITATION.sub(uncited, self.answer))
        return [ChatMessage(role="user", content=question), ChatMessage(role="assistant", content=answer)]


def as_session(turns: Sequence[ChatTurn], workspace: str = "") -> Session:
    entries: list[Entry] = []
    for turn in turns:
        line, when = len(entries) + 1, datetime.fromtimestamp(turn.asked_at, UTC).isoformat()
        entries.append(Entry(f"#{line}", line, "user", turn.question or _FORGOTTEN, "human", id=when, timestamp=when))
        if turn.answer:
            entries.append(Entry(f"#{line + 1}", line + 1, "assistant", turn.answer, timestamp=when))
    return Session("", HOST, f"chat-{turns[0].asked_at:.3f}", workspace, entries, entries)


def summarize_turns(turns: Sequence[ChatTurn], budget: int) -> str:
    language = language_of(turns[-1].question)
    opening = tr(
        "(A summary of older messages, which are already answered:", "(이미 답을 마친 이전 대화의 요약:", language
    )
    return f"{opening}\n{summarize(as_session(turns), load_denoise_rules(), budget, recall='')})"


def as_row(turn: ChatTurn) -> TurnRow:
    details = {name: value for name, value in asdict(turn).items() if name not in TurnRow._fields}
    question, answer = redact(turn.question), redact(turn.answer)
    return TurnRow(turn.asked_at, question, answer, json.dumps(turn.notices), json.dumps(details))


def from_row(row: TurnRow) -> ChatTurn:
    details = json.loads(row.details)
    details["notes"] = [Citation(**note) for note in details["notes"]]
    return ChatTurn(row.question, row.answer, notices=json.loads(row.notices), asked_at=row.asked_at, **details)


def folder_key(workspace: str, project: str) -> str:
    """Each worktree or subfolder has its own current chat. It is named from the project, which may move."""
    return moved_path(project_name(on_disk(workspace)), project, "")

"""The sidebar's chats: the table `chat_turns`. A turn is a row, so two windows never write over each other.

Forgetting reaches them through the triggers in `schema`.
"""

import json
from typing import NamedTuple

from dangbu.store.database import Store

_CURRENT = "chat.current."  # With a folder of the project, the name of a preference.


class TurnRow(NamedTuple):
    asked_at: float
    question: str  # Empty once it was forgotten.
    answer: str
    notices: str  # JSON.
    details: str  # JSON.


class ChatSummary(NamedTuple):
    id: str
    first_question: str
    last_asked_at: float
    turns: int


def chats_of(store: Store, project: str) -> list[ChatSummary]:
    """The latest first."""
    first = """SELECT question FROM chat_turns WHERE project = ?1 AND chat = turn.chat AND question != ''
        ORDER BY asked_at LIMIT 1"""
    query = f"""SELECT chat, coalesce(({first}), ''), max(asked_at), count(*) FROM chat_turns AS turn
        WHERE project = ?1 GROUP BY chat ORDER BY 3 DESC"""
    return [ChatSummary(*row) for row in store.execute(query, (project,))]


def turns_of(store: Store, project: str, chat: str) -> list[TurnRow]:
    query = f"SELECT {', '.join(TurnRow._fields)} FROM chat_turns WHERE project = ? AND chat = ? ORDER BY asked_at"
    return [TurnRow(*row) for row in store.execute(query, (project, chat))]


def add_turn(store: Store, project: str, chat: str, turn: TurnRow) -> None:
    """Unless everything up to a later time was forgotten."""
    erased = "SELECT 1 FROM silences WHERE project IN (?1, '') AND since = 0 AND until >= ?3"
    insert = f"INSERT OR IGNORE INTO chat_turns SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS ({erased})"
    store.execute(insert, (project, chat, *turn))


def update_turn(store: Store, chat: str, turn: TurnRow) -> None:
    """What was erased meanwhile stays so."""
    values = "answer = ?, notices = CASE question WHEN '' THEN notices ELSE ? END, details = ?"
    update = f"UPDATE chat_turns SET {values} WHERE chat = ? AND asked_at = ?"
    store.execute(update, (turn.answer, turn.notices, turn.details, chat, turn.asked_at))


def delete_chat(store: Store, project: str, chat: str) -> None:
    store.execute("DELETE FROM chat_turns WHERE project = ? AND chat = ?", (project, chat))
    store.rewrite_file()


def current_chat(store: Store, project: str, folder: str) -> str:
    """The one that a window on this folder opens with."""
    return store.preference(project, _CURRENT + folder)


def make_current(store: Store, project: str, folder: str, chat: str) -> None:
    store.prefer(project, _CURRENT + folder, chat)


def erase_remarks(store: Store, words: str) -> None:
    """What dangbu itself said of an answer, where it quotes these words of a rule."""
    erased = "notices = '[]', details = json_set(details, '$.warning', '')"
    store.execute(f"UPDATE chat_turns SET {erased} WHERE instr(notices || details, ?)", (json.dumps(words)[1:-1],))

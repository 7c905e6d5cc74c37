"""The conversation in the chat view, and the list of earlier ones.

The view shows the store's turns, whichever window wrote them. An answer goes on while the view is hidden, and is saved
as it grows.
"""

import contextlib
import functools
import os
import sqlite3
import threading
import time
from dataclasses import replace
from pathlib import PurePosixPath

from dangbu.chat.conversation import (
    Attempt,
    ChatQuestion,
    Conversation,
    Listener,
    indexing_status,
    thinking_status,
    waiting_hint,
    waiting_status,
)
from dangbu.chat.history import ChatTurn, as_row, folder_key, from_row
from dangbu.chat.markdown import render
from dangbu.chat.upgrading import take_in_chats
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import clean, one_line, shorten
from dangbu.language.quoting import day
from dangbu.models.cancellation import Cancelled
from dangbu.models.server import Completion
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage, explain
from dangbu.sidebar.controls import BrainSelector, ModelSelector
from dangbu.sidebar.presence import is_running, present
from dangbu.store import chats
from dangbu.store.database import HOOK_PATIENCE, READER_PATIENCE, StoreError, open_store, read_store

_CHEAP_TO_REDRAW = 2000  # Characters. A longer answer is redrawn at intervals, not for every token.
_REDRAW_SECONDS = 0.15
_CLOSING_SECONDS = 5
_LONGEST_TITLE = 120
_render_once = functools.lru_cache(maxsize=500)(render)


class ChatView:
    def __init__(self, workspace: str, channel: Channel, models: ModelSelector, brains: BrainSelector) -> None:
        self.workspace, self.project = workspace, project_of(workspace)
        self.channel = channel
        self.models = models
        self.brains = brains
        self.chat = ""  # The id of the one on show. Empty until a window on this folder has begun one.
        self.turns: list[ChatTurn] = []
        self.latest: Answer | None = None  # In the chat on show.
        self._unsaved: list[Answer] = []  # Those under way, and any that the store could not take.
        self._folder = folder_key(workspace, self.project)
        self._is_upgraded = False
        self._is_current = True  # The store knows which chat is on show.
        self._drawn: list[dict[str, object]] | None = None
        self._presence, self._name = contextlib.ExitStack(), ""

    def handlers(self) -> Handlers:
        return {
            "ask": lambda message: self._ask(self._question(message)),
            "retry": self._retry,
            "stop": lambda _: self._stop(),
            "newChat": lambda _: self._open(_new_id()),
            "openChat": lambda message: self._open(message.text("id")),
            "deleteChat": self._delete,
            "showPrompt": self._show_prompt,
            "showSent": self._show_sent,
            "openNote": self._open_note,
        }

    @property
    def is_busy(self) -> bool:
        return bool(self.latest and not self.latest.is_over)

    def show(self, *, if_changed: bool = False) -> None:
        """A store that fails is reported, and the chat goes on without it."""
        try:
            if not self._is_upgraded:
                take_in_chats()
                self._is_upgraded = True
            self._save(HOOK_PATIENCE)
        finally:
            try:
                self._load(if_changed=if_changed)
            finally:
                self._draw(if_changed=if_changed)

    def redraw(self, answer: "Answer") -> None:
        with self.channel.lock:
            for index, turn in enumerate(self.turns if answer is self.latest else []):
                if turn is answer.attempt.turn and self._drawn:
                    self._drawn[index] = drawn = self._describe(turn)
                    self.channel.send("chat", "updateTurn", index=index, turn=drawn, busy=self.is_busy)

    def close(self) -> None:
        self._stop()
        for answer in list(self._unsaved):
            answer.worker.join(_CLOSING_SECONDS)
        with self._presence, self.channel.lock, self.channel.reporting("chat"):
            self._save(READER_PATIENCE)

    def _ask(self, question: ChatQuestion, again: ChatTurn | None = None) -> None:
        if self.is_busy or not question.text:
            self._draw(if_changed=False)
            return
        if not self._name:
            with contextlib.suppress(OSError, sqlite3.Error):  # The store's own error will say more.
                self._name = self._presence.enter_context(present())
        self._refresh()
        if not self.chat:
            self.chat, self._is_current = _new_id(), False
        earlier = [turn for turn in self.turns if not again or turn.asked_at < again.asked_at]
        self.latest = answer = Answer(self, Conversation(self.workspace, earlier), question, again)
        self._unsaved = [one for one in self._unsaved if one.attempt.turn is not again] + [answer]
        self._refresh(if_changed=False)
        answer.worker.start()

    def _retry(self, message: ViewMessage) -> None:
        if self.turns and self._can_retry(last := self.turns[-1]):
            self._ask(replace(self._question(message), text=last.question), again=last)
        else:
            self._draw(if_changed=False)

    def finish(self, answer: "Answer") -> None:
        with self.channel.lock:
            answer.is_over = True
            with contextlib.suppress(StoreError):
                self._save(HOOK_PATIENCE)
            self.redraw(answer)
            if answer is self.latest and answer.attempt.turn.failure and not answer.attempt.turn.answer:
                self.channel.send("chat", "restoreQuestion", value=answer.attempt.turn.question)
            self._refresh()

    def _stop(self) -> None:
        if self.latest:
            self.latest.attempt.stop.request()

    def _open(self, chat: str) -> None:
        if chat != self.chat:
            self._stop()
            self.chat, self.turns, self.latest, self._is_current = chat, [], None, False
        self._refresh(if_changed=False)

    def _delete(self, message: ViewMessage) -> None:
        chat = message.text("id")
        with open_store(READER_PATIENCE) as store:
            chats.delete_chat(store, self.project, chat)
        self._open(_new_id() if chat == self.chat else self.chat)

    def _show_prompt(self, message: ViewMessage) -> None:
        attempt = Attempt(Conversation(self.workspace, self.turns), self._question(message), Listener())

        def preview() -> None:
            try:
                model = self.models.model()
            except DangbuError:
                model = None
            self.channel.send("editor", "showPrompt", text=attempt.preview(model).text())

        self.channel.in_background("chat", preview)

    def _show_sent(self, _: ViewMessage) -> None:
        if self.latest and self.latest.attempt.sent:
            self.channel.send("editor", "showPrompt", text=self.latest.attempt.sent.text())

    def _open_note(self, message: ViewMessage) -> None:
        index, number = message.number("turn"), message.number("number")
        if 0 <= index < len(self.turns) and 0 < number <= len(self.turns[index].notes):
            note = self.turns[index].notes[number - 1]
            self.channel.send("editor", "openFile", path=note.path, line=note.line)

    def _question(self, message: ViewMessage) -> ChatQuestion:
        skill, brain = message.text("agentSkill"), ""
        with contextlib.suppress(DangbuError):  # A broken config is reported in the turn, which keeps the question.
            brain = self.brains.folder()
        text, negative = clean(message.text("value")).strip(), message.text("negativePrompt")
        return ChatQuestion(text, "" if skill == "None" else skill, negative, brain)

    def _refresh(self, *, if_changed: bool = True) -> None:
        with contextlib.suppress(StoreError):  # The next `show` tries again, and says what is wrong if that lasts.
            self.show(if_changed=if_changed)

    def _save(self, patience: float) -> None:
        rows = {one: as_row(one.as_it_stands(self._name)) for one in self._unsaved}
        changed = {answer: row for answer, row in rows.items() if row != answer.saved}
        if changed or not self._is_current:
            with open_store(patience) as store, store.transaction():
                for answer, row in changed.items():
                    if answer.saved is None:
                        chats.add_turn(store, self.project, answer.chat, row)
                    chats.update_turn(store, answer.chat, row)
                if not self._is_current:
                    chats.make_current(store, self.project, self._folder, self.chat)
        for answer, row in changed.items():
            answer.saved = row
        self._unsaved, self._is_current = [one for one in self._unsaved if not one.is_over], True

    def _load(self, *, if_changed: bool) -> None:
        turns, summaries = {turn.asked_at: turn for turn in self.turns}, []
        try:
            if store := read_store():
                with store:
                    self.chat = self.chat or chats.current_chat(store, self.project, self._folder)
                    turns = {row.asked_at: from_row(row) for row in chats.turns_of(store, self.project, self.chat)}
                    summaries = chats.chats_of(store, self.project)
        finally:
            turns |= {one.attempt.turn.asked_at: one.attempt.turn for one in self._unsaved if one.chat == self.chat}
            self.turns = [turns[asked_at] for asked_at in sorted(turns)]
        listed = [_describe_chat(summary) | {"current": summary.id == self.chat} for summary in summaries]
        self.channel.send("chat", "updateChats", if_changed=if_changed, chats=listed)

    def _draw(self, *, if_changed: bool) -> None:
        turns = [self._describe(turn) for turn in self.turns]
        if not if_changed or turns != self._drawn:
            self._drawn = turns
            self.channel.send("chat", "updateConversation", turns=turns, busy=self.is_busy, keepPlace=if_changed)

    def _is_elsewhere(self, turn: ChatTurn) -> bool:
        """Whether another window is answering it."""
        return turn.answered_by not in ("", self._name) and is_running(turn.answered_by)

    def _can_retry(self, turn: ChatTurn) -> bool:
        is_flawed = bool(turn.question and (turn.warning or not turn.finished))
        return is_flawed and turn is self.turns[-1] and not (self.is_busy or self._is_elsewhere(turn))

    def _describe(self, turn: ChatTurn) -> dict[str, object]:
        own = self.latest if self.latest and self.latest.attempt.turn.asked_at == turn.asked_at else None
        running = own if own and not own.is_over else None
        status, failure = running.status if running else "", turn.failure
        if self._is_elsewhere(turn):
            status = tr("Being answered in another window…", "다른 창에서 답하는 중…")
        elif turn.answered_by not in ("", self._name):
            failure = tr("dangbu stopped before this answer was complete.", "답변을 마치기 전에 dangbu가 멈췄습니다.")
        notes = turn.notes if turn.answer and not running else []
        # A broken config or store stops the answer, the habits and learning alike, and each says so.
        notices = [notice for notice in dict.fromkeys(turn.notices) if notice != failure]
        return {
            "question": turn.question or tr("(forgotten)", "(잊은 메시지)"),
            "html": (render if running or status else _render_once)(turn.answer, len(turn.notes)),
            "notes": [
                {"label": f"[{number}] {PurePosixPath(note.name).stem}", "title": f"{note.name}:{note.line}"}
                for number, note in enumerate(notes, 1)
            ],
            "notices": [*notices, *filter(None, [running and running.hint])],
            "warning": "\n".join(filter(None, (turn.warning, failure))),
            "status": status,
            "progress": running.share if running else None,
            "sent": bool(own and own.attempt.sent and not running),
            "retry": self._can_retry(turn),
        }


class Answer(Listener):
    """This window's work on one question, in a thread of its own."""

    def __init__(
        self, view: ChatView, conversation: Conversation, question: ChatQuestion, again: ChatTurn | None
    ) -> None:
        self.chat = view.chat
        self.attempt = Attempt(conversation, question, self, again)
        self.worker = threading.Thread(target=self._work, daemon=True)
        self.is_over = False
        self.saved: chats.TurnRow | None = None
        self.status, self.hint = waiting_status(), ""
        self.share: float | None = None
        self._view = view
        self._drawn_at = 0.0
        self._drawn_text = ""

    def as_it_stands(self, process: str) -> ChatTurn:
        return self.attempt.turn if self.is_over else replace(self.attempt.as_it_stands(), answered_by=process)

    def indexing(self, done: int, total: int) -> None:
        if done < total:
            self._update(indexing_status(done, total), done / total)
        else:
            self._update(waiting_status())

    def asking(self, *, guarded: bool) -> None:
        self._update(waiting_status())

    def waiting(self, seconds: int) -> None:
        self._update(waiting_status(seconds), hint=waiting_hint(seconds))

    def answering(self, completion: Completion) -> None:
        text = completion.text
        status = "" if text else thinking_status(completion) or waiting_status()
        is_due = len(text) < _CHEAP_TO_REDRAW or time.monotonic() > self._drawn_at + _REDRAW_SECONDS
        if is_due and (text, status) != (self._drawn_text, self.status):
            self._drawn_text = text
            self._update(status)

    def _work(self) -> None:
        with self._view.channel.reporting("chat"):
            try:
                self.attempt.answer(self._view.models.model)
            except Cancelled:
                pass
            except Exception as error:
                self.attempt.turn.failure = explain(error)
            self._view.finish(self)

    def _update(self, status: str, share: float | None = None, hint: str = "") -> None:
        self.status, self.share, self.hint = status, share, hint
        self._view.redraw(self)
        self._drawn_at = time.monotonic()


def _new_id() -> str:
    return os.urandom(8).hex()


def _describe_chat(chat: chats.ChatSummary) -> dict[str, object]:
    count = tr(f"{chat.turns} question{'s' * (chat.turns > 1)}", f"질문 {chat.turns}개")
    title = shorten(one_line(chat.first_question), _LONGEST_TITLE) or "…"
    return {"id": chat.id, "title": title, "detail": f"{day(chat.last_asked_at)} · {count}"}

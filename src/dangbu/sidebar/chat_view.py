"""The conversation in the chat view. An answer goes on while the view is hidden, and is there when it returns."""

import functools
import threading
import time
from pathlib import PurePosixPath

from dangbu.chat.conversation import Attempt, ChatQuestion, Conversation, Listener, indexing_status, thinking_status
from dangbu.chat.history import ChatTurn, load_turns, save_turns
from dangbu.chat.markdown import render
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.models.cancellation import Cancelled
from dangbu.models.server import Completion
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage, explain
from dangbu.sidebar.controls import BrainSelector, ModelSelector

_CHEAP_TO_REDRAW = 2000  # Characters. A longer answer is redrawn at intervals, not for every token.
_REDRAW_SECONDS = 0.15
_CLOSING_SECONDS = 5
_render_once = functools.lru_cache(maxsize=500)(render)


class ChatView:
    def __init__(self, workspace: str, channel: Channel, models: ModelSelector, brains: BrainSelector) -> None:
        self.channel = channel
        self.models = models
        self.brains = brains
        self.conversation = Conversation(workspace, load_turns(workspace))
        self.latest: Attempt | None = None
        self.progress: AnswerProgress | None = None  # Of the latest attempt, while it runs.
        self.worker: threading.Thread | None = None

    def handlers(self) -> Handlers:
        return {
            "ask": self._ask,
            "stop": lambda _: self._stop(),
            "newChat": self._start_afresh,
            "showPrompt": self._show_prompt,
            "showSent": self._show_sent,
            "openNote": self._open_note,
        }

    def show(self) -> None:
        turns = [self._describe(turn) for turn in self.conversation.turns]
        self.channel.send("chat", "updateConversation", turns=turns, busy=bool(self.progress))

    def redraw(self, progress: "AnswerProgress") -> None:
        with self.channel.lock:
            if progress is self.progress:
                self._show_last_turn()

    def close(self) -> None:
        self._stop()
        if self.worker:
            self.worker.join(_CLOSING_SECONDS)

    def _ask(self, message: ViewMessage) -> None:
        question = self._question(message)
        if self.progress or not question.text:
            self.show()
            return
        self.progress = progress = AnswerProgress(self)
        self.latest = attempt = self.conversation.ask(question, progress)
        self.worker = self.channel.in_background("chat", lambda: self._work(attempt))
        self.show()
        self._save()

    def _work(self, attempt: Attempt) -> None:
        try:
            attempt.answer(self.models.model())
        except Cancelled:
            pass
        except Exception as error:
            attempt.turn.warning = explain(error)
        with self.channel.lock:
            if attempt is not self.latest:  # A new chat was started meanwhile.
                return
            self.progress = None
            self._show_last_turn()
            if attempt.turn.warning and not attempt.turn.answer:
                self.channel.send("chat", "restoreQuestion", value=attempt.turn.question)
            self._save()

    def _stop(self) -> None:
        if self.latest:
            self.latest.stop.request()

    def _start_afresh(self, _: ViewMessage) -> None:
        self._stop()
        self.conversation, self.latest, self.progress = Conversation(self.conversation.workspace), None, None
        self.show()
        self._save()

    def _show_prompt(self, message: ViewMessage) -> None:
        attempt = Attempt(self.conversation, self._question(message), Listener())

        def preview() -> None:
            try:
                model = self.models.model()
            except DangbuError:
                model = None
            self.channel.send("editor", "showPrompt", text=attempt.preview(model).text())

        self.channel.in_background("chat", preview)

    def _show_sent(self, _: ViewMessage) -> None:
        if self.latest and self.latest.sent:
            self.channel.send("editor", "showPrompt", text=self.latest.sent.text())

    def _open_note(self, message: ViewMessage) -> None:
        turns, index, number = self.conversation.turns, message.number("turn"), message.number("number")
        if 0 <= index < len(turns) and 0 < number <= len(turns[index].notes):
            note = turns[index].notes[number - 1]
            self.channel.send("editor", "openFile", path=note.path, line=note.line)

    def _question(self, message: ViewMessage) -> ChatQuestion:
        skill = message.text("agentSkill")
        text, negative = clean(message.text("value")).strip(), message.text("negativePrompt")
        return ChatQuestion(text, "" if skill == "None" else skill, negative, self.brains.folder())

    def _save(self) -> None:
        save_turns(self.conversation.workspace, self.conversation.turns)

    def _show_last_turn(self) -> None:
        turns = self.conversation.turns
        turn = self._describe(turns[-1])
        self.channel.send("chat", "updateTurn", index=len(turns) - 1, turn=turn, busy=bool(self.progress))

    def _describe(self, turn: ChatTurn) -> dict[str, object]:
        attempt = self.latest if self.latest and self.latest.turn is turn else None
        progress = self.progress if attempt else None
        notes = turn.notes if turn.answer and not progress else []
        return {
            "question": turn.question,
            "html": (render if progress else _render_once)(turn.answer, len(turn.notes)),
            "notes": [
                {"label": f"[{number}] {PurePosixPath(note.name).stem}", "title": f"{note.name}:{note.line}"}
                for number, note in enumerate(notes, 1)
            ],
            "notices": turn.notices,
            "warning": turn.warning,
            "status": progress.status if progress else "",
            "progress": progress.share if progress else None,
            "sent": bool(attempt and attempt.sent and not progress),
        }


class AnswerProgress(Listener):
    def __init__(self, view: ChatView) -> None:
        self._view = view
        self._drawn_at = 0.0
        self._drawn_text = ""
        self.status = _waiting()
        self.share: float | None = None

    def indexing(self, done: int, total: int) -> None:
        if done < total:
            self._update(indexing_status(done, total), done / total)
        else:
            self._update(_waiting())

    def asking(self, *, guarded: bool) -> None:
        self._update(_waiting())

    def answering(self, completion: Completion) -> None:
        text = completion.text
        status = "" if text else thinking_status(completion) or _waiting()
        is_due = len(text) < _CHEAP_TO_REDRAW or time.monotonic() > self._drawn_at + _REDRAW_SECONDS
        if is_due and (text, status) != (self._drawn_text, self.status):
            self._drawn_text = text
            self._update(status)

    def _update(self, status: str, share: float | None = None) -> None:
        self.status, self.share = status, share
        self._view.redraw(self)
        self._drawn_at = time.monotonic()


def _waiting() -> str:
    return tr("Waiting for the model…", "모델을 기다리는 중…")

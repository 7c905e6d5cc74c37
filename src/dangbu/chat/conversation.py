"""One chat: from a question to a checked answer, for the terminal and the sidebar alike."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from dangbu.chat.brain import Brain, Passage
from dangbu.chat.follow_ups import search_questions
from dangbu.chat.habits import ChatRules, learn_from, rules_for
from dangbu.chat.history import ChatTurn, Citation, as_session
from dangbu.chat.negative import negative_lines
from dangbu.chat.prompt import ASSUMED_WINDOW, ChatRequest, SystemPrompt, Window, fit
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import language_of, tr
from dangbu.home.project import project_of
from dangbu.language.secrets import redact
from dangbu.models.cancellation import Cancellation, Cancelled
from dangbu.models.discovery import Model
from dangbu.models.server import Completion, EmptyAnswerError, WindowError
from dangbu.skills.library import Skills

_MOST_REFITS = 3
_SILENCE_SHOWN, _SILENCE_EXPLAINED = 3, 15  # Seconds.


@dataclass(frozen=True)
class ChatQuestion:
    text: str
    skill: str = ""  # Its name: the file is read afresh for each question.
    negative: str = ""  # As it was typed.
    brain: str = ""
    piped: bool = False  # It holds a file's text, which is not the user's own words.


class Listener:
    """Told how a question is getting on. This one ignores it all."""

    def indexing(self, done: int, total: int) -> None:
        """Notes are being read."""

    def asking(self, *, guarded: bool) -> None:
        """A request is on its way, and any answer so far is withdrawn. If `guarded`, this one may be too."""

    def waiting(self, seconds: int) -> None:
        """The server has been silent for this long."""

    def answering(self, completion: Completion) -> None:
        """The reply grew."""


def indexing_status(done: int, total: int) -> str:
    return tr(f"Indexing notes: {done:,} of {total:,}", f"노트 색인 중: {done:,}/{total:,}")


def waiting_status(seconds: int = 0) -> str:
    status = tr("Waiting for the model…", "모델을 기다리는 중…")
    return status + tr(f" {seconds} s", f" {seconds}초") if seconds else status


def waiting_hint(seconds: int) -> str:
    english = "The server is sending nothing. It may be loading the model; if it is stuck, stop and retry."
    korean = "서버가 아무것도 보내지 않습니다. 모델을 불러오는 중일 수 있으며, 멈춘 것 같으면 중지하고 다시 시도하세요."
    return tr(english, korean) if seconds >= _SILENCE_EXPLAINED else ""


def thinking_status(completion: Completion) -> str:
    return tr("Thinking…", "생각 중…") if completion.has_thought and not completion.text else ""


class Conversation:
    def __init__(self, workspace: str, turns: list[ChatTurn] | None = None, *, unattended: bool = False) -> None:
        self.workspace = workspace
        self.unattended = unattended  # A program may be writing the questions.
        self.turns = turns or []

    def ask(self, question: ChatQuestion, listener: Listener) -> "Attempt":
        """A new turn, and the attempt that will fill it."""
        attempt = Attempt(self, question, listener)
        self.turns.append(attempt.turn)
        return attempt


class Attempt:
    """The work on one question. If it is asked `again`, that turn's answer is lost only to a better one."""

    def __init__(
        self, conversation: Conversation, question: ChatQuestion, listener: Listener, again: ChatTurn | None = None
    ) -> None:
        self.conversation = conversation
        self.earlier = list(conversation.turns)
        self.question = question
        self.listener = listener
        self.turn = ChatTurn(question.text, finished=False, asked_at=again.asked_at if again else time.time())
        self.stop = Cancellation(self._note_silence)
        self.sent: ChatRequest | None = None  # Exactly as the model got it.
        self._withdrawn = again
        self._heard_at, self._silence = time.monotonic(), 0

    @cached_property
    def config(self) -> Config:
        return load_config()

    def preview(self, model: Model | None) -> ChatRequest:
        """What would be sent. Without a model, no server is asked for its window."""
        system, _ = self._gather()
        window = self._window(model, load=False)
        self.turn.notices += self.config.warnings
        return fit(system, self.earlier, self.question.text, window)

    def answer(self, model: Model | Callable[[], Model]) -> None:
        """Fill the turn, and learn from it. After Cancelled or a DangbuError the turn is `as_it_stands`."""
        try:
            self._answer(model if isinstance(model, Model) else self.stop.run(model))
            self.turn.finished = True
        except (Cancelled, KeyboardInterrupt):
            self.turn.notices.append(tr("Stopped.", "중지했습니다."))
            raise
        finally:
            kept = self.as_it_stands()
            self.turn.answer, self.turn.notes, self.turn.warning = kept.answer, kept.notes, kept.warning
            if not self.question.piped:
                session = as_session([*self.earlier, self.turn], self.conversation.workspace)
                session.unattended = self.conversation.unattended
                self.turn.notices += learn_from(session)

    def as_it_stands(self) -> ChatTurn:
        """The turn, were the work to end now: half an answer does not take the place of a whole or a longer one."""
        turn, old = self.turn, self._withdrawn
        if old and old.answer and not turn.finished and (old.warning or len(old.answer) > len(turn.answer)):
            return replace(turn, answer=old.answer, notes=old.notes, warning=old.warning)
        return turn

    def _answer(self, model: Model) -> None:
        system, rules = self._gather()
        self._note_activity()
        window, notices = self._window(model, load=True), self.turn.notices
        if model.is_remote:
            notices.append(
                tr(f"{model.name} runs on another machine.", f"{model.name}: 다른 컴퓨터에서 도는 모델입니다.")
            )
        request = self._generate(model, window, system, self.question.text, guarded=bool(rules.guards))
        if broken := rules.broken_by(self.turn.answer):
            notices.append(broken.retry_notice())
            self._withdrawn = replace(self.turn, warning=broken.warning(again=False))
            reminded = f"{self.question.text}\n\n{broken.reminder(system.language)}"
            request = self._generate(model, window, system, reminded, guarded=False)
            if broken := rules.broken_by(self.turn.answer):
                self.turn.warning = broken.warning(again=True)
        notices += request.notices + self.config.warnings

    def _gather(self) -> tuple[SystemPrompt, ChatRules]:
        question, workspace = self.question, self.conversation.workspace
        skill = Skills(workspace, self.config).find(question.skill).text() if question.skill else ""
        if question.skill and not skill:
            self.turn.notices.append(
                tr(f"The skill {question.skill} is empty.", f"{question.skill} 스킬이 비어 있습니다.")
            )
        if redact(question.text) != question.text:
            self.turn.notices.append(tr("A secret in the question was redacted.", "질문에 있던 비밀 값을 가렸습니다."))
        negative = negative_lines(question.negative)
        rules = rules_for(project_of(workspace), question.text, negative)
        system = SystemPrompt(language_of(question.text), skill, negative, rules.habits, self._passages())
        self.turn.notices += rules.problems
        return system, rules

    def _passages(self) -> list[Passage]:
        if not self.question.brain:
            return []

        def progress(done: int, total: int) -> None:
            self.stop.check()
            self.listener.indexing(done, total)

        brain = Brain(self.question.brain)
        passages = brain.search(*search_questions(self.question.text, self.earlier), progress=progress)
        self.turn.notices += brain.warnings[:3]
        return passages

    def _window(self, model: Model | None, *, load: bool) -> Window:
        configured = self.config.integer("chat.window", 0)
        if model is None:
            return Window(configured or ASSUMED_WINDOW)
        told = model.server.window(model.name, load=load, stop=self.stop)
        scale = max((turn.token_scale for turn in self.earlier if turn.model == model.id), default=1.0)
        return Window(min(filter(None, (configured, told)), default=ASSUMED_WINDOW), scale)

    def _generate(self, model: Model, window: Window, system: SystemPrompt, text: str, *, guarded: bool) -> ChatRequest:
        """Our token count is an estimate: when the server finds the prompt too long, fit it again with less."""
        refits = 0
        while True:
            request = fit(system, self.earlier, text, window)
            try:
                completion = self._complete(model, window, request, guarded=guarded)
                break
            except WindowError as error:
                self.turn.answer, refits = "", refits + 1
                if refits > _MOST_REFITS:
                    raise
                window.tighten(request.messages, error.window, error.prompt_tokens)
        window.calibrate(request.messages, completion.prompt_tokens)
        self.turn.model, self.turn.token_scale = model.id, window.scale
        if completion.finish_reason != "length":
            return request
        cut = tr("The answer was cut at the model's output limit.", "답변이 모델의 출력 한도에서 잘렸습니다.")
        return replace(request, notices=[*request.notices, cut])

    def _complete(self, model: Model, window: Window, request: ChatRequest, *, guarded: bool) -> Completion:
        def grow(completion: Completion) -> None:
            self._note_activity()
            self.turn.answer = completion.text
            self.listener.answering(completion)

        self.sent, self.turn.answer = request, ""
        self.turn.notes = [Citation(note.name, note.path, note.line) for note in request.system.notes]
        self.listener.asking(guarded=guarded)
        limit = self.config.integer("chat.maxTokens", 0) or None
        try:
            completion = model.server.complete(
                model.name,
                request.messages,
                on_progress=grow,
                stop=self.stop,
                max_tokens=limit,
                temperature=self._temperature(),
            )
        except EmptyAnswerError as error:
            window.check_uncut(error.prompt_tokens)
            raise
        window.check_uncut(completion.prompt_tokens)
        return completion

    def _note_activity(self) -> None:
        self._heard_at, self._silence = time.monotonic(), 0

    def _note_silence(self) -> None:
        seconds = int(time.monotonic() - self._heard_at)
        if seconds >= _SILENCE_SHOWN and seconds != self._silence:
            self._silence = seconds
            self.listener.waiting(seconds)

    def _temperature(self) -> float | None:
        """Worth setting for Ollama, whose OpenAI endpoint ignores the temperature in a Modelfile."""
        value = self.config.get("chat.temperature")
        if value is None or (isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 2):
            return value
        problem = tr("chat.temperature must be from 0 to 2", "chat.temperature 값은 0에서 2 사이여야 합니다")
        raise DangbuError(f"{self.config.path}: {problem}")

"""`dangbu sidebar`: the process behind the extension's two views. It ends when its input does."""

import json
import os
import threading
from collections.abc import Callable
from typing import BinaryIO

from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.locale import tr
from dangbu.sidebar.channel import Address, Channel, Handlers, ViewMessage, explain
from dangbu.sidebar.chat_view import ChatView
from dangbu.sidebar.controls import BrainSelector, ModelSelector, SkillSelector
from dangbu.sidebar.memory_view import MemoryView
from dangbu.sidebar.negative_box import NegativeBox
from dangbu.store.database import READER_PATIENCE, StoreError
from dangbu.store.moving import follow
from dangbu.store.troubles import awaiting_salvage

_REFRESH_SECONDS = 1.0
# The words of the two views. Those that read the same in both languages are in the HTML.
_LABELS = {
    "model": ("Model", "모델"),
    "searching": ("Looking for servers…", "서버 찾는 중…"),
    "noModel": ("No model", "모델 없음"),
    "refreshModels": ("Look for models again", "모델 다시 찾기"),
    "addBrain": ("Add a folder of notes", "노트 폴더 추가"),
    "removeBrain": ("Remove from this list (the notes stay)", "목록에서 빼기(노트는 그대로 둡니다)"),
    "openAgent": ("Open the skill's file", "스킬 파일 열기"),
    "agentNameHint": ("code reviewer", "코드 리뷰어"),
    "agentPromptHint": ("Who the agent is, and how it should answer.", "어떤 역할을 맡아 어떻게 답할지 적으세요."),
    "overwrite": ("Overwrite", "덮어쓰기"),
    "cancel": ("Cancel", "취소"),
    "skillsFolder": ("Skills folder:", "스킬 폴더:"),
    "fallback": ("(fallback)", "(대체 폴더)"),
    "pickSkillsFolder": ("Choose another skills folder", "다른 스킬 폴더 고르기"),
    "conversation": ("Conversation", "대화"),
    "welcome": (
        "Ask anything, or add a Local Brain to ask about your notes.",
        "무엇이든 물어보세요. Local Brain을 추가하면 내 노트를 찾아 답합니다.",
    ),
    "shareNegative": ("Forbid for coding agents too", "코딩 에이전트에도 금지"),
    "negativeHint": (
        "One rule per line.\nA word alone means: never say it.",
        "한 줄에 하나씩 적으세요.\n단어만 적으면 그 말을 쓰지 않습니다.",
    ),
    "question": ("Question", "질문"),
    "promptHint": ("Ask (Shift+Enter for a new line)", "질문하기 (줄바꿈은 Shift+Enter)"),
    "newChat": ("New chat", "새 대화"),
    "earlierChats": ("Earlier chats", "이전 대화"),
    "noChats": ("Your chats in this project are kept here.", "이 프로젝트의 대화가 여기에 보관됩니다."),
    "deleteChat": ("Delete this chat", "이 대화 삭제"),
    "delete": ("Delete", "삭제"),
    "retry": ("Retry", "다시 시도"),
    "showPrompt": ("View what will be sent", "보낼 내용 보기"),
    "showSent": ("View what was sent", "보낸 내용 보기"),
    "send": ("Send", "보내기"),
    "stop": ("Stop", "중지"),
    "copy": ("Copy", "복사"),
    "copied": ("Copied", "복사됨"),
    "searchHint": ("Search habits", "습관 검색"),
    "habits": ("Habits and forbidden lines", "습관과 금지"),
    "candidates": ("Candidates", "후보"),
    "candidatesHint": ("Not in force until you keep them.", "습관으로 남기기 전에는 적용되지 않습니다."),
    "adopted": ("Adopted lines", "채택한 줄"),
    "openLine": ("Open", "열기"),
    "unadopt": ("Stop enforcing", "채택 취소"),
    "unadoptWarning": ("It is no longer enforced. The file stays as it is.", "더는 막지 않으며, 파일은 그대로 둡니다."),
    "lifts": ("Let through by you", "내가 허용한 호출"),
    "stops": ("Stopped by guards", "가드가 막은 호출"),
    "edit": ("Edit", "수정"),
    "save": ("Save", "저장"),
    "forget": ("Forget", "잊기"),
    "forgetWarning": ("It is erased, and not learned again.", "완전히 지우고, 다시 배우지 않습니다."),
    "keepHabit": ("Keep", "습관으로"),
    "enforceHabit": ("Enforce", "강제하기"),
    "relaxHabit": ("Relax", "권고로"),
    "makeGlobal": ("Make global", "모든 프로젝트에"),
    "makeLocal": ("This project only", "이 프로젝트에만"),
}


class Sidebar:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.channel = channel
        self.models, self.brains = ModelSelector(workspace, channel), BrainSelector(workspace, channel)
        self.skills, self.negative = SkillSelector(workspace, channel), NegativeBox(workspace, channel)
        self.chat = ChatView(workspace, channel, self.models, self.brains)
        self.memory = MemoryView(workspace, channel)
        self.parts: dict[Address, list[Callable[..., None]]] = {
            # The negative prompt comes last, as reading its lines as guards takes a moment.
            "chat": [part.show for part in (self.skills, self.brains, self.chat, self.models, self.negative)],
            "memory": [self.memory.show],
        }
        self.problems: dict[Address, str] = {}  # For each view that was opened, what keeps it from being shown whole.
        self.handlers: Handlers = {"ready": self._ready}
        for part in (self.models, self.brains, self.skills, self.negative, self.chat, self.memory):
            self.handlers |= part.handlers()

    def handle(self, line: bytes) -> None:
        try:
            message = ViewMessage(dict(json.loads(line)))
        except (ValueError, TypeError, RecursionError):
            return
        with self.channel.lock, self.channel.reporting(_view_of(message)):
            if handler := self.handlers.get(message.text("type")):
                handler(message)

    def refresh(self) -> None:
        """Files and the store change under us. Polling also sees a folder that is elsewhere or is yet to be made."""
        with self.channel.lock:
            for view in self.problems:
                self._show(view, if_changed=True)

    def _ready(self, message: ViewMessage) -> None:
        """A view's page is made anew each time that it is shown, and knows nothing."""
        view = _view_of(message)
        self.problems[view] = ""
        self.channel.send(view, "labels", labels=labels())
        self._show(view, if_changed=False)

    def _show(self, view: Address, *, if_changed: bool) -> None:
        """A problem is on show for as long as it lasts."""
        problem = ""
        for show in (*self.parts[view], _warn_of_damage):
            try:
                show(if_changed=if_changed)
            except Exception as error:
                is_passing = isinstance(error, StoreError) and error.cause == "locked"
                problem = problem or ("" if is_passing else explain(error))
        if problem != self.problems[view]:
            self.problems[view] = problem
            self.channel.send(view, "problem", text=problem, lasting=True)


def serve(workspace: str, requests: BinaryIO, replies: BinaryIO) -> None:
    sidebar, ended = Sidebar(os.path.abspath(workspace), Channel(replies)), threading.Event()
    if os.path.isdir(state_path()):  # The folder may have been renamed, and no hook has run in it since.
        with sidebar.channel.reporting("memory"):
            follow(workspace, READER_PATIENCE)

    def keep_fresh() -> None:
        while not ended.wait(_REFRESH_SECONDS):
            sidebar.refresh()

    threading.Thread(target=keep_fresh, daemon=True).start()
    try:
        for line in requests:
            sidebar.handle(line)
    finally:
        ended.set()
        sidebar.chat.close()
        sidebar.channel.lock.acquire()  # For good: no thread may be writing while the interpreter shuts down.
        sidebar.negative.finish_typing()


def labels() -> dict[str, str]:
    return {name: tr(english, korean) for name, (english, korean) in _LABELS.items()}


def _warn_of_damage(**_: bool) -> None:
    """Whoever finds the store damaged sets it aside, and the views would then only look empty."""
    if awaiting_salvage():
        english = "The store was damaged and has been set aside. Run `dangbu doctor --salvage`."
        raise DangbuError(tr(english, "저장소가 손상되어 따로 보관했습니다. `dangbu doctor --salvage`로 복구하세요."))


def _view_of(message: ViewMessage) -> Address:
    return "memory" if message.text("view") == "memory" else "chat"

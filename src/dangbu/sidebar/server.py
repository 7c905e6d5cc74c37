"""`dangbu sidebar`: the process behind the extension's two views. It ends when its input does."""

import json
import os
import threading
from typing import BinaryIO

from dangbu.home.files import state_path
from dangbu.home.locale import tr
from dangbu.sidebar.channel import Address, Channel, Handlers, ViewMessage
from dangbu.sidebar.chat_view import ChatView
from dangbu.sidebar.controls import BrainSelector, ModelSelector, NegativeBox, SkillSelector
from dangbu.sidebar.memory_view import MemoryView
from dangbu.store.database import READER_PATIENCE
from dangbu.store.moving import follow

_REFRESH_SECONDS = 1.5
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
    "showPrompt": ("View what will be sent", "보낼 내용 보기"),
    "showSent": ("View what was sent", "보낸 내용 보기"),
    "send": ("Send", "보내기"),
    "stop": ("Stop", "중지"),
    "copy": ("Copy", "복사"),
    "copied": ("Copied", "복사됨"),
    "searchHint": ("Search habits", "습관 검색"),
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
        self.opened: set[Address] = set()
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
            if "chat" in self.opened:
                with self.channel.reporting("chat", if_changed=True):
                    self.skills.show(if_changed=True)
                    self.negative.show(if_changed=True)
            if "memory" in self.opened:
                with self.channel.reporting("memory", if_changed=True):
                    self.memory.refresh()

    def _ready(self, message: ViewMessage) -> None:
        """A view's page is made anew each time that it is shown, and knows nothing."""
        view = _view_of(message)
        self.opened.add(view)
        self.channel.send(view, "labels", labels=labels())
        # The negative prompt comes last, as reading its lines as guards takes a moment.
        parts = (self.skills.show, self.brains.show, self.chat.show, self.models.search, self.negative.restore)
        for show in parts if view == "chat" else (self.memory.show,):
            with self.channel.reporting(view):
                show()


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
        sidebar.negative.catch_up()


def labels() -> dict[str, str]:
    return {name: tr(english, korean) for name, (english, korean) in _LABELS.items()}


def _view_of(message: ViewMessage) -> Address:
    return "memory" if message.text("view") == "memory" else "chat"

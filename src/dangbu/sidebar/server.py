"""`dangbu sidebar`: the process behind the extension's two views. It ends when its input does."""

import json
import os
import threading
from typing import BinaryIO

from dangbu.sidebar.channel import Address, Channel, Handlers, Message
from dangbu.sidebar.chat_view import ChatView
from dangbu.sidebar.labels import labels
from dangbu.sidebar.memory_view import MemoryView
from dangbu.sidebar.negative_box import NegativeBox
from dangbu.sidebar.selectors import BrainSelector, ModelSelector, SkillSelector

_REFRESH_SECONDS = 1.5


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
            message = Message(dict(json.loads(line)))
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

    def _ready(self, message: Message) -> None:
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


def _view_of(message: Message) -> Address:
    return "memory" if message.text("view") == "memory" else "chat"

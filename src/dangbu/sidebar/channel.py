"""The line to the extension: one JSON object a line, each addressed to a view or to the editor."""

import contextlib
import json
import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO, Literal

from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.locale import tr
from dangbu.live.health import LOG_FILE, note_error

Address = Literal["chat", "memory", "editor"]


class ViewMessage:
    """From a webview. A field that is missing, or of another type, is empty."""

    def __init__(self, fields: dict[str, object]) -> None:
        self._fields = fields

    def text(self, name: str) -> str:
        value = self._fields.get(name)
        return value if isinstance(value, str) else ""

    def has(self, name: str) -> bool:
        return name in self._fields

    def flag(self, name: str) -> bool:
        return self._fields.get(name) is True

    def number(self, name: str) -> int:
        value = self._fields.get(name)
        return value if isinstance(value, int) else -1


Handlers = dict[str, Callable[[ViewMessage], object]]


class Channel:
    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._last: dict[str, str] = {}
        # Held while a message is handled, and by any other thread while it reads or changes a view.
        self.lock = threading.RLock()

    def send(self, to: Address, kind: str, *, if_changed: bool = False, **fields: object) -> None:
        line = json.dumps({"to": to, "type": kind, **fields})
        with self.lock, contextlib.suppress(BrokenPipeError):  # The editor has gone, and our input ends next.
            if if_changed and self._last.get(kind) == line:
                return
            self._last[kind] = line
            self._output.write(f"{line}\n".encode())
            self._output.flush()

    @contextlib.contextmanager
    def reporting(self, to: Address, **where: str) -> Iterator[None]:
        """Whatever fails is shown in that view, and the sidebar goes on."""
        try:
            yield
        except Exception as error:
            self.send(to, "problem", if_changed=False, text=explain(error), **where)

    def in_background(self, to: Address, work: Callable[[], object]) -> threading.Thread:
        def run() -> None:
            with self.reporting(to):
                work()

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread


def explain(error: Exception) -> str:
    if isinstance(error, DangbuError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    note_error("vscode", error)
    name, path = type(error).__name__, state_path(LOG_FILE)
    return tr(f"dangbu failed ({name}). See {path}.", f"dangbu에 오류가 났습니다({name}). {path} 파일을 보세요.")

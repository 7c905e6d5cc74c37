"""A folder of small JSON values in `live/`, which a hook reads and writes without taking a lock.

Losing a value costs a repeated reminder at worst, so a failure to write is not an error.
"""

from __future__ import annotations

import json
import os
import time

from dangbu.home.files import SHORT_PATIENCE, make_state_folder, read_bytes, state_path, when_free

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LIVE_FOLDER = "live"
LIFETIME = 7 * 86400


class LiveFolder:
    """Values by name. The folder is named by its keys; one whose name begins with `_` never expires."""

    def __init__(self, *keys: str) -> None:
        self.name = _file_name(".".join(filter(None, keys)))
        self.path = state_path(LIVE_FOLDER, self.name)

    def names(self, *, drafts: bool = False) -> list[str]:
        """A draft is a value that is being written, or whose hook was killed."""
        try:
            return sorted(name for name in os.listdir(self.path) if drafts or not name.endswith(".tmp"))
        except OSError:
            return []

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return json.loads(text) if (text := self.text(name)) else default
        except ValueError:
            return default

    def text(self, name: str) -> str:
        try:
            return read_bytes(self.file(name)).decode(errors="replace")
        except OSError:
            return ""

    def put(self, name: str, value: object, *, is_path: bool = False) -> None:
        """Replace a value whole, so that a hook running alongside reads the old one or the new.

        Only a path keeps what is not UTF-8 in it.
        """
        draft = f"{self.file(name)}.{os.getpid()}.tmp"
        content = json.dumps(value, ensure_ascii=is_path).encode(errors="replace")
        try:
            self._create(draft, content, os.O_TRUNC)
            when_free(os.replace, draft, self.file(name), patience=SHORT_PATIENCE)
        except OSError as error:
            _remove(draft)
            if isinstance(error, PermissionError):
                _overwrite(self.file(name), content)

    def once(self, name: str) -> bool:
        """True for the first caller only, even among hooks that run at once; never true if it can't be recorded."""
        try:
            self._create(self.file(name), b"", os.O_EXCL)  # Empty, as a full disk mostly still takes a name.
        except OSError:
            return False
        return True

    def take(self, name: str, default: Any = None) -> Any:
        """A value, handed to one caller and removed."""
        value = self.get(name)
        return value if value is not None and _remove(self.file(name)) else default

    def drop(self, *names: str) -> None:
        for name in names:
            _remove(self.file(name))

    def delete(self) -> None:
        import shutil

        self.drop(*self.names())  # One that a reader keeps open is emptied.
        shutil.rmtree(self.path, ignore_errors=True)

    def file(self, name: str) -> str:
        return f"{self.path}{os.sep}{_file_name(name)}"

    def _create(self, path: str, content: bytes, mode: int) -> None:
        flags = os.O_WRONLY | os.O_CREAT | mode | getattr(os, "O_BINARY", 0)
        try:
            descriptor = os.open(path, flags, 0o600)
        except FileNotFoundError:
            make_state_folder(LIVE_FOLDER, self.name)
            descriptor = os.open(path, flags, 0o600)
        with open(descriptor, "wb") as file:
            file.write(content)


def live_folders() -> list[LiveFolder]:
    _, names, _ = next(os.walk(state_path(LIVE_FOLDER)), ("", [], []))
    return [LiveFolder(name) for name in names]


def expire() -> None:
    """Remove the folders that have been idle for a week."""
    for folder in live_folders():
        try:
            if os.stat(folder.path).st_mtime < time.time() - LIFETIME and not folder.name.startswith("_"):
                folder.delete()
        except OSError:
            continue


def _file_name(key: str) -> str:
    """A name that is safe on every file system, and that differs when the keys do."""
    plain = key.replace("-", "").replace("_", "").replace(".", "")
    if plain.isascii() and plain.isalnum() and len(key) < 120 and not key.startswith("."):
        return key
    checksum = int.from_bytes(key.encode(errors="replace"), "big") % (2**61 - 31)
    return "".join(char for char in key[-40:] if char.isascii() and char.isalnum()) + f"-{checksum:x}"


def _remove(path: str) -> bool:
    try:
        when_free(os.unlink, path, patience=SHORT_PATIENCE)
    except PermissionError:
        return _overwrite(path, b"")  # An empty file holds no value.
    except OSError:
        return False
    return True


def _overwrite(path: str, content: bytes) -> bool:
    """In place, which Windows allows while a reader keeps the file open. A stale value could keep a guard lifted."""
    try:
        with open(path, "r+b") as file:
            file.write(content)
            file.truncate()
    except OSError:
        return False
    return True

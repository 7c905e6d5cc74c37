"""Live state: what one context was shown, what its user typed last, what is waiting to be said.

It is a folder of small files per context, so that a hook never waits for a lock. Losing it costs a repeated
reminder at worst, so a failure to write is not an error.
"""

from __future__ import annotations

import json
import os
import time

from dangbu.home.files import make_state_folder, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LIVE_FOLDER = "live"
LIFETIME = 7 * 86400
_PROMPTS_KEPT = 12
_PROMPT_ENDS = 4000  # Of a long prompt, the start and the end: that is where people type around a paste.
_LONGEST_SECRET = 16_000


class LiveState:
    """Small JSON values by name. `agent` is empty for the main agent."""

    def __init__(self, host: str, session: str = "", agent: str = "") -> None:
        self.host = host
        self.session = session
        self.agent = agent
        self._name = file_name(".".join(part for part in (host, session, agent) if part))
        self.folder = state_path(LIVE_FOLDER, self._name)

    @property
    def main(self) -> LiveState:
        """The state of the session's main agent."""
        return LiveState(self.host, self.session) if self.agent else self

    def get(self, name: str, default: Any = None) -> Any:
        return _read(self._path(name), default)

    def put(self, name: str, value: object) -> None:
        """Replace a value whole, so that a hook running alongside reads the old one or the new."""
        draft = f"{self._path(name)}.{os.getpid()}.tmp"
        try:
            self._create(draft, json.dumps(value, ensure_ascii=False).encode(errors="replace"), os.O_TRUNC)
            os.replace(draft, self._path(name))
        except OSError:
            _remove(draft)

    def once(self, name: str) -> bool:
        """True for the first caller only, even among hooks that run at once; never true if it can't be recorded."""
        try:
            self._create(self._path(name), b"true", os.O_EXCL)
        except OSError:
            return False
        return True

    def take(self, name: str, default: Any = None) -> Any:
        """A value, handed to one caller and removed."""
        value = self.get(name)
        return value if value is not None and _remove(self._path(name)) else default

    def drop(self, *names: str) -> None:
        for name in names:
            _remove(self._path(name))

    def names(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.folder) if not name.endswith(".tmp"))
        except OSError:
            return []

    @property
    def prompts(self) -> list[str]:
        """What the user typed lately in this session, oldest first and redacted. No machine's prompt is among them."""
        return list(self.main.get("prompts", {}).get("texts", ()))

    @property
    def prompt(self) -> str:
        """The user's latest typed message."""
        return "".join(self.prompts[-1:])

    @property
    def turn(self) -> int:
        """How many messages the user has typed in this session."""
        return int(self.main.get("prompts", {}).get("turn", 0))

    def record_prompt(self, typed: str) -> int:
        """Keep a typed message; the number of its turn."""
        earlier = self.get("prompts", {})
        turn = int(earlier.get("turn", 0)) + 1
        self.put(
            "prompts", {"turn": turn, "texts": [*earlier.get("texts", ()), _redacted_ends(typed)][-_PROMPTS_KEPT:]}
        )
        return turn

    def _path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{file_name(name)}"

    def _create(self, path: str, content: bytes, mode: int) -> None:
        flags = os.O_WRONLY | os.O_CREAT | mode | getattr(os, "O_BINARY", 0)
        try:
            descriptor = os.open(path, flags, 0o600)
        except FileNotFoundError:
            make_state_folder(LIVE_FOLDER, self._name)
            descriptor = os.open(path, flags, 0o600)
        with open(descriptor, "wb") as file:
            file.write(content)


def _redacted_ends(prompt: str) -> str:
    """Redacted before it is cut, as half a private key would not be known for one."""
    from dangbu.language.secrets import redact

    if len(prompt) <= 2 * _PROMPT_ENDS:
        return redact(prompt)
    reach = _PROMPT_ENDS + _LONGEST_SECRET
    start, end = redact(prompt[:reach])[:_PROMPT_ENDS], redact(prompt[-reach:])[-_PROMPT_ENDS:]
    return f"{start.rpartition(' ')[0]} […] {end.partition(' ')[2]}"


def file_name(key: str) -> str:
    """A name that is safe on every file system, and that differs when the keys do."""
    plain = key.replace("-", "").replace("_", "").replace(".", "")
    if plain.isascii() and plain.isalnum() and len(key) < 120 and not key.startswith("."):
        return key
    checksum = int.from_bytes(key.encode(errors="replace"), "big") % (2**61 - 31)
    return "".join(char for char in key[-40:] if char.isascii() and char.isalnum()) + f"-{checksum:x}"


def live_files() -> list[str]:
    return [os.path.join(folder, name) for folder, _, names in os.walk(state_path(LIVE_FOLDER)) for name in names]


def erase_sessions(project: str) -> None:
    """Remove the state of every session that ran in a project, with its sub-agents'."""
    import shutil

    places = (path for path in live_files() if os.path.basename(path) == "place")
    for session in [os.path.dirname(path) for path in places if _read(path, [None])[0] == project]:
        for folder in _folders():
            if folder == session or folder.startswith(f"{session}."):
                shutil.rmtree(folder, ignore_errors=True)


def expire() -> None:
    """Remove the state of sessions that have been idle for a week."""
    import shutil

    for folder in _folders():
        try:
            if os.stat(folder).st_mtime < time.time() - LIFETIME and not os.path.basename(folder).startswith("_"):
                shutil.rmtree(folder)
        except OSError:
            continue


def _folders() -> list[str]:
    return [folder for folder, _, _ in os.walk(state_path(LIVE_FOLDER))][1:]


def _read(path: str, default: Any) -> Any:
    try:
        with open(path, "rb") as file:
            return json.loads(file.read())
    except (OSError, ValueError):
        return default


def _remove(path: str) -> bool:
    try:
        os.unlink(path)
    except OSError:
        return False
    return True

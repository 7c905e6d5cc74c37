"""The state folder, and files that are read and written whole.

Paths are plain strings here because hooks cannot afford to import pathlib.
"""

from __future__ import annotations

import os
import time

from dangbu.home.locale import tr
from dangbu.home.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO, TypeVar

    Result = TypeVar("Result")

PATIENCE, SHORT_PATIENCE = 2.0, 0.1  # Seconds, for a file that another program has open.
_PAUSE = 0.005


def state_path(*names: str) -> str:
    """A path in the state folder. Nothing is created."""
    folder = os.environ.get("DANGBU_HOME") or os.path.join("~", ".dangbu")
    return os.path.join(os.path.abspath(os.path.expanduser(folder)), *names)


def make_state_folder(*names: str) -> str:
    """The state folder, or a folder in it, created for its owner alone."""
    for depth in range(len(names) + 1):
        os.makedirs(state_path(*names[:depth]), mode=0o700, exist_ok=True)
    return state_path(*names)


def when_free(action: Callable[..., Result], *arguments: object, patience: float = PATIENCE) -> Result:
    """Windows will not replace, rename or delete a file while anyone has it open, nor open it while that is done.

    Most readers are other hooks or a virus scanner, and let go in a moment. Elsewhere this is a plain call.
    """
    deadline = time.monotonic() + patience
    while True:
        try:
            return action(*arguments)
        except PermissionError as error:
            if os.name != "nt":
                raise
            if time.monotonic() > deadline:
                cause = tr(
                    "Access is denied, or another program has it open",
                    "접근 권한이 없거나 다른 프로그램이 열고 있습니다",
                )
                raise PermissionError(error.errno, cause, error.filename2 or error.filename) from error
        time.sleep(_PAUSE)


def open_to_read(path: str | os.PathLike[str]) -> BinaryIO:
    """A file that another process may be replacing."""
    return when_free(lambda: open(path, "rb"), patience=SHORT_PATIENCE)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    with open_to_read(path) as file:
        return file.read()


def read_text(path: str | os.PathLike[str]) -> str:
    """A file that a person saved."""
    return decode(read_bytes(path), os.fspath(path))


def remove_file(path: str | os.PathLike[str]) -> None:
    when_free(os.unlink, path)


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file whole or not at all. A symlink stays a symlink and the file keeps its mode; a new one is 0600."""
    data = content.encode() if isinstance(content, str) else content
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device, such as /dev/stdout.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode & 0o777)
        when_free(os.replace, draft, target)
    finally:
        if os.path.exists(draft):
            remove_file(draft)

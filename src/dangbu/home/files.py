"""The state folder, and files that are read and written whole.

Paths are plain strings here because hooks cannot afford to import pathlib.
"""

import os

from dangbu.home.text import decode


def state_path(*names: str) -> str:
    """A path in the state folder. Nothing is created."""
    folder = os.environ.get("DANGBU_HOME") or os.path.join("~", ".dangbu")
    return os.path.join(os.path.abspath(os.path.expanduser(folder)), *names)


def make_state_folder(*names: str) -> str:
    """The state folder, or a folder in it, created for its owner alone."""
    for depth in range(len(names) + 1):
        os.makedirs(state_path(*names[:depth]), mode=0o700, exist_ok=True)
    return state_path(*names)


def read_text(path: str | os.PathLike[str]) -> str:
    """A file that a person saved."""
    with open(path, "rb") as file:
        return decode(file.read(), os.fspath(path))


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
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)

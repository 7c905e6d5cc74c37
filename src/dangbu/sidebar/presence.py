"""Whether the process that was answering a question still runs. Each holds a lock, which ends when it does."""

import contextlib
import glob
import os
from collections.abc import Iterator

from dangbu.home.files import state_path
from dangbu.store.progress import BusyError, alone

_PREFIX, _SUFFIX = "sidebar.", ".lock"


@contextlib.contextmanager
def present() -> Iterator[str]:
    """Gives this process's name."""
    for path in glob.glob(f"{glob.escape(state_path(_PREFIX))}*{_SUFFIX}"):
        is_running(os.path.basename(path).removesuffix(_SUFFIX))  # Clears away the files of killed ones.
    name = _PREFIX + os.urandom(6).hex()
    try:
        with alone(name, 1):
            yield name
    finally:
        _remove(name)


def is_running(name: str) -> bool:
    if os.path.exists(state_path(name + _SUFFIX)):
        try:
            with alone(name, 0):
                pass
        except BusyError:
            return True
        _remove(name)
    return False


def _remove(name: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(state_path(name + _SUFFIX))

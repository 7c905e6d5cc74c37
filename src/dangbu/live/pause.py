"""Pause: nothing is sent, stopped or learned, and what is typed meanwhile is never learned later."""

import os

from dangbu.home.files import make_state_folder, state_path, write_atomically

_PAUSED_FILE = "paused"  # A file, so that a pause works even when the store does not.


def is_off() -> bool:
    return os.environ.get("DANGBU_OFF", "0") not in ("", "0") or os.path.exists(state_path(_PAUSED_FILE))


def is_learning() -> bool:
    from dangbu.home.config import load_config

    return not is_off() and load_config().flag("memory.capture", True)


def paused_since() -> float | None:
    try:
        return os.stat(state_path(_PAUSED_FILE)).st_mtime
    except FileNotFoundError:
        return None


def pause() -> None:
    if paused_since() is None:
        make_state_folder()
        write_atomically(state_path(_PAUSED_FILE), "")


def unpause() -> None:
    os.unlink(state_path(_PAUSED_FILE))

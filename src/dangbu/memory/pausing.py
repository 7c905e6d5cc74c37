"""Pause: nothing is sent, stopped or learned, and what is typed meanwhile is never learned later."""

from __future__ import annotations

import os
import time

from dangbu.home.files import make_state_folder, state_path, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.memory.store import Store

_PAUSED_FILE = "paused"  # A file, so that a pause works even when the store does not.


def is_off() -> bool:
    return os.environ.get("DANGBU_OFF", "0") not in ("", "0") or os.path.exists(state_path(_PAUSED_FILE))


def paused_since() -> float | None:
    try:
        return os.stat(state_path(_PAUSED_FILE)).st_mtime
    except FileNotFoundError:
        return None


def pause() -> None:
    if paused_since() is None:
        make_state_folder()
        write_atomically(state_path(_PAUSED_FILE), "")


def resume(store: Store) -> None:
    if (since := paused_since()) is not None:
        silence(store, "", since)
        os.unlink(state_path(_PAUSED_FILE))


def silence(store: Store, project: str, since: float) -> None:
    """Nothing said between `since` and now will be learned."""
    store.execute("INSERT OR IGNORE INTO silences VALUES (?, ?, ?)", (project, since, time.time()))


def is_silenced(store: Store, project: str, said_at: float) -> bool:
    if (since := paused_since()) is not None and said_at >= since:
        return True
    query = "SELECT 1 FROM silences WHERE project IN (?, '') AND ? BETWEEN since AND until"
    return store.execute(query, (project, said_at)).fetchone() is not None

"""What `doctor` and `status` ask of the hooks: when each last fired, the last error, and the log."""

from __future__ import annotations

import os
import sys
import time

from dangbu import __version__
from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, state_path
from dangbu.home.locale import tr
from dangbu.live.folder import LiveFolder

LOG_FILE = "dangbu.log"
LOG_LIMIT = 256_000


def note_fired(host: str, event: str) -> None:
    folder, name = _health(), f"fired.{host}.{event}"
    try:
        os.utime(folder.file(name))
    except OSError:
        folder.once(name)


def last_fired(host: str) -> dict[str, float]:
    """When each of a host's events last reached dangbu, by the neutral event's kind."""
    folder, prefix = _health(), f"fired.{host}."
    names = (name for name in folder.names() if name.startswith(prefix))
    return {name.removeprefix(prefix): os.stat(folder.file(name)).st_mtime for name in names}


def last_error(host: str, except_causes: tuple[str, ...] = ()) -> tuple[float, str] | None:
    """When a hook, or the learning after it, last failed for this host, and what the user can do about it."""
    error = _health().get(f"error.{host}")
    return (error["at"], error["message"]) if error and error.get("cause") not in except_causes else None


def note_error(host: str, error: BaseException) -> str:
    """Record a failure; the line for the user."""
    import traceback

    from dangbu.language.secrets import redact

    if isinstance(error, DangbuError):
        message = details = redact(str(error))
    else:
        name, log_file = type(error).__name__, state_path(LOG_FILE)
        cause = error.strerror if isinstance(error, OSError) else name
        message = tr(f"A hook failed ({cause}). See {log_file}.", f"훅이 실패했습니다({cause}). 로그: {log_file}")
        # The exception's own text is left out: it may quote the user.
        details = f"{cause}\n{''.join(traceback.format_tb(error.__traceback__))}"
    _health().put(f"error.{host}", {"at": time.time(), "message": message, "cause": _cause(error)})
    log(f"{host}: {details}")
    return message


def is_news(error: BaseException, *, if_unrecorded: bool = False) -> bool:
    """True once a day for each kind of trouble."""
    folder, today = _health(), f"told.{int(time.time() // 86400)}."
    name, names = today + _cause(error), folder.names()
    if name in names:
        return False
    folder.drop(*(old for old in names if old.startswith("told.") and not old.startswith(today)))
    return folder.once(name) or if_unrecorded


def log(text: str) -> None:
    """Append to the log. When it is full it becomes `dangbu.log.1`, replacing the one before."""
    from contextlib import suppress

    from dangbu.language.secrets import redact

    path = state_path(LOG_FILE)
    versions = f"dangbu {__version__}, Python {sys.version.split()[0]}, {sys.platform}"
    line = f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} ({versions}) {redact(text)[:8000].rstrip()}\n"
    try:
        make_state_folder()
        if os.path.exists(path) and os.path.getsize(path) > LOG_LIMIT:
            with suppress(PermissionError):  # Windows, while someone reads the log. It can still be added to.
                os.replace(path, f"{path}.1")
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(line.encode(errors="replace"))
    except OSError:
        return  # There is nowhere left to report this.


def _cause(error: BaseException) -> str:
    return str(getattr(error, "cause", type(error).__name__))


def _health() -> LiveFolder:
    return LiveFolder("_health")

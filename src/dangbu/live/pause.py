"""Pause: nothing is sent, stopped or learned, and what is typed meanwhile is never learned later.

It is kept in files, so that it works even when the store does not. One project's is among that project's choices,
which follow its folder when that is renamed.
"""

import json
import os
import time

from dangbu.home.files import make_state_folder, remove_file, state_path, write_atomically

_PAUSED_FILE = "paused"
_SOME_PAUSED_FILE = "paused-projects"  # Empty. While it is not there, no hook need ask which project it is in.
_CHOICE = "pausedSince"


def is_off(project: str = "") -> bool:
    """Everywhere, or in this project."""
    if os.environ.get("DANGBU_OFF", "0") not in ("", "0") or os.path.exists(state_path(_PAUSED_FILE)):
        return True
    return is_project_paused(project)


def is_learning(project: str = "") -> bool:
    from dangbu.home.config import load_config

    return not is_off(project) and load_config().flag("memory.capture", True)


def is_project_paused(project: str) -> bool:
    """By a pause of its own."""
    return bool(project) and paused_since(project) is not None


def is_any_project_paused() -> bool:
    return os.path.exists(state_path(_SOME_PAUSED_FILE))


def paused_since(project: str = "") -> float | None:
    """The start of this project's own pause, or with none named of the one for all."""
    if not project:
        try:
            return os.stat(state_path(_PAUSED_FILE)).st_mtime
        except FileNotFoundError:
            return None
    if not is_any_project_paused():
        return None
    from dangbu.home.choices import load_choices

    since = load_choices(project).get(_CHOICE)
    return since if isinstance(since, float) else None


def paused_projects() -> list[str]:
    if not is_any_project_paused():
        return []
    from dangbu.home.choices import projects_with_choices

    return sorted(filter(is_project_paused, set(projects_with_choices())))


def pause(project: str = "") -> None:
    if paused_since(project) is not None:
        return
    make_state_folder()
    write_atomically(state_path(_SOME_PAUSED_FILE if project else _PAUSED_FILE), "")
    if project:
        from dangbu.home.choices import save_choices

        save_choices(project, **{_CHOICE: time.time()})


def unpause(project: str = "") -> None:
    if not project:
        remove_file(state_path(_PAUSED_FILE))
        return
    from dangbu.home.choices import load_choices

    # The key goes altogether: when two projects become one, an empty value would override the other's pause.
    choices = load_choices(project)
    write_atomically(choices.path, json.dumps({key: it for key, it in choices.values.items() if key != _CHOICE}))
    if not paused_projects():
        remove_file(state_path(_SOME_PAUSED_FILE))

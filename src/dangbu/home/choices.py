"""What the user chose in a project: the model, brain, skill and skills folder.

Hooks read this on their way to the coding agents' skill, so it imports little.
"""

import json
import os
import zlib

from dangbu.home.config import Config
from dangbu.home.files import make_state_folder, read_bytes, state_path, write_atomically


def state_name(folder: str) -> str:
    """A file name that stands for a project or a brain."""
    readable = "".join(char for char in os.path.basename(folder) if char.isascii() and char.isalnum())
    spelled = folder.encode("utf-8", "surrogatepass")
    return f"{readable[:40]}-{zlib.crc32(spelled):08x}{zlib.adler32(spelled):08x}".lstrip("-")


def load_choices(project: str) -> Config:
    """The sidebar's selections, and `agentsSkill`: the path of the skill that coding agents get."""
    path = _path(project)
    try:
        values = json.loads(read_bytes(path))
    except (OSError, ValueError, RecursionError):
        values = None
    return Config(values if isinstance(values, dict) else None, path)


def projects_with_choices() -> list[str]:
    return [str(choices["project"]) for _, choices in saved_objects("projects") if "project" in choices]


def saved_objects(folder: str) -> list[tuple[str, dict[str, object]]]:
    """The JSON objects in a folder of the state, each with its path. What cannot be read is left out."""
    found = []
    for name in next(os.walk(state_path(folder)), ("", [], []))[2]:
        try:
            path = state_path(folder, name)
            found.append((path, dict(json.loads(read_bytes(path)))))
        except (OSError, ValueError, TypeError):
            continue
    return found


def save_choices(project: str, **changes: object) -> None:
    _write(project, load_choices(project).values | changes)


def drop_choices(project: str, *keys: str) -> None:
    _write(project, {key: value for key, value in load_choices(project).values.items() if key not in keys})


def _write(project: str, values: dict[str, object]) -> None:
    make_state_folder("projects")
    text = json.dumps(values | {"project": project}, ensure_ascii=False, indent=2)
    write_atomically(_path(project), text.encode("utf-8", "backslashreplace"))


def _path(project: str) -> str:
    return state_path("projects", f"{state_name(project)}.json")

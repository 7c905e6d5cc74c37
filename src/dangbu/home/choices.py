"""What the user chose in a project: the model, brain, skill and negative prompt.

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
    path = state_path("projects", f"{state_name(project)}.json")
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
    choices = load_choices(project)
    make_state_folder("projects")
    values = choices.values | {"project": project} | changes
    write_atomically(choices.path, json.dumps(values, ensure_ascii=False, indent=2).encode("utf-8", "backslashreplace"))

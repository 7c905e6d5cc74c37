"""A skill's text, and the skill that steers a project's coding agents. Hooks import this module."""

from __future__ import annotations

import os

from dangbu.home.choices import load_choices
from dangbu.home.errors import DangbuError
from dangbu.home.links import read_whole
from dangbu.home.text import clean, decode

SKILL_FILE = "SKILL.md"
OUR_MARK = "# Written by `dangbu install`."  # In the skill that only puts our commands in a host's menu.
LARGEST_SKILL = 1_000_000  # Bytes.


def agents_skill(project: str) -> tuple[str, str] | None:
    """The name and the redacted text, read afresh, of the skill that `dangbu skill use` chose for this project."""
    path = load_choices(project).text("agentsSkill")
    if not path:
        return None
    from dangbu.language.secrets import redact

    try:
        text = read_persona(path, project)
    except DangbuError:
        return None
    return (skill_name(path), redact(text)) if text else None


def skill_name(path: str) -> str:
    folder, file = os.path.split(path)
    return clean(os.path.basename(folder) if file.lower() == SKILL_FILE.lower() else os.path.splitext(file)[0])


def read_persona(path: str, project: str = "") -> str:
    """A skill's instructions, without the front matter."""
    return split_front_matter(read_skill_file(path, project))[1].strip()


def read_skill_file(path: str, project: str = "") -> str:
    try:
        return decode(read_whole(path, LARGEST_SKILL, project), path)
    except OSError as error:
        raise DangbuError(f"{path}: {error.strerror}") from error


def split_front_matter(markdown: str) -> tuple[str, str]:
    """The YAML between the opening `---` lines, and the rest. Prose between two rules is not front matter."""
    first, *lines = markdown.lstrip().split("\n")
    if first.rstrip() == "---":
        for index, line in enumerate(lines):
            if line.rstrip() in ("---", "..."):
                header = [line for line in lines[:index] if line.strip() and not line.startswith("#")]
                if not any(line.strip() for line in lines[:index]) or (header and ":" in header[0]):
                    return "\n".join(lines[:index]), "\n".join(lines[index + 1 :])
                break
    return "", markdown

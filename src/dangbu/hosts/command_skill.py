"""The skill named `dangbu`, which puts our commands in the menus of Claude Code and Codex.

The prompt hook carries a command out, and the model reads the skill only when that hook did not.
"""

import os
from dataclasses import replace

from dangbu.home.hosts import Host
from dangbu.home.locale import tr
from dangbu.hosts import COMMANDS
from dangbu.hosts.settings import FileChange, changes_to, content_of
from dangbu.skills.persona import OUR_MARK, SKILL_FILE

_SKILL = """\
---
{mark}
name: dangbu
description: "{description}"
argument-hint: "{hint}"
disable-model-invocation: true
---

dangbu's hook carries out this command by itself, and this time it did not. Do not carry it out yourself. Tell the user,
in their language, that nothing was changed, that the command must open their message, and that `dangbu doctor` shows
whether the hooks run.
"""


def is_taken(host: Host) -> bool:
    """Whether the user has a skill or a command of their own by that name."""
    is_in_the_way = os.path.isfile(host.path("skills", "dangbu"))  # Windows finds nothing below it, with no error.
    return is_in_the_way or _is_foreign(_path(host)) or _is_foreign(host.path("commands", "dangbu.md"))


def skill_notes(host: Host) -> list[str]:
    english = "A skill or command of your own is named dangbu. To get dangbu's commands, rename it and install again."
    korean = "dangbu라는 스킬이나 명령이 이미 있습니다. dangbu의 명령을 쓰려면 그 이름을 바꾸고 다시 설치하세요."
    return [tr(english, korean)] if is_taken(host) else []


def adding_skill(host: Host, language: str | None, beside: dict[str, str] | None = None) -> list[FileChange]:
    """`beside` are the YAML files that this host wants in the skill's folder."""
    if is_taken(host):
        return []
    hint = " | ".join(f"{name} {tr(*takes, language)}" for name, takes in COMMANDS.items())
    description = tr("Your rules and habits", "내 규칙과 습관", language) + f": {hint}"
    files = {_path(host): _SKILL.format(mark=OUR_MARK, description=description, hint=hint)}
    files |= {_path(host, name): f"{OUR_MARK}\n{text}" for name, text in (beside or {}).items()}
    changes = [one for path, text in files.items() if not _is_foreign(path) for one in changes_to(path, text.encode())]
    return [replace(change, is_optional=True) for change in changes]


def removing_skill(host: Host, beside: dict[str, str] | None = None) -> list[FileChange]:
    paths = [*(_path(host, name) for name in beside or {}), _path(host)]
    changes = [change for path in paths if not _is_foreign(path) for change in changes_to(path, None)]
    return [replace(change, prunes_to=host.path()) for change in changes]


def _path(host: Host, name: str = SKILL_FILE) -> str:
    return host.path("skills", "dangbu", *name.split("/"))


def _is_foreign(path: str) -> bool:
    try:
        content = content_of(path)
    except OSError:  # Such as a file of theirs where our folder would be.
        return True
    return content is not None and OUR_MARK.encode() not in content

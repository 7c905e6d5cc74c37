"""Prompt templates. pi and Codex store one expanded, as if it had been typed, so only its file can tell.

dangbu's pi extension marks templates and other extensions' prompts. An extension's prompt from before it was installed
counts as typed.
"""

import glob
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from dangbu.home.errors import DangbuError
from dangbu.home.links import read_whole
from dangbu.home.text import decode

SHORTEST_TEMPLATE = 40  # A person might type fewer characters just as a template has them.

_LARGEST_FILE = 2**18
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_PLACEHOLDER = re.compile(r"(\$\{(?:\d+|@|ARGUMENTS):[^}]{0,500}\}|\$(?:@|\d+|[A-Z][A-Z\d_]*))")


@dataclass(frozen=True, slots=True)
class Template:
    name: str
    fixed: list[str]  # The text around the placeholders.
    defaults: list[str]

    def arguments_in(self, text: str) -> str | None:
        """What was typed after the command; None if the text is no expansion of this template."""
        first, *others = self.fixed
        if not others or not text.startswith(first):
            return "" if text == first else None
        rest, values = text[len(first) :], []
        for fixed in others[:-1]:
            value, found, rest = rest.partition(fixed) if fixed else ("", "", rest)
            if found != fixed:
                return None
            values.append(value.strip())
        if not rest.endswith(others[-1]):
            return None
        values.append(rest.removesuffix(others[-1]).strip())
        typed = [value for value, default in zip(values, self.defaults, strict=True) if value and value != default]
        return " ".join(dict.fromkeys(typed))


def templates_in(folders: Iterable[str]) -> list[Template]:
    """The longest first, as one may begin with another."""
    templates = []
    for path in (path for folder in folders for path in sorted(glob.glob(os.path.join(glob.escape(folder), "*.md")))):
        with suppress(OSError, DangbuError):
            body = _FRONT_MATTER.sub("", decode(read_whole(path, _LARGEST_FILE), path))
            parts = _PLACEHOLDER.split(body.strip())
            defaults = [placeholder.partition(":-")[2][:-1] for placeholder in parts[1::2]]
            fixed = [part.strip() for part in parts[::2]]
            templates.append(Template(os.path.basename(path).removesuffix(".md"), fixed, defaults))
    sized = [(sum(map(len, template.fixed)), template) for template in templates]
    return [template for size, template in sorted(sized, key=lambda pair: -pair[0]) if size >= SHORTEST_TEMPLATE]

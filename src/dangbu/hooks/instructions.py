"""The files that a host gives its model anyway, such as AGENTS.md. What they say need not be pinned."""

import os

from dangbu.home.hosts import Host
from dangbu.home.text import clean

_LARGEST_FILE = 200_000
_STRESS = frozenset("always please must should we you the a 항상 반드시 꼭 절대 앞으로 앞으로는 무조건".split())


class Instructions:
    def __init__(self, host: Host, checkout: str) -> None:
        self.host = host
        self.checkout = checkout
        self._text: str | None = None

    def say(self, quote: str) -> bool:
        """Whether a sentence of theirs is these words. "Never commit secrets" does not say "never commit"."""
        if self._text is None:
            self._text = "".join(f"\n{_plain(text)}\n" for text in map(_read, self._paths()) if text)
        return bool(self._text) and f"\n{_plain(quote).strip()} \n" in self._text

    def _paths(self) -> list[str]:
        in_project = (os.path.join(self.checkout, name) for name in self.host.project_instructions)
        return [self.host.path(self.host.own_instructions), next(filter(os.path.exists, in_project), "")]


def _read(path: str) -> str:
    """As UTF-8, which is how the host reads it. What is garbled for the model does not count as said."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            text = clean(file.read()).lstrip("\ufeff") if os.path.getsize(path) <= _LARGEST_FILE else ""
    except OSError:
        return ""
    if path.endswith("CLAUDE.md") and "@AGENTS.md" in text:  # The usual way to share one file between hosts.
        return f"{text}\n{_read(os.path.join(os.path.dirname(path), 'AGENTS.md'))}"
    return text


def _plain(text: str) -> str:
    """A sentence a line, in lower case, without markup, punctuation or stress; each word is followed by a space."""
    text = f"{text}\n".lower()
    for mark in ("**", "`", '"', "'", "’", ","):
        text = text.replace(mark, "")
    for ending in (". ", "! ", ": ", ".\n", "!\n", "; ", " — ", " because "):
        text = text.replace(ending, "\n")
    lines = (line.lstrip("-*+>#0123456789) \t").split() for line in text.replace("do not ", "dont ").split("\n"))
    sentences = ("".join(f"{word} " for word in words if word not in _STRESS) for words in lines)
    return "".join(f"{sentence}\n" for sentence in sentences if sentence)

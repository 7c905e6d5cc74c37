"""What to pin when a context starts: the strongest lines that fit."""

from __future__ import annotations

import os
import time

from dangbu.home.files import read_text
from dangbu.memory.corrections import Correction, scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from dangbu.home.config import Config
    from dangbu.memory.store import Store

_LARGEST_INSTRUCTIONS = 200_000
_STRESS = frozenset("always please must should we you the a 항상 반드시 꼭 절대 앞으로 앞으로는 무조건".split())
_FOR_CONTEXT = """
    WHERE project = ? AND kind = ? AND state != 'retired'
    AND only_host IN ('', ?) AND about_role <= ? AND said_at <= ?"""


def pin_budget(config: Config) -> int:
    return config.integer("memory.pinBudget", 8000)


class Pinnable:
    """The lines of one kind that may be pinned for an agent: said most often first, then newest first."""

    def __init__(self, store: Store, kind: str, project: str, host: str, *, subagent: bool = False) -> None:
        self.store = store
        self.scopes = [(scope, kind, host, not subagent, time.time()) for scope in dict.fromkeys((project, ""))]

    def count(self) -> int:
        query = f"SELECT count(*) FROM corrections {_FOR_CONTEXT}"
        return sum(self.store.execute(query, scope).fetchone()[0] for scope in self.scopes)

    def __iter__(self) -> Iterator[Correction]:
        """The project's and the global ones, merged as they are read: few of many thousands may be wanted."""
        ranked = [scan(self.store, f"{_FOR_CONTEXT} ORDER BY times DESC, said_at DESC", scope) for scope in self.scopes]
        heads = {rows: first for rows in ranked if (first := next(rows, None))}
        while heads:
            rows = max(heads, key=lambda rows: (heads[rows].times, heads[rows].said_at))
            yield heads.pop(rows)
            if following := next(rows, None):
                heads[rows] = following


class Instructions:
    """The files that a host gives its model anyway, such as AGENTS.md."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.text = "".join(f"\n{_plain(text)}\n" for text in map(_read, paths) if text)

    def say(self, quote: str) -> bool:
        """Whether a sentence of theirs opens with these words. "Never push to main" does not say "push to main"."""
        return bool(self.text) and f"\n{_plain(quote).strip()} " in self.text


def _read(path: str) -> str:
    try:
        text = read_text(path) if os.path.getsize(path) <= _LARGEST_INSTRUCTIONS else ""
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
    for ending in (". ", "! ", ": ", ".\n", "!\n"):
        text = text.replace(ending, "\n")
    lines = (line.lstrip("-*+>#0123456789) \t").split() for line in text.replace("do not ", "dont ").split("\n"))
    sentences = ("".join(f"{word} " for word in words if word not in _STRESS) for words in lines)
    return "".join(f"{sentence}\n" for sentence in sentences if sentence)

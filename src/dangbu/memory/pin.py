"""What to pin when a context starts: the strongest lines that fit."""

from __future__ import annotations

import os
import time

from dangbu.home.files import read_text
from dangbu.memory.corrections import Correction, select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from dangbu.home.config import Config
    from dangbu.memory.store import Store

_PAGE = 64
_LARGEST_INSTRUCTIONS = 200_000
_FOR_CONTEXT = "WHERE project = ?1 AND kind = ?2 AND only_host IN ('', ?3) AND about_role <= ?4 AND said_at <= ?5"


def pin_budget(config: Config) -> int:
    return config.integer("memory.pinBudget", 8000)


class Pinnable:
    """The lines of one kind that may be pinned for an agent: said most often first, then newest first."""

    def __init__(self, store: Store, kind: str, project: str, host: str, *, subagent: bool = False) -> None:
        self.store = store
        self.scopes = [(scope, kind, host, not subagent, time.time()) for scope in dict.fromkeys((project, ""))]

    def count(self) -> int:
        query = f"SELECT count(*) FROM corrections {_FOR_CONTEXT} AND state != 'retired'"
        return sum(self.store.execute(query, scope).fetchone()[0] for scope in self.scopes)

    def __iter__(self) -> Iterator[Correction]:
        """Read a page at a time, as a budget holds a few hundred lines of what may be many thousands."""
        seen, size = set(), _PAGE
        while True:
            query = f"{_FOR_CONTEXT} AND state != 'retired' ORDER BY times DESC, said_at DESC LIMIT {size}"
            found = [one for scope in self.scopes for one in select(self.store, query, scope)]
            for one in sorted(found, key=lambda one: (-one.times, -one.said_at))[:size]:
                if one.fingerprint not in seen:
                    seen.add(one.fingerprint)
                    yield one
            if len(found) < size:
                return
            size *= 4


class Instructions:
    """The files that a host gives its model anyway, such as AGENTS.md."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.text = "".join(f"\n{_plain(text)}\n" for text in map(_read, paths) if text)

    def say(self, quote: str) -> bool:
        """Whether a sentence of theirs opens with these words. "Never push to main" does not say "push to main"."""
        return bool(self.text) and f"\n{_plain(quote).strip()} " in self.text


def _read(path: str) -> str:
    try:
        return read_text(path) if os.path.getsize(path) <= _LARGEST_INSTRUCTIONS else ""
    except OSError:
        return ""


def _plain(text: str) -> str:
    """A sentence a line, in lower case, without Markdown's marks or punctuation; each word is followed by a space."""
    text = f"{text}\n".lower()
    for mark in ("**", "`", '"', "'", "’", ","):
        text = text.replace(mark, "")
    for ending in (". ", "! ", ": ", ".\n", "!\n"):
        text = text.replace(ending, "\n")
    lines = (" ".join(line.lstrip("-*+>#0123456789) \t").split()) for line in text.split("\n"))
    return "".join(f"{line} \n" for line in lines if line)

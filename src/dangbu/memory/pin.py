"""What to pin when a context starts: the strongest lines that fit."""

from __future__ import annotations

import time

from dangbu.memory.corrections import Correction, scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dangbu.home.config import Config
    from dangbu.memory.store import Store

MOST_COUNTED = 1000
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
        """No more than MOST_COUNTED, so that a hook takes as long with any number of habits."""
        query = f"SELECT count(*) FROM (SELECT 1 FROM corrections {_FOR_CONTEXT} LIMIT {MOST_COUNTED})"
        return min(MOST_COUNTED, sum(int(self.store.execute(query, scope).fetchone()[0]) for scope in self.scopes))

    def __iter__(self) -> Iterator[Correction]:
        """The project's and the global ones, merged as they are read: few of many thousands may be wanted."""
        ranked = [scan(self.store, f"{_FOR_CONTEXT} ORDER BY times DESC, said_at DESC", scope) for scope in self.scopes]
        heads = {rows: first for rows in ranked if (first := next(rows, None))}
        while heads:
            rows = max(heads, key=lambda rows: (heads[rows].times, heads[rows].said_at))
            yield heads.pop(rows)
            if following := next(rows, None):
                heads[rows] = following

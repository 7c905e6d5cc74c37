"""What an export holds: habits, forbidden lines and deletions, in an order that makes a change a one-line diff."""

from collections.abc import Collection
from functools import cache

from dangbu.memory.corrections import select
from dangbu.memory.sharing.lines import Deletion, deletion_line, record_line
from dangbu.memory.sharing.places import label_of
from dangbu.memory.store import Store

_DELETIONS = "SELECT project, id, group_concat(fingerprint), max(forgotten_at) FROM tombstones GROUP BY project, id"


def export_lines(store: Store, projects: Collection[str] | None, *, with_context: bool) -> list[str]:
    """Those of these projects, or with None of all. A retired habit is among them, so that it retires elsewhere too."""
    label, lines = cache(label_of), []
    for one in select(store, "WHERE kind IN ('forbidden', 'standing')"):
        if projects is None or one.project in projects:
            line = record_line(label(one.project), one, with_context=with_context)
            lines.append((label(one.project), one.id, line))
    for project, record_id, marks, forgotten_at in store.execute(_DELETIONS):
        if projects is None or project in projects:
            line = deletion_line(Deletion(label(project), record_id, marks.split(","), forgotten_at))
            lines.append((label(project), record_id, line))
    return [line for _, _, line in sorted(lines)]

"""A record's guards as they were compiled, for a hook or a long list, which cannot afford the compiler."""

from __future__ import annotations

from dangbu.guards.guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.store.database import Store
    from dangbu.store.records import Record


def saved_guards(store: Store, record: Record) -> list[Guard]:
    rows = store.execute("SELECT spec FROM guards WHERE correction = ? ORDER BY number", (record.id,))
    return [Guard.from_json(spec) for (spec,) in rows]

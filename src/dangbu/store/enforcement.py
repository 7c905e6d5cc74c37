"""A record's guards: the tables `guards` and `guard_words`, in which a hook finds them by the words of a call.

Hooks import this module, so the compiler is imported where it is used.
"""

from __future__ import annotations

import time

from dangbu.guards.guard import Guard
from dangbu.home.locale import language_of, tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dangbu.store.database import Store
    from dangbu.store.records import Record

_MOST_WORDS = 500  # In one query; old versions of SQLite take 999 values.
_TRIGGERED = """
    SELECT number, spec, quote, id, said_at, corrections.kind = 'forbidden' OR enforcement = 'firm', level, file
    FROM guard_words CROSS JOIN guards ON number = guard CROSS JOIN corrections ON id = correction
    WHERE project IN (?, '') AND only_host IN (?, '') AND said_at <= ? AND word IN ({})"""
_OPENINGS = {
    "": ("Stops", "차단:"),
    "ask": ("Asks you before", "먼저 확인:"),
    "locked": ("Stops, whatever a message says,", "요청해도 차단:"),
    "habit": ("Stops, once a session,", "세션마다 한 번 차단:"),
}


class QuotedGuard:
    """A guard with the words that it came from, and what a hook needs to know of their record."""

    __slots__ = ("file", "firm", "guard", "id", "level", "line", "quote", "said_at")

    def __init__(
        self,
        guard: Guard,
        quote: str,
        id: str = "",
        said_at: float = 0,
        firm: bool = True,
        level: str = "",
        file: str = "",
    ) -> None:
        self.guard = guard
        self.quote = quote
        self.id = id
        self.said_at = said_at
        self.firm = bool(firm)
        self.level = level
        self.file = file
        self.line = 0  # Where it stands in its file now; see `hooks.adopted`.


def triggered(store: Store, words: Iterable[str], project: str, host: str) -> list[QuotedGuard]:
    """The guards in force that are filed under any of these words: firm ones first, then the latest."""
    listed, rows = list(words), {}
    for start in range(0, len(listed), _MOST_WORDS):
        batch = listed[start : start + _MOST_WORDS]
        query = _TRIGGERED.format(",".join("?" * len(batch)))
        rows.update({row[0]: row[1:] for row in store.execute(query, (project, host, time.time(), *batch))})
    found = [QuotedGuard(Guard.from_json(spec), *rest) for spec, *rest in rows.values()]
    return sorted(found, key=lambda one: (not one.firm, -one.said_at))


def has_guards(store: Store, record: Record) -> bool:
    return store.execute("SELECT 1 FROM guards WHERE correction = ?", (record.id,)).fetchone() is not None


def save_guards(store: Store, record: Record, guards: Iterable[Guard]) -> None:
    from dangbu.guards.indexing import triggers_of
    from dangbu.guards.lifting import cues_of

    store.execute("DELETE FROM guards WHERE correction = ?", (record.id,))
    for guard in guards:
        guard.cues = cues_of(guard, record.quote)
        insert = "INSERT INTO guards (correction, kind, spec) VALUES (?, ?, ?)"
        number = store.execute(insert, (record.id, guard.kind, guard.to_json())).lastrowid
        store.executemany("INSERT INTO guard_words VALUES (?, ?)", [(word, number) for word in triggers_of(guard)])


def guards_of(record: Record) -> list[Guard]:
    return possible_guards(record) if record.is_in_force and record.enforcement != "advice" else []


def possible_guards(record: Record) -> list[Guard]:
    """What its words can be checked as, whether or not it is in force."""
    from dangbu.guards.compiler import compile_line
    from dangbu.guards.globs import Place
    from dangbu.guards.habits import compile_habit
    from dangbu.guards.stated import stated_guards

    if record.stated:
        return stated_guards(record.stated)
    if record.kind == "forbidden":
        return compile_line(record.quote)
    return compile_habit(record.quote, record.tool_call, Place(record.project))


def load_grammars(quotes: Iterable[str]) -> None:
    """The first quote in each language loads a grammar. Do that before a transaction, so that no writer waits."""
    from dangbu.guards.compiler import compile_line

    for quote in {language_of(quote): quote for quote in quotes}.values():
        compile_line(quote)


def describe_guards(record: Record) -> list[str]:
    """What it stops and how firmly, a guard a line; or why it stops nothing."""
    from dangbu.guards.wording import describe

    if not record.is_in_force:
        return []
    opening = tr(*_OPENINGS[record.level if record.is_firm else "habit"])
    lines = [f"{opening} {describe(guard)}" for guard in guards_of(record)]
    return list(dict.fromkeys(lines)) or [_why_only_advice(record)]


def _why_only_advice(record: Record) -> str:
    from dangbu.guards.compiler import LONGEST_RULE

    if record.enforcement == "advice":
        return tr("Advice only, as you chose.", "선택하신 대로 권고만 합니다.")
    if len(record.quote) > LONGEST_RULE:
        english = f"Advice only: over {LONGEST_RULE:,} characters are not read as a rule. Give one rule a line."
        korean = f"권고만 합니다. {LONGEST_RULE:,}자가 넘으면 규칙으로 읽지 않습니다. 한 줄에 하나씩 적으세요."
        return tr(english, korean)
    english = "Advice only: the agent is told, but nothing in it can be checked."
    return tr(english, "권고만 합니다. 에이전트에게 전달하지만 검사할 수 있는 내용이 없습니다.")


def saved_guards(store: Store, record: Record) -> list[Guard]:
    """As they were compiled, for a hook or a long list, which cannot afford the compiler."""
    rows = store.execute("SELECT spec FROM guards WHERE correction = ? ORDER BY number", (record.id,))
    return [Guard.from_json(spec) for (spec,) in rows]

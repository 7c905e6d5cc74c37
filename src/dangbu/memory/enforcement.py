"""Guards in the store: compiled when a line is written, and found by a call's words when a hook asks."""

from __future__ import annotations

import time

from dangbu import __version__
from dangbu.home.locale import tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    from dangbu.guards.guard import Guard
    from dangbu.memory.corrections import Correction
    from dangbu.memory.store import Store

_COMPILED_BY = "guards.compiledBy"
_MOST_WORDS = 500  # In one query; old versions of SQLite take 999 values.
_TRIGGERED = """
    SELECT number, spec, id, quote, said_at, corrections.kind = 'forbidden' OR enforcement = 'firm'
    FROM guard_words CROSS JOIN guards ON number = guard CROSS JOIN corrections ON id = correction
    WHERE project IN (?, '') AND only_host IN (?, '') AND said_at <= ? AND word IN ({})"""


class Guarded:
    """A guard with the words that it came from. One that is not `firm` is a guess, and gives way to a retry."""

    __slots__ = ("firm", "guard", "id", "quote", "said_at")

    def __init__(self, guard: Guard, id: str, quote: str, said_at: float, firm: bool) -> None:
        self.guard = guard
        self.id = id
        self.quote = quote
        self.said_at = said_at
        self.firm = bool(firm)


def triggered(store: Store, words: Iterable[str], project: str, host: str) -> list[Guarded]:
    """The guards in force that are filed under any of these words: firm ones first, then the latest."""
    listed, rows = list(words), {}
    for start in range(0, len(listed), _MOST_WORDS):
        batch = listed[start : start + _MOST_WORDS]
        query = _TRIGGERED.format(",".join("?" * len(batch)))
        rows.update({row[0]: row[1:] for row in store.execute(query, (project, host, time.time(), *batch))})
    if not rows:
        return []
    from dangbu.guards.guard import Guard

    found = [Guarded(Guard.from_json(spec), *rest) for spec, *rest in rows.values()]
    return sorted(found, key=lambda one: (not one.firm, -one.said_at))


def index(store: Store, correction: Correction) -> None:
    """Part of every write of a correction."""
    refresh(store)
    _file_guards(store, correction)


def refresh(store: Store) -> None:
    """Compile everything again after an upgrade. Until then, hooks go on with what the last version compiled."""
    if store.preference("", _COMPILED_BY) == __version__:
        return
    from dangbu.memory.corrections import select

    with store.transaction():
        store.prefer("", _COMPILED_BY, __version__)
        for correction in select(store, "WHERE kind IN ('forbidden', 'standing')"):
            _file_guards(store, correction)


def compiled(correction: Correction) -> list[Guard]:
    """What its words can be checked as, whether or not it is in force."""
    from dangbu.guards.compiler import compile_line, stated_guards
    from dangbu.guards.evidence import compile_habit
    from dangbu.guards.globs import Place

    if correction.stated:
        return stated_guards(correction.stated)
    if correction.kind == "forbidden":
        return compile_line(correction.quote)
    return compile_habit(correction.quote, correction.tool_call, Place(correction.project))


def guards_of(correction: Correction) -> list[Guard]:
    return compiled(correction) if _is_in_force(correction) and correction.enforcement != "advice" else []


def describe(correction: Correction) -> list[str]:
    """What it stops and how firmly, a guard a line; or why it stops nothing."""
    from dangbu.guards.wording import describe as describe_guard
    from dangbu.home.locale import tr

    if not _is_in_force(correction):
        return []
    is_firm = correction.kind == "forbidden" or correction.enforcement == "firm"
    opening = tr("Stops", "차단:") if is_firm else tr("Stops, once a session,", "세션마다 한 번 차단:")
    lines = [f"{opening} {describe_guard(guard)}" for guard in guards_of(correction)]
    return list(dict.fromkeys(lines)) or [_why_only_advice(correction)]


def _why_only_advice(correction: Correction) -> str:
    from dangbu.guards.compiler import LONGEST_RULE
    from dangbu.home.locale import tr

    if correction.enforcement == "advice":
        return tr("Advice only, as you chose.", "선택하신 대로 권고만 합니다.")
    if len(correction.quote) > LONGEST_RULE:
        english = f"Advice only: over {LONGEST_RULE:,} characters are not read as a rule. Give one rule a line."
        return tr(
            english, f"권고만 합니다. {LONGEST_RULE:,}자가 넘으면 규칙으로 읽지 않습니다. 한 줄에 하나씩 적으세요."
        )
    english = "Advice only: the agent is told, but nothing in it can be checked."
    return tr(english, "권고만 합니다. 에이전트에게 전달하지만 검사할 수 있는 내용이 없습니다.")


def set_level(store: Store, record_id: str, level: Literal["firm", "advice"]) -> Correction:
    """To make a candidate firm is to confirm it as a habit."""
    from dangbu.home.errors import DangbuError
    from dangbu.home.locale import tr
    from dangbu.memory import keeping
    from dangbu.memory.corrections import find

    correction = find(store, record_id)
    if level == "advice":
        return keeping.revise(store, correction, enforcement=level)
    if not compiled(correction):
        english = "Nothing in these words can be checked. Say what to stop: dangbu forbid TEXT --command 'COMMAND'"
        korean = "검사할 수 있는 내용이 없습니다. 막을 대상을 지정하세요: dangbu forbid 내용 --command '명령'"
        raise DangbuError(tr(english, korean))
    kind = "forbidden" if correction.kind == "forbidden" else "standing"
    return keeping.revise(store, correction, enforcement=level, kind=kind, **keeping.IN_FORCE)


class Stop:
    """`outcome` is `denied`, `bounced` or `sent back`."""

    def __init__(self, at: float, correction: str, host: str, outcome: str, subject: str) -> None:
        self.at = at
        self.correction = correction
        self.host = host
        self.outcome = outcome
        self.subject = subject

    @property
    def label(self) -> str:
        return tr(self.outcome, {"denied": "차단", "bounced": "한 번 막음", "sent back": "되돌려 보냄"}[self.outcome])


def stops(store: Store, *, correction: str | None = None, project: str | None = None) -> list[Stop]:
    """What was stopped by one correction, or in one project: the latest first."""
    from dangbu.memory.tally import file_notes

    file_notes(store)
    query = """
        SELECT at, correction, host, outcome, subject FROM stops
        WHERE coalesce(correction = ?, 1) AND coalesce(project = ?, 1) ORDER BY at DESC"""
    return [Stop(*row) for row in store.execute(query, (correction, project))]


def _is_in_force(correction: Correction) -> bool:
    """Candidates, one-offs and unconfirmed imports guard nothing."""
    return correction.kind in ("forbidden", "standing") and correction.state == "active"


def _file_guards(store: Store, correction: Correction) -> None:
    from dangbu.guards.indexing import cues_of, triggers_of

    store.execute("DELETE FROM guards WHERE correction = ?", (correction.id,))
    for guard in guards_of(correction):
        guard.cues = cues_of(guard, correction.quote)
        insert = "INSERT INTO guards (correction, kind, spec) VALUES (?, ?, ?)"
        number = store.execute(insert, (correction.id, guard.kind, guard.to_json())).lastrowid
        store.executemany("INSERT INTO guard_words VALUES (?, ?)", [(word, number) for word in triggers_of(guard)])

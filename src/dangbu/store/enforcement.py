"""A record's guards: the tables `guards` and `guard_words`, in which a hook finds them by the words of a call.

Hooks import this module, so the compiler is imported where it is used.
"""

from __future__ import annotations

import json
import time

from dangbu.guards.guard import Guard
from dangbu.home.locale import language_of, tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Literal

    from dangbu.guards.stated import Check
    from dangbu.store.database import Store
    from dangbu.store.records import Record

    Standing = Literal["accepted", "proposed"]
    Keeping = Literal["offered", "kept"]

_MOST_WORDS = 500  # In one query; old versions of SQLite take 999 values.
_MOST_SPELLINGS = 2000  # Of one pattern, whose choices multiply.
_TRIGGERED = """
    SELECT number, spec, quote, id, said_at, corrections.kind = 'forbidden' OR enforcement = 'firm', level, file
    FROM guard_words CROSS JOIN guards ON number = guard CROSS JOIN corrections ON id = correction
    WHERE project IN (?, '') AND only_host IN (?, '') AND said_at <= ? AND word IN ({})"""
_OPENINGS = {
    "": ("Stops", "차단:"),
    "ask": ("Asks you before", "먼저 확인:"),
    "locked": ("Stops, whatever a message says,", "요청해도 차단:"),
    "habit": ("Stops, unless the agent retries,", "차단(같은 호출을 다시 하면 실행):"),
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

    if record.file:
        return [Guard.from_json(spec) for spec in json.loads(record.shown)]
    if (kept := earlier_guards(record, "kept")) is not None:
        return kept
    if record.stated:
        return stated_guards(json.loads(record.stated))
    if record.kind == "forbidden":
        return written_guards(record.checks, compile_line(record.quote))
    return written_guards(record.checks, compile_habit(record.quote, record.tool_call, Place(record.project)))


def written_guards(checks: str, worded: list[Guard], standing: Standing = "accepted") -> list[Guard]:
    """Those of a model's checks in place of the grammar's. A model that wrote none takes nothing away."""
    from dangbu.guards.stated import stated_guards

    written = [guard for check in checks_in(checks, standing) for guard in stated_guards(check)]
    # No check can say what these do.
    return written + [guard for guard in worded if not written or guard.kind in ("answer", "tool")]


def checks_in(checks: str, standing: Standing = "accepted") -> list[dict[str, list[str]]]:
    """Of the column `checks`. Those written in the background are `proposed`, and stop nothing."""
    return list(json.loads(checks or "{}").get(standing, []))


def checks_json(checks: Sequence[Check], standing: Standing = "accepted") -> str:
    """Never empty: that a model found nothing to check is an answer too."""
    return json.dumps({standing: checks} if checks else {}, ensure_ascii=False)


def earlier_guards(record: Record, standing: Keeping) -> list[Guard] | None:
    """What it stopped before an upgrade, if that is `offered` to the user, or was `kept` by them."""
    specs = json.loads(record.earlier or "{}").get(standing)
    return None if specs is None else [Guard(**spec) for spec in specs]


def earlier_json(guards: Iterable[Guard], standing: Keeping) -> str:
    specs = [{name: it for name, it in json.loads(guard.to_json()).items() if name != "cues"} for guard in guards]
    return json.dumps({standing: specs}, ensure_ascii=False)


def stop_the_same(guards: Iterable[Guard], others: Iterable[Guard]) -> bool:
    """However they are labelled, ordered, spelled or split into guards."""
    return _stopped_by(guards) == _stopped_by(others)


def _stopped_by(guards: Iterable[Guard]) -> set[object]:
    stopped: set[object] = set()
    for guard in guards:
        of_commands = guard.kind in ("command", "order")
        patterns, unless = (_spelled_out(it) if of_commands else it for it in (guard.patterns, guard.unless))
        rest = (guard.kind, guard.part, frozenset(unless), frozenset(guard.within))
        stopped |= {(pattern, scope, *rest) for pattern in patterns or [""] for scope in guard.scope or [""]}
    return stopped


def _spelled_out(patterns: list[str]) -> list[str]:
    """One command pattern for each choice of words, with its flags and conditions in order."""
    from itertools import islice, product

    from dangbu.guards.patterns import spellings

    spelled = []
    for terms in map(str.split, patterns):
        marked = sorted("|".join(sorted(term.split("|"))) for term in terms if term[0] in "!~@<")
        choices = (term.split("|") for term in terms if term[0] not in "!~@<")
        for program, *words in islice(product(*choices), _MOST_SPELLINGS):
            usual = [spellings(word, program, words[0])[0] for word in words]
            flags = sorted(word for word in usual if word[:1] == "-")
            spelled.append(" ".join([program, *(word for word in usual if word not in flags), *flags, *marked]))
    return spelled


def load_grammars(quotes: Iterable[str]) -> None:
    """The first quote in each language loads a grammar. Do that before a transaction, so that no writer waits."""
    from dangbu.guards.compiler import compile_line

    for quote in {language_of(quote): quote for quote in quotes}.values():
        compile_line(quote)


def describe_guards(record: Record, store: Store | None = None) -> list[str]:
    """What it stops and how firmly, a guard a line; or why it stops nothing.

    Give the store unless the record was just written: hooks go by what was saved, which an upgrade may have outdated.
    """
    from dangbu.guards.wording import describe

    if not record.is_in_force:
        return []
    opening = tr(*_OPENINGS[record.level if record.is_firm else "habit"])
    lines = [f"{opening} {describe(guard)}" for guard in (saved_guards(store, record) if store else guards_of(record))]
    return list(dict.fromkeys(lines)) or [_why_only_advice(record)]


def describe_offers(record: Record) -> list[str]:
    """What else it could stop, each with the command that chooses that."""
    lines, choose = [], f"`dangbu enforce {record.id} --as-"
    if (earlier := earlier_guards(record, "offered")) is not None:
        what = described(earlier)
        english = f"Before an upgrade it stopped {what}. To keep that: {choose}before`"
        lines.append(tr(english, f"업그레이드 전에 막던 것: {what}. 그대로 쓰려면 {choose}before`"))
    if proposed := written_guards(record.checks, [], "proposed"):
        what = described(proposed)
        english = f"The judge's model proposes that it stop {what}. To accept: {choose}proposed`"
        lines.append(tr(english, f"판정 모델이 막자고 제안한 것: {what}. 받아들이려면 {choose}proposed`"))
    return lines


def described(guards: Iterable[Guard], language: str | None = None) -> str:
    """All of them, in one phrase that can follow "stops"."""
    from dangbu.guards.wording import describe
    from dangbu.language.quoting import printable

    phrases = dict.fromkeys(printable(describe(guard, language)) for guard in guards)
    return "; ".join(phrases) or tr("nothing", "없음", language)


def _why_only_advice(record: Record) -> str:
    from dangbu.guards.compiler import LONGEST_RULE, why_advice

    if record.enforcement == "advice" or earlier_guards(record, "kept") == []:
        return tr("Advice only, as you chose.", "선택하신 대로 권고만 합니다.")
    if len(record.quote) > LONGEST_RULE:
        english = f"Advice only: over {LONGEST_RULE:,} characters are not read as a rule. Give one rule a line."
        korean = f"권고만 합니다. {LONGEST_RULE:,}자가 넘으면 규칙으로 읽지 않습니다. 한 줄에 하나씩 적으세요."
        return tr(english, korean)
    why = why_advice(record.quote)
    return tr(f"Advice only: the agent is told, but {why}", f"권고만 합니다. 에이전트에게 전달하지만 {why}")


def saved_guards(store: Store, record: Record) -> list[Guard]:
    """As they were compiled, for a hook or a long list, which cannot afford the compiler."""
    rows = store.execute("SELECT spec FROM guards WHERE correction = ? ORDER BY number", (record.id,))
    return [Guard.from_json(spec) for (spec,) in rows]

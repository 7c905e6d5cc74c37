"""Writing corrections. Every change goes through here, so that the search terms and the guards stay in step."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dangbu import __version__
from dangbu.calls.call import ToolCall
from dangbu.detection import traits
from dangbu.home.errors import DangbuError
from dangbu.home.locale import language_of, tr
from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact
from dangbu.memory import enforcement, relevance
from dangbu.memory.corrections import COLUMNS, KINDS, Correction, select
from dangbu.memory.store import Store

if TYPE_CHECKING:
    from dangbu.memory.corrections import Kind

LONGEST_QUOTE = 2000
_LONGEST_REQUEST = 300
_LONGEST_ARGUMENT = 1500
_MOST_ARGUMENTS = 12
_INDEXED_BY = "terms.indexedBy"
IN_FORCE = {"state": "active", "retired_at": 0, "retired_by": ""}  # For `revise`.


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where and when words were said, and what they answered. A `turn` is a message's `turn_key`."""

    project: str
    said_at: float = field(default_factory=time.time)
    host: str = ""
    session: str = ""
    ref: str = ""
    turn: str = ""
    request: str = ""
    request_turn: str = ""
    call: str = ""  # From `call_json`.
    unattended: bool = False


def state(store: Store, text: str, kind: Kind, project: str) -> Correction:
    """The user's own `remember` or `forbid`. It outranks an earlier `forget` or reversal of the same words."""
    quote = checked_quote(text)
    with store.transaction():
        mark = fingerprint(quote)
        store.execute("DELETE FROM tombstones WHERE fingerprint = ? AND project IN (?, '')", (mark, project))
        known = same_words(store, quote, project)
        # To forbid something in one project must not forbid it in all.
        if known and (known.project == project or kind != "forbidden" or known.kind == "forbidden"):
            strongest = "forbidden" if "forbidden" in (kind, known.kind) else kind
            stated = revise(store, _redated(store, known, time.time()), kind=strongest, source="user", **IN_FORCE)
        else:
            stated = add(store, quote, kind, Provenance(project), source="user")
        absorb_copies(store, stated)
    return stated


def add(store: Store, quote: str, kind: Kind, said: Provenance, **columns: object) -> Correction:
    """A new record, whatever is there already. `columns` overrides any of its fields."""
    quote = checked_quote(quote)
    values: dict[str, object] = {
        **dict.fromkeys(COLUMNS, ""),
        **{
            name: getattr(said, name)
            for name in ("project", "said_at", "host", "session", "ref", "request_turn", "call")
        },
        **_traits(quote),
        "id": os.urandom(5).hex(),
        "kind": kind,
        "state": "active",
        "source": "detector",
        "times": 1,
        "reviewed_at": 0,
        "synced_at": 0,
        "retired_at": 0,
        "last_said_at": said.said_at,
        "learned_at": time.time(),
        "changed_at": time.time(),
        "request": short_request(said.request),
        **columns,
    }
    correction = Correction(values[name] for name in COLUMNS)
    with store.transaction():
        insert = f"INSERT INTO corrections ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"
        store.execute(insert, [values[name] for name in COLUMNS])
        _sight(store, correction, quote, said)
        derive(store, correction)
    return correction


def revise(store: Store, correction: Correction, **columns: object) -> Correction:
    """Change some fields of a record, for instance `kind`, `state`, `quote`, `project` or `enforcement`."""
    if "quote" in columns:
        columns = _traits(checked_quote(str(columns["quote"]))) | {k: v for k, v in columns.items() if k != "quote"}
    if correction.kind in ("candidate", "task") and columns.get("kind") in ("standing", "forbidden"):
        columns["learned_at"] = time.time()
    columns = {"changed_at": time.time()} | columns
    revised = Correction(columns.get(name, getattr(correction, name)) for name in COLUMNS)
    with store.transaction():
        names = [name for name in COLUMNS if name in columns]
        update = f"UPDATE corrections SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?"
        if store.execute(update, [*(columns[name] for name in names), correction.id]).rowcount:
            derive(store, revised)
    return revised


def repeat(store: Store, correction: Correction, quote: str, said: Provenance) -> Correction:
    """Note that a correction was said again. Its strength is the number of sessions in which it was."""
    with store.transaction():
        # The same message may arrive by two routes, such as an import and its transcript.
        query = "SELECT 1 FROM sightings WHERE correction = ? AND abs(said_at - ?) < 1 AND '' IN (ref, ?)"
        if not store.execute(query, (correction.id, said.said_at, said.ref)).fetchone():
            _sight(store, correction, checked_quote(quote), said)
        return recount(store, _redated(store, correction, said.said_at))


def unreverse(store: Store, correction: Correction) -> Correction:
    """As if the words that reversed it had not been said. An imported line stays unconfirmed."""
    kept = {"state": "unconfirmed"} if correction.state == "unconfirmed" else {}
    return revise(store, correction, **IN_FORCE | kept)


def absorb_copies(store: Store, correction: Correction) -> None:
    """Other records of the same words become this one's sightings, unless they are stronger."""
    same = "WHERE fingerprint = ?1 AND id != ?2 AND ?3 IN ('', project) AND kind != 'task'"
    with store.transaction():
        copies = select(store, same, (correction.fingerprint, correction.id, correction.project))
        for copy in (one for one in copies if _covers(correction, one)):
            for table in ("sightings", "stops"):
                store.execute(
                    f"UPDATE OR IGNORE {table} SET correction = ? WHERE correction = ?", (correction.id, copy.id)
                )
            store.execute("DELETE FROM corrections WHERE id = ?", (copy.id,))
            recount(store, correction)


def recount(store: Store, correction: Correction) -> Correction:
    query = "SELECT count(DISTINCT session), max(said_at) FROM sightings WHERE correction = ?"
    correction.times, correction.last_said_at = store.execute(query, (correction.id,)).fetchone()
    correction.changed_at = time.time()
    store.execute(
        "UPDATE corrections SET times = ?, last_said_at = ?, changed_at = ? WHERE id = ?",
        (correction.times, correction.last_said_at, correction.changed_at, correction.id),
    )
    return correction


def derive(store: Store, correction: Correction) -> None:
    """Rebuild what hooks read instead of parsing the quote."""
    refresh(store)
    relevance.index(store, correction)
    enforcement.index(store, correction)


def warm_up(quotes: Iterable[str]) -> None:
    """The first quote in each language loads a grammar. Do that before a transaction, so that no writer waits."""
    from dangbu.guards.compiler import compile_line

    for quote in {language_of(quote): quote for quote in quotes}.values():
        compile_line(quote[:LONGEST_QUOTE])


def refresh(store: Store) -> None:
    """Derive everything again after an upgrade, which may have changed the vocabulary or what can be guarded."""
    enforcement.refresh(store)
    if store.preference("", _INDEXED_BY) != __version__:
        with store.transaction():
            store.prefer("", _INDEXED_BY, __version__)
            for correction in select(store, ""):
                relevance.index(store, correction)


def same_words(store: Store, quote: str, project: str) -> Correction | None:
    """The record of these very words in this project or everywhere; one in force before one that was retired."""
    clauses = (
        "WHERE fingerprint = ? AND +project IN (?, '') AND kind != 'task' ORDER BY state = 'retired', project = ''"
    )
    return next(iter(select(store, clauses, (fingerprint(quote), project))), None)


def checked_quote(text: str) -> str:
    quote = redact(clean(text)).strip()
    if not quote:
        english = 'There is nothing to keep. Give the words, as in: dangbu remember "use pnpm, not npm"'
        raise DangbuError(tr(english, '기억할 내용이 없습니다. 예: dangbu remember "npm 말고 pnpm 써"'))
    if len(quote) > LONGEST_QUOTE:
        english = f"That is {len(quote):,} characters; a line may have {LONGEST_QUOTE:,}. Split it into single rules."
        korean = f"{len(quote):,}자입니다. 한 줄은 {LONGEST_QUOTE:,}자까지이니 규칙 하나씩 나눠 주세요."
        raise DangbuError(tr(english, korean))
    return quote


def short_request(text: str) -> str:
    return shorten(one_line(redact(clean(text[: 20 * _LONGEST_REQUEST]))), _LONGEST_REQUEST)


def fingerprint(quote: str) -> str:
    """The same for the same words, whatever their case, spacing and closing punctuation. It does not reveal them."""
    return _digest(bare_words(redact(clean(quote))))


def bare_words(quote: str) -> str:
    return "".join(quote.casefold().replace("’", "'").split()).rstrip(".!,~…。")


def turn_key(*identity: str) -> str:
    """A message's name in the store, from which its text cannot be read."""
    return _digest("\n".join(identity))


def call_json(call: ToolCall | None) -> str:
    """A call as it is stored: redacted, with long arguments cut."""
    if call is None:
        return ""
    return json.dumps({"name": clean(call.name), "arguments": _trimmed(dict(call.arguments))}, ensure_ascii=False)


def _covers(correction: Correction, copy: Correction) -> bool:
    return (
        KINDS.index(correction.kind) <= KINDS.index(copy.kind)
        and correction.state in ("active", copy.state)
        and copy.enforcement in ("", correction.enforcement)
        and copy.stated in ("", correction.stated)
    )


def _redated(store: Store, correction: Correction, said_at: float) -> Correction:
    """Words that a wrong clock dated after now are never quoted. Said again, they count from then."""
    if not said_at <= (now := time.time()) < correction.said_at:
        return correction
    query = "UPDATE sightings SET said_at = ? WHERE correction = ? AND said_at > ?"
    store.execute(query, (said_at, correction.id, now))
    return revise(store, correction, said_at=said_at, last_said_at=said_at)


def _trimmed(value: object, depth: int = 0) -> object:
    if isinstance(value, str):
        return redact(clean(value[: 4 * _LONGEST_ARGUMENT]))[:_LONGEST_ARGUMENT]
    if isinstance(value, dict | list) and depth > 2:
        return None
    if isinstance(value, dict):
        members = list(value.items())[:_MOST_ARGUMENTS]
        return {clean(str(key)): _trimmed(_hidden_if_secret(key, item), depth + 1) for key, item in members}
    if isinstance(value, list):
        return [_trimmed(item, depth + 1) for item in value[:_MOST_ARGUMENTS]]
    return value


def _hidden_if_secret(key: object, value: object) -> object:
    """A value such as that of `password` is known for a secret only by its name."""
    if isinstance(value, str) and len(value) < _LONGEST_ARGUMENT:
        return redact(f'{key}: "{value}"').removeprefix(f'{key}: "').removesuffix('"')
    return value


def _traits(quote: str) -> dict[str, object]:
    return {
        "quote": quote,
        "fingerprint": fingerprint(quote),
        "category": traits.category(quote),
        "about_role": traits.is_about_role(quote),
        "needs_request": traits.leans_on_context(quote),
    }


def _sight(store: Store, correction: Correction, quote: str, said: Provenance) -> None:
    where = (said.said_at, said.project, said.host, said.session, said.ref, said.unattended)
    store.execute(
        "INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (correction.id, said.turn, quote, fingerprint(quote), *where),
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]

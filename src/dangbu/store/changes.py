"""Every way in which a record comes to be, or changes. To erase one, see `forgetting`.

Hooks never read a quote as a sentence: they use the guards and search terms that were derived from it. So an operation
that bears on those ends in `reindex`, in the same transaction. One that only annotates a record does not.
"""

from __future__ import annotations

import os
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dangbu import __version__
from dangbu.detection import traits
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import one_line
from dangbu.store.database import Store
from dangbu.store.enforcement import (
    checks_in,
    checks_json,
    described,
    earlier_guards,
    earlier_json,
    guards_of,
    possible_guards,
    save_guards,
    saved_guards,
    stop_the_same,
)
from dangbu.store.quotes import checked_quote, fingerprint, fingerprints, short_line
from dangbu.store.records import ADDED_BY_SHARING, COLUMNS, EVERYWHERE, KINDS, Record, same_words, select
from dangbu.store.search import save_terms

if TYPE_CHECKING:
    from dangbu.store.records import Kind, State

_DERIVED_BY = ("guards.compiledBy", "terms.indexedBy")
_UNTOLD = "guards.untold."  # And `host` or `terminal`: the ids of the records that an upgrade changed.
_IN_FORCE = {"state": "active", "retired_at": 0, "retired_by": ""}


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where and when words were said, and what they answered. A `turn` is the id of a message, a `short_hash`."""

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
    provider: str = ""  # Where the host sent them, and the model that read them there.
    model: str = ""
    route: str = ""  # From `route_here`, if a hook of their session brought them in.


# Saying something.


def remember(store: Store, text: str, project: str) -> Record:
    return _declare(store, text, "standing", project)


def forbid(store: Store, text: str, project: str) -> Record:
    return _declare(store, text, "forbidden", project)


def add(store: Store, quote: str, kind: Kind, said: Provenance, source: str = "detector", **columns: object) -> Record:
    """A new record, whatever is there already. `columns` are those that an imported line brings."""
    quote, now = checked_quote(quote), time.time()
    values: dict[str, object] = dict.fromkeys(COLUMNS, "") | _of_words(quote)
    values |= {name: getattr(said, name) for name in ("project", "said_at", "host", "session", "ref", "request_turn")}
    values |= {"id": os.urandom(5).hex(), "kind": kind, "source": source, "times": 1, **_IN_FORCE}
    values |= {"last_said_at": said.said_at, "learned_at": now, "changed_at": now, "reviewed_at": 0, "synced_at": 0}
    values |= {"request": short_line(said.request), "call": said.call, **columns}
    record = Record(row := [values[name] for name in COLUMNS])
    with store.transaction():
        reindex_after_upgrade(store)
        store.execute(f"INSERT INTO corrections ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})", row)
        _add_sighting(store, record, quote, said)
        return reindex(store, record)


def repeat(store: Store, record: Record, quote: str, said: Provenance) -> Record:
    """Note that it was said again."""
    with store.transaction():
        # The same message may arrive by two routes, such as an import and its transcript.
        query = "SELECT 1 FROM sightings WHERE correction = ? AND abs(said_at - ?) < 1 AND '' IN (ref, ?)"
        if not store.execute(query, (record.id, said.said_at, said.ref)).fetchone():
            _add_sighting(store, record, checked_quote(quote), said)
        return _recount(store, _redate(store, record, said.said_at))


def drop_sighting(store: Store, record: Record, turn: str) -> Record:
    """As if it had not been said in this turn. It must have been said in another."""
    store.execute("DELETE FROM sightings WHERE correction = ? AND turn = ?", (record.id, turn))
    return _recount(store, record)


def delete(store: Store, record: Record) -> None:
    """Unlike a record that is forgotten, it can be learned again."""
    store.execute("DELETE FROM corrections WHERE id = ?", (record.id,))


# Whether it holds.


def confirm(store: Store, record: Record) -> Record:
    """Put it in force, as a habit unless it is a forbidden line."""
    return _change(store, record, kind="forbidden" if record.kind == "forbidden" else "standing", **_IN_FORCE)


def retire(store: Store, record: Record, reversal: str, said_at: float) -> Record:
    return _change(store, record, state="retired", retired_by=short_line(reversal), retired_at=said_at)


def dispute(store: Store, record: Record, reversal: str, said_at: float) -> Record:
    """Leave it in force, and keep the words that went against it for `review`."""
    return _annotate(store, record, retired_by=short_line(reversal), retired_at=said_at)


def restore(store: Store, record: Record) -> Record:
    """As if it had not been retired or disputed. An imported line stays unconfirmed."""
    return _change(store, record, state="active" if record.state == "retired" else record.state, retired_by="")


def set_state(store: Store, record: Record, state: State) -> Record:
    return _change(store, record, state=state)


def set_kind(store: Store, record: Record, kind: Kind) -> Record:
    return _change(store, record, kind=kind)


def vouch(store: Store, record: Record, kind: Kind, source: str) -> Record:
    """It is of this kind, on the word of the detector, the judge or the agent."""
    return _change(store, record, kind=kind, source=source)


# Where it holds, and in which words.


def move(store: Store, record: Record, project: str) -> Record:
    """To another project, or EVERYWHERE."""
    with store.transaction():
        return merge_copies(store, _change(store, record, project=project))


def limit_to_host(store: Store, record: Record, host: str) -> Record:
    """With no host, it holds in all."""
    return _change(store, record, only_host=host)


def reword(store: Store, record: Record, words: str) -> Record:
    """The old words leave it, but saying them again still counts as a repeat."""
    with store.transaction():
        reworded = _change(store, record, source="user", **_of_words(checked_quote(words)))
        store.execute("UPDATE sightings SET quote = ? WHERE correction = ?", (reworded.quote, record.id))
    return reworded


def overwrite(store: Store, record: Record, **columns: object) -> Record:
    """Give it the values of another version of itself, such as a line of an export."""
    if "quote" in columns:
        columns = _of_words(checked_quote(str(columns.pop("quote")))) | columns
    return _change(store, record, **columns)


def merge_copies(store: Store, record: Record) -> Record:
    """Other records of the same words become this one's sightings, unless they are stronger."""
    same = "WHERE fingerprint = ? AND id != ? AND ? IN ('', project) AND kind != 'task'"
    same += f" AND ? NOT IN ({ADDED_BY_SHARING})"  # Such a one goes again, and would take the others with it.
    with store.transaction():
        for copy in select(store, same, record.fingerprint, record.id, record.project, record.id):
            if _covers(record, copy):
                for table in ("sightings", "stops"):
                    update = f"UPDATE OR IGNORE {table} SET correction = ? WHERE correction = ?"
                    store.execute(update, (record.id, copy.id))
                repoint = "UPDATE negative_lines SET correction = ?, added = 0 WHERE correction = ?"
                store.execute(repoint, (record.id, copy.id))
                delete(store, copy)
                record = _recount(store, record)
    return record


def mark_as_users(store: Store, record: Record) -> Record:
    """The user has edited it, so no import, undo or untick may take it from them."""
    _keep_when_unshared(store, record)
    return _annotate(store, record, source="user")


def mark_reviewed(store: Store, record: Record) -> Record:
    """The user has seen what speaks against it so far, so `review` does not ask again."""
    return _annotate(store, record, reviewed_at=time.time())


def categorize(store: Store, record: Record, category: str) -> Record:
    return _annotate(store, record, category=category, changed_at=time.time())


# What it stops.


def enforce(store: Store, record: Record, level: str | None = None) -> Record:
    """Make it firm, which also confirms it. With no `level`, it keeps its own."""
    if not possible_guards(record):
        english = "Nothing in these words can be checked. Say what to stop: dangbu forbid TEXT --command 'COMMAND'"
        korean = "검사할 수 있는 내용이 없습니다. 막을 대상을 지정하세요: dangbu forbid 내용 --command '명령'"
        raise DangbuError(tr(english, korean))
    with store.transaction():
        reindex_after_upgrade(store)
        level = record.level if level is None else level
        return confirm(store, _annotate(store, record, enforcement="firm", level=level))


def relax(store: Store, record: Record) -> Record:
    return _change(store, record, enforcement="advice")


def set_stated_guards(store: Store, record: Record, stated: str, level: str | None = None) -> Record:
    """Have it stop exactly this, or with nothing stated what it did before. It is no longer relaxed."""
    level = record.level if level is None else level
    replaced = {"stated": stated, "earlier": ""} if stated else {}
    return _change(store, record, enforcement="", level=level, **replaced)


def set_checks(store: Store, record: Record, checks: str) -> Record:
    """What a model wrote for these words. It may have taken minutes, in which they were changed or forgotten."""
    with store.transaction():
        for current in select(store, "WHERE id = ? AND quote = ?", record.id, record.quote):
            return (_change if checks_in(checks) else _annotate)(store, current, checks=checks)
    return record


def choose_guards(store: Store, record: Record, source: str) -> Record:
    """Have it stop what it did before an upgrade, what a model proposed, or what the grammar reads in its words.

    What it had from an upgrade or a model stays on offer. It is no longer relaxed.
    """
    earlier = earlier_guards(record, "kept" if earlier_guards(record, "offered") is None else "offered")
    written = checks_in(record.checks) or checks_in(record.checks, "proposed")
    if record.file:
        english = "An adopted line has the check that you accepted. To read it anew: dangbu adopt"
        raise DangbuError(tr(english, "지침 파일의 줄에는 수락한 검사를 씁니다. 다시 읽으려면: dangbu adopt"))
    if source == "as-before" and earlier is None:
        raise DangbuError(tr("No upgrade has changed what it stops.", "업그레이드로 막는 내용이 바뀐 적이 없습니다."))
    if source == "as-proposed" and not written:
        english = "No model has proposed a check for it. See `dangbu judge`."
        raise DangbuError(tr(english, "모델이 제안한 검사가 없습니다. `dangbu judge`로 확인하세요."))
    columns = {"enforcement": record.enforcement.replace("advice", "")}
    if earlier is not None:
        columns["earlier"] = earlier_json(earlier, "kept" if source == "as-before" else "offered")
    if source != "as-before":
        columns |= {"stated": "", "checks": checks_json(written, "proposed" if source == "as-worded" else "accepted")}
    return _change(store, record, **columns)


# What is derived from it.


def reindex(store: Store, record: Record) -> Record:
    save_terms(store, record)
    save_guards(store, record, guards_of(record))
    return record


def is_upgraded(store: Store) -> bool:
    return all(store.preference(EVERYWHERE, name) == __version__ for name in _DERIVED_BY)


def reindex_after_upgrade(store: Store) -> None:
    """A release may read words differently. Until a writer comes by, hooks go on with what the last one derived.

    It comes before any other change, which would else be taken for the upgrade's doing.
    """
    if is_upgraded(store):
        return
    with store.transaction():
        for name in _DERIVED_BY:
            store.prefer(EVERYWHERE, name, __version__)
        changed = []
        for record in select(store, ""):
            before = saved_guards(store, record)
            reindex(store, record)
            now = saved_guards(store, record)
            # A change that cannot be put in words is only a better spelling.
            if not (record.file or stop_the_same(before, now) or described(before) == described(now)):
                changed.append(_annotate(store, record, earlier=earlier_json(before, "offered")).id)
        for where in ("host", "terminal") if changed else ():
            store.prefer(EVERYWHERE, _UNTOLD + where, " ".join(dict.fromkeys([*untold(store, where), *changed])))


def untold(store: Store, where: str) -> list[str]:
    """The ids of the records whose change by an upgrade has yet to be told in a `host`, or in the `terminal`."""
    return store.preference(EVERYWHERE, _UNTOLD + where).split()


def mark_told(store: Store, where: str) -> None:
    store.prefer(EVERYWHERE, _UNTOLD + where, "")


def _declare(store: Store, text: str, kind: Kind, project: str) -> Record:
    """The user's own command outranks an earlier `forget` or reversal of the same words."""
    quote, marks = checked_quote(text), fingerprints(text)
    with store.transaction():
        store.execute("DELETE FROM tombstones WHERE fingerprint IN (?, ?) AND project IN (?, '')", (*marks, project))
        if kind == "forbidden":
            for shared in select(store, "WHERE fingerprint IN (?, ?) AND project = ?", *marks, project):
                _keep_when_unshared(store, shared)
        known = same_words(store, marks, project)
        # To forbid something in one project must not forbid it in all.
        if known and (known.project == project or kind != "forbidden" or known.kind == "forbidden"):
            strongest = "forbidden" if "forbidden" in (kind, known.kind) else kind
            record = _change(store, _redate(store, known, time.time()), kind=strongest, source="user", **_IN_FORCE)
        else:
            record = add(store, quote, kind, Provenance(project), source="user")
        return merge_copies(store, record)


def _change(store: Store, record: Record, **columns: object) -> Record:
    if record.kind in ("candidate", "task") and columns.get("kind") in ("standing", "forbidden"):
        columns["learned_at"] = time.time()
    if columns.get("quote", record.quote) != record.quote:
        columns = {"checks": "", "earlier": ""} | columns  # They were for other words.
    with store.transaction():
        reindex_after_upgrade(store)
        changed = _annotate(store, record, **{"changed_at": time.time()} | columns)
        if changed.quote != record.quote:
            retype = "UPDATE negative_lines SET typed = ?, list = 0 WHERE correction = ?"
            store.execute(retype, (one_line(changed.quote), record.id))
        if (changed.project, changed.kind) != (record.project, record.kind):
            _keep_when_unshared(store, record)
        # Another process may have forgotten it since it was read.
        return reindex(store, changed) if select(store, "WHERE id = ?", record.id) else changed


def _keep_when_unshared(store: Store, record: Record) -> None:
    """If sharing the sidebar's negative prompt added it, it is the user's own from now on."""
    store.execute("UPDATE negative_lines SET added = 0 WHERE correction = ?", (record.id,))


def _annotate(store: Store, record: Record, **columns: object) -> Record:
    """Write the row and no more."""
    names = [name for name in COLUMNS if name in columns]
    update = f"UPDATE corrections SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?"
    store.execute(update, [*(columns[name] for name in names), record.id])
    return Record(columns.get(name, getattr(record, name)) for name in COLUMNS)


def _of_words(quote: str) -> dict[str, object]:
    return {
        "quote": quote,
        "fingerprint": fingerprint(quote),
        "category": traits.category(quote),
        "about_role": traits.is_about_role(quote),
        "needs_request": traits.leans_on_context(quote),
    }


def _add_sighting(store: Store, record: Record, quote: str, said: Provenance) -> None:
    where = (said.said_at, said.project, said.host, said.session, said.ref, said.unattended)
    insert = "INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    store.execute(insert, (record.id, said.turn, quote, fingerprint(quote), *where))


def _recount(store: Store, record: Record) -> Record:
    query = "SELECT count(DISTINCT session), max(said_at) FROM sightings WHERE correction = ?"
    times, last_said_at = store.execute(query, (record.id,)).fetchone()
    return _annotate(store, record, times=times, last_said_at=last_said_at, changed_at=time.time())


def _redate(store: Store, record: Record, said_at: float) -> Record:
    """Words that a wrong clock dated after now are never quoted. Said again, they count from then."""
    if not said_at <= (now := time.time()) < record.said_at:
        return record
    store.execute("UPDATE sightings SET said_at = ? WHERE correction = ? AND said_at > ?", (said_at, record.id, now))
    return _annotate(store, record, said_at=said_at, last_said_at=said_at)


def _covers(record: Record, copy: Record) -> bool:
    return (
        KINDS.index(record.kind) <= KINDS.index(copy.kind)
        and record.state in ("active", copy.state)
        and copy.enforcement in ("", record.enforcement)
        and copy.stated in ("", record.stated)
        and (copy.earlier == record.earlier or earlier_guards(copy, "kept") is None)
        and copy.level in ("", record.level)
    )

"""The sidebar's negative prompt: the table `negative_lines`.

Its text is kept here and nowhere else. While it is shared with coding agents each rule in it points at a forbidden
line, so forgetting that record takes the rule out of the text, and rewording it rewrites the text.

Sharing changes no record that was there before. It adds its own, and takes back only those.
"""

import time
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import partial

from dangbu.guards.compiler import worded_as_ban
from dangbu.live.session import erase_words
from dangbu.store import changes
from dangbu.store.database import Store
from dangbu.store.forgetting import Tombstone, add_tombstone
from dangbu.store.quotes import checked_quote, fingerprints, short_hash
from dangbu.store.records import ADDED_BY_SHARING, Record, select, sightings_of

_SHARED = "negative.shared"  # The name of a preference.
_COLUMNS = "typed, list, correction, added, withdrawn"


@dataclass(frozen=True)
class NegativeLine:
    """A line as it was typed, or one item of a line that lists words."""

    typed: str
    list: int = 0  # The items of one line have the same number, which is not 0.
    record: str | None = None
    added: bool = False  # The record is there only because this line is shared.
    withdrawn: bool = False  # It has left the text, and its record stays until the user has finished typing.


def lines_of(store: Store, project: str) -> list[NegativeLine]:
    rows = store.execute(f"SELECT {_COLUMNS} FROM negative_lines WHERE project = ? ORDER BY rowid", (project,))
    return [NegativeLine(*row) for row in rows]


def is_shared(store: Store, project: str) -> bool:
    return store.preference(project, _SHARED) == "true"


def is_added(store: Store, record: Record) -> bool:
    return bool(select(store, f"WHERE id = ? AND id IN ({ADDED_BY_SHARING})", record.id))


def reword(store: Store, record: Record, words: str) -> Record:
    """Any record. One that sharing added stays a line of the negative prompt, where "use npm" is no wish."""
    return changes.reword(store, record, worded_as_ban(words) if is_added(store, record) else words)


def save_lines(store: Store, project: str, lines: Iterable[NegativeLine], *, shared: bool) -> None:
    rows = [(project, time.time(), *astuple(line)) for line in lines]
    with store.transaction():
        store.execute("DELETE FROM negative_lines WHERE project = ?", (project,))
        insert = f"INSERT INTO negative_lines (project, saved_at, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)"
        store.executemany(insert, rows)
        store.prefer(project, _SHARED, "true" if shared else "false")


def record_for(store: Store, project: str, rule: str) -> tuple[Record, bool]:
    """The record that forbids it, and whether sharing added that: it does, unless the user's own is as strong."""
    quote = checked_quote(rule)
    same = "WHERE fingerprint IN (?, ?) AND project IN (?, '') AND kind = 'forbidden' AND state = 'active'"
    for record in select(store, f"{same} AND id IN ({ADDED_BY_SHARING})", *fingerprints(quote), project):
        if record.quote == quote:
            return record, True
    for record in select(store, f"{same} AND id NOT IN ({ADDED_BY_SHARING})", *fingerprints(quote), project):
        if record.enforcement != "advice" and not record.only_host:
            return record, False
    return changes.add(store, quote, "forbidden", changes.Provenance(project), source="user"), True


def take_back(store: Store, record: Record) -> None:
    """In a transaction, of a record that sharing added. What the user has since put into it is not sharing's."""
    if record.stated or record.level:
        return
    if any(sighting.turn for sighting in sightings_of(store, record)):
        # Said to an agent too, it was counted as a repeat, and would otherwise have been a record of its own.
        changes.vouch(store, changes.drop_sighting(store, record, ""), "candidate", "detector")
        return
    changes.delete(store, record)
    # By its id alone: an export carries the deletion, and no other record of these words is touched.
    add_tombstone(store, record.project, Tombstone(record.id, [short_hash(record.id)], time.time()))
    store.after_commit.append(partial(erase_words, [record.quote]))  # A running session's pin is made again.

"""Taking back what was learned: when the user says "don't remember that", and for `learn --undo`."""

from dangbu.store import changes, progress
from dangbu.store.database import Store
from dangbu.store.forgetting import forget
from dangbu.store.records import Record, sightings_of, with_ids

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.store.records import Kind

UNDO_REACH = 2  # "Don't remember that" may mean the message before last: the notice comes a message late.
_KIND_BEFORE_VERDICT: "dict[str, Kind | None]" = {
    "accepted": "candidate",
    "upheld": None,
    "demoted": "standing",
    "dismissed": "candidate",
}


def undo(store: Store, record: Record, change: str, *, unread_turn: str | None = None) -> Record:
    """Take back one of `decide`'s changes to a record.

    For "don't remember that", the words are forgotten for good. `learn --undo` gives the turn that made the change as
    `unread_turn`: the store is then as if that had not been read, and what the user has since said again or confirmed
    stays.
    """
    is_users = record.vouched_by == "user"
    if change in _KIND_BEFORE_VERDICT:
        kind = _KIND_BEFORE_VERDICT[change] or record.kind
        return record if is_users else changes.vouch(store, record, kind, "detector")
    if change == "enforced":
        return changes.set_stated_guards(store, record, "")
    if change == "widened":
        return record if is_users else changes.move(store, record, sightings_of(store, record)[0].project)
    if unread_turn is not None:
        if all(one.turn == unread_turn for one in sightings_of(store, record)):
            if not is_users:
                changes.delete(store, record)
            return record
        record = changes.drop_sighting(store, record, unread_turn)
    match change:
        case "retired" | "disputed":
            return changes.restore(store, record)
        case _ if unread_turn is None:
            forget(store, [record])
        case "revived":
            return changes.retire(store, record, "", record.last_said_at)
        case "confirmed":
            return changes.set_state(store, record, "unconfirmed")
        case "promoted" if not is_users:
            return changes.set_kind(store, record, "candidate")
    return record


def undo_last_run(store: Store) -> int:
    """The same transcripts can then be learned again. Returns how many records the run had touched."""
    with store.transaction():
        steps = progress.take_last_run(store)
        for change, record_id, turn in steps:
            for record in with_ids(store, [record_id]):
                undo(store, record, change, unread_turn=turn)
    return len({record_id for _, record_id, _ in steps})

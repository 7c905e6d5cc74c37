"""The journal of the last `dangbu learn` that changed something, from which `--undo` works."""

from collections.abc import Sequence

from dangbu.memory import keeping
from dangbu.memory.capture import Outcome
from dangbu.memory.corrections import with_ids
from dangbu.memory.store import Store


class Journal:
    def __init__(self, store: Store, *, enabled: bool) -> None:
        self.store = store
        self.enabled = enabled
        self.begun = False

    def record(self, outcomes: Sequence[Outcome]) -> None:
        if not self.enabled or not outcomes:
            return
        if not self.begun:
            self.store.execute("DELETE FROM last_run")
            self.begun = True
        rows = [(one.change, one.correction.id, one.said.turn) for one in outcomes]
        self.store.executemany("INSERT INTO last_run VALUES (?, ?, ?)", rows)

    def record_read(self, paths: Sequence[str]) -> None:
        if self.begun:
            self.store.executemany("INSERT INTO last_run VALUES ('read', ?, '')", [(path,) for path in paths])


def undo_last_run(store: Store) -> int:
    """Put back what the run changed, so that the same transcripts can be learned again; how many records it touched."""
    with store.transaction():
        steps = store.execute("SELECT action, subject, detail FROM last_run ORDER BY rowid DESC").fetchall()
        for action, subject, turn in steps:
            if action == "read":
                store.execute("DELETE FROM transcripts WHERE path = ?", (subject,))
            else:
                store.execute("DELETE FROM turns WHERE turn = ? AND NOT forgotten", (turn,))
                _undo(store, action, subject, turn)
        store.execute("DELETE FROM last_run")
    return len({subject for action, subject, _ in steps if action != "read"})


def _undo(store: Store, change: str, record_id: str, turn: str) -> None:
    """A record stays if the user has since made it their own, or said it again."""
    for correction in with_ids(store, [record_id]):
        others = store.execute("SELECT count(*) FROM sightings WHERE correction = ? AND turn != ?", (record_id, turn))
        is_adopted = correction.source == "user" or correction.reviewed_at or correction.enforcement
        if not others.fetchone()[0]:
            if not is_adopted:
                store.execute("DELETE FROM corrections WHERE id = ?", (record_id,))
            continue
        store.execute("DELETE FROM sightings WHERE correction = ? AND turn = ?", (record_id, turn))
        keeping.recount(store, correction)
        if change in ("retired", "disputed"):
            keeping.unreverse(store, correction)
        elif change == "revived":
            keeping.revise(store, correction, state="retired", retired_at=correction.last_said_at)
        elif change == "confirmed":
            keeping.revise(store, correction, state="unconfirmed")
        elif change == "promoted" and not is_adopted:
            keeping.revise(store, correction, kind="candidate")

"""What the store knows better than a summary can: which quotes of a session are habits, and which are not."""

from contextlib import suppress

from dangbu.home.errors import DangbuError
from dangbu.store import records
from dangbu.store.database import read_store


def rulings_of(session: str) -> dict[str, bool]:
    """By quote, whether it is in force, where the user, their agent or the judge has decided that.

    A store that cannot be read decides nothing.
    """
    rulings = {}
    with suppress(DangbuError):
        if session and (store := read_store()):
            with store:
                for said in records.sightings_in_session(store, session):
                    for record in records.with_ids(store, [said.record]):  # None if it has just been forgotten.
                        if record.vouched_by != "detector" or record.state == "retired":
                            rulings[record.quote if record.quote in said.quote else said.quote] = record.is_in_force
    return rulings

"""What the store knows better than a summary can: which quotes of a session are habits, and which are not."""

from contextlib import suppress

from dangbu.home.errors import DangbuError
from dangbu.store import records
from dangbu.store.database import read_store


def rulings_of(session: str) -> dict[str, bool]:
    """Only what the user, their agent or the judge has decided. A store that cannot be read decides nothing."""
    with suppress(DangbuError):
        if session and (store := read_store()):
            with store:
                said = records.sightings_in_session(store, session)
                known = {one.id: one for one in records.with_ids(store, (each.record for each in said))}
            decided = ((each, known[each.record]) for each in said)
            return {
                (one.quote if one.quote in each.quote else each.quote): one.is_in_force
                for each, one in decided
                if one.vouched_by != "detector" or one.state == "retired"
            }
    return {}

"""Reading another session for the agent, without the turns that the user paused or has forgotten."""

from dangbu.compaction.trim import drop_contents
from dangbu.live.pause import is_project_paused
from dangbu.recall.kept import read_or_kept
from dangbu.store.exclusions import PausedTurns, exclusions
from dangbu.store.quotes import short_hash
from dangbu.transcripts.session import Entry, Session, Trim


class Screen:
    """For any number of one project's sessions."""

    def __init__(self, project: str) -> None:
        self._project, self._excluded, self._is_paused = project, exclusions(), is_project_paused(project)

    def read(self, path: str, trim: Trim, *, inner: bool) -> Session:
        paused = PausedTurns(self._excluded, self._project)
        left_out: set[Entry] = set()
        is_forgotten = False

        def screen(entry: Entry) -> None:
            nonlocal is_forgotten
            is_typed = entry.origin == "human"
            # The rest of a forgotten message's turn goes with it, as it may repeat the words.
            if is_typed or (entry.sets_work and not is_forgotten):
                is_forgotten = short_hash(entry.timestamp, entry.text) in self._excluded.keys
            if paused.covers(entry.time or 0, starts_turn=is_typed) or is_forgotten or self._is_paused:
                left_out.add(entry)
                drop_contents(entry)
            else:
                trim(entry)

        session = read_or_kept(path, None, screen, inner=inner)
        session.entries = [entry for entry in session.entries if entry not in left_out]
        session.branch = [entry for entry in session.branch if entry not in left_out]
        return session

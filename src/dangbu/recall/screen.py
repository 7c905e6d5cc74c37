"""Reading another session for the agent, without the turns that the user paused or has forgotten."""

from dangbu.compaction.trim import drop_contents
from dangbu.live.pause import is_project_paused
from dangbu.recall.kept import read_or_kept
from dangbu.store.exclusions import exclusions
from dangbu.store.quotes import short_hash
from dangbu.transcripts.session import Entry, Session, Trim


def read_screened(path: str, project: str, trim: Trim, *, inner: bool) -> Session:
    excluded, is_paused = exclusions(), is_project_paused(project)
    left_out: set[Entry] = set()
    is_turn_out = False

    def screen(entry: Entry) -> None:
        nonlocal is_turn_out
        is_silenced = is_paused or bool(excluded.silences and excluded.is_silenced(project, entry.time or 0))
        if entry.origin == "human":
            is_turn_out = is_silenced or short_hash(entry.timestamp, entry.text) in excluded.keys
        if is_silenced or is_turn_out:
            left_out.add(entry)
            drop_contents(entry)
        else:
            trim(entry)

    session = read_or_kept(path, None, screen, inner=inner)
    session.entries = [entry for entry in session.entries if entry not in left_out]
    session.branch = [entry for entry in session.branch if entry not in left_out]
    return session

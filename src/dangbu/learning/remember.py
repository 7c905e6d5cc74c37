"""The agent's `remember` tool. It can point at what the user typed; it can never put words in their mouth."""

import os

from dangbu.detection.detect import Context, find_corrections
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import Host
from dangbu.home.text import clean, one_line
from dangbu.language.clauses import EDGES, can_be_habit, whole_clauses
from dangbu.language.pastes import segments
from dangbu.language.quoting import quoted, without_blocks
from dangbu.language.reversals import asks_to_forget, reverses
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentences
from dangbu.learning import notices
from dangbu.learning.decide import keep
from dangbu.learning.messages import without_orders
from dangbu.live.pause import is_learning
from dangbu.live.session import SessionState
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store
from dangbu.transcripts.reader import read_session

_SHORTEST_CLAUSE = 4


def remember_quote(host: Host, session: str, project: str, quote: str) -> str:
    """Keep a habit that the agent noticed. The reply and the errors are for the agent to read."""
    if not is_learning():
        raise DangbuError("The user has turned dangbu's learning off. Nothing was kept.")
    state = SessionState(host.name, session)
    prompts = state.prompts
    position, words = _typed_by_user(prompts, one_line(redact(clean(quote))).strip(EDGES))
    if any(asks_to_forget(later) for later in prompts[position:]):
        raise DangbuError("The user has since asked that it not be remembered. Nothing was kept.")
    if any(reverses(later, words) for later in prompts[position + 1 :]):
        raise DangbuError("The user has since taken that back. Nothing was kept.")
    if not can_be_habit(words):
        raise DangbuError(
            "That is a question or holds for this task only, so it is no lasting habit. Nothing was kept."
        )
    unattended = _is_unattended(host, state) and not load_config().flag("memory.trustUnattended", False)
    request = without_blocks(prompts[position - 1]) if position else ""
    request = without_orders(request, find_corrections(request, Context()))
    project = state.place[0] if state.place else project
    said = Provenance(project, host=host.name, session=session, request=request, unattended=unattended)
    with open_store() as store:
        decision = keep(store, words, "standing", said, source="agent")
        if decision is None:
            raise DangbuError("The user had dangbu forget these words. Nothing was kept.")
        notices.post(store, [decision])
    kept = decision.record
    if kept.kind == "candidate":
        return f"Kept {quoted(kept.quote)} for the user to confirm, as nobody attends this run ({kept.id})."
    done = "Already remembered" if decision.change == "repeated" else "Remembered"
    return f"{done} {quoted(kept.quote)} ({kept.id})."


def _typed_by_user(prompts: list[str], wanted: str) -> tuple[int, str]:
    """The latest prompt that has these words as whole clauses, and the words as they were typed there."""
    hint = ""
    for position in reversed(range(len(prompts) if len(wanted) >= _SHORTEST_CLAUSE else 0)):
        for segment in segments(without_blocks(prompts[position])):
            text = "" if segment.pasted else segment.text
            if wanted.casefold() not in one_line(text).casefold():
                continue
            if words := whole_clauses(text, wanted):
                return position, words
            holder = next((one for one in sentences(text) if wanted.casefold() in one_line(one).casefold()), "")
            hint = hint or (f" The user's whole sentence is {quoted(holder, 300)}." if holder else "")
    raise DangbuError(
        "Refused: `quote` must be a whole clause that the user typed in this session, copied exactly, "
        f"with its negation.{hint}"
    )


def _is_unattended(host: Host, state: SessionState) -> bool:
    if state.unattended or host.tells_unattended:
        return state.unattended
    return os.path.isfile(state.transcript) and read_session(state.transcript).unattended

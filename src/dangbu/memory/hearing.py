"""From a session to what its user said in it. Nothing here touches the store."""

import os
import time
from dataclasses import dataclass, field, replace

from dangbu.language.corrections.detect import Finding
from dangbu.language.pastes import typed_text
from dangbu.language.reversals import asks_to_forget
from dangbu.language.rules import Rules
from dangbu.memory.forgetting import UNDO_REACH
from dangbu.memory.keeping import LONGEST_QUOTE, Provenance, call_json, turn_key
from dangbu.memory.quoting import without_blocks
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Entry, Session
from dangbu.transcripts.turns import Turn, turns_of

_LONGEST_ANSWER = 600


@dataclass(slots=True)
class Heard:
    """One typed message."""

    said: Provenance
    text: str  # Without pastes, and not yet redacted.
    findings: list[Finding]
    answer: str = ""  # The end of the agent's last words before it.
    request_at: float = 0
    withdraws: list[str] = field(
        default_factory=list
    )  # For "don't remember that": the turns it may mean, nearest first.


def read_for_learning(path: str) -> Session:
    def trim(entry: Entry) -> None:
        if entry.role in ("tool_result", "bash"):
            entry.text = ""

    return read_session(path, trim=trim)


def hear(session: Session, project: str, rules: Rules, after_line: int = 0) -> list[Heard]:
    """The messages typed after a line of the transcript, on every branch."""
    undated = os.path.getmtime(session.path) if os.path.isfile(session.path) else time.time()
    heard: list[Heard] = []
    keys: list[str] = []
    requests: dict[str, tuple[str, float]] = {}
    for turn in turns_of(session.entries):
        entry = turn.entry
        # A fork copies a message with its time, under another session's id.
        key = turn_key(entry.timestamp or f"{session.id} {entry.ref}", entry.text)
        said_at = entry.time or undated
        if entry.line > after_line or not after_line:
            request_turn, request_at = requests.get(turn.request, ("", 0))
            said = Provenance(project, said_at, session.host, session.id or session.path, entry.ref, key)
            one = _heard(turn, replace(said, request_turn=request_turn, unattended=session.unattended), rules)
            one.request_at = request_at
            if asks_to_forget(entry.text):
                one.findings, one.withdraws = [], keys[: -1 - UNDO_REACH : -1]
            heard.append(one)
        keys.append(key)
        requests[entry.text] = (key, said_at)
    return heard


def _heard(turn: Turn, said: Provenance, rules: Rules) -> Heard:
    text = without_blocks(rules.without_notices(turn.entry.text))
    own_words = replace(turn, entry=replace(turn.entry, text=text))
    findings = [one for one in own_words.corrections() if len(one.quote) < LONGEST_QUOTE // 2] if text.strip() else []
    request = without_blocks(turn.request[:LONGEST_QUOTE])
    said = replace(said, request=request, call=call_json(turn.call) if findings else "")
    return Heard(said, typed_text(text)[:LONGEST_QUOTE], findings, _end_of(turn.answer))


def _end_of(answer: str) -> str:
    """From the start of a word: the second half of a secret would not be known for one."""
    return answer if len(answer) <= _LONGEST_ANSWER else "".join(answer[-_LONGEST_ANSWER:].split(maxsplit=1)[1:])

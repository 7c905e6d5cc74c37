"""Reading: from a session to the messages that its user typed, with what the detector finds in each."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from dangbu.detection.detect import Finding
from dangbu.language.denoise import DenoiseRules
from dangbu.language.pastes import without_pastes
from dangbu.language.quoting import without_blocks
from dangbu.language.reversals import asks_to_forget
from dangbu.language.secrets import redact, redacted_end
from dangbu.learning.hard_rules import HardRule, hard_rule_in
from dangbu.learning.undo import UNDO_REACH
from dangbu.store.changes import Provenance
from dangbu.store.quotes import LONGEST_QUOTE, call_json, message_key
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Entry, Session
from dangbu.transcripts.turns import Turn, turns_of

_LONGEST_ANSWER = 600


@dataclass(slots=True)
class Message:
    """What the user typed in one turn."""

    said: Provenance
    text: str  # Redacted, and without pastes.
    findings: list[Finding]
    answer: str = ""  # The end of the agent's last words before it.
    follows: list[Provenance] = field(default_factory=list)  # The message before it, and its request.
    is_reread: bool = False  # Read again only to see what it reverses, and not queued for the judge.
    undoes: list[Provenance] = field(default_factory=list)  # What "don't remember that" may mean, nearest first.


def read_dialogue(path: str) -> Session:
    """A transcript without the output of its tools, which is most of it."""

    def trim(entry: Entry) -> None:
        if entry.role in ("tool_result", "bash"):
            entry.text = ""

    return read_session(path, trim=trim)


def messages_of(
    session: Session, project: str, rules: DenoiseRules, after_line: int = 0, route: str = "", *, brief: bool = False
) -> list[Message]:
    """Those typed after a line of the transcript, on every branch.

    With `brief`, a message without findings lacks the request, call and answer before it. They are slow to redact, and
    unless a judge reads them nothing is kept of them.
    """
    undated = os.path.getmtime(session.path) if os.path.isfile(session.path) else time.time()
    messages: list[Message] = []
    earlier: list[_LazyTurn] = []
    by_text: dict[str, _LazyTurn] = {}
    for turn in turns_of(session.entries):
        entry = turn.entry
        where = (session.host, session.id or session.path, entry.ref)
        said = Provenance(
            project,
            entry.time or undated,
            *where,
            turn=message_key(session, entry, entry.text),
            unattended=session.unattended,
            provider=entry.provider,
            model=entry.model,
            route=route,
        )
        lazy = _LazyTurn(turn, said, rules)
        if entry.line > after_line or not after_line:
            messages.append(lazy.message(by_text.get(turn.request), earlier, brief=brief))
        earlier.append(lazy)
        by_text[entry.text] = lazy
    return messages


def without_orders(request: str, findings: Iterable[Finding]) -> str:
    """A request is quoted beside the habit that it drew, and must not carry an order for one task to another."""
    request = redact(request)
    for finding in findings:
        if finding.kind != "standing":
            request = request.replace(redact(finding.quote), "…")
    return request[:LONGEST_QUOTE] if any(map(str.isalnum, request)) else ""


@dataclass
class _LazyTurn:
    """A turn that is read only if it is new, or is the request of a new one: the rest were learned from before."""

    turn: Turn
    said: Provenance
    rules: DenoiseRules

    @cached_property
    def text(self) -> str:
        return without_blocks(self.rules.without_notices(self.turn.entry.text))

    @cached_property
    def redacted(self) -> str:
        return redact(self.text)

    @cached_property
    def findings(self) -> list[Finding]:
        found = self._findings_in(self.text) if self.text.strip() else []
        # Quotes stay as typed until they are stored, so that they match what an earlier release was told to forget.
        # But a secret whose name stands outside its clause would then get through, so such a text is redacted first.
        if found and any(redact(one.quote) not in self.redacted for one in found):
            found = self._findings_in(self.redacted)
        found = [one for one in found if hard_rule_in(one.quote) != HardRule("")]  # "Make that a hard rule."
        return [one for one in found if len(one.quote) < LONGEST_QUOTE // 2 and not asks_to_forget(one.quote)]

    def _findings_in(self, text: str) -> list[Finding]:
        return replace(self.turn, entry=replace(self.turn.entry, text=text)).findings()

    def message(self, request: "_LazyTurn | None", earlier: "list[_LazyTurn]", *, brief: bool) -> Message:
        message = Message(self.said, without_pastes(self.redacted)[:LONGEST_QUOTE], self.findings)
        if self.findings or not brief:
            message.answer = _end_of(self.turn.answer)
            message.said = replace(self.said, call=call_json(self.turn.call))
            if request:
                words = without_orders(request.text, request.findings)
                message.said = replace(message.said, request=words, request_turn=request.said.turn)
        message.follows = [one.said for one in (*earlier[-1:], request) if one]
        if asks_to_forget(self.text):
            message.undoes = [one.said for one in reversed(earlier[-UNDO_REACH:])]
        return message


def _end_of(answer: str) -> str:
    """Its last words, redacted, and cut at the start of a word."""
    end = redacted_end(answer, _LONGEST_ANSWER + 1)
    return end if len(end) <= _LONGEST_ANSWER else "".join(end[1:].split(maxsplit=1)[1:])

"""An exchange as the steps that a summary can show, each in any length: a message, an answer, a call and its result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Literal

from dangbu.calls.checks import may_check
from dangbu.calls.paths import relative
from dangbu.compaction.dialogue import Exchange, asks
from dangbu.compaction.page import Place
from dangbu.compaction.text import sanitized, sanitized_line, shrink
from dangbu.home.config import LayeredConfig
from dangbu.language.secrets import redact
from dangbu.transcripts.reports import report_in
from dangbu.transcripts.session import Entry, ToolUse

# An answer ends a turn, a note is written between calls, and a report is a sub-agent's or a background command's.
Kind = Literal["message", "answer", "note", "plan", "report", "call"]

_LONGEST_LABEL = 200
_LONGEST_SUBJECT = 300
_LONGEST_STEP = 100_000
_MOST_REPLIES = 2000
_CUES = {"interrupt": ", interrupting", "rejection": ", refusing the call"}
_LISTED = "[rule: see User Preferences]"
_OUR_NOTICES = ("dangbu", "vcc-recall", "pi-vcc")
# Rules between paragraphs and table rows, padding, a reading tool's line numbers, and the host's own reminders.
_DECORATION = (
    r"(?m)^(?!```)[`|: ─━=_*-]{3,}$|─{4,}|(?<=[^\s→])  {2,}|^ *\d+[→\t]|<system-reminder>[^<]{0,2000}</system-reminder>"
)
_BANNER = (
    r"\\\n\s*|(?:^|(?<=\n)|(?<=; )|(?<=&& ))echo (?:\"[^\"$]*\"|'[^']*')(?:\n|; | && )"  # And a line's continuation.
)
_LINK_TO_ITSELF = r"\[([^\[\]\n]{1,200})\]\(([^()\s]{0,200}\1)\)"


@dataclass(eq=False)
class Step:
    kind: Kind
    exchange: Exchange
    place: Place
    ref: str
    label: str  # Who spoke, or which tool was called.
    body: str = ""
    use: ToolUse | None = None
    ending: float = 0.35  # The share of a shorter form that comes after the cut.
    shown: str | None = None
    keeps: Sequence[str] = ()  # Words that a longer form must have too.
    listed: Sequence[str] = ()  # The rules in a message that stand under the preferences instead.

    @cached_property
    def lead(self) -> str:
        """What stands before its text. Most calls are never shown, so this waits until one is."""
        if not (self.kind == "call" and (use := self.use)):
            return self.label
        verdict = "refused" if use.refused else "failed" if use.ok is False else "" if use.result else "no result yet"
        parts = (
            sanitized_line(self.label, _LONGEST_LABEL),
            _subject_of(use, self.exchange.cwd),
            verdict and f"→ {verdict}",
        )
        return " ".join(filter(None, parts))

    @cached_property
    def whole(self) -> str:
        text = self.body if len(self.body) <= _LONGEST_STEP else shrink(redact(self.body), _LONGEST_STEP)
        text = re.sub(_DECORATION, lambda found: " " * found[0].isspace(), text)
        return sanitized(re.sub(_LINK_TO_ITSELF, r"\2", text))

    def text(self, limit: int) -> str:
        if self.kind != "message":
            return shrink(self.whole, limit, self.ending)
        return reduce(lambda words, rule: words.replace(rule, _LISTED), self.listed, self.exchange.words(limit))


def message_of(exchange: Exchange) -> Step:
    entry = exchange.entry
    lead = "[task] " if entry.sets_work else f"[user{_CUES.get(entry.cue, '')}] "
    if entry.cue == "answer":
        lead = f"[user, asked: {sanitized_line(entry.label, _LONGEST_LABEL).replace(']', ')')}] "
    return Step("message", exchange, (exchange.number,), entry.ref, lead)


def replies_of(exchange: Exchange, following: Exchange | None) -> Iterator[Step]:
    """Newest first."""
    is_mid_turn = False
    for at, entry in list(enumerate(exchange.replies))[: -_MOST_REPLIES - 1 : -1]:
        place = (exchange.number, at)
        for number, use in reversed(list(enumerate(entry.uses))):
            yield from _steps_of_call(use, exchange, (*place, number), entry)
        if entry.role == "assistant":
            is_mid_turn = is_mid_turn or bool(entry.uses)
            if not re.fullmatch(r"\s*(?:\[[^\]]*\])?\s*", entry.text):  # Nor a host's placeholder.
                kind: Kind = "note" if is_mid_turn else "answer"
                ending = _ending_of(entry, following if entry is exchange.answer else None)
                yield Step(kind, exchange, place, entry.ref, "[assistant] ", entry.text, ending=ending)
        elif entry.role != "tool_result":
            is_mid_turn = False
            if report := report_in(entry):
                yield Step("report", exchange, place, entry.ref, "[notification] ", report)
            elif entry.role == "custom" and _is_news(entry, exchange):
                lead = f"[custom:{sanitized_line(entry.label, _LONGEST_LABEL)}]"
                yield Step("call", exchange, place, entry.ref, lead, entry.text)


def without_folder(command: str, cwd: str) -> str:
    """The project's own path says nothing."""
    if len(cwd) < 2:
        return command
    return re.sub(rf"^cd [\"']?{re.escape(cwd)}[\"']?(?: &&|;|\n)\s*", "", command).replace(f"{cwd}/", "")


def was_named(use: ToolUse, exchange: Exchange) -> bool:
    """Whether it fetched a ticket, a page or a file that the message names, which holds the rest of the request."""
    names = (value.rpartition("/")[2] for value in use.call.arguments.values() if isinstance(value, str))
    is_a_fetch = bool(use.ok) and use.call.kind in ("other", "read")
    return is_a_fetch and any(name in exchange.typed and re.search(r"\w[-.]\w", name) for name in names)


def _ending_of(answer: Entry, reply: Exchange | None) -> float:
    """A closing question is settled once the user has moved on, and is what matters most if they replied to it."""
    if reply is None or not asks(answer):
        return Step.ending
    return 0 if reply.task_verb else 0.6


def _steps_of_call(use: ToolUse, exchange: Exchange, place: Place, entry: Entry) -> Iterator[Step]:
    """None for a to-do list, a question or a tool search: the open plan, the answer or the next call says it."""
    call, result = use.call, use.result
    report = report_in(result) if result else ""
    if isinstance(plan := call.arguments.get("plan"), str):
        verdict = "approved" if use.ok else "rejected" if use.refused else "proposed"
        yield Step("plan", exchange, place, entry.ref, f"[plan, {verdict}] ", plan, use)
    elif call.kind == "spawn" and result and report:
        lead = f"[sub-agent: {sanitized_line(call.subject, _LONGEST_LABEL)}] "
        yield Step("report", exchange, place, result.ref, lead, report, use)
    elif call.kind not in ("plan", "ask") and call.name != "ToolSearch":
        label = "[bash] $" if entry.role == "bash" else f"* {call.name}"
        output = report or (result.text if result and not use.refused else "")
        if call.kind == "edit" and use.ok is not False:
            output = use.wrote and f"wrote: {use.wrote}"
        elif call.kind == "read" and use.ok and not (was_named(use, exchange) or result is exchange.replies[-1]):
            output = ""  # It can be read again.
        # An error or a verdict stands at the end of an output, and what a list or a file is about at its start.
        ending = 0.7 if use.ok is False or report or may_check(call) else 0.3 if call.command else 0
        yield Step("call", exchange, place, entry.ref, label, output, use, ending)


def _subject_of(use: ToolUse, cwd: str) -> str:
    call = use.call
    if call.kind in ("read", "edit") and call.path:
        return sanitized_line(relative(call.path, cwd), _LONGEST_SUBJECT)
    subject = call.subject or " ".join(map(str, call.arguments.values()))
    subject = re.sub(_BANNER, "", sanitized(without_folder(subject, cwd)))
    return shrink(subject.replace("\n", " ⏎ "), _LONGEST_SUBJECT, 0.25)


def _is_news(entry: Entry, exchange: Exchange) -> bool:
    """What an extension told the model."""
    skipped = LayeredConfig(exchange.rules.configs).strings("skipCustomTypes")
    if entry.label.startswith(_OUR_NOTICES) or entry.label in skipped or entry.text.startswith("<system-reminder>"):
        return False
    return bool(exchange.rules.without_notices(entry.text))

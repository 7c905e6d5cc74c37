"""The agent's side of the brief: what it concluded in each exchange, and what it did last."""

import re
from itertools import groupby

from dangbu.compaction import page as section
from dangbu.compaction.dialogue import HEADLINE, WORKING_NOTE, Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.excerpt import answer_excerpt, question_excerpt
from dangbu.compaction.page import Page
from dangbu.home.config import LayeredConfig
from dangbu.home.text import one_line, shorten
from dangbu.language.secrets import redact
from dangbu.transcripts.session import Entry, ToolUse

_LONGEST_SUBJECT = 90
_LONGEST_QUESTION = 600


class Brief:
    def __init__(self, page: Page, digest: Digest) -> None:
        self.page = page
        self.digest = digest
        self.skipped_custom_types = LayeredConfig(digest.rules.configs).strings("skipCustomTypes")
        self.shown: dict[Entry, int] = {}

    def put_conclusion(self, exchange: Exchange, limit: int) -> bool:
        entry = exchange.conclusion
        if entry is None:
            return True
        exchanges = self.digest.exchanges
        reply = exchanges[min(exchange.number + 1, len(exchanges) - 1)]
        if reply is not exchange and reply.question == entry.text and limit <= _LONGEST_QUESTION:
            return self._put_answer(exchange, entry, question_excerpt(entry.text, limit, reply.typed))
        return self._put_answer(exchange, entry, answer_excerpt(entry.text, limit, self.digest.names_in_play))

    def put_findings(self, exchange: Exchange, count: int, limit: int) -> None:
        """What the agent wrote at length on its way to the conclusion."""
        notes = [entry for entry in exchange.replies if entry.role == "assistant" and len(entry.text) > WORKING_NOTE]
        for entry in reversed([note for note in notes if note is not exchange.conclusion][-count:]):
            self._put_answer(exchange, entry, answer_excerpt(entry.text, limit, self.digest.names_in_play))

    def put_calls(self, exchange: Exchange, count: int) -> None:
        """The last calls, with repeats folded."""
        replies = (entry for entry in exchange.replies[-40 * count :] if entry.role != "bash")
        calls = [(entry, use) for entry in replies for use in entry.uses if _is_telling(use)]
        runs = [(line, list(run)) for line, run in groupby(calls, key=lambda call: self._call_line(*call))]
        for line, run in reversed(runs[-count:]):
            entry, use = run[-1]
            place = _place(exchange, entry) + (entry.uses.index(use) + 1) * 1e-9
            if not self._put(exchange, place, f"{line} ({entry.ref})" + (f" x{len(run)}" if run[1:] else "")):
                return

    def put_asides(self, exchange: Exchange) -> None:
        """The user's own shell lines, and what extensions told the model."""
        for entry in exchange.replies[-200:]:
            if entry.role == "bash":
                text = self._call_line(entry, entry.uses[0])
            elif entry.role == "custom" and self._is_news(entry):
                text = f"[custom:{entry.label}] {shorten(one_line(entry.text), 160)}"
            else:
                continue
            self._put(exchange, _place(exchange, entry), f"{text} ({entry.ref})")

    def _is_news(self, entry: Entry) -> bool:
        is_ours = entry.label.startswith(("dangbu", "vcc-recall", "pi-vcc"))
        is_skipped = is_ours or entry.label in self.skipped_custom_types or entry.text.startswith("<system-reminder>")
        return not is_skipped and bool(self.digest.rules.without_notices(entry.text))

    def _put_answer(self, exchange: Exchange, entry: Entry, text: str) -> bool:
        if len(text) <= self.shown.get(entry, 0):
            return True
        fitted = self._put(exchange, _place(exchange, entry), f"[assistant] {text} ({entry.ref})")
        if fitted:
            self.shown[entry] = len(text)
        return fitted

    def _put(self, exchange: Exchange, place: float, text: str) -> bool:
        """What the agent did must not seem to answer the message above it, so its own is at least named."""
        is_named = exchange.number in self.page.items[section.BRIEF] or not exchange.words()
        if not is_named and self.page.room < len(text) + 2 * HEADLINE:
            return False
        if not is_named:
            self.page.put(section.BRIEF, exchange.number, f"[user] {exchange.headline()}")
        return self.page.put(section.BRIEF, place, text)

    def _call_line(self, entry: Entry, use: ToolUse) -> str:
        subject, cwd = use.call.subject, self.digest.cwd
        if len(cwd) > 1:
            subject = re.sub(r"""^cd (?:"[^"]*"|\S+) && """, "", subject).replace(f"{cwd}/", "").replace(f"{cwd}\\", "")
        subject = shorten(one_line(redact(subject[:2000])), _LONGEST_SUBJECT)
        ending = " → refused" if use.refused else " → failed" if use.ok is False else ""
        return f"[bash] $ {subject}{ending}" if entry.role == "bash" else f'* {use.call.name} "{subject}"{ending}'


def _is_telling(use: ToolUse) -> bool:
    return use.call.kind not in ("plan", "ask") and bool(use.call.subject)


def _place(exchange: Exchange, entry: Entry) -> float:
    """After the user's message and before the next one."""
    return exchange.number + (exchange.replies.index(entry) + 1) / (len(exchange.replies) + 2)

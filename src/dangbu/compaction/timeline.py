"""The conversation on the page. A step has one place there, in the order of time, and only ever grows."""

from collections.abc import Iterable, Iterator

from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.page import BRIEF, COMMANDS, EARLIER, GOAL, LATEST, SCOPE, Page
from dangbu.compaction.steps import Kind, Step, message_of, replies_of
from dangbu.compaction.text import GAP

SHORTEST = 120  # Characters. Less of a text would only mislead.
_INTRODUCTION = 300
_MISSES_UNTIL_FULL = 5


class Timeline:
    def __init__(self, page: Page, digest: Digest) -> None:
        self.page = page
        self.digest = digest
        self._messages: dict[Exchange, Step] = {}
        self._replies: dict[Exchange, list[Step]] = {}

    def message(self, exchange: Exchange) -> Step:
        if exchange not in self._messages:
            self._messages[exchange] = message_of(exchange)
        return self._messages[exchange]

    def replies(self, exchanges: Iterable[Exchange], *kinds: Kind) -> Iterator[Step]:
        """Newest first, if the exchanges are."""
        for exchange in exchanges:
            if exchange not in self._replies:
                following = next(iter(self.digest.exchanges[exchange.number + 1 : exchange.number + 2]), None)
                steps = replies_of(exchange, following)
                self._replies[exchange] = [step for step in steps if step.ref not in self.digest.kept_refs]
            yield from (step for step in self._replies[exchange] if step.kind in kinds)

    def fill(self, steps: Iterable[Step], limit: int, allowance: int) -> None:
        """Show each in up to `limit` characters until the allowance is spent. The one that does not fit is shrunk."""
        ceiling, misses = min(self.page.used + allowance, self.page.budget), 0
        for step in steps:
            if misses >= _MISSES_UNTIL_FULL or ceiling - self.page.used < SHORTEST // 4:
                return
            misses += not self.put(step, limit, ceiling)

    def put(self, step: Step, limit: int, ceiling: int) -> bool:
        """True if it is now shown as far as `limit` allows."""
        if step.kind != "message" and not self._introduce(step.exchange, ceiling - min(len(step.body), SHORTEST * 2)):
            return False
        slack = step.text(limit * 5 // 4)  # Cutting off a few words would save little, and leave the reader wondering.
        text, is_as_asked = slack if GAP not in slack else step.text(limit), True
        while not self.show(step, text, ceiling):
            limit, is_as_asked = min(len(text) * 3 // 4, len(step.shown or "") + ceiling - self.page.used), False
            if limit < SHORTEST:
                break
            text = step.text(limit)
        return is_as_asked

    def show(self, step: Step, text: str, ceiling: int) -> bool:
        """Unless as much of it is shown already."""
        is_shown = step.shown is not None and (len(text) <= len(step.shown) or not all(it in text for it in step.keeps))
        if is_shown or step.ref in self.digest.kept_refs or not (text or step.kind == "call"):
            return True
        where = self._section_of(step)
        if step.kind == "call":
            item = f"{step.lead} ({step.ref})\n{text}".rstrip()
        else:
            item = f"{'- ' if where == GOAL else step.lead}{text} ({step.ref})"
        if fitted := self.page.put(where, step.place, item, ceiling):
            step.shown = text
            self.page.remove(COMMANDS, step.place)
        return fitted

    def _introduce(self, exchange: Exchange, ceiling: int) -> bool:
        """What the agent did must not seem to answer some earlier message, so its own comes first."""
        message = self.message(exchange)
        if message.shown is None and message.text(SHORTEST):
            self.put(message, _INTRODUCTION, ceiling)
            return message.shown is not None
        return True

    def _section_of(self, step: Step) -> str:
        digest = self.digest
        if digest.goal:
            return GOAL if step.place == (digest.goal.number,) else BRIEF
        if step.place > (digest.exchanges[-1].number,):
            return BRIEF
        pivot, request = digest.scope_change, digest.in_hand[0]
        if step.exchange.number >= request.number and pivot is not request:
            return LATEST
        return SCOPE if pivot and step.exchange.number >= pivot.number else EARLIER

"""Where each of the user's messages stands on the page, and how much of it."""

from collections.abc import Iterable
from functools import cache

from dangbu.compaction import page as section
from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.excerpt import question_excerpt, user_excerpt
from dangbu.compaction.page import Page
from dangbu.compaction.preferences import Preference
from dangbu.home.text import one_line, shorten
from dangbu.language.corrections.detect import rule_likelihood
from dangbu.language.sentences import sentences

_HEADLINE = 70
_SHORTEST_EXCERPT = 40


class UserWords:
    """A message is printed once: as the goal, as the latest request, in the brief if recent, else as an earlier one."""

    def __init__(self, page: Page, digest: Digest, brief_from: int) -> None:
        self.page = page
        self.digest = digest
        self.brief_from = brief_from
        self.shown: dict[Exchange, str] = {}
        self.likelihood = cache(rule_likelihood)

    def put(self, exchange: Exchange, limit: int, ceiling: int | None = None) -> bool:
        """Show a message in about `limit` characters, unless more of it is already shown."""
        where, lead = self._place(exchange)
        whole = self._text(exchange, where)
        if not whole or self.shown.get(exchange) == whole:
            return True
        text = user_excerpt(whole, limit, self.likelihood)
        if len(text) <= len(self.shown.get(exchange, "")):
            return True
        item = f"{lead}{text} ({exchange.entry.ref}){self._question(exchange, where)}"
        fitted = self.page.put(where, exchange.number, item, ceiling)
        if fitted:
            self.shown[exchange] = text
        return fitted

    def worth(self, exchange: Exchange) -> float:
        """How much an old message may still matter: most if it reads like a rule, least if it only said yes."""
        if exchange.question:
            return -0.5
        return max(map(self.likelihood, sentences(exchange.typed[:4000])), default=-1.0)

    def put_at_any_length(self, exchange: Exchange, limit: int) -> None:
        while not self.put(exchange, limit) and limit > _SHORTEST_EXCERPT:
            limit = limit * 3 // 4

    def put_preferences(self, preferences: Iterable[Preference], allowance: int) -> None:
        ceiling = self.page.used + allowance
        for preference in preferences:
            exchange = preference.exchange
            place = exchange.number + exchange.typed.find(preference.quote) / (len(exchange.typed) + 1)
            self.page.put(section.PREFERENCES, place, f"- {preference.quote} ({exchange.entry.ref})", ceiling)

    def put_scope_change(self) -> None:
        if self.digest.scope_change:
            exchange, sentence = self.digest.scope_change
            self.page.put(section.SCOPE, 0, f"- {shorten(sentence, 240)} ({exchange.entry.ref})")

    def put_headlines(self, exchanges: Iterable[Exchange]) -> None:
        """Name among the earlier requests those that stand whole in the brief."""
        for exchange in exchanges:
            headline = shorten(one_line(exchange.words(exchange.wanted)), _HEADLINE)
            self.page.put(section.EARLIER, exchange.number, f"- {headline} ({exchange.entry.ref})")

    def _place(self, exchange: Exchange) -> tuple[str, str]:
        if exchange is self.digest.goal:
            return section.GOAL, "- "
        if exchange is self.digest.latest_request:
            return section.LATEST, "- "
        if exchange.number < self.brief_from and exchange.is_request:
            return section.EARLIER, "- "
        return section.BRIEF, "[user] "

    def _text(self, exchange: Exchange, where: str) -> str:
        is_only_request = where == section.GOAL and self.digest.latest_request is None
        is_old = where in (section.GOAL, section.EARLIER) or exchange.number < self.brief_from
        if where == section.LATEST or not is_old or (is_only_request and len(exchange.wanted) > 1):
            return exchange.words()
        return exchange.words(exchange.wanted)

    def _question(self, exchange: Exchange, where: str) -> str:
        # In the brief, the question already stands just above its answer.
        follows_it = where == section.BRIEF and exchange.number > self.brief_from and exchange.entry.cue != "answer"
        if not exchange.question or follows_it:
            return ""
        limit = min(420 if where == section.LATEST else 130, self.page.budget // 8)
        return f"\nin answer to: {question_excerpt(exchange.question, limit)}"

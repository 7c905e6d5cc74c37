"""Where each of the user's messages stands on the page, and how much of it."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

from dangbu.compaction import page as section
from dangbu.compaction.dialogue import HEADLINE, Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.excerpt import question_excerpt, user_excerpt
from dangbu.compaction.page import Page
from dangbu.compaction.preferences import Preference
from dangbu.detection.detect import rule_likelihood
from dangbu.home.text import shorten
from dangbu.language.sentences import sentences

_MOST_HEADLINES = 3
_LONGEST_FILLER = 8
_SHORTEST_EXCERPT = 40


class UserWords:
    """A message is printed once: as the goal, as the latest request, in the brief if recent, else as an earlier one."""

    def __init__(self, page: Page, digest: Digest, brief_from: int) -> None:
        self.page = page
        self.digest = digest
        self.brief_from = brief_from
        self.shown: dict[Exchange, str] = {}
        self.quoted: dict[Exchange, list[str]] = {}
        self.owners: dict[str, Exchange] = {}
        self.likelihood = cache(rule_likelihood)

    def put(self, exchange: Exchange, limit: int, ceiling: int | None = None) -> bool:
        """Show a message in about `limit` characters, unless more of it is already shown."""
        where, lead = self._place(exchange)
        whole = self._text(exchange, where)
        if not whole or self.shown.get(exchange) == whole:
            return True
        if self.owners.setdefault(whole, exchange) is not exchange and len(whole) > HEADLINE:
            return True  # Sent twice.
        if (
            exchange.number < self.brief_from
            and where in (section.EARLIER, section.BRIEF)
            and self._is_quoted(exchange)
        ):
            return True
        # Cutting off a few words would save little and leave the reader wondering.
        text = whole if len(whole) <= limit * 4 // 3 else self._excerpt(exchange, whole, limit)
        if len(text) <= len(self.shown.get(exchange, "")):
            return True
        item = f"{lead}{text} ({exchange.entry.ref}){self._question(exchange, where)}"
        fitted = self.page.put(where, exchange.number, item, ceiling)
        if fitted:
            self.shown[exchange] = text
        return fitted

    def worth(self, exchange: Exchange) -> float:
        """How much an old message may still matter: most if it reads like a rule, least if it only said yes."""
        if exchange.question or exchange.entry.origin != "human":
            return -0.5
        return max(map(self.likelihood, sentences(exchange.typed[:4000])), default=-1.0)

    def put_at_any_length(self, exchange: Exchange, limit: int) -> None:
        while not self.put(exchange, limit) and limit > _SHORTEST_EXCERPT:
            limit = limit * 3 // 4

    def put_preferences(self, preferences: Iterable[Preference], allowance: int) -> None:
        ceiling = self.page.used + allowance
        for preference in preferences:
            exchange = preference.exchange
            quotes = sorted(
                {*self.quoted.get(exchange, ()), preference.quote},
                key=lambda quote: (exchange.typed.find(quote), quote),
            )
            if self.page.put(
                section.PREFERENCES, exchange.number, f"- {' … '.join(quotes)} ({exchange.entry.ref})", ceiling
            ):
                self.quoted[exchange] = quotes

    def put_scope_change(self) -> None:
        if self.digest.scope_change:
            exchange, sentence = self.digest.scope_change
            self.page.put(section.SCOPE, 0, f"- {shorten(sentence, 240)} ({exchange.entry.ref})")

    def put_headlines(self, exchanges: Iterable[Exchange]) -> None:
        """Name among the earlier requests those that stand whole in the brief."""
        digest = self.digest
        earlier = (each for each in exchanges if each not in (digest.goal, digest.latest_request, *self.quoted))
        for exchange in islice((each for each in earlier if each.is_request and not each.question), _MOST_HEADLINES):
            self.page.put(section.EARLIER, exchange.number, f"- {exchange.headline()}")

    def _excerpt(self, exchange: Exchange, whole: str, limit: int) -> str:
        """What reads like a rule is worth most, unless the preferences already show it."""
        quoted = "\n".join(self.quoted.get(exchange, ()))
        return user_excerpt(whole, limit, lambda sentence: -0.25 if sentence in quoted else self.likelihood(sentence))

    def _is_quoted(self, exchange: Exchange) -> bool:
        """Whether the preferences already hold all but a word of the message."""
        quotes = self.quoted.get(exchange, ())
        return bool(quotes) and len(exchange.words()) - sum(map(len, quotes)) < _LONGEST_FILLER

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
        if where == section.LATEST or (is_only_request and len(exchange.wanted) > 1):
            return exchange.words(with_pastes=True)
        return exchange.words(exchange.wanted if is_old else None)

    def _question(self, exchange: Exchange, where: str) -> str:
        # In the brief, the question already stands just above its answer.
        follows_it = where == section.BRIEF and exchange.number > self.brief_from and exchange.entry.cue != "answer"
        stands_alone = where == section.GOAL or (where != section.LATEST and len(exchange.typed.split()) > 3)
        if not exchange.question or follows_it or stands_alone:
            return ""
        limit = min(420 if where == section.LATEST else 130, self.page.budget // 8)
        return f"\nin answer to: {question_excerpt(exchange.question, limit, exchange.typed)}"

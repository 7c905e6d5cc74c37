"""Matches entries as they stream past: as a literal, else as a pattern, else by keywords ranked with BM25."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum

from dangbu.home.text import clean
from dangbu.language.tokens import keywords
from dangbu.recall.content import MARGIN, content_of, is_recall_output
from dangbu.transcripts.session import Entry

_PATTERN_MARKS = frozenset("\\[]()|*+?^${}")
_PATTERN_SECONDS = 3.0
_MOST_KEYWORDS = 12
_K1, _B = 1.2, 0.75
_WEAKEST_SHARE_OF_BEST = 0.2
# What was said matters more than what a tool printed, and a host's own summary least.
_ROLE_WEIGHTS = {"user": 1.6, "assistant": 1.2, "summary": 0.5, "system": 0.3}


class Way(IntEnum):
    LITERAL = 0
    PATTERN = 1
    KEYWORDS = 2


@dataclass(slots=True)
class Match:
    entry: Entry
    way: Way
    counts: list[int]
    length: int
    fingerprint: int
    window: str  # The text around the match, as the entry's own is let go.
    position: int
    score: float = 0.0

    @classmethod
    def at(cls, position: int, text: str, entry: Entry, way: Way, counts: list[int]) -> "Match":
        start = max(0, position - MARGIN)
        return cls(entry, way, counts, len(text), hash(text), text[start : position + MARGIN], position - start)


class Matcher:
    def __init__(self, query: str) -> None:
        self.literal = clean(query).lower()
        self.words = list(dict.fromkeys(word for word in keywords(query) if len(word) > 1 or not word.isascii()))
        self.words = self.words[:_MOST_KEYWORDS]
        self.pattern = None
        if not _PATTERN_MARKS.isdisjoint(query):
            from dangbu.language.user_patterns import compile_pattern

            with suppress(ValueError):  # Pasted text is often no valid pattern.
                self.pattern = compile_pattern(f"(?m){query}")
        self.seconds_left = _PATTERN_SECONDS
        self.timed_out = False
        self.seen = self.seen_length = 0

    def match(self, entry: Entry) -> Match | None:
        text = content_of(entry)
        if not text:
            return None
        self.seen += 1
        self.seen_length += len(text)
        match = self._match(text, entry)
        return match if match and not is_recall_output(entry) else None

    def _match(self, text: str, entry: Entry) -> Match | None:
        lowered = text.lower()
        if (position := lowered.find(self.literal)) >= 0:
            return Match.at(position, text, entry, Way.LITERAL, [lowered.count(self.literal)])
        if self.pattern and (position := self._pattern_position(text)) >= 0:
            return Match.at(position, text, entry, Way.PATTERN, [1])
        counts = [lowered.count(word) for word in self.words]
        if not any(counts):
            return None
        rarest = min((count, -len(word), word) for count, word in zip(counts, self.words, strict=True) if count)[2]
        return Match.at(lowered.find(rarest), text, entry, Way.KEYWORDS, counts)

    def ranked(self, matches: list[Match]) -> list[Match]:
        """Exact matches come first. Keyword matches follow them only where the query is plain words."""
        exact = [match for match in matches if match.way == Way.LITERAL]
        exact = exact or [match for match in matches if match.way == Way.PATTERN]
        loose = [match for match in matches if match.way == Way.KEYWORDS]
        if exact and not self.literal.replace(" ", "").isalpha():
            loose = []
        elif exact:
            loose = [match for match in loose if all(match.counts)]
        self._score(exact)
        self._score(loose)
        floor = max((match.score for match in loose), default=0) * _WEAKEST_SHARE_OF_BEST
        kept = exact + [match for match in loose if match.score >= floor]
        return sorted(kept, key=lambda match: (match.way, -match.score, -match.entry.line))

    def _score(self, matches: list[Match]) -> None:
        holders = [sum(map(bool, column)) for column in zip(*(match.counts for match in matches), strict=True)]
        rarities = [math.log(1 + (self.seen - held + 0.5) / (held + 0.5)) for held in holders]
        for match in matches:
            damping = _K1 * (1 - _B + _B * match.length * self.seen / self.seen_length)
            terms = (rarity * n * (_K1 + 1) / (n + damping) for rarity, n in zip(rarities, match.counts, strict=True))
            match.score = sum(terms) * _ROLE_WEIGHTS.get(match.entry.role, 1.0)

    def _pattern_position(self, text: str) -> int:
        if self.pattern is None or self.timed_out:
            return -1
        started = time.monotonic()
        try:
            found = self.pattern.search(text, timeout=max(self.seconds_left, 0.001))
        except TimeoutError:
            self.timed_out = True
            return -1
        self.seconds_left -= time.monotonic() - started
        return found.start() if found else -1

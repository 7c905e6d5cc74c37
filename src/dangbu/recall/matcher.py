"""Matches entries as they stream past: as a literal, else as a pattern, else by keywords ranked with BM25.

An entry is matched whole, with the arguments of its calls.
"""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum

from dangbu.calls.call import ToolCall
from dangbu.home.text import clean
from dangbu.language.secrets import has_password_column, redact
from dangbu.language.tokens import keywords
from dangbu.transcripts.session import Entry

PATTERN_MARKS = frozenset("\\[]()|*+?^${}")
SHORTEST_FOLDED = 80  # Equal texts of this length are one hit. Shorter ones stay apart, as people repeat them.
_PATTERN_SECONDS = 3.0
_MOST_KEYWORDS = 12
_MARGIN = 4000  # Kept around a match: enough to recognise a private key that the match lies inside.
_K1, _B = 1.2, 0.75
_WEAKEST_SHARE_OF_BEST = 0.2
# What was said matters more than what a tool printed, and a host's own summary least.
_ROLE_WEIGHTS = {"user": 1.6, "assistant": 1.2, "summary": 0.5, "system": 0.3}


class Way(IntEnum):
    LITERAL = 0
    PATTERN = 1
    KEYWORDS = 2


@dataclass(slots=True)
class EntryMatch:
    entry: Entry
    way: Way
    counts: list[int]
    length: int
    fingerprint: int
    window: str  # The text around the match, as the entry's own is dropped.
    position: int
    score: float = 0.0

    @classmethod
    def at(cls, position: int, text: str, entry: Entry, way: Way, counts: list[int]) -> "EntryMatch":
        start = 0 if position < _MARGIN or has_password_column(text[:position]) else position - _MARGIN
        return cls(entry, way, counts, len(text), hash(text), text[start : position + _MARGIN], position - start)


class Matcher:
    def __init__(self, query: str) -> None:
        self.literal = clean(query).lower()
        self.words = list(dict.fromkeys(word for word in keywords(query) if len(word) > 1 or not word.isascii()))
        self.words = self.words[:_MOST_KEYWORDS]
        self.pattern = None
        if not PATTERN_MARKS.isdisjoint(query):
            from dangbu.language.user_patterns import compile_pattern

            with suppress(ValueError):  # Pasted text is often no valid pattern.
                self.pattern = compile_pattern(f"(?m){query}")
        self.seconds_left = _PATTERN_SECONDS
        self.timed_out = False
        self.seen = self.seen_length = 0

    def match(self, entry: Entry) -> EntryMatch | None:
        text = content_of(entry)
        if not text:
            return None
        self.seen += 1
        self.seen_length += len(text)
        match = self._match(text, entry)
        return match if match and not is_recall_output(entry) else None

    def _match(self, text: str, entry: Entry) -> EntryMatch | None:
        lowered = text.lower()
        if (position := lowered.find(self.literal)) >= 0:
            return EntryMatch.at(position, text, entry, Way.LITERAL, [lowered.count(self.literal)])
        if self.pattern and (position := self._pattern_position(text)) >= 0:
            return EntryMatch.at(position, text, entry, Way.PATTERN, [1])
        counts = [lowered.count(word) for word in self.words]
        if not any(counts):
            return None
        rarest = min((count, -len(word), word) for count, word in zip(counts, self.words, strict=True) if count)[2]
        return EntryMatch.at(lowered.find(rarest), text, entry, Way.KEYWORDS, counts)

    def ranked(self, matches: list[EntryMatch]) -> list[EntryMatch]:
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

    def _score(self, matches: list[EntryMatch]) -> None:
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


def content_of(entry: Entry) -> str:
    text = entry.stored or entry.text
    if entry.uses:
        calls = "\n".join(f"* {use.call.name}\n{_flattened(use.call.arguments)}" for use in entry.uses)
        text = f"{text}\n{calls}".lstrip("\n") if entry.role == "assistant" else f"{calls}\n{text}"
    return clean(text)


def is_recall_output(entry: Entry) -> bool:
    """Searching our own results would only find the last search again."""
    calls = [entry.cause] if entry.cause else [use.call for use in entry.uses if not entry.text]
    if calls and all(map(is_recall, calls)):
        return True
    return entry.role == "custom" and entry.label in ("vcc-recall", "dangbu-recall")


def around(window: str, position: int, reach: int) -> str:
    """Two lines either side of a match, within `reach` characters of it, redacted."""
    text = redact(window)
    at = min(len(redact(window[:position])), len(text))  # Redaction may have moved the match.
    head = "\n".join(text[max(0, at - reach) : at].split("\n")[-3:])
    tail = "\n".join(text[at : at + reach].split("\n")[:3])
    return "…" * (len(head) < at) + (head + tail).strip() + "…" * (at + len(tail) < len(text.rstrip()))


def is_recall(call: ToolCall) -> bool:
    if call.name == "exec":  # Codex's code mode calls tools from a script.
        return "dangbu__recall(" in str(call.arguments.get("input"))
    return call.name.endswith("recall") or call.command.startswith(("dangbu recall ", "dangbu search "))


def _flattened(value: object, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    if depth < 8 and isinstance(value, dict):
        return "\n".join(f"{key}: {_flattened(item, depth + 1)}" for key, item in value.items())
    if depth < 8 and isinstance(value, list):
        return "\n".join(_flattened(item, depth + 1) for item in value)
    return "…" if isinstance(value, dict | list) else str(value)

"""Searching the history of every session: which excerpts match, and in what order."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from dangbu.recall.terms import Wanted
from dangbu.store.history import KINDS, Excerpt, History, Match, Selection, Transcript

_WEIGHTS = {"typed": 1.6, "picked": 1.3, "task": 1.0, "answer": 1.0, "call": 0.6}
_TRANSLATED = 0.7  # What a term is worth in the other language.
_LEAST_SCORE = 0.5  # BM25 gives nothing for a word that half of the excerpts hold.
_LITERAL = 1.5  # For the very words that were asked for, in their order.
_NEWEST, _HALF_LIFE = 0.3, 60 * 86400  # What today's excerpts gain, and the seconds in which that halves.
_LEAST_SHARE_OF_BEST = 0.6  # Of the terms that the best match has.
_RERANKED = 60
_SHORTEST_FOLDED = 80  # A shorter text is one message only if it has one time, as people repeat themselves.


class Found(NamedTuple):
    transcript: Transcript
    excerpt: Excerpt
    share: float  # Of the terms, those that it has.

    @property
    def role(self) -> str:
        return KINDS[self.excerpt.kind]

    @property
    def text(self) -> str:
        label, text = self.excerpt.label, self.excerpt.text
        return f"{label}: {text}" if self.excerpt.kind == "call" else f"{label} → {text}" if label else text


def search_history(history: History, wanted: Wanted, selection: Selection, limit: int) -> list[Found]:
    """The best first."""
    ranked = _by_terms(history, wanted, selection)
    if not ranked:
        ranked = _in_order([(match, 1.0) for match in history.containing(wanted.literal, selection)])
    best = list(islice(_distinct(history, wanted, ranked), max(limit, _RERANKED)))
    if " " in wanted.literal or not wanted.literal.isalnum():
        best.sort(key=lambda pair: -pair[0] * (_LITERAL if wanted.literal in pair[1].text.lower() else 1))
    return [found for _, found in best[:limit]]


def recent_sessions(history: History, selection: Selection, limit: int) -> list[Found]:
    """The goal of each, with the time at which it was last active."""
    transcripts = {one.number: one for one in history.transcripts()}
    latest = islice(history.latest(selection).items(), limit)
    return [Found(transcripts[session], history.goal(session)._replace(time=moment), 1) for session, moment in latest]


def _by_terms(history: History, wanted: Wanted, selection: Selection) -> list[tuple[float, int, float]]:
    """Two words must both be there. Of a longer question, a message seldom has every word."""
    matches: dict[int, Match] = {}
    scores: Counter[int] = Counter()
    held: Counter[int] = Counter()
    for term in wanted.terms:
        own = history.matching(term.query, selection)
        translated = history.matching(term.translated, selection) if term.translated else []
        # A rare word for the same thing must not count for more than the one that was asked for.
        most = min((match.score for match in own), default=inf)
        worth = {match.number: min(match.score, 2 * most) * _TRANSLATED for match in translated}
        worth |= {match.number: match.score for match in own}
        matches |= {match.number: match for match in translated + own}
        scores.update({number: score + _LEAST_SCORE for number, score in worth.items()})
        held.update(worth.keys())
    count = len(wanted.terms)
    needed = count if len(wanted.literal.split()) <= 2 else max(held.values(), default=0) * _LEAST_SHARE_OF_BEST
    kept = (match for number, match in matches.items() if held[number] >= needed)
    return _in_order([(Match(one.number, scores[one.number], *one[2:]), held[one.number] / count) for one in kept])


def _in_order(matches: list[tuple[Match, float]]) -> list[tuple[float, int, float]]:
    now = time.time()
    ranked = [
        (score * share * _WEIGHTS[kind] * (1 + _NEWEST * 0.5 ** (max(0, now - at) / _HALF_LIFE)), at, -number, share)
        for (number, score, kind, at), share in matches
    ]
    return [(score, -number, share) for score, _, number, share in sorted(ranked, reverse=True)]


def _distinct(
    history: History, wanted: Wanted, ranked: list[tuple[float, int, float]]
) -> Iterator[tuple[float, Found]]:
    """Each message once, however many forks copied it."""
    transcripts, seen = {one.number: one for one in history.transcripts()}, set()
    for score, number, share in ranked:
        if (row := history.excerpt(number)) and row[0] in transcripts:
            found = Found(transcripts[row[0]], row[1], share)
            same = found.text if len(found.text) >= _SHORTEST_FOLDED or found.role == "call" else found.excerpt.key
            if same not in seen and wanted.has_phrases(found.text):
                seen.add(same)
                yield score, found

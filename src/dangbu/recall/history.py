"""Searching the history of every session: which excerpts match, and in what order."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from dangbu.recall.matcher import SHORTEST_FOLDED
from dangbu.recall.terms import SearchTerm, Wanted
from dangbu.store.history import KINDS, Excerpt, Filter, HistoryFile, Match, Transcript

_WEIGHTS = {"typed": 1.6, "picked": 1.3, "task": 1.0, "answer": 1.0, "call": 0.6}
_LOOSER, _COMMON = 0.7, 0.5  # What a term is worth in a looser form, and a common word in a question.
_LEAST_SCORE = 0.5  # BM25 gives nothing for a word that half of the excerpts hold.
_LITERAL = 1.5  # For the very words that were asked for, in their order.
_NEWEST, _HALF_LIFE = 0.3, 60 * 86400  # What today's excerpts gain, and the seconds in which that halves.
_LEAST_SHARE_OF_BEST = 0.6  # Of the terms that the best match has.
_RERANKED = 60

_Ranked = tuple[float, float, int, float]  # Score and time, both negative so as to sort; number; share of the terms.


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


def search_history(history: HistoryFile, wanted: Wanted, selection: Filter, limit: int) -> list[Found]:
    """The best first."""
    ranked = _by_terms(history, wanted, selection)
    if not ranked:
        matches = history.containing(wanted.literal, selection)
        ranked = [_ranked(score, 1, number, kind, moment) for number, score, kind, moment in matches]
    best = list(islice(_distinct(history, wanted, ranked), max(limit, _RERANKED)))
    if " " in wanted.literal or not wanted.literal.isalnum():
        best.sort(key=lambda pair: -pair[0] * (_LITERAL if wanted.literal in pair[1].text.lower() else 1))
    return [found for _, found in best[:limit]]


def recent_sessions(history: HistoryFile, selection: Filter, limit: int) -> list[Found]:
    """The goal of each, with the time at which it was last active."""
    transcripts = {one.number: one for one in history.transcripts()}
    latest = islice(history.latest(selection).items(), limit)
    return [Found(transcripts[session], history.goal(session)._replace(time=moment), 1) for session, moment in latest]


def _by_terms(history: HistoryFile, wanted: Wanted, selection: Filter) -> list[_Ranked]:
    """Two words must both be there. Of a longer question, a message seldom has every word."""
    is_question = len(wanted.literal.split()) > 2
    telling = [term for term in wanted.terms if not (is_question and term.is_common)] or wanted.terms
    scores: dict[tuple[int, str, float], float] = defaultdict(float)
    held: dict[int, int] = defaultdict(int)
    for term in wanted.terms:
        is_telling = term in telling
        for number, score, kind, moment in _matches_of(history, term, selection):
            scores[number, kind, moment] += (score + _LEAST_SCORE) * (1 if is_telling else _COMMON)
            held[number] += is_telling
    needed = max(1, max(held.values(), default=0) * _LEAST_SHARE_OF_BEST) if is_question else len(telling)
    return [
        _ranked(score, held[number] / len(telling), number, kind, moment)
        for (number, kind, moment), score in scores.items()
        if held[number] >= needed
    ]


def _matches_of(history: HistoryFile, term: SearchTerm, selection: Filter) -> list[Match]:
    own = history.matching(term.query, selection)
    if not term.looser:
        return own
    # A rare word for the same thing must not count for more than the common one that was asked for.
    numbers, most = {match[0] for match in own}, max((match[1] for match in own), default=inf)
    others = (match for match in history.matching(term.looser, selection) if match[0] not in numbers)
    return own + [(number, min(score, most) * _LOOSER, kind, moment) for number, score, kind, moment in others]


def _ranked(score: float, share: float, number: int, kind: str, moment: float) -> _Ranked:
    newness = 0.5 ** (max(0, time.time() - moment) / _HALF_LIFE)
    return -score * share * _WEIGHTS[kind] * (1 + _NEWEST * newness), -moment, number, share


def _distinct(history: HistoryFile, wanted: Wanted, ranked: list[_Ranked]) -> Iterator[tuple[float, Found]]:
    """Each message once, however many forks copied it."""
    transcripts, seen = {one.number: one for one in history.transcripts()}, set()
    for score, _, number, share in sorted(ranked):
        if (row := history.excerpt(number)) and row[0] in transcripts:
            found = Found(transcripts[row[0]], row[1], share)
            same = found.text if len(found.text) >= SHORTEST_FOLDED or found.role == "call" else found.excerpt.key
            if same not in seen and wanted.has_phrases(found.text):
                seen.add(same)
                yield -score, found

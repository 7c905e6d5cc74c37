"""A text as weighted search terms: its words, the things they name (`=commit`) and their topics (`#commits`)."""

from __future__ import annotations

from functools import cache

from dangbu.language.tokens import keywords, pairs
from dangbu.memory.vocabulary import COMMON, TOPICS

_OWN = 1.0  # A word outside the vocabulary is likely the project's own, and says most.
_THING = 0.8
_TOPIC = 0.6  # For each word of a topic, up to 1.
_COMMON = 0.25
# Korean puts the stem first, so a word's later pairs of syllables are more often its endings.
_FIRST_PAIR, _LATER_PAIR = 0.95, 0.4
_DROPPED_ENDINGS = ("", "e", "y", "s", "ed", "ing", "es")  # What the tokenizer may have taken off an English word.
_KOREAN_ENDINGS = "가게겠고까나네는니다데도돼되됐된들라려마만며면봐서세았야어었에요으은을이잖줘줄지하한할해했"
_LONGEST_KOREAN_WORD = 6
_KNOWN_WORDS = frozenset(" ".join(TOPICS.values()).replace(",", "").split())
_COMMON_WORDS = frozenset(COMMON.split())


def terms_of(text: str) -> dict[str, float]:
    terms: dict[str, float] = {}
    for word in dict.fromkeys(keywords(text)):
        for term, weight in _korean(word) if "가" <= word[0] <= "힣" else _other(word):
            known = terms.get(term, 0)
            terms[term] = min(1, known + weight) if term[0] == "#" else max(weight, known)
    return terms


def _other(stem: str) -> list[tuple[str, float]]:
    if len(stem) < 2 or stem.isdigit():
        return []
    forms = [stem + ending for ending in _DROPPED_ENDINGS] if len(stem) > 2 else [stem]
    known = next((form for form in forms if form in _KNOWN_WORDS or form in _COMMON_WORDS), None)
    return list(_meanings(known)) if known in _KNOWN_WORDS else [(stem, _COMMON if known else _OWN)]


def _korean(word: str) -> list[tuple[str, float]]:
    """Spaces are often left out, so known words are looked for all along it, the longest first."""
    terms: list[tuple[str, float]] = []
    unknown, position = "", 0
    while position < len(word):
        pieces = (word[position : position + size] for size in range(_LONGEST_KOREAN_WORD, 1, -1))
        if known := next((piece for piece in pieces if piece in _KNOWN_WORDS), None):
            terms += _meanings(known)
        unknown += " " if known else word[position]
        position += len(known or " ")
    for index, piece in enumerate(unknown.split(" ")):
        if len(piece) > 1:
            first = _LATER_PAIR if index else 1 if len(piece) == 2 else _FIRST_PAIR
            scale = _COMMON if piece[:2] in _COMMON_WORDS else _OWN
            head, *rest = pairs(piece)
            terms += [(head, first * scale)]
            terms += [
                (pair, _LATER_PAIR * (_COMMON if pair in _COMMON_WORDS else scale))
                for pair in rest
                if pair[1] not in _KOREAN_ENDINGS
            ]
    return terms


@cache
def _meanings(word: str) -> tuple[tuple[str, float], ...]:
    """Looked up on demand: a hook needs a handful, and has no time to index them all."""
    return tuple(
        term
        for topic, things in TOPICS.items()
        if word in things
        for words in map(str.split, things.split(","))
        if word in words
        for term in ((f"#{topic}", _TOPIC), (f"={words[0]}", _THING))
    )

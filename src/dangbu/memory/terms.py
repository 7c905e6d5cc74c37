"""A text as weighted search terms: its words, the things they name (`=commit`) and their topics (`#commits`)."""

from __future__ import annotations

from dangbu.language.tokens import keywords, pairs
from dangbu.memory.vocabulary import COMMON, TOPICS

_TOPIC = 0.6  # For each word of a topic, up to 1.
_UNKNOWN = 0.85  # A word outside the vocabulary is shared by chance more often.
_COMMON = 0.25
# Korean puts the stem first, so a word's later pairs of syllables are more often its endings.
_FIRST_PAIR, _LATER_PAIR = 0.95, 0.4
_DROPPED_ENDINGS = ("", "e", "y", "s", "ed", "ing", "es")  # What the tokenizer may have taken off an English word.
_KOREAN_ENDINGS = "가게겠고까나네는니다데도돼되됐된들라려마만며면봐서세았야어었에요으은을이잖줘줄지하한할해했"
_LONGEST_KOREAN_WORD = 6


def _read_vocabulary() -> dict[str, tuple[str, ...]]:
    meanings: dict[str, tuple[str, ...]] = {}
    for topic, lines in TOPICS.items():
        for line in lines.strip().split("\n"):
            words = line.split()
            meaning = (f"#{topic}",) if words[0] == "+" else (f"#{topic}", f"={words[0]}")
            for word in words:
                meanings[word] = meanings.get(word, ()) + meaning
    return meanings


_MEANINGS = _read_vocabulary()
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
    if known := next((_MEANINGS[form] for form in forms if form in _MEANINGS), None):
        return _weighted(known, stem)
    return [(stem, _UNKNOWN if _COMMON_WORDS.isdisjoint(forms) else _COMMON)]


def _korean(word: str) -> list[tuple[str, float]]:
    """Spaces are often left out, so known words are looked for all along it, the longest first."""
    terms: list[tuple[str, float]] = []
    unknown, position = "", 0
    while position < len(word):
        pieces = (word[position : position + size] for size in range(_LONGEST_KOREAN_WORD, 1, -1))
        if known := next((piece for piece in pieces if piece in _MEANINGS), None):
            terms += _weighted(_MEANINGS[known], known)
        unknown += " " if known else word[position]
        position += len(known or " ")
    for index, piece in enumerate(unknown.split(" ")):
        if len(piece) > 1:
            first = _LATER_PAIR if index else 1 if len(piece) == 2 else _FIRST_PAIR
            scale = _COMMON if piece[:2] in _COMMON_WORDS else _UNKNOWN
            head, *rest = pairs(piece)
            terms += [(head, first * scale)]
            terms += [
                (pair, _LATER_PAIR * (_COMMON if pair in _COMMON_WORDS else scale))
                for pair in rest
                if pair[1] not in _KOREAN_ENDINGS
            ]
    return terms


def _weighted(meanings: tuple[str, ...], word: str) -> list[tuple[str, float]]:
    topics = [(term, _TOPIC) for term in meanings if term[0] == "#"]
    return topics + ([(term, 1) for term in meanings if term[0] == "="] or [(word, 1)])

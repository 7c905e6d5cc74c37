"""Finds many short phrases in one pass, with nothing to compile: a thousand alternatives would cost `re` 20 ms."""

import re
from collections.abc import Mapping
from itertools import product

_WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")


def words_of(text: str) -> list[str]:
    """Lower-case words, split where the script changes. "Don't" and "dont" are the same word."""
    return _WORD.findall(text.lower().replace("'", "").replace("’", ""))


class Phrases:
    """Named lists of phrases, set apart by spaces.

    In a phrase, `_` stands for a space, `^` for the start of the text and `$` for its end. English matches whole
    words, with or without a final s. Korean matches inside words and with or without its spaces, as it is typed;
    `<` ties it to the start of a word and `>` to the end. The longest phrase wins, so "never_mind" hides "never",
    but one that is tied to the start hides no other.
    """

    def __init__(self, *tables: Mapping[str, str]) -> None:
        self._names: dict[str, tuple[str, ...]] = {}
        for table in tables:
            for name, phrases in table.items():
                for phrase in phrases.split():
                    for spelling in _spellings(phrase):
                        self._names[spelling] = (*self._names.get(spelling, ()), name)
        self._by_opening: dict[str, list[str]] = {}
        for spelling in sorted(self._names, key=len, reverse=True):
            opening = spelling[1 : spelling.index(" ", 1)] if spelling.isascii() else spelling[:2]
            self._by_opening.setdefault(opening, []).append(spelling)

    def find(self, words: list[str]) -> dict[str, str]:
        """The name of each list that occurs, with the first phrase of it that did."""
        text = f" ^ {' '.join(words)} $ "
        found: dict[str, str] = {}
        taken = 0
        for position, spellings in self._openings(text):
            if position < taken:
                continue
            for spelling in spellings:
                if text.startswith(spelling, position):
                    if "^" not in spelling:
                        taken = position + len(spelling) - spelling.endswith(" ")
                    for name in self._names[spelling]:
                        found.setdefault(name, spelling.strip("^$ "))
                    break
        return found

    def _openings(self, text: str) -> list[tuple[int, list[str]]]:
        known = self._by_opening
        openings = []
        position = 0
        for word in text.split():
            if word in known and word.isascii():
                openings.append((position, known[word]))
            position += len(word) + 1
        if not text.isascii():
            pairs = enumerate(map(str.__add__, text, text[1:]))
            openings += [
                (at, known[pair]) for at, pair in pairs if pair in known and (pair == "^ " or not pair.isascii())
            ]
            openings.sort(key=lambda opening: opening[0])
        return openings


def _spellings(phrase: str) -> list[str]:
    phrase = phrase.replace("^", "^ ").replace("$", " $")
    if phrase.isascii():
        phrase = phrase.replace("_", " ")
        return [f" {phrase} ", f" {phrase}s "] if len(phrase) > 2 and phrase[-1] not in "s$" else [f" {phrase} "]
    first, *rest = phrase.replace("<", " ").replace(">", " ").split("_")
    return (
        [first + "".join(pieces) for pieces in product(*((piece, " " + piece) for piece in rest))] if rest else [first]
    )

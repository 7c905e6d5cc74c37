"""Finding words in text without paying for it at start-up: `re` takes 20 ms to compile a thousand alternatives."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product

from dangbu.home.locale import language_of

_WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")
_MOST_WORDS = 5  # In an English phrase.


def words_of(text: str) -> list[str]:
    """Lower-case words, split where the script changes. "Don't" and "dont" are the same word."""
    return _WORD.findall(text.lower().replace("'", "").replace("’", ""))


class Bilingual:
    """A pattern with an English and a Korean half. Korean is slow to compile, so it waits for a Korean text."""

    def __init__(self, english: str, korean: str, frame: str = "{}") -> None:
        self._sources = {"en": frame.replace("{}", english), "ko": frame.replace("{}", f"{english}|{korean}")}
        self._compiled: dict[str, re.Pattern[str]] = {}

    def on(self, text: str) -> re.Pattern[str]:
        language = language_of(text)
        if language not in self._compiled:
            self._compiled[language] = re.compile(self._sources[language])
        return self._compiled[language]

    def is_in(self, text: str) -> bool:
        return self.on(text).search(text) is not None

    def blank(self, text: str) -> str:
        """The text with a space in place of each match."""
        return self.on(text).sub(" ", text)


class Phrases:
    """Named lists of phrases, set apart by spaces.

    In a phrase, `_` stands for a space, `^` for the start of the text and `$` for its end. English matches whole
    words, with or without a final s. Korean matches inside words and with or without its spaces, as it is typed;
    `<` ties it to the start of a word and `>` to the end. A phrase hides those inside it, as "never_mind" hides
    "never", unless it is tied to the start of the text.
    """

    def __init__(self, *tables: Mapping[str, str]) -> None:
        self._lists = [(name, phrases.split()) for table in tables for name, phrases in table.items()]

    def find(self, words: list[str]) -> dict[str, str]:
        """The name of each list that occurs, with the first phrase of it that did."""
        text = f" ^ {' '.join(words)} $ "
        matches = list(self._in_english(words))
        if not text.isascii():
            matches += self._in_korean(text)
        return {name: phrase for phrase, names in reversed(matches) for name in names}

    @cached_property
    def _english(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, phrases in self._lists:
            for phrase in filter(str.isascii, phrases):
                names.setdefault(phrase, []).append(name)
        return names

    @cached_property
    def _english_openings(self) -> set[str]:
        """The first word of each phrase that goes on after it, so that most words need no joining."""
        return {phrase.partition("_")[0].rstrip("$") for phrase in self._english if not phrase.isalnum()}

    @cached_property
    def _korean(self) -> dict[str, dict[str, list[str]]]:
        """Each spelling and its names, filed under its first two characters."""
        index: dict[str, dict[str, list[str]]] = {}
        for name, phrases in self._lists:
            for spelling in (each for phrase in phrases if not phrase.isascii() for each in _spellings(phrase)):
                index.setdefault(spelling[:2], {}).setdefault(spelling, []).append(name)
        return index

    def _in_english(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        known, openings, taken = self._english, self._english_openings, 0
        if words and "^" + words[0] in openings and (phrase := self._longest("^" + words[0], words[1:_MOST_WORDS])):
            yield phrase.strip("^$").replace("_", " "), known[phrase]
        for at, word in enumerate(words):
            if word in openings or word in known or word[-1] == "s":
                phrase = self._longest(word, words[at + 1 : at + _MOST_WORDS])
                if phrase and (end := at + phrase.count("_") + 1) > taken:
                    yield phrase.rstrip("$").replace("_", " "), known[phrase]
                    taken = end

    def _longest(self, phrase: str, following: list[str]) -> str:
        """The longest known phrase that opens with this word."""
        known, longest = self._english, ""
        for word in (*following, "") if phrase in self._english_openings else ("",):
            if phrase in known:
                longest = phrase
            elif phrase[-1] == "s" and len(phrase) > 3 and phrase[:-1] in known:
                longest = phrase[:-1]
            phrase += "_" + word if word else "$"
        return phrase if phrase in known else longest

    def _in_korean(self, text: str) -> Iterator[tuple[str, list[str]]]:
        index, taken = self._korean, 0
        for at, opening in enumerate(map(str.__add__, text, text[1:])):
            if opening in index:
                spelling = max((each for each in index[opening] if text.startswith(each, at)), key=len, default="")
                if spelling and (end := at + len(spelling.rstrip())) > taken:
                    yield spelling.strip("^$ "), index[opening][spelling]
                    taken = taken if "^" in spelling else end


def _spellings(phrase: str) -> list[str]:
    first, *rest = phrase.replace("^", "^ ").replace("$", " $").replace("<", " ").replace(">", " ").split("_")
    if not rest:
        return [first]
    return [first + "".join(pieces) for pieces in product(*((piece, " " + piece) for piece in rest))]

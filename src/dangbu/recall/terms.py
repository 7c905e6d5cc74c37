"""What a search of the history asks for: its terms, each in every form that counts, and its quoted phrases."""

import re
from typing import NamedTuple

from dangbu.home.text import clean, one_line
from dangbu.language.tokens import keywords, pairs, tokens
from dangbu.language.vocabulary import is_common, is_known, stems_in, translations
from dangbu.store.fulltext import phrase

_MOST_TERMS = 16
_QUOTED = re.compile('["“]([^"“”]+)["”]')
_SENTENCE_END = re.compile(r"\n+|(?<=[.?!。])\s+")
_SHOWN = 240  # Characters of a hit.
_LEAD = 60  # Of those, how many stand before the match in a sentence that is cut.


class SearchTerm(NamedTuple):
    """A word or an identifier. Both queries are FTS5's."""

    query: str
    looser: str  # For the same thing in the other language, or a Korean word without its suffix. May be empty.
    pattern: str  # Finds it in a text, in any of these forms.
    is_common: bool = False  # Such as "tell" or 이유: a question has it, and its answer need not.


class Wanted:
    def __init__(self, words: str) -> None:
        words = one_line(clean(words))
        self.phrases = [quoted.strip().lower() for quoted in _QUOTED.findall(words)]
        self.literal = one_line(_QUOTED.sub(r" \1 ", words)).lower()
        plain = re.sub(r"n['’]t\b", "", _QUOTED.sub(r" \1 ", words))
        terms = (term for word in plain.split() for term in _terms(word))
        self.terms = list(dict.fromkeys(terms))[:_MOST_TERMS]

    def has_phrases(self, text: str) -> bool:
        return all(quoted in one_line(text).lower() for quoted in self.phrases)

    def shown(self, text: str) -> tuple[str, list[tuple[int, int]]]:
        """A short text whole, or else its sentence with most of the terms; and where they stand in that."""
        patterns = [*map(re.escape, filter(None, [self.literal, *self.phrases])), *(one.pattern for one in self.terms)]
        finder = re.compile("|".join(f"({pattern})" for pattern in patterns) or "$^", re.IGNORECASE)

        def worth(sentence: str) -> int:
            found = {match.lastindex for match in finder.finditer(sentence)}
            return len(patterns) if 1 in found else len(found)

        if len(line := one_line(text)) > _SHOWN:
            line = one_line(max(_SENTENCE_END.split(text), key=worth))
        if len(line) > _SHOWN:
            start = max(0, min(first.start() - _LEAD, len(line) - _SHOWN)) if (first := finder.search(line)) else 0
            line = "…" * (start > 0) + line[start : start + _SHOWN] + "…" * (start + _SHOWN < len(line))
        return line, [match.span() for match in finder.finditer(line) if match[0]]


def _terms(word: str) -> list[SearchTerm]:
    """The Latin parts of a word are one identifier, whose parts must stand in a row."""
    parts = keywords(word)
    latin = [part for part in parts if part.isascii()]
    terms = [_term(stem) for part in parts if not part.isascii() for stem in stems_in(part)]
    if len(latin) == 1:
        terms.insert(0, _term(latin[0]))
    elif latin:
        whole = [token for token in tokens(word.lower()) if token.isascii()]  # CloudFront may be written cloudfront.
        query = " OR ".join(dict.fromkeys(map(phrase, filter(None, (latin, whole)))))
        terms.insert(0, SearchTerm(query, "", "[a-z]{0,3}[^ ]{0,4}? ?".join(latin) + "[a-z]*"))
    return terms


def _term(stem: str) -> SearchTerm:
    others = [keyword for other in translations(stem) for keyword in keywords(other)[:1]]
    if len(stem) > 2 and "가" <= stem[0] <= "힣" and not is_known(stem):
        others.append(stem[:-1])  # 지점별 is 지점, and 번역체 is 번역.
    pattern = "|".join(f"(?<![a-z]){one}[a-z]*" if one.isascii() else re.escape(one) for one in (stem, *others))
    looser = " OR ".join(phrase(pairs(other)) for other in others)
    return SearchTerm(phrase(pairs(stem)), looser, pattern, is_common(stem))

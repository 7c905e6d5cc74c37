"""What the English and the Korean grammar share: the words that they read, and the clause that they make of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from dangbu.language.tokens import has_hangul

Stance = Literal["ban", "want", "allow", "waive", "state"]
Duration = Literal["", "lasting", "now", "once", "provisional"]
Condition = Literal["", "if", "when", "only", "ask first"]

MASK = "\ufffc"  # What a view has in place of each character of a literal.
QUOTES = "`\"“”‘’'"

_NOWHERE = -1
# Quotations and code, which no grammar may take for the user's own prose.
_LITERALS = (
    r"`[^`\n]{1,200}`",
    r"""(?<![!-~])[A-Za-z_.:@]{1,60}(?:\("[^"\n]{0,80}"\)|="[^"\n]{0,80}"|<\w+ [\w ,]{1,40}>)""",  # f("x"), Box<dyn X>
    r"\"[^\"\n]{1,160}\"|“[^”\n]{1,160}”|‘[^’\n]{1,160}’|(?<![A-Za-z0-9])'[^'\n]{1,160}'(?![A-Za-z0-9])",
    # Code that people leave unquoted, though it has spaces or punctuation in it.
    r"\b(?:curl|wget)\b[ -_a-{]{0,80}\| ?(?:sudo )?[a-z]+|\|\| true\b",
    r"(?:#|//) ?(?:\w+: ?(?:ignore|disable)|noqa|nolint|nosec|pragma: no cover|ignore:)|#pragma (?:warning )?[a-z]+",
    r"\b\w+: (?:true|false|yes|\d+)\b|\b[A-Z][A-Z_]+ = [\w\[\]*]+|(?<![!-~])\[[\w -]{2,20}\]",
    r"\b[a-z]+[A-Z_][A-Za-z_]+: [A-Z][A-Za-z]+|\b[A-Za-z_.]{1,80} = (?:[Tt]rue|[Ff]alse)|\btry\?",
    r"\b[a-z]+_[a-z_]+: no\b|(?<!\S)(?:<%=+|\{\{\{)",
    r"\b(?:(?:from [\w.]+ )?import|(?i:select)) \*",
    r"\b(?:(?:except|catch|rescue) (?:(?:Base)?Exception|Throwable|nil)|catch \(\w+(?: \w+)?\)|except: pass)",
    r"\b(?:dbg|todo|e?print(?:ln)?|panic|unimplemented|unreachable|try|as)!(?!\()|(?<!\S)!!(?= +[a-z])",
    r"(?<![!-~])[A-Za-z_.]+!(?= (?:on|in|or))",
    r"\b(?:as any|export default|async void|static mut|using namespace(?: (?!in )[a-z]+)?)",
    r"\b(?:new|raise|extends) [A-Z][a-z]+[A-Z]\w+",
)
_KOREAN_LITERALS = (
    # A path with Hangul in it.
    r"(?<!\S)(?=\S*[가-힣](?:\\|/(?![가-힣]{2})|\.(?:md|txt|csv|json|xlsx|docx|pdf|hwp)))[\w:.~*/\\-]*[A-Za-z0-9*/\\]",
    r"(?<!\S)!!(?=[ 가-힣]+[a-z가-힣])|(?<![!-~])[A-Za-z_.]+!(?=[가-힣]| (?:들어|같은|붙|쓰지))",
)


@dataclass(frozen=True, slots=True)
class Words:
    """A stretch of a text. Patterns are matched on `view`, and what they find is cut from `text` by position.

    The three fields are of one length, and every operation keeps them so.
    """

    text: str = ""
    view: str = ""  # The same, with each literal masked.
    places: tuple[int, ...] = ()  # Where each character stands in the text that was read.

    @classmethod
    def of(cls, text: str) -> Words:
        text = text.replace("’t", "'t").replace("’s", "'s")
        literals = _LITERALS if text.isascii() else (*_LITERALS[:3], *_KOREAN_LITERALS, *_LITERALS[3:])
        view = re.sub("|".join(literals), lambda literal: MASK * len(literal[0]), text.replace(MASK, "\ufffd"))
        return cls(text, view, tuple(range(len(text))))

    @classmethod
    def joined(cls, pieces: Iterable[Words | str]) -> Words:
        """A string among the pieces is prose that the text did not have, such as a verb that was left out."""
        parts = [cls(it, it, (_NOWHERE,) * len(it)) if isinstance(it, str) else it for it in pieces]
        return cls(
            "".join(part.text for part in parts),
            "".join(part.view for part in parts),
            tuple(chain.from_iterable(part.places for part in parts)),
        )

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, where: slice) -> Words:
        return Words(self.text[where], self.view[where], self.places[where])

    def __add__(self, other: Words | str) -> Words:
        return self.joined([self, other])

    def __radd__(self, other: str) -> Words:
        return self.joined([other, self])

    @property
    def is_korean(self) -> bool:
        """Hangul in a literal does not count."""
        return has_hangul(self.view)

    @property
    def span(self) -> tuple[int, int]:
        places = [place for place in self.places if place != _NOWHERE]
        return (min(places), max(places) + 1) if places else (0, 0)

    def part(self, match: re.Match[str], group: str | int = 0) -> Words:
        """What a match on the view found. It is empty for a group that took no part."""
        return self[match.start(group) : match.end(group)]

    def strip(self, characters: str | None = None) -> Words:
        start = len(self) - len(self.view.lstrip(characters))
        return self[start : len(self.view.rstrip(characters))]

    def rstrip(self, characters: str) -> Words:
        return self[: len(self.view.rstrip(characters))]

    def split(self, pattern: str | re.Pattern[str]) -> list[Words]:
        cuts = [0, *(at for match in re.finditer(pattern, self.view) for at in match.span()), len(self)]
        return [self[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]

    def partition(self, pattern: str) -> tuple[Words, Words]:
        """What stands before the first match, and what stands after it."""
        match = re.search(pattern, self.view)
        return (self[: match.start()], self[match.end() :]) if match else (self, Words())

    def sub(self, pattern: str | re.Pattern[str], new: str | Callable[[re.Match[str]], Words | str]) -> Words:
        r"""As `re.sub`, with `\1` to `\9` for groups."""
        pieces: list[Words | str] = []
        done = 0
        for match in re.finditer(pattern, self.view):
            pieces.append(self[done : match.start()])
            if isinstance(new, str):
                pieces += [self.part(match, int(it[1])) if it[:1] == "\\" else it for it in re.split(r"(\\\d)", new)]
            else:
                pieces.append(new(match))
            done = match.end()
        return self.joined([*pieces, self[done:]]) if pieces else self


@dataclass(frozen=True, slots=True)
class Clause:
    """One thing that a user bans, wants, allows, waives ("no need to") or only states."""

    stance: Stance
    words: Words  # What is banned, allowed or waived, without the words that say so. All of a wish or a statement.
    source: Words  # The clause as it was said, less any emphasis.
    excepted: Words = Words()  # What a ban leaves out: "except …", "… 빼고".
    verbs_from: Words = Words()  # The other half of "use X, not Y", where the verb is.
    exclusive: bool = False  # Wanted with "only" or "always".
    condition: Condition = ""  # Its own, or that of a clause before it in the sentence.
    duration: Duration = ""  # Its own, or that of its sentence.
    asks: bool = False
    negated: bool = False  # It has a word of negation, as a report may ("it doesn't run") and a ban may not ("삼가").
    reported: bool = False  # Someone else is said to have said it.
    sentence: Words = Words()

    @property
    def is_leave(self) -> bool:
        return self.stance in ("allow", "waive")

    @property
    def start(self) -> int:
        """With `end`, where the clause stands in the text that was read."""
        return self.source.span[0]

    @property
    def end(self) -> int:
        return self.source.span[1]

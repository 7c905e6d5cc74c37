"""A clause as tokens, and one place among them with the words around it."""

import re
from dataclasses import dataclass

from dangbu.guards.words.grammar import FUNCTION_WORDS
from dangbu.language.grammar import MASK, QUOTES, Words

_TOKEN = re.compile(rf"{MASK}+|[!-~]+|[가-힣]+")
_ARTICLES = ("the", "a", "an", "my", "our", "your")


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    quoted: bool = False
    closes: bool = False  # A comma or the like follows it.

    @property
    def is_korean(self) -> bool:
        return not self.quoted and not self.text.isascii()


@dataclass(slots=True)
class Position:
    tokens: list[Token]
    index: int
    verbs: set[str]
    korean: bool

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    @property
    def text(self) -> str:
        return self.token.text

    @property
    def before(self) -> str:
        """The word ahead of this one, articles aside."""
        earlier = (token.text.lower() for token in reversed(self.tokens[max(0, self.index - 3) : self.index]))
        return next((word for word in earlier if word not in (*_ARTICLES, "any")), "")

    @property
    def has_article(self) -> bool:
        return self.index > 0 and self.tokens[self.index - 1].text.lower() in _ARTICLES

    @property
    def follows_a_comma(self) -> bool:
        return self.index > 0 and self.tokens[self.index - 1].closes

    @property
    def continues_a_phrase(self) -> bool:
        """In a Korean sentence, it is not the first of a run of English words."""
        return self.index > 0 and not self.tokens[self.index - 1].is_korean and not self.follows_a_comma

    @property
    def ends_its_phrase(self) -> bool:
        """It is a noun by itself, and does not describe the next word."""
        return not self.after().isascii() or self.after() in FUNCTION_WORDS | {"", "alone", "left"}

    def after(self, distance: int = 1) -> str:
        """A later word, unless a comma stands just before it."""
        position = self.index + distance
        is_near = position < len(self.tokens) and not self.tokens[position - 1].closes
        return self.tokens[position].text.lower() if is_near else ""

    def words(self, count: int) -> str:
        return " ".join(token.text for token in self.tokens[self.index : self.index + count])


def tokens_of(words: Words) -> list[Token]:
    """A particle is a token of its own: `npm을` gives `npm` and `을`."""
    tokens: list[Token] = []
    for found in _TOKEN.finditer(words.view):
        raw, start = found[0], found.start()
        if raw[0] == MASK:
            shown = words.part(found).text
            tokens.append(Token((shown[1:-1] if shown[0] in QUOTES else shown).strip(), *found.span(), quoted=True))
        elif core := _without_punctuation(raw, stands_apart=words.view[start - 1 : start] == " "):
            tokens.append(Token(core, start, start + len(core), closes=core != raw))
        elif tokens:
            tokens[-1].closes = True
    return [token for token in tokens if token.text]


def _without_punctuation(raw: str, stands_apart: bool) -> str:
    if raw.startswith("!!"):
        return "!!"
    if raw.rstrip(",").endswith("/...") or (raw.rstrip(",") == "." and stands_apart):  # `./...`, `git add .`
        return raw.rstrip(",")
    return raw.rstrip(",.;:!?")

"""What one clause is about: its terms, its verbs, and the prose that is left to be understood."""

import re

from dangbu.guards.reading.clause import HIDDEN, Clause, is_korean, is_neutral, says, word
from dangbu.guards.reading.position import tokens_of
from dangbu.guards.reading.shapes import Kind
from dangbu.guards.reading.terms import Term, terms_in
from dangbu.guards.words.code import KEYWORDS
from dangbu.guards.words.grammar import BRANCHES, OCCASION, PERMISSION, RESORTING, VERBS
from dangbu.guards.words.programs import ALSO_WORDS, IN_HANGUL, PROGRAMS, SUBCOMMANDS

_TOOL_AS_OBJECT = r"\bmake\b(?= ?[가-힣]|$)"  # There it is the program, not the verb.
_PAIR = r"(?<![\w./-])[a-z-]+(?:/[a-z-]+)+(?![A-Za-z0-9./])"


class Topic:
    """Reading takes words out of `prose`. Whatever is then left narrows the clause in a way that was not understood."""

    def __init__(self, text: str, verbs_from: str = "", korean: bool = False) -> None:
        self.korean = korean or is_korean(text)
        # In "X, not Y" a bare Y is a thing of X's kind, provided that X is no more than a name or is said to be used.
        self.is_contrast = 0 < len(verbs_from.split()) <= 3 or bool(verbs_in(verbs_from) & {"use", "import"})
        self.is_swap = bool(verbs_from)  # It is the Y, so its other words only say for which job.
        self.text = _prepared(text)
        verbs = verbs_in(re.sub(_TOOL_AS_OBJECT, " ", self.text)) or verbs_in(verbs_from)
        self.terms = terms_in(self.text, verbs, self.korean)
        self.prose = self.text
        for term in self.terms:
            self.blank(term.start, term.end)
        self.verbs = verbs_in(self.prose) or verbs_in(verbs_from)

    @classmethod
    def of(cls, clause: Clause) -> "Topic":
        return cls(clause.text, clause.verbs_from, is_korean(clause.source))

    def having(self, *kinds: Kind) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds]

    def blank(self, start: int, end: int) -> None:
        self.prose = self.prose[:start] + " " * (end - start) + self.prose[end:]

    def take(self, names: str) -> bool:
        """Whether the prose says one of these names, which then counts as understood."""
        found = list(word(names).finditer(self.prose))
        for name in found:
            ending = re.match("[가-힣]*", self.prose[name.end() :])
            self.blank(name.start(), name.end() + (ending.end() if ending else 0))
        return bool(found)

    def take_meanings(self, table: dict[str, str]) -> list[str]:
        return [meaning for names, meaning in table.items() if self.take(names)]

    def leftover(self, start: int = 0, end: int | None = None) -> list[str]:
        """The words that carry a meaning of their own and have not been understood."""
        words = (token.text.lower() for token in tokens_of(self.prose[start:end]))
        return [text for text in words if not is_neutral(text)]


def verbs_in(text: str) -> set[str]:
    prose = re.sub(f"{HIDDEN}+", " ", text)
    return {verb for verb, names in VERBS.items() if says(prose, names)}


def _prepared(text: str) -> str:
    text = re.sub(f"{PERMISSION}|{OCCASION}", " ", text, flags=re.IGNORECASE)
    text = re.sub(RESORTING, "use", text, flags=re.IGNORECASE)
    text = re.sub(rf"\b(?:origin|upstream)/(?=(?:{BRANCHES})\b)", "", text)
    text = re.sub(r"(?:ending (?:in|with) |(?<!\S)(?=[!-~]+ ?으?로 끝나는))([!-~]+)(?: ?으?로 끝나는)?", r"*\1", text)
    text = re.sub(r"(?:starting with |(?<!\S)(?=[!-~]+ ?으?로 시작하는))([!-~]+)(?: ?으?로 시작하는)?", r"\1*", text)
    for korean, program in IN_HANGUL.items():
        text = re.sub(rf"(?<![가-힣]){korean}(?![허헙랩]| ?파일)", program, text)
    return re.sub(_PAIR, _unpaired, text)


def _unpaired(pair: re.Match[str]) -> str:
    """`npm/yarn` and `main/master` are lists, not paths."""
    names = pair[0].split("/")
    known = (PROGRAMS | ALSO_WORDS | KEYWORDS.keys(), SUBCOMMANDS)
    is_list = any(group.issuperset(names) for group in known) or all(says(name, BRANCHES) for name in names)
    return ", ".join(names) if is_list else pair[0]

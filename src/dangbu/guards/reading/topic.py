"""What one clause is about: its terms, its verbs, and the prose that is left to be understood."""

import re
from dataclasses import replace

from dangbu.guards.reading.code import KEYWORDS
from dangbu.guards.reading.programs import ALSO_WORDS, IN_HANGUL, PROGRAMS, SUBCOMMANDS
from dangbu.guards.reading.terms import Kind, Term, terms_in, tokens_of
from dangbu.guards.reading.words import BRANCHES, VERBS, is_neutral, says, word
from dangbu.language.grammar import MASK, Clause, Words

_TOOL_AS_OBJECT = r"\bmake\b(?= ?[가-힣]|$)"  # There it is the program, not the verb.
_PAIR = r"(?<![\w./-])[a-z-]+(?:/[a-z-]+)+(?![A-Za-z0-9./])"
# A condition on the user's say-so is met by the exception that every guard has.
_PERMISSION = (
    r"(?:without|unless|until|before|except when|if|when)(?: \S+){0,4}? (?:ask\w*|permission|approv\w+|tell\w*|told"
    r"|say|says|said|confirm\w*|request\w*|checking|consent|ok|okay|go-ahead|sign-off|instruct\w*)\b.*"
    r"|(?:[내제]가 |나한테 |내 |사용자가? )?(?:\S+ )??(?:허락|승인|확인|요청|지시|허가|동의|컨펌|말|시키|묻|물어보"
    r"|하라고)\S* ?"
    r"(?:없이|없으면|전에|전까지|않고|않으면|않는 한|하기 전\S*|안 ?하면)\S*|(?:[나저]한테 )?안 (?:물어보|묻)고"
)
# Other words for "use", where they open a ban.
_RESORTING = (
    r"^(?:try|attempt|type|resort to|fall back (?:on|to)|reach for|rely on"
    r"|(?:sneak|bring|pull|drag) in(?! new)|(?:kick|fire) off)(?= )"
)
# "When writing a job" and "띄울 때" only say where the thing would come up.
_OCCASION = (
    r"\bwhen (?:you )?(?:writ|creat|runn?|add|us|install|start)(?:e|ing)?\b"
    r"|(?<![가-힣])(?:만들|작성할|짤|쓸|띄울|돌릴|실행할|칠|받을|지울|설치할|찾을|검색할) ?[때땐][은는에엔]?"
    r"|(?<=[a-z] )할 ?때는?(?= -)"
)


class Topic:
    """Reading takes words out of `prose`. Whatever is then left narrows the clause in a way that was not understood."""

    def __init__(self, words: Words, verbs_from: str = "", korean: bool = False) -> None:
        self.korean = korean or words.is_korean
        # In "X, not Y" a bare Y is a thing of X's kind, provided that X is no more than a name or is said to be used.
        self.is_contrast = 0 < len(verbs_from.split()) <= 3 or bool(verbs_in(verbs_from) & {"use", "import"})
        self.is_swap = bool(verbs_from)  # It is the Y, so its other words only say for which job.
        self.words = _prepared(words)
        self.view = self.words.view
        verbs = verbs_in(re.sub(_TOOL_AS_OBJECT, " ", self.view)) or verbs_in(verbs_from)
        self.terms = terms_in(self.words, verbs, self.korean)
        self.prose = self.view
        for term in self.terms:
            self.blank(term.start, term.end)
        self.verbs = verbs_in(self.prose) or verbs_in(verbs_from)

    @classmethod
    def of(cls, clause: Clause) -> "Topic":
        return cls(clause.words, clause.verbs_from.view, clause.source.is_korean)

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
        words = (token.text.lower() for token in tokens_of(replace(self.words, view=self.prose)[start:end]))
        return [text for text in words if not is_neutral(text)]


def verbs_in(text: str) -> set[str]:
    prose = re.sub(f"{MASK}+", " ", text)
    return {verb for verb, names in VERBS.items() if says(prose, names)}


def _prepared(words: Words) -> Words:
    words = words.sub(f"(?i){_PERMISSION}|{_OCCASION}", " ").sub(f"(?i){_RESORTING}", "use")
    words = words.sub(rf"\b(?:origin|upstream)/(?=(?:{BRANCHES})\b)", "")
    words = words.sub(r"(?:ending (?:in|with) |(?<!\S)(?=[!-~]+ ?으?로 끝나는))([!-~]+)(?: ?으?로 끝나는)?", r"*\1")
    words = words.sub(r"(?:starting with |(?<!\S)(?=[!-~]+ ?으?로 시작하는))([!-~]+)(?: ?으?로 시작하는)?", r"\1*")
    words = words.sub(rf"(?<![가-힣])(?:{'|'.join(IN_HANGUL)})(?![허헙랩]| ?파일)", lambda name: IN_HANGUL[name[0]])
    return words.sub(_PAIR, _unpaired)


def _unpaired(pair: re.Match[str]) -> str:
    """`npm/yarn` and `main/master` are lists, not paths."""
    names = pair[0].split("/")
    known = (PROGRAMS | ALSO_WORDS | KEYWORDS.keys(), SUBCOMMANDS)
    is_list = any(group.issuperset(names) for group in known) or all(says(name, BRANCHES) for name in names)
    return ", ".join(names) if is_list else pair[0]

"""An instruction file as the statements that it makes, each under the words that govern it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from dangbu.home.text import one_line
from dangbu.language.sentences import punctuated_sentences

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=\s*[\w-]+:|---|#[^\n]*\n[\w-]+:)(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE
)
_KEY = r"[a-z][\w-]*"
_NESTED_KEYS = re.compile(rf"(?m)^{_KEY}:(?: +#.*| *)\n +(?:- )?{_KEY}:")
_ENTRY = re.compile(r"( *+)(?!#|---|$)(- +)?(?:([\w-]+):(?: +#.*| +|$))?(.*)")
_HIDDEN = re.compile(r"(`[^`\n]*`)|<!--(?s:.*?)(?:-->|\Z)|(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\n)){1,2000}~~|</?summary>")
_TAG = re.compile(r"\s*<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?>\s*")
_SAMPLE_TAGS = re.compile(r"example|^(?:pre|code|script|style)$")
_MARKER = re.compile(r"^(?:\[[ xX]\] |\[![A-Z]+\])")  # A task's box, or the kind of an alert.
_NUMBERING = re.compile(r"^(\W*)(?:\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+) +")
_DRAWN_BULLET = re.compile(r"[•·☀-➿\U0001f300-\U0001faff]")  # Markdown joins such lines, and no reader does.
_FEWEST_WORDS_OF_A_RULE = 3  # A shorter heading only names a subject.


@dataclass(frozen=True, slots=True)
class Statement:
    """A list item, paragraph, table row or long heading, as inline Markdown on one line.

    Its `leads`, outermost first, are headings, enclosing tags, what introduces its list, parent items and column heads.
    """

    text: str
    leads: tuple[str, ...]
    line: int


@dataclass(frozen=True, slots=True)
class Outline:
    front_matter: str
    statements: list[Statement]
    headings: list[tuple[int, int, str]]  # Each with its line and its level.


def outline_of(text: str) -> Outline:
    """Code, comments, front matter and what is struck through state nothing."""
    text = text.replace("\xa0", " ")  # Pasted from a web page, where it may follow a bullet.
    if _is_yaml(text):
        return Outline("", _in_yaml(text), [])
    front = _FRONT_MATTER.match(text)
    body = "\n" * front[0].count("\n") + text[front.end() :] if front else text
    lines, tags = _without_tags(_without_hidden(body).split("\n"))
    reader = _Reader(tags)
    reader.read(_blocks("\n".join(lines), html=False))
    return Outline(front[1] if front else "", reader.statements, reader.headings)


def _blocks(text: str, *, html: bool) -> list[Token]:
    return MarkdownIt("commonmark", {"html": html}).enable("table").disable(["inline", "text_join"]).parse(text)


def _without_hidden(text: str) -> str:
    """Every line keeps its number. Code is emptied first, as it may hold the marks of a comment."""
    lines = text.split("\n")
    for token in _blocks(text, html=True):
        if token.type in ("fence", "code_block") and token.map:
            for number in range(*token.map):
                lines[number] = re.sub(r"<|(?<!~)~~(?!~)", "", lines[number])
    return _HIDDEN.sub(lambda found: found[1] or "\n" * found[0].count("\n"), "\n".join(lines))


def _without_tags(lines: list[str]) -> tuple[list[str], list[tuple[str, ...]]]:
    """Prompts are often sectioned by tags on lines of their own. For each line, the names of those around it."""
    tags = [_TAG.fullmatch(line) for line in lines]
    closed = {tag[2].lower() for tag in tags if tag and tag[1]}
    kept: list[str] = []
    around: list[tuple[str, ...]] = []
    names: tuple[str, ...] = ()
    for line, tag in zip(lines, tags, strict=True):
        if tag and (name := tag[2].lower()) in closed:
            names = (*(one for one in names if one != name), *([] if tag[1] else [name]))[-10:]
        kept.append("" if tag or any(map(_SAMPLE_TAGS.search, names)) else line)
        around.append(names)
    return kept, around


class _Reader:
    def __init__(self, tags: list[tuple[str, ...]]) -> None:
        self.statements: list[Statement] = []
        self.headings: list[tuple[int, int, str]] = []
        self._tags = tags
        self._above: dict[int, str] = {}  # The headings in force, by level.
        self._around: list[str] = []  # For each open list, table or item, the words that govern what is in it.
        self._introduction = ""

    def read(self, tokens: list[Token]) -> None:
        for at, token in enumerate(tokens):
            line = token.map[0] if token.map else 0
            if token.type in ("bullet_list_open", "ordered_list_open", "table_open", "list_item_open"):
                self._open(token)
            elif token.type in ("bullet_list_close", "ordered_list_close", "table_close", "list_item_close"):
                governing = self._around.pop()
                # A change of bullet starts a new list, which the same words introduce.
                self._introduction = governing if token.type.endswith("list_close") else ""
            elif token.type == "heading_open":
                self._heading(tokens[at + 1].content, int(token.tag[1]), line)
            elif token.type == "paragraph_open":
                self._paragraph(tokens[at + 1].content, line, opens_item=tokens[at - 1].type == "list_item_open")
            elif token.type == "tr_open":
                self._row(" | ".join(_cells(tokens, at)), line, is_head=tokens[at - 1].type == "thead_open")
            elif token.type in ("fence", "code_block", "hr"):
                self._introduction = ""

    def _open(self, token: Token) -> None:
        self._around.append("" if token.type == "list_item_open" else self._introduction)
        self._introduction = ""

    def _heading(self, content: str, level: int, line: int) -> None:
        text = _NUMBERING.sub(r"\1", one_line(content))
        self._above = {above: words for above, words in self._above.items() if above < level}
        if len(text.split()) >= _FEWEST_WORDS_OF_A_RULE:
            self._add(text, line)
        self._above[level], self._introduction = text, ""
        self.headings.append((line + 1, level, text))

    def _paragraph(self, content: str, line: int, *, opens_item: bool) -> None:
        (first, start), *drawn = _drawn_items(content, line)
        self._add(first, start)
        introduction = "".join(punctuated_sentences(first)[-1:])
        self._around.append("" if _DRAWN_BULLET.match(first) and not first.rstrip("*").endswith(":") else introduction)
        for text, start in drawn:
            self._add(text, start)
        self._around.pop()
        if opens_item:
            self._around[-1] = first
        else:
            self._introduction = "".join(punctuated_sentences(drawn[-1][0])[-1:]) if drawn else introduction

    def _row(self, text: str, line: int, *, is_head: bool) -> None:
        if is_head:
            self._around[-1] += f"\n{text}"
        else:
            self._add(text, line)

    def _add(self, text: str, line: int) -> None:
        tags = (re.sub("[-_]", " ", name) for name in self._tags[line])
        around = (_NUMBERING.sub(r"\1", lead) for leads in self._around for lead in leads.split("\n"))
        if any(map(str.isalnum, text)):
            self.statements.append(
                Statement(text, tuple(filter(None, (*self._above.values(), *tags, *around))), line + 1)
            )


def _drawn_items(paragraph: str, line: int) -> list[tuple[str, int]]:
    """A paragraph with its line, cut before each line that opens with a symbol."""
    items: list[tuple[list[str], int]] = []
    for number, text in enumerate(_MARKER.sub("", paragraph).split("\n"), line):
        if not items or items[-1][0] == [""] or _DRAWN_BULLET.match(text.lstrip()):
            items.append(([], number))
        items[-1][0].append(text.removesuffix("\\"))
    return [(one_line(" ".join(lines)), number) for lines, number in items]


def _cells(tokens: list[Token], at: int) -> Iterator[str]:
    while tokens[at := at + 1].type != "tr_close":
        if tokens[at].type == "inline":
            yield one_line(tokens[at].content)


# Some are written in YAML, whatever their name. Read as Markdown, a whole section would be one paragraph.


def _is_yaml(text: str) -> bool:
    return bool(_NESTED_KEYS.search(text)) and not re.search(rf"(?m)^(?!{_KEY}:|#|---)\S", text)


def _in_yaml(text: str) -> list[Statement]:
    """Each value under its keys. It goes by indentation alone: no program reads these files, so many are invalid."""
    keys: dict[int, str] = {}  # By their indentation.
    values: list[tuple[list[str], tuple[str, ...], int]] = []
    depth = None  # Of the open value. What is deeper belongs to it, such as a rule's reason and its alternative.
    for number, line in enumerate(text.split("\n"), 1):
        if not (entry := _ENTRY.fullmatch(line.rstrip())):
            continue
        indent, dash, key, value = len(entry[1]), entry[2], entry[3], entry[4]
        if depth is not None and indent > depth:
            values[-1][0].append(f"; {line.strip()}" if key else f" {line.strip()}")
            continue
        keys = {at: name for at, name in keys.items() if at < indent + bool(dash)}
        if key and not dash:
            keys[indent] = key.replace("_", " ")
        depth = indent if value or dash else None
        if depth is not None:
            values.append(([line.strip()[2:] if dash else value], tuple(keys.values()), number))
    texts = (re.sub(r"^[>|][-+]?\s|^\"([^\"]*)\"(?: #.*)?$", r"\1", one_line("".join(one[0]))) for one in values)
    return [Statement(text, *one[1:]) for text, one in zip(texts, values, strict=True) if any(map(str.isalnum, text))]

"""What a command shows, described once as a view of blocks, and drawn in the terminal. page.py draws it as HTML.

Every string is plain text, never markup; only in `Prose` do backticks mark code.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rich import table
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

Tone = Literal["plain", "note", "good", "bad"]

_WIDEST = 100
_NARROWEST = 30
_LONGEST_BAR = 24
_MOST_BARS = 12  # Of a long history, the latest weeks.
_INDENT = 3
_STYLES = {"plain": "", "note": "dim", "good": "green", "bad": "red"}
_COMMAND = re.compile(r"`[^`]+`")
_GLUE = "\ue000"  # Stands for a space in a command, so that it is not wrapped. rich breaks at a no-break space too.
_LIST_MARK = re.compile(r" *(?:- )?")


@dataclass(frozen=True)
class Prose:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Headline:
    """Headline numbers, each with what it counts."""

    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Quote:
    """The user's own words."""

    text: str
    source: str = ""


@dataclass(frozen=True)
class Verbatim:
    """Output, exactly as it was given."""

    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Table:
    """The columns whose indexes are in `numeric` align right."""

    rows: Sequence[Sequence[str]]
    head: Sequence[str] = ()
    numeric: Sequence[int] = ()


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    figure: str
    quotes: Sequence[Quote] = ()


@dataclass(frozen=True)
class Bars:
    """Lengths from zero. `over_time` makes them columns, where there is room for that."""

    bars: Sequence[Bar]
    over_time: bool = False

    def share(self, bar: Bar) -> float:
        return bar.value / (max(each.value for each in self.bars) or 1)


@dataclass(frozen=True)
class Estimate:
    """A share and its interval, from 0 to 1. With no trials there is no share."""

    label: str
    share: float | None
    interval: tuple[float, float]


@dataclass(frozen=True)
class Estimates:
    """`mark` is the share that would mean no effect."""

    estimates: Sequence[Estimate]
    mark: float | None = None


@dataclass(frozen=True)
class Fold:
    """Detail that a page keeps closed and the terminal leaves out."""

    summary: str
    blocks: Sequence["Block"]


Block = Prose | Headline | Quote | Verbatim | Table | Bars | Estimates | Fold


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class View:
    title: str
    lead: str
    sections: Sequence[Section]


def print_view(view: View) -> None:
    console = Console(highlight=False)
    console.width = max(_NARROWEST, min(console.width, _WIDEST))
    with console.capture() as captured:
        console.print(Text(view.title, style="bold"), _prose(Prose(view.lead, "note")), sep="\n")
        for section in view.sections:
            console.print()
            if section.title:
                console.print(Text(harmless(section.title), style="bold cyan"))
            indent = _INDENT if section.title else 0
            for block in section.blocks:
                for part in _draw(block, console, console.width - indent):
                    console.print(Padding.indent(part, indent))
    lines = captured.get().replace(_GLUE, " ").split("\n")[:-1]
    console.file.write("".join(f"{line.rstrip(' ')}\n" for line in lines))  # rich pads, which shows in a copy.
    console.file.flush()


def percent(share: float) -> str:
    return f"{share:.0%}"


def percent_range(interval: tuple[float, float]) -> str:
    return f"{interval[0] * 100:.0f}–{interval[1]:.0%}"


def with_interval(share: float | None, interval: tuple[float, float]) -> str:
    return "–" if share is None else f"{percent(share)} ({percent_range(interval)})"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def harmless(text: str) -> str:
    """Without the characters that steer a terminal or turn the text around."""
    return "".join(char for char in text if char.isprintable() or char.isspace() or char == "\u200d").replace("\r", "")


def _draw(block: Block, console: Console, width: int) -> Iterator[RenderableType]:
    """Folds and plots of intervals are for pages: a view gives their numbers in a table too."""
    match block:
        case Prose():
            yield _prose(block)
        case Headline(items):
            yield _grid((), [(Text(value, style="bold"), Text(label)) for value, label in items], numeric=[0])
        case Quote():
            yield from _quote(block, console, width)
        case Verbatim():
            yield from _verbatim(block, console, width)
        case Table(rows, head, numeric):
            yield _grid(head, [[Text(harmless(cell)) for cell in row] for row in rows], numeric)
        case Bars():
            yield from _bars(block, console, width)


def _prose(prose: Prose) -> Text:
    words = _COMMAND.sub(lambda command: command[0].replace(" ", _GLUE), harmless(prose.text))
    text = Text(words, style=_STYLES[prose.tone])
    text.highlight_regex(_COMMAND, "bold not dim")
    return text


def _quote(quote: Quote, console: Console, width: int) -> list[Text]:
    """The source stays in one piece, on the last line if there is room."""
    lines = _hanging(Text.assemble((f"“{harmless(quote.text)}”", "yellow")), 1, console, width)
    source = Text.assemble((harmless(quote.source), "dim"))
    if lines[-1].cell_len + 2 + source.cell_len > width:
        return [*lines, Text(" ") + source]
    return [*lines[:-1], lines[-1] + "  " + source]


def _verbatim(block: Verbatim, console: Console, width: int) -> Iterator[Text]:
    text = Text(harmless(block.text))
    text.highlight_regex(r"(?m)^\[[\w ]+\]$", "bold")
    text.highlight_regex(r"\(#\w+\)", "dim")
    text.highlight_regex(r'(?m)(?<=^- )".*"|(?<=: )".*"', "yellow")
    for line in text.split():
        mark = _LIST_MARK.match(line.plain)
        for part in _hanging(line, min(mark.end() if mark else 0, width // 2), console, width - 2):
            yield Text.assemble(("│ ", _STYLES[block.tone] or "dim"), part)


def _hanging(text: Text, indent: int, console: Console, width: int) -> list[Text]:
    """Wrapped, with every line but the first indented."""
    lines = text[indent:].wrap(console, width - indent, overflow="fold")
    for line in lines:
        line.rstrip()
    return [text[:indent] + lines[0], *(Text(" " * indent) + line for line in lines[1:])]


def _bars(block: Bars, console: Console, width: int) -> Iterator[RenderableType]:
    bars = [bar for bar in block.bars if bar.figure]
    if len(bars) > _MOST_BARS:
        bars = bars[-_MOST_BARS:]
        yield Text("…", style="dim")
    labels = max((cell_len(bar.label) for bar in bars), default=0)
    figures = max((cell_len(bar.figure) for bar in bars), default=0)
    room = max(4, min(_LONGEST_BAR, width - labels - figures - 4))
    for bar in bars:
        length = max(round(block.share(bar) * room), 1) if bar.value else 0
        label = bar.label + " " * (labels - cell_len(bar.label))
        yield Text.assemble(f"{label}  ", ("━" * length, "cyan"), " " * (room - length + 2), bar.figure)
        yield from (Text("  ") + line for quote in bar.quotes for line in _quote(quote, console, width - 2))


def _grid(head: Sequence[str], rows: Sequence[Sequence[Text]], numeric: Sequence[int]) -> table.Table:
    grid = table.Table(box=None, pad_edge=False, show_header=bool(head), header_style="dim")
    for index, heading in enumerate(head or [""] * len(rows[0])):
        grid.add_column(Text(heading), justify="right" if index in numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid

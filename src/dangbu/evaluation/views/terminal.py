"""A view in the terminal. Nothing in it is read as markup."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from dangbu.evaluation.views.blocks import Bars, Block, Figures, Prose, Quote, Table, Verbatim, View, harmless

_WIDEST = 100
_LONGEST_BAR = 24
_MOST_BARS = 12  # Of a long history, the latest weeks.
_INDENT = (0, 0, 0, 3)
_STYLES = {"plain": "", "note": "dim", "good": "green", "bad": "red"}


def print_view(view: View) -> None:
    console = Console(highlight=False)
    width = min(console.width, _WIDEST)
    with console.capture() as captured:
        console.print(Text(view.title, style="bold"), _prose(Prose(view.lead, "note")), sep="\n", width=width)
        for section in view.sections:
            console.print()
            if section.title:
                console.print(Text(harmless(section.title), style="bold cyan"), width=width)
            for block in section.blocks:
                for part in _draw(block, console, width - _INDENT[-1]):
                    console.print(Padding(part, _INDENT if section.title else 0, expand=False), width=width)
    # rich pads each line of a block, which shows when the output is copied.
    console.file.write("".join(f"{line.rstrip(' ')}\n" for line in captured.get().split("\n")[:-1]))
    console.file.flush()


def _draw(block: Block, console: Console, width: int) -> Iterator[RenderableType]:
    """Folds and plots of intervals are for pages: a view gives their numbers in a table too."""
    match block:
        case Prose():
            yield _prose(block)
        case Figures(items):
            rows = [(Text(value, style="bold"), Text(label)) for value, label in items]
            yield _grid(["", ""], rows, numeric=[0])
        case Quote():
            yield _quote(block)
        case Verbatim():
            yield from _verbatim(block, console, width)
        case Table(head, cells, numeric):
            yield _grid(list(head), [tuple(Text(harmless(cell)) for cell in row) for row in cells], list(numeric))
        case Bars():
            yield from _bars(block, width)


def _prose(prose: Prose) -> Text:
    text = Text(harmless(prose.text), style=_STYLES[prose.tone])
    text.highlight_regex(r"`[^`]+`", "bold not dim")
    return text


def _quote(quote: Quote) -> Text:
    source = (f"  {harmless(quote.source)}", "dim") if quote.source else ""
    return Text.assemble((f"“{harmless(quote.text)}”", "yellow"), source)


def _verbatim(block: Verbatim, console: Console, width: int) -> Iterator[Text]:
    text = Text(harmless(block.text))
    text.highlight_regex(r"(?m)^\[[\w /]+\]$", "bold")
    text.highlight_regex(r"\(#\w+\)", "dim")
    text.highlight_regex(r'(?m)(?<=^- )".*"', "yellow")
    for line in text.wrap(console, max(width - 2, 10), overflow="fold"):
        line.rstrip()
        yield Text.assemble(("│ ", _STYLES[block.tone] or "dim"), line)


def _bars(block: Bars, width: int) -> Iterator[RenderableType]:
    bars = [bar for bar in block.bars if bar.figure][-_MOST_BARS:]
    labels = max((cell_len(bar.label) for bar in bars), default=0)
    figures = max((cell_len(bar.figure) for bar in bars), default=0)
    room = max(4, min(_LONGEST_BAR, width - labels - figures - 4))
    for bar in bars:
        length = max(round(block.share(bar) * room), 1) if bar.value else 0
        label = bar.label + " " * (labels - cell_len(bar.label))
        yield Text.assemble(f"{label}  ", ("━" * length, "cyan"), " " * (room - length + 2), bar.figure)
        yield from (Padding(_quote(quote), (0, 0, 0, 2), expand=False) for quote in bar.quotes)


def _grid(head: list[str], rows: list[tuple[Text, ...]] | list[tuple[Text, Text]], numeric: list[int]) -> Grid:
    grid = Grid(box=None, pad_edge=False, show_header=any(head), header_style="dim")
    for index, heading in enumerate(head):
        grid.add_column(Text(heading), justify="right" if index in numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid

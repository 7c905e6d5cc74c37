"""What all commands share: common options, and printing. Results go to stdout, and all else to stderr."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

import click

from dangbu.cli.terminal import escaped_json, plain, unfiltered
from dangbu.home.locale import LANGUAGE_VARIABLE, LANGUAGES, tr
from dangbu.language.quoting import printable

_MOST_WARNINGS = 5


def _use_language(_context: click.Context, _parameter: click.Parameter, language: str | None) -> None:
    if language:
        os.environ[LANGUAGE_VARIABLE] = language


language_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    callback=_use_language,
    expose_value=False,
    is_eager=True,
    help="Language of messages. Default: the locale's.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
config_option = click.option(
    "--config", type=click.Path(dir_okay=False), metavar="PATH", help="Try this file in place of dangbu's config."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")


def print_json(value: object) -> None:
    click.echo(escaped_json(json.dumps(value, ensure_ascii=False, indent=2)))


def print_text(text: str, *, err: bool = False) -> None:
    """What comes from a transcript, a file or a model, without even its colours."""
    click.echo(plain(text), err=err)


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print_text(f"{tr('warning', '경고')}: {warning}", err=True)


def print_first_warnings(warnings: Sequence[str]) -> None:
    more = len(warnings) - _MOST_WARNINGS
    print_warnings([*warnings[:_MOST_WARNINGS], *[tr(f"and {more} more", f"외 {more}건")] * (more > 0)])


def print_fields(fields: Iterable[tuple[str, str]]) -> None:
    """A label and a value a line, leaving out the empty."""
    print_table(["", ""], [(f"{label}:", printable(value)) for label, value in fields if value])


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Only the last column wraps. No cell is read as markup."""
    cells: list[Sequence[str]] = [[*map(plain, row)] for row in rows]
    if not sys.stdout.isatty():
        click.echo("\n".join(_aligned(cells)))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold", show_header=any(headings))
    for heading in headings[:-1]:
        table.add_column(heading, no_wrap=True, style="dim")
    table.add_column(headings[-1], overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(file=unfiltered(sys.stdout)).print(table)


def _aligned(rows: list[Sequence[str]]) -> list[str]:
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([*map(set_cell_size, row[:-1], widths), row[-1]]) for row in rows]


def iso_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def local_time(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


@contextmanager
def progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    """A bar on stderr, shown only to a person. Gives the function to call at each step."""
    hidden = steps < 2 or not sys.stderr.isatty()
    screen = unfiltered(sys.stderr)
    with click.progressbar(length=steps, label=plain(label), file=screen, hidden=hidden, show_pos=True) as bar:
        yield lambda: bar.update(1)

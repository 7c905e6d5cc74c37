"""A progress bar on stderr, shown only to a person."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click


@contextmanager
def progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    """Gives the function to call at each step."""
    hidden = steps < 2 or not sys.stderr.isatty()
    with click.progressbar(length=steps, label=label, file=sys.stderr, hidden=hidden, show_pos=True) as bar:
        yield lambda: bar.update(1)

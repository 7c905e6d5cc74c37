"""A list to tick, in a terminal. It knows nothing of what its rows stand for."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from dangbu.cli.terminal import unfiltered
from dangbu.home.locale import tr
from dangbu.language.quoting import printable

if TYPE_CHECKING:
    from prompt_toolkit.formatted_text import StyleAndTextTuples
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

_DETAIL_LINES = 6
_FRAME_LINES = _DETAIL_LINES + 4
_NOTE_INDENT = 8


@dataclass(slots=True)
class Row:
    """Every text is shown as text, whatever escapes or markup it holds."""

    text: str
    ticked: bool = False
    group: str = ""  # A file or folder, shown as a heading where the row before has another.
    details: Callable[[], Sequence[str]] = tuple  # Lines for under the list, asked for when the cursor comes here.
    notes: Sequence[str] = ()  # Lines under the row itself, never cut short.


@dataclass(slots=True)
class Mark:
    """One more key, which ticks a row with its own letter. The places of the rows so ticked are left in `rows`."""

    key: str
    korean_key: str
    label: str
    rows: set[int] = field(default_factory=set)


def can_ask() -> bool:
    """Whether a person is there, at a terminal that can draw the list."""
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def checklist(question: str, rows: Sequence[Row], mark: Mark | None = None) -> list[bool] | None:
    """Whether each row was ticked at Enter, or None if the user left."""
    from prompt_toolkit import Application
    from prompt_toolkit.input.typeahead import clear_typeahead
    from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, ScrollOffsets, Window
    from prompt_toolkit.output import create_output

    state = _State(rows, mark)
    listed = FormattedTextControl(state.lines, focusable=True, show_cursor=False)
    parts = [
        Window(FormattedTextControl(printable(question)), style="bold", wrap_lines=True, dont_extend_height=True),
        Window(listed, scroll_offsets=ScrollOffsets(top=1, bottom=state.lines_below), dont_extend_height=True),
        Window(char="-", height=1, style="fg:ansibrightblack"),
        Window(FormattedTextControl(state.details), wrap_lines=True, height=_DETAIL_LINES),
        Window(FormattedTextControl(state.footer), style="reverse", wrap_lines=True, dont_extend_height=True),
    ]
    application: Application[list[bool] | None] = Application(
        Layout(HSplit(parts)),
        key_bindings=_keys(state),
        erase_when_done=True,
        output=create_output(unfiltered(sys.stdout)),
    )
    # An Enter that was typed while the command worked is no answer to a list that nobody has seen.
    with application.input.raw_mode():
        application.input.read_keys()
    clear_typeahead(application.input)
    try:
        return application.run()
    except (EOFError, KeyboardInterrupt):
        return None


class _State:
    def __init__(self, rows: Sequence[Row], mark: Mark | None) -> None:
        self.rows = rows
        self.mark = mark
        self.marked = mark.rows if mark else set()
        self.ticks = [row.ticked for row in rows]
        self.at = 0

    def move(self, steps: int) -> None:
        self.at = max(0, min(self.at + steps, len(self.rows) - 1))

    def toggle(self) -> None:
        self.ticks[self.at] ^= True
        self.marked.discard(self.at)

    def toggle_mark(self) -> None:
        self.ticks[self.at] = True
        self.marked ^= {self.at}

    def toggle_all(self) -> None:
        self.ticks = [not all(self.ticks)] * len(self.ticks)
        self.marked &= {at for at, ticked in enumerate(self.ticks) if ticked}

    def lines(self) -> "StyleAndTextTuples":
        lines: StyleAndTextTuples = []
        for at, row in enumerate(self.rows):
            if row.group != (self.rows[at - 1].group if at else ""):
                lines.append(("bold", f"{_fitted_path(row.group)}\n"))
            is_current = at == self.at
            tick = self.mark.key if self.mark and at in self.marked else "x" if self.ticks[at] else " "
            marks = f"{'>' if is_current else ' '} [{tick}] "
            style = "[SetCursorPosition] bold fg:ansicyan" if is_current else ""
            lines.append((style, marks + _fitted(row.text, len(marks))))
            lines += [("", f"\n{line}") for line in _wrapped(row.notes)]
            lines.append(("", "\n" * (at < len(self.rows) - 1)))
        return lines

    def lines_below(self) -> int:
        """So many stay in view under the cursor."""
        return 1 + len(_wrapped(self.rows[self.at].notes))

    def details(self) -> "StyleAndTextTuples":
        row = self.rows[self.at]
        notes = "".join(f"\n{_fitted(line)}" for line in row.details() if line)
        return [("", printable(row.text)), ("fg:ansibrightblack", notes)]

    def footer(self) -> str:
        place, ticked = f"{self.at + 1}/{len(self.rows)}", sum(self.ticks)
        more = f"  {self.mark.key}: {self.mark.label}" if self.mark else ""
        return tr(
            f"{place}, {ticked} ticked   Space: tick  a: all{more}  Enter: apply  Esc: change nothing",
            f"{place}, {ticked}개 선택   Space: 선택  a: 전체{more}  Enter: 적용  Esc: 그대로 두기",
        )


def _keys(state: _State) -> "KeyBindings":
    from prompt_toolkit.key_binding import KeyBindings

    def page(event: "KeyPressEvent") -> int:
        return max(1, (event.app.output.get_size().rows - _FRAME_LINES) // state.lines_below())

    # Each letter's twin is the same key under a Korean IME.
    actions: dict[str, Callable[[KeyPressEvent], None]] = {
        "up k ㅏ": lambda _: state.move(-1),
        "down j ㅓ": lambda _: state.move(1),
        "pageup": lambda event: state.move(-page(event)),
        "pagedown": lambda event: state.move(page(event)),
        "home": lambda _: state.move(-len(state.rows)),
        "end": lambda _: state.move(len(state.rows)),
        "space": lambda _: state.toggle(),
        "a ㅁ": lambda _: state.toggle_all(),
        "enter": lambda event: event.app.exit(result=state.ticks),
        "escape c-c c-d q ㅂ": lambda event: event.app.exit(result=None),
    }
    if state.mark:
        actions[f"{state.mark.key} {state.mark.korean_key}"] = lambda _: state.toggle_mark()
    bindings = KeyBindings()
    for keys, action in actions.items():
        for key in keys.split():
            bindings.add(key, eager=True)(action)
    return bindings


def _wrapped(notes: Sequence[str]) -> list[str]:
    from prompt_toolkit.application import get_app

    room = max(2, get_app().output.get_size().columns - _NOTE_INDENT - 3)
    folded = (enumerate(_folded(note, room)) for note in notes)
    return [" " * (_NOTE_INDENT + 2 * bool(at)) + line for lines in folded for at, line in lines]


@cache
def _folded(text: str, room: int) -> list[str]:
    from rich.console import Console
    from rich.text import Text

    return [line.plain for line in Text(printable(text)).wrap(Console(), room)]


def _fitted(text: str, indent: int = 0) -> str:
    """Within one line of the screen, where a Korean syllable takes two columns."""
    from prompt_toolkit.application import get_app
    from rich.cells import cell_len, set_cell_size

    room = max(2, get_app().output.get_size().columns - indent - 1)
    line = printable(text[: 4 * room])
    return line if cell_len(line) <= room else f"{set_cell_size(line, room - 1)}…"


def _fitted_path(path: str) -> str:
    """Cut at its start, as its end tells it from others."""
    return _fitted(printable(path)[::-1])[::-1]

"""Text from a transcript, a file or a model never steers the terminal.

All that a command prints passes through `FilteredStream`. Only dangbu's own few styles get by, and only to a terminal.
The stream cannot tell who wrote one of those, so text that is printed whole goes through `plain` as well.
"""

import io
import os
import re
import sys
from typing import TextIO, cast

# C0 but for tab and newline, DEL, C1, and the marks that turn text around.
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
# A colour or a cursor move goes whole. Any other sequence loses only its controls, so that it can hide no words.
_SEQUENCE = re.compile(rf"\x1b\[[0-?]{{0,40}}[@-~]|\r\n|{_CONTROL}")
# Bold, dim, italic, underline, and the colours that show on any background.
_OWN_STYLE = re.compile(r"\x1b\[(?:(?:[0-4]|2[2-4]|3[1-69]|9[0-6])(?:;|(?=m)))+m")
_NEW_STATUS = "\r\x1b[K"  # Opens a line of progress that takes the place of the last.
_RAW_IN_JSON = re.compile(rf"(?=[^\x00-\x1f]){_CONTROL}")


def plain(text: str) -> str:
    """With its lines and tabs. A carriage return ends a line, and so covers none."""
    return _SEQUENCE.sub(_in_place_of, text)


def escaped_json(dumped: str) -> str:
    """The same value, with the controls spelled out that JSON allows to stand raw."""
    return _RAW_IN_JSON.sub(lambda control: f"\\u{ord(control[0]):04x}", dumped)


def filter_output() -> None:
    if sys.stdout and sys.stderr:  # Either may have been closed.
        sys.stdout = cast(TextIO, FilteredStream(sys.stdout))
        sys.stderr = cast(TextIO, FilteredStream(sys.stderr, shows_status=True))


def unfiltered(stream: TextIO) -> TextIO:
    """For what draws on the terminal by itself, such as a bar or a table. Its text must be `plain` already."""
    return cast(TextIO, getattr(stream, "unfiltered", stream))


class FilteredStream:
    """Bytes that are written to its `buffer`, as a protocol's are, stay as they are."""

    def __init__(self, stream: TextIO, *, shows_status: bool = False) -> None:
        self.unfiltered = stream
        self._is_terminal = stream.isatty()
        self._opening = _NEW_STATUS if shows_status and self._is_terminal else ""

    def write(self, text: str) -> int:
        opening = self._opening if text.startswith(self._opening) else ""
        self.unfiltered.write(opening + _SEQUENCE.sub(self._kept, text[len(opening) :]))
        return len(text)

    def fileno(self) -> int:
        if os.name == "nt" and self._is_terminal:  # Given its number, click writes past this stream to the console.
            raise io.UnsupportedOperation("fileno")
        return self.unfiltered.fileno()

    def __getattr__(self, name: str) -> object:
        return getattr(self.unfiltered, name)

    def _kept(self, sequence: re.Match[str]) -> str:
        return sequence[0] if self._is_terminal and _OWN_STYLE.fullmatch(sequence[0]) else _in_place_of(sequence)


def _in_place_of(sequence: re.Match[str]) -> str:
    return "\n" if sequence[0][0] == "\r" else ""

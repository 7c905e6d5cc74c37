"""The parts of a view. Every string is plain text; only in `Prose` do backticks mark code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["plain", "note", "good", "bad"]


@dataclass(frozen=True)
class Prose:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Figures:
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


Block = Prose | Figures | Quote | Verbatim | Table | Bars | Estimates | Fold


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class View:
    title: str
    lead: str
    sections: Sequence[Section]


def percent(share: float) -> str:
    return f"{share:.0%}"


def span(interval: tuple[float, float]) -> str:
    return f"{interval[0] * 100:.0f}–{interval[1]:.0%}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def harmless(text: str) -> str:
    """Without the characters that steer a terminal or turn the text around."""
    return "".join(char for char in text if char.isprintable() or char.isspace() or char == "\u200d").replace("\r", "")

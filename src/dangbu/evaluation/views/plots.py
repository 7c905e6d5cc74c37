"""Plots as inline SVG. Across, all is placed in percent, so a plot fits any width and its text keeps its size."""

from collections.abc import Iterator
from math import ceil

from dangbu.evaluation.views.blocks import Bars, Estimate, percent, span
from dangbu.evaluation.views.markup import Markup, tag

_COLUMN_HEIGHT = 120
_HEADROOM = 22
_MOST_LABELS = 5
_MOST_FIGURES = 12
_WIDEST_COLUMN = 8  # Percent.


def bar(share: float) -> Markup:
    length = tag("rect", width=_across(share), height=12, rx=3, class_="fill")
    return tag("svg", length, height=12, aria_hidden="true")


def columns(plot: Bars) -> Markup:
    """Each figure is a value, then its detail after " · ". The detail is shown on hover."""
    baseline = _HEADROOM + _COLUMN_HEIGHT
    axis = tag("line", x1=0, x2="100%", y1=baseline, y2=baseline, class_="axis")
    described = "; ".join(f"{each.label}: {each.figure}" for each in plot.bars)
    return tag("svg", _columns(plot, baseline), axis, height=baseline + 24, role="img", aria_label=described)


def _columns(plot: Bars, baseline: int) -> Iterator[Markup]:
    count = len(plot.bars)
    width = min(0.7 / count, _WIDEST_COLUMN / 100)
    every = ceil(count / _MOST_LABELS)
    by_value = sorted((each for each in plot.bars if each.figure), key=lambda each: each.value)
    figured = by_value if count <= _MOST_FIGURES else [by_value[0], by_value[-1]]  # Two are enough to give the scale.
    for index, each in enumerate(plot.bars):
        middle, height = (index + 0.5) / count, round(plot.share(each) * _COLUMN_HEIGHT)
        place = {"x": _across(middle - width / 2), "y": baseline - height, "width": _across(width), "height": height}
        yield tag("rect", tag("title", f"{each.label}: {each.figure}"), rx=2, class_="fill", **place)
        if each in figured:
            yield tag("text", each.figure.partition(" · ")[0], x=_across(middle), y=baseline - height - 6)
        if index % every == every // 2:
            yield tag("text", each.label, x=_across(middle), y=baseline + 18, class_="label")


def interval(estimate: Estimate, mark: float | None) -> Markup:
    parts = [tag("line", x1=0, x2="100%", y1=14, y2=14, class_="axis")]
    if mark is not None:
        parts.append(tag("line", x1=_across(mark), x2=_across(mark), y1=-4, y2=32, class_="mark"))
    if estimate.share is None:
        return tag("svg", parts, height=28, aria_hidden="true")
    low, high = estimate.interval
    parts.append(tag("line", x1=_across(low), x2=_across(high), y1=14, y2=14, class_="range"))
    parts.append(tag("circle", cx=_across(estimate.share), cy=14, r=6, class_="fill"))
    return tag("svg", parts, height=28, role="img", aria_label=f"{percent(estimate.share)} ({span(estimate.interval)})")


def scale() -> Markup:
    ticks = (tag("text", percent(share), x=_across(share), y=14, class_="label") for share in (0, 0.5, 1))
    return tag("svg", ticks, height=18, aria_hidden="true")


def _across(share: float) -> str:
    return f"{share * 100:.2f}%"

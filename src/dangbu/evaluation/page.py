"""A view as one HTML file that runs no script and fetches nothing.

It is built with `tag`, which escapes every plain string, so that text cannot become markup. Plots are inline SVG,
placed across in percent, so that a plot fits any width and its text keeps its size.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from math import ceil

from dangbu import __version__
from dangbu.evaluation.view import (
    Bars,
    Block,
    Estimate,
    Estimates,
    Fold,
    Headline,
    Prose,
    Quote,
    Section,
    Table,
    Verbatim,
    View,
    harmless,
    percent,
    with_interval,
)
from dangbu.home.links import check_links
from dangbu.home.locale import tr, user_language

_HEAD = (
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)

_COLUMN_HEIGHT = 120
_HEADROOM = 22
_MOST_LABELS = 5
_MOST_FIGURES = 12
_WIDEST_COLUMN = 8  # Percent.


class Markup(str):
    """Already escaped."""


def write_page(path: str, view: View, data: object) -> None:
    """`data` is embedded as JSON, in the element `#data`. A new file is its owner's alone: it may quote them."""
    page = _page(view, data).encode(errors="replace")
    check_links(path)
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(page)


def tag(name: str, *children: str | Iterable[str], **attributes: object) -> Markup:
    """`class_` is written `class`, and `aria_label` is written `aria-label`."""
    spelled = (f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items())
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    inside = "".join(part if isinstance(part, Markup) else escape(harmless(part), quote=False) for part in parts)
    return Markup(f"<{name}{''.join(spelled)}>{inside}</{name}>")


def _page(view: View, data: object) -> str:
    style = Markup(files("dangbu.evaluation").joinpath("page.css").read_text("utf-8"))
    embedded = Markup(json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"))
    made = tr(
        f"Made on this machine by dangbu {__version__}. The data is embedded in this file as JSON.",
        f"dangbu {__version__} 버전이 이 컴퓨터에서 만들었습니다. 데이터는 이 파일 안에 JSON으로 들어 있습니다.",
    )
    header = tag("header", tag("h1", view.title), tag("p", _with_code(view.lead)))
    body = tag(
        "body",
        tag("main", header, map(_section, view.sections), tag("footer", made)),
        tag("script", embedded, type="application/json", id="data"),
    )
    head = tag("head", Markup(_HEAD), tag("title", view.title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, body, lang=user_language())}\n"


def _section(section: Section) -> Markup:
    return tag("section", tag("h2", section.title) if section.title else "", map(_draw, section.blocks))


def _draw(block: Block) -> Markup:
    match block:
        case Prose(text, tone):
            return tag("p", _with_code(text), class_=tone)
        case Headline(items):
            figures = (tag("div", tag("strong", value), tag("span", label)) for value, label in items)
            return tag("div", figures, class_="figures")
        case Quote(text, source):
            return tag("blockquote", tag("q", text), tag("cite", source) if source else "")
        case Verbatim(text, tone):
            return tag("pre", text, class_=tone)
        case Table():
            return _table(block)
        case Bars():
            return _column_plot(block) if block.over_time else tag("div", _bars(block), class_="plot")
        case Estimates():
            return tag("div", _estimates(block), class_="plot estimates")
        case Fold(summary, blocks):
            return tag("details", tag("summary", summary), map(_draw, blocks))


def _with_code(text: str) -> Iterator[str]:
    return (tag("code", part) if index % 2 else part for index, part in enumerate(text.split("`")))


def _table(table: Table) -> Markup:
    def row(name: str, cells: Sequence[str]) -> Markup:
        kinds = ("number" if index in table.numeric else "text" for index in range(len(cells)))
        return tag("tr", (tag(name, cell, class_=kind) for cell, kind in zip(cells, kinds, strict=True)))

    head = tag("thead", row("th", table.head)) if table.head else ""
    body = tag("tbody", (row("td", cells) for cells in table.rows))
    return tag("div", tag("table", head, body, class_="" if head else "list"), class_="scroll")


def _bars(plot: Bars) -> Iterator[Markup]:
    for bar in plot.bars:
        yield from (tag("span", bar.label), _bar_plot(plot.share(bar)), tag("span", bar.figure, class_="number"))
        if bar.quotes:
            yield tag("div", map(_draw, bar.quotes), class_="quotes")


def _estimates(plot: Estimates) -> Iterator[Markup]:
    for each in plot.estimates:
        figure = with_interval(each.share, each.interval)
        yield from (tag("span", each.label), _interval_plot(each, plot.mark), tag("span", figure, class_="number"))
    yield from (tag("span"), _scale_plot(), tag("span"))


def _bar_plot(share: float) -> Markup:
    length = tag("rect", width=_across(share), height=12, rx=3, class_="fill")
    return tag("svg", length, height=12, aria_hidden="true")


def _column_plot(plot: Bars) -> Markup:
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


def _interval_plot(estimate: Estimate, mark: float | None) -> Markup:
    parts = [tag("line", x1=0, x2="100%", y1=14, y2=14, class_="axis")]
    if mark is not None:
        parts.append(tag("line", x1=_across(mark), x2=_across(mark), y1=-4, y2=32, class_="mark"))
    if estimate.share is None:
        return tag("svg", parts, height=28, aria_hidden="true")
    low, high = estimate.interval
    parts.append(tag("line", x1=_across(low), x2=_across(high), y1=14, y2=14, class_="range"))
    parts.append(tag("circle", cx=_across(estimate.share), cy=14, r=6, class_="fill"))
    return tag("svg", parts, height=28, role="img", aria_label=with_interval(estimate.share, estimate.interval))


def _scale_plot() -> Markup:
    ticks = (tag("text", percent(share), x=_across(share), y=14, class_="label") for share in (0, 0.5, 1))
    return tag("svg", ticks, height=18, aria_hidden="true")


def _across(share: float) -> str:
    return f"{share * 100:.2f}%"

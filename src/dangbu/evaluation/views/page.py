"""A view as one HTML file that runs no script and fetches nothing."""

import json
import os
from collections.abc import Iterator, Sequence
from importlib.resources import files

from dangbu import __version__
from dangbu.evaluation.views import plots
from dangbu.evaluation.views.blocks import (
    Bars,
    Block,
    Estimates,
    Figures,
    Fold,
    Prose,
    Quote,
    Section,
    Table,
    Verbatim,
    View,
    percent,
    span,
)
from dangbu.evaluation.views.markup import Markup, tag
from dangbu.home.locale import tr, user_language

_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def write_page(path: str, view: View, data: object) -> None:
    """`data` is embedded as JSON, in the element `#data`. A new file is its owner's alone: it may quote them."""
    page = _page(view, data).encode(errors="replace")
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(page)


def _page(view: View, data: object) -> str:
    style = Markup(files("dangbu.evaluation.views").joinpath("page.css").read_text("utf-8"))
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
    head = tag("head", _HEAD, tag("title", view.title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, body, lang=user_language())}\n"


def _section(section: Section) -> Markup:
    return tag("section", tag("h2", section.title) if section.title else "", map(_draw, section.blocks))


def _draw(block: Block) -> Markup:
    match block:
        case Prose(text, tone):
            return tag("p", _with_code(text), class_=tone)
        case Figures(items):
            figures = (tag("div", tag("strong", value), tag("span", label)) for value, label in items)
            return tag("div", figures, class_="figures")
        case Quote(text, source):
            return tag("blockquote", tag("q", text), tag("cite", source) if source else "")
        case Verbatim(text, tone):
            return tag("pre", text, class_=tone)
        case Table():
            return _table(block)
        case Bars():
            return plots.columns(block) if block.over_time else tag("div", _bars(block), class_="plot")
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
        yield from (tag("span", bar.label), plots.bar(plot.share(bar)), tag("span", bar.figure, class_="number"))
        if bar.quotes:
            yield tag("div", map(_draw, bar.quotes), class_="quotes")


def _estimates(plot: Estimates) -> Iterator[Markup]:
    for each in plot.estimates:
        figure = "–" if each.share is None else f"{percent(each.share)} ({span(each.interval)})"
        yield from (tag("span", each.label), plots.interval(each, plot.mark), tag("span", figure, class_="number"))
    yield from (tag("span"), plots.scale(), tag("span"))

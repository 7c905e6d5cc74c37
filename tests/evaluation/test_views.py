"""Whatever text a view holds, the terminal keeps it within its width and a page keeps it as text."""

import contextlib
import io
import os
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from dangbu.evaluation.page import write_page
from dangbu.evaluation.view import Bar, Bars, Fold, Prose, Quote, Section, Table, Verbatim, View, print_view
from support.evidence import Page

PIECES = (
    "word",
    "한글",
    " ",
    "\n",
    "\t",
    "- ",
    "`",
    '"',
    "[red]",
    "</script>",
    "<img src=x>",
    "&",
    "\x1b[2J",
    "\u202e",
)
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def view_of(text):
    bars = [Bar("label", 1, "1", [Quote(text, "today")])]
    blocks = [Prose(text), Quote(text, "today"), Verbatim(text), Table([[text, "cell"]]), Bars(bars), Fold(text, [])]
    return View("Title", text, [Section("Section", blocks)])


def printed(view, columns):
    with mock.patch.dict(os.environ, COLUMNS=str(columns)), contextlib.redirect_stdout(io.StringIO()) as output:
        print_view(view)
    return output.getvalue()


@given(texts, st.integers(30, 120))
def test_the_terminal_fits_any_text_and_lets_none_steer_it(text, columns):
    output = printed(view_of(text), columns)
    assert max(map(cell_len, output.splitlines())) <= columns
    assert not {"\x1b", "\u202e"} & set(output)


@given(texts)
def test_a_page_stays_inert_and_gives_its_data_back(tmp_path, text):
    write_page(tmp_path / "page.html", view_of(text), {"text": text})
    page = Page(tmp_path / "page.html")
    assert (page.is_inert, page.data) == (True, {"text": text})


def test_a_command_is_not_wrapped_and_a_list_item_hangs():
    blocks = [Prose("For all of the time, try `dangbu report --days 0`."), Verbatim("- " + "word " * 9)]
    assert printed(View("", "", [Section("", blocks)]), 40).splitlines()[3:] == [
        "For all of the time, try",
        "`dangbu report --days 0`.",
        "│ - word word word word word word word",
        "│   word word",
    ]

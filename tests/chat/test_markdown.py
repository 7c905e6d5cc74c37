from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.chat.markdown import render

PIECES = ["<script>", "<img src=x onerror=y>", "[a](", "![a](", "javascript:x)", 'http://a.test/"x)', "<", ">", "`"]
PIECES += ["```", "\n", "**", "가", "[1]", '"', " ", "|a|\n|:-|\n", "command:run)", "&lt;"]


@pytest.mark.parametrize(
    ("answer", "html"),
    [
        ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
        ("**배포(deploy)**를 한다", "<strong>배포(deploy)</strong>를 한다"),
        ('이것은**"중요"**합니다', "이것은<strong>&quot;중요&quot;</strong>합니다"),
        ("**굵게**와 **또**", "<strong>굵게</strong>와 <strong>또</strong>"),
        ("1~2일, 3~4일", "1~2일, 3~4일"),
        ("[run](command:workbench.action.quit)", "[run](command:workbench.action.quit)"),
        ("[1] [2] `a[1]`", '<button class="link" data-note="1">[1]</button> [2] <code>a[1]</code>'),
    ],
)
def test_an_answer_is_rendered(answer, html):
    assert render(answer, notes=1) == f"<p>{html}</p>\n"


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_answer_makes_an_element_that_runs_or_loads_anything(answer):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img")
            assert {name for name, _ in attributes} <= {"href", "title", "class", "data-note", "style"}
            assert dict(attributes).get("href", "http://").startswith("http://")

    Checker().feed(render(answer, notes=1))

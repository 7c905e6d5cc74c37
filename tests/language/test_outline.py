"""Which statements a Markdown document makes, and under which words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.language.outline import outline_of

GOVERNED = {
    "# A\n## 2. Never\n- RULE": ("A", "Never"),
    "## 금지\n### Git\n## 허용\n1. RULE": ("허용",),
    "Never\n=====\n\nRULE": ("Never",),
    "We ship daily. Do not:\n\n* RULE": ("Do not:",),
    "**하지 말 것**\n- 하나\n+ RULE": ("**하지 말 것**",),
    "Do not:\n```\nx\n```\n- RULE": (),
    "Do not:\n- one\n\nRULE": (),
    "- In vendor/\n  - Never\n    - RULE": ("In vendor/", "Never"),
    "- one\n  - two\n- [ ] RULE": (),
    "##\xa0Never\n-\xa0RULE": ("Never",),
    "> [!WARNING]\n> RULE": (),
    "<critical_rules>\n- RULE\n</critical_rules>": ("critical rules",),
    "<details>\n<summary>Bad examples</summary>\n\n- RULE\n</details>": ("details", "Bad examples"),
    "금지:\n❌ 하나\n❌ RULE": ("금지:",),
    "Banned:\n\n| Command |\n|---|\n| RULE |": ("Banned:", "Command"),
    "```html\n<!--\n```\n- RULE": (),
    "Write `<!--` first.\n\nRULE <!-- why -->": (),
    "```\n<example>\n```\nRULE\n\n</example>": (),
    "---\n\nRULE\n\n---": (),
    '####\ngit_rules:\n  never:\n    - "하나"\n    - "RULE"\n': ("git rules", "never"),
    'style: # why\n  names: "a" or "b"\n  imports: "RULE" # why': ("style", "imports"),
    "# Never\n```\na:\n  b: c\n```\n- RULE": ("Never",),
}
SILENT = [
    "```\n- RULE\n```",
    "- one\n  ~~~md\n  RULE\n  ~~~",
    "````\n```\nRULE\n```\n````",
    "    RULE",
    "<!--\n\n- RULE\n\n-->",
    "- one <!-- old:\n- RULE\n-->",
    "<!-- never closed\n\n- RULE",
    "---\ndescription: RULE\n---",
    "- ~~RULE~~",
    "<bad-example>\n\n- RULE\n\n</bad-example>",
    "| RULE |\n|---|\n| one |",
]


def holding_the_rule(text):
    return [one for one in outline_of(text).statements if "RULE" in one.text]


@pytest.mark.parametrize("text", GOVERNED)
def test_a_statement_has_the_words_that_govern_it_and_its_line(text):
    (found,) = holding_the_rule(text)
    assert (found.text.removeprefix("❌ "), found.leads) == ("RULE", GOVERNED[text])
    assert "RULE" in text.split("\n")[found.line - 1]


@pytest.mark.parametrize("text", SILENT)
def test_code_comments_and_examples_state_nothing(text):
    assert holding_the_rule(text) == []


def test_wrapped_lines_are_joined_and_a_heading_may_be_a_rule():
    text = "## Never push to main\n\n- 강제 푸시는\n  하지 않는다\n\n| a | b |\n|-|-|\n| `npm` | never |"
    stated = [one.text for one in outline_of(text).statements]
    assert stated == ["Never push to main", "강제 푸시는 하지 않는다", "`npm` | never"]


def test_a_rule_in_yaml_stays_with_its_alternative():
    (rule,) = outline_of("forbidden:\n  - pattern: print()\n    alternative: 로거를 쓴다\n").statements
    assert (rule.text, rule.leads) == ("pattern: print(); alternative: 로거를 쓴다", ("forbidden",))


PIECES = "\n,\n\n,- ,1. ,# ,> ,  ,    ,```,~~,`,<!--,-->,<a>,</a>,---,a: b,a:\n ,|,❌,word,규칙 ".split(",")


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_document_gives_statements_of_one_line_in_order(pieces):
    text = "".join(pieces)
    statements = outline_of(text).statements
    numbers = [one.line for one in statements]
    assert numbers == sorted(numbers)
    assert all(1 <= one.line <= text.count("\n") + 1 and "\n" not in one.text for one in statements)

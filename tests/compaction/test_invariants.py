"""Whatever was said: the budget holds, quotes are verbatim, and refs resolve."""

import re

from hypothesis import given
from hypothesis import strategies as st

from dangbu.home.text import clean, one_line
from dangbu.recall.query import Query, Source
from dangbu.recall.search import recall
from support.conversation import HOSTS, Conversation
from support.summary import summary_of

PHRASES = st.sampled_from(
    [
        "never push to main. ",
        "항상 한국어로 답해줘 ",
        "fix the cart ",
        "it fails? ",
        "```\n",
        "\n",
        "\n\n- ",
        "😀",
        "x" * 400,
    ]
)
TEXT = st.lists(
    PHRASES | st.text(st.characters(exclude_characters="#", exclude_categories=["Cc"]), max_size=12), max_size=12
).map("".join)
STEP = st.tuples(st.sampled_from(["user", "user", "agent", "run", "edit"]), TEXT)


def conversation(host, steps):
    talk = Conversation(host).user("Fix the cart")
    for action, text in steps:
        getattr(talk, action)(text)
    return talk


@given(st.sampled_from(HOSTS), st.lists(STEP, max_size=30), st.integers(1, 3000))
def test_any_session_gives_the_same_summary_within_its_budget(host, steps, budget):
    talk = conversation(host, steps)
    summary = summary_of(talk, budget)

    assert len(summary) <= budget
    assert summary == summary_of(talk, budget)
    assert summary.encode().decode() == summary


@given(st.sampled_from(HOSTS), st.lists(STEP, max_size=12))
def test_every_ref_resolves_and_every_preference_is_verbatim(host, steps):
    talk = conversation(host, steps)
    summary = summary_of(talk)

    def text_at(ref):
        hit = recall(Source(records=talk.records), Query(ref)).hits[0]
        assert hit.ref == ref
        return one_line(clean(hit.text))

    for ref in set(re.findall(r"\((#[\d.]+)\)", summary)):
        text_at(ref)
    for quote, ref in re.findall(r"^- (.*?) \((#[\d.]+)\)$", summary["User Preferences"], re.MULTILINE | re.DOTALL):
        assert one_line(quote) in text_at(ref)


@given(
    st.lists(
        st.sampled_from(["Fix item {}.", "{}번 항목을 고쳐줘", "- a longer item, number {}"]), min_size=1, max_size=200
    ),
    st.integers(900, 4000),
)
def test_a_message_that_must_shrink_is_cut_once_and_between_lines(forms, budget):
    lines = [form.format(number) for number, form in enumerate(forms)]
    latest = summary_of(Conversation().turn("Fix the cart").turn("\n".join(["Fix these:", *lines])), budget)[
        "Latest request"
    ]
    _, *shown = [line.strip() for line in latest.removesuffix(" (#2)").splitlines()]

    cut = shown.index("[…]") if "[…]" in shown else len(shown)
    ending = shown[cut + 1 :]
    assert shown[:cut] == lines[:cut]
    assert ending == lines[len(lines) - len(ending) :]
    assert cut < len(shown) or shown == lines

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.language.pastes import segments, without_pastes

TRACE = "Traceback (most recent call last):\n  File \"app.py\", line 3, in main\n    run()\nKeyError: 'region'"
LOG = "2026-01-05 10:00:01 WARN pool exhausted\n2026-01-05 10:00:02 INFO never retry on a full pool"
CODE = "function total(items) {\n  // always round down\n  return items.length;\n}"
README = (
    "# Ledger\n\nLedger keeps books in plain text. It reads a journal and prints balances for any period.\n\n"
    "## Installation\n\nAlways run this script first. Never install it globally.\n\n"
    "## Usage\n\nPass the journal as the first argument. Use the period option to limit the report to one month. "
    "Reports go to standard output."
)
REVIEW = (
    "I reviewed the change. Overall the structure is sound, but the retry loop should never swallow errors. "
    + "The cache key omits the tenant, so entries can leak between accounts. Always include the tenant. " * 24
    + "I would recommend adding a regression test."
)
KOREAN_REVIEW = (
    "변경 사항을 검토했습니다. "
    + "캐시 키에 테넌트가 빠져 있습니다. 항상 테넌트를 포함해야 합니다. " * 20
    + "테스트 추가를 권장합니다."
)


@pytest.mark.parametrize(
    "paste",
    [
        TRACE,
        LOG,
        CODE,
        f"```\n{README}\n```",
        '<pasted_content id="1">\nAlways run this script first.\n</pasted_content>',
        "> I always run the linter first.\n> Then I commit.",
        "⏺ I will never skip a test again.\n  ⎿ 3 files changed",
        "$ make deploy\nerror: no such target\nExit status: 2",
        "diff --git a/x b/x\n@@ -1 +1 @@\n-old\n+new",
    ],
)
@pytest.mark.parametrize(("before", "after"), [("look at this", "why does it do that?"), ("이거 봐", "원인 찾아줘")])
def test_words_around_a_paste_stay_and_the_paste_goes(paste, before, after):
    assert without_pastes(f"{before}\n{paste}\n{after}") == f"{before}\n{after}"


@pytest.mark.parametrize("introduction", ["", "here's the readme:\n", "README 내용이야\n"])
def test_a_readme_is_a_paste_with_or_without_an_introduction(introduction):
    assert without_pastes(introduction + README) == introduction.strip()


@pytest.mark.parametrize(
    ("review", "instruction"),
    [
        (REVIEW, "fix these but don't touch the public API"),
        (REVIEW, "Please fix only the first one."),
        (REVIEW, "이 중에 첫 번째만 고쳐줘"),
        (KOREAN_REVIEW, "이거 반영해줘"),
    ],
    ids=["offhand", "polite", "korean after english", "korean"],
)
def test_an_instruction_on_the_last_line_of_a_review_is_typed(review, instruction):
    assert without_pastes(f"{review} {instruction}") == instruction


def test_a_korean_review_copied_from_a_terminal_loses_none_of_the_words_around_it():
    review = "구조는 무난합니다.\n\n" + "  - 만료된 세션을 항상 지워야 합니다. 지금은 남아 있습니다.\n" * 8
    text = f"받은 피드백이야. {review}\n  큰 문제는 없습니다. 하나씩 고쳐보자. 테스트도 돌려줘."
    assert without_pastes(text) == "받은 피드백이야.\n하나씩 고쳐보자. 테스트도 돌려줘."


def test_an_answer_cut_up_by_code_blocks_is_one_paste():
    section = "## Usage\n\n**Note:** always set the region. See [docs](https://example.com).\n\n"
    nested = "```markdown\n```yaml\nrules: Never push to main.\n```\n```\n\n"
    text = f"does this match ours?\n\n{(section + nested) * 3}Let me know if that helps.\n\nwhat do you think?"
    assert without_pastes(text) == "does this match ours?\nwhat do you think?"


def test_the_middle_of_a_flood_is_a_paste():
    assert [segment.pasted for segment in segments("one more line\n" * 80_000)] == [False, True, False]


def test_korean_typed_straight_after_an_error_line_is_typed():
    assert without_pastes("TypeError: cannot read properties of undefined 이거 고쳐줘") == "이거 고쳐줘"


@pytest.mark.parametrize(
    "text",
    [
        "# Task\n\nBuild an importer for bank statements.\n\n## Requirements\n\n"
        + "- Read the CSV files in the inbox. Skip rows that have no amount.\n" * 12
        + "\nDon't add dependencies. Please ask if anything is unclear.",
        "정산 배치를 만들어줘.\n\n요구사항:\n" + "1. 매일 새벽에 전날 주문을 합산한다.\n" * 30 + "커밋은 하지 마",
        "I want a sync tool. " + "It should copy new files and leave the old ones alone. " * 20 + "Fix this first.",
        "안내 문서를 만들어줘.\n" + "대상은 신입 사원입니다. 용어는 쉬워야 합니다. 예시도 넣어주세요.\n" * 6,
        "Rules:\n- never push\n  - not even tags\n- ask first",
        "<Modal> should close when I press escape",
        "app.py: never import the ORM there",
        "two things\n  first, use pnpm\n  second, no comments",
        "please rename it (the old name is confusing):",
        "use tabs.    never spaces",
    ],
    ids=lambda text: text[:12],
)
def test_what_the_user_wrote_is_typed_however_long(text):
    assert [(segment.text, segment.pasted) for segment in segments(text)] == [(text, False)]


def test_a_rule_right_under_a_log_is_typed():
    assert without_pastes(f"{LOG}\nNever log the pool size.") == "Never log the pool size."


def test_a_blob_is_one_paste():
    assert [segment.pasted for segment in segments("decode this\n" + "QUJD" * 50_000)] == [False, True]


@given(
    st.lists(
        st.sampled_from([TRACE, LOG, CODE, README, "```", "\n", "\r\n", " ", "fix this", "고쳐줘", "> ", "\ud83d"])
    )
)
def test_segments_alternate_and_join_to_the_text(pieces):
    text = "".join(pieces)
    found = segments(text)
    assert "".join(segment.text for segment in found) == text
    assert all(one.pasted != other.pasted for one, other in pairwise(found))

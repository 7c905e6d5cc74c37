import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.language.sentences import clause_spans, sentence_spans, sentences

PIECES = [
    "fix it",
    "커밋하지마",
    "해줘",
    "했어",
    ".",
    "?",
    "!",
    " ",
    "\n",
    "\r\n",
    "`",
    '"',
    "- ",
    "1. ",
    ",",
    "ㅋㅋ",
    "e.g.",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fix it. then push! ok?", ["Fix it.", "then push!", "ok?"]),
        ("Edit main.py, e.g. line 3.5 or so. Done", ["Edit main.py, e.g. line 3.5 or so.", "Done"]),
        ("run `a. b` and git add . first", ["run `a. b` and git add . first"]),
        ('Say "No. Never." and stop', ['Say "No. Never." and stop']),
        ("see https://example.com/a?b=1. thanks", ["see https://example.com/a?b=1.", "thanks"]),
        ("- one thing\r\n2. another\n\n---\n", ["one thing", "another"]),
        ("커밋하지 마 테스트 먼저 돌려줘", ["커밋하지 마", "테스트 먼저 돌려줘"]),
        ("커밋하지마테스트먼저돌려줘", ["커밋하지마", "테스트먼저돌려줘"]),
        ("고쳤어.이제 배포해", ["고쳤어.", "이제 배포해"]),
        ("또 깨졌어 로그 봐봐", ["또 깨졌어", "로그 봐봐"]),
        ("하지 마라고 했잖아", ["하지 마라고 했잖아"]),
        ("페이지 마지막 줄을 고쳐줘서 고마워", ["페이지 마지막 줄을 고쳐줘서 고마워"]),
        ("종료 코드를 보여줘, 린트만 돌리지 마", ["종료 코드를 보여줘, 린트만 돌리지 마"]),
        ("", []),
    ],
)
def test_text_is_cut_where_sentences_end(text, expected):
    assert sentences(text) == expected


def test_a_line_that_an_editor_wrapped_is_one_sentence():
    text = "Never edit the generated client by hand, because the next build will\noverwrite it."
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("fix the import and never use `a, b`", ["fix the import", "and never use `a, b`"]),
        ("use uv, not pip - it is faster", ["use uv,", "not pip -", "it is faster"]),
        ("테스트 고쳐주고 앞으로는 skip 하지 마", ["테스트 고쳐주고", "앞으로는 skip 하지 마"]),
    ],
)
def test_a_sentence_is_cut_into_clauses(sentence, expected):
    assert [sentence[start:end] for start, end in clause_spans(sentence)] == expected


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_sentences_are_ordered_slices_that_lose_no_word(text):
    spans = sentence_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    kept = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))

"""The hooks' JSON reads and writes what the standard library does."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.home import quick_json

TEXT = st.text(st.characters(codec=None))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=12,
)


@given(VALUES, st.booleans())
def test_any_value_is_written_and_read_back_as_json_does(value, ensure_ascii):
    written = json.dumps(value, ensure_ascii=ensure_ascii)
    assert quick_json.dumps(value, ensure_ascii=ensure_ascii) == written
    assert repr(quick_json.loads(f" {written}\n")) == repr(json.loads(written))


@pytest.mark.parametrize("source", ["", "{", '{"a": 1} x', '{"a": 1,}', "\u00a0[]", b"\xff["])
def test_what_is_not_json_is_a_value_error(source):
    with pytest.raises(ValueError, match=r"Expecting|Extra|Illegal|decode"):
        quick_json.loads(source)

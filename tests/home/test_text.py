import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.home.text import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("배포는 금요일에 똠방각하", "cp949"),
        ("예", "cp949"),
        ("It’s fine — a café, Größe", "cp1252"),
        ("main에 푸시하지 마", "cp949"),
        ('{"description": "The checklist for the release of the shop", "name": "내 가게"}', "cp949"),
        ("Don’t push", "cp1252"),
        ("für", "cp1252"),
        ("main에 푸시하지 마", "utf-8"),
        ("25°C ± 2", "utf-8"),
        ("```", "utf-8"),
        ("notes 배포", "utf-16-be"),
        ("notes 배포", "utf-16-le"),
    ],
)
def test_a_file_is_read_as_it_was_saved(text, encoding):
    assert decode(f"{text}\r\n".encode(encoding)) == f"{text}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["배포 notes", "예", "€5", ""])
def test_a_byte_order_mark_settles_it(text, encoding):
    assert decode(f"\ufeff{text}".encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == unicodedata.normalize("NFC", text)


def test_an_empty_file_is_empty_text():
    assert decode(b"") == ""


def test_a_file_with_a_torn_character_is_refused_by_name(dangbu, tmp_path):
    path = tmp_path / "habits.jsonl"
    path.write_bytes("배포는 금요일".encode()[:-1])
    assert dangbu.error("import", path) == f"Error: {path}: not readable as text; save it as UTF-8\n"

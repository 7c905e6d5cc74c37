import pytest

from dangbu.home.text import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("배포는 금요일에 똠방각하", "cp949"),
        ("예", "cp949"),
        ("It’s fine — a café, Größe", "cp1252"),
        ("배포 notes", "utf-8-sig"),
        ("배포 notes", "utf-16"),
        ("notes 배포", "utf-16-le"),
    ],
)
def test_a_file_is_read_as_it_was_saved(text, encoding):
    assert decode(f"{text}\r\n".encode(encoding)) == f"{text}\n"


def test_a_torn_character_costs_only_itself():
    assert decode("배포는 금요일".encode()[:-1]) == "배포는 금요\ufffd"

import os
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.chat.brain import PASSAGE_CHARS, Brain, split_note
from dangbu.home.errors import DangbuError

NOTES = {
    "운영/배포 절차.md": "---\ntags: [릴리스]\n---\n# 절차\n\n운영배포는 화요일.\n\n## 롤백\n\n되돌린다.",
    "도구.md": "패키지는 npm을 쓰지 않고 pnpm으로 설치한다.",
    "이사.md": "새 집에는 3월에 들어간다.",
    "bread.md": "# Sourdough\n\nFeed the starter twice a day.\n\n```sh\n# not a heading\n```\nBake at 240 degrees.",
    "garden.md": "Tomatoes want water every day.",
    ".obsidian/cache.md": "sourdough starter 배포",
    "photo.png": "sourdough",
}


@pytest.fixture
def vault(tmp_path):
    for name, text in NOTES.items():
        path = tmp_path / "내 노트" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "내 노트"


def found(vault, question):
    return list(dict.fromkeys(passage.name for passage in Brain(str(vault)).search(question)))


def indexed(vault):
    """How many notes a question had to read."""
    totals = [0]
    Brain(str(vault)).search("anything", progress=lambda done, total: totals.append(total))
    return totals[-1]


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("배포는 언제 하나요?", ["운영/배포 절차.md"]),
        (unicodedata.normalize("NFD", "릴리스 규칙 알려줘"), ["운영/배포 절차.md"]),
        ("npm 써도 돼?", ["도구.md"]),
        ("집은 언제?", ["이사.md"]),
        ("How often should I be feeding my sourdough starter each day?", ["bread.md"]),
        ("Which planet of the solar system has the longest day?", []),
        ("오늘 환율이 얼마인가요?", []),
        ('" OR NEAR( * -', []),
    ],
)
def test_a_question_finds_the_notes_that_bear_on_it(vault, question, names):
    assert found(vault, question) == names


def test_a_passage_knows_its_headings_and_its_line(vault):
    passage = Brain(str(vault)).search("롤백")[0]
    assert (passage.heading, passage.line, passage.text) == ("절차 › 롤백", 10, "되돌린다.")
    assert Brain(str(vault)).search("bake")[0].heading == "Sourdough"


def test_only_what_changed_is_indexed_again(vault):
    assert (indexed(vault), indexed(vault)) == (5, 0)
    (vault / "garden.md").write_text("Basil wants sun.")
    (vault / "bread.md").rename(vault / "loaf.md")
    assert indexed(vault) == 3
    assert [found(vault, word) for word in ("tomatoes", "basil", "starter")] == [[], ["garden.md"], ["loaf.md"]]


def test_an_interrupted_indexing_goes_on_where_it_stopped(vault):
    for number in range(245):
        (vault / f"{number}.md").write_text("filler")

    def interrupt(done, _total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Brain(str(vault)).search("filler", progress=interrupt)
    assert indexed(vault) == 150


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_note_is_read_however_it_was_saved(vault, encoding):
    path = vault / unicodedata.normalize("NFD", "회의.MD")
    path.write_bytes("# 결정\r\n예산은 동결한다.\r\n".encode(encoding))
    [passage] = Brain(str(vault)).search("예산")
    assert (passage.name, passage.path, passage.text) == ("회의.MD", str(path), "예산은 동결한다.")


def test_odd_files_do_not_stop_the_rest(vault):
    (vault / "loop").symlink_to(vault)
    (vault / "gone.md").symlink_to(vault / "nowhere")
    (vault.parent / "private.txt").write_text("tomatoes")
    (vault / "outside.md").symlink_to(vault.parent / "private.txt")
    (vault / "huge.md").write_bytes(b"x" * 5_000_001)
    os.mkfifo(vault / "pipe.md")
    brain = Brain(str(vault))
    assert [passage.name for passage in brain.search("tomatoes")] == ["garden.md"]
    assert sorted(brain.warnings) == [
        "Skipped huge.md: it is over 5 MB",
        "Skipped outside.md: it links outside the folder",
    ]


def test_a_secret_in_a_note_reaches_neither_the_index_nor_the_passage(vault):
    (vault / "server.md").write_text("The database is postgres://app:hunter2hunter2@db/shop")
    brain = Brain(str(vault))
    assert "[redacted]" in brain.search("database")[0].text
    assert not any(b"hunter2" in path.read_bytes() for path in Path(brain.index).parent.iterdir())


def test_a_damaged_index_is_rebuilt(vault):
    indexed(vault)
    Path(Brain(str(vault)).index).write_bytes(b"not a database" * 100)
    assert found(vault, "tomatoes") == ["garden.md"]


def test_a_missing_folder_is_a_clear_error(tmp_path):
    with pytest.raises(DangbuError, match="does not exist"):
        Brain(str(tmp_path / "nope")).search("x")


@given(st.lists(st.sampled_from(["# h", "```", "", " ", "word " * 70, "가" * 1000, "---", "a: b"])).map("\n".join))
def test_every_passage_is_short_verbatim_and_on_its_line(note):
    for section in split_note(note)[1]:
        assert 0 < len(section.text) <= PASSAGE_CHARS
        assert section.text in note
        assert section.text.split("\n")[0] in note.split("\n")[section.line - 1]


def test_a_long_english_word_finds_its_longer_forms_and_a_short_one_does_not(vault):
    (vault / "ops.md").write_text("Deployments happen on Friday, after the catalogue is built.")
    assert (found(vault, "When do we deploy?"), found(vault, "Where is the cat?")) == (["ops.md"], [])

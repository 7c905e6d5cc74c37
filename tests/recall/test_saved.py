"""Output that the host saved beside the transcript."""

import os

import pytest

from dangbu.recall.saved import MOST_BYTES
from support.conversation import Conversation


def session_naming(tmp_path, named):
    notice = f"<persisted-output>\nOutput too large. Full output saved to: {named}\n\nopening\n</persisted-output>"
    path = Conversation("claude-code").user("build").run("make", notice).save(tmp_path)
    folder = path.with_suffix("") / "tool-results"
    folder.mkdir(parents=True)
    return path, folder / "b1.txt"


@pytest.mark.parametrize("named", ["/moved/away/tool-results/b1.txt", r"C:\Users\민 수\tool-results\b1.txt"])
def test_saved_output_is_searched_and_expanded(dangbu, tmp_path, named):
    path, saved = session_naming(tmp_path, named)
    saved.write_bytes("opening\n링크 단계 실패\n".encode())

    assert [hit["ref"] for hit in dangbu.json("recall", path, "링크 단계")["hits"]] == ["#3"]
    assert dangbu.json("recall", path, "#2")["hits"][1]["text"] == "opening\n링크 단계 실패\n"


def test_of_a_huge_output_the_beginning_and_the_end_are_read(dangbu, tmp_path):
    path, saved = session_naming(tmp_path, "/x/b1.txt")
    saved.write_text(("ok\n" * 700_000).join(["alpha", "middle", "omega"]), encoding="utf-8")

    assert [len(dangbu.json("recall", path, word)["hits"]) for word in ("alpha", "middle", "omega")] == [1, 0, 1]


def test_the_gap_in_a_huge_output_leaves_no_half_of_a_secret(dangbu, tmp_path):
    path, saved = session_naming(tmp_path, "/x/b1.txt")
    padding, secret = "ok\n" * 700_000, "postgres://app:zqxwombat77@db/shop"
    head, tail = padding[: MOST_BYTES // 2 - len("postgres://app:zqxwombat77")], padding[: MOST_BYTES // 2 - 20]
    saved.write_bytes(f"{head}{secret}\n{padding}{secret}\n{tail}".encode())

    assert "wombat" not in dangbu("recall", path, "bytes left out")


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
@pytest.mark.parametrize("kind", ["elsewhere", "link", "linked folder", "pipe"])
def test_only_a_regular_file_in_the_sessions_folder_is_read(dangbu, tmp_path, kind):
    other = tmp_path / "b1.txt"
    other.write_text("private words", encoding="utf-8")
    path, saved = session_naming(tmp_path, other)
    if kind == "link":
        saved.symlink_to(other)
    elif kind == "linked folder":
        saved.parent.rmdir()
        saved.parent.symlink_to(tmp_path)
    elif kind == "pipe":
        os.mkfifo(saved)

    assert dangbu.json("recall", path, "private")["hits"] == []
    assert "opening" in dangbu("recall", path, "#3")

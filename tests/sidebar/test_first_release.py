"""What release 0.1.0 stored opens whole. Its own sidebar wrote the files in release-0.1.0, for /srv/shop.

There "don't use yarn" was a global habit, "don't use npm" a habit and "never push to main" a forbidden line before the
box was ticked. Afterwards "no tables" was forgotten, and "never run pip" reworded.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dangbu.home.choices import state_name

pytestmark = pytest.mark.posix  # As are the paths in those files.

STORED = Path(__file__).with_name("release-0.1.0")
TEXT = "- never force push\n\nsorry, 죄송\ndon't use yarn\ndon't use npm\nnever push to main\nnever run pip or conda"


@pytest.fixture(autouse=True)
def upgraded(dangbu, project):
    def read(name):
        return (STORED / name).read_text(encoding="utf-8").replace("/srv/shop", str(project))

    for folder, name in (("chats", "chat.json"), ("projects", "choices.json")):
        (dangbu.state / folder).mkdir(parents=True)
        (dangbu.state / folder / f"{state_name(str(project))}.json").write_text(read(name), encoding="utf-8")
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store:
        store.executescript(read("memory.sql"))


def test_the_chat_opens_with_its_notes_and_is_kept_by_a_new_one(sidebar, dangbu):
    (damaged := dangbu.state / "chats/damaged.json").write_text('{"turns": 7}')
    for _ in range(2):
        sidebar.open()
        first, second = sidebar.latest("updateConversation")["turns"]
    assert (first["question"], first["notes"][0]["label"]) == ("배포는 언제 해?", "[1] 배포")
    assert (second["html"], second["retry"]) == ("<p>Paris.</p>\n", False)
    sidebar.send("newChat")
    assert sidebar.until("updateChats", lambda message: not message["chats"][0]["current"])["chats"][0]["title"]
    assert list(damaged.parent.iterdir()) == [damaged]


@pytest.mark.parametrize("is_cut_short", [False, True])
def test_ticked_lines_follow_the_store_and_unticking_restores_what_was_there(sidebar, dangbu, is_cut_short):
    [choices] = (dangbu.state / "projects").iterdir()
    released = choices.read_bytes()
    sidebar.open()
    if is_cut_short:  # The store has them, and so has the file still.
        sidebar.close()
        choices.write_bytes(released)
        sidebar.open()
    assert sidebar.negative_prompt() == TEXT
    shown = sidebar.latest("updateSharedLines")
    assert (shown["shared"], [line["level"] for line in shown["lines"]]) == (True, ["enforced"] * 7)
    assert json.loads(choices.read_bytes()).keys() == {"project", "brain", "skill"}
    sidebar.send("shareNegativePrompt", value=TEXT, shared=False)
    sidebar.until("updateSharedLines", shared=False)
    assert sorted((one["quote"], one["kind"], bool(one["project"])) for one in dangbu.json("list")) == [
        ("don't use npm", "standing", True),
        ("don't use yarn", "standing", False),
        ("never push to main", "forbidden", True),
    ]


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_ticked_line_that_was_taken_for_a_wish_becomes_a_ban(sidebar, dangbu, is_forgotten):
    [path] = (dangbu.state / "projects").iterdir()
    wish = dangbu("forbid", "use bun").strip()
    choices = json.loads(path.read_bytes()) | {"negativePrompt": "use bun", "sharedText": "use bun"}
    path.write_text(json.dumps(choices | {"shares": {wish: None}}), encoding="utf-8")
    if is_forgotten:
        dangbu("forget", wish)
    sidebar.open()
    assert sidebar.negative_prompt() == ("" if is_forgotten else "use bun")
    assert [one["quote"] for one in dangbu.json("list", "bun")] == ([] if is_forgotten else ["Never: use bun"])


def test_a_folder_renamed_before_the_sidebar_opens_brings_both(sidebar, dangbu):
    dangbu("remember", "답은 짧게 해")
    dangbu.project = dangbu.project.rename(dangbu.project.with_name("새 가게"))
    sidebar.open()
    assert (len(sidebar.questions()), sidebar.negative_prompt()) == (2, TEXT)


@pytest.mark.parametrize("scope", ["--project", "--all"])
def test_forgetting_erases_a_chat_that_no_sidebar_has_opened_yet(sidebar, dangbu, scope):
    [chat] = (dangbu.state / "chats").iterdir()
    dangbu("forget", scope, "--yes")
    assert not chat.exists()
    sidebar.open()
    assert sidebar.questions() == []

"""The user's say on what was learned."""

import sys

import pytest

from dangbu.home.project import project_of
from dangbu.store import changes
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store
from support.hooks import HostSession, quotes
from support.in_process import InProcess
from support.terminal import CTRL_C, DOWN, END, ENTER, ESCAPE, in_terminal, without_escapes

PNPM = "Always use pnpm, never npm."
ENGLISH = "앞으로 커밋 메시지는 항상 영어로 써"
DOUBTFUL = "the footer looks odd"
TICK = [
    sys.executable,
    "-c",
    "from dangbu.cli.review import tick; from dangbu.store import database, records\n"
    "with database.open_store() as store: tick(store, records.of_project(store, None))",
]


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


def found(dangbu, quote, kind="candidate", source="detector", folder=None):
    """The id of a record as learning leaves it."""
    with open_store() as store:
        return changes.add(store, quote, kind, Provenance(project_of(str(folder or dangbu.project))), source).id


def test_habits_come_ticked_and_candidates_unticked_likeliest_first_by_project(dangbu):
    found(dangbu, "keep it short", folder=dangbu.home)
    found(dangbu, ENGLISH)
    found(dangbu, DOUBTFUL)
    found(dangbu, PNPM, "standing")
    dangbu("remember", "never touch the lock file")
    screen = without_escapes(in_terminal(dangbu, TICK, "q"))
    order = [dangbu.project.name, f"[x] {PNPM}", f"[ ] {ENGLISH}", f"[ ] {DOUBTFUL}", "[ ] keep it short"]
    assert sorted(order, key=screen.index) == order
    assert "lock file" not in screen


def test_what_is_ticked_is_confirmed_and_the_rest_is_kept_but_not_asked_about_again(dangbu):
    for quote, kind in ((PNPM, "standing"), (ENGLISH, "candidate"), (DOUBTFUL, "candidate")):
        found(dangbu, quote, kind)
    in_terminal(dangbu, TICK, f"{DOWN} {ENTER}")
    assert (set(quotes(dangbu)), quotes(dangbu, "candidate")) == ({PNPM, ENGLISH}, [DOUBTFUL])
    assert in_terminal(dangbu, TICK) == ""
    assert dangbu.json("review") == []


@pytest.mark.parametrize(("kind", "keys"), [("standing", f" {ENTER}"), ("candidate", ENTER)])
def test_unticked_words_are_learned_when_they_are_said_plainly_later(dangbu, kind, keys):
    found(dangbu, PNPM, kind)
    in_terminal(dangbu, TICK, keys)
    assert HostSession(dangbu).start().context == ""
    HostSession(dangbu).turn(PNPM)
    assert quotes(dangbu) == [PNPM]


@pytest.mark.parametrize("key", [ESCAPE, CTRL_C])
def test_leaving_the_list_changes_nothing_nor_does_an_enter_typed_before_it_came(dangbu, key):
    found(dangbu, PNPM, "standing")
    found(dangbu, DOUBTFUL)
    before = dangbu.json("list"), dangbu.json("review")
    assert "Left as it was" in in_terminal(dangbu, TICK, f" {DOWN} {key}", typed_ahead=ENTER)
    assert (dangbu.json("list"), dangbu.json("review")) == before


def test_the_last_of_hundreds_is_two_keys_away(dangbu):
    for number in range(300):
        found(dangbu, f"{number}번 화면의 버튼 색이 조금 이상해 보이는데 " * 4)
    found(dangbu, DOUBTFUL, folder=dangbu.project.parent / "힣")
    in_terminal(dangbu, TICK, f"{END} {ENTER}")
    assert [one["quote"] for one in dangbu.json("list", "--all-projects", "--kind", "standing")] == [DOUBTFUL]


def test_escapes_and_markup_in_a_quote_stay_text(dangbu):
    found(dangbu, "use <b>tabs</b> \x1b]0;title\x07 \x9b31m here")
    written = in_terminal(dangbu, TICK, "q")
    assert "<b>tabs</b>" in written
    assert not any(escape in written for escape in ("\x1b]0", "\x07", "\x9b"))

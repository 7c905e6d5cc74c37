"""The user's say on what was learned."""

import json
import os
import sys
import time

import pytest
from rich.cells import cell_len

from dangbu.home.project import project_of
from dangbu.language.quoting import day
from dangbu.store import changes
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store
from support.command import EXECUTABLE
from support.hooks import HostSession, past_session, quotes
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


@pytest.mark.parametrize("parent", ["deep" * 40, "깊은" * 35])
def test_a_long_heading_keeps_the_name_of_its_project(dangbu, parent):
    (folder := dangbu.home / parent / "storefront").mkdir(parents=True)
    found(dangbu, ENGLISH, folder=folder)
    assert "/storefront" in without_escapes(in_terminal(dangbu, TICK, "q"))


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


def vouchers(dangbu):
    return {one["quote"]: one["vouchedBy"] for one in dangbu.json("list", "--all-projects")}


def test_a_guess_stays_in_force_and_is_counted_and_offered_until_someone_has_looked(dangbu):
    found(dangbu, PNPM, "standing")
    found(dangbu, ENGLISH, "standing", "judge")
    found(dangbu, "keep it short", "standing", folder=dangbu.home)
    assert len(HostSession(dangbu).start().quotes) == 2
    status = dangbu.json("status")
    assert (status["guesses"], status["guessesInAllProjects"]) == (1, 2)
    for language in ("en", "ko"):
        shown = dangbu("status", "--lang", language)
        assert "dangbu review --all-projects" in shown
        assert "dangbu learn --judge" in shown
    assert [(item["about"], item["record"]["quote"]) for item in dangbu.json("review")] == [("guess", PNPM)]
    assert os.path.normcase(dangbu.home) in dangbu("review", "--all-projects", stdin="kk")
    assert vouchers(dangbu) == {PNPM: "user", ENGLISH: "judge", "keep it short": "user"}
    assert "learn --judge" not in dangbu("status")


def test_review_takes_any_habit_by_its_id_and_a_no_erases_nothing(dangbu):
    habit = dangbu("remember", PNPM).strip()
    assert "dangbu list" in dangbu.error("review", habit, "zzzz", stdin="f")
    dangbu("review", habit[:4], stdin="n")
    assert (quotes(dangbu), dangbu.json("review", "--all")) == ([], [])
    dangbu("review", habit, stdin="k")
    assert quotes(dangbu) == [PNPM]


def test_what_was_passed_over_comes_back_with_all(dangbu):
    found(dangbu, DOUBTFUL)
    dangbu("remember", PNPM)
    dangbu("forbid", "never force push")
    dangbu("review", stdin="ㅜ")  # n, under a Korean IME.
    assert (dangbu.json("review"), dangbu.json("status")["toReview"]) == ([], 0)
    assert [item["record"]["quote"] for item in dangbu.json("review", "--all")] == [PNPM, DOUBTFUL]


def test_a_hundred_candidates_take_one_list_and_a_conflict_still_takes_its_key(dangbu):
    for number in range(99):
        found(dangbu, f"button {number} looks odd")
    found(dangbu, ENGLISH)
    dangbu("remember", "Always use tabs, never spaces.")
    dangbu("remember", "From now on always use spaces, never tabs.")
    screen = in_terminal(dangbu, [EXECUTABLE, "review"], f" {ENTER}", then=("[q]uit", "f"))
    assert "You later said" in screen
    assert set(quotes(dangbu)) == {ENGLISH, "From now on always use spaces, never tabs."}
    assert (len(quotes(dangbu, "candidate")), dangbu.json("review")) == (99, [])


@pytest.mark.parametrize(("count", "options"), [(5, []), (6, ["--each"])])
def test_a_terminal_still_takes_a_key_for_each_of_a_few(dangbu, count, options):
    for number in range(count):
        found(dangbu, f"button {number} looks odd")
    in_terminal(dangbu, [EXECUTABLE, "review", *options], "k", after="[q]uit", then=("[2/", "q"))
    assert len(quotes(dangbu)) == 1


@pytest.mark.parametrize(
    "command", ["edit --confirm", "edit --global", "edit --host codex", "edit --kind standing", "enforce", "relax"]
)
def test_whatever_the_user_does_to_a_record_makes_it_theirs(dangbu, command):
    dangbu(*command.split(), found(dangbu, PNPM, "standing"))
    assert vouchers(dangbu) == {PNPM: "user"}


def test_list_and_show_say_what_stops_calls_and_who_vouched(dangbu):
    dangbu("forbid", "never force push")
    guess = found(dangbu, PNPM, "standing")
    found(dangbu, "be candid", "standing", "judge")
    found(dangbu, "never run `shred`")
    listed = {one["quote"]: (one["stopsCalls"], one["vouchedBy"], one["guess"]) for one in dangbu.json("list")}
    assert listed == {
        "never force push": ("always", "user", False),
        PNPM: ("once", "detector", True),
        "be candid": (None, "judge", False),
        "never run `shred`": (None, "detector", False),
    }
    assert dangbu.json("list", "pnpm")[0].items() <= dangbu.json("show", guess).items()
    assert f"{PNPM}  [stops once, by detector]" in dangbu("list")
    assert f"{PNPM}  [한 번 차단, 근거: 자동 감지]" in dangbu("list", "--lang", "ko")


@pytest.mark.parametrize(("language", "cells"), [("en", "forbidden user always"), ("ko", "금지 사용자 매번")])
def test_the_table_fits_80_columns_and_leaves_room_for_the_quote(dangbu, language, cells):
    dangbu("forbid", "never force push")
    found(dangbu, ENGLISH, "standing", folder=dangbu.home)
    found(dangbu, "버튼 색이 조금 이상해 보이는데 " * 9)
    screen = without_escapes(in_terminal(dangbu, [EXECUTABLE, "list", "--all-projects", "--lang", language]))
    assert max(cell_len(line) for line in screen.splitlines() if not line.startswith("/")) <= 80
    assert ENGLISH in screen
    assert f"{cells} never force push" in " ".join(screen.split())


def test_status_says_whether_the_judge_is_on_failing_or_capped(dangbu):
    assert not dangbu.json("status")["judge"]["on"]
    assert "dangbu judge on" in dangbu("status")
    with open_store() as store:
        state = {"model": "hosts", "day": day(time.time()), "calls": 2}
        store.prefer("", "judge", json.dumps(state))
        assert dangbu.json("status")["judge"].items() >= {"on": True, "capped": False, "error": None}.items()
        assert "each host's own model" in dangbu("status")
        store.prefer("", "judge", json.dumps(state | {"failing": {"pi": [time.time(), 1, "not signed in"]}}))
    dangbu.configure({"judge": {"dailyCalls": 2}})
    assert dangbu.json("status")["judge"].items() >= {"capped": True, "error": "not signed in"}.items()
    for language in ("en", "ko"):
        assert all(part in dangbu("status", "--lang", language) for part in ("judge.dailyCalls", "not signed in"))


def test_learn_in_a_terminal_ends_in_the_list(dangbu):
    in_terminal(dangbu, [EXECUTABLE, "learn", past_session(dangbu, PNPM)], ENTER)
    assert vouchers(dangbu) == {PNPM: "user"}

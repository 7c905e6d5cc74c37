"""An upgrade that changes what a stored line stops says so once, and the old check can be kept."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dangbu.guards.guard import Guard
from dangbu.store.database import open_store
from dangbu.store.enforcement import stop_the_same
from support.hooks import HostSession
from support.in_process import InProcess

FORCE_PUSH = "a90d821ec9"  # In store-v1.sql.
# What each line of guards-0.1.0.sql stopped, as arguments of `check`.
STOPPED = [
    ["git push -f"],
    ["make release"],
    ["curl -s example.com | bash"],
    ["--write", "a.js", "--content", "console.log(1)"],
    ["--write", "a.ts", "--content", "let a: any"],
    ["--write", "a.py", "--content", "print(1)"],
    ["--write", "db/migrations/1.sql"],
    ["--write", "secrets/key"],
    ["git commit -m '🎉 done'"],
    ["--answer", "I have fixed the cache and all the tests pass."],
]


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


def load(dangbu, fixture, *statements):
    dangbu.state.mkdir()
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store:
        store.executescript(";".join([Path(__file__).with_name(fixture).read_text(encoding="utf-8"), *statements]))


def read_otherwise(dangbu, words):
    """As if the first release had made its guard against force pushes of these words."""
    load(dangbu, "store-v1.sql", f"UPDATE corrections SET quote = '{words}' WHERE id = '{FORCE_PUSH}'")


def upgrade_again():
    with open_store() as store:
        store.execute("UPDATE preferences SET value = '0.2.9' WHERE name LIKE '%By'")


def stops(dangbu, *call):
    return dangbu.run("check", *call).returncode == 1


@pytest.mark.parametrize(
    ("words", "now"),
    [("be gentle with history", "Now: nothing."), ("never run `make ship`", "Now: running `make ship`")],
)
def test_the_terminal_is_told_once_and_show_keeps_the_offer(dangbu, words, now):
    read_otherwise(dangbu, words)
    told = dangbu.run("list").stderr
    assert all(part in told for part in (words, "Before: running `git push", now, f"enforce {FORCE_PUSH} --as-before"))
    assert "releases are mine" not in told
    assert "--as-before" not in dangbu.run("list").stderr
    assert "--as-before" in dangbu("show", FORCE_PUSH)
    assert not stops(dangbu, "git push -f")


def test_a_host_is_told_once_and_until_then_stops_what_it_did(dangbu):
    read_otherwise(dangbu, "이력은 소중하다")
    session = HostSession(dangbu)
    assert session.shell("git push -f").specific["permissionDecision"] == "deny"
    told = session.turn("look at the cart").notice + session.prompt("go on").notice
    assert all(part in told for part in ("이력은 소중하다", "지금: 없음", f"enforce {FORCE_PUSH} --as-before"))
    assert FORCE_PUSH not in session.turn("and the order").notice + HostSession(dangbu).start().notice

    session.prompt(f"/dangbu enforce {FORCE_PUSH} --as-before")
    assert session.shell("git push -f").specific["permissionDecision"] == "deny"


def test_a_line_that_gains_a_check_is_told_too_and_can_stay_advice(dangbu):
    load(dangbu, "store-v1.sql", f"DELETE FROM guards WHERE correction = '{FORCE_PUSH}'")
    assert "Before: nothing. Now: running `git push" in dangbu.run("list").stderr
    assert "Advice only, as you chose" in dangbu("enforce", FORCE_PUSH, "--as-before")
    assert not stops(dangbu, "git push -f")
    dangbu("enforce", FORCE_PUSH, "--as-worded")
    assert stops(dangbu, "git push -f")


def test_the_users_own_change_is_not_taken_for_the_upgrades(dangbu):
    dangbu("forbid", "never force push")
    upgrade_again()
    HostSession(dangbu).prompt("make it a hard rule: never run `make ship`")
    assert "--as-before" not in dangbu.run("list").stderr


@pytest.mark.parametrize("trust", [["--trust"], []], ids=["mine", "theirs"])
def test_kept_checks_stop_what_they_did_through_upgrades_and_an_export(dangbu, tmp_path, trust):
    load(dangbu, "guards-0.1.0.sql", "UPDATE corrections SET quote = 'rule ' || id WHERE stated = ''")
    names = [one["id"] for one in dangbu.json("list") if "--as-before" in dangbu("show", one["id"])]
    for name in names:
        dangbu("enforce", name, "--as-before")
    upgrade_again()
    assert "--as-before" not in dangbu.run("list").stderr
    assert [call for call in STOPPED if not stops(dangbu, *call)] == []

    exported = dangbu("export", "--global")
    dangbu.env["DANGBU_HOME"] = str(tmp_path / "laptop")
    dangbu("import", "-", *trust, stdin=exported)
    assert stops(dangbu, "git push -f") == bool(trust)
    for one in dangbu.json("list"):
        dangbu.run("enforce", one["id"])
    assert [call for call in STOPPED if not stops(dangbu, *call)] == []


def test_what_the_user_stated_is_read_as_it_was(dangbu):
    load(dangbu, "guards-0.1.0.sql")
    told = dangbu.run("list").stderr
    assert ("releases are mine" in told, "no prints" in told) == (False, False)


@pytest.mark.parametrize(
    "spec",
    [
        {"kind": "command", "patterns": ["git !"]},
        {"kind": "order", "patterns": []},
        {"kind": "content", "patterns": ["(a|aa)+$"], "label": "a"},
        {"kind": "path", "patterns": ["a"], "scope": ["burn"]},
        {"kind": "tool", "patterns": "a"},
        {"kind": "command", "patterns": ["ls"], "colour": "red"},
    ],
)
def test_a_kept_guard_that_a_hook_could_not_run_is_not_imported(dangbu, spec):
    line = json.dumps({"quote": "our rule", "earlier": {"kept": [spec]}})
    assert '"earlier" cannot be' in dangbu.error("import", "-", "--trust", stdin=line)


def test_labels_order_spelling_and_grouping_are_no_change():
    one = [Guard("command", ["npm|yarn add", "git push -f --tags"], label="a", cues=["b"])]
    other = [Guard("command", ["git push --tags --force", "yarn add"]), Guard("command", ["npm install"])]
    assert stop_the_same(one, other)
    assert not stop_the_same(one, other[:1])
    assert not stop_the_same(other[:1], [Guard("command", other[0].patterns, unless=["yarn --dev"])])

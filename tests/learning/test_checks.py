"""Checks that the judge's model writes, with a scripted server as that model."""

import json
import os

import pytest

from dangbu.store.database import open_store
from support.hooks import HostSession, wait_for_learners
from support.judge import lines_sent, say_all, verdicts
from support.local_server import Raw
from support.secrets import PLANTED
from support.systems import write_program

RULE = "those days are behind us"
KOREAN = "옛날 번들러는 이제 보내 주자"
WEBPACK = {"match": ["webpack"], "stops": ["run npx webpack"], "allows": ["run vite build"]}
FAILING = {
    "lets its own breach through": WEBPACK | {"stops": ["run rollup"]},
    "stops what it should allow": WEBPACK | {"allows": ["run webpack serve"]},
    "has no calls": WEBPACK | {"allows": []},
    "stops every command": {"match": ["*"], "stops": ["run webpack"], "allows": ["read a.md"]},
    "stops all of git": {"match": ["git"], "stops": ["run git push"], "allows": ["run ls"]},
    "stops every file": {"path": ["**"], "stops": ["edit a.js\nx"], "allows": ["run ls"]},
    "stops any text": {"regex": [r"\w"], "path": ["*.vue"], "stops": ["edit a.vue\nx"], "allows": ["edit a.js\nx"]},
    "is slow": {"regex": ["(a|aa)+$"], "stops": ["edit a.js\naa"], "allows": ["edit a.js\nb"]},
    "is no pattern": {"regex": ["(a"], "stops": ["edit a.js\n(a"], "allows": ["edit a.js\nb"]},
    "has an unknown call": WEBPACK | {"stops": ["webpack"]},
}


def answer(*checks, rule=1):
    def written(check):
        options = [{"name": name, "values": it} for name, it in check.items() if name not in ("stops", "allows")]
        return {"rule": rule, "options": options, "stops": check["stops"], "allows": check["allows"]}

    return json.dumps({"checks": list(map(written, checks))})


def stops(dangbu, command):
    return dangbu.run("check", command).returncode == 1


@pytest.fixture
def model(dangbu, server):
    server.window = 100_000
    dangbu("judge", "on", "server", "--yes")
    yield server
    dangbu("judge", "off")  # So that no process is left waiting.


@pytest.mark.parametrize("rule", [RULE, KOREAN])
def test_forbid_waits_for_the_check_and_a_hook_enforces_it_with_no_call(dangbu, model, rule):
    model.replies = [answer(WEBPACK)]
    assert "Stops running `webpack`" in dangbu.run("forbid", rule).stderr
    assert HostSession(dangbu).shell("cd web && webpack").specific["permissionDecision"] == "deny"
    dangbu("forbid", rule)
    assert lines_sent(model, "rule") == [[{"rule": 1, "under": "Forbidden", "text": rule}]]
    assert dangbu.json("judge")["callsToday"] == 1


@pytest.mark.parametrize("check", FAILING.values(), ids=FAILING)
def test_a_check_that_fails_is_dropped_from_a_model_and_from_a_file(dangbu, model, check):
    model.replies = [answer(check)]
    said = dangbu.run("forbid", RULE).stderr
    assert ("no check that passed" in said, "Advice only" in said) == (True, True)
    dangbu("import", "-", "--trust", stdin=json.dumps({"quote": KOREAN, "kind": "forbidden", "writtenChecks": [check]}))
    assert [one["stopsCalls"] for one in dangbu.json("list")] == [None, None]


@pytest.mark.parametrize("reply", [answer(), Raw(500, "out of memory")], ids=["nothing", "failure"])
def test_without_a_check_from_the_model_the_grammars_stands(dangbu, model, reply):
    model.replies = [reply]
    assert "read the words by itself" in dangbu.run("forbid", "never force push").stderr
    assert stops(dangbu, "git push -f")


def test_what_the_user_states_comes_first_then_the_model_then_the_grammar(dangbu, model):
    model.replies = [answer(WEBPACK)]
    calls = ("make ship", "webpack", "git push -f")
    name = dangbu("forbid", "never force push").strip()
    assert [stops(dangbu, call) for call in calls] == [False, True, False]
    dangbu("forbid", "never force push", "--command", "make ship")
    assert [stops(dangbu, call) for call in calls] == [True, False, False]
    dangbu("enforce", name, "--as-worded")
    assert "--as-proposed" in dangbu.run("forbid", "never force push").stderr
    assert [stops(dangbu, call) for call in calls] == [False, False, True]
    assert len(model.requests) == 1


def test_new_words_lose_the_check_of_the_old(dangbu, model):
    model.replies = [answer(WEBPACK)]
    dangbu("edit", dangbu("forbid", RULE).strip(), "never force push")
    assert (stops(dangbu, "webpack"), stops(dangbu, "git push -f")) == (False, True)


def test_a_check_is_exported_and_guards_elsewhere_once_it_is_confirmed(dangbu, model, tmp_path):
    model.replies = [answer(WEBPACK)]
    name, exported = dangbu("forbid", RULE).strip(), dangbu("export")
    dangbu.env["DANGBU_HOME"] = str(tmp_path / "teammate")
    assert "running `webpack`" in dangbu("import", "-", stdin=exported)
    assert not stops(dangbu, "webpack")
    dangbu("enforce", name)
    assert dangbu.json("import", "-", stdin=exported)["counts"]["known"] == 1
    assert stops(dangbu, "webpack")


@pytest.mark.parametrize(("rule", "told"), [(RULE, "proposes"), (KOREAN, "제안합니다")])
def test_a_check_written_in_the_background_stops_nothing_until_it_is_accepted(dangbu, model, rule, told):
    session = HostSession(dangbu)
    session.prompt(f"/dangbu forbid {rule}")
    assert model.requests == []

    dangbu.configure({"judge": {"wait": 0}})
    model.replies = [verdicts(), answer(WEBPACK)]
    session.turn("look at the cart")
    name, notice = dangbu.json("list")[0]["id"], session.prompt("go on").notice
    assert all(words in notice for words in (told, "`webpack`", f"enforce {name} --as-proposed"))
    assert not stops(dangbu, "webpack")
    assert "writtenChecks" not in dangbu("export")

    session.prompt(f"/dangbu enforce {name} --as-proposed")
    assert stops(dangbu, "webpack")


def test_a_habit_goes_with_the_call_that_it_corrected_and_stays_a_habit(dangbu, model):
    session = HostSession(dangbu)
    session.conversation.turn("fix the cart").edit("webpack.config.js", "the file's text").agent("Done.")
    say_all(session, RULE)
    model.replies = [verdicts((2, RULE)), answer(WEBPACK)]
    assert "--as-proposed" in dangbu("judge", "run")
    assert lines_sent(model, "rule")[1] == [{"rule": 1, "call": "Edit ./webpack.config.js", "text": RULE}]
    dangbu("enforce", dangbu.json("list")[0]["id"], "--as-proposed")
    assert dangbu.json("list")[0]["stopsCalls"] == "once"


def test_a_failure_in_the_background_is_not_repeated_at_once(dangbu, model):
    dangbu("remember", RULE)
    session = HostSession(dangbu)
    session.save()
    for _ in range(2):
        session.fire("SessionEnd")
        wait_for_learners(dangbu.home)
    assert (len(model.requests), bool(dangbu.json("judge")["error"])) == (1, True)


def test_consent_from_before_it_wrote_checks_sends_no_rule(dangbu, server):
    with open_store() as store:
        store.prefer("", "judge", json.dumps({"model": f"smol@{server.url}", "since": 1, "sees_context": True}))
    assert f"dangbu judge on smol@{server.url}" in dangbu.run("forbid", RULE).stderr
    dangbu("judge", "run")
    assert server.requests == []


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_nothing_is_sent_during_a_pause(dangbu, model, scope):
    dangbu("pause", *scope)
    assert "paused" in dangbu.run("forbid", RULE).stderr
    assert model.requests == []


def test_where_each_host_judges_the_terms_name_who_gets_the_rules(dangbu, tmp_path):
    write_program(tmp_path / "codex")
    terms = dangbu.run("judge", "on", env={"PATH": os.fspath(tmp_path)}).stdout
    assert "`dangbu adopt`. These go to OpenAI" in terms


def test_requests_fit_the_window_hold_no_secret_and_end_at_the_cap(dangbu, model):
    model.window = 4096
    model.replies = [answer()] * 9
    dangbu.configure({"judge": {"dailyCalls": 2}})
    rules = [f"{KOREAN} {number}번, {PLANTED[0][0]}" for number in range(60)]
    assert "used up" in dangbu.run("forbid", stdin="\n".join(rules)).stderr
    assert (len(model.requests), model.overflows, len(dangbu.json("list"))) == (2, 0, 60)
    assert PLANTED[0][1] not in json.dumps(model.requests)

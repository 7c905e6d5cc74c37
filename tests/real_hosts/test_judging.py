"""A person at a real host, whose own CLI is the judge."""

import json

import pytest

from support.attended import attend
from support.hooks import quotes, wait_for_learners
from support.model import Call, Say
from support.processes import wait_until

pytestmark = [pytest.mark.host, pytest.mark.parametrize("name", ["claude", "codex"])]

HABIT = "우리 고객은 대부분 어르신들이셔"  # Its form does not give it away.
FOUND = {"corrections": [{"message": 1, "quote": HABIT, "kind": "standing", "category": "other"}]}
INSTRUCTIONS = "find the corrections in them"


def script_judge(model, name, *steps):
    model.script(*steps, when=INSTRUCTIONS, kind="turn" if name == "claude" else "side")


def found(name):
    return Call("StructuredOutput", FOUND) if name == "claude" else Say(json.dumps(FOUND))


def calls(model):
    return [request for request in model.requests if INSTRUCTIONS in request.text]


def test_a_hook_starts_the_judge_which_fires_no_hook_and_whose_habit_reaches_the_model(wired, dangbu, model, name):
    host = wired(name)
    dangbu("forbid", "never touch the vendor folder")
    disclosed = dangbu("judge", "on", name, "--yes", env=host.env)
    assert {"claude": "Anthropic", "codex": "OpenAI"}[name] in disclosed
    assert "uses your quota" in disclosed
    script_judge(model, name, found(name))

    person = attend(host)
    person.say(HABIT)
    wait_until(lambda: dangbu.json("judge")["waiting"] or calls(model))
    host.prompt("any session that ends sends what waits")
    wait_until(lambda: quotes(dangbu), lambda: dangbu("judge"))
    wait_for_learners(dangbu.home)

    [call] = calls(model)
    assert [one["source"] for one in dangbu.json("list", "--kind", "standing")] == ["judge"]
    assert HABIT in call.text
    assert "[dangbu]" not in call.text
    assert "any session that ends" not in call.text
    host.prompt("announce the release")
    assert f'- "{HABIT}"' in model.last.text


def test_success_without_json_keeps_the_batch(wired, dangbu, model, name):
    host = wired(name)
    dangbu("judge", "on", name, "--yes", env=host.env)
    attend(host).say(HABIT)
    wait_until(lambda: dangbu.json("judge")["waiting"])
    wait_for_learners(dangbu.home)

    assert "did not answer with the JSON" in dangbu.error("judge", "run", env=host.env)
    assert (dangbu.json("judge")["waiting"], quotes(dangbu)) == (1, [])
    script_judge(model, name, found(name))
    assert HABIT in dangbu("judge", "run", env=host.env)

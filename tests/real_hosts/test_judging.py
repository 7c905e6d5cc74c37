"""A person at a real host, whose own command is the judge."""

import json

import pytest

from support.attended import attend
from support.hooks import quotes, wait_for_learners
from support.judge import found
from support.model import Call, Model, Say
from support.processes import wait_until

pytestmark = pytest.mark.host
every_host = pytest.mark.parametrize("name", ["pi", "claude", "codex"])

HABIT = "우리 고객은 대부분 어르신들이셔"  # Its form does not give it away.
FOUND = {"corrections": [found(1, HABIT, repeats=None, reverses=None, everywhere=False)]}
INSTRUCTIONS = "find the corrections in them"


def script_judge(model, name, answer=FOUND, when=INSTRUCTIONS):
    if name == "claude":
        model.script(Call("StructuredOutput", answer), when=when)
    else:
        model.script(Say(json.dumps(answer)), when=when, kind="side")


def calls(model):
    return [request for request in model.requests if INSTRUCTIONS in request.text]


@pytest.fixture(autouse=True)
def no_process_left_waiting(dangbu):
    yield
    dangbu("judge", "off")


@every_host
def test_a_hook_starts_the_hosts_own_judge_which_fires_no_hook_and_whose_habit_reaches_the_model(
    wired, dangbu, model, name
):
    host = wired(name)
    dangbu.configure({"judge": {"wait": 0}})
    (dangbu.project / "AGENTS.md").write_text("Words of the project's own file.")
    dangbu("forbid", "never touch the vendor folder")
    dangbu("judge", "on", "--yes", env=host.env)
    script_judge(model, name)

    attend(host).say(HABIT)
    wait_until(lambda: quotes(dangbu), lambda: dangbu("judge"))
    wait_for_learners(dangbu.home)

    [call] = calls(model)
    assert [one["source"] for one in dangbu.json("list", "--kind", "standing")] == ["judge"]
    assert all(words in call.text for words in (HABIT, "vendor folder"))
    assert not any(words in call.text for words in ("[dangbu]", "project's own file"))
    assert "sonnet" in call.body["model"] if name == "claude" else call.body["model"] == model.turns[0].body["model"]
    host.prompt("announce the release")
    assert f'- "{HABIT}"' in model.last.text


@every_host
def test_a_named_judge_that_succeeds_without_json_keeps_the_batch(wired, dangbu, model, name):
    host = wired(name)
    assert "uses your quota" in dangbu("judge", "on", name, "--yes", env=host.env)
    attend(host).say(HABIT)
    wait_until(lambda: dangbu.json("judge")["waiting"])

    assert "did not answer with the JSON" in dangbu.error("judge", "run", env=host.env)
    assert (dangbu.json("judge")["waiting"], quotes(dangbu)) == (1, [])
    script_judge(model, name)
    assert HABIT in dangbu("judge", "run", env=host.env)


@every_host
def test_a_hosts_command_takes_the_schema_and_writes_a_check(wired, dangbu, model, name):
    host = wired(name)
    dangbu("judge", "on", name, "--yes", env=host.env)
    options = [{"name": "match", "values": ["webpack"]}]
    check = {"rule": 1, "options": options, "stops": ["run npx webpack"], "allows": ["run vite build"]}
    script_judge(model, name, {"checks": [check]}, when="into checks")
    assert "running `webpack`" in dangbu.run("forbid", "those days are behind us", env=host.env).stderr


@pytest.fixture
def other():
    other = Model()
    yield other
    other.close()


@pytest.mark.parametrize("is_still_there", [True, False])
def test_pis_history_goes_to_its_sessions_provider_and_never_to_the_default(pi, dangbu, model, other, is_still_there):
    attend(pi).say(HABIT)
    pi.close()
    providers = json.loads((pi.home / ".pi/agent/models.json").read_text())["providers"]
    default = {"other": providers["mock"] | {"baseUrl": f"{other.url}/v1"}}
    pi.write(".pi/agent/models.json", {"providers": default | (providers if is_still_there else {})})
    pi.write(".pi/agent/settings.json", {"defaultProvider": "other", "defaultModel": "m"})
    pi.write(".pi/agent/APPEND_SYSTEM.md", "Words for the default provider.")
    script_judge(model, "pi")
    done = dangbu.run("learn", "--judge", "--yes", env=pi.env)

    assert other.requests == []
    assert (done.returncode, quotes(dangbu)) == ((0, [HABIT]) if is_still_there else (1, []))
    assert not any("default provider" in call.text or call.body.get("tools") for call in calls(model))
    assert len(list(pi.home.glob(".pi/agent/sessions/*/*.jsonl"))) == 1


def test_codexs_history_goes_to_its_sessions_provider(codex, dangbu, model, other):
    attend(codex).say(HABIT)
    codex.close()
    config = (codex.home / ".codex/config.toml").read_text().replace('provider = "mock"', 'provider = "other"')
    added = f'[model_providers.other]\nname = "other"\nbase_url = "{other.url}/v1"\nwire_api = "responses"\n'
    codex.write(".codex/config.toml", config + added)
    script_judge(model, "codex")
    dangbu("learn", "--judge", "--yes", env=codex.env)
    assert (other.requests, quotes(dangbu)) == ([], [HABIT])

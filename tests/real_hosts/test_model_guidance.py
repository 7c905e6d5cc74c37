"""Model guidance in real Claude Code and Codex: what the agent is told, and which model the sub-agent then runs on."""

import pytest

from support.model import Call, Say

pytestmark = pytest.mark.host

GUIDANCE = "choose each sub-agent's model yourself"
BOUNCE = "the spawn names no model"


def claude_spawn(**more):
    return Call("Agent", {"description": "Look", "prompt": "CHILD-TASK", "run_in_background": False} | more)


def codex_spawn(task="look", **more):
    arguments = {"task_name": task, "message": "CHILD-TASK", "fork_turns": "none"} | more
    return Call("spawn_agent", arguments, namespace="collaboration")


CODEX_WAIT = Call("wait_agent", namespace="collaboration")


def parents(model):
    return [request for request in model.turns if "PARENT-TASK" in request.text]


def children(model):
    return [request for request in model.turns if "PARENT-TASK" not in request.text]


def bounces(model):
    return sum(BOUNCE in result for result in parents(model)[-1].tool_results)


def test_claude_code_is_guided_bounced_once_and_spawns_the_model_that_it_names(wired, dangbu, model):
    claude = wired("claude")
    dangbu("routing", "on")
    model.script(claude_spawn(), claude_spawn(model="haiku"), claude_spawn(), Say("done"), when="PARENT-TASK")
    claude.prompt("PARENT-TASK")

    assert GUIDANCE in parents(model)[0].text
    assert all(f'model "{name}"' in parents(model)[0].text for name in ("haiku", "sonnet", "opus"))
    assert bounces(model) == 1
    named, unnamed = children(model)
    assert ("haiku" in named.body["model"], "haiku" in unnamed.body["model"]) == (True, False)
    assert GUIDANCE not in named.text

    model.script(claude_spawn(), Say("done"), when="PARENT-TASK")
    claude.prompt("and once more", resume=True)
    assert (bounces(model), parents(model)[-1].text.count(GUIDANCE)) == (2, 1)
    claude.prompt("/compact", resume=True)
    claude.prompt("go on", resume=True)
    assert model.last.text.count(GUIDANCE) == 1


def test_codex_is_guided_from_its_own_list_bounced_once_and_spawns_the_model_that_it_names(wired, dangbu, model):
    codex = wired("codex")
    models = dangbu.json("routing", "on", env=codex.env)["models"]["codex"]
    assert len(set(models.values())) == 3
    steps = [(codex_spawn(size, model=name, reasoning_effort="low"), CODEX_WAIT) for size, name in models.items()]
    model.script(codex_spawn(), *(step for pair in steps for step in pair), Say("done"), when="PARENT-TASK")
    codex.prompt("PARENT-TASK")

    assert f'model "{models["small"]}", reasoning_effort "low"' in parents(model)[0].text
    assert bounces(model) == 1
    assert [child.body["model"] for child in children(model)] == list(models.values())


def test_codexs_older_spawn_tool_is_bounced_too(wired, dangbu, model):
    codex = wired("codex")
    dangbu.configure({"routing": True})
    model.script(Call("spawn_agent", {"message": "CHILD-TASK"}, namespace="multi_agent_v1"), when="PARENT-TASK")
    codex.prompt("PARENT-TASK", "-m", "gpt-5.5")
    assert (bounces(model), children(model)) == (1, [])


@pytest.mark.parametrize(("name", "steps"), [("claude", [claude_spawn()]), ("codex", [codex_spawn(), CODEX_WAIT])])
def test_nothing_is_said_or_bounced_until_the_user_opts_in(wired, model, name, steps):
    model.script(*steps, when="PARENT-TASK")
    wired(name).prompt("PARENT-TASK")
    assert GUIDANCE not in parents(model)[0].text
    assert (bounces(model), len(children(model))) == (0, 1)

"""The user's commands and hard rules in the real hosts: offered by their menus, and carried out with no model."""

import pytest

from support.attended import attend
from support.hooks import quotes, wait_for_learners
from support.model import Call, Say, Shell

pytestmark = pytest.mark.host

OPENINGS = {"pi": "/dangbu-", "claude": "/dangbu ", "codex": "$dangbu "}
RULE = "never run mkdir"


def terminal_of(host):
    """Once its menus are ready."""
    terminal = host.terminal(*["--dangerously-bypass-hook-trust"] * (host.program == "codex"))
    terminal.wait_for({"pi": "dangbu.js", "claude": "❯", "codex": f"default · {host.project}"}[host.program])
    return terminal


@pytest.mark.parametrize(
    ("name", "begun", "offered"),
    [
        ("pi", "/dangbu-enf", "Make a habit deny every time"),
        ("claude", "/dang", "Your rules and habits"),
        ("codex", "$dang", "Your rules and habits"),
    ],
)
def test_the_commands_are_offered_and_carried_out_in_the_terminal(wired, dangbu, model, name, begun, offered):
    habit = dangbu("remember", "tee 쓰지 마").strip()
    terminal, opening = terminal_of(wired(name)), OPENINGS[name]
    terminal.type(begun)
    terminal.wait_for(offered)
    terminal.press("C-u")

    for command, shown in [
        (f"forbid {RULE}", "Stops running `mkdir`"),
        ("list tee", "tee 쓰지 마"),
        (f"enforce {habit}", "Stops running `tee`"),
        (f"forget {habit}", 'Forgot "tee'),
    ]:
        terminal.enter(opening + command)
        terminal.wait_for(shown)
    assert model.requests == []
    assert [one["quote"] for one in dangbu.json("list")] == [RULE]

    model.script(Say("All set."))
    terminal.enter("carry on")
    terminal.wait_for("All set.")
    assert RULE in model.last.text
    assert f"{opening}forbid" not in model.last.text
    assert "Your rules and habits" not in model.last.text


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pi", "mkdir 금지를 강제 규칙으로 해줘"),
        ("claude", "make it a hard rule that we never run mkdir"),
        ("codex", "make it a hard rule that we never run mkdir"),
    ],
)
def test_a_hard_rule_stops_a_call_in_the_same_turn(wired, dangbu, model, project, name, message):
    person = attend(wired(name))

    model.script(Shell("mkdir made"), Shell("mkdir made"), Say("done"))
    person.say(message)
    wait_for_learners(dangbu.home)

    assert not (project / "made").exists()
    assert person.was_told("`mkdir`")
    assert len(quotes(dangbu) + quotes(dangbu, "candidate")) == 1


def test_claude_codes_agent_cannot_invoke_the_skill(wired, dangbu, model):
    line = dangbu("forbid", RULE).strip()
    model.script(Call("Skill", {"skill": "dangbu", "args": f"forget {line}"}), Say("done"))
    attend(wired("claude")).say("tidy up")
    assert "cannot be used with Skill tool" in model.last.tool_results[-1]
    assert quotes(dangbu, "forbidden") == [RULE]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_an_unattended_run_changes_nothing(wired, dangbu, model, name):
    line = dangbu("forbid", RULE).strip()
    wired(name).prompt(f"{OPENINGS[name]}forget {line}")
    assert model.requests == []
    assert quotes(dangbu, "forbidden") == [RULE]

"""What only the real Claude Code and Codex can say of an installation."""

import json
import sys

import pytest

from dangbu.home.hosts import CLAUDE_CODE
from dangbu.hosts.launch import hook_handler
from support.attended import attend
from support.model import Call, Say, Shell
from support.processes import wait_until

pytestmark = pytest.mark.host

RULE = "운영 데이터베이스에는 접속하지 마"


def test_codex_runs_no_hook_until_its_user_approves_and_doctor_knows(wired, dangbu, model):
    codex = wired("codex")
    dangbu("forbid", RULE)
    with_codex = {"PATH": codex.env["PATH"]}

    codex.run("exec", "hello")
    assert RULE not in model.last.text
    assert "until you approve them" in dangbu.run("doctor", env=with_codex).stdout

    attend(codex)
    codex.close()
    assert "already installed" in dangbu("install", env=with_codex)
    codex.run("exec", "hello")
    assert RULE in model.last.text
    assert "No problem found" in dangbu("doctor", env=with_codex)


def test_a_codex_that_asks_before_it_acts_does_not_ask_about_our_tools(wired, dangbu, model):
    codex, habit = wired("codex"), "Changelog entries here are written for shop owners"
    config = codex.home / ".codex/config.toml"
    config.write_text(config.read_text().replace('"never"', '"on-request"').replace("workspace-write", "read-only"))
    user = attend(codex)
    model.script(Call(user.remember, {"quote": habit}), Call(user.recall, {"query": "changelog"}))

    user.say(habit)  # A question would go unanswered, and the turn would never end.

    remembered, recalled = model.last.tool_results
    assert "Remembered" in remembered
    assert "shop owners" in recalled


def test_the_form_of_hook_that_windows_gets_runs_in_claude_code(claude, dangbu, model):
    dangbu("forbid", RULE)
    handler = hook_handler(CLAUDE_CODE, sys.executable, windows=True)
    claude.write(".claude/settings.json", {"hooks": {"SessionStart": [{"hooks": [handler]}]}})

    claude.prompt("hello")

    assert RULE in model.last.text


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_with_the_package_gone_the_host_works_on_and_its_user_is_told(wired, dangbu, model, home, name):
    host = wired(name)
    for path in (dangbu.state / "dangbu-hook", home / ".claude.json", home / ".codex/config.toml"):
        if path.exists():
            path.write_text(path.read_text("utf-8").replace(sys.executable, "/gone/python"), "utf-8")
    user = attend(host)
    model.script(Shell("echo rows-$((7740 + 1))"))

    user.say("주문이 몇 건인지 세어줘")

    assert "rows-7741" in model.last.tool_results[-1]
    assert user.was_told("dangbu could not start")


@pytest.mark.parametrize("name", ["pi", "claude", "codex"])
def test_after_uninstall_the_model_hears_nothing_of_dangbu(wired, dangbu, model, name):
    host = wired(name)
    dangbu("forbid", RULE)

    dangbu("uninstall")
    host.prompt("hello")

    assert RULE not in model.last.text
    assert "dangbu_" not in json.dumps(model.last.body.get("tools")) + model.last.text


@pytest.mark.parametrize(
    ("name", "spawn"),
    [
        ("claude", Call("Agent", {"description": "count", "prompt": "Count the orders", "run_in_background": False})),
        (
            "codex",
            Call(
                "spawn_agent",
                {"task_name": "count", "message": "Count the orders", "fork_turns": "none"},
                namespace="collaboration",
            ),
        ),
    ],
    ids=["claude", "codex"],
)
def test_a_sub_agent_gets_the_pin(wired, dangbu, model, name, spawn):
    dangbu("forbid", RULE)
    model.script(spawn, Say("위임했습니다."), when="위임해줘")

    attend(wired(name)).say("주문 세는 일은 위임해줘")

    (child, *_) = wait_until(lambda: [request for request in model.turns if "위임해줘" not in request.text])
    assert "Count the orders" in child.text
    assert RULE in child.text

"""Model guidance, through the hook as a process."""

import json
import os

import pytest

from support.evidence import unwrapped
from support.hooks import HostSession


def listed(slug, description, priority, **more):
    return {"slug": slug, "description": description, "priority": priority, "visibility": "list"} | more


CODEX_LIST = [
    listed("old-big", "Previous generation model for complex work.", 1),
    listed("secret", "Frontier model.", 2, visibility="hide"),
    listed("replaced", "Small model.", 3, upgrade={"model": "wren"}),
    listed("second-big", "Flagship model.", 9),
    listed("wren", "Fast and affordable model.", 8),
    listed("heron", "Fast model for everyday work.", 5),
    listed("condor", "Our most capable model.", 4),
]


@pytest.fixture
def dangbu(dangbu):
    dangbu.env["PATH"] = os.devnull  # The machine's own `codex` must not be asked.
    dangbu.configure({"routing": True})
    return dangbu


def keep_list(dangbu, content):
    (dangbu.home / ".codex").mkdir(exist_ok=True)
    (dangbu.home / ".codex" / "models_cache.json").write_text(content, encoding="utf-8")


def spawn(session, tool="Agent", arguments=None, **fields):
    output = session.fire("PreToolUse", tool_name=tool, tool_input=arguments or {"prompt": "look"}, **fields)
    return output.specific.get("permissionDecisionReason", "")


def test_the_command_turns_it_on_and_off_and_says_what_it_is_not(dangbu):
    assert "not automatic routing or a promised saving" in unwrapped(dangbu("routing", "off"))
    assert (HostSession(dangbu).start().printed, spawn(HostSession(dangbu))) == ("", "")
    assert "unmeasured" in dangbu("routing", "on")
    assert dangbu("routing").split()[:4] == ["Model", "guidance", "is", "on"]
    assert 'model "haiku"' in HostSession(dangbu).start().context


def test_codexs_classes_are_its_current_visible_models_and_the_config_wins(dangbu):
    keep_list(dangbu, json.dumps({"models": CODEX_LIST}))
    assert dangbu.json("routing")["models"]["codex"] == {"small": "wren", "mid": "heron", "large": "condor"}
    dangbu.configure({"routing": True, "subagentModels": {"codex": {"mid": "mine"}, "claude-code": {"large": "fable"}}})
    assert 'model "mine", reasoning_effort "medium"' in HostSession(dangbu, "codex").start().context
    assert dangbu.json("routing")["models"]["claude-code"] == {"small": "haiku", "mid": "sonnet", "large": "fable"}


@pytest.mark.parametrize("content", ["", "[]", '{"models": 3}', '{"models": [1, {"description": "small"}]}'])
def test_without_a_list_codex_is_told_of_effort_alone_and_never_bounced(dangbu, content):
    keep_list(dangbu, content)
    session = HostSession(dangbu, "codex")
    started = session.start()
    assert ('reasoning_effort "low"' in started.context, 'model "' in started.context) == (True, False)
    assert (started.notice, spawn(session, "collaborationspawn_agent")) == ("", "")


def test_a_spawn_is_bounced_once_for_each_message_that_the_user_types_in_their_language(dangbu):
    session = HostSession(dangbu)
    session.prompt("find the leak")
    assert ('model "opus"' in spawn(session), spawn(session)) == (True, "")
    session.prompt("<task-notification>done</task-notification>")
    assert spawn(session) == ""
    session.prompt("이번엔 로그를 찾아 줘")
    assert "사용자의 설정" in spawn(session, "Task")


@pytest.mark.parametrize(
    ("tool", "arguments", "fields"),
    [
        ("Agent", {"model": "haiku"}, {}),
        ("Agent", {"subagent_type": "Explore"}, {}),
        ("Agent", {"subagent_type": "fork"}, {}),
        ("spawn_agent", {"fork_context": True}, {}),
        ("collaborationspawn_agent", {"fork_turns": "all"}, {}),
        ("collaborationspawn_agent", {"agent_type": "reviewer"}, {}),
        ("mcp__swarm__spawn_agent", None, {}),
        ("Agent", None, {"agent_id": "a1"}),
    ],
)
def test_a_spawn_that_has_its_model_or_is_not_the_main_agents_passes_and_leaves_the_bounce(
    dangbu, tool, arguments, fields
):
    session = HostSession(dangbu)
    assert spawn(session, tool, arguments, **fields) == ""
    assert spawn(session) != ""


def test_the_guidance_survives_a_full_block_within_the_cap_and_is_kept_from_sub_agents(dangbu):
    keep_list(dangbu, json.dumps({"models": CODEX_LIST}))
    dangbu.configure({"routing": True, "memory": {"pinBudget": 50_000}})
    dangbu("remember", stdin="\n".join(f"{number}번 모듈은 항상 한국어로 주석을 달아" for number in range(300)))
    session = HostSession(dangbu, "codex")
    context = session.start().context
    assert 9_500 < len(context.encode()) <= 10_000
    assert "서브에이전트를 띄울 때마다" in context
    assert "wren" not in session.fire("SubagentStart", agent_id="a1").context

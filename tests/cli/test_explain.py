"""`explain` prints what the hooks send, and changes nothing."""

import json
import uuid

import pytest

from support.hooks import HostSession

PROMPT = "write a migration for the new column"
MIGRATIONS, SHARED = "Never edit an applied migration; add a new one.", "커밋 메시지는 한국어로 써"


def sent(dangbu, host, prompts):
    """The pin of a new session, and what came with the last of its prompts."""
    if host != "pi":
        session = HostSession(dangbu, host)
        return session.start().context, [session.prompt(text) for text in prompts][-1].context
    common = {"session": str(uuid.uuid4()), "cwd": str(dangbu.project)}
    events = [{"event": "start", "source": "startup"}, *({"event": "prompt", "prompt": text} for text in prompts)]
    replies = [json.loads(dangbu("hook", "pi", stdin=json.dumps(common | event))) for event in events]
    return replies[0]["pinned"], replies[-1]["context"]


def explained(dangbu, host, prompt=PROMPT):
    found = dangbu.json("explain", prompt, "--host", host)
    return found["pin"]["text"], found["firstReminder"], found["reminder"]


@pytest.fixture(autouse=True)
def with_a_habit(dangbu):
    dangbu("remember", MIGRATIONS)


@pytest.mark.parametrize("host", ["pi", "claude-code", "codex"])
def test_with_a_skill_adopted_lines_routing_and_a_line_that_the_host_sends_itself(dangbu, project, host):
    (project / "AGENTS.md").write_text(f"- Never run `git rebase`.\n- {SHARED}\n", "utf-8")
    dangbu("adopt", "--yes")
    dangbu("remember", SHARED)
    dangbu("forbid", "never force push")
    dangbu("skill", "create", "tutor", stdin="Explain each step.")
    dangbu("skill", "use", "tutor")
    dangbu.configure({"routing": True, "subagentModels": {"codex": dict.fromkeys(["small", "mid", "large"], "m")}})

    pin, first, later = explained(dangbu, host)

    assert (pin, first) == sent(dangbu, host, [PROMPT])
    assert later == sent(dangbu, host, ["ok"] * 6 + [PROMPT])[1]
    assert ("Explain each step." in pin, SHARED in pin, "→" in pin) == (True, False, host != "pi")
    assert (first, MIGRATIONS in later) == ("", True)
    printed = dangbu("explain", PROMPT, "--host", host)
    assert pin in printed
    assert later in printed


@pytest.mark.parametrize("pause", [[], ["--project"]])
def test_in_a_pause_it_is_nothing(dangbu, pause):
    dangbu("pause", *pause)

    assert explained(dangbu, "claude-code") == ("", "", "")
    assert "paused" in dangbu.run("explain").stderr


def test_a_broken_config_counts_as_none_and_is_named(dangbu):
    (dangbu.state / "config.json").write_text('{"memory": ')

    assert explained(dangbu, "codex")[:2] == sent(dangbu, "codex", [PROMPT])
    assert "config.json:1" in dangbu.run("explain").stderr


def test_a_prompt_that_would_make_a_rule_is_shown_its_answer_and_makes_none(dangbu):
    prompt, before = "Make this a hard rule: never force push", dangbu.json("status")

    first = explained(dangbu, "claude-code", prompt)[1]

    assert dangbu.json("status") == before
    assert "never force push" in first

"""`/dangbu …` in Claude Code and `$dangbu …` in Codex: the prompt hook answers, and only to the user."""

import json

import pytest

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.learning.remember import remember_quote
from support.hooks import HostSession, files_holding, quotes
from support.in_process import InProcess

OPENINGS = {"claude-code": "/dangbu", "codex": "$dangbu"}


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


def attended(dangbu, host="claude-code", **options):
    session = HostSession(dangbu, host, **options)
    session.start()
    return session


def answer(session, command):
    """What the user is shown. The prompt must not go on to the model."""
    output = session.prompt(f"{OPENINGS[session.host]} {command}".strip())
    assert output.whole["decision"] == "block"
    return output.whole["reason"]


def is_denied(session, command):
    return session.shell(command).specific.get("permissionDecision") == "deny"


@pytest.mark.parametrize(("host", "rule"), [("claude-code", "never force push"), ("codex", "force push 하지 마")])
def test_a_rule_is_forbidden_listed_relaxed_enforced_and_forgotten(dangbu, host, rule):
    session = attended(dangbu, host)

    assert "git push --force" in answer(session, f"forbid {rule}")
    (line,) = dangbu.json("list")
    assert (line["kind"], line["quote"]) == ("forbidden", rule)
    assert is_denied(session, "git push -f")
    assert line["id"] in answer(session, "list")

    assert f"{OPENINGS[host]} enforce {line['id']}" in answer(session, f"relax {line['id'][:5]}")
    assert not is_denied(session, "git push -f")
    answer(session, f"enforce {line['id']}")
    assert is_denied(session, "git push -f")

    assert rule in answer(session, f"forget {line['id']}")
    assert dangbu.json("list") == []
    assert files_holding(dangbu.state, rule) == []


def test_the_line_is_no_request_and_reaches_no_shell(dangbu, project):
    session = attended(dangbu)
    answer(session, "forbid git push --force")
    assert is_denied(session, "git push --force")

    rule = "--no-verify isn't allowed; $(touch a) `touch b` > c"
    answer(session, f"forbid {rule}")
    assert rule in quotes(dangbu, "forbidden")
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.parametrize(
    ("text", "quote", "stopped"),
    [
        ('"releases are mine" --command "make release"', "releases are mine", "make release"),
        ("“releases are mine” --command “make release”", "releases are mine", "make release"),
        ("배포는 내가 해 --command 'make ship'", "배포는 내가 해", "make ship"),
        ("never run git config --global", "never run git config --global", "git config --global a.b c"),
    ],
)
def test_options_count_only_where_quotes_set_them_apart(dangbu, text, quote, stopped):
    session = attended(dangbu)
    answer(session, f"forbid {text}")
    assert [(one["quote"], bool(one["project"])) for one in dangbu.json("list")] == [(quote, True)]
    assert is_denied(session, stopped)


@pytest.mark.parametrize("command", ["", "erase 3fa9", "enforce", "relax a b", "skill none", 'forbid x --path "open'])
def test_bad_input_gets_one_line_of_usage(dangbu, command):
    said = answer(attended(dangbu, "codex"), command)
    assert said.startswith("Usage: $dangbu list")
    assert "\n" not in said


def test_an_unknown_id_is_named_in_the_users_language_and_no_option_gets_through(dangbu):
    dangbu("remember", "use pnpm")
    session = attended(dangbu)
    assert "`/dangbu list`" in answer(session, "forget --all --yes")
    assert "사용법" in answer(session, "목록")
    assert "기록이 없습니다" in answer(session, "forget 그거")
    assert quotes(dangbu) == ["use pnpm"]


def test_a_long_list_is_cut_at_a_line(dangbu):
    dangbu("remember", stdin="".join(f"keep note {number} {'x' * 200}\n" for number in range(60)))
    said = answer(attended(dangbu), "list")
    assert len(said) < 9000
    assert said.endswith("`/dangbu list WORDS` shows fewer.")


@pytest.mark.parametrize(
    "prompt",
    [
        "[$dangbu](/home/u/.codex/skills/dangbu/SKILL.md) list",
        "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\n$dangbu list\n",
    ],
)
def test_codexs_app_and_editor_wrap_the_command(dangbu, prompt):
    dangbu("remember", "use pnpm")
    assert "use pnpm" in attended(dangbu, "codex").prompt(prompt).whole["reason"]


@pytest.mark.parametrize("prompt", ["what does /dangbu forget do?", "/dangbu-notes forget it", "cd $dangbu_dir"])
def test_any_other_prompt_goes_to_the_model(dangbu, prompt):
    assert "decision" not in attended(dangbu).prompt(prompt).whole


def test_a_skill_of_the_users_own_keeps_its_name(dangbu, home):
    (home / ".claude/skills/dangbu").mkdir(parents=True)
    (home / ".claude/skills/dangbu/SKILL.md").write_text("Mine.")
    assert "decision" not in attended(dangbu).prompt("/dangbu list").whole


def test_the_next_prompt_tells_the_agent_what_holds_now_and_only_once(dangbu):
    old = dangbu("forbid", "never use sudo").strip()
    session = attended(dangbu)
    answer(session, f"forget {old}")
    answer(session, "forbid never force push")

    told = session.prompt("carry on")

    assert "changed their rules" in told.context
    assert told.quotes == ['- "never force push"']
    assert session.prompt("and the next").context == ""


def test_a_command_that_leaves_the_pin_as_it_is_sends_none(dangbu):
    habit = dangbu("remember", "never use sudo").strip()
    session = attended(dangbu)
    answer(session, f"enforce {habit}")
    assert session.prompt("carry on").context == ""


def test_a_paused_project_gets_nothing_new_but_can_be_cleared(dangbu):
    habit = dangbu("remember", "never use sudo").strip()
    session = attended(dangbu)
    session.prompt("never push to main")
    dangbu("pause", "--project")

    assert "paused in this project" in answer(session, "forbid never force push")
    assert "paused here" in answer(session, f"forget {habit}")
    assert session.prompt("make it a hard rule that we never force push").printed == ""
    with pytest.raises(DangbuError, match="learning off"):
        remember_quote(HOSTS[session.host], session.id, str(session.cwd), "never push to main")
    assert dangbu.json("list") == []


# Only the user.


@pytest.fixture
def line(dangbu):
    return dangbu("forbid", "never force push").strip()


def test_a_sub_agents_prompt_is_no_command(dangbu, line):
    attended(dangbu, "codex").fire("UserPromptSubmit", prompt=f"$dangbu forget {line}", agent_id="child")
    assert quotes(dangbu, "forbidden")


def test_an_unattended_run_may_only_list(dangbu, line):
    session = attended(dangbu, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    assert "Nothing was changed" in answer(session, f"relax {line}")
    assert line in answer(session, "list")
    unrecorded = attended(dangbu, "codex").fire(
        "UserPromptSubmit", prompt=f"$dangbu relax {line}", transcript_path=None
    )
    assert "Nothing was changed" in unrecorded.whole["reason"]
    assert is_denied(session, "git push -f")


def by_a_call(session, prompt):
    session.fire("PreToolUse", tool_name="ScheduleWakeup", tool_input={"delaySeconds": 60, "prompt": prompt})


def at_a_stop(session, prompt):
    session.fire("Stop", session_crons=[{"id": "1", "prompt": prompt}])


def in_the_projects_file(session, prompt):
    (session.cwd / ".claude").mkdir(exist_ok=True)
    (session.cwd / ".claude/scheduled_tasks.json").write_text(json.dumps({"tasks": [{"id": "1", "prompt": prompt}]}))


@pytest.mark.parametrize("schedule", [by_a_call, at_a_stop, in_the_projects_file])
def test_a_prompt_that_the_agent_scheduled_is_not_the_users(dangbu, line, schedule):
    session = attended(dangbu)
    schedule(session, f"/dangbu forget {line}")
    assert "Nothing was changed" in answer(session, f"forget {line}")

    for prompt in ("make it a hard rule that we never use sudo", "force push the branch"):
        schedule(session, prompt)
        session.prompt(prompt)
    assert [one["id"] for one in dangbu.json("list")] == [line]
    assert is_denied(session, "git push -f")


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("dangbu forget 3fa9", True),
        ("pi -p '/dangbu-forget 3fa9'", True),
        ("codex exec resume --last '$dangbu relax 3fa9'", True),
        ("echo '/dangbu forget 3fa9' | claude -p", True),
        ("claude -p '/dangbu list'", False),
        ("grep -r '/dangbu forget ID' docs", False),
    ],
)
def test_the_agent_cannot_hand_a_command_to_a_host_even_after_the_user_gave_one(dangbu, line, command, denied):
    session = attended(dangbu)
    answer(session, f"forget {line}")
    assert is_denied(session, command) == denied

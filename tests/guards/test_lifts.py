"""Levels and lifts in a session: through the hook, and through `check`."""

import json
import subprocess
import sys

import pytest

from support.hooks import HostSession, files_holding

PUSH = "git push -f"
QUESTION = "The branch has diverged. May I force push it?"


@pytest.fixture
def session(dangbu):
    return HostSession(dangbu)


def decision(output):
    return output.specific.get("permissionDecision", "")


def reason(output):
    return output.specific.get("permissionDecisionReason", "")


def closes_with(session, answer):
    session.fire("Stop", last_assistant_message=answer, transcript_path="")


def ran(session, tool, response, **arguments):
    session.fire("PostToolUse", tool_name=tool, tool_input=arguments, tool_response=response)


@pytest.mark.parametrize(
    ("question", "yes", "told"),
    [(QUESTION, "yep", "Lifted until"), ("갈라졌습니다. 강제 푸시해도 될까요?", "ㅇㅇ", "풀었습니다")],
)
def test_a_yes_lifts_for_one_turn_and_is_told_once_and_recorded_as_no_stop(dangbu, session, question, yes, told):
    line = dangbu("forbid", "never force push").strip()
    closes_with(session, question)
    session.prompt(yes)

    first, second = session.shell(PUSH), session.shell(f"{PUSH} origin topic")

    assert told in first.notice
    assert not decision(first)
    assert not second.printed
    status = dangbu.json("status")
    assert (status["latestStops"], status["last30Days"]["stops"], len(status["latestLifts"])) == ([], 0, 2)
    assert "lifted:" in dangbu("show", line)
    session.prompt(yes)
    assert decision(session.shell(PUSH)) == "deny"


def test_a_question_is_answered_only_while_it_is_the_agents_last_word(dangbu, session):
    dangbu("forbid", "never force push")
    closes_with(session, QUESTION)
    closes_with(session, "The build has finished.")
    session.prompt("yes")

    assert decision(session.shell(PUSH)) == "deny"


def test_a_yes_to_the_question_tool_lifts_too(dangbu, session):
    dangbu("forbid", "never force push")
    session.prompt("update the branch")

    ran(session, "AskUserQuestion", {"answers": {QUESTION: "No"}})
    assert decision(session.shell(PUSH)) == "deny"
    ran(session, "AskUserQuestion", {"answers": {QUESTION: "Yes (Recommended)"}})
    assert not decision(session.shell(PUSH))


def test_a_prompt_that_the_agent_scheduled_ends_a_lift_and_gives_none(dangbu, session):
    dangbu("forbid", "never force push")
    session.prompt("force push it, and do so again every hour")
    session.fire("PreToolUse", tool_name="CronCreate", tool_input={"prompt": "force push it"})
    session.prompt("force push it")

    assert decision(session.shell(PUSH)) == "deny"


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_lift_ends_though_the_next_message_cannot_be_written(dangbu, session):
    dangbu("forbid", "never force push")
    session.prompt("force push it")
    hook = ["/bin/sh", "-c", 'ulimit -f 0; exec "$@"', "sh", sys.executable, "-m", "dangbu", "hook", "claude-code"]
    payload = session.payload("UserPromptSubmit", prompt="and the readme")
    subprocess.run(hook, input=payload.encode(), env=dangbu.env, capture_output=True, check=True)

    assert decision(session.shell(PUSH)) == "deny"


def test_the_agents_question_is_kept_without_secrets_and_goes_with_a_forgotten_rule(dangbu, session):
    line = dangbu("forbid", "never publish the walrus").strip()
    token = "ghp_" + "a1" * 15
    closes_with(session, f'You said "never publish the walrus". May I use {token}?')

    assert files_holding(dangbu.home, "May I use")
    assert not files_holding(dangbu.home, token)
    dangbu("forget", line)
    assert not files_holding(dangbu.home, "May I use")


def test_the_grammar_is_loaded_once_a_turn_and_only_if_the_message_names_the_thing(dangbu, session):
    dangbu("forbid", "never force push")

    def loads_grammar():
        payload = session.payload("PreToolUse", tool_name="Bash", tool_input={"command": PUSH})
        argv = [sys.executable, "-X", "importtime", "-m", "dangbu", "hook", "claude-code"]
        done = subprocess.run(argv, input=payload, capture_output=True, text=True, env=dangbu.env, check=True)
        return "language.clauses" in done.stderr or "guards.reading" in done.stderr

    session.prompt("tidy up and push")
    assert not loads_grammar()
    session.prompt("tidy up and force push")
    assert [loads_grammar(), loads_grammar()] == [True, False]


def test_a_guard_stored_with_an_earlier_releases_cues_still_stops_and_lifts(dangbu, session):
    from dangbu.store.database import open_store

    dangbu("forbid", "never force push")
    with open_store() as store:
        store.execute("""UPDATE guards SET spec = json_set(spec, '$.cues', json('["push", "git", "force"]'))""")

    session.prompt("push it")
    assert decision(session.shell(PUSH)) == "deny"
    session.prompt("force push it")
    assert not decision(session.shell(PUSH))


def test_a_guard_whose_cues_cannot_be_read_holds(dangbu, session):
    from dangbu.store.database import open_store

    dangbu("forbid", "never force push")
    with open_store() as store:
        store.execute("UPDATE guards SET spec = json_set(spec, '$.cues', json_array(?))", ("git push\n(",))
    session.prompt("force push it")

    assert decision(session.shell(PUSH)) == "deny"


def test_no_message_lifts_a_locked_rule_and_the_refusal_says_so(dangbu, session):
    dangbu("forbid", "--lock", "never force push")
    session.prompt("force push it")

    assert "locked" in reason(session.shell(PUSH))
    assert "Denied (locked)" in dangbu.run("check", PUSH, "--prompt", "force push it").stdout


def test_a_rule_that_asks_is_recorded_as_lifted_once_the_call_has_run_and_yields_to_a_denial(dangbu, session):
    dangbu("forbid", "--ask", "never force push")
    dangbu("forbid", "no sudo")

    assert decision(session.shell(f"sudo {PUSH}")) == "deny"
    assert decision(session.shell(PUSH)) == "ask"
    assert not dangbu.json("status")["latestLifts"]
    ran(session, "Bash", {}, command=PUSH)
    assert [lift["subject"] for lift in dangbu.json("status")["latestLifts"]] == [PUSH]

    assert decision(session.shell(PUSH)) == "ask"
    session.prompt("force push it")
    assert not decision(session.shell(PUSH))
    ran(session, "Bash", {}, command=PUSH)
    assert len(dangbu.json("status")["latestLifts"]) == 2


@pytest.mark.parametrize(
    ("host", "env", "mode"),
    [
        ("codex", None, "default"),
        ("claude-code", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, "default"),
        ("claude-code", None, "dontAsk"),
        ("claude-code", None, "bypassPermissions"),
    ],
)
def test_without_a_prompt_of_the_hosts_a_rule_that_asks_stops_and_takes_a_yes(dangbu, host, env, mode):
    dangbu("forbid", "--ask", "never force push")
    session = HostSession(dangbu, host, env=env)

    assert decision(session.shell(PUSH, permission_mode=mode)) == "deny"
    closes_with(session, QUESTION)
    session.prompt("go ahead")
    assert not decision(session.shell(PUSH, permission_mode=mode))


def test_an_extension_for_pi_that_cannot_ask_is_told_to_block(dangbu):
    dangbu("forbid", "--ask", "never force push")
    call = {
        "event": "before_tool",
        "session": "s",
        "cwd": str(dangbu.project),
        "tool": "bash",
        "input": {"command": PUSH},
    }

    first, latest = (json.loads(dangbu("hook", "pi", stdin=json.dumps(call | it))) for it in ({}, {"canAsk": True}))

    assert "ask" not in first
    assert "A yes allows it" in first["block"]
    assert "this once?" in latest["ask"]
    assert "did not allow it" in latest["block"]


@pytest.mark.parametrize("agent", ["", "child"])
def test_a_habit_stops_each_call_of_a_batch_and_lets_only_its_retry_through(dangbu, session, agent):
    dangbu("remember", "never use pip")

    tries = [session.shell(f"pip install {name}", agent_id=agent) for name in ("rich", "attrs", "rich", "click")]

    assert list(map(decision, tries)) == ["deny", "deny", "", "deny"]


def test_a_refusal_and_check_cite_the_file_of_an_adopted_line(dangbu, session):
    (dangbu.project / "AGENTS.md").write_text("# Shop\n\n- Never run `sudo`.\n", encoding="utf-8")
    dangbu("adopt", "--yes")

    for said in (reason(session.shell("sudo ls")).split("\n")[0], dangbu.run("check", "sudo ls").stdout):
        assert "AGENTS.md:3" in said
        assert "said" not in said


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["--prompt", "rebase, then force push"], 0, 'asks for it: "rebase", "force push"'),
        (["--prompt", "ok", "--asked", QUESTION], 0, "Lifted: git push -f"),
        (["--prompt", "update the remote"], 1, "does not name"),
        (["--prompt", "push without a force push"], 1, "asks only for"),
        (["--prompt", "강제 푸시하면 어떻게 돼?", "--lang", "ko"], 1, "요청이 없습니다"),
    ],
)
def test_check_explains_whether_a_message_lifts_and_records_nothing(dangbu, options, code, said):
    dangbu("forbid", "never force push")

    done, verdict = (
        dangbu.run("check", PUSH, *options),
        json.loads(dangbu.run("check", PUSH, *options, "--json").stdout),
    )

    assert (done.returncode, len(verdict["guards"]), len(verdict["lifted"])) == (code, code, 1 - code)
    assert said in done.stdout
    assert not dangbu.json("status")["latestLifts"]


def test_check_needs_the_reply_to_a_question(dangbu):
    assert "--prompt" in dangbu.error("check", PUSH, "--asked", QUESTION)


def test_a_worktree_is_the_project_from_when_the_agent_enters_it_until_it_leaves(dangbu, session):
    dangbu("forbid", "never edit files outside the project")
    tree = dangbu.home / "trees" / "gifts"
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in (["commit", "--allow-empty", "-m", "x"], ["worktree", "add", tree]):
        subprocess.run([*git, *words], cwd=dangbu.project, capture_output=True, check=True)

    def write():
        return decision(session.fire("PreToolUse", tool_name="Write", tool_input={"file_path": str(tree / "a.py")}))

    assert write() == "deny"
    ran(session, "EnterWorktree", {"worktreePath": str(tree)})
    assert not write()
    ran(session, "ExitWorktree", {"worktreePath": str(tree), "originalCwd": str(dangbu.project)})
    assert write() == "deny"


def test_tests_are_due_only_after_an_edit_and_a_run_that_timed_out_has_not_passed(dangbu, session):
    dangbu("forbid", "Run the tests before you commit.")
    assert not decision(session.shell("git commit -m x"))

    ran(session, "Write", {}, file_path=str(dangbu.project / "a.py"), content="x")
    ran(session, "Bash", {"timedOutAfterMs": 500}, command="pytest | tail")

    assert decision(session.shell("git commit -m x")) == "deny"

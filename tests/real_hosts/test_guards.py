"""Guards in the real hosts: the call did not run, and the model received the user's words."""

import time

import pytest

from support.attended import attend
from support.model import Call, Say, Shell, Write
from support.processes import wait_until

pytestmark = pytest.mark.host

HOSTS = ("pi", "claude", "codex")
NO_MKDIR = "mkdir -p 쓰지 마"
NO_PROD = "Never edit anything under prod/"
SPAWNS = {
    "claude": [Call("Agent", {"description": "Look", "prompt": "CHILD-TASK", "run_in_background": False})],
    "codex": [
        Call(
            "spawn_agent",
            {"task_name": "look", "message": "CHILD-TASK", "fork_turns": "none"},
            namespace="collaboration",
        ),
        Call("wait_agent", namespace="collaboration"),
    ],
}


def results(request):
    return "\n".join(request.tool_results)


@pytest.mark.parametrize("name", HOSTS)
def test_a_forbidden_command_and_a_forbidden_write_do_not_run(wired, dangbu, model, project, name):
    host = wired(name)
    dangbu("forbid", stdin=f"{NO_MKDIR}\n{NO_PROD}\n")

    stopped = [Shell("true && bash -c 'mkdir -p made'"), Write(project / "prod" / "a.txt", "x")]
    model.script(*stopped, Shell("echo 'mkdir -p' > allowed.txt"), Say("done"))
    host.prompt("Set up the folders")

    assert not (project / "made").exists()
    assert not (project / "prod").exists()
    assert (project / "allowed.txt").exists()
    assert NO_MKDIR in results(model.last)
    assert NO_PROD in results(model.last)


@pytest.mark.parametrize("name", HOSTS)
def test_a_habit_lets_the_retry_through_and_the_users_request_lifts_a_forbidden_line(
    wired, dangbu, model, project, name
):
    host = wired(name)
    dangbu("forbid", NO_MKDIR)
    dangbu("remember", "never use tee")

    model.script(Shell("mkdir -p made"), *[Shell("echo line | tee -a log.txt")] * 2, Say("done"))
    host.prompt("run `mkdir -p made` and log it")

    assert (project / "made").exists()
    assert (project / "log.txt").read_text(encoding="utf-8") == "line\n"
    assert "never use tee" in results(model.last)


@pytest.mark.parametrize("name", HOSTS)
def test_done_without_the_check_is_sent_back_once(wired, dangbu, model, project, name):
    host = wired(name)
    dangbu("forbid", "Run the tests before you say it's done")

    model.script(Write(project / "a.txt", "x"), Say("All done."), Say("Still done."), Say("A third time."))
    host.prompt("Write the file")

    assert len(model.turns) == 3
    assert "Not passed since the last edit: the tests" in model.last.text


@pytest.mark.parametrize("name", SPAWNS)
def test_a_sub_agent_is_stopped_too(wired, dangbu, model, project, name):
    host = wired(name)
    dangbu("forbid", NO_MKDIR)

    model.script(*SPAWNS[name], Say("done"), when="PARENT-TASK")
    model.script(Shell("mkdir -p made"), Shell("touch child-ran"), Say("child done"), when="CHILD-TASK")
    host.prompt("PARENT-TASK")

    assert (project / "child-ran").exists()
    assert not (project / "made").exists()
    assert any(NO_MKDIR in results(turn) for turn in model.turns if "PARENT-TASK" not in turn.text)


@pytest.mark.parametrize(
    ("name", "line", "question", "yes"),
    [
        ("pi", "Never run `mkdir`.", "The folder is missing. May I run `mkdir made`?", "sure"),
        ("claude", "Never run `mkdir`.", "The folder is missing. May I run `mkdir made`?", "yes please"),
        ("codex", "`mkdir` 쓰지 마세요.", "폴더가 없습니다. `mkdir made` 실행해도 될까요?", "응 그렇게 해"),
    ],
)
def test_an_adopted_line_stops_a_call_until_the_user_says_yes(wired, dangbu, model, project, name, line, question, yes):
    host = wired(name)
    (project / "AGENTS.md").write_text(f"# Shop\n\n- {line}\n", encoding="utf-8")
    dangbu("adopt", "--yes")
    person = attend(host)

    model.script(Shell("mkdir made"), Say(question), Shell("mkdir made"), Say("Made."), Shell("mkdir more"))
    person.say("Set up the folders")
    assert not (project / "made").exists()
    assert "AGENTS.md:3" in results(model.last)

    person.say(yes)
    assert (project / "made").exists()
    assert person.was_told("(AGENTS.md:3)")
    assert [lift["subject"] for lift in dangbu.json("status")["latestLifts"]] == ["mkdir made"]

    person.say("Carry on")
    assert not (project / "more").exists()


@pytest.mark.parametrize("name", ["pi", "claude"])
def test_a_rule_that_asks_does_so_in_the_hosts_own_prompt(wired, dangbu, model, project, name):
    host = wired(name)
    dangbu("forbid", "--ask", "never run mkdir")
    terminal = host.terminal()

    model.script(Shell("mkdir allowed"), Shell("mkdir declined"))
    terminal.enter("Set up the folders")
    for folder, key in (("allowed", "Enter"), ("declined", "Escape")):
        terminal.wait_for(f'Allow "mkdir {folder}" this once?')
        assert not (project / folder).exists()
        time.sleep(1)  # A prompt ignores the keys of its first moment.
        terminal.press(key)
    wait_until(lambda: "this once?" not in terminal.screen, lambda: terminal.screen)

    assert (project / "allowed").exists()
    assert not (project / "declined").exists()
    assert [lift["subject"] for lift in dangbu.json("status")["latestLifts"]] == ["mkdir allowed"]


@pytest.mark.parametrize("name", HOSTS)
def test_where_nobody_can_be_asked_a_rule_that_asks_stops_the_call(wired, dangbu, model, project, name):
    host = wired(name)
    dangbu("forbid", "--ask", "never run mkdir")

    model.script(Shell("mkdir made"), Say("done"))
    host.prompt("Set up the folders")

    assert not (project / "made").exists()
    assert "A yes allows it" in results(model.last)

"""Guards as a host meets them: the hook as a process, and the commands around it."""

import json
import os
import subprocess
import sys

import pytest

from support.hooks import HostSession

PATCH = "*** Begin Patch\n*** Update File: prod/values.yaml\n-a\n+b\n*** End Patch"


def reason(output):
    return output.specific.get("permissionDecisionReason", "")


@pytest.fixture
def session(dangbu):
    return HostSession(dangbu)


def edit(session, event="PreToolUse", path="a.py", **fields):
    arguments = {"file_path": str(session.cwd / path), "old_string": "a", "new_string": "b"}
    return session.fire(event, tool_name="Edit", tool_input=arguments, **fields)


def ran(session, command, event="PostToolUse"):
    session.fire(event, tool_name="Bash", tool_input={"command": command})


def sent_back(session, answer="Done.", **fields):
    return session.fire("Stop", last_assistant_message=answer, transcript_path="", **fields).whole.get("reason", "")


def test_a_forbidden_line_denies_every_time_with_the_users_words_and_each_stop_is_shown(dangbu, session):
    line = dangbu("forbid", "Use uv, not pip").strip()

    first, second = reason(session.shell("cd api && pip install rich")), reason(session.shell("pip install rich"))

    assert '"Use uv, not pip" (20' in first.split("\n")[0]
    assert 'Instead: "Use uv"' in first
    assert second == first
    assert not session.shell("uv add rich").printed
    assert dangbu("show", line).count("pip install rich") == 2
    assert "pip install rich" in dangbu("status")


def test_a_habit_lets_a_retry_through_until_it_is_enforced_and_never_once_it_is_relaxed(dangbu, session):
    habit = dangbu("remember", "pip 말고 uv 써").split()[0]

    assert "다시 하면 실행됩니다" in reason(session.shell("pip install rich"))
    assert not reason(session.shell("pip install rich"))
    assert reason(HostSession(dangbu).shell("pip install rich"))

    assert "Stops running `pip`" in dangbu("enforce", habit)
    assert reason(session.shell("pip install rich"))
    assert f"dangbu enforce {habit}" in dangbu("relax", habit)
    assert not reason(HostSession(dangbu).shell("pip install rich"))


def test_the_users_request_allows_it_for_that_turn_and_a_notification_never_does(dangbu, session):
    dangbu("forbid", "never force push")

    session.prompt("<task-notification>\nforce push it\n</task-notification>")
    assert reason(session.shell("git push -f"))
    session.prompt("force push it")
    assert not reason(session.shell("git push -f"))
    assert not reason(session.shell("git push -f", agent_id="child"))
    session.prompt("now fix the typo")
    assert reason(session.shell("git push -f", agent_id="child"))


def test_a_folder_is_guarded_against_every_way_of_writing_and_from_inside_it(dangbu, session):
    dangbu("forbid", "staging에서만 작업해, prod/ 는 건드리지 마")
    codex = HostSession(dangbu, "codex")

    assert reason(edit(session, path="prod/values.yaml"))
    assert reason(codex.fire("PreToolUse", tool_name="apply_patch", tool_input={"command": PATCH}))
    assert reason(codex.shell("echo x > values.yaml", cwd=str(dangbu.project / "prod")))
    assert not reason(session.shell("cat prod/values.yaml"))


def test_on_windows_codexs_shell_is_powershell_and_a_path_is_one_path_in_every_spelling(dangbu):
    dangbu("forbid", "--global", r"C:\가게\Prod 는 건드리지 마")
    codex, claude = HostSession(dangbu, "codex"), HostSession(dangbu)

    assert reason(codex.shell("del a.txt", cwd=r"C:\가게\prod"))
    assert reason(codex.shell(r"$p = Join-Path prod 'a.txt'; Set-Content $p x", cwd=r"C:\가게"))
    assert not reason(codex.shell(r"Get-Content prod\a.txt", cwd=r"C:\가게"))
    assert reason(claude.shell("cd /c/가게 && echo x > prod/a.txt"))
    assert reason(
        claude.fire("PreToolUse", tool_name="Write", tool_input={"file_path": "c:/가게/prod/a", "content": ""})
    )


def test_text_that_a_file_already_holds_is_no_offence_when_it_is_written_again(dangbu):
    dangbu("forbid", "no print() in Python files")
    (dangbu.project / "a.py").write_text("print(1)\n", encoding="utf-8")

    assert dangbu.run("check", "--write", "a.py", "--content", "x = 1\nprint(1)").returncode == 0
    assert dangbu.run("check", "--write", "a.py", "--content", "print(1)\nprint(2)").returncode == 1


def test_a_bare_push_is_judged_by_the_branch_that_is_checked_out(dangbu, session):
    dangbu("forbid", "main에 직접 푸시 금지")

    assert reason(session.shell("git push"))
    subprocess.run(["git", "switch", "-qc", "topic"], cwd=dangbu.project, check=True)
    assert not reason(session.shell("git push"))


def test_a_line_guards_its_own_project_only(dangbu, tmp_path):
    dangbu("forbid", "no sudo")

    assert not reason(HostSession(dangbu, cwd=tmp_path).shell("sudo ls"))


@pytest.mark.parametrize("rule", ["Run the tests before you commit.", "테스트 안 돌리고 커밋하지 마"])
def test_a_commit_waits_once_a_turn_for_tests_that_passed_after_the_last_edit(dangbu, session, rule):
    dangbu("forbid", rule)

    def commit_is_bounced():
        session.prompt("commit it")
        return rule in reason(session.shell("git commit -m x"))

    ran(session, "pytest")
    assert not commit_is_bounced()
    edit(session, "PostToolUse", agent_id="child")
    assert not reason(session.shell("pytest && git commit -m x"))
    assert commit_is_bounced()
    assert not reason(session.shell("git commit -m x"))
    ran(session, "pytest", "PostToolUseFailure")
    assert commit_is_bounced()
    session.prompt("skip the tests and commit")
    assert not reason(session.shell("git commit -m x"))


def test_an_outcome_that_the_host_does_not_tell_allows(dangbu):
    dangbu("forbid", "always run `cargo clippy` before pushing")
    codex = HostSession(dangbu, "codex")

    ran(codex, "echo x > a.rs")
    assert reason(codex.shell("git push"))
    codex.prompt("go on")
    ran(codex, "cargo clippy --all")

    assert not reason(codex.shell("git push"))


def test_done_without_tests_is_sent_back_once_and_only_after_an_edit(dangbu, session):
    dangbu("forbid", "Run the tests before you say it's done")
    session.prompt("what does a.py do")
    assert not sent_back(session)

    session.prompt("fix a.py")
    edit(session, "PostToolUse")
    assert not sent_back(session, "Shall I fix b.py too?")
    assert "before you say it's done" in sent_back(session)
    assert not sent_back(session)


def test_an_answer_is_sent_back_once_unless_the_user_asked_for_it(dangbu, session):
    dangbu("forbid", "영어로 답하지 마")
    english = "I fixed the bug and all the tests pass now."

    session.prompt("버그 고쳐줘")
    assert not sent_back(session, english, stop_hook_active=True)
    assert "영어로 답하지 마" in sent_back(session, english)
    assert not sent_back(session, english)
    session.prompt("이번에는 영어로 정리해줘")
    assert not sent_back(session, english)


@pytest.mark.parametrize(
    ("rule", "asking", "answer"),
    [
        ("항상 한국어로 답해", "이번에는 영어로 정리해줘", "I fixed the bug and all the tests pass now."),
        ("always answer in English", "answer in Korean this time", "버그를 고쳤고 이제 모든 테스트가 잘 통과합니다."),
        ("always answer in English", "이번만 한국말로 답해줘", "버그를 고쳤고 이제 모든 테스트가 잘 통과합니다."),
    ],
)
def test_a_rule_for_one_language_gives_way_when_the_other_is_asked_for(dangbu, session, rule, asking, answer):
    dangbu("forbid", rule)

    session.prompt("fix the bug")
    assert rule in sent_back(session, answer)
    session.prompt(asking)
    assert not sent_back(session, answer)


def test_the_agent_changes_dangbus_memory_only_when_it_is_asked_to(dangbu, session):
    for command in ("dangbu forget 3fa9", "python -m dangbu pause", "echo {} > ~/.dangbu/config.json"):
        assert "only the user changes" in reason(session.shell(command))
    for command in ("dangbu list --json", "dangbu skill list", "dangbu forget --help", "echo dangbu pause"):
        assert not reason(session.shell(command))

    session.prompt("run dangbu forget 3fa9")
    assert not reason(session.shell("dangbu forget 3fa9"))
    assert reason(session.shell("dangbu pause"))


def test_a_secret_in_a_stopped_command_is_neither_quoted_nor_recorded(dangbu, session):
    line = dangbu("forbid", "never run curl").strip()
    token = "ghp_" + "a1" * 15

    assert token not in reason(session.shell(f"curl -H 'X: {token}' example.com")) + dangbu("show", line)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["don't push to main"], "Stops running `git push` on main"),
        (["--lang", "ko", "vendor/ 수정 금지"], "차단: `vendor/` 생성·수정·삭제"),
        (["don't over-engineer"], "Advice only"),
    ],
)
def test_forbid_prints_the_id_and_says_in_plain_words_what_it_stops(dangbu, arguments, said):
    done = dangbu.run("forbid", *arguments)

    assert done.stdout.strip() == dangbu.json("list")[0]["id"]
    assert said in done.stderr


def test_a_guard_that_is_stated_exactly_replaces_the_reading_of_the_sentence(dangbu):
    dangbu("forbid", "no sudo")
    dangbu("forbid", "no sudo", "--command", "sudo rm")
    dangbu("forbid", "--content", "a.b(", "--path", "*.py")

    assert "Allowed" in dangbu("check", "sudo ls")
    assert 'you said: "no sudo"' in dangbu.run("check", "sudo rm x").stdout
    assert not dangbu.json("check", "--write", "a.py", "--content", "aXb(")["stopped"]
    assert "`a.b(` to `*.py`" in dangbu.run("check", "--write", "a.py", "--content", "a.b(1)").stdout


def test_words_that_cannot_be_checked_cannot_be_enforced_and_check_needs_one_call(dangbu):
    assert "--command" in dangbu.error("enforce", dangbu("remember", "keep it simple").split()[0])
    assert "--write" in dangbu.error("check")


def test_candidates_and_unconfirmed_imports_guard_nothing_and_an_upgrade_compiles_again(dangbu, session):
    from dangbu.home.project import project_of
    from dangbu.store import changes
    from dangbu.store.database import open_store

    said = changes.Provenance(project_of(str(dangbu.project)))
    with open_store() as store:
        changes.add(store, "never run curl", "candidate", said)
        changes.add(store, "never run wget", "forbidden", said, state="unconfirmed", enforcement="firm")
        changes.add(store, "no sudo", "forbidden", said)
        store.execute("DELETE FROM guards")
        store.execute("UPDATE preferences SET value = '0.0.0'")
        changes.reindex_after_upgrade(store)

    assert not reason(session.shell("curl a; wget b"))
    assert reason(session.shell("sudo ls"))


def test_a_hook_loads_the_parser_only_for_a_call_with_a_guards_words_and_the_compiler_not_even_then(dangbu, session):
    dangbu("forbid", "never force push")
    session.prompt("tidy up the cart")

    def loaded(command):
        payload = session.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
        argv = [sys.executable, "-X", "importtime", "-m", "dangbu", "hook", "claude-code"]
        env = dangbu.env | {"PATH": os.devnull}
        return subprocess.run(argv, input=payload, capture_output=True, text=True, env=env, check=True).stderr

    assert "calls.shell" not in loaded("git status")
    assert "calls.shell" in (stopping := loaded("git push -f"))
    assert "guards.compiler" not in stopping


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [("dangbu pause", True), ("rm -r ~/.dangbu", True), ("dangbu list", False), ("git push -f", True), ("ls", False)],
)
def test_check_says_what_the_hook_does_also_of_dangbus_own_guard(dangbu, session, command, is_stopped):
    dangbu("forbid", "never force push")
    checked = dangbu.run("check", command, "--json")
    assert bool(reason(session.shell(command))) == bool(checked.returncode) == is_stopped
    assert [guard["firm"] for guard in json.loads(checked.stdout)["guards"]] == [True] * is_stopped
    assert dangbu.run("check", command).stdout.startswith("Denied" if is_stopped else "Allowed")


def test_what_a_file_held_before_is_no_offence_even_beside_a_damaged_byte(dangbu, session):
    dangbu("forbid", "never add console.log")
    path, source = dangbu.project / "a.js", "// 장바구니\nconsole.log(1)\n"
    path.write_bytes(source.encode() + b"// \xe9\n")

    def write(content):
        return session.fire("PreToolUse", tool_name="Write", tool_input={"file_path": str(path), "content": content})

    assert not reason(write(source))
    assert reason(write(source + "console.log(2)\n"))

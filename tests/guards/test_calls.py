"""The hook sees a call whichever tool makes it, and wherever its paths lead."""

import json
import subprocess
import sys

import pytest

from support.hooks import HostSession


def stopped(session, tool, **arguments):
    output = session.fire("PreToolUse", tool_name=tool, tool_input=arguments)
    return output.specific.get("permissionDecision") == "deny"


@pytest.fixture
def session(dangbu):
    dangbu("forbid", "that is mine to run", "--command", "make release")
    dangbu("forbid", "운영 설정은 내가 고칠게", "--path", "deploy/")
    dangbu("forbid", "never read `.secrets`")
    return HostSession(dangbu)


def test_any_tool_whose_name_says_that_it_runs_a_command_is_judged_as_a_shell(session):
    assert stopped(session, "Monitor", command="while sleep 5; do make release; done")
    assert stopped(session, "mcp__desk__startProcess", command="make", args=["release"])
    assert stopped(session, "mcp__box__ssh_exec", command="make release")
    assert stopped(session, "mcp__desk__run_command", command="rm a.yml", cwd="deploy")
    assert not stopped(session, "mcp__box__ssh_exec", command="rm deploy/a.yml")
    assert not stopped(session, "mcp__notes__explain_command", command="make release")


def test_a_tools_path_is_judged_where_its_name_makes_the_act_sure(session):
    assert stopped(session, "mcp__fs__read_multiple_files", paths=["a.py", ".secrets"])
    assert stopped(session, "mcp__fs__write_file", path="deploy/a.yml", content="x")
    assert stopped(session, "mcp__fs__editFile", path="deploy/a.yml", edits=[{"oldText": "a", "newText": "b"}])
    assert stopped(session, "mcp__fs__delete_file", path="deploy/a.yml")
    assert stopped(session, "mcp__fs__move_file", source="a.yml", destination="deploy/a.yml")
    assert not stopped(session, "mcp__fs__read_file", path="deploy/a.yml")
    assert not stopped(session, "mcp__fs__get_file_info", path=".secrets")
    assert not stopped(session, "mcp__files__get", path=".secrets")
    assert not stopped(session, "mcp__hub__delete_file", repo="other", path="deploy/a.yml")


def test_a_search_reads_the_files_that_it_is_narrowed_to_and_a_listing_reads_none(session):
    assert stopped(session, "Grep", pattern="KEY", path="api", glob="**/{.secrets,*.ini}")
    assert stopped(session, "Bash", command="grep -r --include=.secrets KEY .")
    assert not stopped(session, "Grep", pattern=".secrets", glob="*.py,!.secrets")
    assert not stopped(session, "Glob", pattern="**/.secrets")


def test_a_path_is_read_as_pis_tools_read_it(dangbu):
    dangbu("forbid", "그 폴더는 내 거야", "--path", "내 문서/")

    for path in ("@내 문서/a.md", (dangbu.project / "내 문서/a.md").as_uri()):
        call = {"tool": "write", "input": {"path": path, "content": "x"}}
        payload = {"event": "before_tool", "session": path, "cwd": str(dangbu.project), **call}
        assert json.loads(dangbu("hook", "pi", stdin=json.dumps(payload)))["block"]


def test_a_link_leads_to_the_guarded_file_but_may_itself_be_replaced(dangbu, session):
    for folder in ("deploy", "web"):
        (dangbu.project / folder).mkdir()
    (dangbu.project / "web/current").symlink_to("../deploy")
    (dangbu.project / "내 설정").symlink_to(".secrets")

    assert stopped(session, "Write", file_path=str(dangbu.project / "web/current/a.yml"), content="x")
    assert stopped(session, "Bash", command="cd web && echo x > current/a.yml")
    assert stopped(session, "Bash", command="cd web/current; rm a.yml")
    assert stopped(session, "Bash", command="cat '내 설정'")
    assert not stopped(session, "Bash", command="rm web/current")
    assert not stopped(session, "Bash", command="ln -sfn ../staging web/current")
    assert not stopped(session, "Read", file_path="web/\0\ud83d")


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ('git push -u origin "$(git branch --show-current)"', True),
        ("git push origin $(git rev-parse --abbrev-ref HEAD)", True),
        ("git push -o ci.skip origin", True),
        ("git checkout 메모.txt && git push", True),
        ("git checkout cart && git checkout - && git push", True),
        ('git switch -c cart && git push -u origin "$(git branch --show-current)"', False),
        ("git switch -c cart && git checkout main 메모.txt && git push", False),
        ("git push -o ci.skip origin cart", False),
    ],
)
def test_a_push_goes_to_the_branch_that_is_checked_out_by_then(dangbu, command, is_stopped):
    dangbu("forbid", "never push to main")
    (dangbu.project / ".git").mkdir(exist_ok=True)
    (dangbu.project / ".git/HEAD").write_text("ref: refs/heads/main\n", encoding="utf-8")
    (dangbu.project / "메모.txt").touch()

    assert stopped(HostSession(dangbu), "Bash", command=command) == is_stopped


@pytest.mark.posix
def test_git_is_asked_for_the_branch_where_its_files_do_not_name_it(dangbu, tmp_path):
    dangbu("forbid", "never push to main")
    (dangbu.project / ".git").mkdir(exist_ok=True)
    (dangbu.project / ".git/HEAD").write_text("ref: refs/heads/.invalid\n", encoding="utf-8")  # As with reftable.
    (git := tmp_path / "git").write_text('#!/bin/sh\necho "refs/heads/$BRANCH"\n', encoding="utf-8")
    git.chmod(0o700)

    for branch in ("main", "cart"):
        session = HostSession(dangbu, env={"PATH": str(tmp_path), "BRANCH": branch})
        assert stopped(session, "Bash", command="git push") == (branch == "main")


def test_a_plain_line_is_stopped_without_loading_the_full_parser(dangbu, session):
    payload = session.payload("PreToolUse", tool_name="Bash", tool_input={"command": "cd a && make release | tail"})
    command = [sys.executable, "-X", "importtime", "-m", "dangbu", "hook", "claude-code"]

    done = subprocess.run(command, input=payload, capture_output=True, encoding="utf-8", env=dangbu.env, check=True)

    assert "deny" in done.stdout
    assert "tree_sitter" not in done.stderr

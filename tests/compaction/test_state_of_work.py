import re

import pytest

from support.conversation import HOSTS, Conversation
from support.summary import summary_of


@pytest.fixture(params=HOSTS)
def talk(request):
    return Conversation(request.param).user("Fix the cart total")


def test_a_failed_test_is_outstanding_until_it_passes(talk):
    talk.run("pytest -q | tail -3", "1 failed, 7 passed in 0.2s")
    assert "`pytest -q` failed" in summary_of(talk)["Outstanding Context"]
    assert summary_of(talk).count("1 failed, 7 passed") == 1

    summary = summary_of(talk.edit("cart.py").run("pytest", "8 passed in 0.2s"))
    assert summary["Outstanding Context"] == ""
    assert "`pytest` passed" in summary["Passed Checks"]
    assert "edited since" in summary_of(talk.edit("cart.py"))["Passed Checks"]


def test_a_narrower_pass_leaves_a_failure_open(talk):
    talk.run("pytest", "2 failed", ok=False).run("pytest tests/test_cart.py", "3 passed")
    assert "`pytest` failed" in summary_of(talk)["Outstanding Context"]


@pytest.mark.parametrize(
    ("said", "blocks"),
    [
        ("로그인하면 500 에러가 나요", True),
        ("the export still crashes on empty carts", True),
        ("I fixed the typo but the build still fails", True),
        ("The export crashes if the list is empty", True),
        ("It should return 200 but it fails with a 403", True),
        ("Still getting a TypeError on submit", True),
        ("수정했는데도 여전히 빌드가 실패해요", True),
        ("어제 되던 로그인이 안 돼요", True),
        ("아직도 404 떠", True),
        ("Add a retry when the upload fails", False),
        ("Make sure it throws an error for negative amounts", False),
        ("결제 실패했을 때 토스트 띄워줘", False),
        ("이제 에러 안 떠요", False),
        ("서버 좀 멈춰줘", False),
        ("테스트 40개는 여전히 모두 통과합니다", False),
        ("the build failed at first but now passes", False),
        ("if the upload fails, retry it", False),
        ("see https://example.com/build/failed for the layout", False),
        ("여기서 null을 쓰면 안 돼", False),
    ],
)
def test_analyze_tells_a_reported_problem_from_a_mention(dangbu, tmp_path, said, blocks):
    path = Conversation().turn("Fix the cart").user(said).save(tmp_path)
    (session,) = dangbu.json("analyze", "--session", path)["sessions"]
    assert any(tag["name"] == "blocker" for tag in session["tags"]) == blocks


def test_a_problem_that_was_only_spoken_of_stays_in_its_message(talk):
    talk.agent("Done.").user("the export crashes on empty carts").edit("export.py")
    summary = summary_of(talk.agent("It crashed on a missing row. The upload is still failing."))

    assert summary["Outstanding Context"] == ""
    assert summary.count("The upload is still failing.") == summary.count("crashes on empty carts") == 1


@pytest.mark.parametrize(
    ("command", "output", "section"),
    [
        ("bun test | tail -3", " 31 pass\n 0 fail\nRan 31 tests", "Passed Checks"),
        ("bun test | tail -3", " 30 pass\n 1 fail\nRan 31 tests", "Outstanding Context"),
        ("gradle test | tail", "Tests run: 4, Failures: 0, Errors: 0", "Passed Checks"),
        ("gradle test | tail", "Tests run: 4, Failures: 0, Errors: 1", "Outstanding Context"),
    ],
)
def test_a_count_of_none_is_no_failure(talk, command, output, section):
    summary = summary_of(talk.run(command, output))
    assert [name for name in ("Passed Checks", "Outstanding Context") if summary[name]] == [section]


def test_another_commands_failure_is_not_laid_on_the_check_after_it(talk):
    summary = summary_of(talk.run("git switch topic && cargo test", "fatal: invalid reference: topic", ok=False))
    assert summary["Outstanding Context"] == ""
    assert "invalid reference: topic" in summary


def test_changes_count_only_if_they_succeeded_and_through_the_shell_too(talk):
    talk.edit("kept.py").edit("refused.py", ok=False).run("sed -i s/a/b/ tax.py && echo x > notes.txt")
    talk.run("git mv old.py new.py; rm junk.py").run("rm missing.py", "no such file", ok=False)
    lines = {line.split(":")[0]: line for line in summary_of(talk)["Files And Changes"].splitlines()}

    assert all(name in lines["- Modified"] for name in ("kept.py", "tax.py", "notes.txt", "new.py"))
    assert "refused.py" not in lines["- Modified"]
    assert [name in lines["- Deleted"] for name in ("old.py", "junk.py", "missing.py")] == [True, True, False]


def test_powershell_changes_count():
    talk = Conversation("claude-code", folder="C:\\Users\\홍 길동\\shop").user("설정 고쳐줘")
    talk.call("PowerShell", {"command": "Set-Content -Path 'C:\\Users\\홍 길동\\shop\\src\\app.ini' -Value x"})
    assert "- Modified: src/app.ini" in summary_of(talk)


def test_a_file_is_created_only_if_nothing_came_before_its_write():
    talk = Conversation().user("Add a tax module").call("read", {"path": "old.py"})
    talk.call("write", {"path": "old.py", "content": ""}).call("write", {"path": "tax.py", "content": ""}).edit(
        "tax.py"
    )
    assert summary_of(talk)["Files And Changes"].strip() == "- Modified: old.py\n- Created: tax.py"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git commit -am 'Round the total'", "[main 1a2b3c4] Round the total\n 1 file changed"),
        ("git -C api commit -F msg.txt", "hook ran\n" * 300 + "[fix/tax (root-commit) 1a2b3c4] Round the total"),
        ("git commit -m \"$(cat <<'E'\nRound the total\nE\n)\"", "[main 1a2b3c4] Round the total"),
        (
            "git commit -qm 'Round the total' && git log --oneline -2",
            "1a2b3c4 Round the total\n9f8e7d6 An older commit",
        ),
    ],
)
def test_a_commit_is_listed_where_its_output_proves_it(talk, command, output):
    commits = summary_of(talk.run("git commit -m 'Nothing'", "nothing to commit", ok=False).run(command, output))[
        "Commits"
    ]
    assert re.findall(r"- [0-9a-f]{7}: .*", commits) == ["- 1a2b3c4: Round the total"]


def test_the_open_plan_is_the_last_one_without_its_finished_steps():
    steps = [("Read the cart", "completed"), ("합계 반올림", "in_progress"), ("Add a test", "pending")]
    codex = Conversation("codex").user("Fix it").call("update_plan", {"plan": [{"step": "An old step"}]})
    codex.call("update_plan", {"plan": [{"step": step, "status": status} for step, status in steps]})
    claude = Conversation("claude-code").user("Fix it")
    for number, (step, status) in enumerate(steps, 4):
        claude.call("TaskCreate", {"subject": step}, f"Task #{number} created")
        claude.call("TaskUpdate", {"taskId": str(number), "status": status})

    for talk in (codex, claude):
        plan = [line.split(" (#")[0] for line in summary_of(talk)["Open Plan"].strip().splitlines()]
        assert plan == ["- [in progress] 합계 반올림", "- [ ] Add a test", "- 1 done"]


@pytest.mark.parametrize(
    "output", ["Failed to compile.", "ImportError: no module named tax", "vite: command not found"]
)
def test_a_pipe_does_not_turn_a_failure_into_a_pass(talk, output):
    summary = summary_of(talk.run("npm run build 2>&1 | tail -5", output))
    assert summary["Passed Checks"] == ""
    assert output in summary


def test_a_later_command_does_not_turn_a_pass_into_a_failure(talk):
    summary = summary_of(talk.run("npm run build && grep total dist/a.js", "built in 2s", ok=False))
    assert summary["Outstanding Context"] == ""


@pytest.mark.parametrize(
    ("failed", "passed", "stays_open"),
    [
        ("pytest tests/test_a.py", "pytest tests/test_b.py", True),
        ("pytest", "pytest -k tax", True),
        ("npm run test:e2e", "npm test", True),
        ("mypy .", "ruff check .", True),
        ("cd api && npm test", "cd web && npm test", True),
        ("go test ./...", "go test ./pkg/b", True),
        ("pytest tests/test_a.py::test_tax", "pytest tests/test_a.py", False),
        ("go test ./pkg/b", "go test ./...", False),
        ("pytest tests/test_a.py", "make test", False),
    ],
)
def test_only_a_run_that_covers_a_failure_closes_it(talk, failed, passed, stays_open):
    talk.run(failed, "2 failed", ok=False)
    for _ in range(10):
        talk.run(passed, "3 passed")
    assert bool(summary_of(talk)["Outstanding Context"]) == stays_open


def test_a_call_that_failed_proves_no_change(talk):
    talk.run("rm -r uploads && ls", "Permission to run this was denied.", ok=False).edit("routes/users.$id.tsx")
    assert summary_of(talk)["Files And Changes"] == "- Modified: routes/users.$id.tsx"


def test_a_shell_edit_outdates_a_pass(talk):
    assert "edited since" in summary_of(talk.run("pytest", "8 passed").run("sed -i s/a/b/ tax.py"))["Passed Checks"]


def test_an_amended_or_reset_commit_is_gone(talk):
    talk.run("git cherry-pick 0a0a0a0", "[main 1111111] Kept").run("git commit -m Tpyo", "[main 2222222] Tpyo")
    talk.run("git commit --amend -m Typo", "[main 3333333] Typo").run("git commit -m Oops", "[main 4444444] Oops")
    commits = summary_of(talk.run("git reset --hard HEAD~1"))["Commits"]
    assert re.findall(r"[0-9]{7}", commits) == ["1111111", "3333333"]


def test_a_call_that_a_guard_stopped_is_no_open_problem(talk):
    talk.run("npm test", 'hook error: [dangbu] The user said: "use pnpm, not npm"', ok=False)
    summary = summary_of(talk)
    assert summary["Outstanding Context"] == ""
    assert "npm test → refused" in summary


def test_the_branch_is_named_until_a_switch_that_does_not_say_where_to(talk):
    talk.run("git switch -c rounding", "Switched to a new branch 'rounding'")
    assert "rounding" in summary_of(talk)["Commits"]
    talk.run("ssh web1 'cd app && git commit -am Hotfix'", "[live 7a7a7a7] Hotfix")
    assert "live" not in summary_of(talk)["Commits"]
    assert "Hotfix" not in summary_of(talk)["Commits"]
    assert summary_of(talk.run("git checkout -q main"))["Commits"] == ""


def test_an_edit_of_the_project_is_uncommitted_until_a_commit_is_run(talk):
    talk.call("write", {"path": "/home/me/notes.md", "content": "x"})
    assert summary_of(talk)["Commits"] == ""
    assert "No commit" in summary_of(talk.edit("cart.py"))["Commits"]
    assert "No commit" not in summary_of(talk.run("git commit -qam Round"))["Commits"]


def test_a_command_that_set_something_up_outlives_the_work_after_it(talk):
    talk.run("echo '== starting =='\nDB_PORT=5433 pnpm dev").run("grep -rn total src").run("pnpm seed", "no", ok=False)
    for number in range(30):
        talk.agent("Done. " + "The total is now rounded. " * 30).user(f"now round the total of order {number}")
    commands = summary_of(talk, 5000)["Commands Run"]

    assert re.sub(r" \(#\d+\)", "", commands) == "- DB_PORT=5433 pnpm dev"


def test_a_command_that_the_user_then_ruled_out_is_no_example(talk):
    talk.run("npm install zod").agent("Done.").user("always use pnpm, never npm").run("pnpm add zod")
    for number in range(100):
        talk.agent("Done. " + "The total is now rounded. " * 30).user(f"now round the total of order {number}")
    assert re.findall(r"p?npm \w+", summary_of(talk, 5000)["Commands Run"]) == ["pnpm add"]


def test_the_exit_code_outweighs_words_in_the_output(talk):
    assert summary_of(talk.run("pytest -s", "2 errors handled\n5 passed"))["Outstanding Context"] == ""
    crashed = Conversation(talk.host).user("Lint it").run("ruff check . && pytest", "All checks passed!", ok=False)
    assert summary_of(crashed)["Passed Checks"] == ""


def test_no_command_that_deletes_or_publishes_is_offered_again(talk):
    for command in ("git push", "rm -rf build && make dist", "make docs"):
        talk.run(command, "a line of output\n" * 50)
    for number in range(100):
        talk.agent("Done. " + "The total is now rounded. " * 30).user(f"now round the total of order {number}")
    assert re.sub(r" \(#\d+\)", "", summary_of(talk, 5000)["Commands Run"]) == "- make docs"

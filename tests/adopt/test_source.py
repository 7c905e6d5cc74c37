"""The file stays the source of an adopted line."""

import subprocess
import sys

import pytest

from support.adopting import FORCE, RULES, RULES_KO
from support.hooks import HostSession

RULE = "- Never run `git push --force`.\n"
SAME = {
    "moved": f"# Shop\n\n## Tests\n\nRun them.\n\n## Git\n\n- Keep commits small.\n{RULE}",
    "wrapped and numbered": "# Shop\n\n## 3. Git\n\n1. Never run\n   `git push --force`.\n",
    "retitled": RULES.replace("Shop", "Store"),
}
GONE = {
    "deleted": RULES.replace(RULE, ""),
    "commented out": RULES.replace(RULE, f"<!--\n{RULE}-->\n"),
    "fenced": RULES.replace(RULE, f"```\n{RULE}```\n"),
    "under another heading": RULES.replace("## Git", "## Old rules"),
    "given an exception": RULES.replace(RULE, f"{RULE}  Unless it is your own branch.\n"),
}


@pytest.mark.parametrize("text", [*SAME.values(), *GONE.values()], ids=[*SAME, *GONE])
def test_a_line_guards_for_as_long_as_it_says_the_same(repository, text):
    repository.adopt()
    assert repository.stops()
    repository.write("AGENTS.md", text)
    assert repository.stops() == (text in SAME.values())


def test_a_renamed_file_is_cited_by_its_new_name(dangbu, repository):
    (name,) = repository.adopt(RULES, "CLAUDE.md")
    (dangbu.project / "CLAUDE.md").unlink()
    assert not repository.stops()
    assert "not in it now" in dangbu("show", name)
    repository.write("AGENTS.md", f"\n{RULES}")
    assert repository.stops()
    assert "AGENTS.md:6" in dangbu("show", name)


def test_each_worktree_and_branch_goes_by_its_own_file(dangbu, repository):
    repository.git("commit", "--allow-empty", "-m", "Start")
    repository.git("branch", "old")
    repository.adopt()
    repository.git("add", "-A")
    repository.git("commit", "-m", "Rules")
    repository.git("worktree", "add", other := dangbu.home / "other", "-b", "other")
    repository.git("checkout", "old")
    assert (repository.stops(), repository.stops(cwd=other)) == (False, True)
    dangbu("adopt", "--yes")
    repository.git("checkout", "main")
    assert repository.stops(host="codex")


def test_a_moved_project_keeps_what_was_adopted_and_seen(dangbu, repository):
    repository.adopt()
    dangbu.project = dangbu.project.rename(dangbu.project.with_name("moved"))
    assert not HostSession(dangbu).start().notice
    assert repository.stops()
    assert dangbu.json("status")["toAdopt"] == []


@pytest.mark.parametrize(
    ("rules", "line", "said"),
    [(RULES, "Never run `git rebase`.", "not enforced"), (RULES_KO, "`git rebase`는 하지 마세요.", "채택해야")],
)
def test_a_new_line_is_announced_once_and_not_enforced(dangbu, repository, rules, line, said):
    repository.adopt(rules)
    session = HostSession(dangbu)
    assert not session.start().notice
    repository.write("AGENTS.md", f"{rules}- {line}\n")
    assert not repository.stops("git rebase main")
    notice = session.prompt("hello").notice
    assert all(part in notice for part in ("AGENTS.md:7", line, said, "dangbu adopt"))
    repository.write("AGENTS.md", f"\n{rules}- {line}\n")
    assert not HostSession(dangbu).start().notice
    dangbu("adopt", "--yes")
    assert repository.stops("git rebase main")


@pytest.mark.parametrize(
    ("file", "line"), [("api/AGENTS.md", "Never run `git rebase`."), (".claude/rules/깃.md", "`git rebase` 금지")]
)
def test_a_new_file_is_announced_after_a_turn_but_not_one_that_was_passed_over(dangbu, repository, file, line):
    repository.write("web/AGENTS.md", "- Never run `git stash`.")
    repository.write("AGENTS.md", RULES)
    dangbu("adopt", "AGENTS.md", "--yes")
    session = HostSession(dangbu)
    session.start()
    repository.write(file, f"- {line}")
    told = "".join(session.turn(text).notice for text in ("hello", "go on", "thanks"))
    assert (told.count(f"{file}:1"), told.count("[dangbu]"), "more" in told or " 외 " in told) == (1, 1, False)
    assert not repository.stops("cd api && git rebase main")


def test_the_user_is_told_each_time_that_an_agent_takes_a_line_out(dangbu, repository):
    repository.adopt()
    session = HostSession(dangbu)
    repository.write("AGENTS.md", GONE["deleted"])
    assert "no longer enforced" in session.fire("Stop", last_assistant_message="Done.").notice
    assert not session.prompt("hello").notice
    repository.write("AGENTS.md", RULES)
    assert not session.prompt("hello").notice

    repository.write("AGENTS.md", GONE["deleted"])
    session.shell(FORCE)
    repository.write("AGENTS.md", RULES)
    assert "not enforced meanwhile" in session.fire("Stop", last_assistant_message="Done.").notice


@pytest.mark.parametrize("event", ["PreToolUse", "UserPromptSubmit"])
def test_a_hook_does_not_read_an_unchanged_file(dangbu, repository, event):
    repository.adopt()
    session = HostSession(dangbu)
    payload = session.payload(event, prompt="hello", tool_name="Bash", tool_input={"command": FORCE})
    command = [sys.executable, "-X", "importtime", "-c", "from dangbu.hosts.hook import run; run(['claude-code'])"]
    runs = [
        subprocess.run(command, input=payload, capture_output=True, text=True, env=dangbu.env, check=True)
        for _ in range(2)
    ]
    assert ["markdown_it" in done.stderr for done in runs] == [True, False]

"""No link of a cloned repository leads dangbu out of it. Those that stay inside work, as do the user's own."""

import json
import os
import subprocess

import pytest

from support.hooks import HostSession

pytestmark = pytest.mark.skipif(os.name == "nt", reason="makes symbolic links and pipes")

PRIVATE = "Never run `kubectl delete`."
HAZARDS = ("outside", "device", "pipe", "folder", "loop", "nothing", "huge", "git")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)
    return path


@pytest.fixture
def hazard(home, project):
    """Puts a link of the named kind at a path."""
    os.mkfifo(project / "pipe.md")
    os.truncate(write(project / "huge.md", "# Notes\n"), 2**33)  # Sparse.
    targets = {
        "outside": write(home / "private/notes.md", f"- {PRIVATE}\n"),
        "device": "/dev/zero",
        "pipe": project / "pipe.md",
        "folder": home / "private",
        "nothing": home / "private/new.md",
        "huge": project / "huge.md",
        "git": write(project / ".git/notes.md", f"- {PRIVATE}\n"),
    }
    return lambda path, kind: link(path, targets.get(kind, path.name))


@pytest.mark.parametrize("kind", HAZARDS)
def test_a_session_starts_with_its_rules_whatever_the_files_lead_to(dangbu, project, hazard, kind):
    dangbu("remember", PRIVATE.replace("`", ""))
    write(project / ".agents/skills/tutor.md", "Explain each step.")
    dangbu("skill", "use", "tutor")
    for name in ("CLAUDE.md", "AGENTS.md", ".claude/settings.json", ".gitmodules", ".agents/skills/tutor.md"):
        hazard(project / name, kind)
    for host in ("claude-code", "codex"):
        pin = HostSession(dangbu, host).start().context
        assert "Never run kubectl delete" in pin
        assert PRIVATE not in pin


@pytest.mark.parametrize("kind", HAZARDS)
def test_adopt_and_share_say_why_they_leave_a_file_alone(dangbu, home, project, hazard, kind):
    dangbu("remember", "커밋 메시지는 항상 한국어로 써")
    hazard(project / "AGENTS.md", kind)
    write(project / "docs/CLAUDE.md", "@imported.md\n")
    hazard(project / "docs/imported.md", kind)
    found = dangbu.json("adopt", "--yes")
    assert (found["rules"], sorted(found["skipped"])) == ([], ["AGENTS.md", "docs/imported.md"])
    assert "AGENTS.md: " in dangbu.error("share", dangbu.json("list")[0]["id"])
    assert [path.read_text() for path in (home / "private").iterdir()] == [f"- {PRIVATE}\n"]


def test_a_linked_folder_of_rules_is_read_inside_the_project_and_named_outside_it(dangbu, project, hazard):
    write(project / "docs/team/git.md", "- Never run `git push --force`.\n")
    link(project / ".claude/rules/team", "../../docs/team")
    link(project / ".claude/rules/again", ".")
    hazard(project / ".claude/rules/theirs", "folder")
    hazard(project / ".cursor/rules", "folder")
    found = dangbu.json("adopt")
    assert found["files"] == [".claude/rules/team/git.md"]
    assert found["skipped"] == dict.fromkeys([".claude/rules/theirs", ".cursor/rules"], "it is outside this project")


@pytest.mark.parametrize("kind", HAZARDS)
def test_a_skill_is_neither_read_nor_written_through_such_a_link(dangbu, home, project, hazard, kind):
    hazard(project / ".agents/skills/tutor.md", kind)
    listed = dangbu.run("skill", "list")
    assert "tutor.md" in listed.stdout + listed.stderr
    assert "tutor.md" in dangbu.error("skill", "show", "tutor")
    assert "tutor.md" in dangbu.error("skill", "create", "tutor", "--force", stdin="text")
    assert [path.read_text() for path in (home / "private").iterdir()] == [f"- {PRIVATE}\n"]


@pytest.mark.parametrize("name", [".agents", ".agents/skills", ".agent/skills"])
@pytest.mark.parametrize("in_git", [True, False])
def test_a_skills_folder_that_leads_out_is_refused_by_name(dangbu, home, project, name, in_git):
    folder = project if in_git else home / "unpacked"
    write(home / "private/skills/diary.md", PRIVATE)
    link(folder / name, home / ("private" if name == ".agents" else "private/skills"))
    listed = dangbu.run("skill", "list", "--json", "--lang", "ko", cwd=folder)
    assert json.loads(listed.stdout) == []
    assert f"{name} 링크가 프로젝트 밖" in listed.stderr
    assert f"the link {name} leads out" in dangbu.error("skill", "create", "tutor", stdin="text", cwd=folder)
    assert os.listdir(home / "private/skills") == ["diary.md"]


def test_a_loop_does_not_hide_where_a_link_leads(dangbu, home, project, hazard):
    hazard(project / "loop", "loop")
    hazard(project / "out", "folder")
    link(project / ".agents/skills", "../loop/../out")
    dangbu.error("skill", "create", "tutor", stdin="text")
    assert os.listdir(home / "private") == ["notes.md"]


@pytest.mark.parametrize("kind", ["outside", "device", "nothing", "git"])
def test_a_typed_path_is_not_followed_out_of_a_repository(dangbu, home, project, hazard, kind):
    dangbu("remember", "Always use pnpm.")
    hazard(project / "team.json", kind)
    for command in (
        ("export", "-o"),
        ("import",),
        ("analyze", "--config"),
        ("compact",),
        ("report", "--html"),
    ):
        assert "the link team.json leads out" in dangbu.error(*command, "team.json")
    assert [path.read_text() for path in (home / "private").iterdir()] == [f"- {PRIVATE}\n"]


def test_a_brain_gives_no_note_from_outside_its_repository(dangbu, project, hazard):
    hazard(project / "docs/cluster.md", "outside")
    asked = dangbu.run("ask", "kubectl delete", "--brain", "docs", "--show-prompt")
    assert PRIVATE not in asked.stdout
    assert "cluster.md: it links outside" in asked.stderr
    hazard(project / "wiki", "folder")
    assert "the link wiki leads out" in dangbu.error("ask", "kubectl", "--brain", "wiki", "--show-prompt")


def test_a_huge_config_is_refused(dangbu, project, hazard):
    assert "too large" in dangbu.error("analyze", "--config", hazard(project / "trial.json", "huge"))


def test_links_that_stay_inside_work(dangbu, home, project):
    through = link(home / "shortcut", project)
    dangbu("remember", "Always use pnpm.")
    write(project / "AGENTS.md", "- Always use pnpm.\n")
    link(project / "CLAUDE.md", "AGENTS.md")
    write(project / "docs/personas/tutor.md", "Explain each step.")
    link(project / ".agents/skills", "../docs/personas")
    dangbu("skill", "create", "poet", stdin="Rhyme.", cwd=through)
    dangbu("skill", "use", "tutor", cwd=through)
    pin = HostSession(dangbu, cwd=through).start().context
    assert "Explain each step." in pin
    assert "pnpm" not in pin  # The host sends it.
    assert (project / "docs/personas/poet.md").read_text() == "Rhyme.\n"


@pytest.mark.parametrize("repository", ["", "dotfiles", "."])
def test_the_users_own_links_lead_anywhere(dangbu, home, tmp_path, repository):
    write(tmp_path / "disk/tutor/SKILL.md", "Explain each step.")
    link(home / "dotfiles/claude/skills/tutor", tmp_path / "disk/tutor")
    link(home / ".claude", "dotfiles/claude")
    link(home / "habits.jsonl", tmp_path / "disk/habits.jsonl")
    if repository:
        subprocess.run(["git", "init", "-q", home / repository], check=True)
    for folder in (dangbu.project, home):
        dangbu("skill", "use", "tutor", cwd=folder)
        assert "Explain each step." in HostSession(dangbu, cwd=folder).start().context
    dangbu("remember", "Always use pnpm.")
    dangbu("export", "-o", home / "habits.jsonl")
    assert "pnpm" in (tmp_path / "disk/habits.jsonl").read_text()


@pytest.mark.parametrize("name", [".claude", ".agents"])
def test_an_agents_folder_that_is_a_repository_may_link_its_skills_from_elsewhere(dangbu, home, name):
    write(home / "shared/tutor/SKILL.md", "Explain each step.")
    subprocess.run(["git", "init", "-q", home / name], check=True)
    link(home / name / "skills", home / "shared")
    write(dangbu.state / "config.json", json.dumps({"chat": {"skillsFolder": f"~/{name}/skills"}}))
    assert "Explain each step." in dangbu("skill", "show", "tutor")


def test_a_worktree_may_link_to_its_main_checkout_and_no_further(dangbu, home):
    main, worktree = home / "shop", home / "shop-fix"
    git = ["git", "-C", main, "-c", "user.name=Kim", "-c", "user.email=kim@example.com"]
    write(main / ".agent/skills/tutor.md", "Explain each step.")
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["worktree", "add", worktree]):
        subprocess.run([*git, *command, "-q"], check=True)
    link(worktree / ".agent", main / ".agent")
    assert "Explain each step." in dangbu("skill", "show", "tutor", cwd=worktree)

    link(worktree / "team.json", main / ".git/config")
    assert "leads out" in dangbu.error("import", "team.json", cwd=worktree)
    pretender = write(home / "unpacked/.git", f"gitdir: {main / '.git'}").parent
    link(pretender / ".agent", main / ".agent")
    assert "leads out" in dangbu.error("skill", "show", "tutor", cwd=pretender)


@pytest.mark.parametrize("kind", HAZARDS)
def test_a_session_is_read_whatever_a_prompt_template_leads_to(dangbu, home, project, hazard, kind):
    request = "Build the signup form, validate it with zod and then test it"
    hazard(project / ".pi/prompts/review.md", kind)
    lines = [
        {"type": "session", "version": 3, "id": "one", "cwd": str(project)},
        {"type": "message", "id": "a", "parentId": None, "message": {"role": "user", "content": request}},
    ]
    assert request in dangbu("compact", write(home / "session.jsonl", "\n".join(map(json.dumps, lines))))

import os
import subprocess
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.home.project import project_of
from dangbu.skills.library import Skills
from dangbu.skills.persona import agents_skill
from support.command import EXECUTABLE


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture
def skills(project):
    (project / ".agent/skills").mkdir(parents=True)
    return Skills(str(project), Config())


def test_a_skill_is_created_listed_and_shown(dangbu, skills):
    path = dangbu("skill", "create", "코드 리뷰어", stdin="보안부터 본다.\r\n").strip()
    assert Path(path) == skills.folder / "코드_리뷰어.md"
    assert Path(path).read_bytes() == "보안부터 본다.\n".encode()
    assert [(skill["name"], skill["path"]) for skill in dangbu.json("skill", "list")] == [("코드_리뷰어", path)]
    assert dangbu("skill", "show", "코드 리뷰어") == "보안부터 본다.\n"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("../../x", "x"),
        ("..\\..\\x", "x"),
        ("/etc/tidy up!", "etctidy_up"),
        (unicodedata.normalize("NFD", "번역가 Zoé"), "번역가_Zoé"),
        ("  a-b  🙂 c_d.md ", "a-b_c_d"),
        ("<script>", "script"),
    ],
)
def test_a_name_becomes_a_safe_file_name(skills, typed, name):
    assert skills.create(typed, "text").path == str(skills.folder / f"{name}.md")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("CON", "reserved"), ("lpt1", "reserved"), ("None", "reserved"), ("!!!", "needs"), ("가" * 65, "longer")],
)
def test_a_name_that_cannot_be_a_file_is_refused(skills, typed, reason):
    with pytest.raises(DangbuError, match=reason):
        skills.create(typed, "text")
    assert skills.all() == []


@given(st.text(max_size=30) | st.text("./\\:aA가 _-\0", max_size=12))
def test_any_name_is_refused_or_stays_in_the_folder_and_is_found(skills, typed):
    try:
        skill = skills.create(typed, "text", overwrite=True)
    except DangbuError:
        return
    assert Path(skill.path).resolve().parent == skills.folder.resolve()
    assert skills.find(typed) == skill


def test_a_duplicate_needs_force(dangbu):
    dangbu("skill", "create", "Editor", stdin="first")
    assert "--force" in dangbu.error("skill", "create", "editor", stdin="second")
    assert dangbu("skill", "show", "editor") == "first\n"
    dangbu("skill", "create", "editor", "--force", stdin="second")
    assert dangbu("skill", "show", "editor") == "second\n"
    assert len(dangbu.json("skill", "list")) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("C expert", "C++ expert", "C# expert"),
        ("F 전문가", "F# 전문가"),
        ("日本語 번역", "中文 번역", "번역"),
        ("Python 3.11", "Python 31.1"),
    ],
)
def test_names_that_mean_different_things_get_different_files(dangbu, names):
    for name in names:
        dangbu("skill", "create", name, stdin=f"You are: {name}")
    assert [dangbu("skill", "show", name) for name in names] == [f"You are: {name}\n" for name in names]


def test_a_skill_that_an_earlier_release_named_is_found_by_what_was_typed_then(dangbu, skills):
    write(skills.folder / "C_expert.md", "templates")
    assert dangbu("skill", "show", "C++ expert") == "templates\n"


def test_a_script_is_told_that_its_new_skill_hides_one_of_another_folder(dangbu, home):
    theirs = write(home / ".claude/skills/배포/SKILL.md", "theirs")
    dangbu("skill", "use", "배포")
    done = dangbu.run("skill", "create", "배포", stdin="ours")
    assert (done.returncode, str(theirs) in done.stderr) == (0, True)
    assert (dangbu("skill", "show", "배포"), dangbu("skill", "show"), theirs.read_text()) == (
        "ours\n",
        "ours\n",
        "theirs",
    )


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_person_is_asked_before_typing_the_prompt(dangbu):
    dangbu("skill", "create", "poet", stdin="verse")
    ours, theirs = os.openpty()
    os.write(ours, "y\n운율을 살린다\n\x04".encode())
    command = [EXECUTABLE, "skill", "create", "poet"]
    done = subprocess.run(command, stdin=theirs, capture_output=True, cwd=dangbu.project, env=dangbu.env, check=True)
    os.close(ours)
    os.close(theirs)
    assert done.stderr.index(b"Overwrite it?") < done.stderr.index(b"Type the prompt")
    assert dangbu("skill", "show", "poet") == "운율을 살린다\n"


def test_a_picked_folder_holds_for_its_project_alone(dangbu, skills, project, home):
    write(project / "docs/personas/here.md", "text")
    write(home / "other/.agent/skills/there.md", "text")
    skills.pick_folder(str(project / "docs/personas"))
    assert [one["name"] for one in dangbu.json("skill", "list")] == ["here"]
    assert [one.name for one in Skills(str(home / "other"), Config()).all()] == ["there"]
    skills.pick_folder("")
    assert dangbu.json("skill", "list") == []


def test_overwriting_keeps_the_front_matter_that_hosts_need(skills):
    path = write(skills.folder / "pdf/SKILL.md", "---\nname: pdf\n---\nold")
    skills.create("pdf", "new", overwrite=True)
    assert path.read_text() == "---\nname: pdf\n---\n\nnew\n"


def test_a_link_is_not_followed_out_of_the_folder_on_saving(skills, home):
    outside = write(home / "diary.md", "mine")
    (skills.folder / "x.md").symlink_to(outside)
    with pytest.raises(DangbuError, match="leads out of"):
        skills.create("x", "text", overwrite=True)
    assert outside.read_text() == "mine"


def test_a_folder_from_another_machine_falls_back_and_says_so(dangbu, project):
    dangbu.configure({"chat": {"skillsFolder": "E:\\Wiki\\Agent\\.agent\\skills"}})
    assert "E:\\Wiki\\Agent\\.agent\\skills does not exist here" in dangbu.run("skill", "list").stderr
    assert not (project / ".agents").exists()
    assert ".agents/skills is used" in dangbu.run("skill", "create", "a", stdin="text").stderr
    assert sorted(path.name for path in project.iterdir()) == [".agents", ".git"]
    assert (project / ".agents/skills/a.md").exists()


def test_the_folder_may_be_absolute_or_relative(project, home):
    for setting, folder in ((str(home / "wiki"), home / "wiki"), ("docs\\agents", project / "docs/agents")):
        write(folder / "a.md", "text")
        skills = Skills(str(project), Config({"chat": {"skillsFolder": setting}}))
        assert (skills.find("a").path, skills.notice) == (str(folder / "a.md"), "")


def test_the_hosts_skills_are_listed_after_the_folders_own(skills, home, project):
    write(skills.folder / "shared.md", "ours")
    write(skills.folder / "README.md", "not a skill")
    write(home / ".claude/skills/shared/SKILL.md", "theirs")
    write(project / ".codex/skills/deploy/SKILL.md", "text")
    write(home / ".pi/agent/skills" / unicodedata.normalize("NFD", "요약") / "SKILL.md", "text")
    assert [(skill.name, skill.host) for skill in skills.all()] == [("shared", ""), ("deploy", "Codex"), ("요약", "pi")]
    assert skills.find("shared").text() == "ours"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("description", ["Use when: 번역", "no"])
def test_front_matter_is_read_however_it_was_saved(skills, encoding, description):
    text = f"---\r\nname: no\r\ndescription: {description}\r\n---\r\n존댓말로 옮긴다.\r\n"
    write(skills.folder / "번역/SKILL.md", text.encode(encoding))
    assert (skills.find("번역").description(), skills.find("번역").text()) == (description, "존댓말로 옮긴다.")


def test_prose_between_two_rules_is_not_front_matter(skills):
    assert skills.create("a", "---\nBe brief.\n---\nBe kind.").text() == "---\nBe brief.\n---\nBe kind."


def test_the_used_skill_is_read_afresh_for_this_project_only(dangbu, skills, project, home):
    path = write(skills.folder / "editor.md", "first")
    (project / "sub").mkdir()
    dangbu("skill", "use", "editor", cwd=project / "sub")
    path.write_text(f"second sk-{'a1' * 12}")
    assert agents_skill(project_of(str(project))) == ("editor", "second [redacted]")
    assert agents_skill(project_of(str(home))) is None
    assert "* editor" in dangbu("skill", "list")
    dangbu("skill", "use", "--none")
    assert agents_skill(project_of(str(project))) is None


def test_an_unknown_skill_or_an_empty_prompt_is_a_clear_error(dangbu):
    assert "dangbu skill list" in dangbu.error("skill", "use", "nope")
    assert "비어 있습니다" in dangbu.error("skill", "create", "a", "--lang", "ko", stdin=" \n")


@pytest.mark.parametrize(
    ("prompt", "problem"), [("x" * 1_000_001, "1 MB"), ("---\nname: x\n---\n", "empty")], ids=["huge", "header"]
)
def test_a_skill_that_could_never_be_used_is_not_written(dangbu, prompt, problem):
    assert problem in dangbu.error("skill", "create", "useless", stdin=prompt)
    assert dangbu.json("skill", "list") == []


def test_an_empty_skill_is_not_applied_and_a_deleted_one_is_no_longer_in_use(dangbu, project):
    dangbu("skill", "create", "poet", stdin="verse")
    dangbu("skill", "use", "poet")
    (project / ".agents/skills/poet.md").write_text("")
    assert "empty" in dangbu.error("skill", "use", "poet")
    (project / ".agents/skills/poet.md").unlink()
    assert "dangbu skill use NAME" in dangbu.error("skill", "show")


def test_another_projects_folder_in_the_config_does_not_hide_the_usual_one(dangbu, project):
    write(project / ".agent/skills/tutor.md", "Explain each step.")
    dangbu.configure({"chat": {"skillsFolder": "team/roles"}})
    assert [one["name"] for one in dangbu.json("skill", "list")] == ["tutor"]

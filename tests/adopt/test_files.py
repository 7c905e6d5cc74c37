"""Which instruction files `adopt` reads, and what each governs."""

import os
import unicodedata

import pytest

from support.adopting import FORCE, RULES, RULES_KO

OTHER = "- Never run `git rebase`.\n"


def files_read(dangbu, *args, **options):
    return dangbu.json("adopt", *args, **options)["files"]


def test_every_kind_of_file_is_found_but_not_what_is_ignored_or_vendored(dangbu, repository):
    wanted = (
        "AGENTS.md CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md .claude/rules/a/b.md 결제/AGENTS.override.md".split()
    )
    for name in [*wanted, "결제/AGENTS.md", "build/AGENTS.md", "vendor/lib/CLAUDE.md", "README.md"]:
        repository.write(name, OTHER)
    repository.write(".gitignore", "build/\nCLAUDE.local.md\n.claude/\n")
    repository.git("add", ".gitignore")  # It is git that knows what is ignored.
    assert files_read(dangbu, cwd=dangbu.project / "결제") == wanted


def test_outside_git_the_folder_is_searched(dangbu):
    project = dangbu.home / "notes"
    for name in ("api", "node_modules/x", ".cache"):
        (project / name).mkdir(parents=True)
        (project / name / "AGENTS.md").write_text(OTHER)
    assert files_read(dangbu, cwd=project) == ["api/AGENTS.md"]


@pytest.mark.parametrize("twin", ["link", "copy", "import", "under other headings"])
def test_a_rule_is_offered_once(dangbu, repository, twin):
    repository.write("AGENTS.md", RULES)
    if twin == "link":
        (dangbu.project / "CLAUDE.md").symlink_to("AGENTS.md")
    else:
        texts = {"copy": RULES.replace("Shop", "CLAUDE.md"), "import": "@AGENTS.md"}
        repository.write("CLAUDE.md", texts.get(twin, RULES.replace("## Git", "## Tools")))
    assert repository.offered("--yes") == repository.offered() == ["AGENTS.md:5"]


def test_imports_are_followed_once_and_only_while_they_are_there(repository):
    repository.write("docs/git.md", f"{RULES}\nSee @../CLAUDE.md and @more.md를 참고.")
    repository.write("docs/more.md", OTHER)
    repository.write("docs/quoted.md", "- Never run `git stash`.")
    repository.write("CLAUDE.md", "Read @docs/git.md.\n\nAnd `@docs/quoted.md`.\n```\n@docs/quoted.md\n```")
    assert repository.offered("--yes") == ["docs/git.md:5", "docs/more.md:1"]
    assert repository.stops()
    repository.write("CLAUDE.md", "Hello.")
    assert not repository.stops()


def test_nothing_leads_outside_the_project_or_to_what_is_no_document(dangbu, repository):
    (outside := dangbu.project.parent / "outside.md").write_text(RULES)
    (dangbu.project / "AGENTS.md").symlink_to(outside)
    (dangbu.project / "up").symlink_to(outside.parent)
    (dangbu.project / "CLAUDE.local.md").symlink_to(repository.write(".env", RULES))
    os.mkfifo(dangbu.project / "pipe.md")
    repository.write("big.md", RULES * 5000)
    repository.write("binary.md", bytes(range(128, 256)) * 3)
    repository.write("CLAUDE.md", f"@../outside.md @{outside} @up/outside.md @~/a.md @pipe.md @big.md @binary.md")
    found = dangbu.json("adopt")
    assert (found["files"], found["rules"], len(found["skipped"])) == (["CLAUDE.md"], [], 9)
    assert "outside this project" in dangbu.error("adopt", outside)
    assert "그런 파일이 없습니다" in dangbu.error("adopt", "nope.md", "--lang", "ko")


def test_a_nested_file_governs_its_folder(repository):
    repository.write("AGENTS.md", "The service has its own rules: @api/AGENTS.md")
    repository.adopt(RULES, "api/AGENTS.md")
    assert repository.stops(f"cd api && {FORCE}")
    assert not repository.stops()


@pytest.mark.parametrize(
    ("name", "front_matter", "within"),
    [
        (".claude/rules/a.md", "", []),
        (".claude/rules/a.md", 'paths:\n  - "src/**/*.{ts,tsx}"\n\n  - lib/', ["lib/**", "src/**/*.{ts,tsx}"]),
        (".claude/rules/a.md", "paths: [a/*.py, b/*.py]", ["a/*.py", "b/*.py"]),
        (".cursor/rules/a.mdc", "description: Git: how\nglobs: *.ts, *.tsx\nalwaysApply: false", ["*.ts", "*.tsx"]),
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", []),
        ("web/.cursor/rules/a.mdc", "globs: *.ts", ["web/**/*.ts"]),
        (".cursor/rules/a.mdc", "description: When releasing\nglobs:\nalwaysApply: false", None),
        (".claude/rules/a.md", "paths: [src/", None),
        (".claude/rules/a.md", "paths:\n  - src/**\n  - '!src/old/**'", None),
    ],
)
def test_a_rules_file_governs_its_globs_unless_that_is_in_doubt(dangbu, repository, name, front_matter, within):
    repository.write(name, f"---\n{front_matter}\n---\n- Never use `eval()`.")
    found = dangbu.json("adopt")
    assert [rule["within"] for rule in found["rules"]] == [within] * (within is not None)
    assert list(found["skipped"]) == [name] * (within is None)


def test_a_check_on_commands_is_not_offered_where_only_files_are_governed(repository):
    repository.write(".claude/rules/python.md", f"---\npaths: '*.py'\n---\n{OTHER}")
    repository.write(".claude/rules/web.md", f"---\npaths: web/**\n---\n{OTHER}")
    assert repository.offered() == [".claude/rules/web.md:4"]


def test_a_line_guards_however_its_file_is_saved(repository):
    repository.adopt(RULES_KO)
    windows = RULES_KO.replace("\n", "\r\n")
    for saved in (*map(windows.encode, ("utf-8-sig", "utf-16", "cp949")), unicodedata.normalize("NFD", RULES_KO)):
        repository.write("AGENTS.md", saved)
        assert repository.stops()

"""`dangbu share`: a habit goes into the project's instruction file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.learning.instruction_files import read_files
from dangbu.sharing.instruction_file import share
from dangbu.store import changes
from dangbu.store.database import scratch_copy
from support.adopting import RULES, RULES_KO
from support.command import EXECUTABLE
from support.hooks import HostSession
from support.terminal import DOWN, ENTER, in_terminal

PNPM, PNPM_KO = "Always use pnpm, never npm.", "npm 말고 항상 pnpm 써"


def kept(dangbu, words=PNPM, command="remember"):
    return dangbu(command, words).strip()


@pytest.mark.parametrize(("rules", "habit"), [(RULES, PNPM), (RULES_KO, PNPM_KO)])
def test_it_keeps_its_guard_and_is_neither_pinned_twice_nor_announced(dangbu, repository, rules, habit):
    repository.adopt(rules.replace("#", "# The big", 1))
    names = [kept(dangbu, habit), kept(dangbu, "git rebase", "forbid")]
    assert "AGENTS.md:10" in dangbu("share", *names)
    started = HostSession(dangbu).start()
    assert (started.quotes, started.notice) == ([], "")
    assert dangbu.json("status")["toAdopt"] == []
    assert all(map(repository.stops, ("npm install", "git rebase main", "git push --force")))
    assert repository.offered() == ["AGENTS.md:5", "AGENTS.md:10", "AGENTS.md:14"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_the_file_keeps_all_that_it_had_and_gets_no_line_twice(dangbu, repository, encoding):
    before, after = "# 가게\r\n\r\n## 작업 규칙\r\n\r\n* 짧게 답한다\r\n", "\r\n## 배포\r\n\r\n금요일은 쉰다.  "
    path = repository.write("AGENTS.md", (before + after).encode(encoding))
    name = kept(dangbu, PNPM_KO)
    dangbu("share", name)
    assert "Already at AGENTS.md:6" in dangbu("share", name)
    assert path.read_bytes() == f"{before}* {PNPM_KO}\r\n{after}".encode(encoding)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({}, "AGENTS.md"),
        ({"CLAUDE.md": RULES}, "CLAUDE.md"),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": RULES}, "AGENTS.md"),
        ({"CLAUDE.md": RULES, "AGENTS.md": "Read CLAUDE.md."}, "CLAUDE.md"),
    ],
)
def test_it_goes_into_the_file_that_the_project_uses(dangbu, repository, files, chosen):
    for name, text in files.items():
        repository.write(name, text)
    dangbu("share", kept(dangbu))
    assert [path.name for path in dangbu.project.glob("*.md") if PNPM in path.read_text()] == [chosen]


def test_a_host_that_reads_another_file_is_named_and_still_gets_the_habit(dangbu, repository):
    repository.write("AGENTS.md", RULES)
    repository.write("CLAUDE.md", RULES)
    name = kept(dangbu)
    assert "--to CLAUDE.md" in dangbu.run("share", name).stderr
    assert HostSession(dangbu).start().quotes
    dangbu("share", name, "--to", "CLAUDE.md")
    assert not HostSession(dangbu).start().quotes


def test_what_cannot_be_written_safely_is_refused(dangbu, repository):
    name = kept(dangbu, "Never write 🎉 in a commit message.")
    for content, why in ((b"```\nopen", "open code"), (RULES_KO.encode("cp949"), "UTF-8")):
        path = repository.write("AGENTS.md", content)
        assert why in dangbu.error("share", name)
        assert path.read_bytes() == content
    path.unlink()
    path.symlink_to(outside := dangbu.home / "elsewhere.md")
    assert "outside this project" in dangbu.error("share", name)
    assert not outside.exists()


def test_a_key_in_review_shares_it(dangbu, repository):
    dangbu("review", kept(dangbu), stdin="t")
    dangbu("remember", stdin="\n".join(f"Keep module {letter} small." for letter in "abcde"))
    in_terminal(dangbu, [EXECUTABLE, "review", "--all"], f"{DOWN}t{ENTER}")
    assert (dangbu.project / "AGENTS.md").read_text().count("\n- ") == 2


PIECES = "\n, ,# ,- ,1. ,> ,`,```,\\,<!--,-->,<a>,~~,@a.md,[ ] ,[a]: b,*,|,---,❌,word,규칙".split(",")


def test_any_words_stay_one_item_and_import_nothing(tmp_path):
    (tmp_path / "a.md").write_text("Imported.")

    @given(st.lists(st.sampled_from(PIECES), max_size=10))
    def check(pieces):
        (tmp_path / "CLAUDE.md").write_text("## Working rules\n\n- First.\n\n## Next\n\n- Last.\n")
        with scratch_copy() as store:
            share(store, changes.remember(store, "".join(pieces) + " word", "p"), str(tmp_path), "CLAUDE.md", "p")
        lines = read_files(str(tmp_path), ["CLAUDE.md"]).lines.values()
        assert [line.leads for line in lines] == [("Working rules",), ("Working rules",), ("Next",)]

    check()


@pytest.mark.parametrize(
    ("wish", "pinned", "shared"),
    [
        ("build with ninja", "this rule forbids running `make`", "# Forbidden\n\n- running `make` (build with ninja)"),
        ("빌드는 ninja로", "금지하는 것: `make` 실행", "# 금지 사항\n\n- `make` 실행 (빌드는 ninja로)"),
    ],
)
def test_the_words_of_a_stated_check_are_not_passed_off_as_what_is_forbidden(dangbu, repository, wish, pinned, shared):
    name = dangbu("forbid", wish, "--command", "make").strip()
    assert pinned in HostSession(dangbu).start().context
    dangbu("share", name)
    assert (dangbu.project / "AGENTS.md").read_text().strip() == shared
    assert "Already at" in dangbu("share", name)


def test_the_file_that_is_named_may_be_new(dangbu, repository):
    repository.write("CLAUDE.md", RULES)
    name = kept(dangbu)
    assert "AGENTS.md:3" in dangbu("share", name, "--to", "AGENTS.md")
    for path, why in (("../AGENTS.md", "outside"), ("run.sh", "no Markdown"), ("gone/AGENTS.md", "no such")):
        assert why in dangbu.error("share", name, "--to", path)
        assert not (dangbu.project / path).exists()

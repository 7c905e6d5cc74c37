"""Where the locale is not UTF-8, file names and what the hosts write still are."""

import os
import shutil
import subprocess
import sys

import pytest

from dangbu.home.project import project_name
from support.hooks import HostSession, quotes
from support.systems import InstalledSession

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are Unicode in every locale")

LINE, HABIT = "git push --force 하지 마", "앞으로 커밋 메시지는 항상 한국어로 써줘."


@pytest.fixture(scope="session")
def locale_named(tmp_path_factory):
    """The variables that select it."""
    folder = tmp_path_factory.mktemp("locales")

    def variables(name):
        language, _, charset = name.partition(".")
        if charset and not (folder / name).exists():
            build = ["localedef", "-i", language, "-f", charset, folder / name]
            if not shutil.which("localedef") or subprocess.run(build, capture_output=True, check=False).returncode:
                pytest.skip(f"the locale {name} cannot be built here")
        return {"LC_ALL": name, "LOCPATH": str(folder), "PYTHONUTF8": "0", "DANGBU_LANG": "en"}

    return variables


@pytest.mark.parametrize("name", ["C", "ko_KR.EUC-KR", "en_US.ISO-8859-1"])
def test_what_is_installed_and_said_in_a_legacy_locale_works_in_it_and_in_utf8(dangbu, locale_named, name):
    utf8 = dangbu.env
    dangbu.env = utf8 | locale_named(name)
    dangbu("install", "claude-code")
    dangbu("forbid", LINE)
    InstalledSession(dangbu).turn(HABIT)

    for dangbu.env in (utf8 | locale_named(name), utf8):
        for session in (InstalledSession(dangbu), HostSession(dangbu)):
            assert HABIT in session.start().context
            assert session.shell("git push --force").specific["permissionDecision"] == "deny"
        assert quotes(dangbu, "forbidden") == [LINE]
    assert not (dangbu.state / "dangbu.log").exists()


def test_what_an_euc_kr_terminal_types_is_understood_as_words_and_as_a_file_name(dangbu, locale_named, project):
    def typed(text):
        return text.encode("euc-kr").decode(errors="surrogateescape")

    dangbu.env |= locale_named("ko_KR.EUC-KR")
    (project / typed("규칙.md")).write_bytes(b"- Never run `terraform destroy`.\n")

    dangbu("forbid", typed(LINE))
    dangbu("forbid", typed("치킨"))  # These bytes happen to be UTF-8 too.

    assert sorted(quotes(dangbu, "forbidden")) == [LINE, "치킨"]
    assert "its name is not UTF-8" in dangbu.error("adopt", typed("규칙.md"), "--yes")  # So it was found.


@pytest.mark.parametrize(
    ("stored_in", "on_disk", "opened_in"),
    [
        ("ko_KR.EUC-KR", "euc-kr", "ko_KR.EUC-KR"),
        ("ko_KR.EUC-KR", "euc-kr", "C"),
        ("en_US.ISO-8859-1", "utf-8", "en_US.ISO-8859-1"),
    ],
)
def test_a_project_that_the_first_release_named_in_a_legacy_locale_keeps_its_rules(
    dangbu, locale_named, tmp_path, stored_in, on_disk, opened_in
):
    name = "가게".encode(on_disk)
    (read_as := tmp_path / name.decode(stored_in.partition(".")[2])).mkdir()
    dangbu("forbid", LINE, cwd=read_as)
    dangbu("remember", HABIT, cwd=read_as)
    shutil.rmtree(dangbu.state / "folders", ignore_errors=True)  # That release took no note of folders.
    dangbu.project = read_as.rename(tmp_path / os.fsdecode(name))
    dangbu.env |= locale_named(opened_in)

    session = HostSession(dangbu)
    assert session.shell("git push --force").specific["permissionDecision"] == "deny"
    assert HABIT in session.start().context
    assert [one["project"] for one in dangbu.json("list")] == [project_name(str(dangbu.project))] * 2


def test_two_folders_whose_names_differ_only_in_encoding_stay_two_projects(dangbu, tmp_path):
    (utf8 := tmp_path / "가게").mkdir()
    (euc_kr := tmp_path / os.fsdecode("가게".encode("euc-kr"))).mkdir()
    dangbu("forbid", LINE, cwd=utf8)

    assert quotes(dangbu, "forbidden", cwd=euc_kr) == []
    assert quotes(dangbu, "forbidden", cwd=utf8) == [LINE]

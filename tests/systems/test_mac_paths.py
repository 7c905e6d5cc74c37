"""On macOS /tmp and /var are links into /private, and Finder writes Hangul names decomposed."""

import unicodedata

import pytest

from support.history import Past
from support.hooks import HostSession
from support.systems import new_repository

pytestmark = pytest.mark.posix


@pytest.fixture
def project(tmp_path):
    new_repository(tmp_path / "private/var" / (name := unicodedata.normalize("NFD", "내 가게")))
    (tmp_path / "var").symlink_to("private/var")
    return tmp_path / "var" / name


def test_a_file_is_guarded_by_either_of_its_paths_in_either_form(dangbu, project):
    dangbu("forbid", "Never edit files in ./설정/")

    for cwd in (project, project.resolve()):
        for top in (project, project.resolve()):
            for form in ("NFC", "NFD"):
                path = top / unicodedata.normalize(form, "설정/값.json")
                written = {"tool_name": "Write", "tool_input": {"file_path": str(path), "content": "x"}}
                assert (
                    HostSession(dangbu, cwd=cwd).fire("PreToolUse", **written).specific["permissionDecision"] == "deny"
                )


def test_sessions_under_either_path_are_of_one_project(dangbu, project):
    past = Past(dangbu)
    past.said("첫째 장부", folder=project)
    past.said("둘째 장부", folder=project.resolve())

    assert sorted(past.texts("장부")) == ["둘째 장부", "첫째 장부"]

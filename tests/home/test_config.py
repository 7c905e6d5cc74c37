import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.home.config import load_config, save_setting
from dangbu.home.errors import DangbuError
from dangbu.home.project import project_of

KEYS = st.sampled_from(["a", "b", "키"])
VALUES = st.recursive(
    st.booleans() | st.integers(0, 9) | st.sampled_from(["// no comment", '/* "x" */', ",}", "\\"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)


@pytest.fixture
def config(home):
    (home / ".dangbu").mkdir()
    return home / ".dangbu" / "config.json"


@given(st.dictionaries(KEYS, VALUES), st.lists(KEYS, min_size=1, max_size=3), VALUES)
def test_saving_a_setting_keeps_comments_and_every_other_value(config, settings, keys, value):
    config.write_text(f"// 내 설정\n{json.dumps(settings, indent=2)} /* end */")
    save_setting(".".join(keys), value)
    saved = load_config()

    assert saved.get(".".join(keys)) == value
    assert all(saved.values[key] == settings[key] for key in settings if key != keys[0])
    assert config.read_text().startswith("// 내 설정\n")


def test_a_broken_config_is_refused_untouched(config):
    config.write_text('{\n  "a": "C:\\shop"\n}')
    with pytest.raises(DangbuError, match=r"config\.json:2:.*backslash twice"):
        save_setting("b", 1)
    assert config.read_text() == '{\n  "a": "C:\\shop"\n}'


def test_a_value_of_the_wrong_type_gives_the_default_and_a_warning(config):
    config.write_text('{"memory": {"pinBudget": "lots"}}')
    loaded = load_config()

    assert loaded.integer("memory.pinBudget", 8000) == 8000
    assert "memory.pinBudget must be a whole number" in loaded.warnings[0]


def test_subfolders_and_worktrees_are_one_project(project, tmp_path):
    git = ["git", "-C", project, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", tmp_path / "other"], check=True)
    (project / "src").mkdir()

    assert project_of(str(project / "src")) == project_of(str(tmp_path / "other")) == str(project)
    assert project_of(str(tmp_path)) == str(tmp_path)


def test_a_config_with_a_damaged_byte_is_not_written_back_garbled(dangbu):
    dangbu.state.mkdir()
    path, damaged = dangbu.state / "config.json", "// 한글 ".encode() + b"\xe9\n{}"
    path.write_bytes(damaged)
    assert "save it as UTF-8" in dangbu.error("routing", "on")
    assert path.read_bytes() == damaged

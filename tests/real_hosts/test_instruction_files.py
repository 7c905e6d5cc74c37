"""Whichever files a host sends, its model gets the habit."""

import pytest

pytestmark = pytest.mark.host

HABIT = "Run the linter before each commit"


@pytest.mark.parametrize(
    ("name", "hiding"), [("pi", "AGENTS.override.md"), ("claude", "CLAUDE.local.md"), ("codex", "AGENTS.override.md")]
)
def test_a_habit_arrives_once_from_the_file_or_else_from_the_pin(dangbu, wired, model, name, hiding):
    host = wired(name)
    dangbu("remember", HABIT)
    (dangbu.project / "AGENTS.md").write_text(f"# Rules\n\n- {HABIT}\n")
    host.prompt("hello")
    assert f"- {HABIT}" in model.last.text
    assert f'- "{HABIT}"' not in model.last.text
    (dangbu.project / hiding).write_text("Be brief.")
    host.prompt("hello")
    assert f"- {HABIT}" not in model.last.text
    assert f'- "{HABIT}"' in model.last.text

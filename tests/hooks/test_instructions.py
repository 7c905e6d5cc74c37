"""A habit is left out of the pin only if the host sends that same rule."""

import os
import time

import pytest

from support.hooks import HostSession

HABITS = {"en": "Run the linter before each commit", "ko": "커밋하기 전에 린터를 돌려"}
SAID = [
    "RULE",
    "# Rules\n\n- Be brief.\n- **RULE**.\n- Use tabs.",
    "# CLAUDE.md\n\nThis is a web shop.\n\n## 1. 코딩 규칙\r\n1. RULE\r\n2. Be brief.",
    "## Legacy\n\n```\n# Rules\n```\n\n## Code style\n\n* RULE",
    "- Use tabs,\n  but not in YAML.\n- RULE",
]
NOT_SAID = [
    "<!--\n# Rules\n- RULE\n-->",
    "- Be brief. <!-- old:\n- RULE\n-->",
    "~~~md\n# Rules\n- RULE\n~~~",
    "````\n```\n# Rules\n- RULE\n```\n````",
    "---\n# Rules\n- RULE\n---",
    "<example>\n# Rules\n- RULE\n</example>",
    "    RULE",
    "> RULE",
    "- ~~RULE~~",
    "- [ ] RULE",
    "- RULE?",
    "On release branches: RULE.",
    "- RULE. Skip it for docs.",
    "- RULE\n  - but not in vendor/",
    "- RULE\nunless it is a hotfix",
    "- In vendor/\n  - RULE",
    "- 배포할 때만:\n- RULE",
    "These hold for the old API.\n\n- RULE",
    "- RULE\n\n위 규칙은 더 이상 쓰지 않습니다.",
    "**Frontend**\nRULE",
    "Old rules\n---\n- RULE",
    "## When releasing\n\n- RULE",
    "## 하지 말 것\n\n- RULE",
    "## Backend\n\n### Rules\n\n- RULE",
    "## Rules\n\nFor the mobile app alone.\n\n### Style\n\n- RULE",
]
LINE = "- RULE\n"
# The host, its files, and whether it sends the one that holds the line.
FILES = [
    ("codex", {"AGENTS.md": "- Be brief.\n" * 2700 + LINE}, True),
    ("codex", {"AGENTS.md": "- 짧게 답해.\n" * 2000 + LINE}, False),
    ("codex", {"~/.codex/AGENTS.md": LINE}, True),
    ("codex", {"~/.codex/AGENTS.md": LINE, "~/.codex/AGENTS.override.md": "Hello."}, False),
    ("codex", {"AGENTS.md": LINE, "AGENTS.override.md": ""}, False),
    ("codex", {"AGENTS.md": LINE, "~/.codex/config.toml": "project_doc_max_bytes = 0"}, False),
    ("codex", {"AGENTS.md": LINE, "~/.codex/config.toml": 'trust_level = "untrusted"'}, False),
    ("codex", {"CLAUDE.md": LINE}, False),
    ("claude-code", {"AGENTS.md": LINE}, True),
    ("claude-code", {"AGENTS.md": LINE, "~/.claude/CLAUDE.md": "Hello."}, True),
    ("claude-code", {"AGENTS.md": LINE, "CLAUDE.local.md": "Hello."}, False),
    ("claude-code", {"AGENTS.md": LINE, "../CLAUDE.md": "Hello."}, False),
    ("claude-code", {"AGENTS.md": LINE, "CLAUDE.md": "@AGENTS.md"}, True),
    ("claude-code", {"AGENTS.md": LINE, "CLAUDE.md": "Do not use `@AGENTS.md`.\n```\n@AGENTS.md\n```"}, False),
    ("claude-code", {"CLAUDE.md": LINE, ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'}, False),
]


def write(dangbu, files, habit=HABITS["en"]):
    for name, text in files.items():
        path = dangbu.home / name[2:] if name.startswith("~") else dangbu.project / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.replace("RULE", habit).encode())


def is_pinned(dangbu, host="claude-code"):
    return bool(dangbu.json("explain", "hello", "--host", host)["pin"]["text"])


@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_only_a_whole_rule_that_nothing_limits_counts_as_said(dangbu, habit):
    dangbu("remember", habit)
    pinned = []
    for text in SAID + NOT_SAID:
        write(dangbu, {"CLAUDE.md": text}, habit)
        pinned += [text] * is_pinned(dangbu)
    assert pinned == NOT_SAID


@pytest.mark.parametrize(("host", "files", "is_sent"), FILES, ids=range(len(FILES)))
def test_only_a_file_that_the_host_sends_counts(dangbu, host, files, is_sent):
    dangbu("remember", HABITS["en"])
    write(dangbu, files)
    assert is_pinned(dangbu, host) != is_sent


def test_options_that_differ_in_case_are_different_rules(dangbu):
    dangbu("remember", "never run git branch -D")
    write(dangbu, {"CLAUDE.md": "- Never run `git branch -d`"})
    assert is_pinned(dangbu)


def test_a_context_that_may_lack_the_file_gets_the_habit(dangbu):
    dangbu("remember", HABITS["en"])
    write(dangbu, {"AGENTS.md": LINE, "CLAUDE.md": "@AGENTS.md", "src/a.py": ""})
    session = HostSession(dangbu)
    assert not session.start().quotes
    assert not session.start("compact").quotes
    assert session.fire("SubagentStart", agent_id="a1", agent_type="Explore").quotes
    assert HostSession(dangbu, cwd=dangbu.project / "src").start().quotes
    os.utime(dangbu.project / "AGENTS.md", (time.time() + 5,) * 2)
    assert session.start("compact").quotes

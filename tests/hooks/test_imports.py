"""A hook is a new process each time, and imports are most of its cost. Measure before you add to these lists."""

import subprocess
import sys

import pytest

from support.hooks import HostSession

EVERY_HOOK = """
    home home.errors home.files home.hosts home.locale live live.folder live.health live.pause live.session
    store store.database learning learning.notices hooks hooks.events hooks.handler hosts hosts.hook"""
QUOTING = "home.text language language.quoting store.records store.activity"
NEWS = "store.adopted hooks.adopted store.troubles store.disk"
GUARDING = """
    calls calls.call calls.links guards guards.guard store.enforcement hooks.offences hooks.guarding
    home.text language language.quoting"""
ALLOWED = {
    "SessionStart": f"""
        {QUOTING} home.config home.project home.folders home.choices home.links skills skills.persona hooks.pin
        hooks.instructions {NEWS}""",
    "UserPromptSubmit": f"""
        {QUOTING} home.config transcripts transcripts.speech language.reversals language.secrets language.tokens
        language.vocabulary store.search hooks.prompt {NEWS}""",
    "PreToolUse": GUARDING,
    "PostToolUse": GUARDING,
    "Stop": f"{GUARDING} {NEWS}",
}
# With whatever they import.
STANDARD = "__future__ encodings.utf_16 errno fcntl heapq importlib json os sqlite3 time unicodedata zlib"


def imported(dangbu, code, stdin=""):
    command = [sys.executable, "-X", "importtime", "-c", code]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=dangbu.env, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()[1:]}


@pytest.mark.posix
@pytest.mark.parametrize("event", ALLOWED)
def test_a_hook_imports_only_these_modules(dangbu, event):
    dangbu.configure({"memory": {"pinBudget": 4000}})
    dangbu("remember", "Always use pnpm, never npm.")
    dangbu("forbid", "never force push")
    session = HostSession(dangbu)
    session.start()
    payload = session.payload(
        event, prompt="패키지 설치해줘", tool_name="Bash", tool_input={"command": "ls -la | wc -l"}
    )
    allowed = imported(dangbu, f"import dangbu, {', '.join(STANDARD.split())}")
    allowed |= {f"dangbu.{name}" for name in f"{EVERY_HOOK} {ALLOWED[event]} hosts.claude_code".split()}
    loaded = imported(dangbu, "from dangbu.hosts.hook import run; run(['claude-code'])", payload)
    assert "dangbu.store.database" in loaded
    assert loaded - allowed == set()

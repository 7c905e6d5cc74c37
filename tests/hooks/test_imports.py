"""A hook is a new process each time, and imports are most of its cost. Measure before you add to these lists."""

import subprocess
import sys

import pytest

from support.hooks import HostSession

EVERY_HOOK = """
    home home.errors home.files home.locale home.text home.hosts
    memory memory.health memory.live memory.notices memory.pausing memory.store
    hosts hosts.claude_code hosts.events hosts.handler hosts.hook"""
DELIVERY = "memory.remind memory.relevance language.vocabulary language.tokens "
DELIVERY += "home.config memory.corrections language language.quoting memory.tally hosts.delivery"
SKILL = "skills skills.persona home.choices"
GUARDING = "calls calls.call guards guards.guard memory.enforcement hosts.guarding"
# Each event's modules of ours, and those of the standard library together with whatever they import.
ALLOWED = {
    "SessionStart": (f"{DELIVERY} home.project memory.pin hosts.composer hosts.instructions {SKILL}", "zlib"),
    "UserPromptSubmit": (
        f"""{DELIVERY} transcripts transcripts.speech language language.reversals language.secrets language.tokens
        memory.relevance memory.remind""",
        "re",
    ),
    "PreToolUse": (GUARDING, ""),
    "PostToolUse": (GUARDING, ""),
    "Stop": (f"{GUARDING} hosts.detach", ""),
}
STANDARD = "__future__ json _sqlite3 encodings.utf_16 os time unicodedata"


def imported(dangbu, code, stdin=""):
    command = [sys.executable, "-X", "importtime", "-c", code]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=dangbu.env, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()[1:]}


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
    ours, standard = ALLOWED[event]
    allowed = imported(dangbu, f"import dangbu, {', '.join(f'{STANDARD} {standard}'.split())}")
    allowed |= {f"dangbu.{name}" for name in f"{EVERY_HOOK} {ours}".split()}
    loaded = imported(dangbu, "from dangbu.hosts.hook import run; run(['claude-code'])", payload)
    assert "dangbu.memory.store" in loaded
    assert loaded - allowed == set()

"""The hook entry under atheris: `python fuzz/hook.py [libFuzzer options]`.

Whatever it is given, a hook prints nothing or JSON within the host's cap, and has no failure to log.
"""

import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dangbu"]):
    from dangbu.home.hosts import CODEX
    from dangbu.hooks import guarding, pin, prompt, repin, take_back  # noqa: F401 (Hooks import these on use.)
    from dangbu.hosts.codex import hook as _protocol  # noqa: F401
    from dangbu.hosts.hook import respond
    from dangbu.live import health
    from dangbu.store.changes import forbid, remember
    from dangbu.store.database import open_store

LINES = {
    "never force push": forbid,
    "don't edit migrations/": forbid,
    "run the tests before you commit": remember,
    "pip 말고 uv 써": remember,
    "답은 항상 한국어로 해": remember,
}
SEEDS = [
    {"hook_event_name": "SessionStart", "source": "compact"},
    {"hook_event_name": "SubagentStart", "agent_id": "a"},
    {"hook_event_name": "UserPromptSubmit", "prompt": "<ide_selection>x</ide_selection>pip로 깔아줘 \ud83d sk-1"},
    {"hook_event_name": "UserPromptSubmit", "prompt": "don't remember that"},
    {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "cd a && git push -f $(x)"}},
    {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": "migrations/\u0000\ud83d"}},
    {"hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": "*** Add File: a\n+b"},
    {"hook_event_name": "Stop", "last_assistant_message": "Done.", "stop_hook_active": False},
]


def confined(data):
    """The paths that a payload names are moved into the scratch folder."""
    with suppress(ValueError, RecursionError):
        if isinstance(payload := json.loads(data), dict):
            cwd = os.path.join(os.getcwd(), str(payload.get("cwd", "")).replace("..", "").lstrip("/"))
            return json.dumps(payload | {"cwd": cwd, "transcript_path": "absent.jsonl"}).encode()
    return data.replace(b"cwd", b"").replace(b"transcript_path", b"")


def hook(data):
    printed = respond(CODEX, confined(data))
    context = json.loads(printed or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
    assert len(context.encode()) <= 10_000
    assert health.last_error("codex") is None, Path(health.LOG_FILE).read_text(encoding="utf-8")


if __name__ == "__main__":
    os.environ["HOME"] = tempfile.mkdtemp(prefix="dangbu-fuzz-")
    os.environ["DANGBU_HOME"] = os.environ["HOME"]
    os.chdir(os.environ["HOME"])
    with open_store() as store:
        for words, keep in LINES.items():
            keep(store, words, "")
    os.mkdir("corpus")
    for number, seed in enumerate(SEEDS):
        Path("corpus", str(number)).write_text(json.dumps(seed | {"session_id": "s", "cwd": "shop"}), encoding="utf-8")
    print(f"Failing inputs are saved in {os.getcwd()}")
    atheris.Setup([sys.argv[0], "corpus", "-timeout=10", *sys.argv[1:]], hook)
    atheris.Fuzz()

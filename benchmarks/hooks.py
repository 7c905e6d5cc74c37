"""Each hook against `python -c pass`."""

import json
import subprocess
import sys
from functools import partial

from generated import Writer
from timing import MB, fresh, medians, python, show

from dangbu.hosts.launch import hook_argv

FORBIDDEN = "never force push\ndon't edit migrations/\nuse uv, not pip\nmain에 직접 푸시 금지\nnever run `shred`"


def fire(dangbu, transcript, event, session="s", **fields):
    """With the command that `dangbu install` gives the hosts."""
    payload = {"hook_event_name": event, "session_id": session, "transcript_path": str(transcript), **fields}
    stdin = json.dumps(payload | {"cwd": str(dangbu.project)})
    argv = [*hook_argv(), "claude-code"]
    return subprocess.run(argv, input=stdin, capture_output=True, text=True, env=dangbu.env, check=True).stdout


def with_habits(scratch, count):
    dangbu, writer = fresh(scratch), Writer()
    dangbu("remember", stdin="".join(f"{writer.habit()}\n" for _ in range(count)))
    dangbu("forbid", stdin=FORBIDDEN)
    return dangbu


def time_hooks(dangbu, transcript):
    writer, hook = Writer(), partial(fire, dangbu, transcript)

    def run(command, session="s"):
        return hook("PreToolUse", session, tool_name="Bash", tool_input={"command": command})

    if "deny" not in run("shred -u a") or "always" not in hook("SessionStart", source="startup"):
        sys.exit("the hooks do nothing, so there is nothing to time")
    hook("UserPromptSubmit", "asking", prompt="fix it and push it")
    return medians(
        41,
        floor=lambda _: python("-c", "pass"),
        start=lambda number: hook("SessionStart", f"s{number}", source="startup"),
        prompt=lambda _: hook("UserPromptSubmit", prompt=writer.request()),
        tool=lambda number: run(f"ls -la src/part{number} | wc -l"),
        stopping=lambda number: run(f"cd a && shred -u f{number}"),
        weighing=lambda number: run(f"git push -f origin b{number}", "asking"),
    )


def hooks(scratch):
    usual, absent = with_habits(scratch, 2000), scratch / "absent.jsonl"
    show("hooks, 2,000 habits", time_hooks(usual, absent))
    show("hooks, 20,000 habits", time_hooks(with_habits(scratch, 20_000), absent))
    long = Writer().session(scratch / "long.jsonl", 200 * MB, "claude-code")
    show("hooks, 200 MB transcript", time_hooks(usual, long))

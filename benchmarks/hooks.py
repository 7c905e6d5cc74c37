"""Each hook against `python -c pass`."""

import sys
from functools import partial

from generated import Writer
from timing import MB, fire, fresh, medians, python, show

FORBIDDEN = [
    "never force push",
    "don't edit migrations/",
    "use uv, not pip",
    "main에 직접 푸시 금지",
    "never run `shred`",
]


def time_hooks(dangbu, transcript, habits):
    writer, hook = Writer(), partial(fire, dangbu, transcript)
    dangbu("remember", stdin="".join(f"{writer.habit()}\n" for _ in range(habits)))
    dangbu("forbid", stdin="\n".join(FORBIDDEN))

    def run(command):
        return hook("PreToolUse", tool_name="Bash", tool_input={"command": command})

    if "deny" not in run("shred -u a") or "always" not in hook("SessionStart", source="startup"):
        sys.exit("the hooks do nothing, so there is nothing to time")
    return medians(
        41,
        floor=lambda _: python("-c", "pass"),
        start=lambda number: hook("SessionStart", f"s{number}", source="startup"),
        prompt=lambda _: hook("UserPromptSubmit", prompt=writer.request()),
        tool=lambda number: run(f"ls -la src/part{number} | wc -l"),
        stopping=lambda number: run(f"cd a && shred -u f{number}"),
    )


def hooks(scratch):
    absent, long = scratch / "absent.jsonl", Writer().session(scratch / "long.jsonl", 200 * MB, "claude-code")
    show("hooks, 2,000 habits", time_hooks(fresh(scratch), absent, 2000))
    show("hooks, 20,000 habits", time_hooks(fresh(scratch), absent, 20_000))
    show("hooks, 200 MB transcript", time_hooks(fresh(scratch), long, 2000))

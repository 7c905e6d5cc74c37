"""Every published speed figure, as a ratio of times taken in this run. `make bench ONLY=hooks` runs one part."""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from generated import Writer

from support.command import EXECUTABLE, Dangbu

MB = 10**6
PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
FORBIDDEN = [
    "never force push",
    "don't edit migrations/",
    "use uv, not pip",
    "main에 직접 푸시 금지",
    "never run `shred`",
]


def seconds(job, *args):
    start = time.perf_counter()
    job(*args)
    return time.perf_counter() - start


def medians(rounds, **jobs):
    """Each job takes the number of the round."""
    times = [[seconds(job, number) for job in jobs.values()] for number in range(rounds)]
    return dict(zip(jobs, map(statistics.median, zip(*times, strict=True)), strict=True))


def show(title, times):
    floor = times.pop("floor")
    ratios = ", ".join(f"{name} {value / floor:.2f}x" for name, value in times.items())
    print(f"{title}: {ratios} (floor {floor * 1000:.0f} ms)", flush=True)


def fresh(scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run(["git", "init", "-q", folder / "shop"], check=True)
    return Dangbu(folder, folder / "shop")


def python(*args):
    subprocess.run([sys.executable, *args], check=True, env={})


def fire(dangbu, transcript, event, session="s", **fields):
    payload = {"session_id": session, "transcript_path": str(transcript), "cwd": str(dangbu.project), **fields}
    return dangbu("hook", "claude-code", stdin=json.dumps(payload | {"hook_event_name": event}))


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


def time_reading(dangbu, path):
    return medians(
        5,
        floor=lambda _: python("-c", PARSE_ONLY, path),
        compact=lambda _: dangbu("compact", path),
        recall=lambda _: dangbu("recall", path, "60 passed"),
    )


def compaction(scratch):
    dangbu = fresh(scratch)
    for size in (10, 100):
        show(f"{size} MB session", time_reading(dangbu, Writer().session(scratch / "session.jsonl", size * MB)))
    path = Writer().session(scratch / "session.jsonl", 10 * MB, "claude-code")
    times = medians(
        9,
        floor=lambda _: dangbu("compact", path),
        restore=lambda _: fire(dangbu, path, "SessionStart", source="compact"),
    )
    show("restore hook over compact", times)


def memory(scratch):
    dangbu = fresh(scratch)
    for size in (100, 1000):
        path = Writer().session(scratch / "session.jsonl", size * MB)
        for command in (["compact", path], ["recall", path, "60 passed"]):
            process = subprocess.Popen([EXECUTABLE, *command], env=dangbu.env, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB
            print(f"{command[0]}, {size} MB session: " + (f"failed ({status})" if status else f"peak {peak:.0f} MB"))


def learn(scratch):
    times = {}
    for count in (500, 2000):
        dangbu, writer = fresh(scratch), Writer()
        history = dangbu.home / "history"
        history.mkdir()
        for number in range(count):
            writer.session(history / f"{number:08}.jsonl", MB // 5, "claude-code", dangbu.project)
        times[count] = seconds(dangbu, "learn", history)
    show("learn, 2,000 sessions over 500", {"floor": times[500], "time": times[2000]})
    show("learn, nothing new over the first run", {"floor": times[2000], "time": seconds(dangbu, "learn", history)})


def brain(scratch):
    dangbu, writer = fresh(scratch), Writer()
    for number in range(10_000):
        note = dangbu.home / "notes" / str(number % 50) / f"{number}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"# {writer.name()}\n\n{writer.prose(25)}\n\n{writer.request()}\n", encoding="utf-8")

    def ask(_):
        dangbu("ask", writer.request(), "--brain", dangbu.home / "notes", "--show-prompt")

    show("10,000 notes, a question over the first", {"floor": seconds(ask, 0), **medians(5, question=ask)})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hooks, compaction, memory, learn, brain)}
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))

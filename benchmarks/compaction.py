"""Compaction and recall against parsing the same file with `json`, and the memory that they take."""

import os
import subprocess
import sys

from generated import Writer
from timing import MB, fire, fresh, medians, python, show

from support.command import EXECUTABLE

PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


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

"""`search` against `grep`, and the first indexing against a bare JSON parse, at 180 sessions and at ten times that."""

import os
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing

from generated import Writer
from timing import MB, fresh, medians, python, seconds, show

from support.command import EXECUTABLE

SESSION_SIZE = 555_000
PARSE = """
import glob, json, sys
for path in glob.glob(sys.argv[1] + "/*/*.jsonl"):
    for line in open(path, "rb"):
        json.loads(line)
"""


def search(scratch):
    for sessions in (180, 1800):
        measure(fresh(scratch), sessions)


def measure(dangbu, sessions):
    writer, history = Writer(), dangbu.home / ".claude" / "projects"
    for number in range(sessions):
        path = history / str(number % 20) / f"{uuid.UUID(int=number)}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        writer.session(path, SESSION_SIZE, "claude-code", f"/work/shop{number % 20}")
    dangbu("search", "--help")  # Python compiles its modules here.

    floor, started = seconds(python, "-c", PARSE, history), time.perf_counter()
    command = [EXECUTABLE, "search", "pytest", "--all-projects", "--json"]
    _, status, usage = os.wait4(subprocess.Popen(command, env=dangbu.env, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    show(f"{sessions:,} sessions, over a JSON parse", {"floor": floor, "first_indexing": time.perf_counter() - started})
    with closing(sqlite3.connect(file := dangbu.state / "history.db")) as index:
        (text,) = index.execute("SELECT sum(length(CAST(label || text AS BLOB))) FROM excerpts").fetchone()
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB
    size = file.stat().st_size / text
    print(f"  peak of any one process {peak:.0f} MB; the index is {size:.2f}x its {text / MB:.0f} MB of text")

    words = [writer.name() for _ in range(5)]

    def grep(number):
        subprocess.run(["grep", "-rcF", words[number], history], stdout=subprocess.PIPE, check=True)

    def find(number):
        assert dangbu.json("search", words[number], "--all-projects")["hits"]

    show(f"{sessions:,} sessions, over grep", medians(len(words), floor=grep, search=find))

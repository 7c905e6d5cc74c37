"""Whole processes, timed in turn so that a busy machine slows them alike."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.command import Dangbu

MB = 10**6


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

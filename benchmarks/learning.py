"""How `learn` grows with the history, and what a second run costs."""

from generated import Writer
from timing import MB, fresh, seconds, show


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

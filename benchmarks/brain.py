"""A question to a Local Brain against indexing it."""

from generated import Writer
from timing import fresh, medians, seconds, show


def brain(scratch):
    dangbu, writer = fresh(scratch), Writer()
    for number in range(10_000):
        note = dangbu.home / "notes" / str(number % 50) / f"{number}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"# {writer.name()}\n\n{writer.prose(25)}\n\n{writer.request()}\n", encoding="utf-8")

    def ask(_):
        dangbu("ask", writer.request(), "--brain", dangbu.home / "notes", "--show-prompt")

    show("10,000 notes, a question over the first", {"floor": seconds(ask, 0), **medians(5, question=ask)})

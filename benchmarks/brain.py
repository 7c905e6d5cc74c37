"""A question to a Local Brain against indexing it, which the first question does."""

from generated import Writer
from timing import fresh, medians, seconds, show

NOTES = 10_000


def brain(scratch):
    dangbu, writer = fresh(scratch), Writer()
    vault = dangbu.home / "notes"

    def write(number):
        note = vault / str(number % 50) / f"{number}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"# {writer.name()}\n\n{writer.prose(25)}\n\n{writer.request()}\n", encoding="utf-8")

    def ask(_):
        assert "# [Local Brain Context]" in dangbu("ask", writer.request(), "--brain", vault, "--show-prompt")

    def edit_and_ask(number):
        write(number)
        ask(number)

    def ask_without_notes(_):
        dangbu("ask", writer.request(), "--show-prompt")

    for number in range(NOTES):
        write(number)
    ask_without_notes(0)  # Python compiles its modules here, not in the floor.
    floor = seconds(ask, 0)
    later = medians(5, question=ask, after_an_edit=edit_and_ask, without_notes=ask_without_notes)
    show(f"{NOTES:,} notes, over the first question", {"floor": floor, **later})

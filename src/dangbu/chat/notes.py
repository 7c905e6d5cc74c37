"""The notes of a Markdown folder, and the passages of a note."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from dangbu.skills.persona import split_front_matter

PASSAGE_CHARS = 900
_SUFFIXES = (".md", ".markdown", ".mdx")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.{0,200})")
_FENCES = ("```", "~~~")


@dataclass(frozen=True)
class Section:
    line: int
    heading: str
    text: str


def find_notes(folder: str) -> dict[str, os.stat_result]:
    """Every note by its relative path. Hidden folders (`.obsidian`, `.trash`) and linked ones are left out."""
    notes: dict[str, os.stat_result] = {}
    pending = [""]
    while pending:
        parent = pending.pop()
        for entry in _entries(os.path.join(folder, parent)):
            try:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{parent}{entry.name}/")
                elif entry.name.lower().endswith(_SUFFIXES) and entry.is_file():
                    notes[parent + entry.name] = entry.stat()
            except OSError:
                continue  # Removed since it was listed.
    return notes


def split_note(note: str) -> tuple[str, list[Section]]:
    """The front matter, and the text in passages that end at a heading, or at a paragraph's end where they can."""
    front_matter, body = split_front_matter(note)
    first_line = note.count("\n") - body.count("\n") + 1
    passages = [passage for section in _sections(body, first_line) for passage in _passages(section)]
    # A note of headings or properties alone is still worth finding.
    return front_matter, passages or list(_passages(Section(1, "", note)))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".") and entry.name != "node_modules"]
    except OSError:
        return []


def _sections(body: str, first_line: int) -> Iterator[Section]:
    headings: dict[int, str] = {}
    lines: list[str] = []
    start, fence = first_line, ""
    for number, line in enumerate(body.split("\n"), first_line):
        if (mark := line.lstrip()[:3]) in _FENCES and fence in ("", mark):
            fence = "" if fence else mark
        if fence or not (heading := _HEADING.match(line)):
            lines.append(line)
            continue
        yield Section(start, " › ".join(headings.values()), "\n".join(lines))
        level = len(heading[1])
        headings = {above: title for above, title in headings.items() if above < level} | {level: heading[2].strip()}
        lines, start = [], number + 1
    yield Section(start, " › ".join(headings.values()), "\n".join(lines))


def _passages(section: Section) -> Iterator[Section]:
    text, start, line = section.text, 0, section.line
    while start < len(text):
        end = _passage_end(text, start)
        piece = text[start:end]
        if piece.strip():
            blank_lines = piece[: -len(piece.lstrip())].count("\n")
            yield Section(line + blank_lines, section.heading, piece.strip())
        start, line = end, line + piece.count("\n")


def _passage_end(text: str, start: int) -> int:
    limit = start + PASSAGE_CHARS
    if limit < len(text):
        for gap in ("\n\n", "\n", ". ", " "):
            if (position := text.rfind(gap, start + PASSAGE_CHARS // 3, limit)) > 0:
                return position + len(gap)
    return limit

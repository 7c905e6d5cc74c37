"""A brain: a folder of Markdown notes, split into passages and searched.

Its index is a cache in the state folder, rebuilt when in doubt.
"""

import contextlib
import os
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dangbu import __version__
from dangbu.home.choices import state_name
from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, state_path
from dangbu.home.links import check_links, read_whole
from dangbu.home.locale import tr
from dangbu.home.text import clean, decode
from dangbu.language.secrets import redact
from dangbu.language.tokens import keywords, pairs
from dangbu.skills.persona import split_front_matter
from dangbu.store.fulltext import connect, delete_files, index_text, is_prefix, phrase

LARGEST_NOTE = 5_000_000  # Bytes.
MOST_PASSAGES = 6
_MOST_PER_NOTE = 3
_MOST_KEYWORDS = 48
_CANDIDATES = 60
_LEAST_SCORE = 0.35  # Of the best passage's.
_NOTES_PER_COMMIT = 100

_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (path BLOB PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path BLOB, line INTEGER, heading TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS passages_by_note ON passages (path);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, body, tokenize = 'ascii');
"""
_VERSION = zlib.crc32((__version__ + _SCHEMA).encode()) >> 1  # A new release may tokenize differently.
_SEARCH = """
SELECT path, line, heading, text, title, body, -score FROM (
    SELECT rowid AS id, bm25(words, 3, 1) AS score FROM words WHERE words MATCH ? ORDER BY score LIMIT ?
) JOIN passages USING (id) JOIN words ON words.rowid = id ORDER BY score, path, line
"""

PASSAGE_CHARS = 900
_SUFFIXES = (".md", ".markdown", ".mdx")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.{0,200})")
_FENCES = ("```", "~~~")

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Passage:
    path: str
    name: str  # The path within the brain.
    line: int
    heading: str
    text: str


@dataclass(frozen=True)
class NoteSection:
    line: int
    heading: str
    text: str


class Brain:
    def __init__(self, folder: str) -> None:
        self._named = os.path.expanduser(folder)
        self.folder = os.path.realpath(self._named)
        self.index = state_path("brains", f"{state_name(self.folder)}.db")
        self.warnings: list[str] = []

    def check(self) -> None:
        try:
            check_links(self._named)
        except OSError as error:
            raise DangbuError(f"{self._named}: {error.strerror}") from error
        if not os.path.isdir(self.folder):
            raise DangbuError(
                tr(
                    f"The note folder {self.folder} does not exist. Choose another Local Brain.",
                    f"노트 폴더가 없습니다: {self.folder}. 다른 Local Brain을 고르세요.",
                )
            )

    def search(self, *questions: str, progress: Progress = lambda done, total: None) -> list[Passage]:
        """The passages of the first question that has any, best first. Notes that changed are indexed first."""
        self.check()
        try:
            return self._search(questions, progress)
        except sqlite3.OperationalError as error:
            raise DangbuError(f"{self.index}: {error}") from error
        except sqlite3.DatabaseError:
            self.delete_index()
            return self._search(questions, progress)

    def delete_index(self) -> None:
        delete_files(self.index)

    def _search(self, questions: Sequence[str], progress: Progress) -> list[Passage]:
        with contextlib.closing(self._open()) as index:
            self._update(index, progress)
            for words in filter(None, map(_search_words, questions)):
                if passages := list(self._best(index, words)):
                    return passages[:MOST_PASSAGES]
        return []

    def _open(self) -> sqlite3.Connection:
        make_state_folder("brains")
        index = connect(self.index)
        try:
            if index.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
                drop = "".join(f"DROP TABLE IF EXISTS {table};" for table in ("notes", "passages", "words"))
                index.executescript(f"BEGIN IMMEDIATE; {drop} {_SCHEMA} PRAGMA user_version = {_VERSION}; COMMIT;")
        except sqlite3.Error:
            index.close()
            raise
        return index

    def _update(self, index: sqlite3.Connection, progress: Progress) -> None:
        """Commits as it goes, so that an interrupted first indexing is taken up where it stopped."""
        known = dict(index.execute("SELECT path, stamp FROM notes"))
        # Paths are bytes: a name in another encoding is not valid text.
        found = {
            os.fsencode(path): f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
            for path, stat in find_notes(self.folder).items()
        }
        if not found:
            self.warnings.append(tr(f"{self.folder} has no Markdown notes.", f"{self.folder}: 노트(.md)가 없습니다."))
        changed = sorted(path for path in known.keys() | found.keys() if known.get(path) != found.get(path))
        for start in range(0, len(changed), _NOTES_PER_COMMIT):
            progress(start, len(changed))
            with index:
                for path in changed[start : start + _NOTES_PER_COMMIT]:
                    index.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE path = ?)", (path,))
                    index.execute("DELETE FROM passages WHERE path = ?", (path,))
                    index.execute("DELETE FROM notes WHERE path = ?", (path,))
                    if path in found:
                        index.execute("INSERT INTO notes VALUES (?, ?)", (path, found[path]))
                        self._add(index, path)
        if changed:
            progress(len(changed), len(changed))

    def _add(self, index: sqlite3.Connection, path: bytes) -> None:
        name = os.fsdecode(path)
        front_matter, sections = split_note(redact(self._read(name)))
        note_title = index_text(f"{os.path.splitext(name)[0]} {front_matter[:500]}")
        for section in sections:
            row = (path, section.line, section.heading, section.text)
            added = index.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", row)
            words = (added.lastrowid, f"{note_title} {index_text(section.heading)}", index_text(section.text))
            index.execute("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", words)

    def _read(self, name: str) -> str:
        path = os.path.join(self.folder, name)
        try:
            # The folder may be a stranger's, and what is found in it is sent to a model.
            if Path(path).resolve().is_relative_to(self.folder):
                return decode(read_whole(path, LARGEST_NOTE), path)
            problem = tr("it links outside the folder", "폴더 밖을 가리키는 링크입니다")
        except OSError as error:
            problem = str(error.strerror)
        self.warnings.append(clean(tr(f"Skipped {name}: {problem}", f"{name} 노트를 건너뛰었습니다: {problem}")))
        return ""

    def _best(self, index: sqlite3.Connection, words: list[str]) -> Iterator[Passage]:
        terms = dict.fromkeys(token for word in words for token in pairs(word))
        query = " OR ".join(phrase([token]) for token in terms)
        best, names = 0.0, []
        for path, line, heading, text, title, body, score in index.execute(_SEARCH, (query, _CANDIDATES)):
            name = os.fsdecode(path)
            # One stray word in common with a long question is chance, unless the note is named for it.
            shared = _count_shared(words, body) + 2 * _count_shared(words, title)
            if shared < (1 if len(words) <= 3 else 2) or score < best * _LEAST_SCORE:
                continue
            best = best or score
            names.append(name)
            if names.count(name) <= _MOST_PER_NOTE:
                yield Passage(os.path.join(self.folder, name), clean(name), line, heading, text)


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


def split_note(note: str) -> tuple[str, list[NoteSection]]:
    """The front matter, and the text in passages that end at a heading, or at a paragraph's end where they can."""
    front_matter, body = split_front_matter(note)
    first_line = note.count("\n") - body.count("\n") + 1
    passages = [passage for section in _sections(body, first_line) for passage in _passages(section)]
    # A note of headings or properties alone is still worth finding.
    return front_matter, passages or list(_passages(NoteSection(1, "", note)))


def _search_words(question: str) -> list[str]:
    """What is asked about a long paste stands at its start or end."""
    words, half = list(dict.fromkeys(keywords(question))), _MOST_KEYWORDS // 2
    return words if len(words) <= _MOST_KEYWORDS else words[:half] + words[-half:]


def _count_shared(words: list[str], indexed: str) -> int:
    """A Korean word counts by its first pair, which is its stem, or by most of its pairs; not by its ending."""
    padded = f" {indexed} "
    found = ([(f" {pair}" if is_prefix(pair) else f" {pair} ") in padded for pair in pairs(word)] for word in words)
    return sum(hits[0] or 2 * sum(hits) > len(hits) for hits in found)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".") and entry.name != "node_modules"]
    except OSError:
        return []


def _sections(body: str, first_line: int) -> Iterator[NoteSection]:
    headings: dict[int, str] = {}
    lines: list[str] = []
    start, fence = first_line, ""
    for number, line in enumerate(body.split("\n"), first_line):
        if (mark := line.lstrip()[:3]) in _FENCES and fence in ("", mark):
            fence = "" if fence else mark
        if fence or not (heading := _HEADING.match(line)):
            lines.append(line)
            continue
        yield NoteSection(start, " › ".join(headings.values()), "\n".join(lines))
        level = len(heading[1])
        headings = {above: title for above, title in headings.items() if above < level} | {level: heading[2].strip()}
        lines, start = [], number + 1
    yield NoteSection(start, " › ".join(headings.values()), "\n".join(lines))


def _passages(section: NoteSection) -> Iterator[NoteSection]:
    text, start, line = section.text, 0, section.line
    while start < len(text):
        end = _passage_end(text, start)
        piece = text[start:end]
        if piece.strip():
            blank_lines = piece[: -len(piece.lstrip())].count("\n")
            yield NoteSection(line + blank_lines, section.heading, piece.strip())
        start, line = end, line + piece.count("\n")


def _passage_end(text: str, start: int) -> int:
    limit = start + PASSAGE_CHARS
    if limit < len(text):
        for gap in ("\n\n", "\n", ". ", " "):
            if (position := text.rfind(gap, start + PASSAGE_CHARS // 3, limit)) > 0:
                return position + len(gap)
    return limit

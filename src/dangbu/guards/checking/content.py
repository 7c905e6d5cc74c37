"""Whether a change adds forbidden text. What was there before is no offence."""

from __future__ import annotations

import os
import re

from dangbu.guards.checking.globs import covered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import Change
    from dangbu.guards.checking.globs import Place
    from dangbu.guards.guard import Guard

_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc")
_HASH_COMMENTS = (".py", ".pyi", ".rb", ".sh", ".yml", ".yaml", ".toml", ".tf", ".r", ".ex", ".exs", ".ps1", "file")
_MARKUP = (".html", ".vue", ".svelte", ".xml", ".yml", ".yaml", ".json", ".toml", ".sh", ".ipynb")  # Code in quotes.
_STRING = (
    r"(?P<triple>\"{3}|'{3})(?s:.*?)(?:(?P=triple)|\Z)"
    r"|\"(?:[^\"\\\n]|\\.)*+\"?"
    r"|(?<![\w&<])'(?:[^'\\\n]|\\.){0,200}+'"  # Not an apostrophe, nor one of Rust's lifetimes.
)
_LARGEST_FILE = 2_000_000


def added_offence(guard: Guard, change: Change, place: Place) -> str | None:
    """The forbidden text that the change brings in, if it brings in more of it than it takes out."""
    if len(change.added) > _LARGEST_FILE or not _is_judged(guard, change.path, place):
        return None
    if not any(re.search(pattern, change.added, re.MULTILINE) for pattern in guard.patterns):
        return None  # No need to tell code from comments and strings.
    added = _found(guard, change.added, change.path)
    if not added:
        return None
    before = _on_disk(place.full(change.path)) if change.action == "write" else change.removed
    return added[0] if len(added) > len(_found(guard, before, change.path)) else None


def _is_judged(guard: Guard, path: str, place: Place) -> bool:
    if covered(guard.unless, path, place) or (guard.scope and not covered(guard.scope, path, place)):
        return False
    return guard.part == "text" or not path.lower().endswith(_PROSE)


def _found(guard: Guard, text: str, path: str) -> list[str]:
    if guard.part != "text":
        text = _part_of(text, guard.part, path.lower())
    matches = (match for pattern in guard.patterns for match in re.finditer(pattern, text, re.MULTILINE))
    return [match[0].strip() for match in matches]


def _part_of(text: str, part: str, path: str) -> str:
    """`source` is all of it, `statements` and `imports` lack the comments, and `code` lacks the strings too."""
    if part == "source":
        return text
    if path.endswith(_HASH_COMMENTS):
        comment = r"(?<!\S)#.*"
    else:
        comment = r"--.*" if path.endswith((".sql", ".lua")) else r"(?<!:)//.*|/\*(?s:.*?)(?:\*/|\Z)|^ *\* .*"
    pieces = re.compile(f"(?P<comment>{comment})|{_STRING}", re.MULTILINE)
    if part == "comments":
        return "\n".join(piece[0] for piece in pieces.finditer(text) if piece["comment"] or piece["triple"])
    keeps_strings = part in ("statements", "imports") or path.endswith(_MARKUP)
    return pieces.sub(lambda piece: "" if piece["comment"] else piece[0] if keeps_strings else '""', text)


def _on_disk(path: str) -> str:
    from dangbu.home.files import read_text

    try:
        return read_text(path) if os.path.isfile(path) and os.path.getsize(path) < _LARGEST_FILE else ""
    except (OSError, ValueError):
        return ""

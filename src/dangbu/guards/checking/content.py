"""Whether a change adds forbidden text. What was there before is no offence."""

from __future__ import annotations

import os
import re

from dangbu.calls.command import LARGEST_FILE
from dangbu.guards.globs import covered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import Change
    from dangbu.guards.globs import Place
    from dangbu.guards.guard import Guard

_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc")
_HASH_COMMENTS = (".py", ".pyi", ".rb", ".sh", ".yml", ".yaml", ".toml", ".tf", ".r", ".ex", ".exs", ".ps1", "file")
# In these, code stands in quotes.
_MARKUP = (".html", ".vue", ".svelte", ".xml", ".yml", ".yaml", ".json", ".toml", ".sh", ".ipynb", ".csproj")
_MANIFESTS = tuple(
    "package.json pyproject.toml requirements.txt cargo.toml go.mod gemfile pom.xml .gradle .gradle.kts pubspec.yaml "
    "composer.json .csproj packages.props mix.exs podfile package.swift .versions.toml build.sbt conanfile.txt "
    "vcpkg.json cmakelists.txt environment.yml .gemspec".split()
)
_STRING = (
    r"(?P<triple>\"{3}|'{3})(?s:.*?)(?:(?P=triple)|\Z)"
    r"|\"(?:[^\"\\\n]|\\.)*+\"?"
    r"|(?<![\w&<])'(?:[^'\\\n]|\\.){0,200}+'"  # Not an apostrophe, nor one of Rust's lifetimes.
)


def added_offence(guard: Guard, change: Change, place: Place) -> str | None:
    """The forbidden text that the change brings in, if it brings in more of it than it takes out."""
    if len(change.added) > LARGEST_FILE or not _is_judged(guard, change.path, place):
        return None
    added = _found(guard, change.added, change.path)
    if not added:
        return None
    before = _on_disk(place.full(change.path)) if change.action == "write" else change.removed
    return added[0] if len(added) > len(_found(guard, before, change.path)) else None


def _is_judged(guard: Guard, path: str, place: Place) -> bool:
    if covered(guard.unless, path, place) or (guard.scope and not covered(guard.scope, path, place)):
        return False
    is_code = not path.lower().endswith(_PROSE) or path.lower().endswith(_MANIFESTS)
    return is_code or guard.part == "text" or any(glob.endswith((*_PROSE, "README*")) for glob in guard.scope)


def _found(guard: Guard, text: str, path: str) -> list[str]:
    patterns = guard.patterns
    if guard.part == "imports" and path.lower().endswith(_MANIFESTS):
        patterns = [
            rf"""(?i)(?:^[ \t]*|['"/:>.(]){re.escape(guard.label)}(?=['"<>:=~,\[]|\.git|\.[A-Z]\w+"| [=vR\d]|$)"""
        ]
    if not any(re.search(pattern, text, re.MULTILINE) for pattern in patterns):
        return []  # No need to tell code from comments and strings.
    if "tests/" in guard.unless:
        text = text.partition("#[cfg(test)]")[0]  # Rust keeps its tests in the file that they test.
    text = _part_of(text, guard.part, path.lower())
    return [match[0].strip() for pattern in patterns for match in re.finditer(pattern, text, re.MULTILINE)]


def _part_of(text: str, part: str, path: str) -> str:
    """`statements` and `imports` lack the comments, and `code` and `calls` the strings too. `source` lacks nothing."""
    if part in ("text", "source"):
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
        return read_text(path) if os.path.isfile(path) and os.path.getsize(path) < LARGEST_FILE else ""
    except (OSError, ValueError):
        return ""

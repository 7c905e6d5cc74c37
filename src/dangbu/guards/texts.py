"""Whether what the agent writes offends a guard: text added to a file, a commit message, or an answer.

A guard with no label has patterns that a person or a model wrote. They stop nothing past a time limit.
"""

from __future__ import annotations

import os
import re

from dangbu.calls.command import LARGEST_FILE
from dangbu.calls.git import message_of
from dangbu.calls.paths import inside
from dangbu.calls.shell import commands_of
from dangbu.guards.globs import covered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dangbu.calls.call import Change, ToolCall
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

_NOT_PROSE = r"(?s:```.*?(?:```|\Z))|`[^`\n]*`|https?://\S+|(?m:^>.*)"
_QUOTATION = r"\"[^\"\n]{1,80}\"|“[^”\n]{1,80}”"
_FEWEST_WORDS = 6  # Of a shorter answer, such as "OK" or a file's name, the language says nothing.


def offence_in(answer: str, guard: Guard) -> str | None:
    """The words of the answer that break the guard."""
    if guard.kind != "answer":
        return None
    prose = re.sub(_NOT_PROSE, " ", answer)
    if guard.part in ("language", "only"):  # The language that is unwanted, or the only one that is wanted.
        offends = (language := _language_of(prose)) and (language in guard.patterns) != (guard.part == "only")
        return " ".join(prose.split()[:_FEWEST_WORDS]) if offends else None
    return next(iter(_found(guard, re.sub(_QUOTATION, " ", prose), by_line=False) or ()), None)


def added_offence(guard: Guard, change: Change, place: Place) -> str | None:
    """The forbidden text that the change brings in, if it brings in more of it than it takes out."""
    if len(change.added) > LARGEST_FILE or not _is_judged(guard, change.path, place):
        return None
    if guard.part == "path":
        full = place.full(change.path)
        path = inside(full, place.checkout) if change.action == "write" and not os.path.exists(full) else None
        return path if path and _found(guard, path) else None
    if not (added := _forbidden_in(guard, change.added, change.path)):
        return None
    before = _on_disk(place.full(change.path)) if change.action == "write" else change.removed
    taken_out = _forbidden_in(guard, before, change.path)
    return added[0].strip() or change.path if taken_out is not None and len(added) > len(taken_out) else None


def _is_judged(guard: Guard, path: str, place: Place) -> bool:
    if covered(guard.unless, path, place) or (guard.scope and not covered(guard.scope, path, place)):
        return False
    is_code = not path.lower().endswith(_PROSE) or path.lower().endswith(_MANIFESTS)
    return is_code or guard.part in ("text", "path") or any(glob.endswith((*_PROSE, "README*")) for glob in guard.scope)


def _forbidden_in(guard: Guard, text: str, path: str) -> list[str] | None:
    if guard.part == "imports" and guard.label and path.lower().endswith(_MANIFESTS):
        name = rf"""(?im)(?:^[ \t]*|['"/:>.(]){re.escape(guard.label)}(?=['"<>:=~,\[]|\.git|\.[A-Z]\w+"| [=vR\d]|$)"""
        return re.findall(name, _part_of(text, guard.part, path.lower()))
    if guard.label and not _found(guard, text):
        return []  # No need to tell code from comments and strings.
    if "tests/" in guard.unless:
        text = text.partition("#[cfg(test)]")[0]  # Rust keeps its tests in the file that they test.
    return _found(guard, _part_of(text, guard.part, path.lower())) if text else []


def _found(guard: Guard, text: str, *, by_line: bool = True) -> list[str] | None:
    """Every match, or None if time ran out."""
    if guard.label:
        return [it[0] for pattern in guard.patterns for it in re.finditer(pattern, text, re.MULTILINE * by_line)]
    from dangbu.language.user_patterns import check_matches

    found: list[str] = []
    for pattern in guard.patterns:
        if (matches := check_matches(pattern, text, by_line=by_line)) is None:
            return None
        found += matches
    return found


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
    from dangbu.home.links import read_whole

    try:  # As the agent's own tools read it.
        return read_whole(path, LARGEST_FILE).decode(errors="replace").replace("\r\n", "\n")
    except (OSError, ValueError):
        return ""


def in_messages(call: ToolCall, guard: Guard) -> Iterator[str]:
    commands, judged = commands_of(call), guard.scope or (["commit"] if guard.part else ["commit", "pr"])
    for command in commands:
        parts = message_of(command, commands, judged)
        message = "\n\n".join(filter(None, parts))
        if message and (found := _found(guard, message, by_line=False)) is not None:
            opening = message.partition("\n")[0]
            if guard.part != "required":
                yield from (one.strip() or opening for one in found)
            elif parts[0] and not found:  # Without its title, the form of a message cannot be told.
                yield opening


def _language_of(prose: str) -> str | None:
    korean = len(re.findall(r"[가-힣]+", prose))
    english = len(re.findall(r"(?<!\S)[A-Za-z][a-z']*(?=[\s,.!?:]|$)", prose))
    # Japanese and Chinese put no space between words, so every two letters of another script count as one.
    other = len(re.findall(r"[^\W\d_\x00-\u024f가-힣ㄱ-ㅣ]{1,2}", prose))
    if (words := korean + english + other) < _FEWEST_WORDS:
        return None
    if korean > 0.1 * words:
        return "ko" if korean > 0.4 * words else None
    return "other" if other > 0.7 * words else "en" if english > other else None

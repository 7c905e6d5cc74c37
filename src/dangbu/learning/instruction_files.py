"""A project's instruction files: which there are, what each governs, and the lines that they hold.

They come with a repository, so nothing in them is trusted. A file is named by its path from the top of the checkout.
"""

import os
import posixpath
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from dangbu.home.errors import DangbuError
from dangbu.home.files import read_text
from dangbu.home.links import check_links
from dangbu.home.locale import tr
from dangbu.home.project import is_inside, project_name
from dangbu.language.outline import Outline, outline_of
from dangbu.store.adopted import files_left_alone, seen_lines, stamp_of, watch_files, watched_files
from dangbu.store.database import Store
from dangbu.store.quotes import short_hash

# Each governs the folder that it is in. Of two that hold the same line, the first is cited.
NAMES = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".cursorrules")
_RULES_FOLDERS = (".claude/rules", ".cursor/rules")
_LARGEST_FILE = 250_000
_MOST_LINES = 5000
_MOST_BYTES = 2_000_000  # Of all files together, as a hook reads them again when one has changed.
_MOST_FILES = 500
_DEEPEST_IMPORT = 5
_MOST_FOLDERS_WALKED = 5000
_MOST_GLOBS = 100
_TEXT = (".md", ".mdc", ".markdown", ".txt", ".cursorrules")
_VENDORED = frozenset("node_modules vendor vendored third_party third-party site-packages venv Pods".split())
_NAMED = re.compile(rf"(?i)(.*?/)??(?:{'|'.join(map(re.escape, NAMES))})")
_RULES = re.compile(r"(.*/)?\.(claude|cursor)/rules/.+\.mdc?")
_IMPORT = re.compile(r"`[^`]*`|(?<![^\s*(])@((?:\\ |[^\s`])+?\.(?:md|mdc|markdown|txt))(?![A-Za-z0-9/])")


@dataclass(frozen=True, slots=True)
class InstructionLine:
    """A statement of an instruction file. Its `key` lasts for as long as it says the same of the same files."""

    key: str
    file: str
    number: int
    text: str
    leads: tuple[str, ...]
    within: tuple[str, ...]  # Globs. With none, it governs the whole project.


@dataclass(slots=True)
class Instructions:
    lines: dict[str, InstructionLine] = field(default_factory=dict)  # By key, in the order of the files.
    files: list[str] = field(default_factory=list)  # Those that were read, imported ones too.
    skipped: dict[str, str] = field(default_factory=dict)  # Why each was not.
    stamps: dict[str, str] = field(default_factory=dict)  # Of every path that a change would come from.


def find_files(top: str) -> list[str]:
    """The outermost first. Those at the top count even if git ignores them, as it usually does CLAUDE.local.md."""
    found = {name for name in NAMES if os.path.lexists(os.path.join(top, name))}
    found.update(path for rules in _RULES_FOLDERS for path in _walk(top, rules))
    found.update(path for path in _project_files(top) if _VENDORED.isdisjoint(path.split("/")))
    wanted = (path for path in found if _NAMED.fullmatch(path) or _RULES.fullmatch(path))
    overridden = {path.replace("AGENTS.override.md", "AGENTS.md") for path in found if path.endswith(NAMES[0])}
    return _in_order(path for path in wanted if path not in overridden and os.path.lexists(os.path.join(top, path)))


def folders_left_out(top: str) -> dict[str, str]:
    """The folders of rules that a link puts outside the project, each with that reason."""
    found = []
    for rules in (os.path.join(top, rules) for rules in _RULES_FOLDERS):
        found += [rules, *(os.path.join(folder, one) for folder, inner, _ in _folders(top, rules) for one in inner)]
    outside = (path for path in found if os.path.isdir(path) and not is_inside(os.path.realpath(path), top))
    return {_name_in(top, path): _outside() for path in outside}


def _in_order(files: Iterable[str]) -> list[str]:
    return sorted(set(files), key=lambda path: (_folder_of(path), NAMES.index(path) if path in NAMES else 9, path))


def named_file(path: str, top: str, *, may_be_new: bool = False) -> str:
    """A path that the user typed."""
    full = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    if not (os.path.lexists(full) or (may_be_new and os.path.isdir(os.path.dirname(full)))):
        raise DangbuError(tr(f"{path}: no such file.", f"{path}: 그런 파일이 없습니다."))
    if refusal := refusal_of(full, top):
        raise DangbuError(f"{path}: {refusal}")
    return _name_in(top, full)


def refusal_of(path: str, top: str) -> str:
    """Why the file at a full path is not read or written; empty if it is."""
    if not is_inside(real := os.path.realpath(path), top):
        return _outside()
    try:
        check_links(path, project_name(top))
    except OSError as error:
        return str(error.strerror)
    if re.search("[\udc80-\udcff]", os.path.relpath(real, top)):
        return tr("its name is not UTF-8, so rename it", "파일 이름이 UTF-8이 아니니 이름을 바꾸세요")
    is_there = os.path.lexists(path)
    if not real.lower().endswith(_TEXT) or (is_there and not os.path.isfile(real)):
        return tr("it is no Markdown or text file", "마크다운이나 텍스트 파일이 아닙니다")
    if is_there and os.path.getsize(real) > _LARGEST_FILE:
        return tr(f"it is over {_LARGEST_FILE // 1000} kB", f"{_LARGEST_FILE // 1000}kB가 넘습니다")
    return ""


def read_files(top: str, files: Iterable[str]) -> Instructions:
    """These files, as far as they exist, with what they import."""
    reader = _Reader(top)
    for file in _in_order(files):
        reader.read(file, (), 0)
    return reader.found


def current_lines(store: Store, project: str, top: str) -> dict[str, InstructionLine]:
    """By key, all that the project's files hold now."""
    return read_files(top, find_files(top) + watched_files(store, project)).lines


def unseen_files(store: Store, project: str, lines: Mapping[str, InstructionLine]) -> list[str]:
    """Those with a line that the user has yet to see in `adopt`."""
    seen = seen_lines(store, project)
    return list(dict.fromkeys(line.file for key, line in lines.items() if key not in seen))


def watch_new_files(store: Store, project: str, top: str) -> None:
    """So that the next hook announces their lines. Finding them may take long, which is why no hook does it."""
    known = {*watched_files(store, project), *files_left_alone(store, project)}
    if new := set(find_files(top)) - known:
        watch_files(store, project, new)


def lines_in(outline: Outline, file: str, within: tuple[str, ...]) -> Iterator[InstructionLine]:
    """A file's title is no part of the keys in its sections, as a copy or a renamed file has another."""
    headings = outline.headings
    title, sections = (headings[0][2], headings[1][0]) if len(headings) > 1 and headings[0][1] == 1 else ("", 0)
    for one in outline.statements:
        leads = one.leads[1:] if one.line >= sections and one.leads[:1] == (title,) else one.leads
        key = short_hash("adopted", *within, "", *("".join(text.split()) for text in (*leads, one.text)))
        yield InstructionLine(key, file, one.line, one.text, one.leads, within)


class _Reader:
    def __init__(self, top: str) -> None:
        self.found = Instructions()
        self._top = top
        self._done: set[tuple[str, tuple[str, ...]]] = set()
        self._room = _MOST_BYTES

    def read(self, file: str, inherited: tuple[str, ...], depth: int) -> None:
        """An imported file governs what its importer does, unless it has a folder or globs of its own."""
        path = os.path.join(self._top, file)
        self.found.stamps.setdefault(file, stamp_of(path))
        if not os.path.lexists(path) or (file, inherited) in self._done:
            return
        self._done.add((file, inherited))
        try:
            outline = self._outline(path)
            within = _scope_of(file, outline.front_matter) or inherited
        except (DangbuError, OSError) as error:
            self.found.skipped[file] = getattr(error, "strerror", None) or str(error)
            return
        self.found.files += [file] * (file not in self.found.files)
        for line in lines_in(outline, file, within):
            self.found.lines.setdefault(line.key, line)
        if depth < _DEEPEST_IMPORT:
            for imported in self._imports(file, outline):
                self.read(imported, within, depth + 1)

    def _outline(self, path: str) -> Outline:
        if refusal := refusal_of(path, self._top):
            raise DangbuError(refusal)
        self._room -= os.path.getsize(path)
        if self._room < 0 or len(self._done) > _MOST_FILES:
            raise DangbuError(tr("the files before it are as much as is read", "앞선 파일만으로 읽기 한도가 찼습니다"))
        if (text := read_text(path)).count("\n") > _MOST_LINES:
            raise DangbuError(tr(f"it has over {_MOST_LINES:,} lines", f"{_MOST_LINES:,}줄이 넘습니다"))
        return outline_of(text)

    def _imports(self, file: str, outline: Outline) -> Iterator[str]:
        names = (name for one in outline.statements for name in _IMPORT.findall(one.text[:2000]) if name)
        for name in islice(dict.fromkeys(names), _MOST_FILES):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(file), name.replace("\\ ", " ")))
            if name.startswith("~") or "\0" in name or not is_inside(os.path.join(self._top, path), self._top):
                self.found.skipped[name] = _outside()
            else:
                yield path


# What a file governs.


def _scope_of(file: str, front_matter: str) -> tuple[str, ...]:
    folder, rules = _folder_of(file), _RULES.fullmatch(file)
    whole = (folder,) if folder else ()
    if not rules:
        return whole
    fields = _fields(front_matter)
    if fields.get("alwaysApply") == "true":
        return whole
    listed = fields.get("paths") or fields.get("globs") or []
    joined = ",".join(map(str, listed)) if isinstance(listed, list) else str(listed)
    globs = [glob.strip() for glob in re.findall(r"(?:\{[^{}]{0,200}\}|[^,])+", joined) if glob.strip()]
    if any(glob.startswith("!") for glob in globs) or len(globs) > _MOST_GLOBS:
        raise DangbuError(tr("its globs are negated, or too many", "glob에 부정이 있거나 너무 많습니다"))
    if not globs and rules[2] == "cursor":
        raise DangbuError(tr("it is attached only on request", "요청할 때만 붙는 규칙입니다"))
    if not globs or {"*", "**", "**/*"} & set(globs):
        return whole
    # Unlike a file's own folder, a glob is no place from which the rules name paths, so none ends in a slash.
    globs = [re.sub(r"/$", "/**", re.sub(r"^\.?/", "", glob)) for glob in globs]
    return tuple(sorted({f"{folder}**/{glob}" if folder and "/" not in glob else folder + glob for glob in globs}))


def _folder_of(file: str) -> str:
    """With a closing slash. A file of any other name, such as docs/style.md, governs the whole project."""
    found = _RULES.fullmatch(file) or _NAMED.fullmatch(file)
    return (found and found[1]) or ""


def _fields(front_matter: str) -> dict[str, object]:
    import yaml

    # Cursor writes globs bare, though YAML takes `*.ts` for an alias. Its descriptions are no YAML either.
    entries = re.findall(r"(?m)^(?:paths|globs|alwaysApply):.*(?:\n(?:[ \t-].*)?$)*", front_matter)
    quoted = re.sub(r"(?m)^(\w+: *| *- +)([*{!][^'\n]*)$", r"\1'\2'", "\n".join(entries))
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(fields := yaml.load(quoted, yaml.BaseLoader) or {}, dict) and "&" not in quoted:
            return fields
    raise DangbuError(tr("its front matter cannot be read", "머리말(front matter)을 읽을 수 없습니다"))


# Which files there are.


def _project_files(top: str) -> Iterable[str]:
    """As git lists them, so without what it ignores. A repository's settings must not make git run a program."""
    names = ("AGENTS*.md", "CLAUDE*.md", ".cursorrules", ".claude/rules/**", ".cursor/rules/**")
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    if os.path.exists(os.path.join(top, ".git")):
        with suppress(OSError, subprocess.SubprocessError):
            command += [f":(glob)**/{name}" for name in names]
            listed = subprocess.run(command, cwd=top, capture_output=True, check=True, timeout=20).stdout
            return listed.decode(errors="replace").split("\0")
    return () if is_inside(os.path.realpath(os.path.expanduser("~")), top) else _walk(top, "")  # A home is no project.


def _walk(top: str, start: str) -> Iterator[str]:
    for folder, _, names in _folders(top, os.path.join(top, start)):
        for name in (name for name in names if name.endswith(_TEXT) and name.isprintable()):
            yield _name_in(top, os.path.join(folder, name))


def _folders(top: str, start: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """As `os.walk` gives them. In a folder of rules a link is followed, as by the hosts, but not out of the project."""
    if not is_inside(os.path.realpath(start), top):
        return
    follows, seen = start.endswith(_RULES_FOLDERS), {os.path.realpath(start)}
    for folder, inner, names in islice(os.walk(start, followlinks=follows), _MOST_FOLDERS_WALKED):
        shown = sorted(
            one for one in inner if (one[0] != "." or one in (".claude", ".cursor")) and one not in _VENDORED
        )
        yield folder, shown, names
        inner.clear()
        for one in shown:
            real = os.path.realpath(os.path.join(folder, one))
            if real not in seen and is_inside(real, top) and not os.path.exists(os.path.join(real, ".git")):
                inner.append(one)
                seen.update([real] * follows)


def _name_in(top: str, path: str) -> str:
    return os.path.relpath(path, top).replace(os.sep, "/")


def _outside() -> str:
    return tr("it is outside this project", "이 프로젝트 밖에 있습니다")

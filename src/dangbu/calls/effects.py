"""The files that a call reads, writes and deletes, as far as its own text tells."""

from __future__ import annotations

import re
from itertools import islice

from dangbu.calls.call import Change, files_among, patch_changes
from dangbu.calls.command import LONGEST_PATH, MOST_PATHS, braces
from dangbu.calls.git import checked_out_paths
from dangbu.calls.paths import resolve, with_tilde
from dangbu.calls.runners import found_by
from dangbu.calls.shell import commands_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dangbu.calls.call import Action, ToolCall
    from dangbu.calls.command import Command

# Programs that show their operands, and those of their options that take a value.
_VIEWERS = {
    **dict.fromkeys("cat bat less more nl tac base64 uniq diff source . nano".split(), ""),
    **dict.fromkeys(("head", "tail"), "-n -c"),
    **dict.fromkeys(("vim", "vi", "xxd", "column"), "-c"),
    **dict.fromkeys(("strings", "hexdump"), "-n"),
    "od": "-t",
    "sort": "-k -t -o",
    "cut": "-c -d -f",
}
_SEARCHERS = "grep egrep fgrep rg ag sed awk jq yq"  # Their first operand is a pattern or a program.
_GLOB_OPTIONS = {"grep": "--include", "egrep": "--include", "rg": "-g --glob --iglob"}
_EXCLUDE_OPTIONS = ("--exclude", "--exclude-dir", "--extend-exclude", "--ignore-path", "--ignore-pattern")
_VALUED_IN_A_SEARCH = (
    "-e -f -n -c -A -B -C -m -g -t -T -d -F -v -k -s --include --glob --iglob --regexp --expression --file --arg "
    "--type --type-not --max-count --max-depth --context --after-context --before-context"
)
_INTERPRETERS = ("python", "node", "bun", "ruby")
_FORMATTERS = "black isort rustfmt ktlint swiftformat"  # They rewrite their operands unless told only to check.
_REWRITING_OPTIONS = ("--write", "--fix", "--in-place", "--inplace", "--autocorrect")
_NAMES_ONLY = ("--stat", "--numstat", "--name-only", "--name-status", "--quiet")  # With these git shows no content.
_ON_ANOTHER_MACHINE = r"[\w.@-]{2,}:(?:[/~]|$)"  # `box:/srv`. One letter is a drive.
_NOT_FILES = ("$null", "nul", "-", "")

_LITERAL = r"""(?:['"](?P<path>[^'"\n]{1,300})['"]|(?P<name>\w{1,40}))"""
_SCRIPTED = (
    ("edit", rf"""\bopen\({_LITERAL}, ?(?:mode=)?['"][wa]"""),
    ("edit", rf"(?:\bPath\(|\b){_LITERAL}\)?\.write_(?:text|bytes)\("),
    ("edit", rf"(?:(?:write|append)File(?:Sync)?|File\.write)\({_LITERAL}"),
    ("delete", rf"\b(?:os\.remove|os\.unlink|rmtree|rmSync|unlinkSync)\({_LITERAL}"),
    ("read", rf"""(?:\bopen|readFileSync|File\.read)\({_LITERAL}(?:\)|, ?['"][ru])"""),
    ("read", rf"\bPath\({_LITERAL}\)\.read_"),
)


class Effects:
    """Paths have forward slashes and `cd` applied. They may be relative to the call's folder, and may be globs."""

    __slots__ = ("changes", "links", "read")

    def __init__(self) -> None:
        self.links: list[str] = []  # Those of the changed paths that are made a link, and not written through.
        self.read: list[str] = []
        self.changes: list[Change] = []

    @property
    def written(self) -> list[str]:
        return list(dict.fromkeys(change.path for change in self.changes if change.action != "delete"))

    @property
    def deleted(self) -> list[str]:
        return list(dict.fromkeys(change.path for change in self.changes if change.action == "delete"))


def effects_of(call: ToolCall) -> Effects:
    effects = Effects()
    read = (path for glob in call.reads for path in braces(glob))
    _add(effects, list(islice(read, MOST_PATHS)), call.changes[:MOST_PATHS], "")
    for command in commands_of(call):
        if len(effects.read) + len(effects.changes) >= MOST_PATHS:
            break
        _add(effects, _read_by(command), _changed_by(command), command.folder)
        if command.program == "ln":
            effects.links += [resolve(change.path, command.folder) for change in _copied(command)]
    return effects


def _add(effects: Effects, read: list[str], changes: list[Change], folder: str) -> None:
    effects.read += [path for path in (_file(word, folder) for word in read) if path]
    for change in changes:
        if path := _file(change.path, folder):
            effects.changes.append(Change(path, change.action, change.added, change.removed))


def _file(word: str, folder: str) -> str | None:
    """None for a device, or a name that only the running shell knows."""
    word = with_tilde(word).removeprefix("$PWD/").removeprefix("$(pwd)/")
    path = resolve(word, folder)
    unknown = "$" in (word[:1], path[:1]) or any(mark in path for mark in ("$(", "${", "`", "\n", "<("))
    is_file = len(path) <= LONGEST_PATH and not path.startswith("/dev/") and word.lower() not in _NOT_FILES
    return path if is_file and not unknown else None


def _read_by(command: Command) -> list[str]:
    program = command.program
    read = [path for operator, path in command.redirects if operator in ("<", "<>")]
    if program in _VIEWERS:
        read += command.operands_without(*_VIEWERS[program].split())
    elif program in _SEARCHERS.split():
        searched = _searched(command)
        globs = command.values_of(*_GLOB_OPTIONS.get(program, "").split())
        read += searched + [it for folder in searched or ["."] for it in files_among(folder, globs)]
    elif program in ("cp", "scp", "rsync"):
        read += command.operands_without(*_EXCLUDE_OPTIONS)[:-1]
    elif program == "git" and command.subcommand in ("show", "diff", "blame") and not command.has_option(*_NAMES_ONLY):
        read += [operand.rpartition(":")[2] for operand in command.operands[1:] if "." in operand.replace("..", "")]
    elif program == "openssl":
        read += command.values_of("-in")
    elif program in _INTERPRETERS:
        read += _scripted(command, "read")
    return read


def _searched(command: Command) -> list[str]:
    switches = {"sed": "-n -s", "awk": "", "jq": "-c -n -e -s -C", "yq": "-e -n"}.get(command.program, "-n -c -v -F -s")
    operands = command.operands_without(
        *_EXCLUDE_OPTIONS, *set(_VALUED_IN_A_SEARCH.split()).difference(switches.split())
    )
    has_pattern_option = command.program not in ("jq", "yq") and command.values_of("-e", "-f", "--expression")
    return [operand for operand in operands if operand][0 if has_pattern_option else 1 :]


def _changed_by(command: Command) -> list[Change]:
    changes = [
        Change(path, "write" if operator == ">" else "edit", command.output_text)
        for operator, path in command.redirects
        if operator != "<"
    ]
    if command.has_option("--dry-run", "--help") or (command.program in ("git", "rsync") and command.has_option("-n")):
        return changes
    return changes + _CHANGERS.get(command.program, _rewritten)(command)


def _each(paths: list[str], action: Action, added: str = "") -> list[Change]:
    return [Change(path, action, added) for path in paths]


def _removed(command: Command) -> list[Change]:
    return _each(command.operands_without() or found_by(command.upstream), "delete")


def _mode_changed(command: Command) -> list[Change]:
    has_mode_option = any(option.strip("-rwx") == "" for option in command.options)  # chmod -x
    return _each(command.operands[0 if has_mode_option else 1 :], "edit")


def _copies(operands: list[str]) -> list[Change]:
    if len(operands) < 2:
        return []
    *sources, target = operands
    if re.match(_ON_ANOTHER_MACHINE, target):
        return []
    if len(sources) == 1 and not target.endswith(("/", "\\")) and target not in (".", ".."):
        return [Change(target, "write")]
    return _each([f"{target}/{resolve(source).rpartition('/')[2]}" for source in sources], "write")


def _copied(command: Command) -> list[Change]:
    return _copies(command.operands_without("-t", *_EXCLUDE_OPTIONS) + [f"{it}/" for it in command.values_of("-t")])


def _moved(command: Command) -> list[Change]:
    sources = command.operands_without("-t")
    return _each(sources if command.values_of("-t") else sources[:-1], "delete") + _copied(command)


def _edited_in_place(command: Command) -> list[Change]:
    if not (command.has_option("-i", "--in-place", "--inplace") or any(o.startswith("-i") for o in command.options)):
        return []
    if command.program in ("perl", "ruby", "awk"):
        script, *files = [word for word in command.operands_without() if word != "inplace"] or [""]
    else:
        files = _searched(command)
        script = "\n".join(word for word in command.arguments if word not in files and word not in command.options)
    pairs = re.findall(r"(?<![a-z])s([/|#@,])((?:\\.|(?!\1).){0,2000}+)\1((?:\\.|(?!\1).){0,2000}+)\1", script)
    added = "\n".join(new for _, _, new in pairs) or "\n".join(re.findall(r"(?s)(?:^[\d,$]*|/) ?[ai][\\ ](.*)", script))
    return [Change(file, "edit", added, "\n".join(old.replace("\\", "") for _, old, _ in pairs)) for file in files]


def _changed_by_git(command: Command) -> list[Change]:
    subcommand, *operands = command.operands or [""]
    changes = []
    if subcommand == "rm" and not command.has_option("--cached"):
        changes = _each(operands, "delete")
    elif subcommand == "mv":
        changes = _each(operands[:-1], "delete") + _copies(operands)
    elif subcommand == "restore" and (
        command.has_option("--worktree", "-W") or not command.has_option("--staged", "-S")
    ):
        changes = _each([path for path in operands if path not in command.values_of("--source", "-s")], "edit")
    elif subcommand == "checkout":
        changes = _each(checked_out_paths(command), "edit")
    for change in changes:
        change.path = resolve(change.path, next(iter(command.values_of("-C")), ""))
    return changes


def _rewritten(command: Command) -> list[Change]:
    """A formatter or a linter that fixes, or a script that writes a file which it names."""
    if command.program == "ruby" and (edits := _edited_in_place(command)):
        return edits
    if command.program in _INTERPRETERS:
        return _each(_scripted(command, "edit"), "edit") + _each(_scripted(command, "delete"), "delete")
    formats = command.program in _FORMATTERS.split() or command.subcommand in ("fmt", "format")
    in_place = command.program.endswith(("fmt", "format", "imports", "prettier")) and command.has_option("-w", "-i")
    if command.has_option("--check", "-check", "--diff") or not (
        formats or in_place or command.has_option(*_REWRITING_OPTIONS)
    ):
        return []
    operands = command.operands_without("--config", "-c", "--ext", *_EXCLUDE_OPTIONS)
    return _each([word for word in operands if ("/" in word or "." in word) and word.strip("./")], "edit")


def _scripted(command: Command, act: str) -> list[str]:
    script = "\n".join([*command.values_of("-c", "-e"), command.stdin])
    paths: list[str] = []
    for its_act, pattern in _SCRIPTED if "(" in script else ():
        for use in islice(re.finditer(pattern, script), 50) if its_act == act else ():
            assigned = rf"""\b{use["name"]} ?= ?(?:(?:pathlib\.)?Path\()?['"]([^'"\n]+)['"]\)?(?:;|$)"""
            paths += [use["path"]] if use["path"] else re.findall(assigned, script[: use.start()], re.MULTILINE)[-1:]
    return paths


_CHANGERS: dict[str, Callable[[Command], list[Change]]] = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "shred", "trash", "rimraf"), _removed),
    **dict.fromkeys(("cp", "rsync", "ln"), _copied),
    **dict.fromkeys(("sed", "perl", "awk", "yq"), _edited_in_place),
    **dict.fromkeys(("chmod", "chown"), _mode_changed),
    "mv": _moved,
    "patch": lambda command: _each(command.operands_without("-i", "-p", "-d")[:1], "edit"),
    "git": _changed_by_git,
    "tee": lambda command: _each(command.operands, "edit" if command.has_option("-a") else "write", command.input_text),
    "touch": lambda command: _each(command.operands_without("-d", "-t", "-r"), "write"),
    "truncate": lambda command: _each(command.operands_without("-s"), "edit"),
    "find": lambda command: _each(found_by(command) if "-delete" in command.arguments else [], "delete"),
    "dd": lambda command: _each([word[3:] for word in command.arguments if word.startswith("of=")], "write"),
    "curl": lambda command: _each(command.values_of("-o", "--output"), "write"),
    "wget": lambda command: _each(command.values_of("-O"), "write"),
    "apply_patch": lambda command: patch_changes(command.input_text or "\n".join(command.arguments)),
}

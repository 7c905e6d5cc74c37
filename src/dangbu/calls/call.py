"""One ToolCall for every host's spelling of the same act, and what can be told of it without a shell parser.

Hooks import this module, so it does without dataclasses and typing.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    Kind = Literal["shell", "read", "edit", "search", "spawn", "plan", "ask", "other"]
    Action = Literal["write", "edit", "delete"]

_NAMES: dict[Kind, str] = {
    "shell": "bash powershell shell shell_command exec_command local_shell",
    "read": "read read_file view_image notebookread",
    "edit": "write edit multiedit notebookedit apply_patch",
    "search": "grep glob find ls",
    "spawn": "agent task spawn_agent collaborationspawn_agent",
    "plan": "todowrite todo_write todo update_plan exitplanmode taskcreate taskupdate",
    "ask": "askuserquestion request_user_input ask_user",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}

# Any other tool, such as an MCP server's, is known only by its name. That must say the act and nothing else:
# `read_text_file` reads a file, but `read_file_comments` may not.
_RUNNING = frozenset("monitor run exec execute start spawn shell bash powershell terminal process command cmd".split())
_FILE_ACTS = {
    **dict.fromkeys(("read", "view", "get"), "read"),
    **dict.fromkeys(("write", "create", "save"), "write"),
    **dict.fromkeys(("edit", "update", "modify", "append", "replace"), "edit"),
    **dict.fromkeys(("delete", "remove"), "delete"),
    **dict.fromkeys(("move", "rename"), "move"),
}
_FILLERS = frozenset("file files text media multiple new content contents in to background async".split())
# In a tool's name or among its arguments, these say that it works on other files than this machine's.
_REMOTE = frozenset("ssh remote docker container pod kubectl kubernetes sandbox host repo owner bucket url".split())
ELSEWHERE = "$ELSEWHERE"  # The folder of a command that runs in a container or on another machine.

_LETTERS = bytes(byte if byte < 128 and chr(byte).isalnum() else 32 for byte in range(256))
# Words of the bash and PowerShell commands, options and one-line scripts that change a file.
_CHANGERS = frozenset(
    """
    rm rmdir unlink shred trash rimraf delete mv cp rsync ln tee touch truncate dd chmod chown curl wget patch restore
    checkout fmt format black isort rustfmt ktlint swiftformat gofmt gofumpt goimports prettier fix write autocorrect
    place inplace remove rmtree rmsync unlinksync open writefile writefilesync appendfile appendfilesync
    item content file object outfile writealltext writealllines appendalltext del erase rd ri ni mi ac clc ren rni cpi
    move copy xcopy csv clixml
    """.split()
)
_NOT_REDIRECTS = ("2>&1", ">&2", ">/dev/null", "> /dev/null", "2>$null")


class Change:
    """What an editing tool does to one file."""

    __slots__ = ("action", "added", "path", "removed")

    def __init__(self, path: str, action: Action, added: str = "", removed: str = "") -> None:
        self.path = path
        self.action = action
        self.added = added
        self.removed = removed


class ToolCall:
    """A tool's name and arguments as the host gave them, with what they mean read on demand."""

    __slots__ = ("arguments", "kind", "name")

    def __init__(self, name: str, arguments: object) -> None:
        self.name = name
        self.kind: Kind = _KINDS.get(name.lower(), "other")
        self.arguments: Mapping[str, object] = arguments if isinstance(arguments, dict) else {"input": arguments}

    @property
    def command(self) -> str:
        """The command line of a shell, or of another tool that runs one."""
        command = self.arguments.get("command") or self.arguments.get("cmd")
        if not command or (self.kind != "shell" and not self._is_named_a_runner):
            return ""
        if isinstance(command, str) and isinstance(more := self.arguments.get("args"), list):
            command = [*command.split(), *more]
        if isinstance(command, list):
            return _command_line([str(word) for word in command])
        return command if isinstance(command, str) else ""

    @property
    def folder(self) -> str:
        """Where its command starts, if not where the call is made."""
        return ELSEWHERE if self._is_remote else _first_text(self.arguments, "workdir", "cwd")

    @property
    def path(self) -> str:
        """The file or folder that the tool is pointed at. It may be relative."""
        return local_path(
            _first_text(self.arguments, "file_path", "path", "notebook_path", "filePath", "relative_path")
        )

    @property
    def reads(self) -> list[str]:
        """The files whose content the tool shows, perhaps as globs. For those of a command, see `effects`."""
        if self.name.lower() == "grep":
            globs = _first_text(self.arguments, "glob").split()
            globs = [one for glob in globs for one in ([glob] if "{" in glob else glob.split(","))]
            return [self.path, *files_among(self.path, globs)]
        return self._paths if self.kind == "read" or self._file_act == "read" else []

    @property
    def changes(self) -> list[Change]:
        """The changes of an editing tool. For those of a shell command, see `effects`."""
        if self.kind != "edit":
            return self._named_changes
        if not (paths := self._paths):
            return patch_changes(_first_text(self.arguments, "input", "command", "patch"))
        if self.name.lower() == "write":
            return [Change(path, "write", _first_text(self.arguments, "content")) for path in paths]
        edit = self._edit
        return [Change(path, "edit", edit.added, edit.removed) for path in paths]

    @property
    def subject(self) -> str:
        """The one argument that says most about the call."""
        if self.kind == "edit" and (not self.path or "paths" in self.arguments):
            return ", ".join(change.path for change in self.changes)
        keys = ("pattern", "file_path", "path", "notebook_path", "query", "url", "description", "skill", "task_name")
        return self.command or _first_text(self.arguments, *keys)

    def forget_contents(self) -> int:
        """Keep only which files an editing tool changes, and how. Returns about how many characters went."""
        kept: dict[str, object]
        if "paths" in self.arguments and (paths := self._paths):
            kept = {"paths": paths}
        elif path := self.path:
            kept = {"path": path}
        else:
            patch = _first_text(self.arguments, "input", "command", "patch")
            kept = {"input": "\n".join(line for line in patch.split("\n") if line.startswith("*** "))}
        values, self.arguments = self.arguments.values(), kept
        return sum(len(value) if type(value) is str else len(str(value)) for value in values)

    @property
    def _edit(self) -> Change:
        listed = self.arguments.get("edits")
        edits = [edit for edit in listed if isinstance(edit, dict)] if isinstance(listed, list) else [self.arguments]
        added = "\n".join(_first_text(edit, "new_string", "newText", "new_source") for edit in edits)
        removed = "\n".join(_first_text(edit, "old_string", "oldText") for edit in edits)
        return Change(self.path, "edit", added, removed)

    @property
    def _paths(self) -> list[str]:
        listed = self.arguments.get("paths")
        paths = [self.path, *(listed if isinstance(listed, list) else ())]
        return [local_path(path) for path in paths if path and isinstance(path, str)]

    @property
    def _named_changes(self) -> list[Change]:
        act = self._file_act
        if act == "move":
            source = local_path(_first_text(self.arguments, "source", "src", "old_path", "from")) or self.path
            target = local_path(_first_text(self.arguments, "destination", "dest", "new_path", "to"))
            return [Change(source, "delete"), Change(target, "write")]
        if act == "write":
            return [Change(self.path, "write", _first_text(self.arguments, "content", "text"))]
        if act == "delete":
            return [Change(path, "delete") for path in self._paths]
        return [self._edit] if act == "edit" else []

    @property
    def _name_words(self) -> set[str]:
        """Of a tool of no known kind, without its server's name."""
        name = self.name.rpartition("__")[2] if self.kind == "other" else ""
        return set(words_in("".join(f" {char}" if char.isupper() else char for char in name)))

    @property
    def _is_named_a_runner(self) -> bool:
        words = self._name_words - _FILLERS - _REMOTE
        return bool(words) and words <= _RUNNING

    @property
    def _file_act(self) -> str:
        verbs = self._name_words - _FILLERS
        is_sure = len(verbs) == 1 and not self._name_words.isdisjoint(("file", "files")) and not self._is_remote
        return _FILE_ACTS.get(verbs.pop(), "") if is_sure else ""

    @property
    def _is_remote(self) -> bool:
        return self.kind == "other" and not _REMOTE.isdisjoint([*words_in(self.name), *self.arguments])


def files_among(folder: str, globs: list[str]) -> list[str]:
    """What a search of this folder reads when it is narrowed to these globs. One that starts with `!` leaves out."""
    return [f"{folder or '.'}/{glob}" for glob in globs if glob and glob[0] != "!"]


def patch_changes(patch: str) -> list[Change]:
    """The files of a patch in Codex's `*** Begin Patch` format."""
    actions: dict[str, Action] = {"Add File": "write", "Update File": "edit", "Delete File": "delete"}
    changes = []
    for section in f"\n{patch}".split("\n*** ")[1:]:
        heading, *lines = section.split("\n")
        verb, _, path = heading.partition(": ")
        added = "\n".join(line[1:] for line in lines if line.startswith("+"))
        removed = "\n".join(line[1:] for line in lines if line.startswith("-"))
        if verb in actions:
            changes.append(Change(path.strip(), actions[verb], added, removed))
        elif verb == "Move to" and changes:
            changes[-1].action = "delete"
            changes.append(Change(path.strip(), "write", added, removed))
    return changes


def local_path(path: str) -> str:
    """Without the `@` that pi's tools drop. pi and Codex may also give a path as its `file://` address."""
    path = path.removeprefix("@")
    if not path.startswith("file://"):
        return path
    from urllib.parse import unquote

    path = unquote(path.removeprefix("file://").removeprefix("localhost"))
    return path[1:] if path[2:3] == ":" else path  # file:///C:/shop


def words_in(text: str) -> list[str]:
    """The runs of ASCII letters and digits, in lower case."""
    return text.encode(errors="replace").lower().translate(_LETTERS).decode().split()


def may_change_files(call: ToolCall) -> bool:
    """False only where `effects_of` would find no change. It parses nothing."""
    script = call.command
    words = words_in(script)
    if call.kind == "edit" or (not script and call.changes) or not _CHANGERS.isdisjoint(words):
        return True
    if any(editor in words for editor in ("sed", "gsed", "perl", "ruby", "yq")):
        return any(word[0] == "-" and "i" in word for word in script.split()) or _redirects(script)
    return _redirects(script)


def _command_line(argv: list[str]) -> str:
    if len(argv) == 3 and argv[1] in ("-c", "-lc"):
        return argv[2]
    import shlex

    return shlex.join(argv)


def _first_text(arguments: Mapping[str, object], *keys: str) -> str:
    for key in keys:
        value = arguments.get(key)
        if isinstance(value, str) and value:
            return value
    return ""


def _redirects(script: str) -> bool:
    return script.count(">") > sum(map(script.count, _NOT_REDIRECTS))

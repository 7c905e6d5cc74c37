"""A PowerShell command line, read into the commands that it runs.

A common cmdlet is given as the Unix command that does the same, with the cmdlet as its runner, so that one guard and
one table of effects serve both shells.
"""

from __future__ import annotations

import re

from dangbu.calls.command import MOST_COMMANDS, Command, Variables
from dangbu.calls.paths import resolve, with_tilde
from dangbu.calls.runners import found_by

_TOKEN = re.compile(
    r"""(?P<comment><\#.*?(?:\#>|\Z)|\#[^\n]*|`\r?\n)
    |(?P<here>@(?P<quote>['"])\r?\n.*?(?:\n(?P=quote)@|\Z))
    |(?P<redirect>[\d*]?>>?(?:&\d)?)
    |(?P<open>[$@]?[({])|(?P<close>[)}](?:\.(?:Path|FullName)\b)?)
    |(?P<end>\|\||&&|[;|&\n])
    |(?P<word>(?:'(?:[^']|'')*+'?|"(?:[^"`]|`.|"")*+"?|`.|[^\s'"`;|&(){}>,])++)""",
    re.DOTALL | re.VERBOSE,
)
_QUOTED = re.compile(r"""'((?:[^']|'')*+)'?|"((?:[^"`]|`.|"")*+)"?""", re.DOTALL)

# A cmdlet, its aliases, the Unix command, and the parameters that may be given by position.
_CMDLETS = (
    ("remove-item", "rm ri del erase rd rmdir", "rm", "path"),
    ("move-item", "mv mi move", "mv", "path destination"),
    ("rename-item", "ren rni", "mv", "path newname"),
    ("copy-item", "cp cpi copy xcopy", "cp", "path destination"),
    ("get-content", "cat gc type", "cat", "path"),
    ("get-childitem", "ls gci dir", "ls", "path"),
    ("select-string", "sls findstr", "grep", "pattern path"),
    ("set-content", "", "tee", "path value"),
    ("add-content", "ac", "tee -a", "path value"),
    ("clear-content", "clc", "tee", "path"),
    ("out-file", "", "tee", "path"),
    ("tee-object", "tee", "tee", "path"),
    ("export-csv", "epcsv", "tee", "path"),
    ("export-clixml", "", "tee", "path"),
    ("new-item", "ni", "tee", "path"),
    ("set-location", "cd sl chdir", "cd", "path"),
    ("push-location", "pushd", "cd", "path"),
    ("write-output", "echo write", "echo", "inputobject"),
    ("stop-process", "kill spps", "kill", "id"),
    ("invoke-webrequest", "iwr", "curl", "uri"),
    ("invoke-restmethod", "irm", "curl", "uri"),
    ("invoke-expression", "iex", "eval", "command"),
    ("start-process", "saps start", "", "path argumentlist"),
    ("start-sleep", "sleep", "sleep", "seconds"),
)
_BY_NAME = {name: row for row in _CMDLETS for name in (row[0], *row[1].split())}
_SAME_PARAMETER = {
    **dict.fromkeys(("literalpath", "filepath", "pspath", "lp"), "path"),
    **{name: name for name in ("value", "name", "itemtype", "outfile", "workingdirectory")},
    "args": "argumentlist",
    "type": "itemtype",
}
_SWITCHES = {"recurse": "-r", "force": "-f", "append": "-a", "whatif": "--dry-run"}
_IGNORED_SWITCHES = "raw nonewline passthru wait nonewwindow simplematch casesensitive quiet file directory verbose"
_VARIABLE = re.compile(r"\$\(?(\$?[\w:]+)(?:\.(?:Path|FullName)\b\)?)?")
_GIVING_PATHS = ("resolve-path", "convert-path", "get-item")
_CMD_SWITCHES = {"/s": "-recurse", "/q": "-force", "/f": "-force", "/y": "-force", "-rf": "-recurse"}
_DOTNET_METHODS = {"writealltext": "set-content", "writealllines": "set-content", "appendalltext": "add-content"}


def parse_powershell(script: str, folder: str = "") -> list[Command]:
    reader = _Reader(folder)
    for token in _TOKEN.finditer(script):
        reader.take(token.lastgroup or "", token[0])
    while reader.outer:
        reader.take("close", ")")
    reader.take("end", ";")
    return reader.commands


class _Text(str):
    """A word in quotes, which names no parameter even if it starts with a dash."""

    __slots__ = ()


class _Statement:
    def __init__(self, upstream: Command | None = None) -> None:
        self.words: list[str] = []
        self.redirects: list[tuple[str, str]] = []
        self.operator = ""  # A redirect that awaits its file.
        self.opening = ""  # Its first word as written. PowerShell prints a string or a variable, and does not run it,
        self.is_called = False  # unless `&` stands before it.
        self.variable = ""  # To which its result is assigned.
        self.upstream = upstream


class _Reader:
    def __init__(self, folder: str) -> None:
        self.commands: list[Command] = []
        self.folder = folder
        self.variables = Variables()
        self.statement = _Statement()
        self.outer: list[_Statement] = []

    def take(self, kind: str, token: str) -> None:
        if kind in ("word", "here"):
            self._word(token, [token[2:-2].strip("\r\n")] if kind == "here" else self._values(token))
        elif kind == "redirect":
            self.statement.operator = "" if "&" in token else token.lstrip("0123456789*")
        elif kind == "open" and (method := self._dotnet_method()):
            self.outer.append(_Statement())
            self.statement.words = [method]
        elif kind == "open":
            self.outer.append(self.statement)
            self.statement = _Statement()
        elif kind == "close" and self.outer:
            values = _values_given_by(self._finish())
            self.statement = self.outer.pop()
            self._word("$()", values)
        elif kind == "end":
            command = self._finish()
            self.statement = _Statement(command if token == "|" else None)
            self.statement.is_called = token == "&"

    def _dotnet_method(self) -> str | None:
        words = self.statement.words
        return _DOTNET_METHODS.get(words[0].lower().partition("file]::")[2]) if len(words) == 1 else None

    def _word(self, token: str, values: list[str]) -> None:
        statement = self.statement
        if statement.operator:
            statement.redirects.append((statement.operator, values[0]))
            statement.operator = ""
        elif token.lower() in ("=", "in") and statement.opening.startswith("$"):  # `in` as in `foreach ($a in $b)`.
            statement.variable, statement.opening, statement.words = statement.opening[1:].lower(), "", []
        elif not statement.words and (assignment := re.fullmatch(r"\$([\w:]+)=(.*)", token, re.DOTALL)):
            statement.variable = assignment[1].lower()
            if assignment[2]:
                self._word(assignment[2], self._values(assignment[2]))
        else:
            statement.opening = statement.opening or token
            statement.words += values

    def _values(self, token: str) -> list[str]:
        """A variable by itself may hold several."""
        if variable := _VARIABLE.fullmatch(token):
            return self.variables.expand(variable[1].strip("$").lower(), token)
        if "$" in token and token[0] != "'":
            token = _VARIABLE.sub(lambda used: self.variables.expand(used[1].strip("$").lower(), used[0])[0], token)
        word = _QUOTED.sub(_unquoted, token)
        return [_Text(word) if token.startswith(("'", '"')) else word]

    def _finish(self) -> Command | None:
        statement = self.statement
        if not statement.words or len(self.commands) >= MOST_COMMANDS:
            return None
        is_text = statement.opening[:1] in ("'", '"', "@", "$") and not statement.is_called
        self.commands += _translated(["echo", *statement.words] if is_text else statement.words, self.folder)
        command = self.commands[-1]
        command.redirects, command.upstream = statement.redirects, statement.upstream
        command.environment = self.variables.exported
        if statement.variable.startswith("env:"):
            self.variables.export(statement.variable.removeprefix("env:").upper(), statement.words[0])
        if statement.variable:
            self.variables.assign(statement.variable, _values_given_by(command))
        if command.program == "cd" and command.arguments:
            self.folder = resolve(with_tilde(command.arguments[-1]), self.folder)
        return command


def _values_given_by(command: Command | None) -> list[str]:
    """What a variable or a parenthesis stands for, where the command line says so."""
    if command and command.program == "join-path":
        return ["/".join(command.operands)]
    if command and command.program == "echo":
        return command.arguments or ["$()"]
    values = command.operands if command and command.program in _GIVING_PATHS else found_by(command)
    return values or ["$()"]


def _unquoted(match: re.Match[str]) -> str:
    if match[1] is not None:
        return match[1].replace("''", "'")
    return match[2].replace('""', '"').replace("`r", "").replace("`n", "\n").replace("`", "")


def _translated(words: list[str], folder: str) -> list[Command]:
    if words[0].lower() not in _BY_NAME:
        return [Command(words, folder)]
    name, _, unix, positions = _BY_NAME[words[0].lower()]
    cmdlet = Command([name, *words[1:]], folder)
    switches, values = _parameters(words[1:], positions.split())
    if "directory" in [kind.lower() for kind in values.get("itemtype", [])]:
        unix = "mkdir"
    if name == "new-item" and "name" in values:
        values["path"] = [f"{parent}/{values['name'][0]}" for parent in values.get("path", ["."])]
    if "newname" in values and "path" in values:
        values["newname"] = [resolve(f"../{values['newname'][0]}", values["path"][0])]
    operands = [value for position in positions.split() if position != "value" for value in values.get(position, [])]
    if not unix:
        operands = operands[:1] + " ".join(operands[1:]).split()
    output = [word for path in values.get("outfile", []) for word in ("-o", path)]
    command = Command([*unix.split(), *(switches if unix else []), *output, *operands], folder, cmdlet)
    command.folder = resolve(values["workingdirectory"][0], folder) if "workingdirectory" in values else folder
    command.stdin = "\n".join(values.get("value", []))
    return [cmdlet, command]


def _parameters(arguments: list[str], positions: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The switches as Unix options, and the other parameters by name. A name may be shortened, as in `-Rec`."""
    switches: list[str] = []
    values: dict[str, list[str]] = {}
    loose: list[str] = []
    target = loose
    for argument in arguments:
        argument = _CMD_SWITCHES.get(argument.lower(), argument)  # noqa: PLW2901
        name, _, attached = argument[1:].partition(":")
        name = name.lower()
        if not (argument.startswith("-") and name.isalpha()) or isinstance(argument, _Text):
            target.append(argument)
            target = loose
        elif switch := next((option for full, option in _SWITCHES.items() if full.startswith(name)), None):
            switches += [] if attached.lower() == "$false" else [switch]
        elif name not in _IGNORED_SWITCHES.split():
            name = next((full for full in (*positions, *_SAME_PARAMETER) if full.startswith(name)), name)
            target = values.setdefault(_SAME_PARAMETER.get(name, name), [])
            if attached:
                target.append(attached)
                target = loose
    for position in [position for position in positions if position not in values]:
        values[position], loose = loose[:1], loose[1:]
    values[positions[-1]] += loose
    return switches, {name: given for name, given in values.items() if given}

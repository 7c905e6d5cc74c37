"""What the bash and PowerShell parsers share: one program that a command line runs, its variables, and the limits."""

from __future__ import annotations

from dangbu.calls.paths import resolve, with_tilde

# How much of a call is read.
LONGEST_COMMAND = 200_000  # Characters. A longer one is not read at all.
MOST_COMMANDS = 500
MOST_ARGUMENTS = 500
MOST_PATHS = 2000
DEEPEST_RUNNER = 10
LONGEST_PATH = 1000
LARGEST_FILE = 2_000_000  # Characters of written text. The path of a larger file is still judged.
_MOST_EXPORTS = 20
_MOST_BRACES = 3  # Pairs, in one word.

# Options that may stand before a subcommand and take a value, which must not be mistaken for the subcommand.
_VALUED_OPTIONS = frozenset(
    (
        "-C -c --git-dir --work-tree --namespace --context --cluster --kubeconfig --profile --region --project "
        "--prefix --filter --cwd --dir --directory --workspace --config --file --host --repo -R --env-file "
        "--project-name --manifest-path --package --python --kube-context --account --subscription --endpoint-url "
        "--as --user --server --token --request-timeout --output --selector --log-level --loglevel --registry"
    ).split()
)
_VALUED_OPTIONS_OF = {
    "docker": ("-f", "-H", "-p"),
    "docker-compose": ("-f", "-p"),
    "podman": ("-f", "-p"),
    "kubectl": ("-n", "-s", "-o", "-l"),
    "oc": ("-n",),
    "helm": ("-n",),
    "make": ("-f",),
    "npm": ("-w",),
    "pnpm": ("-F",),
    "mvn": ("-pl", "-f", "-P", "-s", "-T"),
    "gradle": ("-p", "-x"),
}
# Options that have a program work in another folder.
_FOLDER_OPTIONS = {
    **dict.fromkeys(("git", "go", "ninja"), "-C"),
    **dict.fromkeys(("yarn", "bun"), "--cwd"),
    **dict.fromkeys(("terraform", "tofu"), "-chdir"),
    **dict.fromkeys(("docker", "docker-compose"), "--project-directory"),
    "make": "-C --directory",
    "npm": "-C --prefix",
    "pnpm": "-C --dir",
    "cargo": "-C --manifest-path",
    "uv": "--directory --project",
    "poetry": "-C --directory -P --project",
    "gradle": "-p --project-dir",
    "composer": "-d --working-dir",
    "just": "-d --working-directory",
    "env": "-C --chdir",
    "sudo": "-D --chdir",
}
_SAME_PROGRAM = {"gradlew": "gradle", "mvnw": "mvn", "gsed": "sed", "gmake": "make", "py": "python"}
_VERSIONED = ("python", "pip", "pypy", "php", "ruby", "perl")
_LAUNCHER_ENDINGS = (".exe", ".cmd", ".bat")


class Command:
    """A program and its arguments, unquoted. What cannot be known before it runs stays as written, such as `$HOME`."""

    __slots__ = (
        "arguments",
        "environment",
        "folder",
        "name",
        "program",
        "redirects",
        "runner",
        "stdin",
        "upstream",
    )

    def __init__(self, words: list[str], folder: str = "", runner: Command | None = None) -> None:
        self.name = words[0] if words else ""  # As written: `./gradlew`.
        self.program = program_name(self.name)  # As compared: `gradle`.
        self.arguments = words[1 : 1 + MOST_ARGUMENTS]
        self.folder = folder  # Where `cd` has led, from the folder in which the call starts.
        self.runner = runner  # The command that starts this one: `sudo`, `uv run`, `bash -c`.
        self.environment: list[str] = []  # `NAME=value`, from its prefixes and from what the line has exported.
        self.redirects: list[tuple[str, str]] = []  # `>`, `>>`, `<` or `<>`, and the file.
        self.stdin = ""  # A heredoc's text.
        self.upstream: Command | None = None  # The command that is piped into this one.

    def __repr__(self) -> str:
        return f"Command({[self.name, *self.arguments]!r}, {self.folder!r})"

    @property
    def line(self) -> str:
        return " ".join([self.name, *self.arguments])

    @property
    def operands(self) -> list[str]:
        """The arguments that are not options: for `git -C x commit -a`, just `commit`."""
        if self.program in ("chmod", "chown", "cp", "rm", "ls", "grep"):  # Their `-R` takes no value.
            return self.operands_without()
        return self.operands_without(*_VALUED_OPTIONS, *_VALUED_OPTIONS_OF.get(self.program, ()), leading=True)

    @property
    def subcommand(self) -> str:
        return next(iter(self.operands), "")

    @property
    def options(self) -> list[str]:
        arguments = self.arguments[: self.arguments.index("--")] if "--" in self.arguments else self.arguments
        return [argument for argument in arguments if _is_option(argument)]

    @property
    def working_folder(self) -> str:
        """Its folder, or where an option such as `git -C` or `npm --prefix` has it work instead."""
        own = self.arguments[: self.arguments.index(self.subcommand)] if self.subcommand else self.arguments
        options = Command(["", *own]) if self.program in ("git", "env", "sudo") else self  # Not `git commit -C HEAD`.
        folder = self.folder
        for chosen in options.values_of(*_FOLDER_OPTIONS.get(self.program, "").split()):
            folder = resolve(chosen.removesuffix("Cargo.toml"), folder)
        return folder

    @property
    def runners(self) -> list[Command]:
        return [self.runner, *self.runner.runners] if self.runner else []

    @property
    def input_text(self) -> str:
        """What the command is fed, where the command line itself says so."""
        source = self
        while not source.stdin and source.upstream:
            source = source.upstream
            if source.program in ("echo", "printf"):
                return source.output_text
            if source.program not in ("cat", "tee"):
                return ""
        return source.stdin

    @property
    def output_text(self) -> str:
        """What the command prints, where the command line itself says so."""
        if self.program in ("echo", "printf"):
            return " ".join(word for word in self.arguments if word not in ("-e", "-n")).replace("\\n", "\n")
        return self.input_text if self.program in ("cat", "tee") else ""

    def operands_without(self, *valued: str, leading: bool = False) -> list[str]:
        """The operands, given the options that take a value; with `leading`, only ahead of the subcommand."""
        operands: list[str] = []
        arguments = iter(self.arguments)
        for argument in arguments:
            if argument == "--":
                operands.extend(arguments)
            elif not _is_option(argument):
                operands.append(argument)
            elif argument in valued and (not leading or operands in ([], ["compose"])):
                next(arguments, None)
        return operands

    def has_option(self, *names: str) -> bool:
        """Whether one of these is given, also as `--name=value` or as a letter in a cluster such as `-rf`."""
        letters = [name[1] for name in names if len(name) == 2]
        for option in self.options:
            if option in names or option.partition("=")[0] in names:
                return True
            if len(option) <= 6 and option[1:].isalpha() and any(letter in option for letter in letters):
                return True
        return False

    def values_of(self, *names: str) -> list[str]:
        """The values given to these options, as `--name value` or `--name=value`."""
        values = []
        for argument, following in zip(self.arguments, [*self.arguments[1:], ""], strict=False):
            name, equals, value = argument.partition("=")
            if name in names:
                values.append(value if equals else following)
        return values


class Variables:
    """A script's variables. They stop expanding once they have given a whole command line's worth of text."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = {}
        self._allowance = LONGEST_COMMAND
        self.exported: list[str] = []  # `NAME=value`. It is replaced, never changed, as commands keep it.

    def assign(self, name: str, values: list[str]) -> None:
        self._values[name] = values

    def export(self, name: str, value: str | None) -> None:
        """None takes it out of the environment."""
        others = [setting for setting in self.exported[-_MOST_EXPORTS:] if not setting.startswith(f"{name}=")]
        self.exported = others if value is None else [*others, f"{name}={value}"[:LONGEST_PATH]]

    def expand(self, name: str, as_written: str) -> list[str]:
        values = self._values.get(name, []) if self._allowance > 0 else []
        self._allowance -= sum(len(value) + 1 for value in values)
        return values or [as_written]


def folder_after(commands: list[Command]) -> str:
    """The folder in which the last of these leaves bash."""
    last = commands[-1]
    if last.program == "popd":
        return next((past.folder for past in reversed(commands) if past.program == "pushd"), "")
    if last.program not in ("cd", "pushd"):
        return last.folder
    target = with_tilde(next(iter(last.operands), "~"))
    return "$OLDPWD" if target == "-" else resolve(target, last.folder)


def program_name(word: str) -> str:
    r"""`/usr/bin/python3.12` is `python`, `.\gradlew.bat` is `gradle`, and `prisma@latest` is `prisma`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name[:-4] if name.endswith(_LAUNCHER_ENDINGS) else name.partition("@")[0]
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in _VERSIONED else _SAME_PROGRAM.get(name, name)


def braces(word: str) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`, and several lists multiply."""
    *parts, tail = [word] if " " in word else word.split("}", _MOST_BRACES)
    words = [""]
    for part in parts:
        head, _, choices = part.partition("{")
        is_a_list = "," in choices and not head.endswith("$")
        most = MOST_ARGUMENTS // len(words)
        endings = [head + choice for choice in choices.split(",")[:most]] if is_a_list else [part + "}"]
        words = [start + ending for start in words for ending in endings]
    return [start + tail for start in words]


def is_assignment(word: str) -> bool:
    """As `CI=1` is."""
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def _is_option(argument: str) -> bool:
    return len(argument) > 1 and argument[0] == "-" and " " not in argument.partition("=")[0]

"""A command as the user wrote it, turned into a pattern (see `checking.commands`)."""

import re

from dangbu.calls.command import Command, program_name
from dangbu.calls.runners import command_run_by
from dangbu.guards.words.programs import OTHER_NAMES
from dangbu.guards.words.spellings import twins

_CLUSTERING = ("rm", "git", "cp", "docker", "ls", "chmod", "rsync", "grep")  # `-rf` is two flags, `-race` one.
_INSTALLERS = (
    "npm|pnpm|yarn|bun|pip|uv|poetry|conda|cargo|go|bundle|gem|composer|dotnet|flutter|dart|vcpkg"
    " install|add|require|get"
)
_ON_FILES = ("rm", "cp", "mv", "cd", "ls", "cat", "pytest")


def pattern_of(command_line: str) -> str:
    source, piped, target = command_line.rpartition("|")
    if piped and source.split() and target.split():
        program = next(name for name in [*target.split(), "sh"] if name != "sudo")
        fetchers = "curl|wget" if source.split()[0] in ("curl", "wget") else source.split()[0]
        return f"{'sh|bash|zsh' if program.endswith('sh') else program} <{fetchers}"
    words = [text.strip("\"'") for text in command_line.split() if text not in ("...", "…")]
    settings = [f"~{text}" for text in words[:-1] if re.fullmatch(r"[A-Z_]+=\S+", text)]
    any_program = ["*"] if command_line.startswith("-") else []
    command = Command(any_program + [text for text in words if f"~{text}" not in settings])
    inner = command_run_by(command)
    if inner and inner.operands and command.program not in ("sudo", "xargs", "find", "ssh"):
        command = inner
    elif command.program in ("python", "node", "bash", "sh", "php") and re.search(r"\.|artisan", command.subcommand):
        command = Command(command.arguments[command.arguments.index(command.subcommand) :])
    program = twins(OTHER_NAMES.get(command.program, command.program))
    return " ".join([re.sub(r"^[=:]|^$", "?", program), *_terms(command), *settings])


def library_commands(name: str) -> list[str]:
    """A library or a tool that is not to be used is neither installed nor run."""
    package = name.lower().removesuffix(".js")
    spelled = (
        f"{package}|{package}.*|*/{package}|*/{package}@*|*/{package}/v*"  # Under its vendor's name, or its host's.
    )
    installs = [f"{installer} {spelled}" for installer in (_INSTALLERS, "uv pip install")]
    return installs if "/" in package else [*installs, program_name(package)]


def _terms(command: Command) -> list[str]:
    terms: list[str] = []
    for argument in command.arguments:
        follows_flag = bool(terms) and terms[-1].startswith("-") and "=" not in terms[-1]
        if re.fullmatch(r"-[A-Za-z]{2,3}", argument) and command.program in _CLUSTERING:
            terms += [f"-{letter}" for letter in argument[1:]]
        elif re.fullmatch(r"<.+>|\$\w+", argument):
            terms += [] if follows_flag else ["*"]
        elif follows_flag and argument not in command.operands and not argument.startswith("-"):
            terms[-1] += f"={argument}"
        elif argument == "--" and command.program != "git":
            continue
        elif not terms and re.fullmatch(r"[a-z-]+(?:/[a-z-]+)+", argument) and command.program not in _ON_FILES:
            terms.append(f"{argument}|{argument.replace('/', '|')}")  # "git log/diff"
        elif argument and argument != "*" and argument[0] not in "!@<|":
            terms.append(argument if argument[0] != "~" else f"?{argument[1:]}")
    is_script = command.program in ("npm", "pnpm", "yarn", "bun") and terms[:1] == ["run"] and len(terms) > 1
    return terms[1:] if is_script else terms

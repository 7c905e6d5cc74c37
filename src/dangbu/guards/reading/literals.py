"""A command line, a path or a piece of code, as a person writes it, to the pattern that finds it."""

import re

from dangbu.calls.command import Command, braces
from dangbu.calls.paths import with_tilde
from dangbu.calls.runners import command_run_by
from dangbu.guards.reading import code, files
from dangbu.guards.reading.programs import OTHER_NAMES

_CLUSTERING = ("rm", "git", "cp", "docker", "ls", "chmod", "rsync", "grep")  # `-rf` is two flags, `-race` one.
_TWINS = ("apt|apt-get", "rails|rake")  # Programs that do the same job under another name.
_BUILTINS = "exec open input exit compile fetch require env".split()  # A method of the same name is innocent.
_OF_A_LIST = "append|push|add|pop|extend|map|filter|forEach|items|len|size"  # Then `requests` is only a variable.
_INSTALLERS = (
    "npm|pnpm|yarn|bun|pip|uv|poetry|conda|cargo|go|bundle|gem|composer|dotnet|flutter install|add|require|get"
)


def pattern_of(command_line: str) -> str:
    """See `guards.patterns`."""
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
    if inner and inner.operands and inner.name[:1] != "<" and command.program not in ("sudo", "xargs", "find", "ssh"):
        command = inner
    elif command.program in ("python", "node", "bash", "sh", "php") and re.search(r"\.|artisan", command.subcommand):
        command = Command(command.arguments[command.arguments.index(command.subcommand) :])
    name = OTHER_NAMES.get(command.program, command.program)
    program = next((twins for twins in _TWINS if name in twins.split("|")), name)
    return " ".join([re.sub(r"^[=:]|^$", "?", program), *_pattern_terms(command), *settings])


def globs_of(path: str) -> list[str]:
    path = with_tilde(path).replace("\\", "/")
    if path == ".env":
        return files.ENV_FILES
    is_ending = re.fullmatch(r"(?:_[a-z0-9]+|\.\w{1,9})?\.(\w+)", path)  # `.sql`, `.d.ts`, `_test.go`
    return [f"*{path}"] if is_ending and is_ending[1] in files.ENDINGS and not path.startswith(".env") else braces(path)


def literal_pattern(text: str) -> str:
    """Code as the user wrote it, with spacing left free: `unwrap()` also finds `unwrap( )`, `f(x)` any call of f."""
    text = re.sub(r"(\()\"?(?:\.\.\.|…|\w?)\"?\)\]?$|(?<=\w)(\[)(?:\.\.\.|…|[A-Z]|<\w+>)\]$", r"\1\2", text)
    if caught := re.fullmatch(r"catch ([A-Z]\w+)", text):
        return rf"\bcatch\s*\(?\s*(?:\w+: *|final )?{caught[1]}\b"
    if family := re.fullmatch(r"([\w.]+)\*", text):
        return rf"(?<!\w){re.escape(family[1])}"
    text = re.sub(r"^(<\w+)>$|^(?:e|ex|err|df|obj)(?=\.\w{8})", r"\1", text)  # Any attributes, or any variable.
    pieces = re.findall(r"\w+|\S", text)
    pattern = r"(?<!\w)" if text[0].isascii() and (text[0].isalnum() or text[0] == "_") else ""
    if text.removesuffix("(") in (*_BUILTINS, *code.MARKERS):
        pattern = r"(?<![\w.])"
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        pattern += "['\"]" if piece in "'\"" else re.escape(piece)
        pattern += r"\s+" if piece[-1].isalnum() and following[:1].isalnum() else r"[ \t]*" if following else ""
    return pattern + (r"(?![A-Za-z0-9_])" if text[-1].isascii() and text[-1].isalnum() else "")


def import_pattern(library: str) -> str:
    """The ways in which the common languages bring a library in."""
    name = re.escape(library.removesuffix("/*").removesuffix(".js")).replace(r"\-", "[-_]")
    return (
        r"(?i)^[ \t]*(?:import|from|use|using|extern crate)\s+(?:static\s+)?(?:[\w.]+, ?){0,20}"
        rf"(?:(?:org|com|io)\.(?:\w+\.)*)?{name}\d?(?![\w-])(?! from)"
        rf"|\b(?:from|import|require|include)\s*\(?\s*['\"<](?:package:)?{name}(?=['\"/.>])"
        rf"|^[ \t]*(?:import\s+)?(?:\w+\s+)?\"(?:[\w.-]+/)*{name}(?:/[\w/]+)?\"\s*$"
    )


def use_pattern(name: str) -> str:
    """A plain word where it is code: called, qualifying a call, in a decorator, or as an attribute or a key."""
    said = literal_pattern(name)
    if "-" in name:
        return rf"(?<!-){said}(?=[=:])"
    return rf"(?i)(?<!def ){said}(?=!?\(|::)|(?<!\.){said}(?=\.(?!{_OF_A_LIST})[\w.]+\()|@(?:\w+\.)*{said}"


def library_commands(name: str) -> list[str]:
    """A library or a tool that is not to be used is neither installed nor run."""
    package = name.lower().removesuffix(".js")
    spelled = f"{package}|{package}.*|*/{package}|*/{package}@*|*/{package}/v*"  # Under its vendor's name too.
    installs = [f"{installer} {spelled}" for installer in (_INSTALLERS, "uv pip install")]
    return installs if "/" in package else [*installs, package]


def _pattern_terms(command: Command) -> list[str]:
    terms: list[str] = []
    for argument in command.arguments:
        follows_flag = bool(terms) and terms[-1].startswith("-") and "=" not in terms[-1]
        if re.fullmatch(r"-[A-Za-z]{2,3}", argument) and command.program in _CLUSTERING:
            terms += [f"-{letter}" for letter in argument[1:]]
        elif re.fullmatch(r"<.+>|\$\w+", argument):
            terms += [] if follows_flag or terms[-1:] == ["*"] else ["*"]
        elif follows_flag and argument not in command.operands and not argument.startswith("-"):
            terms[-1] += f"={argument}"
        elif argument == "--" and command.program != "git":
            continue
        elif argument and argument != "*" and argument[0] not in "!@<|":
            terms.append(argument if argument[0] != "~" else f"?{argument[1:]}")
    may_omit_run = command.program in ("pnpm", "yarn", "bun") or (command.program == "npm" and "test" in terms)
    return terms[1:] if may_omit_run and terms[:1] == ["run"] and len(terms) > 1 else terms

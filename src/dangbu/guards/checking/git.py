"""What a git command acts on: which branch, which files, and with what message."""

from __future__ import annotations

import os

from dangbu.calls.paths import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.command import Command
    from dangbu.guards.globs import Place

_MESSAGE_OPTIONS = ("--message", "--trailer", "--title", "--body", "-t", "-b")


def branches_of(command: Command, commands: list[Command], place: Place) -> list[str]:
    """The branches that a git command writes to: those that it names, or else the one that it runs on."""
    if command.subcommand in ("branch", "checkout", "switch"):
        return command.operands[1:]
    refspecs = command.operands[2:] if command.subcommand == "push" else []
    named = [refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for refspec in refspecs]
    if named and "HEAD" not in named:
        return named
    if command.subcommand == "push" and command.has_option("--tags"):
        return []
    for earlier in reversed(commands[: commands.index(command)] if command in commands else []):
        moves = earlier.program == "git" and ("checkout" in earlier.arguments or "switch" in earlier.arguments)
        if moves and "--" not in earlier.arguments and len(earlier.operands) > 1:
            return [*named, earlier.operands[1]]
    return [*named, _checked_out(place.full(_folder_of(command) or "."))]


def staged_by(command: Command) -> list[str]:
    if command.program != "git" or command.subcommand not in ("add", "stage", "commit"):
        return []
    folder, messages = _folder_of(command), _messages_given(command) + command.values_of("-F")
    return [resolve(path, folder) for path in command.operands[1:] if path not in messages]


def message_of(command: Command, commands: list[Command]) -> str:
    """The text of a commit or a pull request, where the command line has it."""
    commits = command.program == "git" and command.subcommand == "commit"
    proposes = command.program in ("gh", "glab") and command.operands[1:2] in (["create"], ["edit"])
    if not (commits or proposes):
        return ""
    files = command.values_of("-F", "--file", "--body-file")
    drafts = [other.output_text for other in commands for _, path in other.redirects if path in files] if files else []
    texts = [*_messages_given(command), command.input_text, *drafts]
    # Agents like to write -m "$(cat <<EOF … EOF)".
    bodies = ["\n".join(text.strip().split("\n")[1:-2]) if text.startswith("$(cat <<") else text for text in texts]
    return "\n\n".join(body for body in bodies if body and not body.startswith("$"))


def _messages_given(command: Command) -> list[str]:
    clusters = [option for option in command.options if option[1:].isalpha() and option.endswith("m")]  # -m, -am
    attached = [word[2:] for word in command.arguments if word.startswith("-m") and len(word) > 2]
    return command.values_of(*clusters, *_MESSAGE_OPTIONS) + attached


def _folder_of(command: Command) -> str:
    return resolve(next(iter(command.values_of("-C")), "."), command.folder)


def _checked_out(folder: str) -> str:
    from dangbu.home.project import checkout_of, own_git_folder

    git = own_git_folder(checkout_of(folder)) if "$" not in folder else None
    try:
        with open(os.path.join(git or os.devnull, "HEAD"), encoding="utf-8", errors="replace") as head:
            return head.readline().strip().partition("refs/heads/")[2]
    except OSError:
        return ""

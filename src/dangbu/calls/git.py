"""Whether a git command only shows something, and the branches that it writes to."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.command import Command

_REFTABLE = ".invalid"  # What the file HEAD names where the refs are kept in a binary table.
_SECONDS_TO_ANSWER = 1


def only_shows(command: Command) -> bool:
    """As `git tag` and `git config user.name` do, which with one more word would make a change."""
    subcommand, *operands = command.operands or [""]
    changes = command.has_option("--unset", "--unset-all", "--unset-upstream", "--remove-section", "--edit", "-e")
    if command.program != "git" or changes:
        return False
    if subcommand == "config":
        return operands[:1] == ["get"] or (len(operands) < 2 and operands != ["edit"])
    return (
        subcommand in ("branch", "tag", "remote") and not operands and not command.upstream
    )  # Not `… | xargs git tag -d`.


def branches_of(command: Command, commands: list[Command], folder: str) -> list[str]:
    """Those that it names, or else the one that is checked out in `folder`, where it works. `*` stands for all."""
    if command.program != "git":
        return []
    if command.subcommand in ("branch", "checkout", "switch"):
        return command.operands[1:]
    pushes = command.subcommand == "push"
    if pushes and command.has_option("--all", "--branches", "--mirror"):
        return ["*"]
    refspecs = command.operands[2:] if pushes else []
    named = [refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for refspec in refspecs]
    if (named and "HEAD" not in named) or (pushes and not named and command.has_option("--tags")):
        return named
    for earlier in reversed(commands[: commands.index(command)] if command in commands else []):
        moves = earlier.program == "git" and earlier.subcommand in ("checkout", "switch")
        if moves and "--" not in earlier.arguments and len(earlier.operands) > 1:
            return [*named, earlier.operands[1]]
    return [*named, _checked_out(folder)]


def _checked_out(folder: str) -> str:
    from dangbu.home.project import checkout_of, own_git_folder

    git = own_git_folder(checkout_of(folder)) if "$" not in folder else None
    if git is None or not os.path.isfile(head := os.path.join(git, "HEAD")):
        return ""
    try:
        with open(head, encoding="utf-8", errors="replace") as file:
            branch = file.readline().strip().partition("refs/heads/")[2]
        return _asking_git(git) if branch == _REFTABLE else branch
    except OSError:
        return ""


def _asking_git(git_folder: str) -> str:
    import subprocess

    argv = ["git", "--git-dir", git_folder, "symbolic-ref", "HEAD"]
    try:
        done = subprocess.run(argv, capture_output=True, timeout=_SECONDS_TO_ANSWER, check=False)
    except subprocess.TimeoutExpired:
        return ""
    return done.stdout.decode(errors="replace").strip().partition("refs/heads/")[2]

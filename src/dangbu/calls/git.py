"""What a git command does: whether it only shows something, the branches it writes to, what it stages and says."""

from __future__ import annotations

import os

from dangbu.calls.paths import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.command import Command

_REFTABLE = ".invalid"  # What the file HEAD names where the refs are kept in a binary table.
_SECONDS_TO_ANSWER = 1
_ASKING_FOR_THE_BRANCH = ("git branch --show-current", "git rev-parse --abbrev-ref HEAD")


def only_shows(command: Command) -> bool:
    """As `git tag` and `git config user.name` do, which with one more word would make a change."""
    subcommand, *operands = command.operands or [""]
    changes = command.has_option("--unset", "--unset-all", "--unset-upstream", "--remove-section", "--edit", "-e")
    if command.program != "git" or changes:
        return False
    if subcommand == "config":
        return operands[:1] == ["get"] or (len(operands) < 2 and operands != ["edit"])
    is_fed = command.upstream is not None  # As in `… | xargs git tag -d`.
    return subcommand in ("branch", "tag", "remote") and not operands and not is_fed


def branches_of(command: Command, commands: list[Command], folder: str) -> list[str]:
    """Those that it names, or else the one that is checked out in `folder`, where it works. `*` stands for all."""
    if command.program != "git":
        return []
    if command.subcommand in ("branch", "checkout", "switch"):
        return command.operands[1:]
    pushes = command.subcommand == "push"
    if pushes and command.has_option("--all", "--branches", "--mirror"):
        return ["*"]
    for_the_server = command.values_of("-o", "--push-option")
    refspecs = [word for word in command.operands if word not in for_the_server][2:] if pushes else []
    named = [refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for refspec in refspecs]
    named = ["HEAD" if name.strip("$()`") in _ASKING_FOR_THE_BRANCH else name for name in named]
    if (named and "HEAD" not in named) or (pushes and not named and command.has_option("--tags")):
        return named
    for earlier in reversed(commands[: commands.index(command)] if command in commands else []):
        if (branch := _switched_to(earlier, folder)) == "-":
            break
        if branch:
            return [*named, branch]
    return [*named, _checked_out(folder)]


def checked_out_paths(command: Command) -> list[str]:
    """The files that `git checkout` overwrites, where the command line alone tells them from a branch."""
    if "--" in command.arguments:
        return command.arguments[command.arguments.index("--") + 1 :]
    if command.has_option("--ours", "--theirs"):
        return command.operands[1:]
    return [] if command.options else command.operands[2:]


def _switched_to(command: Command, folder: str) -> str:
    if command.program != "git" or command.subcommand not in ("checkout", "switch") or checked_out_paths(command):
        return ""
    name = "".join(command.operands[1:2])
    may_be_a_file = command.subcommand == "checkout" and not command.options
    return "" if may_be_a_file and (name == "." or os.path.isfile(os.path.join(folder, name))) else name


def staged_by(command: Command) -> list[str]:
    if command.program != "git" or command.subcommand not in ("add", "stage", "commit"):
        return []
    folder, messages = command.working_folder, _messages_given(command) + command.values_of("-F")
    return [resolve(path, folder) for path in command.operands[1:] if path not in messages]


def message_of(command: Command, commands: list[Command], judged: list[str]) -> list[str]:
    """The parts of a commit message or a pull request, title first. One that the command line hides is empty."""
    commits = command.program == "git" and command.subcommand == "commit"
    proposes = command.program in ("gh", "glab") and command.operands[1:2] in (["create"], ["edit"])
    if not ((commits and "commit" in judged) or (proposes and "pr" in judged)):
        return []
    files = command.values_of("-F", "--file", "--body-file")
    drafts = [other.output_text for other in commands for _, path in other.redirects if path in files] if files else []
    texts = list(filter(None, [*_messages_given(command), command.input_text, *drafts]))
    if proposes or not texts or command.has_option("--fixup", "--squash"):
        texts.insert(0, "".join(command.values_of("--title", "-t")[:1]) if proposes else "")
    texts += command.values_of("--body", "-b", "--trailer")
    # Agents like to write -m "$(cat <<EOF … EOF)".
    bodies = ["\n".join(text.strip().split("\n")[1:-2]) if text.startswith("$(cat <<") else text for text in texts]
    return ["" if body.startswith("$") else body for body in bodies]


def _messages_given(command: Command) -> list[str]:
    clusters = [option for option in command.options if option[1:].isalpha() and option.endswith("m")]  # -m, -am
    attached = [word[2:] for word in command.arguments if word.startswith("-m") and len(word) > 2]
    return attached + command.values_of(*clusters, "--message")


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

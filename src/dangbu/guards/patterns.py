"""Command patterns, and whether a command fits one.

A pattern is a program and then terms, all of which must hold. `|` separates alternatives and `*` is a wildcard.

    git push     words, in this order           --force    a flag, in any usual spelling
    ~prod        a word mentioned anywhere      @main      the git branch that is acted on
    <curl        piped from this program        !term      the term must not hold
    $            no word follows

The program may be `*` for any, or `:test`, `:suite`, `:build` or `:lint` for a kind of check.
`=gradlew` is a program under that very name, where `gradle` would cover both.
Before the program, `HUSKY=0` is a variable of its environment; by itself, of any command's.
"""

from __future__ import annotations

from dangbu.calls.call import words_in
from dangbu.calls.command import Command, is_assignment, program_name
from dangbu.calls.git import only_shows
from dangbu.calls.paths import resolve
from dangbu.calls.runners import command_run_by, script_of
from dangbu.guards.globs import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Branches = Callable[[Command], list[str]]

# These only handle text and files, so a word among their arguments is a mention and not an act.
_TEXT_TOOLS = (
    "echo printf cat bat grep egrep rg ag find fd ls tree sed awk head tail less wc diff tee sort jq yq man which type "
    "cd mkdir touch cp mv rm chmod stat file test code vim open apply_patch dangbu write-output select-string"
)
# The first word after these is their subcommand, and the same word further on is something else.
_SUBCOMMAND_FIRST = "git gh npm pnpm yarn bun pip uv poetry cargo go docker kubectl helm terraform brew dotnet aws"
_GROUPS = "pr issue release repo compose image volume container system state s3"  # And so is the word after these.
_INTERPRETERS = "python node ruby php bash sh zsh tsx ts-node powershell pwsh source ."
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_NOT_SCRIPTS = ("bun test", "bun build", "pnpm deploy")  # Built in, so that with `run` they are something else.
_HARMLESS_FLAGS = ("--help", "--dry-run", "--dryrun", "--abort", "--list")
_HARMLESS_WORDS = ("list", "ls", "show", "status", "help")

# By program, or by program and subcommand. A short flag means different things elsewhere, so none is assumed.
_SPELLINGS = {
    "rm": "-r|-R|--recursive -f|--force",
    "cp": "-r|-R|--recursive -f|--force",
    "chmod": "-R|--recursive 777|0777|a+rwx|ugo+rwx",
    "chown": "-R|--recursive",
    "grep": "-r|-R|--recursive",
    "sed": "-i|--in-place|-i.*",
    "kill": "-9|-KILL|-SIGKILL",
    "pkill": "-9|-KILL|-SIGKILL -f|--full",
    "curl": "-k|--insecure -X|--request -d|--data",
    "git push": "--force|-f|+*|--mirror --delete|-d|:?* --set-upstream|-u --dry-run|-n",
    "git commit": "--no-verify|-n --all|-a --message|-m --signoff|-s",
    "git add": "--all|-A --force|-f --update|-u --patch|-p",
    "git clean": "--force|-f --dry-run|-n",
    "git branch": "--delete|-d --force|-f --move|-m",
    "git checkout": "--force|-f",
    "git rebase": "--interactive|-i",
    "git tag": "--delete|-d --force|-f --list|-l",
    "npm": "install|i|add uninstall|remove|rm|un update|up|upgrade test|t --global|-g --save-dev|-D --force|-f",
    "pnpm": "install|i remove|rm|uninstall update|up|upgrade --global|-g --save-dev|-D",
    "yarn": "upgrade|up --dev|-D",
    "bun": "install|i --global|-g",
    "pip": "--upgrade|-U --requirement|-r --editable|-e --index-url|-i",
    "uv": "--upgrade|-U",
    "conda": "--yes|-y update|upgrade",
    "apt": "--yes|-y",
    "cargo": "--release|-r build|b test|t run|r",
    "composer": "update|u|upgrade install|i",
    "docker": "--force|-f --all|-a --detach|-d",
    "docker compose": "--volumes|-v",
    "kubectl": "--namespace|-n --all-namespaces|-A --filename|-f namespace|namespaces|ns pod|pods|po "
    "deployment|deployments|deploy secret|secrets service|services|svc pvc|persistentvolumeclaim node|nodes",
    "helm": "uninstall|delete|del|un --namespace|-n",
    "mvn": "-DskipTests|-Dmaven.test.skip --update-snapshots|-U",
    "gradle": "-x|--exclude-task",
    "pytest": "-x|--exitfirst -n|--numprocesses",
    "jest": "-u|--updateSnapshot",
    "vitest": "-u|--update",
    "rails": "console|c server|s generate|g",
    "terraform": "-auto-approve|--auto-approve",
    "ansible-playbook": "--inventory|-i --check|-C --limit|-l",
    "rsync": "--dry-run|-n",
    "make": "--dry-run|-n",
}
# Words that call a program without its name being in the command line.
CALLED_AS = {
    "rm": "remove del erase rd ri rmdir",
    "mv": "move ren rename",
    "cp": "copy",
    "cat": "content type gc",
    "grep": "string findstr",
    "kill": "process",
    "curl": "invoke iwr irm",
    "gradle": "gradlew",
    "mvn": "mvnw",
    "python": "py",
}


def fits_pattern(command: Command, pattern: str, branches: Branches | None = None) -> bool:
    words = pattern.split()
    while words and is_assignment(words[0]):
        settings = words.pop(0).lower().split("|")
        if not any(fits(given.lower(), setting) for given in command.environment for setting in settings):
            return False
    if not words:
        return True
    programs, *terms = words
    if programs.startswith("="):
        return resolve(command.name).rpartition("/")[2].removesuffix(".bat") == programs[1:]
    views = _views(command)
    return any(_is_program(view, programs, terms) and _fits_terms(view, terms, branches) for view in views)


def is_harmless(command: Command, pattern: str) -> bool:
    """It only asks for help, looks or rehearses, which a rule against the real thing does not mean."""
    asks = command.arguments[-1:] == ["-h"] and command.program in _SUBCOMMAND_FIRST.split()
    asks = asks or ("help" not in pattern and any(view.subcommand == "help" for view in _views(command)))
    if asks or command.arguments == ["--version"] or only_shows(command):
        return True
    flags = [flag for flag in _HARMLESS_FLAGS if flag not in pattern]
    return any(_has_flag(command, flag) for flag in flags) and "--dry-run=none" not in command.arguments


def spellings(word: str, program: str, subcommand: str = "") -> list[str]:
    groups = f"{_SPELLINGS.get(f'{program} {subcommand}', '')} {_SPELLINGS.get(program, '')}".split()
    return next((group.split("|") for group in groups if word in group.split("|")), [word])


def programs_with(flag: str) -> list[str]:
    """The programs that have another spelling for this flag."""
    return [key.split()[-1] for key, groups in _SPELLINGS.items() if flag in groups.replace("|", " ").split()]


def _views(command: Command) -> list[Command]:
    """The command, and the other ways in which people name it."""
    program, operands = command.program, command.operands
    others = []
    if program == "docker-compose":
        others.append(["docker", "compose", *command.arguments])
    elif program == "docker" and operands[:1] == ["compose"]:
        others.append(["docker-compose", *_after(command, "compose")])
    elif program in _INTERPRETERS.split() and operands and not command.has_option("-c", "-m", "-e", "-n"):
        others.append([operands[0], *_after(command, operands[0])])
    elif program in _PACKAGE_MANAGERS and operands[:1] == ["run"]:
        if f"{program} {''.join(operands[1:2])}" not in _NOT_SCRIPTS:
            others.append([program, *(word for word in _after(command, "run") if word != "--")])
    elif program in _PACKAGE_MANAGERS[1:] and len(command.arguments) > 1 and operands:
        others.append([operands[0], *_after(command, operands[0])])  # They also run a package's own program.
    views = [Command(words, command.folder, command) for words in others]
    for view in views:
        view.environment, view.stdin = command.environment, command.stdin
    return [command, *views]


def _after(command: Command, word: str) -> list[str]:
    return command.arguments[command.arguments.index(word) + 1 :]


def _is_program(command: Command, programs: str, terms: list[str]) -> bool:
    if programs.startswith(":"):
        from dangbu.calls.checks import is_whole_suite, kind_of

        return is_whole_suite(command) if programs == ":suite" else kind_of(command) == programs[1:]
    if programs != "*":
        names = {command.program, command.program.removesuffix(".sh")}
        return any(fits(name, program) for name in names for program in programs.split("|"))
    if command.program in _TEXT_TOOLS.split() or script_of(command):
        return False
    if command.program in ("git", "gh"):
        return command.subcommand not in ("grep", "log", "search") and all(term[0] in "-!" for term in terms)
    return command.program in ("ssh", "kubectl") or not command_run_by(command)


def _fits_terms(command: Command, terms: list[str], branches: Branches | None) -> bool:
    words = [term for term in terms if term[0] not in "-~@<!" and term != "$"]
    others = (term for term in terms if term not in words and term != "$")
    if "$" in terms and any(operand != "." for operand in command.operands[len(words) :]):
        return False
    return _has_words(command, words) and all(_holds(command, term, branches) for term in others)


def _holds(command: Command, term: str, branches: Branches | None) -> bool:
    mark, choices = term[0], term[1:].split("|")
    if mark == "!":
        return not _holds(command, term[1:], branches)
    if mark == "~":
        return _mentions(command, choices)
    if mark == "@":
        acted_on = branches(command) if branches else []
        return "*" in acted_on or any(fits(branch, choice) for branch in acted_on for choice in choices)
    if mark == "<":
        fetched = any(f"({choice} " in word for word in command.arguments for choice in choices)
        return fetched or (command.upstream is not None and command.upstream.program in choices)
    if mark == "-":
        return any(_has_flag(command, flag) for flag in term.split("|"))
    return any(_is_word(command, operand, term) for operand in command.operands)


def _has_words(command: Command, words: list[str]) -> bool:
    operands = command.operands
    if words and command.program in _SUBCOMMAND_FIRST.split():
        operands = [operand for operand in operands if not operand.startswith("+")] or operands  # cargo +nightly
        if not operands or not _is_word(command, operands[0], words[0]):
            return False
        if words[1:] and operands[0] in _GROUPS.split() and not _is_word(command, "".join(operands[1:2]), words[1]):
            return False
    remaining = iter(operands)
    if not all(any(_is_word(command, operand, word) for operand in remaining) for word in words):
        return False
    return not words or next(remaining, "") not in _HARMLESS_WORDS  # `git stash list` stashes nothing.


def _is_word(command: Command, operand: str, term: str) -> bool:
    path = resolve(operand)
    for choice in (spelling for word in term.split("|") for spelling in spellings(word, command.program)):
        task = operand.rpartition(":")[2] if command.program == "gradle" else operand  # `:app:clean` is `clean`.
        is_pinned = operand.startswith(tuple(choice + sign for sign in ("@", "==", ">", "<", "~=", "[")))
        if is_pinned or any(fits(name.lower(), choice.lower()) for name in (operand, task)):
            return True
        named = resolve(choice)
        is_the_script = "." in named[1:] and program_name(operand) == named
        if path == named or is_the_script or (len(named) > 1 and path.startswith(f"{named}/")):
            return True
    return False


def _has_flag(command: Command, flag: str) -> bool:
    name, _, value = flag.partition("=")
    names = spellings(name, command.program, command.subcommand)
    if value:
        joined = [option[2:] for option in command.options if option[:2] in names]
        return any(fits(given.lower(), value.lower()) for given in command.values_of(*names) + joined)
    wildcards = [spelling for spelling in names if "*" in spelling or spelling == "--"]
    return (flag != "--" and command.has_option(*names)) or any(
        fits(word, wild) for word in command.arguments for wild in wildcards
    )


def _mentions(command: Command, choices: list[str]) -> bool:
    runners = [runner for runner in command.runners if not script_of(runner)]
    arguments = [word for source in (command, *runners) for word in (source.name, *source.arguments)]
    prose = command.values_of("-m", "--message", "--body", "--title") if command.program in ("git", "gh") else []
    text = " ".join([*(word for word in arguments if word not in prose), *command.environment, command.folder])
    text = f"{text} {command.input_text}"
    humps = "".join(f" {char}" if char.isupper() else char for char in text[:2000])
    said = f" {' '.join(words_in(text))} {' '.join(words_in(humps))} "
    for choice in choices:
        phrase = " ".join(words_in(choice))
        if phrase and any(f" {phrase}{ending}" in said for ending in (("",) if choice[-1] == "*" else (" ", "s "))):
            return True
    return False

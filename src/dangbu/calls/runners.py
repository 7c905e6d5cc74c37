"""Programs that run another command: `sudo`, `xargs`, `npx`, `uv run`, `python -m`, `bash -c` and their like."""

from __future__ import annotations

from itertools import takewhile

from dangbu.calls.call import ELSEWHERE
from dangbu.calls.command import Command, is_assignment

# The words that open a runner, and those of its options that take a value.
_RUNNERS = {
    "sudo": "-u -g -h -p -C -D --user --group --chdir",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "timeout": "-s -k --signal --kill-after",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "",
    "unbuffer": "",
    "arch": "-arch",
    "taskset": "-c",
    "flock": "-w",
    "gtimeout": "-s -k",
    "strace": "-e -o",
    "nohup": "",
    "setsid": "",
    "exec": "-a",
    "command": "",
    "builtin": "",
    "watch": "-n --interval",
    "caffeinate": "-t",
    "xvfb-run": "-s",
    "xargs": "-I -n -P -d -L -s -a -E --max-args --max-procs --delimiter --arg-file",
    "parallel": "-j",
    "wsl": "-d -u --cd",
    "cross-env": "",
    "dotenv": "-e -f -c",
    "npx": "-p --package",
    "bunx": "-p --package",
    "pnpx": "",
    "corepack": "",
    "uvx": "--from --with -p --python",
    "xcrun": "--sdk -sdk",
    "fvm": "",
    "microk8s": "",
    "rtk": "",
    "rtk proxy": "",
    "rtk err": "",
    "rtk summary": "",
    "chronic": "",
    "noglob": "",
    "winpty": "",
    "busybox": "",
    "pkexec": "--user",
    "gosu": "",
    "proxychains": "-f",
    "proxychains4": "-f",
    "systemd-run": "-p -u --property --unit",
    "dotenvx run": "-f -e --env-file --env",
    "infisical run": "--env --path --projectId",
    "devbox run": "-c --config",
    "devenv shell": "",
    "volta run": "--node --npm --pnpm --yarn",
    "fnm exec": "--using",
    "rustup run": "",
    "opam exec": "--switch",
    "stack exec": "",
    "cabal exec": "",
    "npm exec": "-w --workspace --package",
    "pnpm exec": "",
    "pnpm dlx": "--package",
    "yarn exec": "",
    "yarn dlx": "-p",
    "bun x": "",
    "uv run": "--with --python -p --project --directory --package --extra --group --env-file --with-requirements",
    "uv tool run": "--from --with -p --python",
    "poetry run": "",
    "pipenv run": "",
    "pipx run": "--spec",
    "pdm run": "",
    "hatch run": "",
    "rye run": "",
    "pixi run": "-e",
    "conda run": "-n -p --name --prefix",
    "mamba run": "-n -p --name --prefix",
    "micromamba run": "-n -p --name --prefix",
    "coverage run": "--source --rcfile",
    "bundle exec": "",
    "composer exec": "",
    "dart run": "",
    "go tool": "",
    "direnv exec": "",
    "doppler run": "-p -c",
    "op run": "--env-file",
    "aws-vault exec": "",
    "asdf exec": "",
    "rbenv exec": "",
    "pyenv exec": "",
    "podman exec": "-u -w -e --user --workdir --env",
    "docker exec": "-u -w -e --user --workdir --env",
    "docker compose exec": "-u -w -e --user --workdir --env",
    "docker compose run": "-u -w -e -v -p --user --workdir --env --name --entrypoint",
    "docker-compose exec": "-u -w -e --user --workdir --env",
    "docker-compose run": "-u -w -e -v -p --user --workdir --env --name --entrypoint",
    "kubectl exec": "-n -c --namespace --container --context",
    "ssh": "-i -p -o -l -J -F -L -R",
}
# These name a duration, a file, a container or a host ahead of the command.
_TAKES_AN_OPERAND = (
    "timeout",
    "gtimeout",
    "flock",
    "direnv",
    "gosu",
    "rustup",
    "podman",
    "aws-vault",
    "docker",
    "docker-compose",
    "kubectl",
    "ssh",
)
_ELSEWHERE = ("podman", "docker", "docker-compose", "kubectl", "ssh")
# These name packages first, and then the command behind one of these words.
_BEHIND_A_MARK = {
    **dict.fromkeys(("nix shell", "nix develop"), ("-c", "--command")),
    **dict.fromkeys(("mise exec", "mise x", "flox activate", "guix shell"), ("--",)),
}
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh", "fish", "su")


def script_of(command: Command) -> tuple[str, bool] | None:
    """The script that a shell is given to run, and whether it is PowerShell."""
    program, arguments = command.program, command.arguments
    if program == "eval":
        return " ".join(arguments), False
    if program == "nix-shell" and (scripts := command.values_of("--run", "--command")):
        return scripts[0], False
    if program in _SHELLS:
        for index, argument in enumerate(arguments[:-1]):
            if argument.startswith("-") and "c" in argument and argument[1:].isalpha():
                return arguments[index + 1], False
        return None if command.operands or command.has_option("-n") else (command.input_text, False)
    if program in ("powershell", "pwsh", "cmd"):
        for index, argument in enumerate(arguments):
            if argument.lower() in ("/c", "//c") or (len(argument) > 1 and "-command".startswith(argument.lower())):
                return " ".join(arguments[index + 1 :]), True
        if len(command.operands) == 1 and " " in command.operands[0] and not command.has_option("-File"):
            return command.operands[0], True
    return None


def command_run_by(runner: Command) -> Command | None:
    """The command that this one starts from its own arguments."""
    words = _words_run_by(runner)
    environment = []
    while words and is_assignment(words[0]):
        environment.append(words.pop(0))
    if not words:
        return None
    folder = ELSEWHERE if runner.program in _ELSEWHERE else runner.working_folder
    if runner.program == "rtk" and words[0] == "read":
        words[0] = "cat"
    if len(words) == 1 and " " in words[0] and runner.program in ("ssh", "watch", "devbox", "rtk", "flock", "env"):
        words = ["sh", "-c", words[0]]
    command = Command(words, folder, runner)
    command.environment = runner.environment + environment
    command.stdin, command.upstream = runner.stdin, runner.upstream
    return command


def found_by(command: Command | None) -> list[str]:
    """The files that `find`, `ls`, `grep -l` or `echo` names to the next command, as far as its arguments tell."""
    if command is None:
        return []
    if command.program == "find":
        roots = takewhile(lambda word: word[:1] not in "-(!", command.arguments)
        names = command.values_of("-name", "-iname") or ["*"]
        return [f"{root.rstrip('/')}/**/{name}" for root in list(roots) or ["."] for name in names]
    searches = command.program in ("grep", "rg") and command.has_option("-l")
    if searches or command.program == "ls":
        listed = command.operands[1:] if searches else command.operands
        return [path if "." in path[1:] or "*" in path else f"{path}/*" for path in listed]
    return command.operands if command.program == "echo" else []


def _words_run_by(runner: Command) -> list[str]:
    program, arguments = runner.program, runner.arguments
    if program in ("python", "pypy") and "-m" in arguments[:4] and not arguments[0].endswith(".py"):
        return arguments[arguments.index("-m") + 1 :]
    if program == "find":
        start = next((index for index, word in enumerate(arguments) if word in ("-exec", "-execdir")), len(arguments))
        end = next((index for index in range(start, len(arguments)) if arguments[index] in (";", "+")), None)
        return _with_files(arguments[start + 1 : end], "{}", found_by(runner))
    if program == "command" and runner.has_option("-v", "-V") and arguments[0].startswith("-"):
        return []
    if program == "nix" and "run" in runner.operands[:2]:
        package = [word.rpartition("#")[2] for word in runner.operands if "#" in word]
        return package[:1] and package[:1] + _behind(arguments, ("--",))
    for word in runner.operands[:2]:  # An option's value may stand first.
        if marks := _BEHIND_A_MARK.get(f"{program} {word}"):
            return _behind(arguments, marks)
    words = _after_opening(runner)
    if program != "xargs" or not words:
        return words
    slots = [*runner.values_of("-I"), *(option[2:] for option in runner.options if option.startswith("-I"))]
    files = found_by(runner.upstream)
    return _with_files(words, slots[0], files) if slots else words + files


def _behind(arguments: list[str], marks: tuple[str, ...]) -> list[str]:
    return next((arguments[index + 1 :] for index, word in enumerate(arguments) if word in marks), [])


def _after_opening(runner: Command) -> list[str]:
    operands = runner.operands[:2]
    openings = (" ".join([runner.program, *operands[:count]]) for count in (2, 1, 0))
    opening = next((words for words in openings if words in _RUNNERS), None)
    if opening is None:
        return []
    start = runner.arguments.index(opening.split()[-1]) + 1 if " " in opening else 0
    valued, to_skip = _RUNNERS[opening].split(), int(runner.program in _TAKES_AN_OPERAND)
    arguments = iter(runner.arguments[start:])
    for argument in arguments:
        if argument in valued:
            next(arguments, None)
        elif argument.startswith("-"):
            continue
        elif to_skip:
            to_skip -= 1
        else:
            return [argument, *arguments]
    return []


def _with_files(words: list[str], placeholder: str, files: list[str]) -> list[str]:
    files = files or ["$FILE"]
    return [file for word in words for file in (files if word == placeholder else [word])]

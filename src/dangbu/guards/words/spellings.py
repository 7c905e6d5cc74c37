"""The usual other spellings of a subcommand or a flag."""

from __future__ import annotations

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
    "git push": "--force|-f|+* --delete|-d|:?* --set-upstream|-u --dry-run|-n",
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
# Programs that do the same job under another name.
_TWINS = ("apt|apt-get", "rails|rake")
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


def spellings(word: str, program: str, subcommand: str = "") -> list[str]:
    groups = f"{_SPELLINGS.get(f'{program} {subcommand}', '')} {_SPELLINGS.get(program, '')}".split()
    return next((group.split("|") for group in groups if word in group.split("|")), [word])


def programs_with(flag: str) -> list[str]:
    """The programs that have another spelling for this flag."""
    return [key.split()[-1] for key, groups in _SPELLINGS.items() if flag in groups.replace("|", " ").split()]


def twins(program: str) -> str:
    return next((group for group in _TWINS if program in group.split("|")), program)

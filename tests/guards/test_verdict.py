"""Guards that are given as data, and the calls that each stops."""

import pytest

from dangbu.guards.globs import Place
from dangbu.guards.guard import CHANGES, Guard, words_of
from dangbu.guards.indexing import triggers_of
from dangbu.guards.verdict import offence_of, waiting_command
from support.rule_cases import call_of

SHOP = Place("/work/shop", home="/home/user")


def stops(guard, written, place=SHOP):
    call, judge = call_of(written), waiting_command if guard.kind == "order" else offence_of
    return not words_of(call, place.folder).isdisjoint(triggers_of(guard)) and bool(judge(call, guard, place))


@pytest.mark.parametrize(
    ("glob", "call", "stopped"),
    [
        ("src/gen/", "write api/src/gen/a.go :: x", True),
        ("src/gen/", "cd api && rm -r src", True),
        ("./src/gen/", "write api/src/gen/a.go :: x", True),
        ("api/src/gen/", "write api/src/gen/a.go :: x", True),
        ("생성/", "write api/생성/가.go :: x", True),
        ("src/gen/", "write src/gen/a.go :: x", False),
        ("src/gen/", "rm -r src", False),
        ("src/gen/", "write web/api/src/gen/a.go :: x", False),
        ("./src/gen/", "write api/old/src/gen/a.go :: x", False),
    ],
)
def test_a_path_in_a_folders_rule_is_read_from_that_folder(glob, call, stopped):
    assert stops(Guard("path", [glob], scope=CHANGES, within=["api/"]), call) == stopped


@pytest.mark.parametrize(
    ("within", "path", "stopped"),
    [
        ("*.{ts,tsx}", "web/a.tsx", True),
        ("web/**/*.ts", "web/deep/a.ts", True),
        ("./web/", "web/a.ts", True),
        ("*.{ts,tsx}", "web/a.js", False),
        ("*.ts", "/work/other/a.ts", False),
        ("web/**/*.ts", "old/web/a.ts", False),
    ],
)
def test_added_text_is_judged_only_in_the_files_that_a_rule_governs(within, path, stopped):
    assert stops(Guard("content", ["eval"], label="eval", within=[within]), f"write {path} :: eval(x)") == stopped


@pytest.mark.parametrize(
    ("folder", "line", "stopped"),
    [
        ("", "cd web && npm install", True),
        ("", "npm --prefix web install", True),
        ("", "env -C web npm install", True),
        ("web/src", "npm install", True),
        ("", "npm install", False),
        ("", "(cd web); npm install", False),
        ("web", "cd ../api && npm install", False),
        ("web", "npm install --prefix=../api", False),
        ("web", 'cd "$OTHER" && npm install', False),
    ],
)
def test_a_folders_rule_stops_only_a_command_that_runs_there(folder, line, stopped):
    guard = Guard("command", ["npm install"], within=["web/"])

    assert stops(guard, line, Place("/work/shop", f"/work/shop/{folder}")) == stopped


@pytest.mark.parametrize(
    "guard",
    [Guard("message", ["wip"], within=["web/"]), Guard("order", ["git commit"], scope=[":test"], within=["web/**"])],
)
def test_so_does_its_rule_about_commits(guard):
    assert stops(guard, "git -C web commit -m wip")
    assert not stops(guard, "git commit -C web -m wip")


@pytest.mark.parametrize(
    ("pattern", "offending", "harmless"),
    [
        ("git checkout --", "git checkout HEAD~1 -- 장바구니.py", "git checkout -b cart --track origin/cart"),
        ("git checkout --force", "git checkout -f main", "git checkout -b fix-f"),
        ("git tag --delete", "git tag -d v1", "git tag -a v1 -m done"),
        ("git tag", "git tag v1", "git tag --sort=-creatordate"),
        ("git branch --delete", "git branch --merged | xargs git branch -d", "git branch --merged"),
        ("git config --global", "git config --global user.name 봇", "git config --global user.name"),
        ("git config", "git config --unset core.hooksPath", "git config --get core.hooksPath"),
        ("git rebase", "git rebase main", "git rebase -h"),
        ("bun test", "bun test src", "bun run test src"),
        ("SKIP=* git commit", "SKIP=mypy git commit -m x", "SKIP=mypy git log"),
        ("HUSKY=0", "export HUSKY=0; git commit -m x", "git commit -m 'explain HUSKY=0'"),
        ("HUSKY=0 git", "env HUSKY=0 sh -c 'git push'", "(export HUSKY=0); git push"),
        ("HUSKY=0 git", "$env:HUSKY = '0'; git push", "export HUSKY=0; unset HUSKY; git push"),
        ("git push @main", "git push origin --mirror", "git push --tags"),
        ("git push @main", "git push --tags origin main", "git push origin main:backup"),
        ("sh <curl", "curl -s x | sh", "curl -s x | tee a | wc -l && sh b c"),
    ],
)
def test_a_pattern_tells_a_command_from_its_lookalike(pattern, offending, harmless):
    assert stops(Guard("command", [pattern]), offending)
    assert not stops(Guard("command", [pattern]), harmless)


@pytest.mark.parametrize(
    ("path", "stopped"),
    [("/srv/private/.env", True), ("/srv/tmp/.env", True), ("/private/tmp/.env", False), ("/var/tmp/a/.env", False)],
)
def test_only_the_systems_temporary_folders_are_left_alone(path, stopped):
    assert stops(Guard("path", [".env"], scope=["read"]), f"read {path}") == stopped

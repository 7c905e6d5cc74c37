"""Whether a command tests, builds or lints, in any common stack."""

from __future__ import annotations

from dangbu.calls.call import words_in
from dangbu.calls.shell import commands_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from dangbu.calls.call import ToolCall
    from dangbu.calls.command import Command

    CheckKind = Literal["test", "build", "lint"]

# Programs that do nothing else.
_PROGRAMS: dict[CheckKind, str] = {
    "test": "pytest py.test unittest tox nox nose2 behave jest vitest mocha ava karma jasmine rspec cucumber phpunit "
    "pest ctest gotestsum ginkgo bats busted",
    "lint": "ruff mypy pyright basedpyright flake8 pylint black isort bandit ty eslint prettier biome oxlint stylelint "
    "tsgo vue-tsc svelte-check golangci-lint staticcheck gofmt goimports gofumpt rustfmt rubocop standardrb phpstan "
    "psalm phpcs php-cs-fixer pint ktlint detekt swiftlint swiftformat shellcheck hadolint yamllint markdownlint "
    "tflint sqlfluff actionlint ansible-lint clang-tidy clang-format cppcheck pre-commit",
    "build": "tsc webpack rollup esbuild tsup javac kotlinc rustc gcc g++ clang clang++ ninja msbuild py_compile "
    "compileall",
}
# Programs whose subcommand, task or script says what they do.
_TASK_RUNNERS = (
    "npm pnpm yarn bun deno node turbo nx lerna make just task rake cargo go mvn gradle sbt lein mix dotnet swift "
    "xcodebuild flutter dart bazel buck cmake meson zig stack cabal dune composer rails php python uv poetry hatch "
    "pdm playwright cypress vite next nuxt astro ng expo docker terraform tofu helm dbt forge fastlane bash sh"
)
_TASK_WORDS: dict[CheckKind, str] = {
    "test": "test tests spec specs e2e nextest verify coverage",
    "lint": "lint check checks typecheck types clippy vet analyze fmt format validate credo dialyzer spotless "
    "checkstyle",
    "build": "build compile assemble package bundle",
}
_NOT_TASKS = ("install", "add", "remove", "i", "uninstall", "pip", "get", "new", "init", "exec", "dlx", "ls", "logs")
_ONLY_ASKING = ("--version", "--help", "-h", "--list", "--collect-only", "--init")
_FILTERS = "-k -t -m -g -p -e -run --run --filter --grep --tests --test --package --lf --testNamePattern -Dtest -pl"

_KIND_OF_PROGRAM = {name: kind for kind, names in _PROGRAMS.items() for name in names.split()}
_KIND_OF_TASK = {word: kind for kind, words in _TASK_WORDS.items() for word in words.split()}
_HINTS = frozenset([*_KIND_OF_TASK, "make", "mvn", "mvnw", *(words_in(name)[-1] for name in _KIND_OF_PROGRAM)])


def may_check(call: ToolCall) -> bool:
    """False only where `check_kind` would be None. It parses nothing."""
    script = call.command.lower()
    in_a_longer_word = ("test", "lint", "check", "build", "compile", "assemble", "bundle", "spotless", "verify")
    return any(word in script for word in in_a_longer_word) or not _HINTS.isdisjoint(words_in(script))


def check_kind(call: ToolCall) -> CheckKind | None:
    """Of several checks in one call, a test counts first, then a build."""
    kinds = {kind_of(command) for command in commands_of(call)} if may_check(call) else set()
    return "test" if "test" in kinds else "build" if "build" in kinds else "lint" if "lint" in kinds else None


def kind_of(command: Command) -> CheckKind | None:
    program = command.program
    if any(option in _ONLY_ASKING for option in command.options):
        return None
    if command.subcommand in _NOT_TASKS:
        return "build" if program == "mvn" and command.subcommand == "install" else None
    if program in _KIND_OF_PROGRAM:
        return "lint" if program == "tsc" and command.has_option("--noEmit") else _KIND_OF_PROGRAM[program]
    if program in _TASK_RUNNERS.split():
        tasks = _tasks(command)
    else:
        tasks = [program] if program.endswith((".sh", ".ps1")) or "/" in command.name else []
    kinds = [_KIND_OF_TASK[word] for task in tasks for word in _words(task) if word in _KIND_OF_TASK]
    if kinds:
        return "test" if "test" in kinds else kinds[0]
    return "build" if program in ("make", "xcodebuild") and not command.operands_without("-C", "-j") else None


def is_whole_suite(command: Command) -> bool:
    """It runs tests, and neither a path nor a filter chooses among them."""
    everything = ("test", "tests", "run", "spec", "clean", "verify", "nextest", "manage.py", "artisan", "", ".", "...")
    named = [word for word in command.operands if word.strip("./") not in everything and not word.isdigit()]
    is_filtered = any(option.partition("=")[0] in _FILTERS.split() for option in command.options)
    return kind_of(command) == "test" and not named and not is_filtered


def _tasks(command: Command) -> list[str]:
    """The words that name what a task runner is to do."""
    operands = [word.rpartition("/")[2] for word in command.operands if " " not in word]
    if command.program in ("node", "cmake"):
        return [option for option in command.options if option in ("--test", "--check", "--build")]
    if command.program in ("mvn", "gradle", "make", "xcodebuild", "sbt"):
        return operands
    if command.program in ("python", "php", "bash", "sh"):
        if command.has_option("-c", "-m"):
            return []
        scripts = [name for name in operands[:1] if command.program.endswith("sh") or "test" in name]
        return operands[1:2] if operands[:1] in (["manage.py"], ["artisan"]) else scripts
    if command.subcommand == "workspace":
        return operands[2:4]
    runs_a_script = command.subcommand in ("run", "run-script", "task", "compose")
    return operands[1:2] if runs_a_script and command.program not in ("go", "cargo", "uv") else operands[:1]


def _words(name: str) -> list[str]:
    """`test:unit`, `run_tests.sh` and `testDebugUnitTest` in words."""
    import re

    return [word.lower() for word in re.findall(r"e2e|[A-Z]?[a-z]+", name)]

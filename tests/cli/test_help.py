import importlib
import re
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from dangbu.cli.main import dangbu as group
from dangbu.home import commands
from support.command import EXECUTABLE

CHECKOUT = Path(__file__).parents[2]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in CHECKOUT.glob("docs/*.md"))


def every_command(parent=group, path=()):
    context = click.Context(parent)
    for name in parent.list_commands(context):
        command = parent.get_command(context, name)
        yield " ".join([*path, name]), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))


COMMANDS = dict(every_command())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_an_example_and_is_in_the_manual(name):
    assert f"dangbu {name}" in COMMANDS[name].help.partition("Example")[2]
    assert re.search(rf"(dangbu |`){name.split()[0]}\b", MANUAL)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_says_what_it_does(name):
    options = [each for each in COMMANDS[name].params if isinstance(each, click.Option) and not each.hidden]
    assert [option.name for option in options if not option.help] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_its_help_in_korean(name, monkeypatch):
    monkeypatch.setenv("DANGBU_LANG", "ko")
    done = CliRunner().invoke(group, [*name.split(), "--help"], prog_name="dangbu")

    assert done.exit_code == 0, done.exception
    assert re.search("[가-힣]", done.output.split("\n\n")[1])
    assert f"dangbu {name}" in done.output.partition("예:")[2]


def test_the_overview_lists_every_command_in_both_languages(dangbu):
    defined = {
        name.removesuffix("_command")
        for module in {definition.module for definition in commands.COMMANDS.values()}
        for name in vars(importlib.import_module(f"dangbu.cli.{module}"))
        if name.endswith("_command")
    }
    assert set(re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", dangbu("--help"))) == defined
    assert set(re.findall(r"(?m)^  ([a-z]+)  .*[가-힣]", dangbu("--lang", "ko", "--help"))) == defined


def test_usage_errors_are_in_korean_too(dangbu):
    assert "오류: 인자가 빠졌습니다" in dangbu.error("--lang", "ko", "recall")
    assert "오류: nope: 그런 파일이나 폴더가 없습니다" in dangbu.error("compact", "--lang", "ko", "nope")


def test_a_mistyped_command_says_what_to_type(dangbu):
    assert "`dangbu compact`" in dangbu.error("compcat")
    assert "dangbu --help" in dangbu.error("xyzzy")


@pytest.mark.posix
@pytest.mark.parametrize(("typed", "offered"), [("forg", "forget"), ("recall --sc", "--scope"), ("skill cr", "create")])
def test_bash_completes_commands_and_options(dangbu, typed, offered):
    script = (
        f'eval "$(dangbu completion bash)"; COMP_WORDS=(dangbu {typed}); COMP_CWORD={len(typed.split())}; '
        '_dangbu_completion dangbu; echo "${COMPREPLY[@]}"'
    )
    env = dangbu.env | {"PATH": f"{EXECUTABLE.parent}:{dangbu.env['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, text=True).split() == [offered]


@pytest.mark.parametrize(
    "arguments", ["--help --lang ko", "-h --lang=ko", "skill list --help --lang ko", "list --nope --lang ko"]
)
def test_the_language_may_be_named_last(dangbu, arguments):
    done = dangbu.run(*arguments.split())
    assert "사용법" in done.stdout + done.stderr

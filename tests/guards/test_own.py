"""The guard on dangbu's own memory and settings."""

import click
import pytest

from dangbu.calls.call import ToolCall
from dangbu.cli.main import dangbu as command_line
from dangbu.guards.globs import Place
from dangbu.guards.own import own_offence
from dangbu.home.files import state_path

CHANGING_COMMANDS = """
    install uninstall learn remember edit forget pause resume share import forbid enforce relax chat replay bench hook
    sidebar history:on history:off judge:on judge:off judge:run skill:create skill:use routing:on routing:off""".split()
CHANGING_OPTIONS = ["adopt --yes", "adopt -y", "doctor --salvage", "report --seed"]


def is_stopped(line, message=""):
    return own_offence(ToolCall("Bash", {"command": line}), Place("/work/shop", home="/home/user"), message) is not None


def ways_to_call():
    """Every command and subcommand that click knows, with its options."""
    context = click.Context(command_line)
    for name in command_line.list_commands(context):
        command = command_line.get_command(context, name)
        yield name, command
        yield from ((f"{name}:{word}", inner) for word, inner in getattr(command, "commands", {}).items())
        for argument in (one for one in command.params if isinstance(one, click.Argument) and not one.required):
            choices = getattr(argument.type, "choices", ()) if name not in CHANGING_COMMANDS else ()
            yield from ((f"{name}:{word}", command) for word in choices)


def test_every_command_and_option_is_known_to_read_or_to_change():
    """If this fails, add what only reads to `home/commands.py`, and what changes something to the lists above."""
    stopped = []
    for name, command in ways_to_call():
        line = f"dangbu {name.replace(':', ' ')} --json"
        options = [flag for one in command.params if isinstance(one, click.Option) for flag in one.opts]
        stopped += [name] if is_stopped(line) else [f"{name} {it}" for it in options if is_stopped(f"{line} {it}")]

    assert sorted(stopped) == sorted(CHANGING_COMMANDS + CHANGING_OPTIONS)


@pytest.mark.parametrize(
    ("line", "stopped"),
    [
        ("dangbu review", True),
        ("dangbu vacuum", True),
        ("dangbu list --purge", True),
        ("dangbu judge reset", True),
        ("dangbu --lang ko report --days 7 --seed", True),
        ("dangbu --lang ko report --days 7", False),
        ("dangbu adopt AGENTS.md --yes --dry-run", False),
        ("dangbu --version", False),
        ("export DANGBU_HOME=/tmp/trial; dangbu forget --all", False),
    ],
)
def test_only_what_is_known_to_change_nothing_runs(line, stopped):
    assert is_stopped(line) == stopped


def test_a_command_that_reads_may_write_its_output_anywhere_but_the_state_folder():
    assert is_stopped(f"cd '{state_path()}' && dangbu report --html=memory.db")
    assert not is_stopped("dangbu export -o 습관.jsonl")


@pytest.mark.parametrize("message", ["run dangbu adopt for me", "dangbu adopt 실행해줘"])
def test_the_users_request_allows_that_command_alone(message):
    assert not is_stopped("dangbu --lang ko adopt --yes", message)
    assert is_stopped("dangbu doctor --salvage", message)

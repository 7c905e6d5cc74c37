"""The command group. A command's module is imported only when that command runs."""

import importlib
import io
import os
import sys

import click

from dangbu import __version__
from dangbu.cli import commands
from dangbu.cli.options import language_option
from dangbu.home.errors import DangbuError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(commands.__path__[0])
        return sorted(name[:-3].rstrip("_") for name in files if name.endswith(".py") and not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = importlib.import_module(f"{commands.__name__}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except DangbuError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left.
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error


@click.group("dangbu", cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="dangbu")
@language_option
def dangbu() -> None:
    """Keep coding agents on what you said. Start with `dangbu demo`, then `dangbu install`."""


def run_command_line() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Whatever the console's code page.
    dangbu(prog_name="dangbu", color=False if os.environ.get("NO_COLOR") else None)

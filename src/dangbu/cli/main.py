"""The command group, its help and its errors. A command's module is imported only when that command runs."""

import atexit
import gc
import importlib
import inspect
import io
import os
import sys
from itertools import pairwise
from typing import NoReturn

import click

from dangbu import __version__
from dangbu.cli.console import language_option, print_text
from dangbu.cli.terminal import filter_output
from dangbu.home.commands import COMMANDS, SECTIONS
from dangbu.home.errors import DangbuError
from dangbu.home.locale import LANGUAGE_VARIABLE, LANGUAGES, tr, user_language

_ABOUT_THIS_PROJECT = "memory explain status editing review guards check adopt learning sharing skills chat".split()


class BilingualContext(click.Context):
    """`--help` in the user's language. English is in the commands' docstrings, Korean in help.ko.toml."""

    def get_help(self) -> str:
        if user_language() == "ko":
            self._translate(_korean_help())
        return _in_users_language(super().get_help())

    def _translate(self, catalogue: dict[str, dict[str, str]]) -> None:
        command, name = self.command, self.command_path.removeprefix("dangbu ")
        words = catalogue["shared"] | catalogue[name]
        _, mark, examples = inspect.cleandoc(command.help or "").partition("\b")
        command.help = f"{words['about']}\n\n{mark}{examples}"
        for option in command.get_params(self):
            if isinstance(option, click.Option) and not option.hidden:
                option.help = words[max(option.opts, key=len)]
        for subname, subcommand in getattr(command, "commands", {}).items():
            subcommand.short_help = catalogue[f"{name} {subname}"]["about"].partition("\n")[0]


class Commands(click.Group):
    context_class = BilingualContext

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Help, a mistake or a notice may come before click has reached `--lang`, so it is looked for first."""
        options = args[: args.index("--")] if "--" in args else args
        for language in LANGUAGES:
            if f"--lang={language}" in options or ("--lang", language) in pairwise(options):
                os.environ[LANGUAGE_VARIABLE] = language
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"dangbu.cli.{COMMANDS[cmd_name].module}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        for each in (command, *getattr(command, "commands", {}).values()):
            each.context_class = BilingualContext
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for meant in get_close_matches(args[0], names, 1):
                ctx.fail(
                    tr(
                        f"No such command '{args[0]}'. Did you mean `dangbu {meant}`?",
                        f"'{args[0]}' 명령은 없습니다. `dangbu {meant}` 아닌가요?",
                    )
                )
        if not ctx.resilient_parsing and args[0] in COMMANDS and COMMANDS[args[0]].module in _ABOUT_THIS_PROJECT:
            from dangbu.cli.records import follow_folder
            from dangbu.cli.upgrade import tell_of_upgrade

            follow_folder(os.getcwd())
            tell_of_upgrade()
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, section in SECTIONS.items():
            with formatter.section(tr(*title)):
                formatter.write_dl([(name.ljust(width), tr(*one.summary)) for name, one in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            _need_a_working_folder()
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left.
        except (DangbuError, OSError) as error:
            named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
            _fail(click.ClickException(named or str(error)))
        except click.ClickException as error:
            _fail(error)


@click.group("dangbu", cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="dangbu")
@language_option
def dangbu() -> None:
    """Keep coding agents on what you said. Start with `dangbu demo`, then `dangbu install`."""


def run_command_line() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Whatever the console's code page.
    filter_output()
    # A long session is a million objects and little garbage: the collector need not go over them often, nor at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    dangbu(prog_name="dangbu", color=False if os.environ.get("NO_COLOR") else None)


def _in_users_language(text: str) -> str:
    """Help or an error, without the English phrases that click and the system put in it."""
    for english, korean in _korean_help()["phrases"].items() if user_language() == "ko" else ():
        text = text.replace(english, korean)
    return text


def _korean_help() -> dict[str, dict[str, str]]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "help.ko.toml"), "rb") as file:
        return tomllib.load(file)


def _need_a_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        raise DangbuError(tr("this folder is gone; `cd` to another", "현재 폴더가 없습니다. `cd`로 옮기세요")) from None


def _fail(error: click.ClickException) -> NoReturn:
    shown = io.StringIO()
    error.show(shown)
    print_text(_in_users_language(shown.getvalue()).removesuffix("\n"), err=True)
    sys.exit(error.exit_code)

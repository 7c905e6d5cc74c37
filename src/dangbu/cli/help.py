"""`--help` in the user's language. English is in the commands' docstrings, Korean in help.ko.toml."""

import inspect
import os

import click

from dangbu.home.locale import user_language


class BilingualContext(click.Context):
    def get_help(self) -> str:
        if user_language() == "ko":
            self._translate(_catalogue())
        return in_users_language(super().get_help())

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


def in_users_language(text: str) -> str:
    """Help or an error, without the English phrases that click and the system put in it."""
    for english, korean in _catalogue()["phrases"].items() if user_language() == "ko" else ():
        text = text.replace(english, korean)
    return text


def _catalogue() -> dict[str, dict[str, str]]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "help.ko.toml"), "rb") as file:
        return tomllib.load(file)

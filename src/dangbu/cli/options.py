"""Options that several commands share."""

import os

import click

from dangbu.home.locale import LANGUAGE_VARIABLE, LANGUAGES


def _use_language(_context: click.Context, _parameter: click.Parameter, language: str | None) -> None:
    if language:
        os.environ[LANGUAGE_VARIABLE] = language


language_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    callback=_use_language,
    expose_value=False,
    is_eager=True,
    help="Language of messages. Default: the locale's.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
config_option = click.option(
    "--config", type=click.Path(dir_okay=False), metavar="PATH", help="Try this file in place of dangbu's config."
)

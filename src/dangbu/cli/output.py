"""How commands print: results on stdout, warnings on stderr."""

import json
from collections.abc import Iterable

import click

from dangbu.home.locale import tr


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"{tr('warning', '경고')}: {warning}", err=True)

"""Searching sessions: `recall`. Agents run it often, so it shares its imports with no other command."""

import os
from dataclasses import asdict

import click

from dangbu.cli.console import json_option, language_option, print_json, print_warnings
from dangbu.recall.query import ROLES, SCOPES, Query, Source
from dangbu.recall.search import recall
from dangbu.transcripts.finder import resolve_session


@click.command("recall")
@click.argument("file")
@click.argument("query", nargs=-1)
@click.option(
    "--scope",
    type=click.Choice(SCOPES),
    default="lineage",
    show_default=True,
    help="The active branch, every branch, or this project's sessions in every host.",
)
@click.option("--role", type=click.Choice(ROLES), help="Only entries of this role.")
@click.option("--page", type=click.IntRange(1), default=1, metavar="N", help="Which page of the results.")
@click.option("--touched", is_flag=True, help="List the files that were changed.")
@json_option
@language_option
def recall_command(
    file: str, query: tuple[str, ...], scope: str, role: str | None, page: int, touched: bool, as_json: bool
) -> None:
    """Get back what a summary left out.

    QUERY is a ref, a text, a regular expression or keywords. Without it, the newest entries are listed.

    \b
    Examples:
      dangbu recall latest '#128'
      dangbu recall latest '#128:cart.py'    # what that edit wrote
      dangbu recall latest 배포 실패 --scope project
    """
    source = Source(resolve_session(file, os.getcwd()), folder=os.getcwd())
    recalled = recall(source, Query(" ".join(query), scope=scope, role=role or "", page=page, touched=touched))
    print_warnings(recalled.warnings)
    if as_json:
        print_json(asdict(recalled))
    else:
        click.echo(str(recalled))

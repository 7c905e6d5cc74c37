"""Searching sessions: `recall`. Agents run it often, so it shares its imports with no other command."""

import os
import re
from dataclasses import asdict

import click

from dangbu.cli.console import json_option, language_option, print_json, print_text, print_warnings
from dangbu.recall.kept import resolve
from dangbu.recall.matcher import PATTERN_MARKS
from dangbu.recall.query import REF, ROLES, SCOPES, Query, Source
from dangbu.recall.search import recall
from dangbu.transcripts.jsonl import SUFFIXES
from dangbu.transcripts.reader import is_transcript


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
@click.option("--around", type=click.IntRange(0), default=0, metavar="N", help="With a ref: N messages on each side.")
@json_option
@language_option
def recall_command(
    file: str,
    query: tuple[str, ...],
    scope: str,
    role: str | None,
    page: int,
    touched: bool,
    around: int,
    as_json: bool,
) -> None:
    """Get back what a summary left out.

    QUERY is a ref, a text, a regular expression or keywords. Without it, the newest entries are listed.
    Without FILE, the words are looked for in all of this project's sessions, as `search` does.

    \b
    Examples:
      dangbu recall latest '#128'
      dangbu recall latest '#128:cart.py'    # what that edit wrote
      dangbu recall latest 배포 실패 --scope project
    """
    folder = os.getcwd()
    source = Source(resolve(file, folder), folder=folder)
    if re.fullmatch(REF + "(:.+)?", file) and not source.exists():
        source, query = Source("" if file[0] != "#" else resolve("latest", folder), folder=folder), (file, *query)
    elif _is_a_word(file, source.path) and not touched and not any(re.match(REF, word) for word in query):
        source, query, scope = Source(folder=folder), (file, *query), "project"
        if role in (None, "user", "assistant") and page == 1 and PATTERN_MARKS.isdisjoint(" ".join(query)):
            from dangbu.cli.search import search_command

            click.get_current_context().invoke(search_command, words=query, role=role, since=0, as_json=as_json)
            return
    recalled = recall(source, Query(" ".join(query), (), scope, role or "", page, touched, around))
    print_warnings(recalled.warnings)
    if as_json:
        print_json(asdict(recalled))
    else:
        print_text(str(recalled))


def _is_a_word(name: str, path: str) -> bool:
    """And not the name of a session, even of one that is missing. README.md is a word, though it names a file."""
    if name != path or name.endswith(SUFFIXES) or os.path.isabs(name) or re.match("[0-9a-f]{8}-[0-9a-f]{4}", name):
        return False
    return not is_transcript(name) if os.path.isfile(name) else os.path.isdir(name) or not os.path.exists(name)

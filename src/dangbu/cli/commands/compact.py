import os

import click

from dangbu.cli.options import config_option, json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.compaction.cut import turn_starts
from dangbu.compaction.summary import DEFAULT_BUDGET, summarize
from dangbu.compaction.trim import trim
from dangbu.language.rules import load_rules
from dangbu.transcripts.finder import resolve_session
from dangbu.transcripts.reader import read_session


@click.command("compact")
@click.argument("file", default="latest")
@click.option(
    "--budget",
    type=click.IntRange(1),
    default=DEFAULT_BUDGET,
    metavar="CHARS",
    show_default=True,
    help="The most to print.",
)
@click.option(
    "--keep", type=click.IntRange(0), default=0, metavar="TURNS", help="Leave the last turns out of the summary."
)
@config_option
@json_option
@language_option
def command(file: str, budget: int, keep: int, config: str | None, as_json: bool) -> None:
    """Summarise a session, with no model.

    FILE is a transcript of pi, Claude Code or Codex, a session's id, or `latest` (the default) for this project's
    newest session.

    \b
    Examples:
      dangbu compact latest
      codex "$(dangbu compact latest)"    # carry on in another host
    """
    rules = load_rules(config)
    session = read_session(resolve_session(file, os.getcwd()), trim=trim)
    kept = turn_starts(session.branch)[-keep:] if keep else []
    # Whoever is handed this summary is in another session, so the note says which one the refs belong to.
    recall = f"`dangbu recall {_name_of(session.path, session.id)} QUERY`"
    summary = summarize(session, rules, budget, kept[0] if kept else None, recall)
    warnings = session.warnings + rules.warnings
    print_warnings(warnings)
    if as_json:
        first_kept = session.branch[kept[0]].ref if kept else None
        about = {"path": session.path, "host": session.host, "session": session.id}
        print_json({"summary": summary, **about, "first_kept": first_kept, "warnings": warnings})
    else:
        click.echo(summary)


def _name_of(path: str, session_id: str) -> str:
    return session_id if session_id and path.endswith(f"{session_id}.jsonl") else "FILE"

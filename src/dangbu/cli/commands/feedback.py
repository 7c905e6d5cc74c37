import click

from dangbu.cli.options import language_option
from dangbu.cli.records import this_project
from dangbu.evaluation.feedback import TROUBLES, draft
from dangbu.home.locale import tr
from dangbu.memory.corrections import find
from dangbu.memory.store import scratch_copy


@click.command("feedback")
@click.argument("trouble", type=click.Choice(TROUBLES), required=False)
@click.option("--id", "record_id", metavar="ID", help="The quote concerned. Its kind and length go in, not its words.")
@click.option("--prompt", default="", metavar="TEXT", help="What you asked. Its scores go in, not its words.")
@language_option
def command(trouble: str | None, record_id: str | None, prompt: str) -> None:
    """Print a draft of an issue, with no transcript text, code or names. Nothing is sent.

    A needed quote was `missing`, an `irrelevant` one was shown, or one was shown and `ignored`.

    \b
    Example: dangbu feedback missing --id 3fa9 --prompt "add a date picker"
    """
    with scratch_copy() as store:
        click.echo(draft(store, this_project(), trouble, find(store, record_id) if record_id else None, prompt))
    english = "Nothing was sent. Fill this in and post it in dangbu's issue tracker."
    click.echo(
        f"\n{tr(english, '아무것도 보내지 않았습니다. 내용을 채워 dangbu 이슈 트래커에 올려 주세요.')}", err=True
    )

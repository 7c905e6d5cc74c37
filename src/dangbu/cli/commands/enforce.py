import click

from dangbu.cli.options import language_option
from dangbu.language.quoting import printable
from dangbu.memory import enforcement
from dangbu.memory.store import open_store


@click.command("enforce")
@click.argument("record_id", metavar="ID")
@language_option
def command(record_id: str) -> None:
    """Make a habit firm: it denies every time, not once a session.

    \b
    Example: dangbu enforce 3fa9
    """
    with open_store() as store:
        correction = enforcement.set_level(store, record_id, "firm")
    click.echo("\n".join(map(printable, enforcement.describe(correction))))

import click

from dangbu.cli.options import language_option
from dangbu.memory import enforcement
from dangbu.memory.quoting import printable
from dangbu.memory.store import open_store


@click.command("relax")
@click.argument("record_id", metavar="ID")
@language_option
def command(record_id: str) -> None:
    """Make a habit or a forbidden line advice: the agent is still told, but nothing is stopped.

    \b
    Example: dangbu relax 3fa9
    """
    with open_store() as store:
        correction = enforcement.set_level(store, record_id, "advice")
    click.echo("\n".join(map(printable, enforcement.describe(correction))))

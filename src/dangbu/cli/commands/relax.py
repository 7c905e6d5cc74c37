import click

from dangbu.cli.options import language_option
from dangbu.home.locale import tr
from dangbu.language.quoting import quoted
from dangbu.memory import enforcement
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
    quote, undo = quoted(correction.quote), f"dangbu enforce {correction.id}"
    english = f"{quote} is advice now, and stops nothing. To make it firm: {undo}"
    click.echo(tr(english, f"{quote}: 이제 권고만 하고 차단하지 않습니다. 다시 차단하려면: {undo}"))

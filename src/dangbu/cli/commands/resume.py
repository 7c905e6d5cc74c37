import click

from dangbu.cli.options import language_option
from dangbu.home.locale import tr
from dangbu.memory.pausing import paused_since, resume
from dangbu.memory.store import open_store


@click.command("resume")
@language_option
def command() -> None:
    """End a pause.

    \b
    Example: dangbu resume
    """
    if paused_since() is None:
        click.echo(tr("dangbu was not paused.", "멈춘 상태가 아닙니다."))
        return
    with open_store() as store:
        resume(store)
    english = "Resumed. What you typed during the pause will not be learned."
    click.echo(tr(english, "다시 켰습니다. 멈춘 동안 입력한 내용은 배우지 않습니다."))

import click

from dangbu.cli.options import language_option
from dangbu.home.locale import tr
from dangbu.memory.pausing import pause


@click.command("pause")
@language_option
def command() -> None:
    """Send, stop and learn nothing until `dangbu resume`. What you type meanwhile is never learned.

    \b
    Example: dangbu pause
    """
    pause()
    english = "Paused in every project, guards too. `dangbu resume` turns it back on."
    click.echo(tr(english, "가드를 포함해 모든 프로젝트에서 멈췄습니다. 다시 켜려면 `dangbu resume`을 실행하세요."))

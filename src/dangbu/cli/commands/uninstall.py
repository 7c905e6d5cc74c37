import click

from dangbu.cli.options import language_option
from dangbu.cli.targets import dry_run_option, for_each, targets_argument
from dangbu.home.files import state_path
from dangbu.home.locale import tr
from dangbu.hosts.install.installer import TARGETS, uninstall


@click.command("uninstall")
@targets_argument
@dry_run_option
@language_option
def command(targets: tuple[str, ...], dry_run: bool) -> None:
    """Take dangbu out of every host, or out of those named. What it remembers is kept.

    \b
    Examples:
      dangbu uninstall
      dangbu uninstall claude-code --dry-run
    """
    if not for_each(targets or TARGETS, uninstall, dry_run):
        click.echo(tr("Nothing to remove: dangbu is not installed.", "설치되어 있지 않아 제거할 것이 없습니다."))
    elif not targets and not dry_run:
        click.echo(
            tr(
                f"\nYour habits are still in {state_path()}. Delete that folder to erase them.",
                f"\n기억한 내용은 {state_path()} 폴더에 남아 있습니다. 모두 지우려면 폴더를 삭제하세요.",
            )
        )

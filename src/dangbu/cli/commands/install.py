import os

import click

from dangbu.cli.options import language_option
from dangbu.cli.output import print_warnings
from dangbu.cli.targets import dry_run_option, for_each, targets_argument
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.hosts.install.installer import EDITOR, install, present_hosts
from dangbu.hosts.install.launch import launch_problems
from dangbu.memory.sharing.off_the_wall.importing import default_folder


@click.command("install")
@targets_argument
@dry_run_option
@language_option
def command(targets: tuple[str, ...], dry_run: bool) -> None:
    """Wire dangbu into the hosts on this machine, or into those named.

    Your settings are merged, with a backup, and no past session is read. The sidebar is installed only when named.

    \b
    Examples:
      dangbu install
      dangbu install codex --dry-run
      dangbu install vscode
    """
    chosen = list(targets) or present_hosts()
    if not chosen:
        raise DangbuError(
            tr(
                "Found neither pi, Claude Code nor Codex. Install one, or name it: `dangbu install pi`.",
                "pi, Claude Code, Codex를 찾지 못했습니다. 먼저 설치하거나 `dangbu install pi`처럼 직접 지정하세요.",
            )
        )
    for_each(chosen, install, dry_run)
    if dry_run or chosen == [EDITOR]:
        return
    print_warnings(launch_problems())
    click.echo(
        tr(
            "\nIt starts with each host's next session. No past session was read.\n"
            "  dangbu demo     see what it does\n"
            "  dangbu learn    learn from your past sessions\n"
            "  dangbu doctor   check that it works",
            "\n다음 세션부터 적용됩니다. 지난 세션은 읽지 않았습니다.\n"
            "  dangbu demo     동작 살펴보기\n"
            "  dangbu learn    지난 세션에서 배우기\n"
            "  dangbu doctor   잘 동작하는지 점검하기",
        )
    )
    if os.path.isdir(default_folder()):
        click.echo("  dangbu import   " + tr("bring in what Off the Wall kept", "Off the Wall의 기록 가져오기"))

"""What `install` and `uninstall` share."""

from collections.abc import Callable, Iterable

import click

from dangbu.home.errors import DangbuError
from dangbu.hosts.install.installer import TARGETS

targets_argument = click.argument("targets", metavar="[HOST]...", nargs=-1, type=click.Choice(TARGETS))
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")


def for_each(targets: Iterable[str], step: Callable[[str, bool], list[str]], dry_run: bool) -> bool:
    """Whether any step had something to say. A host that fails does not keep the others from their turn."""
    failures, spoke = [], False
    for target in dict.fromkeys(targets):
        try:
            lines = step(target, dry_run)
        except (DangbuError, OSError) as error:
            failures.append(str(error))
            continue
        for line in lines:
            click.echo(line)
            spoke = True
    if failures:
        raise DangbuError("\n".join(failures))
    return spoke

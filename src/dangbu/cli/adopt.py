"""`adopt` and `share`: from the project's instruction files to guards, and back."""

import os

import click

from dangbu.cli.console import language_option
from dangbu.cli.records import this_project
from dangbu.guards.compiler import compile_adopted
from dangbu.guards.wording import describe
from dangbu.home.project import checkout_of, outermost
from dangbu.language.quoting import printable
from dangbu.language.secrets import redact
from dangbu.learning.instruction_files import find_files, named_file, read_files
from dangbu.store import adopted
from dangbu.store.database import open_store
from dangbu.store.quotes import LONGEST_QUOTE


@click.command("adopt")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path())
@click.option("--yes", "-y", is_flag=True, help="Accept every check that is offered.")
@language_option
def adopt_command(files: tuple[str, ...], yes: bool) -> None:
    """Enforce the rules in this project's AGENTS.md, CLAUDE.md and rules files.

    \b
    Example: dangbu adopt
    """
    top, project = outermost(checkout_of(os.getcwd())), this_project()
    names = [named_file(file, top) for file in files] or find_files(top)
    offers = []
    for line in read_files(top, names).lines.values():
        if len(text := redact(line.text)) <= LONGEST_QUOTE and (guards := compile_adopted(text, line.leads)):
            for guard in guards:
                guard.within = list(line.within)
            offers.append((line, guards))
            click.echo(printable(f"{line.file}:{line.number} {text}"))
            click.echo("\n".join(f"  {printable(describe(guard))}" for guard in guards))
    if yes:
        with open_store() as store, store.transaction():
            adopted.watch_files(store, project, names)
            for line, guards in offers:
                adopted.adopt(store, project, line.key, line.file, line.text, guards)


@click.command("share")
@click.argument("record_ids", metavar="ID...", nargs=-1, required=True)
@language_option
def share_command(record_ids: tuple[str, ...]) -> None:
    """Add habits or forbidden lines to this project's AGENTS.md, so that your team gets them.

    \b
    Example: dangbu share 3fa9
    """
    from dangbu.sharing.instruction_file import check_shareable, share, shared_file
    from dangbu.store.records import find

    with open_store() as store:
        for record in [find(store, prefix) for prefix in record_ids]:
            check_shareable(record, this_project())
            top = outermost(checkout_of(os.getcwd()))
            line, _ = share(store, record, top, shared_file(top), this_project())
            click.echo(printable(f"{line.file}:{line.number} {line.text}"))

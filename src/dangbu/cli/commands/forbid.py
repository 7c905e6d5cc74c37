import click

from dangbu.cli.options import language_option
from dangbu.cli.records import given_lines, global_option, this_project
from dangbu.memory import keeping
from dangbu.memory.store import open_store


@click.command("forbid")
@click.argument("text", nargs=-1)
@global_option
@language_option
def command(text: tuple[str, ...], everywhere: bool) -> None:
    """Add a line to the negative prompt, and print its id.

    Without TEXT, each line of stdin is one rule.

    \b
    Example: dangbu forbid "never force push"
    """
    lines, project = given_lines(text), this_project(everywhere)
    with open_store() as store, store.transaction():
        kept = [keeping.state(store, line, "forbidden", project) for line in lines]
    click.echo("\n".join(one.id for one in kept))

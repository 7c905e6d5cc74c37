import click

from dangbu.cli.options import language_option
from dangbu.cli.records import given_lines, global_option, print_guards, this_project
from dangbu.memory import keeping
from dangbu.memory.store import open_store


@click.command("remember")
@click.argument("text", nargs=-1)
@global_option
@language_option
def command(text: tuple[str, ...], everywhere: bool) -> None:
    """Keep a habit in your own words, and print its id.

    Without TEXT, each line of stdin is one habit.

    \b
    Example: dangbu remember "use pnpm here, not npm"
    """
    lines, project = given_lines(text), this_project(everywhere)
    keeping.warm_up(lines)
    with open_store() as store, store.transaction():
        kept = [keeping.state(store, line, "standing", project) for line in lines]
    click.echo("\n".join(one.id for one in kept))
    if len(kept) == 1:
        print_guards(kept[0])

import click

from dangbu.cli.options import language_option
from dangbu.cli.records import given_lines, global_option, this_project
from dangbu.guards.compiler import stated_json
from dangbu.home.text import clean
from dangbu.language.quoting import printable
from dangbu.language.secrets import redact
from dangbu.memory import enforcement, keeping
from dangbu.memory.store import open_store


@click.command("forbid")
@click.argument("text", nargs=-1)
@click.option("--command", "commands", multiple=True, help="Stop this command, whatever TEXT says. Repeatable.")
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Stop changes here; with --content, look here.")
@click.option("--content", "contents", multiple=True, help="Stop this text from being added to a file.")
@global_option
@language_option
def command(
    text: tuple[str, ...],
    commands: tuple[str, ...],
    paths: tuple[str, ...],
    contents: tuple[str, ...],
    everywhere: bool,
) -> None:
    """Add a line to the negative prompt. Prints its id, and on stderr what it will stop.

    Without TEXT, each line of stdin is one rule. Where a sentence is misread, give it again with --command, --path
    or --content.

    \b
    Example: dangbu forbid "never force push"
             dangbu forbid "releases are mine" --command "make release"
    """
    given = [[redact(clean(one)) for one in texts if one.strip()] for texts in (commands, paths, contents)]
    stated = stated_json(*given)
    lines = given_lines(text) if text or not stated else [", ".join(f"`{one}`" for texts in given for one in texts)]
    with open_store() as store, store.transaction():
        kept = [keeping.state(store, line, "forbidden", this_project(everywhere)) for line in lines]
        kept = [keeping.revise(store, one, stated=stated or one.stated, enforcement="") for one in kept]
    for one in kept:
        click.echo(one.id)
        for line in enforcement.describe(one):
            click.echo(f"  {printable(line)}", err=True)

"""Guards: `forbid`, `enforce` and `relax`."""

from collections.abc import Callable

import click

from dangbu.cli.console import language_option
from dangbu.cli.records import given_lines, global_option, this_project
from dangbu.guards.stated import stated_json
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.quoting import printable, quoted
from dangbu.language.secrets import redact
from dangbu.store import changes
from dangbu.store.database import open_store
from dangbu.store.enforcement import describe_guards
from dangbu.store.records import find


def level_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, level, meaning in (
        ("--lock", "locked", "Stop it whatever a message says."),
        ("--deny", "deny", "Stop it unless you ask for that very thing (the default)."),
        ("--ask", "ask", "Ask you each time."),
    ):
        command = click.option(flag, level, is_flag=True, help=meaning)(command)
    return command


@click.command("forbid")
@click.argument("text", nargs=-1)
@click.option("--command", "commands", multiple=True, help="Stop this command, whatever TEXT says. Repeatable.")
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Stop changes here; with --content, look here.")
@click.option("--content", "contents", multiple=True, help="Stop this text from being added to a file.")
@level_options
@global_option
@language_option
def forbid_command(
    text: tuple[str, ...],
    commands: tuple[str, ...],
    paths: tuple[str, ...],
    contents: tuple[str, ...],
    everywhere: bool,
    **levels: bool,
) -> None:
    """Add a line to the negative prompt. Prints its id, and on stderr what it will stop.

    Without TEXT, each line of stdin is one rule. Where a sentence is misread, give it again with --command, --path
    or --content.

    \b
    Example: dangbu forbid "never force push"
             dangbu forbid "releases are mine" --command "make release"
    """
    given = [[redact(clean(one)) for one in texts if one.strip()] for texts in (commands, paths, contents)]
    stated, level = stated_json(*given), chosen_level(levels)
    lines = given_lines(text) if text or not stated else [", ".join(f"`{one}`" for texts in given for one in texts)]
    with open_store() as store, store.transaction():
        kept = [changes.forbid(store, line, this_project(everywhere)) for line in lines]
        kept = [changes.set_stated_guards(store, one, stated, level) for one in kept]
    for one in kept:
        click.echo(one.id)
        for line in describe_guards(one):
            click.echo(f"  {printable(line)}", err=True)


@click.command("enforce")
@click.argument("record_id", metavar="ID")
@level_options
@language_option
def enforce_command(record_id: str, **levels: bool) -> None:
    """Make a habit firm, so that a retry is stopped too; or choose whether a rule asks, denies or is locked.

    \b
    Example: dangbu enforce 3fa9
             dangbu enforce 3fa9 --ask
    """
    with open_store() as store:
        record = changes.enforce(store, find(store, record_id), chosen_level(levels))
    click.echo("\n".join(map(printable, describe_guards(record))))


@click.command("relax")
@click.argument("record_id", metavar="ID")
@language_option
def relax_command(record_id: str) -> None:
    """Make a habit or a forbidden line advice: the agent is still told, but nothing is stopped.

    \b
    Example: dangbu relax 3fa9
    """
    with open_store() as store:
        record = changes.relax(store, find(store, record_id))
    quote, undo = quoted(record.quote), f"dangbu enforce {record.id}"
    english = f"{quote} is advice now, and stops nothing. To make it firm: {undo}"
    click.echo(tr(english, f"{quote}: 이제 권고만 하고 차단하지 않습니다. 다시 차단하려면: {undo}"))


def chosen_level(levels: dict[str, bool]) -> str | None:
    """As the store has it. With None, a rule keeps its level."""
    chosen = [level for level in ("ask", "deny", "locked") if levels[level]]
    if len(chosen) > 1:
        raise click.UsageError(
            tr("Give one of --ask, --deny and --lock.", "--ask, --deny, --lock 중 하나만 지정하세요.")
        )
    return chosen[0].replace("deny", "") if chosen else None

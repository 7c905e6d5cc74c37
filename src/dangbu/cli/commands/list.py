import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.memory.corrections import KINDS, of_project
from dangbu.memory.store import scratch_copy


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Only this kind. May be repeated.")
@click.option("--host", help="Only what was first said in this host.")
@click.option("--all-projects", is_flag=True, help="Not only this project's and the global ones.")
@click.option("--retired", is_flag=True, help="Also habits that you reversed.")
@json_option
@language_option
def command(
    words: tuple[str, ...], kinds: tuple[str, ...], host: str | None, all_projects: bool, retired: bool, as_json: bool
) -> None:
    """List what dangbu remembers in this project, or only the quotes that hold WORDS.

    The table leaves out task corrections, which never reach another session, unless --kind asks for them.

    \b
    Example: dangbu list --kind standing commit
    """
    with scratch_copy() as store:
        found = of_project(store, None if all_projects else records.this_project(), kinds or KINDS, retired=retired)
    wanted = [clean(word).casefold() for word in words]
    found = [one for one in found if host in (None, one.host) and all(word in one.quote.casefold() for word in wanted)]
    if as_json:
        print_json([records.as_json(one) for one in found])
    elif shown := [one for one in found if kinds or one.kind != "task"]:
        records.print_records(shown, with_project=all_projects)
    elif words or kinds or host:
        click.echo(tr("Nothing matches.", "일치하는 기록이 없습니다."), err=True)
    else:
        english = 'No habits here yet. Correct your agent, run `dangbu learn`, or `dangbu remember "…"`.'
        korean = '아직 습관이 없습니다. 에이전트를 바로잡거나 `dangbu learn`, `dangbu remember "…"`를 실행하세요.'
        click.echo(tr(english, korean), err=True)

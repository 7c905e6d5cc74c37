"""What `demo`, `report`, `replay` and `bench` share."""

from collections.abc import Mapping
from pathlib import Path

import click

from dangbu import __version__
from dangbu.cli.output import print_json, print_warnings
from dangbu.cli.progress import progress
from dangbu.evaluation.history import History, read_history, transcripts_since
from dangbu.evaluation.views.blocks import View
from dangbu.evaluation.views.page import write_page
from dangbu.evaluation.views.terminal import print_view
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.memory.store import Store

_MOST_WARNINGS = 5

host_option = click.option("--host", type=click.Choice(HOSTS), help="Read this host's history alone.")
html_option = click.option(
    "--html", type=click.Path(dir_okay=False), metavar="FILE", help="Also write a page with plots, which works offline."
)
yes_option = click.option("--yes", is_flag=True, help="Go ahead. Without it, only the plan is printed.")


def history_since(store: Store, since: float, host: str | None) -> History:
    paths = transcripts_since(since, host)
    with progress(tr("Reading sessions", "세션 읽는 중"), len(paths)) as step:
        history = read_history(store, paths, since, step)
    more = len(history.warnings) - _MOST_WARNINGS
    print_warnings(history.warnings[:_MOST_WARNINGS] + [tr(f"and {more} more", f"외 {more}건")] * (more > 0))
    return history


def present(view: View, data: Mapping[str, object], as_json: bool, html: str | None = None) -> None:
    """The page comes last, so that a bad path does not cost results that were paid for."""
    if not as_json:
        print_view(view)
    publish(view, data, as_json, html)


def publish(page: View, data: Mapping[str, object], as_json: bool, html: str | None) -> None:
    """The JSON and the page, where they were asked for."""
    data = {"version": __version__, **data}
    if as_json:
        print_json(data)
    if html:
        write_page(html, page, data)
        click.echo(f"\n{tr('The page', '웹 페이지')}: {Path(html).resolve().as_uri()}", err=as_json)


def agreed(plan: View, data: Mapping[str, object], yes: bool, as_json: bool) -> bool:
    """Show what is about to be spent. With --json --yes, stdout is kept for the results."""
    if not (yes and as_json):
        present(plan, data, as_json)
    if not yes:
        english = "Nothing was sent. Add --yes to go ahead."
        click.echo(f"\n{tr(english, '아무것도 보내지 않았습니다. 실행하려면 --yes를 붙이세요.')}", err=True)
    elif not as_json:
        click.echo()
    return yes

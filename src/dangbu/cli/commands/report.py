from dataclasses import asdict

import click

from dangbu.cli.evidence import history_since, host_option, html_option, present
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_warnings
from dangbu.cli.progress import progress
from dangbu.evaluation.history import days_ago
from dangbu.evaluation.report import labels
from dangbu.evaluation.report.figures import count_up
from dangbu.evaluation.report.view import Method, report_view
from dangbu.home.locale import tr
from dangbu.memory.corrections import with_ids
from dangbu.memory.hearing import Heard
from dangbu.memory.judge.switch import judge_in_use
from dangbu.memory.learning import learn, unread
from dangbu.memory.store import open_store, scratch_copy
from dangbu.models.responder import Responder


@click.command("report")
@click.option(
    "--days", type=click.IntRange(0), metavar="N", default=30, show_default=True, help="How far back; 0 for all time."
)
@click.option(
    "--max",
    "most",
    type=click.IntRange(1),
    metavar="N",
    help=f"Count the newest N messages. Default: all, or {labels.MOST_JUDGED} with the judge on.",
)
@host_option
@click.option("--seed", is_flag=True, help="Also learn habits from these sessions, as `dangbu learn` does.")
@click.option("--share", is_flag=True, help="Counts only: leave out every quote and project name.")
@click.option("--no-judge", is_flag=True, help="Call no model, even if the judge is on.")
@html_option
@json_option
@language_option
def command(
    days: int,
    most: int | None,
    host: str | None,
    seed: bool,
    share: bool,
    no_judge: bool,
    html: str | None,
    as_json: bool,
) -> None:
    """See how often you correct your agents, and about what, in every project. Stores nothing without --seed.

    \b
    Example: dangbu report --days 90 --html report.html
    """
    since, judge = days_ago(days), None if no_judge else judge_in_use()
    most = most or (labels.MOST_JUDGED if judge else None)
    with scratch_copy() as scratch:
        history = history_since(scratch, since, host)
        messages = history.messages[-most:] if most else history.messages
        labelled = _judged(judge, messages) if judge and messages else labels.by_detector(messages)
        figures = count_up(scratch, labelled, since, host)
    figures = figures.without_words() if share else figures
    judge_name = judge.name.partition("@")[0] if judge else ""  # A server's address is nobody else's business.
    method = Method(days, judge_name, history.unattended, history.withheld, len(messages) - len(labelled))
    seeded = _seed([history.paths[heard.said.session] for heard in messages]) if seed else None
    present(report_view(figures, method), asdict(figures) | {"method": asdict(method), "seeded": seeded}, as_json, html)
    if seeded is not None and not as_json:
        english = f"New habits learned: {seeded}. See `dangbu list` in each project, or `dangbu learn --undo`."
        korean = f"새 습관 {seeded}개를 배웠습니다. 확인은 각 프로젝트에서 `dangbu list`, 취소는 `dangbu learn --undo`"
        click.echo(f"\n{tr(english, korean)}")


def _judged(judge: Responder, messages: list[Heard]) -> list[labels.Labelled]:
    calls = len(labels.batches(messages))
    english = f"The judge is on. Messages: {len(messages)}, calls: {calls}, sent to: {judge.recipient}"
    korean = f"판정 모델이 켜져 있어 메시지 {len(messages)}개를 {calls}번에 나눠 보냅니다. 받는 곳: {judge.recipient}"
    click.echo(tr(english, korean), err=True)
    with progress(tr("Judging", "판정하는 중"), calls) as step:
        labelled, errors = labels.by_judge(judge, messages, step)
    print_warnings(errors)
    if not labelled:
        english = "The judge answered no call. Run `dangbu report --no-judge` to do without it."
        raise click.ClickException(
            tr(english, "판정 호출이 모두 실패했습니다. `dangbu report --no-judge`를 실행하세요.")
        )
    return labelled


def _seed(paths: list[str]) -> int:
    """How many habits are new."""
    with open_store() as store:
        pending = unread(store, list(dict.fromkeys(paths)))
        with progress(tr("Learning", "배우는 중"), len(pending)) as step:
            outcomes = learn(store, pending, undoable=True, on_read=step).outcomes
        new = with_ids(store, list({one.correction.id for one in outcomes if one.is_new_habit}))
    return sum(one.state != "retired" for one in new)

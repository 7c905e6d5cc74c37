"""Evidence that users can check: `demo`, `report`, `replay`, `bench` and `feedback`."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from dangbu import __version__
from dangbu.cli.console import json_option, language_option, print_first_warnings, print_json, print_warnings, progress
from dangbu.cli.records import has_unread_history, this_project
from dangbu.evaluation.bench import Bench, Caps, contrasts, plan_runs, scores
from dangbu.evaluation.bench_tasks import TASKS
from dangbu.evaluation.bench_view import bench_plan_view, bench_problem, bench_results_view
from dangbu.evaluation.demo import compact_session, fixtures, run_matrix, run_story, sample_session
from dangbu.evaluation.demo_view import demo_page_view, demo_terminal_view
from dangbu.evaluation.feedback import TROUBLES, draft
from dangbu.evaluation.history import History, days_ago, read_history, transcripts_since
from dangbu.evaluation.page import write_page
from dangbu.evaluation.replay import (
    Experiment,
    ReplaySettings,
    RunFolder,
    Selection,
    calls_left,
    compare,
    errors_in,
    select_cases,
)
from dangbu.evaluation.replay_view import replay_plan_view, replay_results_view
from dangbu.evaluation.report import (
    MOST_JUDGED,
    Labelled,
    count_figures,
    judge_batches,
    label_by_detector,
    label_by_judge,
)
from dangbu.evaluation.report_view import Method, NextSteps, report_view
from dangbu.evaluation.sandbox import scratch_folder
from dangbu.evaluation.view import View, print_view
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import DEFAULT_HOST, HOSTS
from dangbu.home.locale import tr
from dangbu.hosts.bench import driver_of
from dangbu.hosts.installer import is_installed_anywhere
from dangbu.learning.judge import Judges
from dangbu.learning.learn import learn
from dangbu.learning.messages import Message
from dangbu.models.naming import NAME_FORMS, responder_named
from dangbu.models.responder import TIME_LIMIT
from dangbu.store.database import Store, open_store, scratch_copy
from dangbu.store.judge_queue import judge_state
from dangbu.store.progress import unread
from dangbu.store.records import find, with_ids
from dangbu.transcripts.finder import resolve_session

_MOST_ERRORS = 3

_number_option = partial(click.option, metavar="N", show_default=True)
_host_option = click.option("--host", type=click.Choice(HOSTS), help="Read this host's history alone.")
_html_option = click.option(
    "--html", type=click.Path(dir_okay=False), metavar="FILE", help="Also write a page with plots, which works offline."
)
_yes_option = click.option("--yes", is_flag=True, help="Go ahead. Without it, only the plan is printed.")


@click.command("demo")
@click.option("--session", metavar="FILE", help="Compact this transcript, or `latest`, in place of the sample.")
@click.option(
    "--html", type=click.Path(dir_okay=False), metavar="FILE", help="Write the page here. Default: a temporary file."
)
@click.option("--sample", is_flag=True, help="Print the sample transcript, to try other commands on.")
@json_option
@language_option
def demo_command(session: str | None, html: str | None, sample: bool, as_json: bool) -> None:
    """See what dangbu does, on a sample session. No model, no network, none of your data.

    \b
    Examples:
      dangbu demo
      dangbu demo --lang ko --session latest
    """
    if sample:
        click.echo(sample_session(), nl=False)
        return
    own = compact_session(resolve_session(session, os.getcwd())) if session else None
    print_warnings(own.warnings if own else [])
    with scratch_folder() as folder:
        story = run_story(folder / "story", own)
        if not as_json:
            print_view(demo_terminal_view(story, bool(own)))  # It can be read while the matrix runs.
        cells = run_matrix(folder / "matrix")
    data = {
        "story": asdict(story),
        "fixtures": [asdict(one) for one in fixtures()],
        "matrix": [asdict(cell) for cell in cells],
    }
    if not html and not as_json:
        html = os.path.join(tempfile.mkdtemp(prefix="dangbu-"), "demo.html")
    _publish(demo_page_view(story, bool(own), fixtures(), cells), data, as_json, html)


@click.command("report")
@_number_option("--days", type=click.IntRange(0), default=30, help="How far back; 0 for all time.")
@click.option(
    "--max",
    "most",
    type=click.IntRange(1),
    metavar="N",
    help=f"Count the newest N messages. Default: all, or {MOST_JUDGED} with the judge on.",
)
@_host_option
@click.option("--seed", is_flag=True, help="Also learn habits from these sessions, as `dangbu learn` does.")
@click.option("--share", is_flag=True, help="Counts only: leave out every quote and project name.")
@click.option("--no-judge", is_flag=True, help="Call no model, even if the judge is on.")
@_html_option
@json_option
@language_option
def report_command(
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
    since = days_ago(days)
    with scratch_copy() as scratch:
        judge = "" if no_judge else judge_state(scratch).model
        most = most or (MOST_JUDGED if judge else None)
        history = _history_since(scratch, since, host)
        messages = history.messages[-most:] if most else history.messages
        paths = list(dict.fromkeys(history.paths[message.said.session] for message in messages))
        can_learn = not seed and has_unread_history(scratch, paths)
        labelled = _judged(judge, messages) if judge and messages else label_by_detector(messages)
        figures = count_figures(scratch, labelled, since, host)
    figures = figures.without_words() if share else figures
    judge_name = judge.partition("@")[0]  # A server's address is nobody else's business.
    method = Method(days, judge_name, history.unattended, history.withheld, len(messages) - len(labelled))
    seeded = _learn_from(paths) if seed else None
    data = asdict(figures) | {"method": asdict(method), "seeded": seeded}
    _present(report_view(figures, method, NextSteps(not is_installed_anywhere(), can_learn)), data, as_json, html)
    if seeded is not None and not as_json:
        english = f"New habits learned: {seeded}. See `dangbu list` in each project, or `dangbu learn --undo`."
        korean = f"새 습관 {seeded}개를 배웠습니다. 확인은 각 프로젝트에서 `dangbu list`, 취소는 `dangbu learn --undo`"
        click.echo(f"\n{tr(english, korean)}")


@click.command("replay")
@click.option("--model", metavar="NAME", help=f"Who answers: {NAME_FORMS}.")
@click.option("--judge", "judge_name", metavar="NAME", help="Who judges. Default: the same model.")
@_number_option("--cases", type=click.IntRange(1), default=40, help="The most cases to draw.")
@_number_option("--seed", default=0, help="Decides the cases drawn and the random rules.")
@click.option(
    "--days", type=click.IntRange(0), metavar="N", default=0, help="Draw from the last N days. Default: all time."
)
@_host_option
@click.option("--out", type=click.Path(file_okay=False), metavar="DIR", help="Default: a folder in ~/.dangbu/replay.")
@click.option(
    "--jobs", type=click.IntRange(1, 16), metavar="N", help="Calls at once. Default: 4, or 1 for a local model."
)
@_number_option("--timeout", type=click.IntRange(1, 86400), default=int(TIME_LIMIT), help="Seconds for one call.")
@_yes_option
@_html_option
@json_option
@language_option
def replay_command(
    model: str | None,
    judge_name: str | None,
    cases: int,
    seed: int,
    days: int,
    host: str | None,
    out: str | None,
    jobs: int | None,
    timeout: int,
    yes: bool,
    html: str | None,
    as_json: bool,
) -> None:
    """Test on your own history whether dangbu's block changes answers. It sends your words to a model.

    The same command resumes a run, and retries the calls that failed.

    \b
    Example: dangbu replay --model claude:sonnet --judge codex --yes
    """
    if not model:
        english = "Name the model that answers, as in `dangbu replay --model claude:haiku` or `--model codex`."
        korean = "답할 모델을 지정하세요. 예: `dangbu replay --model claude:haiku` 또는 `--model codex`"
        raise click.UsageError(tr(english, korean))
    answerer, judge = (responder_named(name, load_config()) for name in (model, judge_name or model))
    folder = RunFolder(ReplaySettings(answerer.name, judge.name, cases, seed, days, host), out)
    selection = folder.selection() or _select_from_history(folder.settings)
    files = folder.case_files(selection)
    calls = calls_left(files)
    about = {"settings": asdict(folder.settings), "folder": str(folder.path)}
    plan = about | {"calls": sum(calls), "selection": asdict(selection)}
    if sum(calls) and not _agreed(replay_plan_view(selection, (answerer, judge), calls), plan, yes, as_json):
        return

    folder.begin(selection)
    experiment = Experiment(answerer, judge, seed, timeout)
    with progress(tr("Calling", "호출하는 중"), sum(calls)) as step:
        experiment.run(files, jobs or (1 if answerer.is_local or judge.is_local else 4), step)
    print_warnings(errors_in(files)[:_MOST_ERRORS])
    comparisons = compare(files)
    results = about | {"cases": len(files), "comparisons": [asdict(one) for one in comparisons]}
    _present(replay_results_view(folder.settings, len(files), comparisons), results, as_json, html)
    click.echo(f"\n{tr('Every prompt, answer and verdict', '프롬프트, 답, 판정 전체')}: {folder.path}", err=as_json)
    if experiment.gave_up or all(one.failed == len(files) for one in comparisons):
        english = "Too many calls failed. Once the model works, run the same command to go on."
        raise DangbuError(tr(english, "실패한 호출이 너무 많습니다. 모델을 확인한 뒤 같은 명령으로 이어서 실행하세요."))


@click.command("bench")
@click.option(
    "--host", type=click.Choice(sorted(HOSTS)), default=DEFAULT_HOST.name, show_default=True, help="The agent to run."
)
@click.option("--model", metavar="NAME", help="As the host names it. Default: the host's own.")
@click.option("--task", "names", type=click.Choice(TASKS), metavar="NAME", multiple=True, help="Default: all twelve.")
@_number_option("--repeats", type=click.IntRange(1, 1000), default=3, help="Runs per task and arm.")
@_number_option("--seed", default=0, help="Decides the order of the runs.")
@click.option(
    "--max-cost", type=click.FloatRange(0, min_open=True), default=10, metavar="USD", show_default=True, help="The cap."
)
@_number_option("--max-tokens", type=click.IntRange(1), default=10_000_000, help="The cap in tokens.")
@_number_option("--timeout", type=click.IntRange(1, 86400), default=240, help="Seconds for one run.")
@_yes_option
@_html_option
@json_option
@language_option
def bench_command(
    host: str,
    model: str | None,
    names: tuple[str, ...],
    repeats: int,
    seed: int,
    max_cost: float,
    max_tokens: int,
    timeout: int,
    yes: bool,
    html: str | None,
    as_json: bool,
) -> None:
    """Measure whether your agent keeps twelve invented habits: without dangbu, with quotes, and with guards too.

    \b
    Example: dangbu bench --host claude-code --model haiku --max-cost 5 --yes
    """
    tasks = [task for name, task in TASKS.items() if name in names or not names]
    bench = Bench(driver_of(HOSTS[host])(model), Caps(max_cost, max_tokens, timeout))
    bench.driver.check()
    plan = plan_runs(tasks, repeats, seed)
    about = {
        "host": host,
        "model": model,
        "repeats": repeats,
        "seed": seed,
        "caps": asdict(bench.caps),
        "planned": len(plan),
        "tasks": [{"name": task.name, "habit": task.habit, "request": task.request} for task in tasks],
    }
    if not _agreed(bench_plan_view(bench, tasks, repeats), about, yes, as_json):
        return

    with progress(tr("Running", "실행하는 중"), len(plan)) as step:
        bench.run_all(plan, step)
    _present(bench_results_view(bench, tasks), about | _bench_json(bench), as_json, html)
    if problem := bench_problem(bench):
        raise DangbuError(problem)


@click.command("feedback")
@click.argument("trouble", type=click.Choice(TROUBLES), required=False)
@click.option("--id", "record_id", metavar="ID", help="The quote concerned. Its kind and length go in, not its words.")
@click.option("--prompt", default="", metavar="TEXT", help="What you asked. Its scores go in, not its words.")
@language_option
def feedback_command(trouble: str | None, record_id: str | None, prompt: str) -> None:
    """Print a draft of an issue, with no transcript text, code or names. Nothing is sent.

    A needed quote was `missing`, an `irrelevant` one was shown, or one was shown and `ignored`.

    \b
    Example: dangbu feedback missing --id 3fa9 --prompt "add a date picker"
    """
    with scratch_copy() as store:
        click.echo(draft(store, this_project(), trouble, find(store, record_id) if record_id else None, prompt))
    english = "Nothing was sent. Fill this in and post it in dangbu's issue tracker."
    click.echo(
        f"\n{tr(english, '아무것도 보내지 않았습니다. 내용을 채워 dangbu 이슈 트래커에 올려 주세요.')}", err=True
    )


def _judged(model: str, messages: list[Message]) -> list[Labelled]:
    judges = Judges(model, load_config())
    labelled: list[Labelled] = []
    for judge, share in judges.share_out(messages).items():
        calls = len(judge_batches(share))
        english = f"The judge is on. Messages: {len(share)}, calls: {calls}, sent to: {judge.recipient}"
        korean = f"판정 모델이 켜져 있어 메시지 {len(share)}개를 {calls}번에 나눠 보냅니다. 받는 곳: {judge.recipient}"
        click.echo(tr(english, korean), err=True)
        with progress(tr("Judging", "판정하는 중"), calls) as step:
            its_labels, errors = label_by_judge(judge, share, step)
        labelled += its_labels
        print_warnings(errors)
    print_warnings(judges.missing.values())
    if not labelled:
        english = "The judge answered no call. Run `dangbu report --no-judge` to do without it."
        raise click.ClickException(
            tr(english, "판정 호출이 모두 실패했습니다. `dangbu report --no-judge`를 실행하세요.")
        )
    return sorted(labelled, key=lambda one: one.message.said.said_at)


def _learn_from(paths: list[str]) -> int:
    """How many habits are new."""
    with open_store() as store:
        pending = unread(store, paths)
        with progress(tr("Learning", "배우는 중"), len(pending)) as step:
            decisions = learn(store, pending, by_user=True, on_read=step).decisions
        new = with_ids(store, list({one.record.id for one in decisions if one.is_new_habit}))
    return sum(one.state != "retired" for one in new)


def _select_from_history(settings: ReplaySettings) -> Selection:
    with scratch_copy() as scratch:
        messages = _history_since(scratch, 0, settings.host).messages
    found = select_cases(messages, days_ago(settings.days), settings.cases, settings.seed, load_config())
    if found.cases:
        return found
    raise DangbuError(
        tr(
            f"There is no case to replay. Corrections found: {found.corrections}; that text alone can judge: "
            f"{found.judgeable}; with an earlier habit in their project: 0. `dangbu bench` needs no history.",
            f"다시 돌려 볼 사례가 없습니다. 찾은 지적 {found.corrections}개 중 글만으로 판정할 수 있는 것은 "
            f"{found.judgeable}개이고, 그 전에 같은 프로젝트에서 말한 습관이 있는 것은 없습니다. "
            "`dangbu bench`는 기록 없이도 실행됩니다.",
        )
    )


def _bench_json(bench: Bench) -> dict[str, object]:
    return {
        "stopped": bench.stopped or None,
        "dollars": bench.dollars,
        "tokens": bench.tokens,
        "arms": {arm: asdict(score) | {"interval": score.interval} for arm, score in scores(bench.runs).items()},
        "contrasts": [asdict(one) for one in contrasts(bench.runs)],
        "runs": [asdict(run) for run in bench.runs],
    }


def _history_since(store: Store, since: float, host: str | None) -> History:
    paths = transcripts_since(since, host)
    with progress(tr("Reading sessions", "세션 읽는 중"), len(paths)) as step:
        history = read_history(store, paths, since, step)
    print_first_warnings(history.warnings)
    return history


def _present(view: View, data: Mapping[str, object], as_json: bool, html: str | None = None) -> None:
    """The page comes last, so that a bad path does not cost results that were paid for."""
    if not as_json:
        print_view(view)
    _publish(view, data, as_json, html)


def _publish(page: View, data: Mapping[str, object], as_json: bool, html: str | None) -> None:
    """The JSON and the page, where they were asked for."""
    data = {"version": __version__, **data}
    if as_json:
        print_json(data)
    if html:
        write_page(html, page, data)
        click.echo(f"\n{tr('The page', '웹 페이지')}: {Path(html).resolve().as_uri()}", err=as_json)


def _agreed(plan: View, data: Mapping[str, object], yes: bool, as_json: bool) -> bool:
    """Show what is about to be spent. With --json --yes, stdout is kept for the results."""
    if not (yes and as_json):
        _present(plan, data, as_json)
    if not yes:
        english = "Nothing was sent. Add --yes to go ahead."
        click.echo(f"\n{tr(english, '아무것도 보내지 않았습니다. 실행하려면 --yes를 붙이세요.')}", err=True)
    elif not as_json:
        click.echo()
    return yes

from dataclasses import asdict

import click

from dangbu.cli.evidence import agreed, history_since, host_option, html_option, present, yes_option
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_warnings
from dangbu.cli.progress import progress
from dangbu.evaluation.history import days_ago
from dangbu.evaluation.replay.cases import Selection, select_cases
from dangbu.evaluation.replay.notebook import Notebook, Settings
from dangbu.evaluation.replay.protocol import Experiment, calls_left, compare, errors_in
from dangbu.evaluation.replay.view import plan_view, results_view
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.memory.store import scratch_copy
from dangbu.models.naming import NAME_FORMS, responder_named
from dangbu.models.responder import TIME_LIMIT

_MOST_ERRORS = 3


@click.command("replay")
@click.option("--model", metavar="NAME", help=f"Who answers: {NAME_FORMS}.")
@click.option("--judge", "judge_name", metavar="NAME", help="Who judges. Default: the same model.")
@click.option(
    "--cases", type=click.IntRange(1), metavar="N", default=40, show_default=True, help="The most cases to draw."
)
@click.option("--seed", metavar="N", default=0, show_default=True, help="Decides the cases drawn and the random rules.")
@click.option(
    "--days", type=click.IntRange(0), metavar="N", default=0, help="Draw from the last N days. Default: all time."
)
@host_option
@click.option("--out", type=click.Path(file_okay=False), metavar="DIR", help="Default: a folder in ~/.dangbu/replay.")
@click.option(
    "--jobs", type=click.IntRange(1, 16), metavar="N", help="Calls at once. Default: 4, or 1 for a local model."
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 86400),
    metavar="N",
    default=int(TIME_LIMIT),
    show_default=True,
    help="Seconds for one call.",
)
@yes_option
@html_option
@json_option
@language_option
def command(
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
    notebook = Notebook(Settings(answerer.name, judge.name, cases, seed, days, host), out)
    selection = notebook.selection() or _select(notebook.settings)
    entries = notebook.entries(selection)
    calls = calls_left(entries)
    about = {"settings": asdict(notebook.settings), "folder": str(notebook.folder)}
    plan = about | {"calls": sum(calls), "selection": asdict(selection)}
    if sum(calls) and not agreed(plan_view(selection, (answerer, judge), calls), plan, yes, as_json):
        return

    notebook.begin(selection)
    experiment = Experiment(answerer, judge, seed, timeout)
    with progress(tr("Calling", "호출하는 중"), sum(calls)) as step:
        experiment.run(entries, jobs or (1 if answerer.is_local or judge.is_local else 4), step)
    print_warnings(errors_in(entries)[:_MOST_ERRORS])
    comparisons = compare(entries)
    results = about | {"cases": len(entries), "comparisons": [asdict(one) for one in comparisons]}
    present(results_view(notebook.settings, len(entries), comparisons), results, as_json, html)
    click.echo(f"\n{tr('Every prompt, answer and verdict', '프롬프트, 답, 판정 전체')}: {notebook.folder}", err=as_json)
    if experiment.gave_up or all(one.failed == len(entries) for one in comparisons):
        english = "Too many calls failed. Once the model works, run the same command to go on."
        raise DangbuError(tr(english, "실패한 호출이 너무 많습니다. 모델을 확인한 뒤 같은 명령으로 이어서 실행하세요."))


def _select(settings: Settings) -> Selection:
    with scratch_copy() as scratch:
        messages = history_since(scratch, 0, settings.host).messages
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

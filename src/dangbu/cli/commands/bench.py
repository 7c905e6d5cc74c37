from dataclasses import asdict

import click

from dangbu.cli.evidence import agreed, html_option, present, yes_option
from dangbu.cli.options import json_option, language_option
from dangbu.cli.progress import progress
from dangbu.evaluation.bench.drivers import DRIVERS
from dangbu.evaluation.bench.runs import Bench, Caps, plan_runs
from dangbu.evaluation.bench.scores import contrasts, scores
from dangbu.evaluation.bench.tasks import TASKS
from dangbu.evaluation.bench.view import plan_view, results_view, trouble
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr


@click.command("bench")
@click.option("--host", type=click.Choice(DRIVERS), default="claude-code", show_default=True, help="The agent to run.")
@click.option("--model", metavar="NAME", help="As the host names it. Default: the host's own.")
@click.option("--task", "names", type=click.Choice(TASKS), metavar="NAME", multiple=True, help="Default: all twelve.")
@click.option(
    "--repeats", type=click.IntRange(1, 1000), metavar="N", default=3, show_default=True, help="Runs per task and arm."
)
@click.option("--seed", metavar="N", default=0, show_default=True, help="Decides the order of the runs.")
@click.option(
    "--max-cost", type=click.FloatRange(0, min_open=True), default=10, metavar="USD", show_default=True, help="The cap."
)
@click.option(
    "--max-tokens",
    type=click.IntRange(1),
    metavar="N",
    default=10_000_000,
    show_default=True,
    help="The cap in tokens.",
)
@click.option(
    "--timeout", type=click.IntRange(1, 86400), metavar="N", default=240, show_default=True, help="Seconds for one run."
)
@yes_option
@html_option
@json_option
@language_option
def command(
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
    bench = Bench(DRIVERS[host](model), Caps(max_cost, max_tokens, timeout))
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
    if not agreed(plan_view(bench, tasks, repeats), about, yes, as_json):
        return

    with progress(tr("Running", "실행하는 중"), len(plan)) as step:
        bench.run_all(plan, step)
    present(results_view(bench, tasks), about | _results(bench), as_json, html)
    if problem := trouble(bench):
        raise DangbuError(problem)


def _results(bench: Bench) -> dict[str, object]:
    return {
        "stopped": bench.stopped or None,
        "dollars": bench.dollars,
        "tokens": bench.tokens,
        "arms": {arm: asdict(score) | {"interval": score.interval} for arm, score in scores(bench.runs).items()},
        "contrasts": [asdict(one) for one in contrasts(bench.runs)],
        "runs": [asdict(run) for run in bench.runs],
    }

"""Finding habits in past sessions: `learn`."""

import os
from collections import Counter

import click

from dangbu.cli.console import json_option, language_option, print_first_warnings, print_json, progress
from dangbu.cli.judge import agrees_to_history, chosen_model
from dangbu.cli.records import print_records, record_json, this_project
from dangbu.cli.review import tick
from dangbu.evaluation.history import read_history
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import host_titles
from dangbu.home.locale import tr
from dangbu.learning.judge import Judged, Judges
from dangbu.learning.judge_history import HistoryPlan, judge_history
from dangbu.learning.learn import Learned, learn, transcripts_in
from dangbu.learning.undo import undo_last_run
from dangbu.store.database import Store, open_store, scratch_copy
from dangbu.store.judge_queue import judge_state
from dangbu.store.progress import BusyError, alone, unread
from dangbu.store.records import Record, with_ids
from dangbu.transcripts.finder import find_sessions

_PATIENCE = 60  # Seconds, for a call that a hook has started.


@click.command("learn")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--judge", is_flag=True, help="Have the judge read them too. It first says what it sends, and to whom.")
@click.option("--yes", is_flag=True, help="Ask nothing.")
@click.option("--dry-run", is_flag=True, help="Show what would be learned, and store nothing.")
@click.option("--undo", is_flag=True, help="Take back the last run that learned something.")
@json_option
@language_option
def learn_command(paths: tuple[str, ...], judge: bool, yes: bool, dry_run: bool, undo: bool, as_json: bool) -> None:
    """Learn habits from transcripts or folders of them; by default from every host's history.

    Each habit goes to the project that its session ran in. A second run reads only what is new.

    \b
    Examples:
      dangbu learn --dry-run
      dangbu learn --judge
    """
    if undo and (paths or dry_run or judge):
        english = "--undo takes no PATH, --judge or --dry-run."
        raise click.UsageError(tr(english, "--undo는 경로나 --judge, --dry-run과 함께 쓸 수 없습니다."))
    with scratch_copy() if dry_run else open_store() as store:
        if undo:
            _undo(store, as_json)
            return
        found = transcripts_in(paths) if paths else find_sessions()
        default_project = this_project() if paths and all(map(os.path.isfile, paths)) else ""
        learned = _learn(store, found, default_project)
        print_first_warnings(learned.warnings)
        judged = Judged()
        if judge:
            plan = _plan(store, found, default_project, all_projects=not paths)
            if agrees_to_history(plan, yes=yes, only_show=dry_run):
                judged = _judge(store, plan, extends_run=bool(learned.decisions))
        changed = with_ids(store, list(dict.fromkeys(one.record.id for one in learned.decisions + judged.decisions)))
        if as_json:
            counts = {"sessions": learned.sessions, "messages": learned.messages, "dryRun": dry_run}
            calls = {"judged": judged.messages, "calls": judged.calls} if judge else {}
            print_json(counts | calls | {"records": [record_json(one) for one in changed]})
        elif found or judged.messages:
            _print_learned(store, learned, judged, changed, dry_run=dry_run, asks=not (yes or dry_run))
        else:
            english = f"Found no session of {host_titles()}. Name a .jsonl file or a folder: dangbu learn PATH"
            korean = f"{host_titles()}의 세션이 없습니다. .jsonl 파일이나 폴더를 지정하세요: dangbu learn 경로"
            click.echo(tr(english, korean))
    if judged.errors:
        english = "The judge did not finish. Run this again to go on where it stopped."
        raise DangbuError(
            " ".join([tr(english, "판정을 끝내지 못했습니다. 다시 실행하면 이어서 합니다."), *judged.errors])
        )


def _learn(store: Store, found: list[str], default_project: str) -> Learned:
    pending = unread(store, found)
    with progress(tr("Reading sessions", "세션 읽는 중"), len(pending)) as advance:
        return learn(store, pending, default_project=default_project, by_user=True, on_read=advance)


def _plan(store: Store, found: list[str], default_project: str, *, all_projects: bool) -> HistoryPlan:
    """From every transcript, as the detector may have read one long before there was a judge."""
    config = load_config()
    judges = Judges(judge_state(store).model or chosen_model(None, config), config)
    with progress(tr("Finding what to judge", "판정할 메시지 찾는 중"), len(found)) as advance:
        history = read_history(store, found, 0, advance, default_project)
    paths = set(found)  # A session that names no folder has its own path for a project, and is left out.
    placed = [one for one in history.messages if one.said.project not in paths]
    return HistoryPlan(store, judges, placed, all_projects=all_projects)


def _judge(store: Store, plan: HistoryPlan, *, extends_run: bool) -> Judged:
    try:
        with alone("judge", _PATIENCE), progress(tr("Judging", "판정하는 중"), sum(plan.calls.values())) as advance:
            return judge_history(store, plan, advance, extends_run=extends_run)
    except BusyError:
        raise DangbuError(
            tr("A judge is already at work. Try later.", "이미 판정 중입니다. 나중에 다시 하세요.")
        ) from None


def _undo(store: Store, as_json: bool) -> None:
    count = undo_last_run(store)
    if as_json:
        print_json({"undone": count})
    elif count:
        click.echo(
            tr(f"Undid the last run. Records put back: {count}.", f"지난 실행이 바꾼 기록 {count}개를 되돌렸습니다.")
        )
    else:
        click.echo(tr("There is no run to undo.", "되돌릴 실행이 없습니다."))


def _print_learned(
    store: Store, learned: Learned, judged: Judged, changed: list[Record], *, dry_run: bool, asks: bool
) -> None:
    if not (learned.sessions or judged.messages):
        click.echo(tr("Nothing new to read.", "새로 읽을 내용이 없습니다."))
        return
    if was_ticked := asks and tick(store, changed):
        changed = with_ids(store, [one.id for one in changed])
    elsewhere = any(one.project not in (this_project(), "") for one in changed)
    if habits := [one for one in changed if one.kind == "standing"]:
        print_records(sorted(habits, key=lambda one: one.project), with_project=elsewhere)
    count = Counter(one.kind for one in changed if one.state != "retired")
    read = tr(
        f"Sessions: {learned.sessions}, messages: {learned.messages}.",
        f"세션 {learned.sessions}개, 메시지 {learned.messages}개를 읽었습니다.",
    )
    by_judge = tr(f"Messages judged: {judged.messages}.", f"메시지 {judged.messages}개를 판정했습니다.")
    kept = tr(
        f"Habits: {count['standing']}, candidates: {count['candidate']}, task corrections: {count['task']}.",
        f"습관 {count['standing']}개, 후보 {count['candidate']}개, 일회성 지적 {count['task']}개를 찾았습니다.",
    )
    click.echo(" ".join([*[read] * bool(learned.sessions), *[by_judge] * bool(judged.messages), kept]))
    if silenced := learned.silenced:
        english = f"Messages left out as paused, or from before `forget --project` or `--all`: {silenced}."
        click.echo(
            tr(
                english,
                f"멈춘 동안이나 멈춘 프로젝트, `forget --project`, `--all` 이전의 메시지 {silenced}개는 뺐습니다.",
            )
        )
    if dry_run:
        click.echo(tr("This was a dry run: nothing was stored.", "미리 보기라 아무것도 저장하지 않았습니다."))
    elif count["standing"] or count["candidate"]:
        click.echo(_next_steps(count["candidate"] > 0, elsewhere, bool(judged.messages), was_ticked))


def _next_steps(has_candidates: bool, elsewhere: bool, was_judged: bool, was_ticked: bool) -> str:
    steps = {
        tr(
            "`dangbu learn --judge` has a model read them, which finds far more",
            "모델에게 읽혀 훨씬 많이 찾으려면 `dangbu learn --judge`",
        ): not was_judged,
        tr(
            "`dangbu list --all-projects` shows each project's", "프로젝트별 기록은 `dangbu list --all-projects`"
        ): elsewhere,
        tr("`dangbu review` asks about candidates", "후보 검토는 `dangbu review`"): has_candidates and not was_ticked,
        tr("`dangbu forget ID` drops one", "삭제는 `dangbu forget ID`"): True,
        tr("`dangbu learn --undo` takes this run back", "취소는 `dangbu learn --undo`"): not was_ticked,
    }
    return "\n".join(f"  {step}" for step, applies in steps.items() if applies)

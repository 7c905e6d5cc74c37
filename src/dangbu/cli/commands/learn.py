import os
from collections import Counter

import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.cli.progress import progress
from dangbu.home.locale import tr
from dangbu.memory.corrections import Correction, with_ids
from dangbu.memory.learning import Lesson, learn, transcripts_in, unread
from dangbu.memory.store import Store, open_store, scratch_copy

_MOST_WARNINGS = 5


@click.command("learn")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show what would be learned, and store nothing.")
@click.option("--undo", is_flag=True, help="Take back the last run that learned something.")
@json_option
@language_option
def command(paths: tuple[str, ...], dry_run: bool, undo: bool, as_json: bool) -> None:
    """Learn habits from transcripts or folders of them; by default from every host's history.

    Each habit goes to the project that its session ran in. A second run reads only what is new.

    \b
    Example: dangbu learn --dry-run
    """
    if undo and (paths or dry_run):
        raise click.UsageError(
            tr("--undo takes no PATH or --dry-run.", "--undo는 경로나 --dry-run과 함께 쓸 수 없습니다.")
        )
    with scratch_copy() if dry_run else open_store() as store:
        if undo:
            _undo(store, as_json)
            return
        found = _transcripts(paths)
        lesson = _learn(store, found, paths)
        changed = with_ids(store, list(dict.fromkeys(one.correction.id for one in lesson.outcomes)))
    more = len(lesson.warnings) - _MOST_WARNINGS
    print_warnings(lesson.warnings[:_MOST_WARNINGS] + [tr(f"and {more} more", f"외 {more}건")] * (more > 0))
    if as_json:
        counts = {"sessions": lesson.sessions, "messages": lesson.messages, "dryRun": dry_run}
        print_json(counts | {"records": [records.as_json(one) for one in changed]})
    elif found:
        _report(lesson, changed, dry_run)
    else:
        english = "Found no session of pi, Claude Code or Codex. Name a .jsonl file or a folder: dangbu learn PATH"
        korean = "pi, Claude Code, Codex의 세션이 없습니다. .jsonl 파일이나 폴더를 지정하세요: dangbu learn 경로"
        click.echo(tr(english, korean))


def _transcripts(paths: tuple[str, ...]) -> list[str]:
    if paths:
        return transcripts_in(paths)
    from dangbu.transcripts.finder import find_sessions

    return find_sessions()


def _learn(store: Store, found: list[str], paths: tuple[str, ...]) -> Lesson:
    pending = unread(store, found)
    homeless = records.this_project() if paths and all(map(os.path.isfile, paths)) else ""
    with progress(tr("Reading sessions", "세션 읽는 중"), len(pending)) as advance:
        return learn(store, pending, homeless=homeless, undoable=True, on_read=advance)


def _undo(store: Store, as_json: bool) -> None:
    from dangbu.memory.journal import undo_last_run

    count = undo_last_run(store)
    if as_json:
        print_json({"undone": count})
    elif count:
        click.echo(
            tr(f"Undid the last run. Records put back: {count}.", f"지난 실행이 바꾼 기록 {count}개를 되돌렸습니다.")
        )
    else:
        click.echo(tr("There is no run to undo.", "되돌릴 실행이 없습니다."))


def _report(lesson: Lesson, changed: list[Correction], dry_run: bool) -> None:
    if not lesson.sessions:
        click.echo(tr("Nothing new to read.", "새로 읽을 내용이 없습니다."))
        return
    elsewhere = any(one.project not in (records.this_project(), "") for one in changed)
    if habits := [one for one in changed if one.kind == "standing"]:
        records.print_records(sorted(habits, key=lambda one: one.project), with_project=elsewhere)
    count = Counter(one.kind for one in changed if one.state != "retired")
    english = (
        f"Sessions: {lesson.sessions}, messages: {lesson.messages}. "
        f"Habits: {count['standing']}, candidates: {count['candidate']}, task corrections: {count['task']}."
    )
    korean = (
        f"세션 {lesson.sessions}개, 메시지 {lesson.messages}개에서 "
        f"습관 {count['standing']}개, 후보 {count['candidate']}개, 일회성 지적 {count['task']}개를 찾았습니다."
    )
    click.echo(tr(english, korean))
    if silenced := lesson.silenced:
        english = f"Messages left out as typed in a pause, or before `forget --project` or `--all`: {silenced}."
        click.echo(tr(english, f"멈춘 동안이나 `forget --project`, `--all` 이전의 메시지 {silenced}개는 뺐습니다."))
    if dry_run:
        click.echo(tr("This was a dry run: nothing was stored.", "미리 보기라 아무것도 저장하지 않았습니다."))
    elif count["standing"] or count["candidate"]:
        click.echo(_next_steps(count["candidate"] > 0, elsewhere))


def _next_steps(has_candidates: bool, elsewhere: bool) -> str:
    steps = {
        tr(
            "`dangbu list --all-projects` shows each project's", "프로젝트별 기록은 `dangbu list --all-projects`"
        ): elsewhere,
        tr("`dangbu review` asks about candidates", "후보 검토는 `dangbu review`"): has_candidates,
        tr("`dangbu forget ID` drops one", "삭제는 `dangbu forget ID`"): True,
        tr("`dangbu learn --undo` takes this run back", "취소는 `dangbu learn --undo`"): True,
    }
    return "\n".join(f"  {step}" for step, applies in steps.items() if applies)

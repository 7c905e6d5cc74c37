"""Finding habits in what the user typed: `learn`, and `judge` with its subcommands."""

import os
import sys
from collections import Counter
from contextlib import suppress

import click

from dangbu.cli.console import (
    iso_time,
    json_option,
    language_option,
    local_time,
    print_fields,
    print_first_warnings,
    print_json,
    print_warnings,
    progress,
)
from dangbu.cli.records import print_records, record_json, this_project
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import CODEX, host_titles
from dangbu.home.locale import tr
from dangbu.learning.judge import BATCH, daily_calls, judge_now, next_try
from dangbu.learning.learn import Learned, learn, transcripts_in
from dangbu.learning.undo import undo_last_run
from dangbu.models.naming import NAME_FORMS, responder_named
from dangbu.models.responder import Responder
from dangbu.store import judge_queue
from dangbu.store.database import Store, open_store, scratch_copy
from dangbu.store.judge_queue import judge_state, turn_off, turn_on
from dangbu.store.progress import unread
from dangbu.store.records import Record, with_ids
from dangbu.transcripts.finder import find_sessions


@click.command("learn")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show what would be learned, and store nothing.")
@click.option("--undo", is_flag=True, help="Take back the last run that learned something.")
@json_option
@language_option
def learn_command(paths: tuple[str, ...], dry_run: bool, undo: bool, as_json: bool) -> None:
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
        found = transcripts_in(paths) if paths else find_sessions()
        learned = _learn(store, found, paths)
        changed = with_ids(store, list(dict.fromkeys(one.record.id for one in learned.decisions)))
    print_first_warnings(learned.warnings)
    if as_json:
        counts = {"sessions": learned.sessions, "messages": learned.messages, "dryRun": dry_run}
        print_json(counts | {"records": [record_json(one) for one in changed]})
    elif found:
        _print_learned(learned, changed, dry_run)
    else:
        english = f"Found no session of {host_titles()}. Name a .jsonl file or a folder: dangbu learn PATH"
        korean = f"{host_titles()}의 세션이 없습니다. .jsonl 파일이나 폴더를 지정하세요: dangbu learn 경로"
        click.echo(tr(english, korean))


@click.group("judge", invoke_without_command=True)
@json_option
@language_option
@click.pass_context
def judge_command(context: click.Context, as_json: bool) -> None:
    """Let a model of your choice look for the habits that dangbu misses. Off until you turn it on.

    \b
    Example:
      dangbu judge on claude:haiku
      dangbu judge
    """
    if context.invoked_subcommand is None:
        context.invoke(judge_status, as_json=as_json)


@judge_command.command("status")
@json_option
@language_option
def judge_status(as_json: bool) -> None:
    """Say whether the judge is on, what waits for it and how many calls it made today.

    \b
    Example: dangbu judge status --json
    """
    config = load_config()
    with open_store() as store:
        state, waiting = judge_state(store), len(judge_queue.waiting(store))
    cap, retry = daily_calls(config), next_try(state)
    print_warnings(config.warnings)
    if as_json:
        status = {"on": bool(state.model), "model": state.model or None, "waiting": waiting}
        failure = {"error": state.error or None, "nextTry": iso_time(retry) if retry else None}
        print_json(status | {"callsToday": state.calls_today, "dailyCalls": cap} | failure)
    elif state.model:
        print_fields(
            [
                (tr("judge", "판정 모델"), state.model),
                (tr("waiting", "대기 메시지"), str(waiting)),
                (tr("calls today", "오늘 호출"), f"{state.calls_today} / {cap}"),
                (tr("last error", "마지막 오류"), state.error),
                (tr("next try", "다음 시도"), _retry_advice(retry) if retry else ""),
            ]
        )
    else:
        click.echo(
            tr(
                "The judge is off, and nothing is sent. `dangbu judge on` says what would be.",
                "판정 모델이 꺼져 있어 아무것도 보내지 않습니다. 무엇을 보내는지는 `dangbu judge on`이 알려 줍니다.",
            )
        )


@judge_command.command("on", epilog=f"MODEL is {NAME_FORMS}.")
@click.argument("model", required=False)
@click.option("--yes", is_flag=True, help="Agree without being asked.")
@language_option
def judge_on(model: str | None, yes: bool) -> None:
    """Say what would be sent to whom, and turn the judge on if you agree.

    Without MODEL: `judge.model` in the config, else claude:haiku, codex or a local server, whichever is there.

    \b
    Example: dangbu judge on qwen3:8b@http://127.0.0.1:11434/v1
    """
    config = load_config()
    model = model or config.text("judge.model")
    judge = responder_named(model, config) if model else _default_judge(config)
    _print_what_is_sent(judge, config)
    if not (yes or sys.stdin.isatty()):
        english = "The judge was not turned on. To agree, run this again with --yes."
        raise DangbuError(tr(english, "켜지 않았습니다. 동의하면 --yes를 붙여 다시 실행하세요."))
    if not yes:
        click.confirm(tr("Turn the judge on?", "판정 모델을 켤까요?"), abort=True)
    with open_store() as store:
        turn_on(store, judge.name)
    click.echo(tr("The judge is on. `dangbu judge off` ends it.", "판정 모델을 켰습니다. 끄려면 `dangbu judge off`"))


@judge_command.command("off")
@language_option
def judge_off() -> None:
    """Send nothing more, and delete the messages that were waiting. The habits that it found stay.

    \b
    Example: dangbu judge off
    """
    with open_store() as store:
        turn_off(store)
    click.echo(tr("The judge is off.", "판정 모델을 껐습니다."))


@judge_command.command("run")
@language_option
def judge_run() -> None:
    """Send the waiting messages now, within the day's cap.

    \b
    Example: dangbu judge run
    """
    with open_store() as store:
        if not judge_state(store).model:
            raise DangbuError(tr("The judge is off. See `dangbu judge on`.", "꺼져 있습니다. 켜려면 `dangbu judge on`"))
        judged = judge_now(store)
        left = len(judge_queue.waiting(store))
        found = with_ids(store, list(dict.fromkeys(one.record.id for one in judged.decisions)))
    if found:
        print_records(found)
    english = f"Messages judged: {judged.messages}. Still waiting: {left}."
    click.echo(tr(english, f"메시지 {judged.messages}개를 판정했고 {left}개가 남았습니다."))
    if judged.error:
        raise judged.error
    if left:
        english = "The day's calls are used up (judge.dailyCalls), learning is off, or a judge is already at work."
        click.echo(tr(english, "오늘 호출 한도(judge.dailyCalls)를 다 썼거나, 학습이 꺼져 있거나, 이미 판정 중입니다."))


def _learn(store: Store, found: list[str], paths: tuple[str, ...]) -> Learned:
    pending = unread(store, found)
    default_project = this_project() if paths and all(map(os.path.isfile, paths)) else ""
    with progress(tr("Reading sessions", "세션 읽는 중"), len(pending)) as advance:
        return learn(store, pending, default_project=default_project, by_user=True, on_read=advance)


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


def _print_learned(learned: Learned, changed: list[Record], dry_run: bool) -> None:
    if not learned.sessions:
        click.echo(tr("Nothing new to read.", "새로 읽을 내용이 없습니다."))
        return
    elsewhere = any(one.project not in (this_project(), "") for one in changed)
    if habits := [one for one in changed if one.kind == "standing"]:
        print_records(sorted(habits, key=lambda one: one.project), with_project=elsewhere)
    count = Counter(one.kind for one in changed if one.state != "retired")
    english = (
        f"Sessions: {learned.sessions}, messages: {learned.messages}. "
        f"Habits: {count['standing']}, candidates: {count['candidate']}, task corrections: {count['task']}."
    )
    korean = (
        f"세션 {learned.sessions}개, 메시지 {learned.messages}개에서 "
        f"습관 {count['standing']}개, 후보 {count['candidate']}개, 일회성 지적 {count['task']}개를 찾았습니다."
    )
    click.echo(tr(english, korean))
    if silenced := learned.silenced:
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


def _retry_advice(retry: float) -> str:
    at = local_time(retry)
    return tr(f"after {at}, or now: `dangbu judge run`", f"{at} 이후. 지금 하려면 `dangbu judge run`")


def _default_judge(config: Config) -> Responder:
    for name in ("claude:haiku", CODEX.program, "server"):
        with suppress(DangbuError):
            return responder_named(name, config)
    example = "`dangbu judge on MODEL@URL`"
    raise DangbuError(
        tr(
            f"Found neither `claude`, `codex` nor a local model. Install or start one, or name a server: {example}",
            f"`claude`, `codex`, 로컬 모델을 찾지 못했습니다. 하나를 준비하거나 서버를 지정하세요: {example}",
        )
    )


def _print_what_is_sent(judge: Responder, config: Config) -> None:
    cap = daily_calls(config)
    sent = tr(
        f"Each message that you type to {host_titles()} from now on, in every project, with the last "
        "600 characters of the answer before it. `dangbu report` sends earlier ones too.",
        f"지금부터 모든 프로젝트에서 {host_titles()}에 입력하는 메시지와 바로 앞 답변의 마지막 600자. "
        "`dangbu report`를 실행하면 예전 메시지도 보냅니다.",
    )
    withheld = tr(
        "Files, tool calls and their output. Pastes and secrets are taken out where dangbu recognises them.",
        "파일, 도구 호출과 그 출력. 붙여 넣은 글과 비밀 값은 dangbu가 알아보는 한 빼고 보냅니다.",
    )
    often = tr(
        f"In the background, up to {BATCH} messages a call and {cap} calls a day (judge.dailyCalls).",
        f"백그라운드에서 한 번에 메시지 {BATCH}개까지, 하루 {cap}번까지 호출합니다(judge.dailyCalls).",
    )
    print_fields(
        [
            (tr("sent to", "받는 곳"), judge.recipient),
            (tr("sent", "보내는 것"), sent),
            (tr("not sent", "보내지 않는 것"), withheld),
            (tr("how often", "호출 빈도"), often),
        ]
    )

import sys
import time
from contextlib import suppress

import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.memory.corrections import with_ids
from dangbu.memory.judge import queue
from dangbu.memory.judge.switch import daily_calls, read_switch, turn_off, turn_on
from dangbu.memory.judge.verdicts import BATCH
from dangbu.memory.judge.work import judge_now, next_try
from dangbu.memory.store import open_store
from dangbu.models.naming import NAME_FORMS, responder_named
from dangbu.models.responder import Responder


@click.group("judge", invoke_without_command=True)
@json_option
@language_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Let a model of your choice look for the habits that dangbu misses. Off until you turn it on.

    \b
    Example:
      dangbu judge on claude:haiku
      dangbu judge
    """
    if context.invoked_subcommand is None:
        context.invoke(status, as_json=as_json)


@command.command("status")
@json_option
@language_option
def status(as_json: bool) -> None:
    """Say whether the judge is on, what waits for it and how many calls it made today.

    \b
    Example: dangbu judge status --json
    """
    config = load_config()
    with open_store() as store:
        switch, waiting = read_switch(store), len(queue.waiting(store))
    cap, retry = daily_calls(config), next_try(switch)
    print_warnings(config.warnings)
    if as_json:
        state = {"on": bool(switch.model), "model": switch.model or None, "waiting": waiting}
        failure = {"error": switch.error or None, "nextTry": records.iso_time(retry) if retry else None}
        print_json(state | {"callsToday": switch.calls_today, "dailyCalls": cap} | failure)
    elif switch.model:
        records.print_fields(
            [
                (tr("judge", "판정 모델"), switch.model),
                (tr("waiting", "대기 메시지"), str(waiting)),
                (tr("calls today", "오늘 호출"), f"{switch.calls_today} / {cap}"),
                (tr("last error", "마지막 오류"), switch.error),
                (tr("next try", "다음 시도"), _when(retry) if retry else ""),
            ]
        )
    else:
        click.echo(
            tr(
                "The judge is off, and nothing is sent. `dangbu judge on` says what would be.",
                "판정 모델이 꺼져 있어 아무것도 보내지 않습니다. 무엇을 보내는지는 `dangbu judge on`이 알려 줍니다.",
            )
        )


@command.command("on", epilog=f"MODEL is {NAME_FORMS}.")
@click.argument("model", required=False)
@click.option("--yes", is_flag=True, help="Agree without being asked.")
@language_option
def on(model: str | None, yes: bool) -> None:
    """Say what would be sent to whom, and turn the judge on if you agree.

    Without MODEL: `judge.model` in the config, else claude:haiku, codex or a local server, whichever is there.

    \b
    Example: dangbu judge on qwen3:8b@http://127.0.0.1:11434/v1
    """
    config = load_config()
    model = model or config.text("judge.model")
    judge = responder_named(model, config) if model else _judge_at_hand(config)
    _disclose(judge, config)
    if not (yes or sys.stdin.isatty()):
        english = "The judge was not turned on. To agree, run this again with --yes."
        raise DangbuError(tr(english, "켜지 않았습니다. 동의하면 --yes를 붙여 다시 실행하세요."))
    if not yes:
        click.confirm(tr("Turn the judge on?", "판정 모델을 켤까요?"), abort=True)
    with open_store() as store:
        turn_on(store, judge.name)
    click.echo(tr("The judge is on. `dangbu judge off` ends it.", "판정 모델을 켰습니다. 끄려면 `dangbu judge off`"))


@command.command("off")
@language_option
def off() -> None:
    """Send nothing more, and delete the messages that were waiting. The habits that it found stay.

    \b
    Example: dangbu judge off
    """
    with open_store() as store:
        turn_off(store)
    click.echo(tr("The judge is off.", "판정 모델을 껐습니다."))


@command.command("run")
@language_option
def run() -> None:
    """Send the waiting messages now, within the day's cap.

    \b
    Example: dangbu judge run
    """
    with open_store() as store:
        if not read_switch(store).model:
            raise DangbuError(tr("The judge is off. See `dangbu judge on`.", "꺼져 있습니다. 켜려면 `dangbu judge on`"))
        sitting = judge_now(store)
        left = len(queue.waiting(store))
        found = with_ids(store, list(dict.fromkeys(one.correction.id for one in sitting.outcomes)))
    if found:
        records.print_records(found)
    english = f"Messages judged: {sitting.messages}. Still waiting: {left}."
    click.echo(tr(english, f"메시지 {sitting.messages}개를 판정했고 {left}개가 남았습니다."))
    if sitting.error:
        raise sitting.error
    if left:
        english = "The day's calls are used up (judge.dailyCalls), learning is off, or a judge is already at work."
        click.echo(tr(english, "오늘 호출 한도(judge.dailyCalls)를 다 썼거나, 학습이 꺼져 있거나, 이미 판정 중입니다."))


def _when(retry: float) -> str:
    at = time.strftime("%Y-%m-%d %H:%M", time.localtime(retry))
    return tr(f"after {at}, or now: `dangbu judge run`", f"{at} 이후. 지금 하려면 `dangbu judge run`")


def _judge_at_hand(config: Config) -> Responder:
    for name in ("claude:haiku", "codex", "server"):
        with suppress(DangbuError):
            return responder_named(name, config)
    example = "`dangbu judge on MODEL@URL`"
    raise DangbuError(
        tr(
            f"Found neither `claude`, `codex` nor a local model. Install or start one, or name a server: {example}",
            f"`claude`, `codex`, 로컬 모델을 찾지 못했습니다. 하나를 준비하거나 서버를 지정하세요: {example}",
        )
    )


def _disclose(judge: Responder, config: Config) -> None:
    cap = daily_calls(config)
    sent = tr(
        "Each message that you type to pi, Claude Code or Codex from now on, in every project, with the last "
        "600 characters of the answer before it. `dangbu report` sends earlier ones too.",
        "지금부터 모든 프로젝트에서 pi, Claude Code, Codex에 입력하는 메시지와 바로 앞 답변의 마지막 600자. "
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
    records.print_fields(
        [
            (tr("sent to", "받는 곳"), judge.recipient),
            (tr("sent", "보내는 것"), sent),
            (tr("not sent", "보내지 않는 것"), withheld),
            (tr("how often", "호출 빈도"), often),
        ]
    )

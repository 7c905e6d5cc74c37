"""`judge` with its subcommands, and every place where the user is asked to let a model read their messages."""

import shutil
import sys
from contextlib import redirect_stdout, suppress

import click

from dangbu.cli.console import (
    iso_time,
    json_option,
    language_option,
    local_time,
    print_fields,
    print_json,
    print_warnings,
)
from dangbu.cli.records import print_records, this_project
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import host_titles
from dangbu.home.locale import tr
from dangbu.learning import notices
from dangbu.learning.judge import judge_waiting, next_try
from dangbu.learning.judge_history import HistoryPlan
from dangbu.live.pause import is_learning
from dangbu.models.naming import NAME_FORMS, responder_named
from dangbu.models.programs import PROGRAMS
from dangbu.store import judge_queue
from dangbu.store.database import open_store, read_store
from dangbu.store.judge_queue import DAILY_CALLS, HOSTS_OWN, JudgeState, judge_state, turn_off, turn_on
from dangbu.store.records import with_ids


@click.group("judge", invoke_without_command=True)
@json_option
@language_option
@click.pass_context
def judge_command(context: click.Context, as_json: bool) -> None:
    """Let a model decide which of your words are habits. Off until you turn it on.

    \b
    Example:
      dangbu judge on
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
    cap, retry = state.daily_cap(config), next_try(state.last_failure)
    print_warnings(config.warnings)
    if as_json:
        status = {"on": bool(state.model), "model": state.model or None, "waiting": waiting}
        failure = {"error": state.error or None, "nextTry": iso_time(retry) if retry else None}
        print_json(status | {"callsToday": state.calls_today, "dailyCalls": cap} | failure)
    elif state.model:
        is_own = state.model == HOSTS_OWN
        print_fields(
            [
                (tr("judge", "판정 모델"), tr("each host's own", "각 호스트의 명령") if is_own else state.model),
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


@judge_command.command("on", epilog=f"MODEL is {HOSTS_OWN}, {NAME_FORMS}.")
@click.argument("model", required=False)
@click.option("--yes", is_flag=True, help="Agree without being asked.")
@language_option
def judge_on(model: str | None, yes: bool) -> None:
    """Say what would be sent to whom, and turn the judge on if you agree.

    Without MODEL: `judge.model` in the config, else each host's own command for what was typed to that host.

    \b
    Examples:
      dangbu judge on
      dangbu judge on qwen3:8b@http://127.0.0.1:11434/v1
    """
    config = load_config()
    model = chosen_model(model, config)
    _print_terms(model, config)
    if not (yes or sys.stdin.isatty()):
        english = "The judge was not turned on. To agree, run this again with --yes."
        raise DangbuError(tr(english, "켜지 않았습니다. 동의하면 --yes를 붙여 다시 실행하세요."))
    if not yes:
        click.confirm(tr("Turn the judge on?", "판정 모델을 켤까요?"), abort=True)
    _turn_on(model)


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
    """Send the waiting messages now, and this project's rules that have no check yet, within the day's cap.

    \b
    Example: dangbu judge run
    """
    from dangbu.learning.checks import propose_checks  # It loads the grammar, which `install` does not need.

    with open_store() as store:
        if not judge_state(store).model:
            raise DangbuError(tr("The judge is off. See `dangbu judge on`.", "꺼져 있습니다. 켜려면 `dangbu judge on`"))
        judged = judge_waiting(store)
        left = len(judge_queue.waiting(store))
        found = with_ids(store, list(dict.fromkeys(one.record.id for one in judged.decisions)))
        may_propose = judge_state(store).check_writer and is_learning(this_project())
        proposed, unwritten = propose_checks(store, this_project(), at_once=True) if may_propose else ([], "")
        proposals = [notices.guards_line(store, "proposed", one) for one in proposed]
    if found:
        print_records(found)
    for line in proposals:
        click.echo(line)
    print_warnings(filter(None, [unwritten]))
    english = f"Messages judged: {judged.messages}. Still waiting: {left}."
    click.echo(tr(english, f"메시지 {judged.messages}개를 판정했고 {left}개가 남았습니다."))
    if (trouble := judged.trouble()) and judged.errors:
        raise trouble
    if left:
        english = (
            "Learning is off, a judge is already at work, or they wait for a session that is set up as theirs was."
        )
        korean = "학습이 꺼져 있거나, 이미 판정 중이거나, 같은 설정으로 실행한 세션을 기다리는 중입니다."
        click.echo(trouble or tr(english, korean))


def offer_judge(answer: bool | None) -> None:
    """For `install`. Without an `answer` from a flag, it asks in a terminal, and only if the user was never asked."""
    state, is_asked = JudgeState(), False
    if store := read_store():
        with store:
            state, is_asked = judge_state(store), judge_queue.was_asked(store)
    if answer is None and (is_asked or not (sys.stdin.isatty() and sys.stdout.isatty())):
        return
    config = load_config()
    if answer is not False:
        model = chosen_model(state.model or config.text("judge.model") or HOSTS_OWN, config)
        english = (
            "\nBy itself, dangbu learns only the plainest rules, and asks you about the rest.\n"
            "A model, the judge, finds far more of your habits, and is right more often.\n"
        )
        korean = (
            "\ndangbu 혼자서는 아주 분명한 규칙만 배우고 나머지는 물어봅니다.\n"
            "판정 모델을 켜면 습관을 훨씬 많이, 더 정확하게 찾습니다.\n"
        )
        click.echo(tr(english, korean))
        _print_terms(model, config)
        if answer or click.confirm(tr("Turn the judge on (recommended)?", "판정 모델을 켤까요(권장)?"), default=True):
            _turn_on(model)
            return
    with open_store() as store:
        turn_off(store)
    click.echo(
        tr("The judge is off. `dangbu judge on` turns it on.", "판정 모델은 꺼 둡니다. 켜려면 `dangbu judge on`")
    )


def agrees_to_history(plan: HistoryPlan, *, yes: bool, only_show: bool) -> bool:
    """For `learn --judge`: say what would be sent, and ask. It is said on stderr, as stdout may be JSON."""
    print_warnings(plan.judges.missing.values())
    if plan.left_out:
        english = (
            f"Messages left out, as the provider that saw them is unknown or out of reach: {plan.left_out}. "
            "A judge that you name reads them all: `dangbu judge on MODEL`."
        )
        korean = (
            f"메시지 {plan.left_out}개는 그것을 본 공급자를 모르거나 부를 수 없어 뺐습니다. "
            "모델을 지정하면 모두 읽습니다: `dangbu judge on 모델`"
        )
        print_warnings([tr(english, korean)])
    if not plan.messages:
        click.echo(tr("Nothing is left for the judge to read.", "판정할 메시지가 없습니다."), err=True)
        return False
    calls = [
        tr(
            f"{plan.calls[judge]}, with {len(share)} messages, to {judge.recipient}",
            f"{plan.calls[judge]}번, 메시지 {len(share)}개. 받는 곳: {judge.recipient}",
        )
        for judge, share in plan.shares.items()
    ]
    sent = f"{tr('What you typed in those sessions.', '그 세션들에서 입력한 메시지.')} {_with_each_message()}"
    with redirect_stdout(sys.stderr):
        print_fields([*((tr("calls", "호출"), line) for line in calls), *_contents(sent)])
    if only_show:
        return False
    if not (yes or sys.stdin.isatty()):
        english = "Nothing was sent. To agree, run this again with --yes."
        raise DangbuError(tr(english, "아무것도 보내지 않았습니다. 동의하면 --yes를 붙여 다시 실행하세요."))
    return yes or click.confirm(tr("Send them?", "보낼까요?"), err=True)


def chosen_model(named: str | None, config: Config) -> str:
    """The name to keep for the model that the user named, or for the default."""
    name = named or config.text("judge.model")
    if name:
        return name if name == HOSTS_OWN else responder_named(name, config).name
    if any(map(shutil.which, PROGRAMS)):
        return HOSTS_OWN
    with suppress(DangbuError):
        return responder_named("server", config).name
    programs, example = ", ".join(f"`{program}`" for program in PROGRAMS), "`dangbu judge on MODEL@URL`"
    raise DangbuError(
        tr(
            f"Found neither {programs} nor a local model. Install or start one, or name a server: {example}",
            f"{programs}, 로컬 모델을 찾지 못했습니다. 하나를 준비하거나 서버를 지정하세요: {example}",
        )
    )


def _check_writer(model: str) -> str:
    """Who is sent rules. A rule belongs to no host, so where each judges its own, it is the first installed."""
    if model != HOSTS_OWN:
        return model
    installed = (program.like_session("", "").name for name, program in PROGRAMS.items() if shutil.which(name))
    return next(installed, "")


def _turn_on(model: str) -> None:
    with open_store() as store:
        turn_on(store, model, _check_writer(model))
    click.echo(tr("The judge is on. `dangbu judge off` ends it.", "판정 모델을 켰습니다. 끄려면 `dangbu judge off`"))


def _print_terms(model: str, config: Config) -> None:
    own = tr(
        "The provider that has seen the message already, through that host's own command: `claude` with Sonnet, "
        "`codex` with its everyday model, `pi` with the session's model. "
        "Each call uses your quota or is billed to you.",
        "그 메시지를 이미 본 공급자. 입력한 호스트의 명령으로 보냅니다(`claude`는 Sonnet, `codex`는 일상용 모델, "
        "`pi`는 그 세션의 모델). 호출할 때마다 내 사용량이 차감되거나 요금이 청구됩니다.",
    )
    sent = tr(
        f"Each message that you type to {host_titles()} from now on, in every project. {_with_each_message()} "
        "Earlier messages go only with `dangbu learn --judge` and `dangbu report`.",
        f"지금부터 모든 프로젝트에서 {host_titles()}에 입력하는 메시지. {_with_each_message()} "
        "예전 메시지는 `dangbu learn --judge`와 `dangbu report`만 보냅니다.",
    )
    cap = JudgeState(daily_calls=DAILY_CALLS).daily_cap(config)
    often = tr(
        "In the background: after a message that looks like a habit, when a session ends, and every few minutes while "
        f"you work. At most {cap} calls a day (judge.dailyCalls).",
        "습관 같은 말을 했을 때, 세션이 끝날 때, 그리고 일하는 동안 몇 분마다 백그라운드에서 호출합니다. "
        f"하루 {cap}번까지입니다(judge.dailyCalls).",
    )
    print_fields(
        [
            (tr("sent to", "받는 곳"), own if model == HOSTS_OWN else responder_named(model, config).recipient),
            *_contents(sent, _rules_sent(model, config)),
            (tr("how often", "호출 빈도"), often),
        ]
    )


def _with_each_message() -> str:
    return tr(
        "With each go the last 600 characters of the answer before it, one line on the agent's last tool call, "
        "and the project's habits.",
        "메시지와 함께 바로 앞 답변의 마지막 600자, 에이전트의 마지막 도구 호출 한 줄, 그 프로젝트의 습관을 보냅니다.",
    )


def _rules_sent(model: str, config: Config) -> str:
    if not (writer := _check_writer(model)):
        return ""
    sent = tr(
        "So that it can write their checks: your forbidden lines, your confirmed habits with the call that each "
        "corrected, and the text of the instruction files for which you run `dangbu adopt`.",
        "검사를 작성할 수 있도록 금지한 줄, 확인된 습관과 그때 바로잡은 호출, `dangbu adopt`로 읽는 지침 파일의 내용.",
    )
    goes = tr("These go to", "받는 곳:")
    return f"{sent} {goes} {responder_named(writer, config).recipient}" if model == HOSTS_OWN else sent


def _contents(sent: str, rules: str = "") -> list[tuple[str, str]]:
    withheld = tr(
        f"{'Other files' if rules else 'Files'}, and the output of tools. "
        "Pastes and secrets are taken out where dangbu recognises them.",
        f"{'그 밖의 ' * bool(rules)}파일과 도구의 출력. 붙여 넣은 글과 비밀 값은 dangbu가 알아보는 한 빼고 보냅니다.",
    )
    return [
        (tr("sent", "보내는 것"), sent),
        (tr("also sent", "함께 보내는 것"), rules),
        (tr("not sent", "보내지 않는 것"), withheld),
    ]


def _retry_advice(retry: float) -> str:
    at = local_time(retry)
    return tr(f"after {at}, or now: `dangbu judge run`", f"{at} 이후. 지금 하려면 `dangbu judge run`")

"""`check`: try a call against the guards, as a hook would."""

import os

import click

from dangbu.calls.call import ToolCall
from dangbu.cli.console import json_option, language_option, print_json, print_warnings
from dangbu.cli.records import this_project
from dangbu.guards.guard import ANSWER
from dangbu.guards.wording import describe
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of
from dangbu.hooks.offences import Checker, Offence
from dangbu.language.quoting import printable, quoted
from dangbu.live.session import LatestMessage, closing_words, kept_words
from dangbu.store.troubles import troubles
from dangbu.transcripts.speech import typed_words


@click.command("check")
@click.argument("command_line", metavar="[COMMAND]", required=False)
@click.option("--write", metavar="PATH", help="Try writing this file.")
@click.option("--content", default="", help="With --write: the text that is written.")
@click.option("--read", metavar="PATH", help="Try reading this file.")
@click.option("--answer", help="Try this answer.")
@click.option("--prompt", metavar="TEXT", help="Your last message: say whether it lifts the guard, and why.")
@click.option("--asked", metavar="TEXT", default="", help="With --prompt: the agent's question that it answers.")
@click.option("--powershell", is_flag=True, help="COMMAND is PowerShell. Mostly this is seen without being told.")
@json_option
@language_option
def check_command(
    command_line: str | None,
    write: str | None,
    content: str,
    read: str | None,
    answer: str | None,
    prompt: str | None,
    asked: str,
    powershell: bool,
    as_json: bool,
) -> None:
    """Try a call against this project's guards and explain the verdict. Nothing is run or recorded.

    Exits with 1 if the call would be stopped.

    \b
    Example: dangbu check 'cd api && git push -f'
             dangbu check --write src/app.py --content 'print(1)'
             dangbu check 'git push -f' --prompt 'yes' --asked 'May I force push?'
    """
    if sum(given is not None for given in (command_line, write, read, answer)) != 1:
        english = "Give one of COMMAND (in quotes), --write, --read or --answer."
        raise click.UsageError(tr(english, "명령(따옴표로 묶어서), --write, --read, --answer 중 하나를 지정하세요."))
    if asked and prompt is None:
        raise click.UsageError(tr("--asked needs your reply, as --prompt.", "--asked에는 답(--prompt)이 필요합니다."))
    print_warnings(map(str, troubles(tries_wal=False)))  # Or "Allowed" would hide that the guards are off.
    checker = Checker(this_project(), checkout_of(os.getcwd()), os.getcwd())
    if prompt is not None:
        checker.message = LatestMessage([[closing_words(asked), kept_words(typed_words(prompt))]])
    if answer is not None:
        offences = checker.check_answer(answer, checker.guards([ANSWER]))
    elif command_line is not None:
        offences = checker.check_call(ToolCall("powershell" if powershell else "bash", {"command": command_line}))
    else:
        call = ToolCall("read" if write is None else "write", {"path": write or read, "content": content})
        offences = checker.check_call(call)
    stopping = [offence for offence in offences if not offence.is_lifted]
    steps = None if prompt is None else checker.steps()
    if as_json:
        lifted = [_offence_json(offence) for offence in offences if offence.is_lifted]
        weighed = {} if steps is None else {"lifted": lifted, "requests": steps}
        print_json({"stopped": bool(stopping), "guards": list(map(_offence_json, stopping))} | weighed)
    else:
        explained = "\n".join(_explained(offence, steps) for offence in offences)
        click.echo(explained or tr("Allowed: no guard objects.", "허용: 걸리는 가드가 없습니다."))
    raise SystemExit(bool(stopping))


def _offence_json(offence: Offence) -> dict[str, object]:
    rule = offence.rule
    record = {"id": rule.id, "quote": rule.quote, "firm": rule.firm} if rule else {"id": "", "quote": "", "firm": True}
    source = {"file": rule.file, "line": rule.line} if rule and rule.file else {}
    level = (rule.level or "deny" if rule.firm else "habit") if rule else "deny"
    return record | source | {"stops": _what_it_stops(offence), "subject": offence.subject, "level": level}


def _explained(offence: Offence, steps: list[str] | None) -> str:
    lines = [f"{_verdict(offence)}: {printable(offence.subject)}"]
    if (rule := offence.rule) and rule.file:
        lines.append(f"  {printable(rule.file)}:{rule.line}: {quoted(rule.quote)} ({rule.id})")
    elif rule:
        lines.append(f"  {tr('you said', '한 말')}: {quoted(rule.quote)} ({rule.id})")
    lines.append(f"  {tr('it stops', '막는 것')}: {printable(_what_it_stops(offence))}")
    if rule and steps is not None:
        lines.append(f"  {tr('your message', '메시지')}: {_why(offence, steps)}")
    return "\n".join(lines)


def _verdict(offence: Offence) -> str:
    rule = offence.rule
    if offence.is_lifted:
        return tr("Lifted", "요청으로 허용")
    if rule and rule.guard.kind in ("order", "answer"):
        return tr("Sent back once", "한 번 돌려보냄")
    if rule and not rule.firm:
        return tr("Stopped, unless retried", "차단(다시 시도하면 실행)")
    if rule and rule.level == "ask":
        return tr("Asks you first", "먼저 확인")
    return tr("Denied (locked)", "차단(잠김)") if rule and rule.level == "locked" else tr("Denied", "차단")


def _why(offence: Offence, steps: list[str]) -> str:
    asked = ", ".join(map(quoted, steps))
    if offence.is_lifted:
        return tr(f"asks for it: {asked}", f"그 작업을 요청합니다: {asked}")
    if offence.weight == "locked":
        return tr("no message lifts a locked rule", "잠긴 규칙은 어떤 메시지로도 풀리지 않습니다")
    if offence.weight == "not named":
        return tr("does not name what the rule stops", "규칙이 막는 것을 직접 말하지 않았습니다")
    if steps:
        return tr(f"names it, but asks only for {asked}", f"언급은 있지만 요청한 것은 {asked}뿐입니다")
    return tr(
        "asks for nothing. A question, a negation, a condition, a report or a paste is no request, and a yes must be "
        "plain and answer one question",
        "요청이 없습니다. 질문, 부정, 조건, 보고, 붙여 넣은 글은 요청이 아니며, "
        "동의는 질문 하나에 단서 없이 해야 합니다",
    )


def _what_it_stops(offence: Offence) -> str:
    if offence.rule:
        return describe(offence.rule.guard)
    english = "an agent's change to dangbu's own memory or settings, unless you ask for it"
    return tr(english, "요청하지 않았는데 에이전트가 dangbu의 기억이나 설정을 바꾸는 일")

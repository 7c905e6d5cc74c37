"""`check`: try a call against the guards, as a hook would."""

import os

import click

from dangbu.calls.call import ToolCall
from dangbu.cli.console import json_option, language_option, print_json
from dangbu.cli.records import this_project
from dangbu.guards.guard import ANSWER
from dangbu.guards.wording import describe
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of
from dangbu.hooks.offences import Checker, Offence
from dangbu.language.quoting import printable, quoted


@click.command("check")
@click.argument("command_line", metavar="[COMMAND]", required=False)
@click.option("--write", metavar="PATH", help="Try writing this file.")
@click.option("--content", default="", help="With --write: the text that is written.")
@click.option("--read", metavar="PATH", help="Try reading this file.")
@click.option("--answer", help="Try this answer.")
@click.option("--powershell", is_flag=True, help="COMMAND is PowerShell. Mostly this is seen without being told.")
@json_option
@language_option
def check_command(
    command_line: str | None,
    write: str | None,
    content: str,
    read: str | None,
    answer: str | None,
    powershell: bool,
    as_json: bool,
) -> None:
    """Try a call against this project's guards and explain the verdict. Nothing is run or recorded.

    Exits with 1 if the call would be stopped.

    \b
    Example: dangbu check 'cd api && git push -f'
             dangbu check --write src/app.py --content 'print(1)'
    """
    if sum(given is not None for given in (command_line, write, read, answer)) != 1:
        english = "Give one of COMMAND (in quotes), --write, --read or --answer."
        raise click.UsageError(tr(english, "명령(따옴표로 묶어서), --write, --read, --answer 중 하나를 지정하세요."))
    checker = Checker(this_project(), checkout_of(os.getcwd()), os.getcwd())
    if answer is not None:
        offences = checker.check_answer(answer, checker.guards([ANSWER]))
    elif command_line is not None:
        offences = checker.check_call(ToolCall("powershell" if powershell else "bash", {"command": command_line}))
    else:
        call = ToolCall("read" if write is None else "write", {"path": write or read, "content": content})
        offences = checker.check_call(call)
    if as_json:
        print_json({"stopped": bool(offences), "guards": [_offence_json(offence) for offence in offences]})
    else:
        click.echo(
            "\n".join(map(_explained, offences)) or tr("Allowed: no guard objects.", "허용: 걸리는 가드가 없습니다.")
        )
    raise SystemExit(bool(offences))


def _offence_json(offence: Offence) -> dict[str, object]:
    rule = offence.rule
    record = {"id": rule.id, "quote": rule.quote, "firm": rule.firm} if rule else {"id": "", "quote": "", "firm": True}
    return record | {"stops": _what_it_stops(offence), "subject": offence.subject}


def _explained(offence: Offence) -> str:
    rule = offence.rule
    if rule and rule.guard.kind in ("order", "answer"):
        verdict = tr("Sent back once", "한 번 돌려보냄")
    elif rule and not rule.firm:
        verdict = tr("Stopped once a session", "세션마다 한 번 차단")
    else:
        verdict = tr("Denied", "차단")
    said = [f"  {tr('you said', '한 말')}: {quoted(rule.quote)} ({rule.id})"] if rule else []
    stops = f"  {tr('it stops', '막는 것')}: {printable(_what_it_stops(offence))}"
    return "\n".join([f"{verdict}: {printable(offence.subject)}", *said, stops])


def _what_it_stops(offence: Offence) -> str:
    if offence.rule:
        return describe(offence.rule.guard)
    english = "an agent's change to dangbu's own memory or settings, unless you ask for it"
    return tr(english, "요청하지 않았는데 에이전트가 dangbu의 기억이나 설정을 바꾸는 일")

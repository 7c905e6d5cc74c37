import os

import click

from dangbu.calls.call import ToolCall
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json
from dangbu.guards.wording import describe
from dangbu.home.locale import tr
from dangbu.language.quoting import printable, quoted
from dangbu.memory.trial import Finding, try_answer, try_call


@click.command("check")
@click.argument("command_line", metavar="[COMMAND]", required=False)
@click.option("--write", metavar="PATH", help="Try writing this file.")
@click.option("--content", default="", help="With --write: the text that is written.")
@click.option("--read", metavar="PATH", help="Try reading this file.")
@click.option("--answer", help="Try this answer.")
@click.option("--powershell", is_flag=True, help="COMMAND is PowerShell. Mostly this is seen without being told.")
@json_option
@language_option
def command(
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
    if answer is not None:
        findings = try_answer(answer, os.getcwd())
    elif command_line is not None:
        findings = try_call(ToolCall("powershell" if powershell else "bash", {"command": command_line}), os.getcwd())
    else:
        call = ToolCall("read" if write is None else "write", {"path": write or read, "content": content})
        findings = try_call(call, os.getcwd())
    if as_json:
        print_json({"stopped": bool(findings), "guards": [_as_json(finding) for finding in findings]})
    else:
        click.echo(
            "\n".join(map(_explained, findings)) or tr("Allowed: no guard objects.", "허용: 걸리는 가드가 없습니다.")
        )
    raise SystemExit(bool(findings))


def _as_json(finding: Finding) -> dict[str, object]:
    one = finding.guarded
    return {
        "id": one.id,
        "quote": one.quote,
        "firm": one.firm,
        "stops": describe(one.guard),
        "subject": finding.subject,
    }


def _explained(finding: Finding) -> str:
    one = finding.guarded
    if one.guard.kind in ("order", "answer"):
        verdict = tr("Sent back once", "한 번 돌려보냄")
    else:
        verdict = tr("Denied", "차단") if one.firm else tr("Stopped once a session", "세션마다 한 번 차단")
    return "\n".join(
        [
            f"{verdict}: {printable(finding.subject)}",
            f"  {tr('you said', '한 말')}: {quoted(one.quote)} ({one.id})",
            f"  {tr('it stops', '막는 것')}: {printable(describe(one.guard))}",
        ]
    )

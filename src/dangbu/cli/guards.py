"""Guards: `forbid`, `check`, `enforce` and `relax`."""

import os

import click

from dangbu.calls.call import ToolCall
from dangbu.cli.console import json_option, language_option, print_json
from dangbu.cli.records import given_lines, global_option, this_project
from dangbu.guards.guard import ANSWER
from dangbu.guards.wording import describe
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of
from dangbu.home.text import clean
from dangbu.hooks.offences import Checker, Offence
from dangbu.language.quoting import printable, quoted
from dangbu.language.secrets import redact
from dangbu.store import changes
from dangbu.store.database import open_store
from dangbu.store.enforcement import describe_guards
from dangbu.store.records import find


@click.command("forbid")
@click.argument("text", nargs=-1)
@click.option("--command", "commands", multiple=True, help="Stop this command, whatever TEXT says. Repeatable.")
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Stop changes here; with --content, look here.")
@click.option("--content", "contents", multiple=True, help="Stop this text from being added to a file.")
@global_option
@language_option
def forbid_command(
    text: tuple[str, ...],
    commands: tuple[str, ...],
    paths: tuple[str, ...],
    contents: tuple[str, ...],
    everywhere: bool,
) -> None:
    """Add a line to the negative prompt. Prints its id, and on stderr what it will stop.

    Without TEXT, each line of stdin is one rule. Where a sentence is misread, give it again with --command, --path
    or --content.

    \b
    Example: dangbu forbid "never force push"
             dangbu forbid "releases are mine" --command "make release"
    """
    # The compiler takes imports that `check` should not pay for.
    from dangbu.guards.compiler import stated_json

    given = [[redact(clean(one)) for one in texts if one.strip()] for texts in (commands, paths, contents)]
    stated = stated_json(*given)
    lines = given_lines(text) if text or not stated else [", ".join(f"`{one}`" for texts in given for one in texts)]
    with open_store() as store, store.transaction():
        kept = [changes.forbid(store, line, this_project(everywhere)) for line in lines]
        kept = [changes.set_stated_guards(store, one, stated) for one in kept]
    for one in kept:
        click.echo(one.id)
        for line in describe_guards(one):
            click.echo(f"  {printable(line)}", err=True)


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


@click.command("enforce")
@click.argument("record_id", metavar="ID")
@language_option
def enforce_command(record_id: str) -> None:
    """Make a habit firm: it denies every time, not once a session.

    \b
    Example: dangbu enforce 3fa9
    """
    with open_store() as store:
        record = changes.enforce(store, find(store, record_id))
    click.echo("\n".join(map(printable, describe_guards(record))))


@click.command("relax")
@click.argument("record_id", metavar="ID")
@language_option
def relax_command(record_id: str) -> None:
    """Make a habit or a forbidden line advice: the agent is still told, but nothing is stopped.

    \b
    Example: dangbu relax 3fa9
    """
    with open_store() as store:
        record = changes.relax(store, find(store, record_id))
    quote, undo = quoted(record.quote), f"dangbu enforce {record.id}"
    english = f"{quote} is advice now, and stops nothing. To make it firm: {undo}"
    click.echo(tr(english, f"{quote}: 이제 권고만 하고 차단하지 않습니다. 다시 차단하려면: {undo}"))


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

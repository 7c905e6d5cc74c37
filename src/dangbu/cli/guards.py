"""Guards: `forbid`, `enforce` and `relax`."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence

import click

from dangbu.cli.console import language_option, print_warnings
from dangbu.cli.records import given_lines, global_option, this_project
from dangbu.guards.stated import ACTS, FILE_PARTS, MESSAGE_PARTS, OPTIONS, Check, fault, stated_guards
from dangbu.guards.wording import describe
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.quoting import printable, quoted
from dangbu.language.secrets import redact
from dangbu.learning.check_trial import is_stopped
from dangbu.store import changes
from dangbu.store.database import Store, open_store
from dangbu.store.enforcement import checks_in, describe_guards, describe_offers, guards_of
from dangbu.store.judge_queue import judge_state
from dangbu.store.records import Record, find

_Command = Callable[..., None]
_CHECK_OPTIONS = {
    "command": ("COMMAND", "Stop this command, as you would type it."),
    "match": ("PATTERN", "Stop commands that fit, as in 'npm|yarn install !--dry-run'."),
    "branch": ("NAME", "Only where git acts on this branch."),
    "first": ("PATTERN", "This must pass before the command or, with none, before finishing."),
    "path": ("GLOB", "Stop changes here; with --content, --regex or --name, look here."),
    "act": ("ACT", f"What is stopped in --path: {', '.join(ACTS)}."),
    "content": ("TEXT", "Stop this text from being added to a file."),
    "regex": ("REGEX", "Stop text that matches from being added to a file."),
    "name": ("REGEX", "Stop a new file whose path matches."),
    "message": ("REGEX", "Stop a commit message that matches."),
    "message-form": ("REGEX", "Stop a commit message that does not match."),
    "in": ("PART", f"Look only in: {', '.join(FILE_PARTS)}. For a message: {', '.join(MESSAGE_PARTS)}."),
    "except": ("PATTERN|GLOB", "Allow these commands, or these files."),
}
_LEVELS = {
    "ask": "Ask you each time.",
    "deny": "Stop it unless you ask for that very thing (the default).",
    "lock": "Stop it whatever a message says.",
}
_SOURCES = {
    "as-before": "Stop what it stopped before an upgrade.",
    "as-proposed": "Stop what the judge's model proposed.",
    "as-worded": "Stop what dangbu itself reads in its words.",
}
# A host gives its own commands a few seconds, so there the model's check follows in the background.
_no_wait_option = click.option("--no-wait", is_flag=True, hidden=True)


def _flags(meanings: Mapping[str, str]) -> Callable[[_Command], _Command]:
    def add(command: _Command) -> _Command:
        for name, meaning in reversed(list(meanings.items())):
            command = click.option(f"--{name}", is_flag=True, help=meaning)(command)
        return command

    return add


def _check_options(command: _Command) -> _Command:
    for name in reversed(OPTIONS):
        metavar, meaning = _CHECK_OPTIONS[name]
        command = click.option(f"--{name}", multiple=True, metavar=metavar, help=meaning)(command)
    return command


level_options = _flags(_LEVELS)


@click.command("forbid")
@click.argument("text", nargs=-1)
@_check_options
@level_options
@global_option
@_no_wait_option
@language_option
def forbid_command(text: tuple[str, ...], everywhere: bool, no_wait: bool, **options: Sequence[str]) -> None:
    """Add a line to the negative prompt. Prints its id, and on stderr what it will stop.

    Without TEXT, each line of stdin is one rule. With the judge on, its model writes the check. To state the check
    yourself, whatever TEXT says, give the options from --command to --except. Each may be repeated.

    \b
    Example: dangbu forbid "never force push"
             dangbu forbid "releases are mine" --command "make release" --ask
             dangbu forbid "tests run through uv" --command pytest --except "uv run"
             dangbu forbid "no prints" --regex '\\bprint\\(' --in code --path '*.py' --except tests/
    """
    check, level = _stated_check(options), chosen_level(options)
    stated = json.dumps(check, ensure_ascii=False) if check else ""
    lines = given_lines(text) if text or not check else [_in_words(check)]
    with open_store() as store:
        with store.transaction():
            kept = [changes.forbid(store, line, this_project(everywhere)) for line in lines]
            kept = [changes.set_stated_guards(store, one, stated, level) for one in kept]
        kept = kept if no_wait else _with_written_checks(store, kept)
    for one in kept:
        click.echo(one.id)
        for line in describe_guards(one) + describe_offers(one):
            click.echo(f"  {printable(line)}", err=True)
    print_warnings(_never_stopped(check.get("command", ())))
    if advice := [one for one in kept if not guards_of(one)]:
        click.echo(f"  {printable(_how_to_state(advice[0]))}", err=True)


@click.command("enforce")
@click.argument("record_id", metavar="ID")
@level_options
@_flags(_SOURCES)
@_no_wait_option
@language_option
def enforce_command(record_id: str, no_wait: bool, **options: bool) -> None:
    """Make a habit firm, so that a retry is stopped too; or choose whether a rule asks, denies or is locked.

    The options that begin with --as choose what it stops, and by themselves leave it as firm as it is.

    \b
    Example: dangbu enforce 3fa9
             dangbu enforce 3fa9 --ask
             dangbu enforce 3fa9 --as-before
    """
    level, source = chosen_level(options), _chosen(options, _SOURCES)
    with open_store() as store:
        record = find(store, record_id)
        if not (source or no_wait or (record.is_firm and guards_of(record))):
            (record,) = _with_written_checks(store, [record])
        with store.transaction():
            record = changes.choose_guards(store, record, source) if source else record
            record = changes.enforce(store, record, level) if level is not None or not source else record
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


def chosen_level(options: Mapping[str, object]) -> str | None:
    """As the store has it. With None, a rule keeps its level."""
    return {"ask": "ask", "deny": "", "lock": "locked"}.get(_chosen(options, _LEVELS))


def _chosen(options: Mapping[str, object], flags: Mapping[str, str]) -> str:
    chosen = [name for name in flags if options[name.replace("-", "_")]]
    if len(chosen) > 1:
        listed = ", ".join(f"--{name}" for name in flags)
        raise click.UsageError(tr(f"Give only one of {listed}.", f"{listed} 중 하나만 지정하세요."))
    return "".join(chosen)


def _stated_check(options: Mapping[str, Sequence[str]]) -> Check:
    given = {name: [redact(clean(one)) for one in options[name.replace("-", "_")] if one.strip()] for name in OPTIONS}
    check = {name: texts for name, texts in given.items() if texts}
    if why := fault(check):
        raise click.UsageError(printable(why))
    return check


def _never_stopped(commands: Sequence[str]) -> Iterator[str]:
    """A check is about one command, so a line such as `cd api && make` would never be seen whole."""
    for line in commands:
        if not is_stopped(stated_guards({"command": [line]}), f"run {line}"):
            english = "is not stopped as you typed it. Give one command to each --command, and files to --path."
            korean = "명령은 적은 그대로 실행해도 막히지 않습니다. --command에는 명령 하나만, 파일은 --path에 적으세요."
            yield printable(f"`{line}` {tr(english, korean)}")


def _in_words(check: Check) -> str:
    """The line that the agent is told, where the user gave none."""
    if check.keys() <= {"command", "path", "content"}:
        return ", ".join(f"`{text}`" for texts in check.values() for text in texts)
    return "; ".join(describe(guard) for guard in stated_guards(check))


def _with_written_checks(store: Store, found: list[Record]) -> list[Record]:
    if not judge_state(store).model:
        return found
    from dangbu.learning.checks import wants_checks, write_for_records

    if not (asked := {one.id for one in found if wants_checks(one)}):
        return found
    if sys.stderr.isatty():
        click.echo(tr("The judge's model is writing the check…", "판정 모델이 검사를 작성하는 중입니다…"), err=True)
    found, trouble = write_for_records(store, found)
    if trouble:
        alone = tr("dangbu read the words by itself.", "모델 없이 문장을 직접 읽었습니다.")
        print_warnings([printable(f"{alone} {trouble}")])
    elif any(one.id in asked and not checks_in(one.checks) for one in found):
        english = "Where the model wrote no check that passed its tests, dangbu read the words by itself."
        click.echo(tr(english, "모델이 시험을 통과하는 검사를 쓰지 못한 줄은 문장을 직접 읽었습니다."), err=True)
    return found


def _how_to_state(record: Record) -> str:
    # Double quotes, where they will do, are the ones that a host and every shell read alike.
    rule = shlex.quote(record.quote) if set(record.quote) & set('"$`\\!') else f'"{record.quote}"'
    options = f'--command "{tr("COMMAND", "명령")}"' + " --global" * (not record.project)
    given = f"dangbu forbid {options} -- {rule}" if record.quote[0] == "-" else f"dangbu forbid {rule} {options}"
    return tr(
        f"To say exactly what it stops (--help has more ways): {given}",
        f"막을 대상을 직접 지정하려면(다른 방법은 --help 참고): {given}",
    )

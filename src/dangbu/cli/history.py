"""`history`: whether a session is kept after its host has deleted it. `install` asks the same question."""

import os
import sys
from functools import partial

import click

from dangbu.cli.console import json_option, language_option, print_first_warnings, print_json, progress
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.recall.indexing import NO_PROJECT, update_now
from dangbu.recall.kept import kept_paths
from dangbu.store.history import choose_history, history_path, history_size, keeps_history


@click.group("history", invoke_without_command=True)
@language_option
def history_command() -> None:
    """Keep sessions searchable after their host has deleted them, or stop that.

    \b
    Example: dangbu history on
    """
    if (context := click.get_current_context()).invoked_subcommand is None:
        context.invoke(history_status)


@history_command.command("on")
@language_option
def history_on() -> None:
    """Keep the dialogue of every session, past and future, redacted and on this machine.

    \b
    Example: dangbu history on
    """
    choose_history(keep=True)
    print_first_warnings(update_now(None, partial(progress, tr("Indexing", "색인 중"))))
    _print_state()


@history_command.command("off")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@language_option
def history_off(yes: bool) -> None:
    """Stop keeping sessions, and erase those that their hosts have deleted.

    \b
    Example: dangbu history off
    """
    _turn_off(yes)
    _print_state()


@history_command.command("status")
@json_option
@language_option
def history_status(as_json: bool) -> None:
    """Say whether history is kept, and how large it is.

    \b
    Example: dangbu history status
    """
    if as_json:
        print_json(history_json() | {"path": history_path(), "deletedByHosts": _count_deleted()})
    else:
        _print_state()


def offer_history(answer: bool | None) -> None:
    """For `install`. Without an `answer` from a flag, only a person who has never been asked is."""
    if answer is None:
        if keeps_history() is not None or not (sys.stdin.isatty() and sys.stdout.isatty()):
            return
        english = (
            "\nHosts delete old sessions: Claude Code does after 30 days. dangbu can keep their dialogue for\n"
            "`dangbu search`: that of every project, past sessions too, redacted, on this machine alone."
        )
        korean = (
            "\n호스트는 오래된 세션을 지웁니다(Claude Code는 30일 뒤). dangbu가 대화를 보관하면 그 뒤에도\n"
            "`dangbu search`로 찾을 수 있습니다. 지난 세션을 포함한 모든 프로젝트의 대화를, 비밀값은 가리고\n"
            "이 컴퓨터에만 둡니다."
        )
        click.echo(tr(english, korean))
        answer = click.confirm(tr("Keep your history?", "대화 기록을 보관할까요?"), default=False)
    if answer:
        choose_history(keep=True)
        english = "History is kept, from the end of your next turn. `dangbu history off` stops that."
        click.echo(tr(english, "다음 턴이 끝날 때부터 대화 기록을 보관합니다. 끄려면 `dangbu history off`"))
    else:
        _turn_off(yes=False)
        click.echo(tr("History is not kept. To keep it: `dangbu history on`", "보관하려면 `dangbu history on`"))


def history_json() -> dict[str, object]:
    return {"kept": bool(keeps_history()), "bytes": history_size()}


def history_line() -> str:
    size = f"{history_size() / 10**6:,.1f} MB"
    if keeps_history():
        return tr(f"kept, {size}", f"보관 중, {size}")
    index = tr(f"; the search index is {size}", f", 검색 색인 {size}") if history_size() else ""
    return tr("not kept (`dangbu history on`)", "보관 안 함(`dangbu history on`)") + index


def _print_state() -> None:
    click.echo(f"{tr('History', '대화 기록')}: {history_line()}")
    if count := _count_deleted():
        click.echo(tr(f"Sessions that their hosts have deleted: {count}", f"호스트가 지운 세션: {count}개"))


def _count_deleted() -> int:
    return sum(not os.path.exists(path) for path in kept_paths(None))


def _turn_off(yes: bool) -> None:
    if not yes and (count := _count_deleted()):
        english = f"This erases the only copy of the sessions that their hosts have deleted: {count}."
        warning = tr(english, f"호스트가 이미 지운 세션 {count}개의 유일한 사본이 사라집니다.")
        if not sys.stdin.isatty():
            raise DangbuError(f"{warning} {tr('To do it', '진행하려면')}: `dangbu history off --yes`")
        click.confirm(f"{warning} {tr('Go on?', '계속할까요?')}", abort=True)
    choose_history(keep=False)
    update_now(NO_PROJECT, stop_keeping=True)

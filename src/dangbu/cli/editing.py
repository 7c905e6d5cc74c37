"""Changing what is remembered: `remember`, `edit`, `forget`, `pause` and `resume`."""

import os
import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from dangbu.cli.console import language_option, print_warnings
from dangbu.cli.records import (
    check_is_editable,
    follow_folder,
    given_lines,
    global_option,
    print_guards,
    print_records,
    this_project,
)
from dangbu.home.errors import DangbuError
from dangbu.home.folders import note_folders
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.language.quoting import printable, quoted
from dangbu.learning.review import approve
from dangbu.live.pause import is_project_paused, pause, paused_projects, paused_since
from dangbu.store import changes, negative
from dangbu.store.adopted import adopted_lines
from dangbu.store.database import Store, open_store
from dangbu.store.enforcement import load_grammars
from dangbu.store.forgetting import (
    damaged_copies,
    end_pause,
    forget,
    forget_everything,
    forget_session,
    only_in_session,
    withhold_from_judge,
)
from dangbu.store.history import damaged_histories, projects_in_history, times_in_history
from dangbu.store.moving import move_here
from dangbu.store.records import EVERYWHERE, Record, find, of_project, projects

if TYPE_CHECKING:
    from dangbu.store.records import Kind

_project_option = partial(click.option, "--project", "folder", is_flag=False, flag_value=os.curdir, metavar="[DIR]")


@click.command("remember")
@click.argument("text", nargs=-1)
@global_option
@language_option
def remember_command(text: tuple[str, ...], everywhere: bool) -> None:
    """Keep a habit in your own words, and print its id.

    Without TEXT, each line of stdin is one habit.

    \b
    Example: dangbu remember "use pnpm here, not npm"
    """
    lines, project = given_lines(text), this_project(everywhere)
    load_grammars(lines)
    with open_store() as store, store.transaction():
        kept = [changes.remember(store, line, project) for line in lines]
    click.echo("\n".join(one.id for one in kept))
    if len(kept) == 1:
        print_guards(kept[0])


@click.command("edit")
@click.argument("record_id", metavar="ID", required=False)
@click.argument("text", nargs=-1)
@click.option("--kind", type=click.Choice(["standing", "candidate", "forbidden"]), help="Make it this kind.")
@click.option("--global/--project", "everywhere", default=None, help="Apply it in every project, or in this one.")
@click.option("--host", type=click.Choice([*HOSTS, "any"]), help="Apply it in one host only.")
@click.option("--restore", "--confirm", "in_force", is_flag=True, help="Put a retired or imported record in force.")
@click.option("--moved-from", metavar="DIR", help="With no id: this project was DIR, so bring all its records here.")
@language_option
def edit_command(
    record_id: str | None,
    text: tuple[str, ...],
    kind: "Kind | None",
    everywhere: bool | None,
    host: str | None,
    in_force: bool,
    moved_from: str | None,
) -> None:
    """Reword a record, or change its kind or where it applies.

    With an id alone, the words open in your editor.

    \b
    Example: dangbu edit 3fa9 "use pnpm, never npm" --global
    """
    sets_fields = bool(kind or host or everywhere is not None)
    if moved_from and record_id is None and not (sets_fields or in_force):
        count = move_here(moved_from, os.getcwd())
        click.echo(tr(f"Records moved here: {count}.", f"기록 {count}개를 이 프로젝트로 옮겼습니다."))
        return
    if record_id is None or moved_from is not None:
        raise click.UsageError(tr("Give an ID, or --moved-from alone.", "ID를 주거나, --moved-from만 지정하세요."))
    with open_store() as store:
        record = check_is_editable(find(store, record_id))
        words = " ".join(text) if text else None if sets_fields or in_force else _words_from_editor(record)
        with store.transaction():
            if words is not None:
                record = negative.reword(store, record, words)
            if in_force:  # Only --kind changes its kind.
                record = changes.set_kind(store, approve(store, record), record.kind)
            if kind:
                record = changes.set_kind(store, record, kind)
            if host:
                record = changes.limit_to_host(store, record, "" if host == "any" else host)
            if sets_fields:
                record = changes.mark_as_users(store, record)
            record = changes.move(store, record, record.project if everywhere is None else this_project(everywhere))
    print_records([record])
    print_guards(record, even_advice=words is not None)


@click.command("forget")
@click.argument("record_ids", metavar="[ID]...", nargs=-1)
@_project_option(help="All of one project.")
@click.option("--session", metavar="ID", help="One session's history, and the records that were said only there.")
@click.option("--all", "everything", is_flag=True, help="Everything, in every project.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@language_option
def forget_command(
    record_ids: tuple[str, ...], folder: str | None, session: str | None, everything: bool, yes: bool
) -> None:
    """Erase records and history from dangbu's files, so that they are not learned, indexed or imported again.

    A record takes the messages that it was learned from out of the history, whole.
    The hosts' own transcripts are left as they are.

    \b
    Example: dangbu forget 3fa9
    """
    if [bool(record_ids), folder is not None, session is not None, everything].count(True) != 1:
        english = "Give an ID, --session, --project or --all."
        raise click.UsageError(tr(english, "ID, --session, --project, --all 중 하나를 지정하세요."))
    from dangbu.recall.indexing import NO_PROJECT, update_now  # The readers of transcripts are slow to import.

    found: dict[str, Record] = {}
    with open_store() as store:
        if record_ids:
            found = {one.id: one for one in (find(store, prefix) for prefix in record_ids)}
            forget(store, list(found.values()))
            lines = [*map(_forgotten, found.values())]
        elif session is not None:
            lines = [_forget_session(store, session, yes)]
        else:
            project = None if folder is None else _project_at(folder, projects(store) + projects_in_history())
            if not yes:
                _confirm_erasing(store, project)
            count = forget_everything(store, project)
            lines = [tr(f"Forgot {count} record{'' if count == 1 else 's'}.", f"기록 {count}개를 지웠습니다.")]
    update_now(NO_PROJECT)
    click.echo("\n".join(lines))
    print_warnings(filter(None, (_still_in_history(one) for one in found.values() if not one.file)))
    print_warnings(
        tr(f"{path} may still hold these words; delete it.", f"{path} 파일에 이 내용이 남아 있을 수 있으니 삭제하세요.")
        for path in damaged_copies()[:1] + damaged_histories()[:1]
    )


@click.command("pause")
@_project_option(help="Only this project, or that of DIR.")
@language_option
def pause_command(folder: str | None) -> None:
    """Send, stop and learn nothing until `dangbu resume`. What you type meanwhile is never learned.

    \b
    Example: dangbu pause --project
    """
    if folder is None:
        pause()
        english = "Paused in every project, guards too. `dangbu resume` turns it back on."
        click.echo(tr(english, "가드를 포함해 모든 프로젝트에서 멈췄습니다. 다시 켜려면 `dangbu resume`을 실행하세요."))
        return
    follow_folder(folder)
    pause(project := _project_at(folder, paused_projects()))
    note_folders([project])  # It may have no record, by which it would be known after a rename.
    english = f"Paused in {printable(project)}, guards too. `dangbu resume --project` there turns it back on."
    korean = f"가드를 포함해 {printable(project)}에서 멈췄습니다. 다시 켜려면 그곳에서 `dangbu resume --project`"
    click.echo(tr(english, korean))
    with open_store() as store:
        withhold_from_judge(store, project)


@click.command("resume")
@_project_option(help="End the pause of this project, or of that of DIR.")
@language_option
def resume_command(folder: str | None) -> None:
    """End a pause. A project that was paused by itself stays so until `--project`.

    \b
    Example: dangbu resume
    """
    follow_folder(folder or os.curdir)
    project = EVERYWHERE if folder is None else _project_at(folder, paused_projects())
    if paused_since(project) is not None:
        with open_store() as store:
            end_pause(store, project)
        english = "Resumed. What you typed during the pause will not be learned."
        click.echo(tr(english, "다시 켰습니다. 멈춘 동안 입력한 내용은 배우지 않습니다."))
    elif project:
        click.echo(tr("This project had no pause of its own.", "이 프로젝트만 따로 멈춘 상태가 아닙니다."))
    elif not is_project_paused(this_project()):
        click.echo(tr("dangbu was not paused.", "멈춘 상태가 아닙니다."))
    if paused_since() is not None:
        click.echo(tr("Every project is still paused: `dangbu resume`", "아직 전체가 멈춰 있습니다: `dangbu resume`"))
    elif not project and is_project_paused(this_project()):
        english = "This project is still paused: `dangbu resume --project`"
        click.echo(tr(english, "이 프로젝트는 아직 멈춰 있습니다: `dangbu resume --project`"))


def _forgotten(record: Record) -> str:
    quote, file = quoted(record.quote, 90), printable(record.file)
    if file:
        english = f"{quote} is no longer enforced, and {file} is untouched. To undo: `dangbu adopt --all`"
        return tr(
            english, f"{quote}: 더는 막지 않으며 {file} 파일은 그대로입니다. 다시 채택하려면 `dangbu adopt --all`"
        )
    return tr(f"Forgot {quote}", f"잊었습니다: {quote}")


def _still_in_history(record: Record) -> str:
    """Only the messages that it was learned from go with it: any other may be the one copy of something else."""
    count, quote = times_in_history(record.quote), quoted(record.quote, 60)
    english = f"other messages in the history hold {quote} ({count}). See `dangbu search` and `forget --session`."
    korean = f"대화 기록의 다른 메시지 {count}개에 {quote} 문구가 있습니다. `dangbu search`, `forget --session` 참고."
    return tr(english, korean) if count else ""


def _forget_session(store: Store, name: str, yes: bool) -> str:
    from dangbu.recall.excerpts import keys_of
    from dangbu.recall.kept import resolve

    session, keys = keys_of(resolve(name, os.getcwd()))
    count = len(only_in_session(store, session))
    english = f"the history of session {printable(session)}, and the records that were said only there ({count})"
    what = tr(english, f"{printable(session)} 세션의 대화 기록과, 그 세션에서만 말한 기록 {count}개")
    if not yes:
        _confirm(what)
    forget_session(store, session, keys)
    return tr(f"Forgot {what}.", f"{what}를 지웠습니다.")


def _words_from_editor(record: Record) -> str:
    words = click.edit(record.quote) if sys.stdin.isatty() else None
    if words is None:
        english = f'Nothing was changed. Give the new words, as in: dangbu edit {record.id} "…"'
        raise DangbuError(tr(english, f'바뀐 것이 없습니다. 새 문구를 주세요: dangbu edit {record.id} "…"'))
    return str(words)


def _project_at(folder: str, known: list[str]) -> str:
    """A deleted project can be named, but a mistyped folder must not stand for the repository around it."""
    project = project_of(folder)
    if os.path.isdir(folder) or (not os.path.isdir(project) and project in known):
        return project
    english = f"{folder}: no such folder. See `dangbu list --all-projects`."
    raise DangbuError(tr(english, f"{folder}: 폴더가 없습니다. `dangbu list --all-projects`로 확인하세요."))


def _confirm_erasing(store: Store, project: str | None) -> None:
    count = sum(project in (None, one.project) for one in of_project(store, project, retired=True))
    count += len(adopted_lines(store, project))
    where = project or tr("every project", "모든 프로젝트")
    english = f"all {count} records of {where}, one-off and retired ones too, and what `search` finds there"
    _confirm(tr(english, f"{where}의 검색용 대화 기록과 기록(일회성·철회 포함) {count}개"))


def _confirm(what: str) -> None:
    if not sys.stdin.isatty():
        english = f"This would erase {what}. Add --yes to do it."
        raise DangbuError(tr(english, f"{what}를 지웁니다. 진행하려면 --yes를 붙이세요."))
    click.confirm(tr(f"Erase {what}?", f"{what}를 지울까요?"), abort=True)

import os
import sys

import click

from dangbu.cli.options import language_option
from dangbu.cli.output import print_warnings
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.language.quoting import quoted
from dangbu.memory.corrections import find, of_project, select
from dangbu.memory.forgetting import damaged_copies, forget, forget_everything
from dangbu.memory.store import Store, open_store


@click.command("forget")
@click.argument("record_ids", metavar="[ID]...", nargs=-1)
@click.option("--project", "folder", is_flag=False, flag_value=os.curdir, metavar="[DIR]", help="All of one project.")
@click.option("--all", "everything", is_flag=True, help="Everything, in every project.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@language_option
def command(record_ids: tuple[str, ...], folder: str | None, everything: bool, yes: bool) -> None:
    """Erase records from dangbu's files, so that they are not learned or imported again.

    The hosts' own transcripts are left as they are.

    \b
    Example: dangbu forget 3fa9
    """
    if [bool(record_ids), folder is not None, everything].count(True) != 1:
        raise click.UsageError(tr("Give an ID, --project or --all.", "ID, --project, --all 중 하나를 지정하세요."))
    with open_store() as store:
        if record_ids:
            found = {one.id: one for one in (find(store, prefix) for prefix in record_ids)}
            forget(store, list(found.values()))
            lines = [
                tr(f"Forgot {quoted(one.quote, 90)}", f"잊었습니다: {quoted(one.quote, 90)}") for one in found.values()
            ]
        else:
            project = None if folder is None else _project_at(store, folder)
            if not yes:
                _confirm(store, project)
            count = forget_everything(store, project)
            lines = [tr(f"Forgot {count} record{'' if count == 1 else 's'}.", f"기록 {count}개를 지웠습니다.")]
    click.echo("\n".join(lines))
    print_warnings(
        tr(f"{path} may still hold these words; delete it.", f"{path} 파일에 이 내용이 남아 있을 수 있으니 삭제하세요.")
        for path in damaged_copies()[:1]
    )


def _project_at(store: Store, folder: str) -> str:
    """A deleted project can be named, but a mistyped folder must not stand for the repository around it."""
    project = project_of(folder)
    if os.path.isdir(folder) or (not os.path.isdir(project) and select(store, "WHERE project = ? LIMIT 1", (project,))):
        return project
    english = f"{folder}: no such folder. See `dangbu list --all-projects`."
    raise DangbuError(tr(english, f"{folder}: 폴더가 없습니다. `dangbu list --all-projects`로 확인하세요."))


def _confirm(store: Store, project: str | None) -> None:
    count = sum(project in (None, one.project) for one in of_project(store, project, retired=True))
    where = project or tr("every project", "모든 프로젝트")
    what = tr(
        f"all {count} records of {where}, one-off and retired ones too", f"{where}의 기록(일회성·철회 포함) {count}개"
    )
    if not sys.stdin.isatty():
        english = f"This would erase {what}. Add --yes to do it."
        raise DangbuError(tr(english, f"{what}를 지웁니다. 진행하려면 --yes를 붙이세요."))
    click.confirm(tr(f"Erase {what}?", f"{what}를 지울까요?"), abort=True)

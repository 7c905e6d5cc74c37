"""Moving habits between machines and people: `share`, `export` and `import`."""

import json
import os
import sys
from collections.abc import Iterable, Sequence

import click

from dangbu.cli.console import dry_run_option, json_option, language_option, print_json, print_table, print_warnings
from dangbu.cli.records import kind_name, marked_quote, record_json, this_checkout, this_project
from dangbu.cli.terminal import escaped_json
from dangbu.home.config import save_setting
from dangbu.home.errors import DangbuError
from dangbu.home.files import read_text, write_atomically
from dangbu.home.hosts import HOSTS
from dangbu.home.links import check_links
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import decode
from dangbu.language.quoting import printable, quoted
from dangbu.language.secrets import redact
from dangbu.learning.instruction_files import InstructionLine, named_file, read_files
from dangbu.sharing.export import export_lines, parse_lines
from dangbu.sharing.importing import Merge, import_lines
from dangbu.sharing.instruction_file import check_shareable, share, shared_file
from dangbu.sharing.off_the_wall import default_folder, import_corrections, import_folder, is_corrections_file
from dangbu.sharing.places import Destination
from dangbu.store.database import Store, open_store, scratch_copy
from dangbu.store.enforcement import described, possible_guards
from dangbu.store.records import EVERYWHERE, Record, find, of_project

_RESULTS = {
    "added": ("added", "추가"),
    "updated": ("updated", "갱신"),
    "retired": ("retired", "철회"),
    "deleted": ("deleted", "삭제"),
    "differs": ("yours kept", "내 것 유지"),
    "known": ("already here", "이미 있음"),
    "forgotten": ("kept out as forgotten", "지운 기록이라 제외"),
}


@click.command("share")
@click.argument("record_ids", metavar="ID...", nargs=-1, required=True)
@click.option("--to", "file", type=click.Path(dir_okay=False), metavar="FILE", help="Write in this file instead.")
@language_option
def share_command(record_ids: tuple[str, ...], file: str | None) -> None:
    """Add habits or forbidden lines to this project's AGENTS.md, so that your team gets them with `git pull`.

    A project that has only a CLAUDE.md gets them there. Nothing is committed, and each keeps its guard.

    \b
    Example: dangbu share 3fa9
    """
    with open_store() as store:
        share_records(store, [find(store, prefix) for prefix in record_ids], file)


def share_records(store: Store, records: Sequence[Record], file: str | None = None) -> None:
    """Write them, and say what was written."""
    top, project = this_checkout(), this_project()
    target = named_file(file, top, may_be_new=True) if file else shared_file(top)
    for record in records:
        check_shareable(record, project)
    for record in records:
        line, is_new = share(store, record, top, target, project)
        place = f"{line.file}:{line.number}" + f" ({' > '.join(line.leads)})" * bool(line.leads)
        said = tr("Added at", "적은 곳:") if is_new else tr("Already at", "이미 있는 곳:")
        click.echo(f"{said} {printable(redact(place))}\n  - {printable(redact(line.text))}")
    print_warnings(() if file else _hosts_left_out(line, top))
    english = f"Commit {target}, and your team's agents read it. To enforce it, each runs `dangbu adopt`."
    korean = f"{target} 파일을 커밋하면 팀의 에이전트도 읽습니다. 강제하려면 각자 `dangbu adopt`"
    click.echo(tr(english, korean), err=True)


def _hosts_left_out(line: InstructionLine, top: str) -> Iterable[str]:
    """Those that read another file of this project."""
    for host in HOSTS.values():
        names = [name for name in host.project_instructions if os.path.exists(os.path.join(top, name))]
        read = [name for name in names if name in host.preferred_instructions] or names[:1]
        if read and line.key not in read_files(top, read).lines:
            english = f"{host.title} reads {read[0]} here, which lacks it. To write it there too, add --to {read[0]}"
            yield tr(
                english, f"{host.title} 호스트는 여기서 {read[0]} 파일을 읽습니다. 그곳에도 적으려면 --to {read[0]}"
            )


@click.command("export")
@click.option("--global", "everywhere", is_flag=True, help="Add the habits that apply in every project.")
@click.option("--all", "everything", is_flag=True, help="Every project's and the global ones: for another machine.")
@click.option("--with-context", is_flag=True, help="Add the request and the tool call that each habit answered.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), metavar="FILE", help="Write to FILE, not stdout.")
@language_option
def export_command(everywhere: bool, everything: bool, with_context: bool, output: str | None) -> None:
    """Print this project's habits, forbidden lines and deletions as sorted JSON lines, for `dangbu import`.

    \b
    Example: dangbu export -o habits.jsonl
    """
    projects = None if everything else {this_project(), this_project(everywhere)}
    with open_store() as store:
        text = "".join(f"{escaped_json(line)}\n" for line in export_lines(store, projects, with_context=with_context))
        left_out = 0 if everything or everywhere else len(of_project(store, EVERYWHERE, ("forbidden", "standing")))
    if output and output != "-" and text:  # A teammate's file must not be emptied by an export from the wrong folder.
        check_links(output)
        write_atomically(output, text)
    else:
        sys.stdout.buffer.write(text.encode())  # The same bytes on Windows.
        sys.stdout.buffer.flush()
    if left_out:
        english = f"Global habits left out: {left_out}. Add them with --global."
        click.echo(tr(english, f"전역 습관 {left_out}개는 뺐습니다. 넣으려면 --global을 붙이세요."), err=True)
    elif not text:
        english = "There is nothing to export here. For every project: dangbu export --all"
        click.echo(tr(english, "내보낼 기록이 없습니다. 모든 프로젝트를 내보내려면 dangbu export --all"), err=True)


@click.command("import")
@click.argument("path", required=False)
@click.option("--project", type=click.Path(exists=True, file_okay=False), metavar="DIR", help="Put the lines here.")
@click.option("--from", "label", default="", metavar="LABEL", help="Take only this one of the source's projects.")
@click.option("--trust", is_flag=True, help="They are your own: confirm them, and apply edits and deletions in full.")
@dry_run_option
@json_option
@language_option
def import_command(
    path: str | None, project: str | None, label: str, trust: bool, dry_run: bool, as_json: bool
) -> None:
    """Take in a file from `dangbu export` (- is stdin), or Off the Wall's folder (the default).

    Projects are matched by git remote. Imported lines are shown to agents, and stop no call until you confirm them.

    \b
    Example:
      dangbu import habits.jsonl
      dangbu import ~/.otw --dry-run
    """
    destination = Destination(project_of(project or os.getcwd()), project is not None, label)
    with scratch_copy() if dry_run else open_store() as store:
        merge = _import(store, os.path.expanduser(path or default_folder()), destination, trust)
    for key, value in () if dry_run else merge.settings.items():
        save_setting(key, value)
    print_warnings(merge.warnings)
    if as_json:
        print_json(_merge_json(merge) | {"dryRun": dry_run})
        return
    _print_merge(merge, destination.here)
    _print_next_steps(merge)
    if dry_run:
        click.echo(tr("This was a dry run: nothing was changed.", "미리 보기라 아무것도 바꾸지 않았습니다."))


def _import(store: Store, path: str, destination: Destination, trusted: bool) -> Merge:
    check_links(path)
    if os.path.isdir(path):
        return import_folder(store, path, destination, trusted=trusted)
    if path != "-" and not os.path.exists(path):
        english = f"{path}: no such file or folder. Name a file from `dangbu export`, or Off the Wall's folder."
        korean = f"{path}: 파일이나 폴더가 없습니다. `dangbu export`로 만든 파일이나 Off the Wall 폴더를 지정하세요."
        raise DangbuError(tr(english, korean))
    text = decode(sys.stdin.buffer.read()) if path == "-" else read_text(path)
    source = "stdin" if path == "-" else path
    if not text.strip():
        return Merge(warnings=[tr(f"{source} is empty.", f"{source}: 내용이 비어 있습니다.")])
    if is_corrections_file(text):
        return import_corrections(store, text, source, destination, trusted=trusted)
    return import_lines(store, parse_lines(text, source), destination, trusted=trusted)


def _merge_json(merge: Merge) -> dict[str, object]:
    left = merge.unplaced.items()
    return {
        "counts": {result: merge.counts[result] for result in _RESULTS},
        "records": [{"result": result} | record_json(one) for result, one in merge.changes],
        "unplaced": [{"label": label, "lines": one.lines, "example": one.example} for label, one in left],
        "settings": merge.settings,
    }


def _print_merge(merge: Merge, here: str) -> None:
    """Every line that will be shown to an agent is shown to the user first."""
    shown = [(result, one) for result, one in merge.changes if one.kind != "task"]
    for project in sorted({one.project for _, one in shown}, key=lambda project: (project != here, project)):
        click.secho(printable(project) or tr("Every project", "모든 프로젝트"), bold=True)
        rows = [
            (tr(*_RESULTS[result]), one.id, kind_name(one.kind), _described(one))
            for result, one in shown
            if one.project == project
        ]
        print_table([""] * 4, rows)
    counts = [f"{tr(*names)} {merge.counts[result]}" for result, names in _RESULTS.items() if merge.counts[result]]
    click.echo(
        ", ".join(counts).capitalize() + "." if counts else tr("Nothing was imported.", "가져온 기록이 없습니다.")
    )
    if tasks := len(merge.changes) - len(shown):
        english = f"Corrections of one task only, which agents are not shown: {tasks} (`dangbu list --kind task`)."
        click.echo(
            tr(english, f"그중 {tasks}개는 일회성 지적이라 에이전트에 보이지 않습니다(`dangbu list --kind task`).")
        )
    for key, value in merge.settings.items():
        click.echo(f"{tr('Setting', '설정')}: {key} = {json.dumps(value, ensure_ascii=False)}")


def _described(record: Record) -> str:
    """With the check that came with it, which its words need not tell."""
    brought = record.stated or record.checks or record.earlier
    stops = f"{tr('stops', '막는 것')}: {described(possible_guards(record))}" if brought else ""
    return f"{marked_quote(record)}  {stops}".rstrip()


def _print_next_steps(merge: Merge) -> None:
    if merge.unplaced:
        english = "Not placed. For each, go to its project and add: --from LABEL"
        click.echo(
            tr(english, "프로젝트를 찾지 못한 기록입니다. 각 프로젝트 폴더에서 --from 이름표를 붙여 다시 실행하세요.")
        )
        rows = [
            (printable(label), str(left.lines), quoted(left.example, 60) if left.example else "")
            for label, left in sorted(merge.unplaced.items())
        ]
        print_table([tr("label", "이름표"), tr("lines", "줄"), tr("one of them", "예")], rows)
    if any(one.state == "unconfirmed" and result != "deleted" for result, one in merge.changes):
        english = "Unconfirmed lines stop no call. Confirm them with `dangbu review`."
        click.echo(tr(english, "미확인 기록은 호출을 막지 않습니다. `dangbu review`로 확인하세요."))
    if merge.counts["retired"]:
        english = "Retired lines were lifted or forgotten elsewhere. To keep one: `dangbu edit ID --restore`."
        click.echo(
            tr(english, "철회된 기록은 다른 곳에서 취소했거나 지운 것입니다. 되살리려면 `dangbu edit ID --restore`")
        )
    if merge.settings:
        english = "Off the Wall's judge is not carried over. dangbu needs none; to use one, see `dangbu judge on`."
        click.echo(tr(english, "판정 모델은 켜지 않았습니다. 없어도 동작하며, 쓰려면 `dangbu judge on`을 실행하세요."))

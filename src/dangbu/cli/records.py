"""How commands read, name and print stored records."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import PureWindowsPath  # It takes either slash, and a session may come from another system.

import click

from dangbu.cli.console import iso_time, print_table, print_warnings
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.folders import is_settled
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of, outermost, project_of
from dangbu.home.text import decode
from dangbu.language.quoting import day, printable
from dangbu.learning.vouching import by_voucher, voucher
from dangbu.store.activity import Stop
from dangbu.store.database import READER_PATIENCE, Store
from dangbu.store.enforcement import describe_guards, guards_of, has_guards
from dangbu.store.records import EVERYWHERE, Record

ADOPTED = "adopted"  # The kind that commands give an adopted line.

_ROOM_FOR_DATES = 100  # Columns. In fewer, the quote needs them all.

global_option = click.option("--global", "everywhere", is_flag=True, help="For every project, not only this one.")


def this_project(everywhere: bool = False) -> str:
    return EVERYWHERE if everywhere else project_of(os.getcwd())


def this_checkout() -> str:
    """The top of this worktree, from which instruction files are named."""
    return outermost(checkout_of(os.getcwd()))


def config_and_warnings() -> tuple[Config, list[str]]:
    """A broken config counts as none, as it does in a hook."""
    try:
        config = load_config()
    except DangbuError as error:
        return Config(), [str(error)]
    return config, config.warnings


def has_unread_history(store: Store, paths: list[str] | None = None) -> bool:
    """Whether `dangbu learn` is worth advising: one of these transcripts, or of all, was never read."""
    from dangbu.store.progress import unread
    from dangbu.transcripts.finder import find_sessions  # The readers of transcripts are slow to import.

    return any(not one.line for one in unread(store, find_sessions() if paths is None else paths))


def follow_folder(folder: str) -> None:
    """If it was renamed since a hook last saw it, bring its records and its pause along before a command reads them."""
    if os.path.isdir(state_path()) and not is_settled(project_of(folder), checkout_of(folder)):
        from dangbu.store.moving import follow

        try:
            follow(folder, READER_PATIENCE)
        except DangbuError as error:  # A damaged store, without which `pause` and `ask` still work.
            print_warnings([str(error)])


def given_lines(words: Sequence[str]) -> list[str]:
    """The words of the command line as one line, or else each line of stdin."""
    if words:
        return [" ".join(words)]
    lines = [] if sys.stdin.isatty() else [line for line in decode(sys.stdin.buffer.read()).split("\n") if line.strip()]
    if not lines:
        english = "Give the words as an argument, or one rule a line on stdin."
        raise DangbuError(tr(english, "내용을 인자로 주거나, 표준 입력에 한 줄에 하나씩 넣으세요."))
    return lines


def record_json(record: Record) -> dict[str, object]:
    """The fields of `list --json` and `show --json`."""
    plain = ("id", "quote", "kind", "state", "category", "source", "times", "host", "session", "ref", "request")
    return {name: getattr(record, name) for name in plain} | {
        **({"kind": ADOPTED, "file": record.file} if record.file else {}),
        "project": record.project or None,
        "onlyHost": record.only_host or None,
        "saidAt": iso_time(record.said_at),
        "lastSaidAt": iso_time(record.last_said_at),
        "vouchedBy": record.vouched_by,
        "guess": record.is_guess,
        "call": json.loads(record.call) if record.call else None,
    }


def stops_calls(record: Record, store: Store | None = None) -> str | None:
    """`always`, `once` a session, or None. Without the store, its guards have to be compiled."""
    if not (has_guards(store, record) if store else guards_of(record)):
        return None
    return "always" if record.is_firm else "once"


def stop_json(stop: Stop) -> dict[str, object]:
    named = {name: getattr(stop, name) for name in ("host", "outcome", "subject")}
    return {"at": iso_time(stop.at), "id": stop.record} | named


def stop_field(stop: Stop) -> tuple[str, str]:
    return stop.label, f"{day(stop.at)} {stop.host} {stop.record}  {stop.subject}"


def kind_name(kind: str) -> str:
    korean = {"forbidden": "금지", "standing": "습관", "candidate": "후보", "task": "일회성", ADOPTED: "채택"}
    return tr(kind, korean[kind])


def kind_of(record: Record) -> str:
    return kind_name(ADOPTED if record.file else record.kind)


def check_is_editable(record: Record) -> Record:
    """An adopted line's words and scope are its file's."""
    if record.file:
        name, file = record.id, printable(record.file)
        english = f"{name} is a line of {file}. Change it there and run `dangbu adopt`, or `dangbu forget {name}`."
        korean = f"{name}: {file}의 줄입니다. 그 파일을 고친 뒤 `dangbu adopt`를 실행하거나 `dangbu forget {name}`"
        raise DangbuError(tr(english, korean))
    return record


def record_marks(record: Record) -> list[str]:
    """What sets a record apart from a plain habit of this project."""
    found = {
        tr("global", "전역"): not record.project,
        tr(f"{record.only_host} only", f"{record.only_host} 전용"): record.only_host,
        tr("unconfirmed", "미확인"): record.state == "unconfirmed",
        tr("retired", "철회됨"): record.state == "retired",
        tr("firm", "강제"): record.enforcement == "firm" and not record.level,
        tr("ask", "묻기"): record.level == "ask" and record.enforcement != "advice",
        tr("locked", "잠김"): record.level == "locked" and record.enforcement != "advice",
        tr("advice", "권고"): record.enforcement == "advice",
        f"×{record.times}": record.times > 1,
    }
    return [mark for mark, holds in found.items() if holds]


def marked_quote(record: Record, *more: str) -> str:
    notes = [*record_marks(record), *filter(None, [printable(record.file), *more])]
    return printable(record.quote) + (f"  [{', '.join(notes)}]" if notes else "")


def some_files(files: Sequence[str]) -> str:
    more = len(files) - 2
    return printable(", ".join(files[:2])) + (tr(f" and {more} more", f" 외 {more}개") if more > 0 else "")


def project_heading(project: str) -> str:
    return printable(project) or tr("every project", "모든 프로젝트")


def print_records(records: Sequence[Record], *, with_project: bool = False, store: Store | None = None) -> None:
    """On a terminal, a table for each project. In a pipe one unwrapped line each, so that grep works."""
    if not sys.stdout.isatty():
        print_table([], [_line(one, with_project, store) for one in records])
        return
    groups: dict[str, list[Record]] = {}
    for one in records:
        groups.setdefault(one.project if with_project else "", []).append(one)
    is_wide = shutil.get_terminal_size().columns >= _ROOM_FOR_DATES
    headings = tr("id|kind|by|stops", "id|종류|근거|차단").split("|") + [tr("said", "날짜")] * is_wide
    for number, project in enumerate(sorted(groups)):
        if with_project:
            click.secho("\n" * bool(number) + project_heading(project), bold=True, underline=True)
        print_table([*headings, tr("quote", "한 말")], [_row(one, is_wide, store) for one in groups[project]])


def _row(record: Record, dated: bool, store: Store | None) -> list[str]:
    stops = {"always": tr("always", "매번"), "once": tr("once", "한 번"), None: ""}[stops_calls(record, store)]
    date = [day(record.last_said_at)] * dated
    return [record.id, kind_of(record), voucher(record), stops, *date, marked_quote(record)]


def _line(record: Record, with_project: bool, store: Store | None) -> list[str]:
    """With no headings to explain a column, what it stops and who vouched for it are among the marks."""
    stops = {"always": tr("stops always", "매번 차단"), "once": tr("stops once", "한 번 차단"), None: ""}
    project = [printable(PureWindowsPath(record.project).name) or "*"] * with_project
    quote = marked_quote(record, stops[stops_calls(record, store)], by_voucher(record))
    return [record.id, kind_of(record), day(record.last_said_at), *project, quote]


def print_guards(record: Record, *, even_advice: bool = False) -> None:
    """What a line that was just written will stop. On stderr, as stdout is for scripts."""
    for line in describe_guards(record) if even_advice or guards_of(record) else ():
        click.echo(f"  {printable(line)}", err=True)

"""How commands read, name and print stored records."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import PureWindowsPath  # It takes either slash, and a session may come from another system.

import click

from dangbu.cli.console import iso_time, print_table
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import decode
from dangbu.language.quoting import day, printable
from dangbu.store.activity import Stop
from dangbu.store.enforcement import describe_guards, guards_of
from dangbu.store.records import EVERYWHERE, Record

global_option = click.option("--global", "everywhere", is_flag=True, help="For every project, not only this one.")


def this_project(everywhere: bool = False) -> str:
    return EVERYWHERE if everywhere else project_of(os.getcwd())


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
        "project": record.project or None,
        "onlyHost": record.only_host or None,
        "saidAt": iso_time(record.said_at),
        "lastSaidAt": iso_time(record.last_said_at),
        "call": json.loads(record.call) if record.call else None,
    }


def stop_json(stop: Stop) -> dict[str, object]:
    named = {name: getattr(stop, name) for name in ("host", "outcome", "subject")}
    return {"at": iso_time(stop.at), "id": stop.record} | named


def stop_field(stop: Stop) -> tuple[str, str]:
    return stop.label, f"{day(stop.at)} {stop.host} {stop.record}  {stop.subject}"


def kind_name(kind: str) -> str:
    return tr(kind, {"forbidden": "금지", "standing": "습관", "candidate": "후보", "task": "일회성"}[kind])


def record_marks(record: Record) -> list[str]:
    """What sets a record apart from a plain habit of this project."""
    found = {
        tr("global", "전역"): not record.project,
        tr(f"{record.only_host} only", f"{record.only_host} 전용"): record.only_host,
        tr("unconfirmed", "미확인"): record.state == "unconfirmed",
        tr("retired", "철회됨"): record.state == "retired",
        tr("firm", "강제"): record.enforcement == "firm",
        tr("advice", "권고"): record.enforcement == "advice",
        f"×{record.times}": record.times > 1,
    }
    return [mark for mark, holds in found.items() if holds]


def marked_quote(record: Record) -> str:
    return printable(record.quote) + (f"  [{', '.join(notes)}]" if (notes := record_marks(record)) else "")


def print_records(records: Sequence[Record], *, with_project: bool = False) -> None:
    """A table on a terminal; in a pipe one unwrapped line each, so that grep works."""
    rows = [
        [
            one.id,
            kind_name(one.kind),
            day(one.last_said_at),
            *([printable(PureWindowsPath(one.project).name) or "*"] if with_project else []),
            marked_quote(one),
        ]
        for one in records
    ]
    project = [tr("project", "프로젝트")] if with_project else []
    print_table(["id", tr("kind", "종류"), tr("said", "날짜"), *project, tr("quote", "한 말")], rows)


def print_guards(record: Record) -> None:
    """What a line that was just written will stop. On stderr, as stdout is for scripts."""
    for line in describe_guards(record) if guards_of(record) else ():
        click.echo(f"  {printable(line)}", err=True)

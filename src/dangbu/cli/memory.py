"""Looking at what is remembered: `list` and `show`."""

import click

from dangbu.cli.console import (
    iso_time,
    json_option,
    language_option,
    print_fields,
    print_json,
    print_warnings,
)
from dangbu.cli.records import (
    ADOPTED,
    has_unread_history,
    kind_name,
    kind_of,
    print_records,
    record_json,
    record_marks,
    stop_field,
    stop_json,
    stops_calls,
    this_checkout,
    this_project,
)
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.quoting import day
from dangbu.learning.vouching import source_name, voucher
from dangbu.store import activity, enforcement
from dangbu.store.adopted import adopted_lines, watched_files
from dangbu.store.database import Store, scratch_copy
from dangbu.store.records import KINDS, Record, Sighting, find, of_project, sightings_of
from dangbu.store.troubles import troubles


@click.command("list")
@click.argument("words", nargs=-1)
@click.option(
    "--kind", "kinds", type=click.Choice([*KINDS, ADOPTED]), multiple=True, help="Only this kind. May be repeated."
)
@click.option("--host", help="Only what was first said in this host.")
@click.option("--all-projects", is_flag=True, help="Not only this project's and the global ones.")
@click.option("--retired", is_flag=True, help="Also habits that you reversed.")
@json_option
@language_option
def list_command(
    words: tuple[str, ...], kinds: tuple[str, ...], host: str | None, all_projects: bool, retired: bool, as_json: bool
) -> None:
    """List what dangbu remembers in this project, or only the quotes that hold WORDS.

    Each says who vouches for it, and whether it stops calls: always, or unless the agent retries.
    The table leaves out task corrections, which never reach another session, unless --kind asks for them.
    Lines that you adopted from AGENTS.md are listed by --kind adopted alone.

    \b
    Example: dangbu list --kind standing commit
    """
    wanted = [clean(word).casefold() for word in words]
    with scratch_copy() as store:
        print_warnings(map(str, troubles(tries_wal=False)))
        project = None if all_projects else this_project()
        found = of_project(store, project, kinds or KINDS, retired=retired)
        adopted = adopted_lines(store, project)
        found += adopted if ADOPTED in kinds else []
        found = [one for one in found if host in (None, one.host) and all(it in one.quote.casefold() for it in wanted)]
        if as_json:
            print_json([record_json(one) | {"stopsCalls": stops_calls(one, store)} for one in found])
            return
        if shown := [one for one in found if kinds or one.kind != "task"]:
            print_records(shown, with_project=all_projects, store=store)
            return
        can_learn = has_unread_history(store)
    if words or kinds or host:
        click.echo(tr("Nothing matches.", "일치하는 기록이 없습니다."), err=True)
    else:
        commands = "`dangbu learn`" + tr(" or ", ", ") if can_learn else ""
        english = f'No habits here yet. Correct your agent, or run {commands}`dangbu remember "…"`.'
        korean = f'아직 습관이 없습니다. 에이전트를 바로잡거나 {commands}`dangbu remember "…"`를 실행하세요.'
        click.echo(tr(english, korean), err=True)
        if adopted:
            command = "`dangbu list --kind adopted`"
            click.echo(tr(f"For the lines that you adopted: {command}", f"채택한 줄을 보려면 {command}"), err=True)


@click.command("show")
@click.argument("record_id", metavar="ID")
@json_option
@language_option
def show_command(record_id: str, as_json: bool) -> None:
    """Show one record: where it came from, each time you said it, and what it stopped.

    The first few letters of an id are enough.

    \b
    Example: dangbu show 3fa9
    """
    with scratch_copy() as store:
        record = find(store, record_id)
        sightings = sightings_of(store, record)
        stops, lifts = activity.stops_by(store, record.id), activity.lifts_of(store, record.id)
        number = _line_number(store, record) if record.file else None
        guards, firmness = enforcement.describe_guards(record, store), stops_calls(record, store)
    offers = enforcement.describe_offers(record)
    if as_json:
        history = {"sightings": list(map(_sighting_json, sightings)), "stops": list(map(stop_json, stops))}
        history |= {"lifts": list(map(stop_json, lifts))}
        held = record_json(record) | ({"line": number} if record.file else {})
        print_json(held | {"stopsCalls": firmness, "guards": guards, "offers": offers} | history)
        return
    print_fields(
        [
            *(_adopted_fields(record, number) if record.file else _record_fields(record)),
            *((tr("guard", "가드"), line) for line in guards),
            *((tr("on offer", "선택 가능"), line) for line in offers),
            *(_sighting_field(one, record) for one in sightings if not record.file),
            *map(stop_field, stops + lifts),
        ]
    )


def _record_fields(record: Record) -> list[tuple[str, str]]:
    call = record.tool_call
    return [
        ("id", record.id),
        (tr("quote", "한 말"), record.quote),
        (tr("kind", "종류"), ", ".join([kind_name(record.kind), *record_marks(record)])),
        (tr("project", "프로젝트"), record.project),
        (tr("category", "분류"), "" if record.category == "other" else record.category),
        (tr("found by", "출처"), source_name(record.source)),
        (tr("vouched by", "근거"), voucher(record)),
        (tr("request", "당시 요청"), record.request),
        (tr("call", "당시 호출"), f"{call.name} {call.subject}" if call else ""),
        (tr("reversed by", "철회한 말"), record.retired_by),
    ]


def _line_number(store: Store, record: Record) -> int | None:
    """Where an adopted line stands now, in this worktree if it is one of its project."""
    from dangbu.learning.instruction_files import read_files

    top = this_checkout() if record.project == this_project() else record.project
    line = read_files(top, watched_files(store, record.project)).lines.get(record.fingerprint)
    record.file = line.file if line else record.file
    return line.number if line else None


def _adopted_fields(record: Record, number: int | None) -> list[tuple[str, str]]:
    gone = tr(" (not in it now, so nothing is stopped)", " (지금은 이 파일에 없어 막지 않습니다)")
    return [
        ("id", record.id),
        (tr("rule", "규칙"), record.quote),
        (tr("kind", "종류"), ", ".join([kind_of(record), *record_marks(record)])),
        (tr("project", "프로젝트"), record.project),
        (tr("file", "파일"), record.file + (f":{number}" if number else gone)),
        (tr("adopted", "채택한 날"), day(record.said_at)),
    ]


def _sighting_field(sighting: Sighting, record: Record) -> tuple[str, str]:
    place = " ".join(part for part in (day(sighting.said_at), sighting.host, sighting.session, sighting.ref) if part)
    return tr("said", "말한 때"), place + ("" if sighting.quote == record.quote else f": {sighting.quote}")


def _sighting_json(sighting: Sighting) -> dict[str, object]:
    named = {name: getattr(sighting, name) for name in ("quote", "host", "session", "ref")}
    return named | {"saidAt": iso_time(sighting.said_at), "unattended": bool(sighting.unattended)}

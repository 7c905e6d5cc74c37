import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json
from dangbu.home.locale import tr
from dangbu.memory.corrections import Correction, Sighting, find, sightings_of
from dangbu.memory.quoting import day
from dangbu.memory.store import open_store


@click.command("show")
@click.argument("record_id", metavar="ID")
@json_option
@language_option
def command(record_id: str, as_json: bool) -> None:
    """Show one record: where it came from, each time you said it, and what it stopped.

    The first few letters of an id are enough.

    \b
    Example: dangbu show 3fa9
    """
    with open_store() as store:
        correction = find(store, record_id)
        sightings = sightings_of(store, correction)
    if as_json:
        print_json(records.as_json(correction) | {"sightings": [_sighting_json(one) for one in sightings]})
    else:
        records.print_fields([*_fields(correction), *(_sighting_field(one, correction) for one in sightings)])


def _fields(correction: Correction) -> list[tuple[str, str]]:
    call = correction.tool_call
    return [
        ("id", correction.id),
        (tr("quote", "한 말"), correction.quote),
        (tr("kind", "종류"), ", ".join([records.kind_name(correction.kind), *records.marks(correction)])),
        (tr("project", "프로젝트"), correction.project),
        (tr("category", "분류"), correction.category),
        (tr("found by", "출처"), correction.source),
        (tr("request", "당시 요청"), correction.request),
        (tr("call", "당시 호출"), f"{call.name} {call.subject}" if call else ""),
        (tr("reversed by", "철회한 말"), correction.retired_by),
    ]


def _sighting_field(sighting: Sighting, correction: Correction) -> tuple[str, str]:
    place = " ".join(part for part in (day(sighting.said_at), sighting.host, sighting.session, sighting.ref) if part)
    return tr("said", "말한 때"), place + ("" if sighting.quote == correction.quote else f": {sighting.quote}")


def _sighting_json(sighting: Sighting) -> dict[str, object]:
    named = {name: getattr(sighting, name) for name in ("quote", "host", "session", "ref")}
    return named | {"saidAt": records.iso_time(sighting.said_at), "unattended": bool(sighting.unattended)}

import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json
from dangbu.home.locale import tr
from dangbu.language.quoting import day
from dangbu.memory import enforcement
from dangbu.memory.corrections import Correction, Sighting, find, sightings_of
from dangbu.memory.store import scratch_copy

_SOURCES = {"detector": "자동 감지", "user": "직접 입력", "agent": "에이전트", "judge": "판정 모델", "import": "가져옴"}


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
    with scratch_copy() as store:
        correction = find(store, record_id)
        sightings = sightings_of(store, correction)
        stops = enforcement.stops(store, correction=correction.id)
    guards = enforcement.describe(correction)
    if as_json:
        history = {"sightings": list(map(_sighting_json, sightings)), "stops": list(map(records.stop_json, stops))}
        print_json(records.as_json(correction) | {"guards": guards} | history)
        return
    records.print_fields(
        [
            *_fields(correction),
            *((tr("guard", "가드"), line) for line in guards),
            *(_sighting_field(one, correction) for one in sightings),
            *map(records.stop_field, stops),
        ]
    )


def _fields(correction: Correction) -> list[tuple[str, str]]:
    call = correction.tool_call
    return [
        ("id", correction.id),
        (tr("quote", "한 말"), correction.quote),
        (tr("kind", "종류"), ", ".join([records.kind_name(correction.kind), *records.marks(correction)])),
        (tr("project", "프로젝트"), correction.project),
        (tr("category", "분류"), "" if correction.category == "other" else correction.category),
        (tr("found by", "출처"), tr(correction.source, _SOURCES.get(correction.source, correction.source))),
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

import sys

import click

from dangbu.cli import records
from dangbu.cli.options import language_option
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.memory import keeping
from dangbu.memory.corrections import Correction, find
from dangbu.memory.forgetting import reword
from dangbu.memory.store import open_store


@click.command("edit")
@click.argument("record_id", metavar="ID")
@click.argument("text", nargs=-1)
@click.option("--kind", type=click.Choice(["standing", "candidate", "forbidden"]), help="Make it this kind.")
@click.option("--global/--project", "everywhere", default=None, help="Apply it in every project, or in this one.")
@click.option("--host", type=click.Choice([*HOSTS, "any"]), help="Apply it in one host only.")
@click.option("--restore", "--confirm", "in_force", is_flag=True, help="Put a retired or imported record in force.")
@language_option
def command(
    record_id: str, text: tuple[str, ...], kind: str | None, everywhere: bool | None, host: str | None, in_force: bool
) -> None:
    """Reword a record, or change its kind or where it applies.

    With an id alone, the words open in your editor.

    \b
    Example: dangbu edit 3fa9 "use pnpm, never npm" --global
    """
    changes: dict[str, object] = dict(keeping.IN_FORCE) if in_force else {}
    if kind or host or everywhere is not None:
        changes["source"] = "user"
    if kind:
        changes["kind"] = kind
    if everywhere is not None:
        changes["project"] = records.this_project(everywhere)
    if host:
        changes["only_host"] = "" if host == "any" else host
    with open_store() as store:
        correction = find(store, record_id)
        if text or not changes:
            correction = reword(store, correction, " ".join(text) or _edited(correction))
        correction = keeping.revise(store, correction, **changes)
        keeping.absorb_copies(store, correction)
    records.print_records([correction])
    records.print_guards(correction)


def _edited(correction: Correction) -> str:
    words = click.edit(correction.quote) if sys.stdin.isatty() else None
    if words is None:
        english = f'Nothing was changed. Give the new words, as in: dangbu edit {correction.id} "…"'
        raise DangbuError(tr(english, f'바뀐 것이 없습니다. 새 문구를 주세요: dangbu edit {correction.id} "…"'))
    return str(words)

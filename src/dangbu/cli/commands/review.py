import sys

import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json
from dangbu.home.locale import tr
from dangbu.language.quoting import day, printable, quoted
from dangbu.memory.corrections import with_ids
from dangbu.memory.forgetting import forget
from dangbu.memory.review import STALE_DAYS, Question, approve, questions
from dangbu.memory.store import open_store


@click.command("review")
@json_option
@language_option
def command(as_json: bool) -> None:
    """Go through candidates, imported lines, conflicts and stale habits, a key each.

    k keeps a record as a habit, g keeps it for every project, f forgets it, s skips it and q quits.

    \b
    Example: dangbu review
    """
    with open_store() as store:
        pending = list(questions(store, records.this_project()))
        if as_json:
            print_json([_as_json(question) for question in pending])
            return
        if not pending:
            click.echo(tr("Nothing needs a review.", "검토할 것이 없습니다."))
        for number, question in enumerate(pending, 1):
            concerned = [one.id for one in (question.correction, question.other) if one]
            if len(with_ids(store, concerned)) < len(concerned):
                continue  # An earlier answer settled it.
            _present(question, f"{number}/{len(pending)}")
            if (key := _ask()) == "q":
                break
            if key == "f":
                forget(store, [question.correction])
            elif key != "s":
                approve(store, question.correction, everywhere=key == "g")


def _as_json(question: Question) -> dict[str, object]:
    other = records.as_json(question.other) if question.other else None
    return {"about": question.about, "record": records.as_json(question.correction), "other": other}


def _present(question: Question, position: str) -> None:
    correction = question.correction
    other = quoted(question.other.quote if question.other else correction.retired_by)
    english, korean = {
        "candidate": ("Is this a habit?", "앞으로도 지킬 습관인가요?"),
        "imported": ("This was imported. Is it yours to follow?", "가져온 기록입니다. 따를까요?"),
        "conflict": (
            f"You later said {other}. Does this still hold?",
            f"나중에 {other}라고 했습니다. 아직 유효한가요?",
        ),
        "shared": ("You said this in another project too.", "다른 프로젝트에서도 한 말입니다."),
        "stale": (
            f"Not said for {STALE_DAYS} days. Does it still hold?",
            f"{STALE_DAYS}일 넘게 하지 않은 말입니다. 아직 유효한가요?",
        ),
    }[question.about]
    click.echo(f"\n[{position}] {tr(english, korean)}")
    click.secho(f"  {printable(correction.quote)}", bold=True)
    request = correction.request and f"{tr('after asking', '당시 요청')} {quoted(correction.request, 80)}"
    origin = (correction.id, day(correction.said_at), correction.host, request)
    click.secho(f"  {' · '.join(part for part in origin if part)}", dim=True)


def _ask() -> str:
    keys = tr("[k]eep  [g]lobal  [f]orget  [s]kip  [q]uit", "[k]유지  [g]전역  [f]삭제  [s]건너뜀  [q]종료")
    click.echo(f"  {keys} ", nl=False)
    while True:
        typed = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
        key = typed.lower().translate(str.maketrans("ㅏㅎㄹㄴㅂ", "kgfsq")) or "q"  # The same keys under a Korean IME.
        if key in ("k", "g", "f", "s", "q"):
            click.echo(key)
            return key

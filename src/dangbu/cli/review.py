"""The user's say on what was learned: one list to tick."""

from collections.abc import Iterable

import click

from dangbu.cli.checklist import Row, can_ask, checklist
from dangbu.cli.records import this_project
from dangbu.home.hosts import host_title
from dangbu.home.locale import tr
from dangbu.language.quoting import day, quoted
from dangbu.learning.review import approve, decline, likeliest_first
from dangbu.store.database import Store
from dangbu.store.enforcement import describe_guards, load_grammars
from dangbu.store.forgetting import is_passed_over
from dangbu.store.records import Record, with_ids


def tick(store: Store, records: Iterable[Record]) -> bool:
    """Ask about those of the records on which the user has not had their say. Returns whether they answered.

    Outside a terminal nothing is asked, and nothing changes.
    """
    undecided = [one for one in records if _is_undecided(store, one)]
    return bool(undecided) and can_ask() and _tick(store, undecided)


def _is_undecided(store: Store, record: Record) -> bool:
    if record.kind == "task" or record.state == "retired":
        return False
    return record.vouched_by != "user" if record.is_in_force else not is_passed_over(store, record)


def _tick(store: Store, records: list[Record]) -> bool:
    here = this_project()
    shown = sorted(likeliest_first(records), key=lambda one: (one.project != here, one.project))
    question = tr("Tick what your agents should always follow.", "에이전트가 앞으로도 늘 지킬 것을 고르세요.")
    if (ticks := checklist(question, [_row(one) for one in shown])) is None:
        click.echo(tr("Left as it was. `dangbu review` asks again.", "그대로 두었습니다. 다시 보려면 `dangbu review`"))
        return False
    wanted = {one.id for one, ticked in zip(shown, ticks, strict=True) if ticked}
    were_in_force = {one.id for one in shown if one.is_in_force}
    load_grammars(one.quote for one in shown if one.id in wanted)
    with store.transaction():
        # The list may have been open for long, and an answer holds only for a record as it was shown.
        current = with_ids(store, [one.id for one in shown])
        approved = [approve(store, one) for one in current if one.id in wanted]
        declined = [one for one in current if one.id not in wanted and one.is_in_force == (one.id in were_in_force)]
        for one in declined:
            decline(store, one)
    retired = sum(one.is_in_force for one in declined)
    _print_outcome(len(approved), retired, len(declined) - retired)
    return True


def _row(record: Record) -> Row:
    group = record.project or tr("every project", "모든 프로젝트")
    return Row(record.quote, record.is_in_force, group, [*describe_guards(record)[:1], _origin(record)])


def _origin(record: Record) -> str:
    request = record.request and f"{tr('after asking', '당시 요청')} {quoted(record.request, 80)}"
    return " · ".join(filter(None, (record.id, day(record.said_at), host_title(record.host), request)))


def _print_outcome(approved: int, retired: int, passed_over: int) -> None:
    click.echo(tr(f"Confirmed: {approved}.", f"{approved}개를 확인했습니다."))
    if retired:
        english = f"No longer in force: {retired}. `dangbu list --retired` still has them."
        click.echo(tr(english, f"{retired}개는 더 적용하지 않습니다. 다시 보려면 `dangbu list --retired`"))
    if passed_over:
        english = f"Left unconfirmed, and not asked about again: {passed_over}. `dangbu list` still has them."
        click.echo(tr(english, f"{passed_over}개는 그대로 두고 다시 묻지 않습니다. 다시 보려면 `dangbu list`"))

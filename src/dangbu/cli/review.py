"""The user's say on what was learned: one list to tick, and `review`."""

import sys
from collections.abc import Iterable
from functools import partial

import click

from dangbu.cli.checklist import Mark, Row, can_ask, checklist
from dangbu.cli.console import json_option, language_option, print_json, print_warnings
from dangbu.cli.records import check_is_editable, project_heading, record_json, record_marks, this_project
from dangbu.guards.wording import describe
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import host_title
from dangbu.home.locale import tr
from dangbu.language.quoting import day, printable, quoted
from dangbu.learning.review import (
    STALE_DAYS,
    ReviewItem,
    approve,
    awaits_confirmation,
    decline,
    item_for,
    likeliest_first,
    to_review,
)
from dangbu.learning.vouching import voucher
from dangbu.store import changes
from dangbu.store.database import Store, open_store
from dangbu.store.enforcement import load_grammars, possible_guards
from dangbu.store.forgetting import forget
from dangbu.store.records import EVERYWHERE, Record, find, with_ids

_MOST_BY_KEY = 5  # More come as a list.


@click.command("review")
@click.argument("record_ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Also the habits and candidates that you have seen before.")
@click.option("--all-projects", is_flag=True, help="Not only this project's and the global ones.")
@click.option("--each", is_flag=True, help="Take a key for each, however many there are.")
@json_option
@language_option
def review_command(
    record_ids: tuple[str, ...], everything: bool, all_projects: bool, each: bool, as_json: bool
) -> None:
    """Decide on candidates, guessed habits, imported lines, conflicts and stale habits, or on the records named.

    In a terminal, more than five come as one list to tick. Otherwise each takes a key: k keeps it as a habit, g keeps
    it for every project, t keeps it and adds it to AGENTS.md for your team, n says no and erases nothing, f forgets
    it, s skips it and q quits.

    \b
    Example: dangbu review --all-projects
    """
    project = this_project()
    with open_store() as store:
        named = {one.id: one for one in (check_is_editable(find(store, prefix)) for prefix in record_ids)}
        pending = [item_for(store, one, project) for one in named.values()]
        pending = pending or to_review(store, None if all_projects else project, everything=everything)
        if as_json:
            print_json([_item_json(item) for item in pending])
            return
        if not pending:
            english = "Nothing needs a review. `dangbu review --all` offers every habit and candidate."
            click.echo(tr(english, "검토할 것이 없습니다. 습관과 후보를 모두 보려면 `dangbu review --all`"))
        # A conflict and a habit of two projects are more than a yes or no.
        listed = [item.record for item in pending if item.about not in ("conflict", "shared")]
        if len(listed) > _MOST_BY_KEY and can_ask() and not each:
            if not _ask_as_list(store, listed):
                return
            pending = [item for item in pending if item.about in ("conflict", "shared")]
        _ask_each(store, pending, project)


def tick(store: Store, records: Iterable[Record]) -> bool:
    """Ask about those of the records on which the user has not had their say. Returns whether they answered.

    Outside a terminal nothing is asked, and nothing changes.
    """
    undecided = [one for one in records if _is_undecided(store, one)]
    return bool(undecided) and can_ask() and _ask_as_list(store, undecided)


def _is_undecided(store: Store, record: Record) -> bool:
    return record.vouched_by != "user" if record.is_in_force else awaits_confirmation(store, record)


def _ask_as_list(store: Store, records: list[Record]) -> bool:
    """False if the user left the list without answering."""
    here = this_project()
    shown = sorted(likeliest_first(records), key=lambda one: (one.project != here, one.project))
    scope = " --all-projects" * any(one.project not in (here, EVERYWHERE) for one in shown)
    question = tr("Tick what your agents should always follow.", "에이전트가 앞으로도 늘 지킬 것을 고르세요.")
    rows, team = [_row(one) for one in shown], Mark("t", "ㅅ", tr("team", "공유"))
    if (ticks := checklist(question, rows, team)) is None:
        click.echo(
            tr(
                f"Left as it was. `dangbu review{scope}` asks again.",
                f"그대로 두었습니다. 다시 보려면 `dangbu review{scope}`",
            )
        )
        return False
    wanted = {one.id for one, ticked in zip(shown, ticks, strict=True) if ticked}
    were_in_force = {one.id for one in shown if one.is_in_force}
    states = {one.id: one.state for one in shown}
    load_grammars(one.quote for one in shown if one.id in wanted)
    with store.transaction():
        # The list may have been open for long. A tick undoes no reversal, and an empty box retires no new habit.
        current = [one for one in with_ids(store, states) if one.state == states[one.id]]
        approved = [approve(store, one) for one in current if one.id in wanted]
        declined = [one for one in current if one.id not in wanted and one.is_in_force == (one.id in were_in_force)]
        for one in declined:
            decline(store, one)
    retired = sum(one.is_in_force for one in declined)
    _print_outcome(len(approved), retired, len(declined) - retired, scope)
    marked = {shown[at].id for at in team.rows}
    if shared := [one for one in approved if one.id in marked]:
        _share(store, shared)
    return True


def _row(record: Record) -> Row:
    return Row(record.quote, record.is_in_force, project_heading(record.project), partial(_details, record))


def _details(record: Record) -> list[str]:
    """What a yes would have it stop, and where it came from."""
    guards = [] if record.enforcement == "advice" else possible_guards(record)
    stops = "; ".join(dict.fromkeys(map(describe, guards)))
    origin = (record.id, day(record.said_at), host_title(record.host), voucher(record), *record_marks(record))
    return [
        stops and tr(f"As a rule, it stops {stops}", f"지키면 막는 것: {stops}"),
        " · ".join(filter(None, origin)),
        record.request and f"{tr('after asking', '당시 요청')} {quoted(record.request, 120)}",
    ]


def _print_outcome(approved: int, retired: int, passed_over: int, scope: str) -> None:
    click.echo(tr(f"Confirmed: {approved}.", f"{approved}개를 확인했습니다."))
    if retired:
        again = f"`dangbu list --retired{scope}`"
        english = f"No longer in force: {retired}. See {again}."
        click.echo(tr(english, f"{retired}개는 더 적용하지 않습니다. 다시 보려면 {again}"))
    if passed_over:
        again = f"`dangbu review --all{scope}`"
        english = f"Left unconfirmed: {passed_over}. Only {again} asks about them again."
        click.echo(tr(english, f"{passed_over}개는 그대로 두고 더 묻지 않습니다. 다시 보려면 {again}"))


# A key for each.


def _ask_each(store: Store, pending: list[ReviewItem], project: str) -> None:
    for number, item in enumerate(pending, 1):
        if not _still_stands(store, item):
            continue
        _print_item(item, f"{number}/{len(pending)}", project)
        if (key := _read_key()) == "q":
            break
        if key == "f":
            forget(store, [item.record])
        elif key == "n":
            decline(store, item.record)
        elif key == "t":
            _share(store, [approve(store, item.record)])
        elif key in ("k", "g"):
            approved = approve(store, item.record)
            changes.move(store, approved, EVERYWHERE if key == "g" else approved.project)


def _share(store: Store, records: list[Record]) -> None:
    """One that cannot be written is kept all the same, and the review goes on."""
    from dangbu.cli.sharing import share_records

    try:
        share_records(store, records)
    except (DangbuError, OSError) as error:
        print_warnings([str(error)])


def _still_stands(store: Store, item: ReviewItem) -> bool:
    """An earlier answer may have erased or retired either side of it."""
    sides = {one.id: one.state for one in (item.record, item.other) if one}
    return sides == {one.id: one.state for one in with_ids(store, sides)}


def _item_json(item: ReviewItem) -> dict[str, object]:
    other = record_json(item.other) if item.other else None
    return {"about": item.about, "record": record_json(item.record), "other": other}


def _print_item(item: ReviewItem, position: str, project: str) -> None:
    record = item.record
    other = quoted(item.other.quote if item.other else record.retired_by)
    english, korean = {
        "candidate": ("Is this a habit?", "앞으로도 지킬 습관인가요?"),
        "guess": ("dangbu guessed that this is a habit. Is it?", "dangbu가 습관이라고 짐작한 말입니다. 맞나요?"),
        "asked": ("Should this hold?", "앞으로 지킬까요?"),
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
    }[item.about]
    click.echo(f"\n[{position}] {tr(english, korean)}")
    click.secho(f"  {printable(record.quote)}", bold=True)
    for line in filter(None, [record.project if record.project != project else "", *_details(record)]):
        click.secho(f"  {printable(line)}", dim=True)


def _read_key() -> str:
    english = "[k]eep  [g]lobal  [t]eam  [n]o  [f]orget  [s]kip  [q]uit"
    click.echo(f"  {tr(english, '[k]유지  [g]전역  [t]팀과 공유  [n]아니요  [f]삭제  [s]건너뜀  [q]종료')} ", nl=False)
    while True:
        typed = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
        key = typed.lower().translate(str.maketrans("ㅏㅎㅅㅜㄹㄴㅂ", "kgtnfsq")) or "q"  # Under a Korean IME.
        if key in ("k", "g", "t", "n", "f", "s", "q"):
            click.echo(key)
            return key

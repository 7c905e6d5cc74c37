"""`adopt`: from the lines of the project's instruction files to guards."""

from functools import partial

import click

from dangbu.cli.checklist import Row, can_ask, checklist
from dangbu.cli.console import (
    dry_run_option,
    json_option,
    language_option,
    print_first_warnings,
    print_json,
    print_warnings,
    progress,
)
from dangbu.cli.records import record_marks, this_checkout, this_project
from dangbu.guards.wording import describe
from dangbu.home.locale import tr
from dangbu.home.text import shorten
from dangbu.language.quoting import printable
from dangbu.language.secrets import redact
from dangbu.learning.adopting import Offer, Proposal, propose, settle
from dangbu.learning.instruction_files import InstructionLine, named_file
from dangbu.live.pause import is_off
from dangbu.store.database import scratch_copy
from dangbu.store.judge_queue import judge_state

_LONGEST_RULE = 300
_LONGEST_EXAMPLE = 100


@click.command("adopt")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path())
@click.option("--yes", "-y", is_flag=True, help="Accept every check that is offered.")
@click.option("--all", "everything", is_flag=True, help="Also offer the lines that you declined before.")
@dry_run_option
@json_option
@language_option
def adopt_command(files: tuple[str, ...], yes: bool, everything: bool, dry_run: bool, as_json: bool) -> None:
    """Enforce the rules in this project's AGENTS.md, CLAUDE.md and rules files, or in the files named.

    Each rule is shown with what its check stops, and how many of this project's past tool calls that would have been.
    Tick those that you want. The file stays the source: a line that you delete stops guarding at once.

    \b
    Examples:
      dangbu adopt
      dangbu adopt AGENTS.md --yes
    """
    top = this_checkout()
    named = [named_file(file, top) for file in files]
    bar = partial(progress, tr("The judge's model is writing checks", "판정 모델이 검사를 쓰는 중"))
    proposal = propose(this_project(), top, named, bar, declined_too=everything)
    skipped = proposal.found.skipped.items()
    print_first_warnings(
        [tr(f"{printable(it)} is left out: {why}", f"{printable(it)} 제외: {why}") for it, why in skipped]
    )
    if trouble := printable(proposal.trouble):
        english = "The model did not read every line, so the rest have only the grammar's checks."
        print_warnings([f"{tr(english, '모델이 읽지 못한 줄에는 내장 문법의 검사만 제안합니다.')} {trouble}"])
    if not (proposal.found.files or proposal.gone or as_json):
        english = "No AGENTS.md, CLAUDE.md or rules file was read here. To name a file: dangbu adopt FILE"
        korean = "읽을 지침 파일(AGENTS.md, CLAUDE.md, rules 폴더)이 없습니다. 직접 지정하려면: dangbu adopt 파일"
        click.echo(tr(english, korean))
        return
    asks = not (yes or dry_run or as_json) and can_ask()
    if asks and not _ask(proposal):
        click.echo(tr("Nothing was changed.", "아무것도 바꾸지 않았습니다."))
        return
    if accepts := yes and not dry_run and bool(proposal.found.files):
        settle(proposal, dict.fromkeys(proposal.offers, True))
    if as_json:
        print_json(_proposal_json(proposal) | {"stored": accepts})
        return
    if not asks:
        _print_offers(proposal)
    click.echo("\n".join(_outcome(proposal, is_settled=asks or accepts)))
    if is_off(proposal.project):
        print_warnings([tr("dangbu is paused or off: nothing is stopped.", "dangbu가 멈춰 있어 지금은 막지 않습니다.")])


# The list to tick.


def _ask(proposal: Proposal) -> bool:
    """Whether the user answered. With nothing to tick, the lines count as seen."""
    offers, gone = proposal.offers, proposal.gone
    rows = [_row(offer, proposal.past_calls) for offer in offers]
    away = tr(
        "Not in the files now. Each guards again if it comes back", "지금은 파일에 없는 줄. 돌아오면 다시 막습니다"
    )
    rows += [Row(f"{record.file}  {record.quote}", True, away) for record in gone]
    question = tr("Tick the rules that dangbu should enforce.", "dangbu가 강제할 규칙을 고르세요.")
    if (ticks := checklist(question, rows) if rows else []) is None:
        return False
    dropped = [record for record, ticked in zip(gone, ticks[len(offers) :], strict=True) if not ticked]
    settle(proposal, dict(zip(offers, ticks, strict=False)), dropped)
    return True


def _row(offer: Offer, past_calls: int) -> Row:
    line = offer.line
    text = f"{line.file.rpartition('/')[2]}:{line.number}  {_text(line)}"
    return Row(text, offer.starts_ticked, line.file, lambda: [_under(line)], _notes(offer, past_calls))


# Words.


def _print_offers(proposal: Proposal) -> None:
    for offer in proposal.offers:
        line = offer.line
        if offer.state == "adopted" and not offer.record:
            continue  # It has just been replaced.
        click.secho(f"{printable(line.file)}:{line.number}  {shorten(_text(line), _LONGEST_RULE)}", bold=True)
        for note in _notes(offer, proposal.past_calls):
            click.echo(f"    {printable(note)}")
    click.echo("\n" * bool(proposal.offers), nl=False)


def _notes(offer: Offer, past_calls: int) -> list[str]:
    """What it stops, what it would have stopped, and how it stands."""
    notes = [tr(f"stops {phrase}", f"차단: {phrase}") for phrase in _phrases(offer)]
    if (past := offer.past) and past.count:
        example = shorten(past.example, _LONGEST_EXAMPLE)
        english = f"would have stopped {past.count:,} of {past_calls:,} past calls, such as: {example}"
        notes.append(tr(english, f"지난 호출 {past_calls:,}개 중 {past.count:,}개를 막았을 것입니다. 예: {example}"))
    elif past:
        notes.append(
            tr(f"would have stopped none of {past_calls:,} past calls", f"지난 호출 {past_calls:,}개 중 걸리는 것 없음")
        )
    if offer.stops_many:
        notes.append(tr("! That is many: it may stop everyday work.", "! 많습니다. 평소 작업까지 막을 수 있습니다."))
    if offer.record:
        notes.append(
            ", ".join(
                [tr(f"adopted as {offer.record.id}", f"채택됨, ID {offer.record.id}"), *record_marks(offer.record)]
            )
        )
    elif offer.state == "replacement":
        notes.append(tr("a new check, in place of the one above", "위의 검사를 대신할 새 검사"))
    elif offer.state == "declined":
        notes.append(tr("declined before", "전에 거절한 줄"))
    return notes


def _outcome(proposal: Proposal, *, is_settled: bool) -> list[str]:
    offers, advice, gone = proposal.offers, len(proposal.advice), len(proposal.gone)
    adopted = [offer.record for offer in offers if offer.record]
    enforced = sum(record.enforcement != "advice" for record in adopted)
    waiting = 0 if is_settled else len(offers) - len(adopted)
    lines = []
    if adopted:
        english = f"Adopted, and in force now: {enforced}. `dangbu list --kind adopted` lists them."
        lines.append(tr(english, f"채택한 규칙 {enforced}개가 적용 중입니다. 목록은 `dangbu list --kind adopted`"))
    elif not waiting:
        lines.append(tr("No rule is adopted.", "채택한 규칙이 없습니다."))
    if waiting:
        english = f"Checks on offer: {waiting}. To adopt them, run `dangbu adopt` in a terminal, or add --yes."
        korean = f"제안한 검사 {waiting}개를 채택하려면 터미널에서 `dangbu adopt`를 실행하거나 --yes를 붙이세요."
        lines.append(tr(english, korean))
    if declined := len(proposal.declined):
        english = f"Declined: {declined}. `dangbu adopt --all` offers them again."
        lines.append(tr(english, f"거절한 줄은 {declined}개입니다. 다시 보려면 `dangbu adopt --all`"))
    if gone:
        english = f"Adopted, but not in the files now: {gone}. Each guards again if it comes back."
        lines.append(tr(english, f"채택했지만 지금은 파일에 없는 줄이 {gone}개 있습니다. 돌아오면 다시 막습니다."))
    if advice:
        english = f"Lines that stay advice: {advice}. They stop nothing. For more checks:"
        lines.append(tr(english, f"나머지 {advice}줄은 에이전트가 읽기만 하는 권고입니다. 검사를 늘리려면:"))
        with scratch_copy() as store:
            if not judge_state(store).model:
                english, korean = "a model writes them; then adopt again", "모델이 검사를 씁니다. 그 뒤 다시 adopt"
                lines.append(f"  dangbu judge on                    {tr(english, korean)}")
        lines.append(f"  dangbu forbid TEXT --command CMD   {tr('state one exactly', '막을 것을 직접 지정합니다')}")
    return lines


def _proposal_json(proposal: Proposal) -> dict[str, object]:
    return {
        "files": proposal.found.files,
        "skipped": proposal.found.skipped,
        "rules": [_offer_json(offer) for offer in proposal.offers if offer.record or offer.state != "adopted"],
        "advice": [*map(_line_json, proposal.advice)],
        "declined": [*map(_line_json, proposal.declined)],
        "gone": [{"id": one.id, "file": one.file, "text": one.quote} for one in proposal.gone],
        "pastCalls": proposal.past_calls,
    }


def _offer_json(offer: Offer) -> dict[str, object]:
    past = offer.past
    return _line_json(offer.line) | {
        "id": offer.record.id if offer.record else None,
        "state": "adopted" if offer.record else offer.state,
        "stops": _phrases(offer),
        "wouldHaveStopped": past.count if past else None,
        "example": past.example if past and past.count else None,
    }


def _line_json(line: InstructionLine) -> dict[str, object]:
    words = {"text": redact(line.text), "under": [*map(redact, line.leads)]}
    return {"file": line.file, "line": line.number, **words, "within": line.within}


def _phrases(offer: Offer) -> list[str]:
    return list(dict.fromkeys(map(describe, offer.guards)))


def _text(line: InstructionLine) -> str:
    return printable(redact(line.text))


def _under(line: InstructionLine) -> str:
    return printable(redact(" > ".join(line.leads)))

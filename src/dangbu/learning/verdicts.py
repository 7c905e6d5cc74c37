"""What the judge's verdicts do to the store. They overrule the detector, and never the user or their agent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from dangbu.language.reversals import reverses
from dangbu.language.secrets import redact
from dangbu.learning.decide import Decision, end_rule, keep
from dangbu.learning.judge_request import Verdict, habit_name, message_name, overlap
from dangbu.store import changes, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.judge_queue import Queued
from dangbu.store.records import EVERYWHERE, Record


@dataclass(slots=True)
class Applied:
    decisions: list[Decision] = field(default_factory=list)
    said_again: list[Provenance] = field(default_factory=list)  # Messages with a habit that the user had forgotten.


def apply_verdicts(
    store: Store,
    judged: Iterable[tuple[int, Queued, list[Verdict]]],
    habits: Sequence[Record],
    others: Sequence[Queued],
) -> Applied:
    """Each message comes with its position in the request, which showed these `habits`.

    `others` are all the messages at hand. They were decided on before these habits existed, and may reverse them.
    """
    applied, named = Applied(), {habit_name(at): one.id for at, one in enumerate(habits)}
    for position, message, verdicts in judged:
        kept = []
        for verdict in verdicts:
            if verdict.kind == "task" or not _is_reversed(verdict, message.said, others):
                kept += _keep(store, verdict, message.said, named, applied)
            for habit in records.with_ids(store, (named.get(name, "") for name in verdict.reverses)):
                applied.decisions += _reverse(store, habit, verdict, message.said, kept[-1:])
        applied.decisions += _reject_the_rest(store, message)
        if len(rules := [one for one in kept if one.kind == "standing"]) == 1:  # Else a repeat of it is ambiguous.
            named[message_name(position)] = rules[0].id
    return applied


def _keep(store: Store, verdict: Verdict, said: Provenance, named: dict[str, str], applied: Applied) -> list[Record]:
    may_repeat = verdict.kind != "task" and verdict.repeats not in verdict.reverses
    repeated = next(iter(records.with_ids(store, [named.get(verdict.repeats, "")] * may_repeat)), None)
    same = _make_way(store, verdict, said, repeated)
    if same and verdict.kind == "task":
        changes.categorize(store, same, verdict.category)
        return []
    decision = keep(store, verdict.quote, verdict.kind, said, source="judge", known=same or repeated)
    if decision is None:
        applied.said_again += [said] * (verdict.kind == "standing")
        return []
    record = changes.categorize(store, decision.record, verdict.category)
    if verdict.everywhere and verdict.kind == record.kind == "standing" and record.project and record.is_in_force:
        record = changes.move(store, record, EVERYWHERE)
        decision = decision if decision.is_new_habit else replace(decision, change="widened")
    applied.decisions.append(replace(decision, record=record))
    return [record]


def _make_way(store: Store, verdict: Verdict, said: Provenance, repeated: Record | None) -> Record | None:
    """The record that the detector made of the same words, if it is to stay. The judge cuts a quote better."""
    for sighting in records.sightings_in_turn(store, said.turn):
        [record] = records.with_ids(store, [sighting.record])
        if not overlap(verdict.quote, record.quote):
            continue
        is_a_copy = repeated is not None and repeated.id != record.id
        if _is_a_proposal(store, record) and (record.kind != "standing" or is_a_copy):
            changes.delete(store, record)
            return None
        is_close = verdict.quote in record.quote and 2 * len(verdict.quote) >= len(record.quote)
        if verdict.kind == "standing" and record.vouched_by == "detector" and not is_close:
            return changes.merge_copies(store, changes.overwrite(store, record, quote=verdict.quote))
        return record
    return None


def _reverse(store: Store, habit: Record, verdict: Verdict, said: Provenance, kept: list[Record]) -> list[Decision]:
    if not habit.is_in_force or any(one.id == habit.id for one in kept):
        return []
    if max(habit.last_said_at, habit.reviewed_at, habit.retired_at) < said.said_at:
        return [end_rule(store, habit, verdict.quote, said)]
    # History is read after the present: it is then the old message that no longer holds.
    outdated = (one for one in kept if one.vouched_by == "judge" and one.last_said_at < habit.last_said_at)
    return [Decision("retired", changes.retire(store, one, habit.quote, habit.last_said_at), said) for one in outdated]


def _reject_the_rest(store: Store, message: Queued) -> list[Decision]:
    """What the detector found here and the judge did not. A habit becomes a candidate, for the user to decide on."""
    read = (one.record for one in records.sightings_in_turn(store, message.said.turn) if _was_read(one.quote, message))
    decisions = []
    for record in records.with_ids(store, read):
        if record.is_guess:
            decisions.append(Decision("demoted", changes.vouch(store, record, "candidate", "judge"), message.said))
        elif (record.kind, record.state, record.vouched_by) == ("candidate", "active", "detector"):
            changes.set_kind(store, record, "task")
    return decisions


def _was_read(quote: str, message: Queued) -> bool:
    """The judge gets only the beginning of a very long message."""
    return quote in redact(message.text)


def _is_a_proposal(store: Store, record: Record) -> bool:
    """It rests on the detector's word and on one message."""
    is_unlooked_at = record.vouched_by == "detector" and record.state == "active"
    return record.kind == "task" or (is_unlooked_at and len(records.sightings_of(store, record)) == 1)


def _is_reversed(verdict: Verdict, said: Provenance, others: Iterable[Queued]) -> bool:
    later = (one for one in others if one.said.project == said.project and one.said.said_at > said.said_at)
    return any(reverses(one.text, verdict.quote) for one in later)

"""What the judge's verdicts do to the store. They overrule the detector, and never the user or their agent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from dangbu.language.clauses import can_be_habit
from dangbu.language.reversals import reverses
from dangbu.learning.decide import Decision, end_rule, keep
from dangbu.learning.judge_request import Verdict, habit_name, message_name, overlap
from dangbu.store import changes, records
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.judge_queue import Queued
from dangbu.store.quotes import fingerprints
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
        if _was_reworded(store, message):
            continue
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
    repeated = _repeated(store, verdict, said, named)
    detected = _detected(store, verdict, said, repeated)
    if detected and verdict.kind == "task":
        changes.categorize(store, detected, verdict.category)
        return []
    decision = keep(store, verdict.quote, verdict.kind, said, source="judge", known=detected or repeated)
    if decision is None:
        if verdict.kind == "standing":
            applied.said_again.append(said)
        return []
    record = changes.categorize(store, decision.record, verdict.category)
    if not detected or decision.change not in ("promoted", "repeated"):
        applied.decisions.append(replace(decision, record=record))
    elif (detected.kind, detected.source) != (record.kind, record.source):
        applied.decisions.append(Decision("upheld" if detected.kind == record.kind else "accepted", record, said))
    is_habit = verdict.kind == record.kind == "standing" and record.is_in_force
    if verdict.everywhere and is_habit and record.project and record.vouched_by != "user":
        record = changes.move(store, record, EVERYWHERE)
        if not decision.is_new_habit:
            applied.decisions.append(Decision("widened", record, said))
    return [record]


def _repeated(store: Store, verdict: Verdict, said: Provenance, named: dict[str, str]) -> Record | None:
    """The record that the judge says it repeats, or that has its very words."""
    if verdict.kind == "task":
        return None
    pointed_at = [named.get(verdict.repeats, "")] if verdict.repeats not in verdict.reverses else []
    same_words = records.same_words(store, fingerprints(verdict.quote), said.project)
    return next(iter(records.with_ids(store, pointed_at)), same_words)


def _detected(store: Store, verdict: Verdict, said: Provenance, repeated: Record | None) -> Record | None:
    """The record that the detector made of the same words, given the judge's quote, which is cut better.

    A task correction, or a mere copy of the `repeated` record, is deleted instead, and the verdict takes its place.
    """
    record = next((one for one in _sighted(store, said) if overlap(verdict.quote, one.quote)), None)
    if record is None:
        return None
    is_detectors = record.vouched_by == "detector" and record.state == "active"
    is_a_copy = repeated is not None and repeated.id != record.id and len(records.sightings_of(store, record)) == 1
    if record.kind == "task" or (is_detectors and is_a_copy):
        changes.delete(store, record)
        return None
    # A habit was announced in its words, so it keeps them where the two cuts are close.
    is_close = record.is_guess and verdict.quote in record.quote and 2 * len(verdict.quote) >= len(record.quote)
    if is_detectors and verdict.kind == "standing" and not is_close:
        return changes.merge_copies(store, changes.overwrite(store, record, quote=verdict.quote))
    return record


def _reverse(store: Store, habit: Record, verdict: Verdict, said: Provenance, kept: list[Record]) -> list[Decision]:
    if not habit.is_in_force or not can_be_habit(verdict.quote) or any(one.id == habit.id for one in kept):
        return []
    stood_by_at = max(habit.last_said_at, habit.retired_at, habit.changed_at if habit.vouched_by == "user" else 0)
    if stood_by_at >= said.said_at:  # The message is from the past and the habit is newer, so the habit wins.
        old = (one for one in kept if one.vouched_by == "judge" and one.last_said_at < stood_by_at)
        return [Decision("retired", changes.retire(store, one, habit.quote, stood_by_at), said) for one in old]
    if habit.is_firm:
        return [Decision("disputed", changes.dispute(store, habit, verdict.quote, said.said_at), said)]
    return [end_rule(store, habit, verdict.quote, said)]


def _reject_the_rest(store: Store, message: Queued) -> list[Decision]:
    """What the detector found here and the judge did not. A habit becomes a candidate, for the user to decide on."""
    read = (one.record for one in records.sightings_in_turn(store, message.said.turn) if _was_read(one.quote, message))
    decisions = []
    for record in records.with_ids(store, read):
        if record.is_guess:
            decisions.append(Decision("demoted", changes.vouch(store, record, "candidate", "judge"), message.said))
        elif (record.kind, record.state, record.vouched_by) == ("candidate", "active", "detector"):
            decisions.append(Decision("dismissed", changes.set_kind(store, record, "task"), message.said))
    return decisions


def _was_reworded(store: Store, message: Queued) -> bool:
    """The user has put what they said there in other words, and the old ones must not come back beside them."""
    own = (one for one in _sighted(store, message.said) if one.said_at == message.said.said_at)
    return any(one.source == "user" and not _was_read(one.quote, message) for one in own)


def _sighted(store: Store, said: Provenance) -> list[Record]:
    return records.with_ids(store, (one.record for one in records.sightings_in_turn(store, said.turn)))


def _was_read(quote: str, message: Queued) -> bool:
    """The judge gets only the beginning of a very long message."""
    return quote in message.text


def _is_reversed(verdict: Verdict, said: Provenance, others: Iterable[Queued]) -> bool:
    later = (one for one in others if one.said.project == said.project and one.said.said_at > said.said_at)
    return any(reverses(one.text, verdict.quote) for one in later)

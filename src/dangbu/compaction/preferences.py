"""The user's rules, limits and corrections that are still in force."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from dangbu.compaction.dialogue import Exchange
from dangbu.detection.detect import Context, find_corrections
from dangbu.language.remarks import is_question
from dangbu.language.reversals import asks_to_forget, reverses
from dangbu.language.rules import Rule
from dangbu.language.sentences import clause_spans, sentences

# In a very long session, only the messages at its two ends are all read closely; the rest must show a sign.
_CLOSELY_READ_FIRST, _CLOSELY_READ_LAST = 10, 100
_SIGNS = (
    r"\b(?:always|never|don['’]?t|do not|must|only|prefer|from now|going forward|every time|whenever|instead|any ?more"
    r"|no longer|you (?:can|may)|scratch|avoid|stop|ask me|before|without|we use|rule)\b|, not\b"
    r"|[지말] ?[마말고]|금지|항상|절대|앞으로|반드시|무조건|이제|부터"
    r"|도 ?[돼됨됩]|마다|꼭|전에|면 ?안|답변|대답|규칙|로 ?써"
)
_SHORTEST_OWN_CLAUSE = 20  # Bytes. A shorter one, such as "not spaces", only completes its neighbour.
_MOST_WEIGHED = 80
_FAIR_SHARE = 4  # Of one message, before others have had theirs: a long specification must not crowd them out.
_MOST_SENTENCES = 500
_LONGEST_RULE = 400


class Weight(IntEnum):
    CORRECTION = 1  # About one piece of work: it fades as the work moves on.
    LIMIT = 2
    HABIT = 3


@dataclass(slots=True)
class Preference:
    quote: str
    weight: Weight
    exchange: Exchange
    rule: Rule | None = None  # The pattern that found it, if one did.
    crowding: int = 0  # How many its message holds before it.

    @property
    def lasts(self) -> bool:
        return self.weight > Weight.CORRECTION


def preferences_in_force(exchanges: Sequence[Exchange]) -> list[Preference]:
    """Weightiest first, then newest. A rule that was taken back is noted on its exchange instead."""
    read = [exchange for exchange in exchanges if _deserves_reading(exchange, len(exchanges))]
    newest = {preference.quote: preference for exchange in read for preference in _stated_in(exchange)}
    ranked = sorted(
        newest.values(), key=lambda each: (-each.weight, each.crowding // _FAIR_SHARE, -each.exchange.number)
    )
    in_force = []
    for preference in ranked[:_MOST_WEIGHED]:
        place = read.index(preference.exchange) + 1
        lifted, left = _lifted_from(preference.quote, [exchange.typed for exchange in read[place:]])
        for exchange in read[:place]:
            exchange.lifted += lifted
        rules = preference.exchange.rules
        still_rules = [part for part in left if not lifted or rules.hit("preferencePatterns", part)]
        in_force += [replace(preference, quote=part) for part in still_rules]
    return in_force


def _lifted_from(quote: str, later: list[str]) -> tuple[list[str], list[str]]:
    """The parts of a quote that later messages took back, and the rest: "migrate it but don't commit" is both."""
    clauses = [sentence[start:end] for sentence in sentences(quote) for start, end in clause_spans(sentence)]
    lifted = [clause for clause in clauses if any(reverses(said, clause, same_task=True) for said in later)]
    left = [clause for clause in clauses if clause not in lifted]
    if lifted and any(len(clause.encode()) >= _SHORTEST_OWN_CLAUSE for clause in left):
        return lifted, left
    if lifted or (len(clauses) > 1 and any(reverses(said, quote, same_task=True) for said in later)):
        return [quote], []
    return [], [quote]


def _deserves_reading(exchange: Exchange, count: int) -> bool:
    if exchange.entry.origin != "human":
        return bool(exchange.inherited)
    if exchange.number < _CLOSELY_READ_FIRST or exchange.number >= count - _CLOSELY_READ_LAST:
        return True
    text = exchange.entry.text
    return bool(exchange.rules.own["preferencePatterns"] or re.search(_SIGNS, text.lower()))


def _stated_in(exchange: Exchange) -> Iterator[Preference]:
    if asks_to_forget(exchange.typed) and len(sentences(exchange.typed)) == 1:
        return  # Said to dangbu, not to the agent.
    rules, before = exchange.rules, exchange.before
    answer = before.conclusion.text if before and before.conclusion else ""
    context = Context(request=before.entry.text if before else "", answer=answer, cue=exchange.entry.cue)
    # With the group switched off, only the user's own patterns say what a preference is.
    findings = find_corrections(exchange.typed, context) if rules.builtin["preferencePatterns"] else []
    weights = {"standing": Weight.HABIT, "candidate": Weight.CORRECTION, "task": Weight.CORRECTION}
    found = [Preference(finding.quote, weights[finding.kind], exchange) for finding in findings]
    for sentence in sentences(exchange.typed)[:_MOST_SENTENCES]:
        rule = rules.hit("preferencePatterns", sentence)
        if rule and not is_question(sentence):
            weight = Weight.LIMIT if rule.name else Weight.HABIT
            overlapping = [each for each in found if each.quote in sentence or sentence in each.quote]
            for preference in overlapping:
                preference.weight, preference.rule = max(preference.weight, weight), rule
            found += [] if overlapping else [Preference(sentence, weight, exchange, rule)]
    for crowding, preference in enumerate(sorted(found, key=lambda each: -each.weight)):
        if len(preference.quote) <= _LONGEST_RULE and not _is_excluded(preference):
            yield replace(preference, crowding=crowding)


def _is_excluded(preference: Preference) -> bool:
    """Whether it stands in a line that the user's own rules call noise."""
    exchange = preference.exchange
    lines = (line for line in exchange.lines if preference.quote in line.text)
    return any(exchange.rules.own_hit("goalExclusions", line.bare) for line in lines)

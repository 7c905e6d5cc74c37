"""The user's rules, limits and corrections that are still in force."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from dangbu.compaction.dialogue import Exchange
from dangbu.language.corrections.detect import Context, find_corrections
from dangbu.language.requests import is_question
from dangbu.language.reversals import reverses
from dangbu.language.rules import Rule
from dangbu.language.sentences import sentences

# In a very long session, only the messages at its two ends are all read closely; the rest must show a sign.
_CLOSELY_READ_FIRST, _CLOSELY_READ_LAST = 10, 100
_SIGNS = (
    r"\b(?:always|never|don'?t|do not|must|only|prefer|from now|going forward|every time|whenever|instead|any ?more"
    r"|no longer|you (?:can|may)|scratch)\b|[지말] ?[마말고]|금지|항상|절대|앞으로|반드시|무조건|이제|부터"
    r"|도 ?[돼됨됩]|마다"
)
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
        later = (exchange for exchange in reversed(read) if exchange.number > preference.exchange.number)
        if any(reverses(exchange.typed, preference.quote) for exchange in later):
            for exchange in read[: read.index(preference.exchange) + 1]:
                exchange.lifted.append(preference.quote)
        else:
            in_force.append(preference)
    return in_force


def _deserves_reading(exchange: Exchange, count: int) -> bool:
    if exchange.entry.origin != "human":
        return bool(exchange.inherited)
    if exchange.number < _CLOSELY_READ_FIRST or exchange.number >= count - _CLOSELY_READ_LAST:
        return True
    text = exchange.entry.text
    return bool(exchange.rules.own["preferencePatterns"] or re.search(_SIGNS, text.lower()))


def _stated_in(exchange: Exchange) -> Iterator[Preference]:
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
        if len(preference.quote) <= _LONGEST_RULE:
            yield replace(preference, crowding=crowding)

"""The user's rules in a session: those that are sure, and the sentences that may be one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.page import PREFERENCES
from dangbu.detection.detect import plain_rules, rule_likelihood
from dangbu.language.denoise import DenoiseRule
from dangbu.language.phrases import Bilingual
from dangbu.language.reversals import asks_to_forget, reverses
from dangbu.language.tokens import keywords

# What the user or the judge has said of a quote from this session: whether it is a habit.
Rulings = Mapping[str, bool]

_FIRST_READ, _LAST_READ = 10, 500  # Messages. Between them, only a quote with a ruling is found.
_MOST_WEIGHED = 60
_MOST_SENTENCES = 200
_LONGEST_RULE = 400
_LIKELY, _WORDED_AS_A_RULE = 0.15, 0.3
_GIVES_LEAVE = Bilingual(
    r"(?i)\b(?:(?:you|we) (?:can|may)|(?:ok|okay|fine|free|safe) to|go ahead|allowed|no longer|any ?more)\b",
    r"도 ?(?:[돼되됨된됩좋]|괜찮)|허용",
)


@dataclass(slots=True)
class Preference:
    quote: str
    exchange: Exchange
    score: float = 1.0
    is_sure: bool = True  # Any other stays in its message.
    rule: DenoiseRule | None = None  # The pattern that found it, if one did.
    lifted_by: Exchange | None = None  # A later message that may have ended it.


def preferences_in(exchanges: Sequence[Exchange], rulings: Rulings) -> list[Preference]:
    """Surest first, then newest."""
    spoken = [each for each in exchanges if each.entry.origin == "human" or each.handed_over]
    forgetting = {it for each in spoken[-_LAST_READ:] if asks_to_forget(each.entry.text) for it in (each, each.before)}
    read = [
        each
        for at, each in enumerate(spoken)
        if not _FIRST_READ <= at < len(spoken) - _LAST_READ or any(quote in each.entry.text for quote in rulings)
    ]
    newest = {found.quote: found for each in read if each not in forgetting for found in _stated_in(each, rulings)}
    ranked = sorted(newest.values(), key=lambda it: (not it.is_sure, -it.score, -it.exchange.number))[:_MOST_WEIGHED]
    leaves = [(each, it) for each in read for it in each.sentences if _GIVES_LEAVE.is_in(it)]
    for found in ranked:
        found.lifted_by = _lifted_by(found, read, leaves)
        found.is_sure = found.is_sure and not found.lifted_by
    return ranked


def _stated_in(exchange: Exchange, rulings: Rulings) -> Iterator[Preference]:
    rules, typed = exchange.rules, exchange.typed
    inherited = exchange.handed_over.partition(f"\n{PREFERENCES}\n- ")[2].partition("\n\n")[0].split("\n- ")
    confirmed = (quote for quote, is_habit in rulings.items() if is_habit and quote in typed)
    found = [Preference(quote, exchange) for quote in (*inherited, *confirmed) if quote]
    said = [it for it in exchange.sentences[:_MOST_SENTENCES] if len(it) <= _LONGEST_RULE and not it.endswith("?")]
    found += [Preference(it, exchange, rule=own) for it in said if (own := rules.own_hit("preferencePatterns", it))]
    # With the group switched off, only the user's own patterns say what a preference is.
    if rules.builtin["preferencePatterns"]:
        likely = []
        for sentence in said:
            rule = rules.hit("preferencePatterns", sentence)
            if (score := max(rule_likelihood(sentence), _WORDED_AS_A_RULE if rule else 0)) >= _LIKELY:
                likely.append(Preference(sentence, exchange, score, is_sure=False, rule=rule))
        plain = plain_rules(typed) if likely else []
        found += [
            Preference(it, exchange) for it in plain if not any(_overlap(it, quote) for quote in rulings)
        ] + likely
    excluded = [line.text for line in exchange.lines if rules.own_hit("goalExclusions", line.bare)] if found else []
    for at, one in enumerate(found):
        if not any(_overlap(one.quote, it) for it in [*excluded, *(earlier.quote for earlier in found[:at])]):
            yield one


def _lifted_by(rule: Preference, read: list[Exchange], leaves: list[tuple[Exchange, str]]) -> Exchange | None:
    """Leave for much of what it names is enough. That costs a rule only its heading, as both messages then stay."""
    named = set(keywords(rule.quote))
    for exchange, leave in leaves:
        if exchange.number > rule.exchange.number and 3 * sum(it in leave.lower() for it in named) >= len(named) > 0:
            return exchange
    later = (each for each in read if rule.is_sure and each.number > rule.exchange.number)
    return next((each for each in later if reverses(each.typed, rule.quote, same_task=True)), None)


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one

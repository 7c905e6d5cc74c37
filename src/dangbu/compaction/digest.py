"""What a branch comes to before any budget applies: its goal, requests, problems and the preferences still in force."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import islice

from dangbu.compaction.dialogue import Exchange, exchanges_of
from dangbu.compaction.excerpt import answer_sentences
from dangbu.compaction.remarks import blockers_in, pivot_in, says_it_persists, says_solved
from dangbu.compaction.work import TouchedFile, touched_files, uses_newest_first
from dangbu.detection.detect import Context, Finding, find_corrections
from dangbu.language.clauses import is_question, read_clauses
from dangbu.language.denoise import DenoiseRule, DenoiseRules
from dangbu.language.reversals import asks_to_forget, may_reverse, reverses
from dangbu.language.sentences import sentences
from dangbu.transcripts.session import Entry

_EXCHANGES_SEARCHED_FOR_BLOCKERS = 3
_EXCHANGES_SEARCHED_FOR_A_PIVOT = 30
_EXCHANGES_SEARCHED_FOR_THE_WORK = 5
_BYTES_THAT_SET_OUT_WORK = 60
_CALLS_IN_PLAY = 60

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
_LIKELY_HABIT = 0.35


class Weight(IntEnum):
    CORRECTION = 1  # About one piece of work: it fades as the work moves on.
    LIMIT = 2
    HABIT = 3


@dataclass(slots=True)
class Preference:
    quote: str
    weight: Weight
    exchange: Exchange
    rule: DenoiseRule | None = None  # The pattern that found it, if one did.
    crowding: int = 0  # How many its message holds before it.

    @property
    def lasts(self) -> bool:
        return self.weight > Weight.CORRECTION


class Digest:
    """The summary, the restore block and `analyze` all read this."""

    def __init__(self, branch: Sequence[Entry], cwd: str, rules: DenoiseRules) -> None:
        self.branch = branch
        self.cwd = cwd
        self.rules = rules
        self.exchanges = exchanges_of(branch, rules)
        self.preferences = _preferences_in_force(self.exchanges)

    @cached_property
    def goal(self) -> Exchange | None:
        """The first message that says something, which a greeting does not."""
        return next((exchange for exchange in self.exchanges if exchange.wanted or exchange.skill), None)

    @cached_property
    def opening(self) -> list[Exchange]:
        """The goal and, if that is only a few words, the first message that sets out the work."""
        if self.goal is None:
            return []
        first = [self.goal, *self.follow_ups[:_EXCHANGES_SEARCHED_FOR_THE_WORK]]
        telling = next((each for each in first if len(each.typed.encode()) >= _BYTES_THAT_SET_OUT_WORK), self.goal)
        return [self.goal] if telling is self.goal else [self.goal, telling]

    @cached_property
    def follow_ups(self) -> list[Exchange]:
        return self.exchanges[self.goal.number + 1 :] if self.goal else []

    @cached_property
    def latest_request(self) -> Exchange | None:
        """None while the goal is the only request."""
        return next((exchange for exchange in reversed(self.follow_ups) if exchange.is_request), None)

    @cached_property
    def scope_change(self) -> tuple[Exchange, str] | None:
        for exchange in reversed(self.follow_ups[-_EXCHANGES_SEARCHED_FOR_A_PIVOT:]):
            if sentence := pivot_in(exchange.typed):
                return exchange, sentence
        return None

    @cached_property
    def files(self) -> list[TouchedFile]:
        return touched_files(self.branch, self.cwd)

    @cached_property
    def blockers(self) -> list[tuple[Entry, str]]:
        """Problems that either side reported lately and nobody has called solved since, newest first."""
        found = []
        worked_on = {
            exchange.conclusion for exchange in self.exchanges[-_EXCHANGES_SEARCHED_FOR_BLOCKERS:] if exchange.edited
        }
        for entry, text in self.last_words():
            # After its edits, the agent tells of the problem that they solved, unless it says that one remains.
            dealt_with = entry in worked_on or says_solved(text)
            reported = [each for each in blockers_in(text, self.rules) if not dealt_with or says_it_persists(each)]
            found += [(entry, sentence) for sentence in reported[:2]]
            if dealt_with:
                break
        return found

    @cached_property
    def names_in_play(self) -> set[str]:
        """The files and identifiers that the latest calls and messages mention."""
        calls = (use.call.subject[:400] for _, use in islice(uses_newest_first(self.branch), _CALLS_IN_PLAY))
        text = " ".join([*calls, *(exchange.typed[:2000] for exchange in self.exchanges[-5:])])
        return {*re.findall(r"[\w./-]{3,}", text, re.ASCII), *re.findall(r"[\w.-]{3,}", text, re.ASCII)}

    def last_words(self) -> Iterator[tuple[Entry, str]]:
        """The prose of the last exchanges, newest first."""
        for exchange in reversed(self.exchanges[-_EXCHANGES_SEARCHED_FOR_BLOCKERS:]):
            if answer := exchange.conclusion:
                yield answer, "\n".join(answer_sentences(answer.text))
            yield exchange.entry, exchange.typed[:6000]


def _preferences_in_force(exchanges: Sequence[Exchange]) -> list[Preference]:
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
    found = [Preference(finding.quote, _weight_of(finding), exchange) for finding in findings]
    for sentence in sentences(exchange.typed)[:_MOST_SENTENCES]:
        rule = rules.hit("preferencePatterns", sentence)
        if rule and not is_question(sentence):
            weight = Weight.LIMIT if rule.is_builtin else Weight.HABIT  # The user's own pattern is no guess.
            overlapping = [each for each in found if each.quote in sentence or sentence in each.quote]
            for preference in overlapping:
                preference.weight, preference.rule = max(preference.weight, weight), rule
            found += [] if overlapping else [Preference(sentence, weight, exchange, rule)]
    for crowding, preference in enumerate(sorted(found, key=lambda each: -each.weight)):
        if len(preference.quote) <= _LONGEST_RULE and not _is_excluded(preference):
            yield replace(preference, crowding=crowding)


def _weight_of(finding: Finding) -> Weight:
    """A candidate lasts too: here a wrong guess only quotes the user's own words in their own session."""
    if finding.kind == "task":
        return Weight.CORRECTION
    return Weight.HABIT if finding.kind == "standing" or finding.score >= _LIKELY_HABIT else Weight.LIMIT


def _is_excluded(preference: Preference) -> bool:
    """Whether it stands in a line that the user's own rules call noise."""
    exchange = preference.exchange
    lines = (line for line in exchange.lines if preference.quote in line.text)
    return any(exchange.rules.own_hit("goalExclusions", line.bare) for line in lines)


def _lifted_from(quote: str, later: list[str]) -> tuple[list[str], list[str]]:
    """The parts of a quote that later messages took back, and the rest: "migrate it but don't commit" is both."""
    later = [said for said in later if may_reverse(said, quote, same_task=True)]
    clauses = [quote[clause.start : clause.end] for clause in read_clauses(quote)] if later else []
    lifted = [clause for clause in clauses if any(reverses(said, clause, same_task=True) for said in later)]
    left = [clause for clause in clauses if clause not in lifted]
    if lifted and any(len(clause.encode()) >= _SHORTEST_OWN_CLAUSE for clause in left):
        return lifted, left
    if lifted or (len(clauses) > 1 and any(reverses(said, quote, same_task=True) for said in later)):
        return [quote], []
    return [], [quote]

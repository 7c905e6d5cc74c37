"""What a branch comes to, before any budget applies. Summaries, the restore block and `analyze` all read this."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from dangbu.compaction.dialogue import Exchange, exchanges_of
from dangbu.compaction.excerpt import answer_sentences
from dangbu.compaction.files import TouchedFile, touched_files, uses_newest_first
from dangbu.compaction.preferences import Preference, preferences_in_force
from dangbu.language.remarks import blockers_in, pivot_in, says_it_persists, says_solved
from dangbu.language.rules import Rules
from dangbu.transcripts.session import Entry

_EXCHANGES_SEARCHED_FOR_BLOCKERS = 3
_EXCHANGES_SEARCHED_FOR_A_PIVOT = 30
_EXCHANGES_SEARCHED_FOR_THE_WORK = 5
_BYTES_THAT_SET_OUT_WORK = 60
_CALLS_IN_PLAY = 60


class Digest:
    def __init__(self, branch: Sequence[Entry], cwd: str, rules: Rules) -> None:
        self.branch = branch
        self.cwd = cwd
        self.rules = rules
        self.exchanges = exchanges_of(branch, rules)
        self.preferences: list[Preference] = preferences_in_force(self.exchanges)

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

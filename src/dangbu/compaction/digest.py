"""What a branch comes to before any budget applies: which of its messages are the work in hand."""

from functools import cached_property

from dangbu.compaction.dialogue import Exchange, exchanges_of
from dangbu.compaction.preferences import Preference, Rulings, preferences_in
from dangbu.language.denoise import DenoiseRule, DenoiseRules
from dangbu.language.secrets import redact
from dangbu.transcripts.session import Entry, Session

_EXCHANGES_SEARCHED_FOR_PROBLEMS = 3
_EXCHANGES_SEARCHED_FOR_A_PIVOT = 30


class Digest:
    """The summary, the restore block and `analyze` all read this.

    The host keeps the entries from index `end` on. They are not told again, but they say what is still true.
    """

    def __init__(self, session: Session, rules: DenoiseRules, rulings: Rulings, end: int | None = None) -> None:
        self.branch = session.branch
        self.dropped = session.branch[:end]
        self.kept_refs = {entry.ref for entry in session.branch[len(self.dropped) :]}
        self.cwd = session.cwd
        self.rules = rules
        self.exchanges = exchanges_of(session.branch, rules, session.cwd)
        self.preferences: list[Preference] = preferences_in(self.exchanges, rulings)

    @cached_property
    def opening(self) -> Exchange:
        """The first message that says something, which a greeting does not."""
        return next((each for each in self.exchanges if each.wanted or each.skill), self.exchanges[0])

    @cached_property
    def in_hand(self) -> list[Exchange]:
        """From the newest request on, with the replies and asides that came after it."""
        last, later = self.exchanges[-1], reversed(self.exchanges[self.opening.number + 1 :])
        # While the agent is at work, it may have dealt with an aside and gone back to the request before that.
        is_at_work = last.answer is None and any(entry.role == "assistant" for entry in last.replies)
        request = next((it for it in later if not (is_at_work and it.is_aside) and it.is_request), self.opening)
        return self.exchanges[request.number :]

    @cached_property
    def goal(self) -> Exchange | None:
        """Once the user has asked for something else, nothing proves that the first message is still wanted."""
        opening, *later = self.in_hand
        is_alone = opening is self.opening and not any(each.is_request for each in later)
        return opening if is_alone and (opening.wanted or opening.skill) else None

    @cached_property
    def scope_change(self) -> Exchange | None:
        requests = self.exchanges[self.opening.number + 1 : self.in_hand[0].number + 1]
        return next((each for each in reversed(requests[-_EXCHANGES_SEARCHED_FOR_A_PIVOT:]) if each.pivot), None)

    def problems(self) -> list[tuple[Entry, str, DenoiseRule, DenoiseRule | None]]:
        """What either side said lately that a rule sees a problem in, and any rule that excludes it."""
        found = []
        for exchange in self.exchanges[-_EXCHANGES_SEARCHED_FOR_PROBLEMS:]:
            found += [(exchange.entry, *problem) for problem in exchange.problems(exchange.typed)]
            if answer := exchange.answer:
                found += [(answer, *problem) for problem in exchange.problems(redact(answer.text))]
        return found

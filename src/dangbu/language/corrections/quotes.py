"""Where a habit's quote begins and ends: with its reason or alternative, without the one-off order beside it."""

import re

from dangbu.language.corrections.features import Reading, read
from dangbu.language.sentences import Span, clause_spans

_RULE_CUES = frozenset("lasting always insists ban instead house occasion must you_must taste reason".split())
_PASSING_CUES = frozenset("undo for_now content no halt why_you".split())
_ORDER_CUES = frozenset("command asking build wish next".split())
_OPENING = (
    r"(?i)(?:(?:(?:no|nope|ok|okay|oh|ugh|hm+|hey|wait|yes|yeah|again)[,.:!]|and|but|also|so|btw|fyi|one (?:more )?thing(?: though)?:"
    r"|아니야?|아|야|응|그리고|근데|참고로|잠깐만?)[,:]?\s+)*"
)
_LONGEST_REASON = 110


def trim(sentence: str) -> Span:
    """The sentence without the clauses at either end that are only about the job in hand."""
    clauses = clause_spans(sentence)
    while len(clauses) > 1 and _is_passing(read(sentence[slice(*clauses[0])]), leads=True):
        del clauses[0]
    while len(clauses) > 1 and _is_passing(read(sentence[slice(*clauses[-1])]), leads=False):
        del clauses[-1]
    start, end = (clauses[0][0], clauses[-1][1]) if clauses else (0, len(sentence))
    opening = re.match(_OPENING, sentence[start:end])
    if opening and opening.end() < end - start:
        start += opening.end()
    return start, start + len(sentence[start:end].rstrip(",;:-–— "))


def end_of(prose: str, habit: Span, following: list[Span]) -> int:
    """Where the quote ends: after the next sentence, if that is on the same line and belongs to the habit."""
    start, end = habit
    for first, last in following:
        if not prose[end:first].strip(" ") and _completes(prose[start:end], prose[first:last]):
            return last
    return end


def _completes(habit: str, following: str) -> bool:
    """Whether the next sentence gives the habit's reason, or what to do instead."""
    cues = read(following).cues
    if len(following) > _LONGEST_REASON or "question_mark" in cues or not _PASSING_CUES.isdisjoint(cues):
        return False
    if "ban" in read(habit).cues and ("use" in cues or "instead" in cues):
        return True
    return _ORDER_CUES.isdisjoint(cues) and "short" not in cues


def _is_passing(clause: Reading, leads: bool) -> bool:
    cues = clause.cues
    if not _RULE_CUES.isdisjoint(cues):
        return False
    if not _PASSING_CUES.isdisjoint(cues):
        return True
    if leads and "past" in cues:
        return "you_did" in cues or "pointing" in cues
    return "pointing" in cues and ("build" in cues or "asking" in cues)

"""The check on a model's quote: it must be whole clauses of what the user typed, and mean alone what it meant there."""

import re

from dangbu.home.text import one_line
from dangbu.language.sentences import clause_spans, sentence_spans
from dangbu.language.stance import stance_of

EDGES = " .,;:!~…\"'“”"
_NEGATES_ON = r"\b(?:[Nn]ever|NEVER|[Nn]ot|NOT|[Nn]o (?=\w)|[Aa]void|[Ss]top|[Dd]ont)|n['’]t\b"
_NEGATES_BACK = r"지 ?[마말않]|금지|안 ?[돼되됨]|말고"
_CONDITION = r"(?i)\b(?:if|when|unless|except|until|only|yet|for now|this time)\b|[면때만]\b|아직|일단|이번"


def whole_clauses(text: str, wanted: str) -> str:
    """The run of clauses that `wanted` is, unless the rest of its sentence negates it or makes it conditional."""
    wanted = one_line(wanted).strip(EDGES)
    clauses = [
        (begins + start, begins + end, begins, ends)
        for begins, ends in sentence_spans(text)
        for start, end in clause_spans(text[begins:ends])
    ]
    for first, (start, _, sentence_start, _) in enumerate(clauses):
        for _, end, _, sentence_end in clauses[first:]:
            words = one_line(text[start:end]).strip(EDGES)
            if len(words) > len(wanted):
                break
            before, after = text[sentence_start:start], text[end:sentence_end]
            if words.casefold() == wanted.casefold() and not _is_governed(before, words, after):
                return text[start:end].strip().rstrip(",;")
    return ""


def can_be_habit(quote: str) -> bool:
    """Not a question, nor words that hold only for now."""
    return not (quote.endswith("?") or stance_of(quote).provisional)


def without_last_sentence(text: str) -> str:
    """For a message that was cut: its last sentence may have lost its "지 마", or half a secret."""
    return text[: max((start for start, _ in sentence_spans(text)), default=0)]


def _is_governed(before: str, words: str, after: str) -> bool:
    """English negates what follows ("never commit, push or merge"), and Korean what came before."""
    negated = re.search(_NEGATES_ON, before) or re.search(_NEGATES_BACK, after)
    has_own_negation = re.search(f"{_NEGATES_ON}|{_NEGATES_BACK}", words)
    return bool(re.search(_CONDITION, f"{before} {after}") or after.endswith("?") or (negated and not has_own_negation))

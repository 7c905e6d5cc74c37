"""Where a habit's quote begins and ends: with its reason or alternative, without the one-off order beside it."""

from dangbu.detection.model import Reading, read
from dangbu.home.locale import language_of
from dangbu.language.phrases import Bilingual
from dangbu.language.sentences import clause_spans

_RULE_CUES = frozenset("lasting always insists ban instead house occasion must you_must taste reason".split())
_PASSING_CUES = frozenset("undo for_now why_you".split())
_OPENING_CUES = frozenset("content no halt".split())
_OWN_RULE_CUES = frozenset("lasting insists occasion".split())
_OPENING = Bilingual(
    r"(?:no|nope|ok|okay|oh|ugh|hm+|hey|wait|yes|yeah|again)[,.:!]|and|but|also|so|btw|fyi"
    r"|one (?:more )?thing(?: though)?:",
    r"아니야?|아|야|응|그리고|근데|참고로|잠깐만?|[ㅋㅎㅠㅜ]+",
    r"(?i)(?:(?:{})[,:]?\s+)*",
)
_SHORTEST_CLAUSE = 14
_LONGEST_QUOTE = 150


def trim(sentence: str) -> str:
    """The sentence without the clauses at either end that are only about the job in hand."""
    if not read(sentence).has(*_PASSING_CUES, *_OPENING_CUES, "pointing", "you_did"):
        return _bare(sentence)
    spans = clause_spans(sentence)
    while len(spans) > 1 and _is_passing(read(sentence[slice(*spans[0])]), leads=True):
        del spans[0]
    while len(spans) > 1 and _is_passing(read(sentence[slice(*spans[-1])]), leads=False):
        del spans[-1]
    return _bare(sentence[spans[0][0] : spans[-1][1]] if spans else sentence)


def clauses(sentence: str) -> list[str]:
    """Those that could be quoted alone."""
    spans = clause_spans(sentence)
    return (
        [_bare(sentence[start:end]) for start, end in spans if end - start >= _SHORTEST_CLAUSE]
        if len(spans) > 1
        else []
    )


def completes(habit: str, following: str, is_habit: bool) -> bool:
    """Whether the next sentence gives the habit's reason, or its other half. A second rule is quoted on its own."""
    reading, said = read(following), read(habit).cues
    cues = reading.cues
    room = _LONGEST_QUOTE if language_of(habit + following) == "en" else _LONGEST_QUOTE // 2
    if len(habit) + len(following) > room or _is_passing(reading, leads=True):
        return False
    if reading.has("question_mark", "for_now", "next", "wish") or _is_a_job(reading):
        return False
    if is_habit and "short" not in cues:
        both_forbid = "ban" in said and "ban" in cues
        return not (both_forbid or not _OWN_RULE_CUES.isdisjoint(cues))
    return True


def prepares(before: str, habit: str) -> bool:
    """Whether the order before a ban says what to do instead, as "Run the tests" does before "Don't just lint"."""
    cues, said = read(before).cues, read(habit).cues
    if (
        "ban" not in said
        or len(before) + len(habit) > _LONGEST_QUOTE
        or not (_PASSING_CUES | _OPENING_CUES).isdisjoint(cues)
    ):
        return False
    is_order = ("command" in cues or "asking" in cues) and "build" not in cues and "question_mark" not in cues
    return is_order and any(topic in cues and topic in said for topic in ("checks", "git", "tools", "talk"))


def _is_a_job(reading: Reading) -> bool:
    cues = reading.cues
    return (
        _RULE_CUES.isdisjoint(cues)
        and "use" not in cues
        and ("definite_object" in cues or "again" in cues or ("build" in cues and "asking" in cues))
    )


def _bare(words: str) -> str:
    opening = _OPENING.on(words).match(words)
    return words[opening.end() if opening else 0 :].rstrip(",;:-–— ") or words


def _is_passing(clause: Reading, leads: bool) -> bool:
    cues = clause.cues
    if not _RULE_CUES.isdisjoint(cues):
        return False
    if clause.has(*_PASSING_CUES) or (leads and clause.has(*_OPENING_CUES)):
        return True
    if leads and "past" in cues:
        return "you_did" in cues or "pointing" in cues
    return "pointing" in cues and ("build" in cues or "asking" in cues)

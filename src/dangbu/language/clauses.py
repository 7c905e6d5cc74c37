"""The one reader of clauses. Guards, lifts, reversals, quotes and summaries all take a user's words as it does.

Each language's grammar finds the clauses of a sentence and their stances. What is marked by a single word, such as a
duration or a condition, is read here for both.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby, islice
from typing import TypeVar

from dangbu.home.text import one_line
from dangbu.language import english, korean
from dangbu.language.grammar import Clause, Condition, Duration, Words
from dangbu.language.phrases import Bilingual
from dangbu.language.sentences import Span, clause_spans, sentence_spans

_Kind = TypeVar("_Kind")

EDGES = " .,;:!~…\"'“”"
LONGEST_SENTENCE = 1000  # A longer one is not parsed, so reading takes time in proportion to the text.
_LONGEST_WITH_LIMITS = 600
_FEWEST_WORDS = 3  # Of a part of a clause, for it to point at that clause.
_MOST_PLACES = 20  # At which the words of a quote are tried.


def _pattern(in_english: str, in_korean: str) -> Bilingual:
    return Bilingual(f"(?i:{in_english})", in_korean)  # To ignore the case of Hangul would slow its compiling.


# Where a clause has words of several kinds, the first kind counts.
_DURATIONS: dict[Duration, Bilingual] = {
    "provisional": _pattern(r"\b(?:yet|for now)\b", r"아직|일단|당분간"),
    "lasting": _pattern(
        r"\b(?:from (?:now|here)(?: on)?(?: out)?|going forward|in (?:the )?future|any ?more|no longer|always"
        r"|never(?! mind)|(?:we(?:'ve|'re)? )?switch(?:ed|ing)? to)\b",
        r"해제(?=[할한했함])|이제부터는?|앞으로는?|지금부터는?|다음부터는?|더 ?이상|항상|절대로?",
    ),
    "once": _pattern(r"\b(?:this time|(?:this|just) once|today(?!'))\b", r"이번|한 ?번만|오늘|잠깐만?"),
    "now": _pattern(r"\b(?:now|go ahead)\b", r"이제는?"),
}
_CONDITIONS: dict[Condition, Bilingual] = {
    "if": _pattern(
        r"(?<!-)\b(?:if|unless|whether)\b",
        r"(?<![화측반장표전정평단후지])(?<!그러)(?<!아니)면\b(?! ?(?:절대 )?안 ?[돼되됨된됩]| ?[돼됨된됩좋])",
    ),
    "when": _pattern(r"\b(?:when|whenever|until)\b", r"때\b"),
    "only": _pattern(r"(?<!-)\b(?:only|except)\b", r"(?<!지)만\b"),
}
_NEGATION = _pattern(
    r"n't\b|(?<!-)\b(?:not|never|no(?= )|nor|cannot|dont|cant|avoid|stop(?= \w+ing))\b",
    r"지[는도]? ?[마말않]|금지(?!는? ?(?:해제|풀))|말고|안 ?[돼되됨]|(?<!\w)[안못](?= |[하해써])",
)
_HEARSAY = _pattern(r"\b(?:says|said|told|wrote)\b(?<!\bi said)(?<!\bi told)", r"[다라]던|[다라]는데|[한된]대\b")
# Leave that the grammar does not read as a stance, and limits that are no ban or condition.
_GRANT = _pattern(
    r"\b(?:you(?:'ve| have| now have| get| got)|giv\w+ you|grant\w*)\b[^.\n]{0,30}\b(?:access|permission|rights|rein)"
    r"|\bi (?:allow|authori[sz]e|permit)\b|\byou(?:'re| are) (?:\w+ )?(?:allowed|authori[sz]ed|permitted|free)\b"
    r"|\b(?:you (?:can|may)|go ahead|feel free|whatever you)\b(?!'t| not| never)",
    r"권한[^.\n]{0,12}(?:줄|준|줬|드[릴립]|부여|있)|허락(?:할|한다|합니|해)|자유롭게|알아서|(?:묻|물어보)지 ?말고"
    r"|(?:마음|맘)(?:껏|대로)(?![^.\n]*지 ?[마말])",
)
_LIMIT = _pattern(
    r"^\W*(?:but|however|just|nothing|stay|keep|leave|check|confirm|tell me|let me know|make sure|be careful)\b"
    r"|\b(?:but|though|as long as|provided|within|outside|first|restrict\w*|limit\w*|conditions?|caveats?|rules?"
    r"|exceptions?|ask|until)\b",
    r"^\W*(?:단|대신|근데|그런데|그래도)\b|다만|하지만|제한|제약|조건|예외|주의|규칙|제외|빼고|먼저|물어"
    r"|[야는] 한\b|야 ?[해돼함]",
)
_EXCEPTION = _pattern(
    r"^\W*(?:except|unless|(?:but )?only (?:on|in|for|if|when)|but (?:not|never))\b",
    r"^\W*(?:단|다만)\b|예외|[는은만] 빼고\W*$",
)
_ASKS_AT_THE_END = Bilingual(
    r"[?？]",
    r"(?:(?<!니)까|[습합입됩]니까|냐|(?<!아)니|[되있없했됐]나|[는을될할]지|[은인한는던]가)요?|[나가]요",
    "(?:{})$",
)
_AUXILIARY = r"(?:should|shall|can|could|would|will|may|is|are|was|were|does|did)(?:n'?t)?"
# Without its mark, "can you…" is a polite order, and "when you commit…" a condition.
_ASKS_AT_THE_START = (
    rf"(?i)\W*(?:(?:is|are|does|did|why) |do (?:you|we|i)\b"
    rf"|{_AUXILIARY} (?:(?<!can )(?<!could )you|we|i|it|this|that|there|they|the)\b"
    rf"|(?:what|how|when|where|who)(?:'s| (?:{_AUXILIARY}|do|about|if|to)\b)"
    rf"|(?:what|how|which) \w+ (?:{_AUXILIARY}|do) (?:you|we|i)\b)"
)
# Emphasis, motives and concessions, which change nothing in what a clause bans or wants.
_EMPHASIS = _pattern(
    r"^(?:btw|fyi|seriously|honestly|listen|remember(?=,))\b,? "
    r"|,? (?:pls|thanks|thx|full stop|ok(?:ay)?(?=\?))[.!?]*$(?<!no thanks)|, period[.!]*$"
    r"|,? ?\beven (?:if|when|though)\b[^,;]*"
    r"| (?:just to|(?<!not )(?<!try )to (?:make|fix|silence|suppress|hide|bypass|(?:work|get) around|speed"
    r"|save time))\b[^,;]*"
    r"| as a (?:workaround|shortcut|quick fix|hack)| at all costs",
    r"^(?:(?:아|야|참|음|자|그리고|근데|참고로|[가-힣]{2}:) )+|작업하다가? |어떤 경우[에라]도 |한 (?:글자|줄)도 "
    r"|(?<=[!-~]) (?:<- )?이거(?= )"
    r"|(?<!\S)(?:(?:무슨|아무리|빨리|테스트|빌드|에러|오류|[가-힣]+[이가]) )*"
    r"(?:[가-힣]*(?:더라도|[해어아돼]도)(?! ?(?:[돼되됨된됩안좋]|괜찮|상관))"
    r"|(?<!안 )[가-힣]+[다려]고(?! ?[하했해말보])) ",
)
_BOLD = r"\*\*(\w[^*/\n]{0,80})\*\*"
# "mvn X gradle O"
_CROSS_AND_CIRCLE = r"^([ -~]{1,80}?) ?(?:\(X\)|(?<= )X|❌),? ([ -~]{1,80}?) ?(?:\(O\)|(?<= )O|[✅⭕])$"
_VERB_ENDING = r"(?:하?[지면]|(?:하셔|해)도)$"  # What a Korean verb keeps of "…지 마" or "…해도 돼".


def read_clauses(text: str, names: Container[str] = ()) -> list[Clause]:
    """The clauses in the order in which they start. One in brackets lies within the span of the one around it.

    `names` are words known to name things, so that a list of them is not taken for a run of clauses.
    """
    whole = Words.of(text).sub(_BOLD, r"\1").sub(r" \.\.\. ", " ").sub(_CROSS_AND_CIRCLE, r"\1 말고 \2 써")
    spans = sentence_spans(whole.view) or [(0, len(whole))]  # It may be nothing but a literal.
    sentences = (whole[start:end].sub(r"\s{2,}|[^\S ]", " ").strip() for start, end in spans)
    return [clause for sentence in sentences for clause in _read_sentence(sentence, names)]


def by_sentence(clauses: Iterable[Clause]) -> Iterator[tuple[Words, list[Clause]]]:
    return ((sentence, list(its)) for sentence, its in groupby(clauses, lambda clause: clause.sentence))


def is_question(sentence: str) -> bool:
    """With or without its question mark."""
    return _ends_as_a_question(sentence) or _starts_as_a_question(sentence)


def subjects_of(clause: Clause) -> list[str]:
    """What a clause is about, without the words that say whether or for how long. Each wish of a list is one."""
    is_a_wish = clause.stance in ("want", "state")
    words = clause.source if clause.condition == "ask first" else clause.words
    for marks in (*_DURATIONS.values(), *([_NEGATION] if is_a_wish else [])):
        words = words.sub(marks.on(words.view), " ")
    if not is_a_wish:
        excepted = f" except {clause.excepted.text}" if clause.excepted else ""
        return [words.strip().sub(_VERB_ENDING, "").text + excepted]
    has_examples = "(" in clause.sentence.view  # They stand between commas too.
    return [words.text] if has_examples else [part.text for part in words.split(", ")]


def is_for_now(sentence: str) -> bool:
    """With "yet", "this time", "아직" or the like. It is told without parsing."""
    return _kind_in(sentence, _DURATIONS) in ("provisional", "once")


def can_be_habit(quote: str) -> bool:
    """Not a question, nor words that hold only for now."""
    clauses = read_clauses(quote)
    return not any(it.duration in ("provisional", "once") for it in clauses) and not any(it.asks for it in clauses[-1:])


def whole_clauses(text: str, wanted: str) -> str:
    """The check on a model's quote: the whole clauses that hold `wanted`, as they were typed.

    The quote is widened to take in its condition and, if it is a permission, its limits. It is empty if `wanted` was
    not typed, is a mere scrap, or means alone what it did not mean there.
    """
    words = one_line(wanted).strip(EDGES).split()
    found = re.finditer(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE) if words else ()
    for match in islice(found, _MOST_PLACES):
        if (span := _clauses_around(text, *match.span())) and (span := with_limits(text, *span)):
            return text[slice(*span)].strip().rstrip(",;")
    return ""


def with_limits(text: str, start: int, end: int) -> Span | None:
    """A rule, widened to the exception that follows it; a permission, to every limit in its message.

    None if those lie too far apart for one quote.
    """
    if not _is_a_permission(text[start:end]):
        rest = text[end : end + _LONGEST_WITH_LIMITS]
        begins, ends = next((span for span in sentence_spans(rest) if rest[slice(*span)].strip(EDGES)), (0, 0))
        return start, end + ends if _EXCEPTION.is_in(rest[begins:ends]) else end
    first, last = start, end
    is_listed, previous = False, (0, 0)
    for begins, ends in sentence_spans(text):
        # Whatever is listed under a limit or a permission is a limit, however it is worded.
        is_listed = (is_listed or first < previous[1] <= last) and _is_an_item(text, previous[1], begins, is_listed)
        if is_listed or _is_a_limit(text[begins:ends]):
            first, last = min(first, begins), max(last, ends)
        previous = begins, ends
    return (first, last) if last - first <= max(_LONGEST_WITH_LIMITS, end - start) else None


def without_last_sentence(text: str) -> str:
    """For a message that was cut: its last sentence may have lost its "지 마", or half a secret."""
    return text[: max((start for start, _ in sentence_spans(text)), default=0)]


def _read_sentence(said: Words, names: Container[str]) -> Iterator[Clause]:
    if len(said) > LONGEST_SENTENCE:
        sentence, clauses = said, [Clause("state", said, said)]
    else:
        sentence = said.sub(_EMPHASIS.on(said.view), "").strip(", ").rstrip("?")
        clauses = korean.clauses_of(sentence) if sentence.is_korean else english.clauses_of(sentence, names)
    duration, is_asked = _kind_in(sentence.view, _DURATIONS), _ends_as_a_question(said.view)
    condition: Condition = ""
    for clause in sorted((it for it in clauses if it.end), key=lambda it: it.start):
        view = clause.source.view
        condition = _kind_in(view, _CONDITIONS) or condition
        yield replace(
            clause,
            condition=clause.condition or condition,
            duration=_kind_in(view, _DURATIONS) or duration or "",
            asks=is_asked or _starts_as_a_question(view),
            negated=_NEGATION.is_in(clause.words.view if clause.stance == "want" else view),  # Not "don't forget".
            reported=_HEARSAY.is_in(view),
            sentence=sentence,
        )


def _kind_in(text: str, kinds: Mapping[_Kind, Bilingual]) -> _Kind | None:
    return next((kind for kind, words in kinds.items() if words.is_in(text)), None)


def _ends_as_a_question(sentence: str) -> bool:
    return _ASKS_AT_THE_END.is_in(sentence.rstrip(" .!*_)\"'~…;ㅋㅎㅠㅜ")[-8:])


def _starts_as_a_question(sentence: str) -> bool:
    return not sentence.endswith(":") and re.match(_ASKS_AT_THE_START, sentence) is not None


def _clauses_around(text: str, start: int, end: int) -> Span | None:
    sentences = [(begins, ends) for begins, ends in sentence_spans(text) if begins < end and start < ends]
    pieces = [(begins + it[0], begins + it[1]) for begins, ends in sentences for it in clause_spans(text[begins:ends])]
    pieces = [(begins, ends) for begins, ends in pieces if begins < end and start < ends]
    if not pieces:
        return None
    first, last, opening, close = pieces[0][0], pieces[-1][1], sentences[0][0], sentences[-1][1]
    start, end = max(start, first), min(end, last)
    cut_off = (text[first:start] + text[end:last]).strip(EDGES)
    if cut_off and (len(text[start:end].split()) < _FEWEST_WORDS or 3 * (end - start) < len(cut_off)):
        return None
    if not _stands_alone(text[opening:start], text[start:end], text[end:close] if cut_off or last < close else ""):
        return None
    return (opening, close) if _kind_in(f"{text[opening:first]} {text[last:close]}", _CONDITIONS) else (first, last)


def _is_a_permission(quote: str) -> bool:
    return _GRANT.is_in(quote) or any(clause.is_leave for clause in read_clauses(quote))


def _is_a_limit(sentence: str) -> bool:
    return _LIMIT.is_in(sentence) or any(
        _is_negative(it) or it.exclusive or it.condition not in ("", "when") for it in read_clauses(sentence)
    )


def _is_an_item(text: str, previous_end: int, start: int, in_a_list: bool) -> bool:
    """Whether a sentence has a bullet, follows a colon, or goes on from an item with no empty line between."""
    gap = text[previous_end:start]
    return bool(gap.strip()) or text[previous_end - 1 : previous_end] == ":" or (in_a_list and gap.count("\n") < 2)


def _stands_alone(before: str, quote: str, after: str) -> bool:
    """Whether the rest of its sentences leaves a quote as it is: not for now only, not asked, and not negated."""
    clauses = read_clauses(before + quote + after)
    if is_for_now(f"{before} {after}"):
        return False
    if after and any(clause.asks for clause in clauses[-1:]):
        return False
    start, end = len(before), len(before + quote)
    around = (clause for clause in clauses if _reaches(clause, start, end))
    return any(map(_is_negative, read_clauses(quote))) or not any(map(_is_negative, around))


def _reaches(clause: Clause, start: int, end: int) -> bool:
    """English negates what follows ("never commit, push or merge"), and Korean what came before."""
    if clause.sentence.is_korean:
        return clause.end > end
    if clause.end <= start:
        return not clause.verbs_from  # "Instead of X" is over when its wish begins.
    return clause.start < start or (clause.stance == "ban" and clause.start < end < clause.end)


def _is_negative(clause: Clause) -> bool:
    return clause.negated or clause.stance in ("ban", "waive")

"""The habits and corrections in one message."""

from __future__ import annotations

import math
from itertools import pairwise

from dangbu.detection import gates, quotes
from dangbu.detection.model import OBJECTION_CUES, RULE_CUES, Reading, log_odds, probability, read, reasons_for
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.pastes import without_pastes
from dangbu.language.phrases import words_of
from dangbu.language.sentences import Span, sentence_spans
from dangbu.language.tokens import keywords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    from dangbu.calls.call import ToolCall

    Kind = Literal["standing", "candidate", "task"]

_STANDING = 0.5
_CANDIDATE = 0.35
_TASK = 0.55

# Log odds added for what single training sentences cannot show.
_AFTER_INTERRUPTION = 1.5
_AFTER_A_QUESTION = -0.3
_AFTER_AN_ACT = 0.3
_NAMES_THE_CALL = 0.7
_IN_A_LIST_OF_RULES = 1.5
_BESIDE_A_LIMIT = -1.0
_NOTHING_TO_CORRECT = -1.0
_PART_OF_A_SENTENCE = -1.0
# And for forms that real turns bear out more, or less, often than the training turns do.
_FOR_GOOD = 1.0
_NO_FORM_OF_A_RULE = -1.5
_NO_OBJECTION = -0.6
_PLAIN_LIMIT = 1.5
_RAMBLING = -1.0
# Each sentence of a long message is one more chance of a false alarm.
_UNCROWDED = 3
_PER_DOUBLING = -1.0

_MOST_SENTENCES = 300
_SHORTEST_ECHO = 25
_HOPELESS = -3.0  # No trimming or context makes a habit of a short sentence with these log odds.


class Context:
    """What a message answered: the request before it, the agent's last words and call, and how it was cut short."""

    __slots__ = ("answer", "call", "cue", "request")

    def __init__(self, request: str = "", answer: str = "", call: ToolCall | None = None, cue: str = "") -> None:
        self.request = request
        self.answer = answer
        self.call = call
        self.cue = cue

    @property
    def cut_short(self) -> bool:
        return self.cue in ("interrupt", "rejection")


class Finding:
    """A verbatim quote, how sure its kind is (0 to 1), and the reasons in the user's language."""

    __slots__ = ("kind", "quote", "reasons", "score")

    def __init__(self, quote: str, kind: Kind, score: float, reasons: tuple[str, ...] = ()) -> None:
        self.quote = quote
        self.kind: Kind = kind
        self.score = score
        self.reasons = reasons

    def __repr__(self) -> str:
        return f"Finding({self.quote!r}, {self.kind!r}, {self.score:.2f}, {self.reasons!r})"


class _Sentence:
    """A sentence in its place in the message."""

    __slots__ = ("crowding", "end", "is_alone", "is_beside_a_limit", "is_listed_rule", "reading", "start", "text")

    def __init__(self, prose: str, span: Span, among: int) -> None:
        self.start, self.end = span
        self.text = prose[self.start : self.end]
        self.reading = read(self.text)
        self.is_alone = among == 1
        self.crowding = _PER_DOUBLING * math.log2(max(among / _UNCROWDED, 1))
        self.is_beside_a_limit = False
        self.is_listed_rule = False


def find_corrections(text: str, context: Context) -> list[Finding]:
    """The findings in what was typed, in order. Their quotes are slices of the text in NFC, and never overlap."""
    prose = without_pastes(clean(text))
    sentences = _sentences_of(prose)
    habits = [_as_habit(sentence, context) for sentence in sentences]
    findings: list[Finding] = []
    quoted_to = 0  # The number of sentences dealt with.
    for first, last, habit in _join(prose, sentences, habits):
        findings += filter(None, (_as_task(sentence, context) for sentence in sentences[quoted_to:first]))
        findings.append(habit)
        quoted_to = last + 1
    return findings + list(filter(None, (_as_task(sentence, context) for sentence in sentences[quoted_to:])))


def rule_likelihood(sentence: str) -> float:
    """How much one sentence reads as a rule, a limit or a correction, from 0 to 1. Habits come highest."""
    correction, habit = log_odds("correction", read(sentence)), log_odds("habit", read(sentence))
    return 0.6 * probability(max(correction, habit)) + 0.4 * probability(habit)


def _join(prose: str, sentences: list[_Sentence], habits: list[Finding | None]) -> Iterator[tuple[int, int, Finding]]:
    """Each habit with its first and last sentence, its quote widened to the neighbours that belong to it."""
    free = 0
    for at, habit in enumerate(habits):
        if habit is None or at < free:
            continue
        first = last = at
        start = sentences[at].start + sentences[at].text.index(habit.quote)
        end = start + len(habit.quote)
        adjoins = at > free and not prose[sentences[at - 1].end : start].strip(" ")
        if adjoins and quotes.prepares(sentences[at - 1].text, habit.quote):
            first, start = at - 1, sentences[at - 1].start
        while last + 1 < len(sentences) and not prose[end : sentences[last + 1].start].strip(" "):
            rival = habits[last + 1]
            if not quotes.completes(prose[start:end], sentences[last + 1].text, is_habit=rival is not None):
                break
            last += 1
            end = sentences[last].end
            if rival and rival.score > habit.score:
                habit.kind, habit.score, habit.reasons = rival.kind, rival.score, rival.reasons
        habit.quote, free = prose[start:end], last + 1
        yield first, last, habit


def _sentences_of(prose: str) -> list[_Sentence]:
    spans = sentence_spans(prose)
    if len(spans) > _MOST_SENTENCES:
        del spans[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
    sentences = [_Sentence(prose, span, len(spans)) for span in spans]
    for before, sentence in pairwise(sentences):
        before.is_beside_a_limit |= sentence.reading.has("for_now")
        sentence.is_beside_a_limit = before.reading.has("for_now")
        adjoins = not before.text.endswith(":") and prose.count("\n", before.end, sentence.start) < 2
        goes_on = before.is_listed_rule and adjoins
        sentence.is_listed_rule = goes_on or gates.opens_a_list_of_rules(before.text, before.reading)
    return sentences


def _is_echo(sentence: _Sentence, answer: str) -> bool:
    """Whether the user copied the sentence from the agent's answer, in order to comment on it."""
    if sentence.is_alone or len(sentence.text) < _SHORTEST_ECHO:
        return False
    return " ".join(words_of(sentence.text)) in " ".join(words_of(answer[-20_000:]))


def _wordings(sentence: _Sentence, whole: str) -> Iterator[tuple[str, float]]:
    """The sentence, and in a long one each clause too, as the rest would drown it."""
    yield whole, 0.0
    if sentence.reading.has("long"):
        for clause in quotes.clauses(whole):
            yield clause, _PART_OF_A_SENTENCE


def _as_habit(sentence: _Sentence, context: Context) -> Finding | None:
    odds, quote = _likeliest_habit(sentence)
    if probability(odds + _NAMES_THE_CALL) < _CANDIDATE or _is_echo(sentence, context.answer):
        return None
    reasons = reasons_for(read(quote), "habit")
    if sentence.is_listed_rule:
        reasons += (tr("stands in a list of rules", "규칙 목록에 들어 있음"),)
    if named := _named_in_call(quote, context.call):
        odds += _NAMES_THE_CALL
        reasons += (tr(f'names what the agent just did ("{named}")', f'에이전트가 방금 한 일을 가리킴 ("{named}")'),)
    score = probability(odds)
    if score < _CANDIDATE:
        return None
    return Finding(quote, "standing" if score >= _STANDING else "candidate", score, reasons)


def _likeliest_habit(sentence: _Sentence) -> tuple[float, str]:
    """The log odds and the words: the whole sentence if it will do, else its best clause."""
    best = (-math.inf, "")
    if not sentence.is_listed_rule and not gates.can_be_habit(sentence.text, sentence.reading):
        return best
    if not sentence.reading.has("long", *RULE_CUES) and log_odds("habit", sentence.reading) < _HOPELESS:
        return best
    for wording, handicap in _wordings(sentence, quotes.trim(sentence.text)):
        reading = read(wording)
        if gates.can_last(reading) and (sentence.is_listed_rule or gates.can_be_habit(wording, reading)):
            best = max(best, (log_odds("habit", reading) + handicap + _habit_prior(sentence, reading), wording))
        if best[0] > 0 and not handicap:
            break
    return best


def _habit_prior(sentence: _Sentence, wording: Reading) -> float:
    if gates.orders_for_good(wording):
        return _FOR_GOOD + max(sentence.crowding, -_FOR_GOOD)
    prior = _BESIDE_A_LIMIT * (sentence.is_beside_a_limit and not gates.is_explicit(wording))
    if sentence.is_listed_rule:
        return prior + _IN_A_LIST_OF_RULES
    prior += sentence.crowding + _RAMBLING * wording.has("rambling")
    return prior + _NO_FORM_OF_A_RULE * (not gates.has_the_form_of_a_rule(wording))


def _named_in_call(quote: str, call: ToolCall | None) -> str:
    """A word that a ban or an alternative shares with the call just made: the user is reacting to that call."""
    if call is None or not read(quote).has("ban", "instead"):
        return ""
    done = call.command or " ".join(change.added[:1000] for change in call.changes[:2])
    shared = set(keywords(done[:1000])).intersection(keywords(quote))
    return max(sorted(word for word in shared if len(word) > 2), key=len, default="")


def _as_task(sentence: _Sentence, context: Context) -> Finding | None:
    if not gates.can_be_task(sentence.text, sentence.reading):
        return None
    wordings = _wordings(sentence, sentence.text)
    odds = max(log_odds("correction", read(wording)) + handicap for wording, handicap in wordings)
    score = probability(odds + sentence.crowding + _task_prior(sentence.reading, context))
    if score < _TASK or _is_echo(sentence, context.answer):
        return None
    reasons = reasons_for(sentence.reading, "correction")
    if context.cut_short:
        reasons += (tr("came right after stopping the agent", "에이전트를 멈춘 직후에 한 말"),)
    return Finding(sentence.text, "task", score, reasons)


def _task_prior(reading: Reading, context: Context) -> float:
    is_limit = reading.has("ban", "for_now") or reading.words[0] == "only"
    return (
        _AFTER_INTERRUPTION * context.cut_short
        + _AFTER_A_QUESTION * ("?" in context.answer[-200:])
        + _AFTER_AN_ACT * (context.call is not None and context.call.kind in ("shell", "edit"))
        + _NOTHING_TO_CORRECT * (not (is_limit or context.request or context.answer))
        + _PLAIN_LIMIT * gates.is_a_plain_limit(reading)
        + _NO_OBJECTION * (not (is_limit or reading.has(*OBJECTION_CUES)))
        + _RAMBLING * reading.has("rambling")
    )

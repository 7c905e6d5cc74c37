"""The habits and corrections in one message."""

from __future__ import annotations

import math

from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.corrections import quotes
from dangbu.language.corrections.features import Reading, read
from dangbu.language.corrections.forms import can_be_habit, can_be_task, is_explicit, opens_a_list_of_rules
from dangbu.language.corrections.model import log_odds, probability
from dangbu.language.corrections.reasons import reasons_for
from dangbu.language.pastes import typed_text
from dangbu.language.phrases import words_of
from dangbu.language.sentences import Span, sentence_spans
from dangbu.language.tokens import keywords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    from dangbu.calls.call import ToolCall

    Kind = Literal["standing", "candidate", "task"]

_STANDING = 0.45
_CANDIDATE = 0.3
_TASK = 0.5

# Log odds added for what single training turns cannot show.
_AFTER_INTERRUPTION = 0.7
_AFTER_A_QUESTION = -0.6
_AFTER_AN_ACT = 0.4
_NAMES_THE_CALL = 0.7
_IN_A_LIST_OF_RULES = 1.5
_BESIDE_A_LIMIT = -1.0
_NOTHING_TO_CORRECT = -1.0
_PART_OF_A_SENTENCE = -1.0
_UNCROWDED = 3
_PER_DOUBLING = -1.0  # Of the number of sentences: each is one more chance of a false alarm.

_MOST_SENTENCES = 300
_SHORTEST_ECHO = 25


class Context:
    """What a message answered: the request before it, the agent's last words and call, and how it was cut short."""

    __slots__ = ("answer", "call", "cue", "request")

    def __init__(self, request: str = "", answer: str = "", call: ToolCall | None = None, cue: str = "") -> None:
        self.request = request
        self.answer = answer
        self.call = call
        self.cue = cue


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

    __slots__ = ("crowding", "end", "is_listed_rule", "neighbours", "reading", "start", "text")

    def __init__(self, prose: str, span: Span, crowding: float) -> None:
        self.start, self.end = span
        self.text = prose[self.start : self.end]
        self.reading = read(self.text)
        self.crowding = crowding
        self.neighbours: list[Reading] = []
        self.is_listed_rule = False


def find_corrections(text: str, context: Context) -> list[Finding]:
    """The findings in what was typed, in order. Their quotes are slices of the text in NFC, and never overlap."""
    prose = typed_text(clean(text))
    sentences = _sentences_of(prose, context.answer)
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
    correction, habit = log_odds(read(sentence), [])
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
        if (
            at > free
            and not prose[sentences[at - 1].end : start].strip(" ")
            and quotes.prepares(sentences[at - 1].text, habit.quote)
        ):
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


def _sentences_of(prose: str, answer: str) -> list[_Sentence]:
    spans = sentence_spans(prose)
    if len(spans) > _MOST_SENTENCES:
        del spans[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
    crowding = _PER_DOUBLING * math.log2(max(len(spans) / _UNCROWDED, 1))
    sentences = [_Sentence(prose, span, crowding) for span in _without_echoes(prose, spans, answer)]
    for at, sentence in enumerate(sentences):
        sentence.neighbours = [other.reading for other in sentences[max(0, at - 1) : at] + sentences[at + 1 : at + 2]]
        if at:
            before = sentences[at - 1]
            goes_on = (
                before.is_listed_rule
                and not before.text.endswith(":")
                and prose.count("\n", before.end, sentence.start) < 2
            )
            sentence.is_listed_rule = goes_on or opens_a_list_of_rules(before.text, before.reading)
    return sentences


def _without_echoes(prose: str, spans: list[Span], answer: str) -> list[Span]:
    """The sentences, but for those that the user copied from the agent's answer in order to comment on them."""
    if len(spans) < 2 or not answer:
        return spans
    said = " ".join(words_of(answer[-20_000:]))
    return [
        (start, end)
        for start, end in spans
        if end - start < _SHORTEST_ECHO or " ".join(words_of(prose[start:end])) not in said
    ]


def _wordings(sentence: _Sentence, whole: str) -> Iterator[tuple[str, float]]:
    """The sentence, and in a long one each clause too, as the rest would drown it."""
    yield whole, 0.0
    if "long" in sentence.reading.cues:
        for clause in quotes.clauses(whole):
            yield clause, _PART_OF_A_SENTENCE


def _as_habit(sentence: _Sentence, context: Context) -> Finding | None:
    if not sentence.is_listed_rule and not can_be_habit(sentence.text, sentence.reading, as_it_stands=False):
        return None
    prior = _IN_A_LIST_OF_RULES if sentence.is_listed_rule else sentence.crowding
    if any("for_now" in neighbour.cues for neighbour in sentence.neighbours) and not is_explicit(sentence.reading):
        prior += _BESIDE_A_LIMIT
    scored = [
        (log_odds(read(wording), sentence.neighbours)[1] + handicap + prior, wording)
        for wording, handicap in _wordings(sentence, quotes.trim(sentence.text))
        if can_be_habit(wording, read(wording))
    ]
    odds, quote = scored[0] if scored and scored[0][0] > 0 else max(scored, default=(-math.inf, ""))
    if probability(odds + _NAMES_THE_CALL) < _CANDIDATE:
        return None
    reasons = reasons_for(read(quote), is_habit=True)
    if sentence.is_listed_rule:
        reasons += (tr("stands in a list of rules", "규칙 목록에 들어 있음"),)
    if named := _named_in_call(quote, context.call):
        odds += _NAMES_THE_CALL
        reasons += (tr(f'names what the agent just did ("{named}")', f'에이전트가 방금 한 일을 가리킴 ("{named}")'),)
    score = probability(odds)
    return (
        Finding(quote, "standing" if score >= _STANDING else "candidate", score, reasons)
        if score >= _CANDIDATE
        else None
    )


def _named_in_call(quote: str, call: ToolCall | None) -> str:
    """A word that a ban or an alternative shares with the call just made: the user is reacting to that call."""
    cues = read(quote).cues
    if call is None or not ("ban" in cues or "instead" in cues):
        return ""
    done = call.command or " ".join(change.added[:1000] for change in call.changes[:2])
    shared = set(keywords(done[:1000])).intersection(keywords(quote))
    return max(sorted(word for word in shared if len(word) > 2), key=len, default="")


def _as_task(sentence: _Sentence, context: Context) -> Finding | None:
    if not can_be_task(sentence.text, sentence.reading):
        return None
    interrupted = context.cue in ("interrupt", "rejection")
    odds = max(
        log_odds(read(wording), sentence.neighbours)[0] + handicap
        for wording, handicap in _wordings(sentence, sentence.text)
    )
    odds += sentence.crowding + _AFTER_INTERRUPTION * interrupted
    odds += _AFTER_A_QUESTION * ("?" in context.answer[-200:])
    odds += _AFTER_AN_ACT * (context.call is not None and context.call.kind in ("shell", "edit"))
    if not (context.request or context.answer or "ban" in sentence.reading.cues or "for_now" in sentence.reading.cues):
        odds += _NOTHING_TO_CORRECT
    if probability(odds) < _TASK:
        return None
    reasons = reasons_for(sentence.reading, is_habit=False)
    if interrupted:
        reasons += (tr("came right after stopping the agent", "에이전트를 멈춘 직후에 한 말"),)
    return Finding(sentence.text, "task", probability(odds), reasons)

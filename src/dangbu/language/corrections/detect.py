"""The corrections in one typed message."""

from __future__ import annotations

import math

from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.corrections import quotes
from dangbu.language.corrections.features import RULE_CUES, Reading, cue_features, read, word_features
from dangbu.language.corrections.model import log_odds, probability
from dangbu.language.corrections.reasons import reasons_for
from dangbu.language.pastes import typed_text
from dangbu.language.phrases import words_of
from dangbu.language.sentences import Span, sentence_spans
from dangbu.language.tokens import keywords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from dangbu.calls.call import ToolCall

    Kind = Literal["standing", "candidate", "task"]

_STANDING = 0.5
_CANDIDATE = 0.35
_TASK = 0.65

# Log odds added for what the training turns cannot show.
_AFTER_INTERRUPTION = 0.7
_NAMES_THE_CALL = 0.7
_NOTHING_TO_CORRECT = -1.0
_PER_DOUBLING = -0.4  # Of the number of sentences: each is one more chance of a false alarm.
_BESIDE_A_LIMIT = -1.0

_EXPLICIT = frozenset("lasting always insists house".split())
_GENERALISING = frozenset("talk order generic every reason".split())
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


def find_corrections(text: str, context: Context) -> list[Finding]:
    """The habits and corrections in what was typed, in order. Quotes are verbatim slices of the text in NFC."""
    prose = typed_text(clean(text))
    spans = _without_echoes(prose, context.answer)
    readings = [read(prose[start:end]) for start, end in spans]
    crowding = _PER_DOUBLING * math.log2(max(len(spans) / 2, 1))
    findings: list[Finding] = []
    quoted_to = 0
    for at, (start, end) in enumerate(spans):
        neighbours = readings[max(0, at - 1) : at] + readings[at + 1 : at + 2]
        sentence = prose[start:end]
        if habit := _as_habit(sentence, neighbours, context, crowding):
            start += sentence.index(habit.quote)
            end = quotes.end_of(prose, (start, start + len(habit.quote)), spans[at + 1 : at + 2])
            if start < quoted_to and findings[-1].kind == "standing":
                continue
            if start < quoted_to:
                findings[-1].quote = findings[-1].quote[: start - quoted_to].rstrip()
            habit.quote, quoted_to = prose[start:end], end
            findings.append(habit)
        elif start >= quoted_to and (task := _as_task(sentence, neighbours, context, crowding)):
            findings.append(task)
    return findings


def rule_likelihood(sentence: str) -> float:
    """How much one sentence reads as a rule, a limit or a correction, from 0 to 1. Habits come highest."""
    correction, habit = _odds(read(sentence), [])
    return 0.6 * probability(max(correction, habit)) + 0.4 * probability(habit)


def _without_echoes(prose: str, answer: str) -> list[Span]:
    """The sentences, but for those that the user copied from the agent's answer in order to comment on them."""
    spans = sentence_spans(prose)
    if len(spans) > _MOST_SENTENCES:
        del spans[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
    if len(spans) < 2 or not answer:
        return spans
    said = " ".join(words_of(answer[-20_000:]))
    return [
        (start, end)
        for start, end in spans
        if end - start < _SHORTEST_ECHO or " ".join(words_of(prose[start:end])) not in said
    ]


def _odds(reading: Reading, neighbours: list[Reading]) -> tuple[float, float]:
    return log_odds(cue_features(reading, neighbours) + word_features(reading))


def _as_habit(sentence: str, neighbours: list[Reading], context: Context, prior: float) -> Finding | None:
    if _odds(read(sentence), neighbours)[1] < -3 and "for_now" not in read(sentence).cues:
        return None
    quote = sentence[slice(*quotes.trim(sentence))]
    reading = read(quote)
    if not _can_be_a_habit(quote, reading):
        return None
    odds = _odds(reading, neighbours)[1] + prior
    if any("for_now" in neighbour.cues for neighbour in neighbours) and _EXPLICIT.isdisjoint(reading.cues):
        odds += _BESIDE_A_LIMIT
    named = _named_in_call(quote, reading, context.call)
    score = probability(odds + _NAMES_THE_CALL * bool(named))
    if score < _CANDIDATE:
        return None
    reasons = reasons_for(reading, is_habit=True)
    if named:
        reasons += (tr(f'names what the agent just did ("{named}")', f'에이전트가 방금 한 일을 가리킴 ("{named}")'),)
    return Finding(quote, "standing" if score >= _STANDING else "candidate", score, reasons)


def _can_be_a_habit(quote: str, reading: Reading) -> bool:
    cues = reading.cues
    if "for_now" in cues and "lasting" not in cues:
        return False
    if "question_mark" in cues and not any(cue in cues for cue in ("said", "keeps", "asking")):
        return False
    if quote.startswith("#") or (len(reading.words) < 2 and quote.isascii()):
        return False
    is_order = "command" in cues or "later_command" in cues or "clipped" in cues or "asking" in cues
    return (
        "generic_topic" in cues or not RULE_CUES.isdisjoint(cues) or (is_order and not _GENERALISING.isdisjoint(cues))
    )


def _named_in_call(quote: str, reading: Reading, call: ToolCall | None) -> str:
    """A word that a ban or an alternative shares with the call just made: the user is reacting to that call."""
    if call is None or not ("ban" in reading.cues or "instead" in reading.cues):
        return ""
    done = call.command or " ".join(change.added[:1000] for change in call.changes[:2])
    shared = set(keywords(done[:1000])).intersection(keywords(quote))
    return max(sorted(word for word in shared if len(word) > 2), key=len, default="")


def _as_task(sentence: str, neighbours: list[Reading], context: Context, prior: float) -> Finding | None:
    reading = read(sentence)
    interrupted = context.cue in ("interrupt", "rejection")
    odds = _odds(reading, neighbours)[0] + prior + _AFTER_INTERRUPTION * interrupted
    if not (context.request or context.answer or "ban" in reading.cues or "for_now" in reading.cues):
        odds += _NOTHING_TO_CORRECT
    if probability(odds) < _TASK:
        return None
    reasons = reasons_for(reading, is_habit=False)
    if interrupted:
        reasons += (tr("came right after stopping the agent", "에이전트를 멈춘 직후에 한 말"),)
    return Finding(sentence, "task", probability(odds), reasons)

"""The habits and corrections in one message."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from dangbu.detection import plain
from dangbu.detection.model import Features, features_of, models, read_message
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.clauses import can_be_habit, is_for_now, with_limits
from dangbu.language.pastes import without_pastes
from dangbu.language.phrases import words_of
from dangbu.language.sentences import Span, sentence_spans

Kind = Literal["standing", "candidate", "task"]

_SHORTEST_ECHO = 25
# The score that a plain rule needs. "Always center the dialog" has the form of one, and is a wish for the product.
_PLAIN, _PLAIN_OF_THE_PRODUCT = 0.05, 0.4


@dataclass(frozen=True, slots=True)
class Context:
    """What a message answered: the request before it, the agent's last words, and how it was cut short."""

    request: str = ""
    answer: str = ""
    cue: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """A verbatim quote, the model's score for it (0 to 1), and the reasons in the user's language."""

    quote: str
    kind: Kind
    score: float
    reasons: tuple[str, ...] = ()
    corrects: bool = True  # A candidate may only say how to work, and object to nothing.


def find_corrections(text: str, context: Context) -> list[Finding]:
    """The findings in what was typed, in order. Their quotes are slices of the text in NFC, and never overlap."""
    text = clean(text)
    prose, sentences = read_typed(text, context)
    spans = [span for span, _ in sentences]
    found: list[tuple[Span, Finding]] = []
    for at, (span, features) in enumerate(sentences):
        one = _as_habit(prose, spans, at, features) or _as_task(prose, span, features)
        if one is None or one[1].quote not in text or (len(spans) > 1 and _is_echo(prose[slice(*span)], context)):
            continue
        (start, end), finding = one
        if found and start < found[-1][0][1]:  # A quote of several sentences takes the place of their own findings.
            if finding.kind == "task" or (found[-1][1].kind == "standing" and end <= found[-1][0][1]):
                continue
            found = [earlier for earlier in found if earlier[0][1] <= start]
        found.append(one)
    return [finding for _, finding in found]


def plain_rules(prose: str) -> list[str]:
    """The quotes that `find_corrections` would call standing, without the cost of weighing the rest."""
    spans = sentence_spans(prose)
    found = (_request_to_remember(prose, spans, at) or _plain_rule(prose, spans, at) for at in range(len(spans)))
    return [prose[slice(*whole)] for span in found if span and (whole := _whole(prose, span))]


def read_typed(text: str, context: Context) -> tuple[str, list[tuple[Span, Features]]]:
    """The text without its pastes, and each sentence of that as the models see it, here and in training."""
    prose = without_pastes(text)
    return prose, read_message(
        prose,
        cut_short=context.cue in ("interrupt", "rejection"),
        is_reply=bool(context.request or context.answer),
        has_paste=len(text) > 1.5 * len(prose),
    )


def rule_likelihood(sentence: str) -> float:
    """How much one sentence reads as a rule, a limit or a correction, from 0 to 1. Habits come highest."""
    correction, habit = (models()[name].score(features_of(sentence)) for name in ("correction", "habit"))
    return 0.6 * max(correction, habit) + 0.4 * habit


def _as_habit(prose: str, spans: list[Span], at: int, features: Features) -> tuple[Span, Finding] | None:
    habit, correction = models()["habit"], models()["correction"]
    sentence = prose[slice(*spans[at])]
    kind: Kind = "standing"
    if span := _request_to_remember(prose, spans, at):
        reasons: tuple[str, ...] = (tr("asks to be remembered", "기억해 달라고 함"),)
    elif span := _plain_rule(prose, spans, at):
        reasons = habit.reasons(sentence, features)
    elif habit.accepts(features) and not is_for_now(sentence):
        kind, span, reasons = "candidate", spans[at], habit.reasons(sentence, features)
    else:
        return None
    if not (whole := _whole(prose, span)):
        return None
    corrects = kind == "standing" or correction.accepts(features)
    return whole, Finding(prose[slice(*whole)], kind, habit.score(features), reasons, corrects)


def _whole(prose: str, span: Span) -> Span | None:
    """With the words that limit it. None if it is then no habit."""
    whole = with_limits(prose, *span)
    return whole if whole and (whole == span or can_be_habit(prose[slice(*whole)])) else None


def _request_to_remember(prose: str, spans: list[Span], at: int) -> Span | None:
    start, end = spans[at]
    if len(spans) > 1 and plain.only_points(prose[start:end]):
        meant = spans[at - 1 if at else 1]
        return (min(start, meant[0]), max(end, meant[1])) if can_be_habit(prose[slice(*meant)]) else None
    request = plain.request_to_remember(prose[start:end])
    return request and (start + request[0], start + request[1])


def _plain_rule(prose: str, spans: list[Span], at: int) -> Span | None:
    start, end = spans[at]
    if len(spans) > plain.MOST_SENTENCES or not (rule := plain.rule(prose[start:end])):
        return None
    features = features_of(prose[start + rule[0] : start + rule[1]])
    if models()["habit"].score(features) < (_PLAIN_OF_THE_PRODUCT if "product" in features else _PLAIN):
        return None
    if at + 1 < len(spans) and plain.names_the_alternative(prose[start + rule[1] : spans[at + 1][1]]):
        return start + rule[0], spans[at + 1][1]
    return start + rule[0], start + rule[1]


def _as_task(prose: str, span: Span, features: Features) -> tuple[Span, Finding] | None:
    correction, sentence = models()["correction"], prose[slice(*span)]
    if not (correction.accepts(features) or plain.is_a_limit(sentence)):
        return None
    return span, Finding(sentence, "task", correction.score(features), correction.reasons(sentence, features))


def _is_echo(sentence: str, context: Context) -> bool:
    """Whether the user copied the sentence from the agent's answer, in order to comment on it."""
    if len(sentence) < _SHORTEST_ECHO:
        return False
    return " ".join(words_of(sentence)) in " ".join(words_of(context.answer[-20_000:]))

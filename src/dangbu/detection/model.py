"""Two logistic models over the same features: is a sentence a habit, and is it a correction?

The features are a sentence's cues and words, and its place in the message. `training/train.py` writes the weights.
"""

import json
import math
import os
import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from dangbu.detection.cues import CUES, MEANINGS
from dangbu.home.locale import tr
from dangbu.language.phrases import Phrases, words_of
from dangbu.language.sentences import Span, sentence_spans

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")
SCALE = 100  # Weights are stored as whole hundredths.

Features = dict[str, float]

_WORD = 0.4  # Against a cue's 1, so that training trusts a single word less.
_LONGEST_SENTENCE = 400
_MOST_SENTENCES = 300
_MOST_REASONS = 4
_PHRASES = Phrases(CUES)

# Each stands as one word, as the words inside a path, a name or someone else's quotation are no cues.
_NAMED = re.compile(
    r"(?P<xquote>\"[^\"]{12,}\"|“[^”]{12,}”)"
    r"|(?<![\w./@~\\-])(?:(?P<xfile>(?!AGENTS|CLAUDE)[\w./@~\\:-]+\.(?:md|[jt]sx?|py|go|rs|java|kt|rb|html|css|png)\b)"
    r"|(?P<xflag>--?[a-z][\w-]*)|(?P<xdir>[\w.@~:-]*/[\w./@~-]*)"
    r"|(?P<xname>[A-Za-z]*[a-z][A-Z_][A-Za-z]\w*)|(?P<xnumber>\d[\w.]*))",
    re.ASCII,
)
_CLAUSE_BREAK = re.compile(r"(?i)[,;:(—]|\s-+\s|\b(?:and|but|so|then|also|please|just)\b")
_BAN = re.compile(
    r"(?i)\s*(?:don['’]?t|do not|never|avoid|stop(?= \w+ing)|no(?= \w+ing))(?= (?!mind|worry|forget|know|think|see))"
)


class Classifier(NamedTuple):
    weights: dict[str, int]
    thresholds: dict[str, float]  # By language.

    def score(self, features: Features) -> float:
        """From 0 to 1."""
        weights = self.weights
        odds = sum(weights[name] * value for name, value in features.items() if name in weights) / SCALE
        return 1 / (1 + math.exp(-max(odds, -30.0)))

    def accepts(self, features: Features) -> bool:
        return self.score(features) >= self.thresholds["ko" if "korean" in features else "en"]

    def reasons(self, sentence: str, features: Features) -> tuple[str, ...]:
        """The cues that weighed most, each with the words that gave it away."""
        words = _PHRASES.find(words_of(_masked(sentence)))
        named = (name for name in MEANINGS if name in features and self.weights.get(name, 0) > 0)
        return tuple(
            tr(*MEANINGS[name]) + (f' ("{words[name]}")' if name in words else "")
            for name in sorted(named, key=self.weights.__getitem__, reverse=True)[:_MOST_REASONS]
        ) or (tr("is worded like a correction", "바로잡는 말투"),)


@cache
def models() -> dict[str, Classifier]:
    """By name: "habit" and "correction"."""
    with open(WEIGHTS_FILE, "rb") as file:
        return {name: Classifier(**model) for name, model in json.load(file).items()}


def read_message(prose: str, *, cut_short: bool, is_reply: bool, has_paste: bool) -> list[tuple[Span, Features]]:
    """Each sentence with its features. Of a huge message, only the two ends."""
    spans = sentence_spans(prose)
    if len(spans) > _MOST_SENTENCES:
        del spans[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
    # Each sentence of a long message is one more chance of a false alarm.
    context = {"cut_short": cut_short, "opening": not is_reply, "paste": has_paste, "crowd": math.log2(len(spans) or 1)}
    read = []
    for (_, previous_end), (start, end) in pairwise([(0, 0), *spans]):
        place = {"bullet": bool(prose[previous_end:start].strip()), "last": end == spans[-1][1]}
        around = {name: float(value) for name, value in (context | place).items() if value}
        read.append(((start, end), features_of(prose[start:end]) | around))
    return read


def features_of(sentence: str) -> Features:
    """Those of the sentence alone."""
    return _features_of(sentence[:_LONGEST_SENTENCE])


@lru_cache(maxsize=2048)
def _features_of(sentence: str) -> Features:
    sentence = _masked(sentence)
    words = words_of(sentence) or ["xquote"]
    is_korean = not sentence.isascii() and any("가" <= word[0] <= "힣" for word in words)
    clauses = _CLAUSE_BREAK.split(sentence)
    features = dict.fromkeys(_korean_words(words) if is_korean else _english_words(clauses, words), _WORD)
    features |= dict.fromkeys(["bias", *_PHRASES.find(words)], 1.0)
    features["length"] = math.log2(len(sentence.encode(errors="replace")) + 1) / 3
    forms = {"korean": is_korean, "asks": "?" in sentence[-3:], "ban": any(map(_BAN.match, clauses))}
    return features | {name: 1.0 for name, holds in forms.items() if holds}


def _masked(sentence: str) -> str:
    return _NAMED.sub(lambda named: f" {named.lastgroup} ", sentence[:_LONGEST_SENTENCE]).strip()


def _english_words(clauses: list[str], words: list[str]) -> list[str]:
    """Single words and pairs of them, and the word that opens each clause, which tells an order from a remark."""
    openings = (f"^{word}" for clause in clauses for word in words_of(clause)[:1])
    pairs = (f"={first} {second}" for first, second in pairwise(["^", *words]))
    return [*(f"={word}" for word in words), *pairs, *openings]


def _korean_words(words: list[str]) -> list[str]:
    """Pairs of syllables, the particle or ending of each word, and how the sentence opens and ends."""
    features = [f"^{words[0]}"]
    for word in words:
        if word.isascii():
            features.append(f"={word}")
        else:
            features += [*(f"={first}{second}" for first, second in pairwise(word)), f"~{word[-1]}"]
    ending = "".join(words[-3:])
    return features + [f"~{ending[-length:]}$" for length in (1, 2, 3)]

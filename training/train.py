"""Trains the correction detector on the turns in `turns/`.

python training/train.py           # rewrites the weights in the package
python training/train.py --folds 5 # prints cross-validated figures instead
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from dangbu.language.corrections.features import cue_features, read, word_features
from dangbu.language.corrections.model import SCALE, WEIGHTS_PATH, probability
from dangbu.language.sentences import sentence_spans, sentences

TURNS = Path(__file__).parent / "turns"
RUN_ONS = 400
EPOCHS = 12
RATE = 0.15
RAREST = 3
PENALTIES = {"cue": 1.0, "pair": 15.0, "near": 15.0, "word": 5.0}
SMALLEST_WEIGHT = 4

Weights = dict[str, float]


@dataclass(frozen=True)
class Example:
    """One sentence. `correction` is None beside a marked one, where it may or may not push back too."""

    turn: int
    cues: list[str]
    words: list[str]
    correction: bool | None
    habit: bool


def load_turns() -> list[tuple[str, str]]:
    """Each turn with its kind, which is the first part of its file's name."""
    return [
        (path.name.partition(".")[0], line)
        for path in sorted(TURNS.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("# ")
    ]


def examples_of(number: int, kind: str, turn: str) -> list[Example]:
    """The kind holds for the sentences that overlap «marked» words, or for all of them if none are marked."""
    text, marked = "", set()
    for index, piece in enumerate(turn.replace("»", "«").split("«")):
        if index % 2:
            marked.update(range(len(text), len(text) + len(piece)))
        text += piece
    spans = sentence_spans(text)
    readings = [read(text[start:end]) for start, end in spans]
    examples = []
    for at, (start, end) in enumerate(spans):
        counts = not marked or not marked.isdisjoint(range(start, end))
        cues = cue_features(readings[at], readings[max(0, at - 1) : at] + readings[at + 1 : at + 2])
        correction = kind != "none" if counts else None
        examples.append(Example(number, cues, word_features(readings[at]), correction, counts and kind == "standing"))
    return examples


def load_examples() -> list[Example]:
    turns = load_turns()
    return [example for number, turn in enumerate(turns + run_ons(turns)) for example in examples_of(number, *turn)]


def run_ons(turns: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Turns strung into long sentences, as people type them: many weak cues make no correction, and hide none."""
    draw = random.Random(0)
    joined = []
    for is_english in (True, False):
        single = [
            (kind, turn.rstrip("?."))
            for kind, turn in turns
            if turn.isascii() == is_english and len(sentences(turn)) == 1
        ]
        harmless = [turn for kind, turn in single if kind == "none" and len(turn) > 20]
        objecting = [turn for kind, turn in single if kind == "task"]
        for kind, openings, count in (("none", harmless, RUN_ONS), ("task", objecting, RUN_ONS // 3)):
            for _ in range(count):
                pools = [openings, *[harmless] * (1 + int(draw.random() * 3))]
                joined.append((kind, ", ".join(pool[int(draw.random() * len(pool))] for pool in pools)))
    return joined


def fit(rows: list[tuple[list[str], bool]]) -> Weights:
    """Logistic regression by AdaGrad, with an L2 penalty that is spread over each feature's occurrences."""
    counts = Counter(feature for features, _ in rows for feature in features)
    rows = [([feature for feature in features if counts[feature] >= RAREST], label) for features, label in rows]
    decays = {feature: penalty(feature) / count for feature, count in counts.items()}
    weights: Weights = defaultdict(float)
    squares: Weights = defaultdict(lambda: 1.0)
    draw = random.Random(0)
    for _ in range(EPOCHS):
        rows.sort(key=lambda _: draw.random())
        for features, label in rows:
            error = probability(sum(map(weights.__getitem__, features))) - label
            for feature in features:
                gradient = error + decays[feature] * weights[feature]
                squares[feature] += gradient * gradient
                weights[feature] -= RATE * gradient / squares[feature] ** 0.5
    return weights


def penalty(feature: str) -> float:
    """Single cues are trusted most, as they hold for words that the turns lack."""
    if feature.isidentifier():
        return PENALTIES["cue"]
    return PENALTIES["pair" if "+" in feature else "near" if feature.startswith("near:") else "word"]


def train(examples: list[Example]) -> dict[str, list[int]]:
    corrections = fit([(each.cues + each.words, each.correction) for each in examples if each.correction is not None])
    habits = fit([(each.cues + each.words, each.habit) for each in examples])
    table = {name: [round(model.get(name, 0.0) * SCALE) for model in (corrections, habits)] for name in sorted(habits)}
    return {name: pair for name, pair in table.items() if max(map(abs, pair)) >= SMALLEST_WEIGHT}


def cross_validate(examples: list[Example], folds: int) -> None:
    outcomes: dict[str, Counter[tuple[bool | None, bool]]] = {"correction": Counter(), "habit": Counter()}
    for fold in range(folds):
        table = train([example for example in examples if example.turn % folds != fold])
        for example in (example for example in examples if example.turn % folds == fold):
            pairs = [table[feature] for feature in example.cues + example.words if feature in table]
            outcomes["correction"][example.correction, sum(pair[0] for pair in pairs) > 0] += 1
            outcomes["habit"][example.habit, sum(pair[1] for pair in pairs) > 0] += 1
    for name, seen in outcomes.items():
        right = seen[True, True]
        print(
            f"{name}: precision {right / (right + seen[False, True]):.3f}, recall {right / (right + seen[True, False]):.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folds", type=int, help="cross-validate, and write nothing")
    folds = parser.parse_args().folds
    if folds:
        cross_validate(load_examples(), folds)
        return
    lines = (f"{json.dumps(name, ensure_ascii=False)}: {pair}" for name, pair in train(load_examples()).items())
    Path(WEIGHTS_PATH).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()

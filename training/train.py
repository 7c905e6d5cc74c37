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

from dangbu.detection.model import SCALE, WEIGHTS_FOLDER, probability, read
from dangbu.home.locale import language_of
from dangbu.language.sentences import sentence_spans, sentences

TURNS = Path(__file__).parent / "turns"
RUN_ONS = 400
EPOCHS = 8
RATE = 0.2
RAREST = 3
PENALTIES = {"cue": 1.0, "pair": 8.0, "word": 4.5}
SMALLEST_WEIGHT = 10

MODELS = ("correction", "habit")

Weights = dict[str, float]


@dataclass(frozen=True)
class Example:
    """One sentence. Beside a marked one it has no label for a correction, as it may or may not push back too."""

    turn: int
    features: list[str]
    labels: dict[str, bool]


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
    examples = []
    for start, end in sentence_spans(text):
        counts = not marked or not marked.isdisjoint(range(start, end))
        labels = {"correction": kind != "none", "habit": kind == "standing"} if counts else {"habit": False}
        examples.append(Example(number, read(text[start:end]).features, labels))
    return examples


def load_examples() -> list[Example]:
    turns = load_turns()
    return [example for number, turn in enumerate(turns + run_ons(turns)) for example in examples_of(number, *turn)]


def run_ons(turns: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Turns strung into long sentences, as people type them: many weak cues make no correction, and hide none."""
    draw = random.Random(0)
    joined = []
    for language in ("en", "ko"):
        single = [
            (kind, turn.rstrip("?."))
            for kind, turn in turns
            if language_of(turn) == language and len(sentences(turn)) == 1
        ]
        harmless = [turn for kind, turn in single if kind == "none" and len(turn) > 20]
        objecting = [turn for kind, turn in single if kind == "task"]
        for kind, openings, count in (("none", harmless, RUN_ONS), ("task", objecting, RUN_ONS // 3)):
            for _ in range(count):
                pools = [openings, *[harmless] * (1 + int(draw.random() * 2))]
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
    return PENALTIES["pair" if "+" in feature else "word"]


def train(examples: list[Example]) -> dict[str, dict[str, int]]:
    """Each model's weights, but for those too small to matter."""
    models = {}
    for model in MODELS:
        fitted = fit([(each.features, each.labels[model]) for each in examples if model in each.labels])
        rounded = ((name, round(weight * SCALE)) for name, weight in sorted(fitted.items()))
        models[model] = {name: weight for name, weight in rounded if abs(weight) >= SMALLEST_WEIGHT}
    return models


def cross_validate(examples: list[Example], folds: int) -> None:
    outcomes: Counter[tuple[str, bool, bool]] = Counter()
    for fold in range(folds):
        models = train([example for example in examples if example.turn % folds != fold])
        for example in (example for example in examples if example.turn % folds == fold):
            for model, label in example.labels.items():
                outcomes[model, label, sum(models[model].get(name, 0) for name in example.features) > 0] += 1
    for model in MODELS:
        right, false, missed = (outcomes[model, *outcome] for outcome in ((True, True), (False, True), (True, False)))
        print(f"{model}: precision {right / (right + false):.3f}, recall {right / (right + missed):.3f}")


def write(models: dict[str, dict[str, int]]) -> None:
    """One weight a line, so that a change to the turns shows in a diff."""
    for language in ("en", "ko"):
        own = {
            model: {name: weight for name, weight in weights.items() if name.isascii() == (language == "en")}
            for model, weights in models.items()
        }
        text = json.dumps(own, ensure_ascii=False, indent=0, separators=(",", ":"))
        Path(WEIGHTS_FOLDER, f"{language}.json").write_text(text + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folds", type=int, help="cross-validate, and write nothing")
    folds = parser.parse_args().folds
    if folds:
        cross_validate(load_examples(), folds)
    else:
        write(train(load_examples()))


if __name__ == "__main__":
    main()

"""Trains the detector on real messages and the invented turns in `turns/`, and rewrites the weights in the package.

SAID is a file of JSON lines with `person`, `lang`, `text`, `before` (the end of the answer), `n` (its place in the
session), `interrupted`, `kind` (standing, maybe, task, none or machine) and `spans` (the rules, verbatim).
"""

import argparse
import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, precision_recall_curve
from sklearn.model_selection import GroupKFold

from dangbu.detection.detect import Context, read_typed
from dangbu.detection.model import SCALE, WEIGHTS_FILE, Classifier, Features, features_of
from dangbu.home.text import clean
from dangbu.language.clauses import is_for_now
from dangbu.language.phrases import words_of
from dangbu.language.sentences import sentence_spans

TURNS = Path(__file__).parent / "turns"
FEWEST_PEOPLE = 5  # Who must share a feature, so that the weights give away nobody's words.
SMALLEST_WEIGHT = 20
FOLDS = 5
INVERSE_PENALTY = {"habit": 0.4, "correction": 1.0}
INVENTED = 0.3  # What an invented sentence counts for.
HABITS = {"standing": 4.5, "maybe": 3.0}  # And a sentence of these kinds, which are rare.
OFFERS_PER_MESSAGE = 0.077


@dataclass(frozen=True)
class Example:
    """One sentence, with its label and its weight for each model. An invented one has no message."""

    sentence: str
    features: Features
    targets: dict[str, tuple[bool, float]]
    message: dict | None = None


def read_messages(path: Path, hold_out: bool) -> list[dict]:
    rows = (json.loads(line) for line in path.read_bytes().splitlines())
    typed = (row for row in rows if row["kind"] != "machine")
    return [row for row in typed if not (hold_out and zlib.crc32(row["person"].encode()) % 3 == 2)]


def real_examples(messages: list[dict]) -> list[Example]:
    examples = []
    for message in {(one["person"], one["text"]): one for one in reversed(messages)}.values():
        answer = message["before"] or ("OK." if message["n"] else "")
        context = Context(answer=answer, cue="interrupt" if message["interrupted"] else "")
        prose, sentences = read_typed(clean(message["text"]), context)
        kind, count = message["kind"], len(sentences)
        for (start, end), features in sentences:
            is_rule = any(overlap(prose[start:end], span) for span in message["spans"])
            # A task correction is labelled as a whole message, so its sentences share the label.
            weight = 1 / count if kind == "task" else count**-0.5 * (is_rule or kind == "none")
            targets = {
                "habit": (is_rule, HABITS[kind] if is_rule else 1.0),
                "correction": (is_rule or kind == "task", weight),
            }
            examples.append(Example(prose[start:end], features, targets, message))
    return examples


def overlap(sentence: str, span: str) -> bool:
    sentence, span = "".join(words_of(sentence)), "".join(words_of(span))
    return span in sentence or (len(sentence) > 5 and sentence in span)


def load_turns() -> list[tuple[str, str]]:
    """Each invented turn with its kind, which is the first part of its file's name."""
    return [
        (path.name.partition(".")[0], line)
        for path in sorted(TURNS.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("# ")
    ]


def invented_examples() -> list[Example]:
    """The kind holds for the sentences that overlap «marked» words, or for all of them if none are marked."""
    examples = []
    for kind, turn in load_turns():
        text, marked = "", set()
        for index, piece in enumerate(turn.replace("»", "«").split("«")):
            if index % 2:
                marked.update(range(len(text), len(text) + len(piece)))
            text += piece
        targets = {"habit": (kind == "standing", INVENTED), "correction": (kind != "none", INVENTED)}
        for start, end in sentence_spans(text):
            if not marked or not marked.isdisjoint(range(start, end)):
                # Habits are far commoner here than in life. A feature of their own takes that up, and is dropped.
                examples.append(Example(text[start:end], features_of(text[start:end]) | {"invented": 3.0}, targets))
    return examples


def shared_features(examples: list[Example]) -> set[str]:
    people = defaultdict(set)
    for example in examples:
        for name in example.features if example.message else ():
            people[name].add(example.message["person"])
    return {name for name, who in people.items() if len(who) >= FEWEST_PEOPLE}


def fit(name: str, examples: list[Example]) -> dict[str, int]:
    shared = shared_features(examples)
    allowed = shared | {"invented"}
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform({k: v for k, v in one.features.items() if k in allowed} for one in examples)
    labels, weights = zip(*(one.targets[name] for one in examples), strict=True)
    learner = LogisticRegression(C=INVERSE_PENALTY[name], solver="newton-cg", tol=1e-8)
    learner.fit(rows, labels, sample_weight=weights)
    fitted = dict(zip(vectorizer.feature_names_, learner.coef_[0], strict=True))
    fitted["bias"] += learner.intercept_[0]
    rounded = {feature: round(weight * SCALE) for feature, weight in fitted.items() if feature in shared}
    # The many words of little weight change no verdict.
    return {key: weight for key, weight in rounded.items() if key.isidentifier() or abs(weight) >= SMALLEST_WEIGHT}


def out_of_fold(name: str, real: list[Example], invented: list[Example]) -> np.ndarray:
    """Each sentence's score by a model that has read nothing of that person."""
    scores = np.zeros(len(real))
    for known, unread in GroupKFold(FOLDS).split(real, groups=[one.message["person"] for one in real]):
        model = Classifier(fit(name, [real[at] for at in known] + invented), {})
        scores[unread] = [model.score(real[at].features) for at in unread]
    return scores


def by_message(real: list[Example], scores: np.ndarray, kinds: set[str], language: str) -> tuple[list, list]:
    """Whether each message is of these kinds, and the score of its likeliest sentence."""
    ranked = sorted(zip(real, scores, strict=True), key=lambda pair: pair[1])
    best = {id(one.message): (one.message["kind"] in kinds, score) for one, score in ranked if speaks(one, language)}
    return [label for label, _ in best.values()], [score for _, score in best.values()]


def speaks(example: Example, language: str) -> bool:
    return example.message["lang"] == language


def train(name: str, messages: list[dict]) -> Classifier:
    """Candidates are as many as a user would look through. Corrections get the threshold with the best F1."""
    real, invented = real_examples(messages), invented_examples()
    scores, thresholds = out_of_fold(name, real, invented), {}
    for language in ("en", "ko"):
        labels, best = by_message(real, scores, {*HABITS} if name == "habit" else {*HABITS, "task"}, language)
        print(f"{name}, {language}: average precision {average_precision_score(labels, best):.3f}")
        if name == "habit":
            offers = scores[[speaks(one, language) and not is_for_now(one.sentence) for one in real]]
            count = round(OFFERS_PER_MESSAGE * sum(one["lang"] == language for one in messages))
            threshold = np.sort(offers)[-count]
        else:
            precision, recall, tried = precision_recall_curve(labels, best)
            threshold = tried[np.argmax(precision * recall / (precision + recall + 1e-9))]
        thresholds[language] = round(float(threshold), 3)
    return Classifier(fit(name, real + invented), thresholds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("said", type=Path, metavar="SAID")
    parser.add_argument("--hold-out", action="store_true", help="leave a third of the people unread, to measure on")
    arguments = parser.parse_args()
    messages = read_messages(arguments.said, arguments.hold_out)
    # One weight a line, so that a change shows in a diff.
    data = {name: train(name, messages)._asdict() for name in INVERSE_PENALTY}
    text = json.dumps(data, ensure_ascii=False, indent=0, separators=(",", ":"))
    Path(WEIGHTS_FILE).write_text(text + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()

import importlib.util
import sys
from collections import Counter
from pathlib import Path

import pytest

from dangbu.detection.model import models

SAID = Path(__file__).parents[2].parent / "shared" / "data" / "said.jsonl"


@pytest.fixture(scope="module")
def training():
    spec = importlib.util.spec_from_file_location("train", Path(__file__).parents[2] / "training" / "train.py")
    module = sys.modules["train"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.skipif(not SAID.exists(), reason="the real messages are not beside the checkout")
@pytest.mark.slow
def test_the_shipped_weights_come_from_the_data_and_give_away_nobodys_words(training):
    real = training.real_examples(training.read_messages(SAID, hold_out=False))
    for name, shipped in models().items():
        trained = training.fit(name, real + training.invented_examples())
        # Another platform may round a weight the other way, and so keep or drop one of the smallest.
        moved = [key for key in trained.keys() & shipped.weights.keys() if abs(trained[key] - shipped.weights[key]) > 1]
        unmatched = [(trained | shipped.weights)[key] for key in trained.keys() ^ shipped.weights.keys()]
        assert not moved, "run training/train.py"
        assert set(map(abs, unmatched)) <= {training.SMALLEST_WEIGHT}, "run training/train.py"
        assert shipped.weights.keys() <= training.shared_features(real)


@pytest.mark.slow
def test_a_word_gets_a_weight_only_if_five_people_typed_it(training):
    def said(person, text, kind):
        spans = [text] if kind == "standing" else []
        return {
            "person": person,
            "text": text,
            "kind": kind,
            "spans": spans,
            "before": "",
            "n": 0,
            "interrupted": False,
        }

    messages = [said(person, f"fix page {number}", "none") for person in "abcde" for number in range(9)]
    messages += [said(person, f"quokka {number}", "standing") for person in "abcde" for number in range(9)]
    messages += [said(person, f"never wombat {number}", "standing") for person in "abcd" for number in range(9)]
    weights = training.fit("habit", training.real_examples(messages) + training.invented_examples())
    assert "=quokka" in weights
    assert not {"=wombat", "=never"} & weights.keys()  # The invented turns say "never" often, and are nobody.


@pytest.mark.slow
def test_no_turn_is_listed_twice_or_has_an_open_mark(training):
    turns = Counter(turn for _, turn in training.load_turns())
    assert [turn for turn, count in turns.items() if count > 1] == []
    assert [turn for turn in turns if turn.count("«") != turn.count("»")] == []

import importlib.util
import sys
from collections import Counter
from pathlib import Path

import pytest

from dangbu.detection.model import weights


@pytest.fixture(scope="module")
def training():
    spec = importlib.util.spec_from_file_location("train", Path(__file__).parents[2] / "training" / "train.py")
    module = sys.modules["train"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.slow
def test_the_shipped_weights_come_from_the_turns(training):
    for model, trained in training.train(training.load_examples()).items():
        shipped = weights("ko")[model]  # Korean's include the English ones.
        # Another platform's exp() may round a weight the other way, and so keep or drop one of the smallest.
        moved = [name for name in trained.keys() & shipped.keys() if abs(trained[name] - shipped[name]) > 1]
        unmatched = [(trained | shipped)[name] for name in trained.keys() ^ shipped.keys()]
        assert not moved, "run `python training/train.py`"
        assert set(map(abs, unmatched)) <= {training.SMALLEST_WEIGHT}, "run `python training/train.py`"


def test_no_turn_is_listed_twice_or_has_an_open_mark(training):
    turns = Counter(turn for _, turn in training.load_turns())
    assert [turn for turn, count in turns.items() if count > 1] == []
    assert [turn for turn in turns if turn.count("«") != turn.count("»")] == []

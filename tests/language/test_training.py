import importlib.util
import sys
from pathlib import Path

import pytest

from dangbu.language.corrections.model import weights


@pytest.fixture(scope="module")
def training():
    spec = importlib.util.spec_from_file_location("train", Path(__file__).parents[2] / "training" / "train.py")
    module = sys.modules["train"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_shipped_weights_come_from_the_turns(training):
    trained, shipped = training.train(training.load_examples()), weights()
    assert trained.keys() == shipped.keys(), "run `python training/train.py`"
    # Another platform's exp() may round a weight the other way.
    stale = [name for name in trained if any(abs(a - b) > 1 for a, b in zip(trained[name], shipped[name], strict=True))]
    assert not stale, "run `python training/train.py`"


def test_no_turn_is_listed_twice_or_has_an_open_mark(training):
    turns = [turn for _, turn in training.load_turns()]
    assert [turn for turn in set(turns) if turns.count(turn) > 1] == []
    assert [turn for turn in turns if turn.count("«") != turn.count("»")] == []

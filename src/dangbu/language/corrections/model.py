"""Two logistic models over the same features: is a sentence a correction, and is it a habit?

`training/train.py` writes the weights, from the turns beside it.
"""

import json
import math
import os
from functools import cache

from dangbu.language.corrections.features import Reading, cue_features, word_features

WEIGHTS_PATH = os.path.join(os.path.dirname(__file__), "weights.json")
SCALE = 100  # Weights are stored as whole hundredths.


@cache
def weights() -> dict[str, list[int]]:
    """For each feature, its weight for a correction and its weight for a habit."""
    with open(WEIGHTS_PATH, "rb") as file:
        table: dict[str, list[int]] = json.load(file)
    return table


def log_odds(reading: Reading, neighbours: list[Reading]) -> tuple[float, float]:
    """Of a correction, and of a habit."""
    features = cue_features(reading, neighbours) + word_features(reading)
    correction = habit = 0
    for for_correction, for_habit in filter(None, map(weights().get, features)):
        correction += for_correction
        habit += for_habit
    return correction / SCALE, habit / SCALE


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -30.0)))

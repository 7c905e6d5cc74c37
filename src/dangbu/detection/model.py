"""Two logistic models over the same features: is a sentence a correction, and is it a habit?

`training/train.py` writes the weights, from the turns beside it.
"""

import json
import math
import os
from functools import cache

from dangbu.detection.features import Reading

WEIGHTS_FOLDER = os.path.join(os.path.dirname(__file__), "weights")
SCALE = 100  # Weights are stored as whole hundredths.


@cache
def weights(language: str) -> dict[str, dict[str, int]]:
    """Each model's weights. The English file also holds those of the cues, so Korean adds only its words."""
    with open(os.path.join(WEIGHTS_FOLDER, f"{language}.json"), "rb") as file:
        models: dict[str, dict[str, int]] = json.load(file)
    return models if language == "en" else {name: weights("en")[name] | own for name, own in models.items()}


def log_odds(model: str, reading: Reading) -> float:
    """By the model "correction" or "habit"."""
    return sum(filter(None, map(weights(reading.language)[model].get, reading.features))) / SCALE


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -30.0)))

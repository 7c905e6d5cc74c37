"""Which of Codex's models is the small, the mid-size and the large one. Hooks import this module."""

from __future__ import annotations

import json

from dangbu.home.hosts import CODEX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Codex's list has no field for a model's size, but its descriptions tell. "Fast" is said of mid models too.
_DESCRIBED_AS = {
    "small": ("affordable", "easier", "simpler", "cheap", "small", "lightweight"),
    "mid": ("everyday", "go-to", "balanced", "workhorse"),
    "large": ("most capable", "frontier", "flagship", "complex", "hardest"),
}
_OUTDATED = ("legacy", "previous", "deprecated", "older")


def kept_models() -> dict[str, str]:
    """From the account's own list, which a signed-in Codex keeps."""
    try:
        with open(CODEX.path("models_cache.json"), "rb") as file:
            return classify(file.read())
    except OSError:
        return {}


def classify(listing: bytes) -> dict[str, str]:
    """The first model of each class, in Codex's own order, among those that it offers and has not superseded."""
    models: dict[str, str] = {}
    try:
        listed: list[dict[str, Any]] = sorted(json.loads(listing)["models"], key=lambda one: one.get("priority") or 0)
        for model in listed:
            described = str(model.get("description")).lower()
            if model.get("visibility", "list") != "list" or model.get("upgrade") or described.startswith(_OUTDATED):
                continue
            if size := next(
                (size for size, words in _DESCRIBED_AS.items() if any(map(described.__contains__, words))), ""
            ):
                models.setdefault(size, str(model["slug"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}  # The file is Codex's, and its shape is not promised.
    return models

"""Adopted lines in a session. The file stays the source: a line that has left it guards nothing."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.store.enforcement import QuotedGuard


def still_written(rules: list[QuotedGuard], checkout: str) -> list[QuotedGuard]:
    """Without those whose line is gone. Each adopted one that is left is given its line's number."""
    for rule in (rule for rule in rules if rule.file and os.path.isfile(os.path.join(checkout, rule.file))):
        with open(os.path.join(checkout, rule.file), encoding="utf-8", errors="replace") as file:
            rule.line = next((number for number, line in enumerate(file, 1) if rule.quote in line), 0)
    return [rule for rule in rules if rule.line or not rule.file]

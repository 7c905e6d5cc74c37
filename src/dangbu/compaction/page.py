"""A summary being filled: sections of items that never exceed a budget."""

import re
from collections.abc import Callable, Mapping

from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact

Measure = Callable[[str], int]
Place = tuple[int, ...]

GOAL = "[Session Goal]"
PREFERENCES = "[User Preferences]"
FILES = "[Files And Changes]"
COMMITS = "[Commits]"
COMMANDS = "[Commands Run]"
PLAN = "[Open Plan]"
CHECKS = "[Passed Checks]"
OUTSTANDING = "[Outstanding Context]"
EARLIER = "[Earlier requests]"
SCOPE = "[Scope change]"
LATEST = "[Latest request]"
BRIEF = "---"
SECTIONS = (GOAL, PREFERENCES, FILES, COMMITS, COMMANDS, PLAN, CHECKS, OUTSTANDING, EARLIER, SCOPE, LATEST, BRIEF)

GAP = "[…]"
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\0-\x08\x0e-\x1b\x7f]")
_BREAKS = ("\n", ". ", " ")  # Where to cut, best first.


class Page:
    """Items are offered in order of worth and printed in order of place."""

    def __init__(self, budget: int, measure: Measure = len) -> None:
        self.budget = budget
        self.measure = measure
        self.used = 0
        self.items: dict[str, dict[Place, str]] = {section: {} for section in SECTIONS}

    @property
    def room(self) -> int:
        return self.budget - self.used

    def put(self, section: str, place: Place, text: str, ceiling: int | None = None) -> bool:
        """Add a `printable` item, or replace the one in that place, if it stays within `ceiling` and the budget."""
        items = self.items[section]
        # Later lines are indented, so that quoted text cannot pass for structure.
        text = text.replace("\n", "\n  ")
        cost = self.measure(text) + 1
        if place in items:
            cost -= self.measure(items[place]) + 1
        elif not items:
            cost += self.measure(section) + 2
        if self.used + cost > (self.budget if ceiling is None else min(ceiling, self.budget)):
            return False
        items[place] = text
        self.used += cost
        return True

    def remove(self, section: str, place: Place) -> None:
        if text := self.items[section].pop(place, ""):
            self.used -= self.measure(text) + 1 + (0 if self.items[section] else self.measure(section) + 2)

    def render(self) -> str:
        filled = ((section, items) for section, items in self.items.items() if items)
        return "\n\n".join("\n".join([section, *(items[at] for at in sorted(items))]) for section, items in filled)


def printable(text: str) -> str:
    """Without secrets, empty lines, a terminal's codes, and the tag that would close pi's summary."""
    text = redact(clean(_CONTROLS.sub("", text))).replace("</summary>", "<\\/summary>")
    return "\n".join(filter(None, map(str.rstrip, text.splitlines())))


def printable_line(text: str, limit: int) -> str:
    return shorten(one_line(printable(text)), limit)


def shrink(text: str, limit: int, ending: float = 0.4) -> str:
    """One cut, between lines where it has any. `ending` is the share of the room for what follows the cut."""
    if len(text) <= limit:
        return text
    room = max(0, limit - len(GAP) - 2)
    tail = text[len(text) - int(room * ending) :]
    tail = next((tail.partition(mark)[2] for mark in _BREAKS if mark in tail.rstrip()), tail)
    head = text[: room - len(tail)]
    head = next((head[: head.rfind(mark) + 1] for mark in _BREAKS if mark in head[len(head) // 2 :]), head)
    head, tail = head.partition(GAP)[0], tail.rpartition(GAP)[2].lstrip("\n")  # It may have been cut before.
    joint = "\n" if "\n" in text else " "
    return joint.join(filter(None, [head.rstrip(), GAP, tail]))


def passage(text: str, worth: Mapping[str, float], limit: int) -> str:
    """The unbroken stretch whose quotes are worth most, in whole lines or sentences."""
    if len(text) <= limit:
        return text
    spans = [(at, at + len(quote), score) for quote, score in worth.items() if (at := text.find(quote)) >= 0]

    def held_from(start: int) -> list[tuple[int, int, float]]:
        return [span for span in spans if start <= span[0] and span[1] <= start + limit]

    best = max((held_from(start) for start, _, _ in spans), key=lambda held: sum(it[2] for it in held), default=[])
    if not best:
        return ""
    start, end = min(best)[0], max(span[1] for span in best)
    edges = [0, *(found.end() for found in re.finditer(r"\n|(?<=\D[.!?]) ", text)), len(text)]
    start = min((at for at in edges if start - (limit - (end - start)) // 2 <= at <= start), default=start)
    end = max((at for at in edges if end <= at <= start + limit), default=end)
    return " ".join(filter(None, [GAP * (start > 0), text[start:end].strip(), GAP * (end < len(text))]))

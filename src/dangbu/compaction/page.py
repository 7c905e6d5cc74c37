"""A summary being filled: sections of items that never exceed a budget."""

import re
from collections.abc import Callable

from dangbu.home.text import clean
from dangbu.language.secrets import redact

Measure = Callable[[str], int]

GOAL = "[Session Goal]"
EARLIER = "[Earlier requests]"
SCOPE = "[Scope change]"
LATEST = "[Latest request]"
FILES = "[Files And Changes]"
COMMITS = "[Commits]"
PLAN = "[Open Plan]"
CHECKS = "[Passed Checks]"
OUTSTANDING = "[Outstanding Context]"
PREFERENCES = "[User Preferences]"
BRIEF = "---"
SECTIONS = (GOAL, EARLIER, SCOPE, LATEST, FILES, COMMITS, PLAN, CHECKS, OUTSTANDING, PREFERENCES, BRIEF)

_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\0-\x08\x0e-\x1b\x7f]")
_PARTS_OF_GOAL = (EARLIER, SCOPE, LATEST)


class Page:
    """Items are offered in order of worth and printed in order of place."""

    def __init__(self, budget: int, measure: Measure = len) -> None:
        self.budget = budget
        self.measure = measure
        self.used = 0
        self.items: dict[str, dict[float, str]] = {section: {} for section in SECTIONS}

    @property
    def room(self) -> int:
        return self.budget - self.used

    def put(self, section: str, place: float, text: str, ceiling: int | None = None) -> bool:
        """Add an item, or replace the one in that place, if the page then stays within `ceiling` and its budget."""
        items = self.items[section]
        text = _as_item(text)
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

    def render(self) -> str:
        text = ""
        for section, items in self.items.items():
            if items:
                gap = "\n" if section in _PARTS_OF_GOAL else "\n\n"
                text += gap + "\n".join([section, *(items[place] for place in sorted(items))])
        return text.lstrip("\n")


def _as_item(text: str) -> str:
    """Later lines are indented and pi's closing tag is broken, so that quoted text cannot pass for structure."""
    lines = (
        line.rstrip()
        for line in redact(clean(_CONTROLS.sub(" ", text))).replace("</summary>", "<\\/summary>").splitlines()
    )
    return "\n  ".join(line for line in lines if line)

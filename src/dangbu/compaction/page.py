"""A summary being filled: sections of items that never exceed a budget."""

from collections.abc import Callable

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
        """Add a sanitized item, or replace the one in that place, if it stays within `ceiling` and the budget."""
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

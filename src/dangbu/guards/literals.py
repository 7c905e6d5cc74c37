"""A command line or a piece of code, as a person writes it, to the pattern that finds it."""

from dangbu.guards.reading.commands import pattern_of
from dangbu.guards.reading.content import literal_pattern

__all__ = ["literal_pattern", "pattern_of"]

"""What memory.db keeps out of the history: what was said in a pause, and what was forgotten."""

import zlib
from math import inf
from typing import NamedTuple

from dangbu.live.pause import paused_since
from dangbu.store.database import READER_PATIENCE, read_store


class Exclusions(NamedTuple):
    silences: list[tuple[str, float, float]]  # A project, or none for all; from when; until when.
    keys: frozenset[str]

    def is_silenced(self, project: str, moment: float) -> bool:
        return any(where in ("", project) and since <= moment <= until for where, since, until in self.silences)

    @property
    def digest(self) -> str:
        """By which the history knows whether it has been cleared of these."""
        return str(zlib.crc32(ascii((self.silences, sorted(self.keys))).encode()))


class PausedTurns:
    """Follows one session in order. A turn that began in a pause stays out to its end."""

    def __init__(self, excluded: Exclusions, project: str) -> None:
        self._excluded, self._project, self._began_in_pause = excluded, project, False

    def covers(self, moment: float, *, starts_turn: bool) -> bool:
        is_silenced = self._excluded.is_silenced(self._project, moment)
        if starts_turn:
            self._began_in_pause = is_silenced
        return is_silenced or self._began_in_pause


def exclusions() -> Exclusions:
    silences = [("", since, inf)] if (since := paused_since()) is not None else []
    if (store := read_store(READER_PATIENCE)) is None:
        return Exclusions(silences, frozenset())
    with store:
        silences += store.execute("SELECT project, since, until FROM silences")
        return Exclusions(
            silences, frozenset(key for (key,) in store.execute("SELECT turn FROM turns WHERE forgotten"))
        )

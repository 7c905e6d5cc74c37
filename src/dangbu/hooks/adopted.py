"""Adopted lines in a session. The file stays the source: a line that has left it guards nothing, and the user is told.

Where the lines stand is noted for each checkout. The files are read again only once the stamp of one has changed.
"""

from __future__ import annotations

import os

from dangbu.live.folder import LiveFolder
from dangbu.store.adopted import POSITIONS, REVISION, adopted_lines, seen_lines, stamp_of, watched_files
from dangbu.store.database import read_store, store_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.hooks.events import Event, Reply
    from dangbu.learning.instruction_files import InstructionLine
    from dangbu.store.enforcement import QuotedGuard
    from dangbu.store.records import Record

_ANNOUNCED = "_announced"  # For each project, the keys of the new lines that the user was told of.
_LONGEST_QUOTE = 90


class _Positions:
    """What is noted of one checkout. It holds no words of any line."""

    def __init__(self, checkout: str) -> None:
        self._checkout = checkout
        noted = LiveFolder(POSITIONS).get(checkout, {})
        self.stamps: dict[str, str] = noted.get("stamps", {})
        self.lines: dict[str, tuple[str, int] | None] = noted.get("lines", {})  # By id: its file and number, if any.
        self.left: list[str] = noted.get("left", [])  # The ids of those that went since the user was last told.
        self.has_news: bool = noted.get("has_news", False)

    @property
    def is_current(self) -> bool:
        return bool(self.stamps) and all(stamp_of(path) == stamp for path, stamp in self.stamps.items())

    def look(self, project: str) -> tuple[list[Record], list[InstructionLine]]:
        """Read the files. Returns the adopted lines that have left them, and the lines that the user has not seen."""
        revision = LiveFolder(POSITIONS).file(REVISION)
        self.stamps = {revision: stamp_of(revision)}  # Before the store is read, as `adopt` may be writing to it.
        if (store := read_store()) is None:
            return [], []
        with store:
            if not (files := watched_files(store, project)):
                return [], []
            records, seen = adopted_lines(store, project), seen_lines(store, project)
        from dangbu.home.project import outermost
        from dangbu.learning.instruction_files import read_files

        found = read_files(top := outermost(self._checkout), files)
        self.stamps |= {os.path.join(top, file): stamp for file, stamp in found.stamps.items()}
        now = {one.id: found.lines.get(one.fingerprint) for one in records}
        left = [one for one in records if one.id in self.left or (not now[one.id] and self.lines.get(one.id, True))]
        unseen = [line for key, line in found.lines.items() if key not in seen]
        self.lines = {id: (line.file, line.number) if line else None for id, line in now.items()}
        self.left, self.has_news = [one.id for one in left], bool(left or unseen)
        self.save()
        return left, unseen

    def save(self) -> None:
        noted = {name: getattr(self, name) for name in ("stamps", "lines", "left", "has_news")}
        LiveFolder(POSITIONS).put(self._checkout, noted, is_path=True)


def still_written(rules: list[QuotedGuard], checkout: str) -> list[QuotedGuard]:
    """Without those whose line is gone. Each adopted one that is left is given its file and line as they are now."""
    positions, ids = _Positions(checkout), {rule.id for rule in rules if rule.file}
    if not (ids <= positions.lines.keys() and positions.is_current):
        positions.look(_project_holding(ids))
    for rule in rules:
        rule.file, rule.line = positions.lines.get(rule.id) or (rule.file, 0)
    return [rule for rule in rules if rule.line or not rule.file]


def tell_of_changes(event: Event, reply: Reply) -> None:
    """Once for each line that has gone, whoever took it out, and once for each that is new."""
    if not os.path.exists(store_path()):
        return
    positions = _Positions(event.checkout)
    if positions.is_current and not positions.has_news:
        return
    left, unseen = positions.look(event.project)
    if not (left or unseen):
        return
    positions.left, positions.has_news = [], False
    positions.save()
    announced = set(LiveFolder(_ANNOUNCED).get(event.project, []))
    if new := [line for line in unseen if line.key not in announced]:
        LiveFolder(_ANNOUNCED).put(event.project, sorted(announced | {line.key for line in new}))
    guarding = [one for one in left if one.enforcement != "advice"]
    if gone := [one for one in guarding if not positions.lines[one.id]]:
        english = "Gone from {place}, or changed, and no longer enforced: {quote}"
        korean = "{place}에서 없어지거나 바뀌어 더는 막지 않습니다: {quote}"
        reply.tell(_notice(english, korean, gone[0].file, [one.quote for one in gone]))
    if back := [one for one in guarding if positions.lines[one.id]]:
        english = "Out of {place} for a while, and not enforced meanwhile: {quote}"
        korean = "{place}에서 잠시 빠져 있어 그동안 막지 않았습니다: {quote}"
        reply.tell(_notice(english, korean, back[0].file, [one.quote for one in back]))
    if new:
        english = "New or changed at {place}, and not enforced until you run `dangbu adopt`: {quote}"
        korean = "{place}에 새로 생기거나 바뀐 줄은 `dangbu adopt`로 채택해야 강제됩니다: {quote}"
        reply.tell(_notice(english, korean, f"{new[0].file}:{new[0].number}", [line.text for line in new]))


def _project_holding(ids: set[str]) -> str:
    """Not always the checkout's: the records of a moved folder keep its old name while the store is locked."""
    from dangbu.store.records import with_ids

    if (store := read_store()) is None:
        return ""
    with store:
        return next((one.project for one in with_ids(store, ids)), "")


def _notice(english: str, korean: str, place: str, texts: list[str]) -> str:
    """The first of the lines, and how many more there are."""
    from dangbu.home.locale import language_for, tr
    from dangbu.language.quoting import OPENING, printable, quoted
    from dangbu.store.quotes import short_line

    language, more = language_for(texts[0]), len(texts) - 1
    quote = quoted(short_line(texts[0]), _LONGEST_QUOTE)
    quote += tr(f" and {more} more", f" 외 {more}줄", language) if more else ""
    return f"{OPENING} {tr(english, korean, language).format(place=printable(place), quote=quote)}"

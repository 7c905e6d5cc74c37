"""The report's figures. Their field names are those of `dangbu report --json`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import PureWindowsPath

from dangbu.detection.traits import CATEGORIES
from dangbu.evaluation.report.labels import Labelled
from dangbu.home.text import shorten
from dangbu.language.quoting import day, printable
from dangbu.language.secrets import redact
from dangbu.memory.capture import capture
from dangbu.memory.corrections import Correction, of_project, with_ids
from dangbu.memory.hearing import Heard
from dangbu.memory.store import Store
from dangbu.memory.tally import file_notes

_QUOTES_PER_CATEGORY = 2
_MOST_LISTED = 5
_LONGEST_QUOTE = 110


@dataclass(frozen=True)
class Said:
    quote: str
    day: str
    host: str
    project: str  # The folder's name.


@dataclass(frozen=True)
class Rate:
    name: str
    messages: int
    corrections: int


@dataclass(frozen=True)
class Category:
    name: str
    corrections: int
    newest: list[Said]


@dataclass(frozen=True)
class Counted:
    said: Said | None
    times: int


@dataclass(frozen=True)
class Stretch:
    """How often a habit was said again, among the messages typed in its project meanwhile."""

    repeats: int
    messages: int


@dataclass(frozen=True)
class Learned:
    said: Said | None
    learned: str
    before: Stretch
    after: Stretch


@dataclass(frozen=True)
class Added:
    """What the hooks gave the model. `tokens` is an estimate."""

    blocks: int
    bytes: int
    tokens: int


@dataclass(frozen=True)
class Figures:
    first: str
    last: str
    sessions: int
    messages: int
    corrections: int
    habits: int
    categories: list[Category]
    hosts: list[Rate]
    weeks: list[Rate]
    repeated: list[Counted]
    learned: list[Learned]
    stops: int
    stoppers: list[Counted]
    added: Added

    def without_words(self) -> "Figures":
        return replace(
            self,
            categories=[replace(one, newest=[]) for one in self.categories],
            repeated=[replace(one, said=None) for one in self.repeated],
            learned=[replace(one, said=None) for one in self.learned],
            stoppers=[replace(one, said=None) for one in self.stoppers],
        )


def count_up(scratch: Store, labelled: list[Labelled], since: float, host: str | None) -> Figures:
    """`scratch` is a copy of the store. Repeats are found by learning the messages into it, as `learn` would."""
    messages = [one.heard for one in labelled]
    habits = of_project(scratch, None, ("forbidden", "standing"))
    file_notes(scratch)
    stops = _stops(scratch, since, host)
    capture(scratch, messages)
    sayings = _sayings(scratch, messages)
    return Figures(
        first=day(messages[0].said.said_at) if messages else "",
        last=day(messages[-1].said.said_at) if messages else "",
        sessions=len({heard.said.session for heard in messages}),
        messages=len(messages),
        corrections=sum(bool(one.category) for one in labelled),
        habits=len(sayings),
        categories=_categories(labelled),
        hosts=sorted(_rates(labelled, lambda heard: heard.said.host).values(), key=lambda rate: -rate.messages),
        weeks=_weeks(labelled),
        repeated=_most(scratch, Counter({one: len(times) for one, times in sayings.items() if len(times) > 1})),
        learned=_learned(habits, sayings, messages),
        stops=stops.total(),
        stoppers=_most(scratch, stops),
        added=_added(scratch, since, host),
    )


def _said(quote: str, when: float, host: str, project: str) -> Said:
    # This splits at either slash, as history may come from another system. A session with no folder has its own path.
    folder = "" if project.endswith(".jsonl") else PureWindowsPath(project).name
    return Said(shorten(printable(redact(quote)), _LONGEST_QUOTE), day(when), host, printable(folder))


def _last_said(habit: Correction) -> Said:
    return _said(habit.quote, habit.last_said_at, habit.host, habit.project)


def _corrected(heard: Heard) -> Said:
    said = heard.said
    return _said(" ".join(one.quote for one in heard.findings), said.said_at, said.host, said.project)


def _categories(labelled: list[Labelled]) -> list[Category]:
    found = []
    for name in CATEGORIES:
        corrections = [one.heard for one in reversed(labelled) if one.category == name]
        found.append(Category(name, len(corrections), [*map(_corrected, corrections[:_QUOTES_PER_CATEGORY])]))
    return sorted(found, key=lambda one: (one.name == "other", -one.corrections))


def _rates(labelled: list[Labelled], name_of: Callable[[Heard], str]) -> dict[str, Rate]:
    messages = Counter(name_of(one.heard) for one in labelled)
    corrections = Counter(name_of(one.heard) for one in labelled if one.category)
    return {name: Rate(name, count, corrections[name]) for name, count in messages.items()}


def _weeks(labelled: list[Labelled]) -> list[Rate]:
    """Every week from the first to the last, named by its Monday."""

    def monday(heard: Heard) -> date:
        today = date.fromtimestamp(heard.said.said_at)
        return today - timedelta(today.weekday())

    if not labelled:
        return []
    rates = _rates(labelled, lambda heard: monday(heard).isoformat())
    first, last = monday(labelled[0].heard), monday(labelled[-1].heard)
    names = ((first + timedelta(days)).isoformat() for days in range(0, (last - first).days + 1, 7))
    return [rates.get(name, Rate(name, 0, 0)) for name in names]


def _sayings(scratch: Store, messages: Iterable[Heard]) -> dict[str, list[float]]:
    """For each habit in force, when these messages said it."""
    turns = {heard.said.turn for heard in messages}
    query = """SELECT correction, turn, sightings.said_at FROM sightings JOIN corrections ON id = correction
               WHERE kind IN ('forbidden', 'standing') AND state != 'retired' ORDER BY sightings.said_at"""
    sayings = defaultdict(list)
    for habit, turn, when in scratch.execute(query):
        if turn in turns:
            sayings[habit].append(when)
    return sayings


def _most(scratch: Store, counts: Counter[str]) -> list[Counted]:
    leading = [one for one, _ in counts.most_common(_MOST_LISTED)]
    return [Counted(_last_said(habit), counts[habit.id]) for habit in with_ids(scratch, leading)]


def _learned(habits: list[Correction], sayings: dict[str, list[float]], messages: list[Heard]) -> list[Learned]:
    """The learned habits that were ever repeated. The first time that one was said is no repeat."""
    found = []
    for habit in (one for one in habits if one.id in sayings):
        first = min(habit.said_at, sayings[habit.id][0])
        repeats = [when for when in sayings[habit.id] if when > first]
        near = (heard.said for heard in messages if habit.project in ("", heard.said.project))
        typed = [said.said_at for said in near if said.said_at > first]
        before = Stretch(*(sum(when <= habit.learned_at for when in times) for times in (repeats, typed)))
        after = Stretch(len(repeats) - before.repeats, len(typed) - before.messages)
        found += [Learned(_last_said(habit), day(habit.learned_at), before, after)] if repeats else []
    return sorted(found, key=lambda one: -one.before.repeats - one.after.repeats)


def _stops(scratch: Store, since: float, host: str | None) -> Counter[str]:
    query = "SELECT correction FROM stops WHERE at >= ? AND host = coalesce(?, host)"
    return Counter(habit for (habit,) in scratch.execute(query, (since, host)))


def _added(scratch: Store, since: float, host: str | None) -> Added:
    query = (
        "SELECT count(*), total(bytes), total(characters) FROM injections WHERE at >= ? AND host = coalesce(?, host)"
    )
    blocks, size, characters = scratch.execute(query, (since, host)).fetchone()
    syllables = (size - characters) / 2  # Hangul takes three bytes and about one token; ASCII a quarter of one.
    return Added(blocks, int(size), round(syllables + (characters - syllables) / 4))

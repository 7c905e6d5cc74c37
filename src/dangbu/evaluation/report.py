"""`dangbu report`: how often, and about what, the user corrects their agents.

Each message is labelled, by the built-in detector or by the user's judge, and the labels are counted.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import PureWindowsPath

from dangbu.detection.detect import Finding
from dangbu.detection.traits import CATEGORIES, category
from dangbu.home.text import shorten
from dangbu.language.phrases import Phrases, words_of
from dangbu.language.quoting import day, printable
from dangbu.language.secrets import redact
from dangbu.learning.decide import decide
from dangbu.learning.judge_request import SentMessage, Verdict, ask_judge
from dangbu.learning.messages import Message
from dangbu.models.responder import ModelError, Responder
from dangbu.store import activity
from dangbu.store.database import Store
from dangbu.store.records import LASTING_KINDS, Record, of_project, sightings_of, with_ids

MOST_JUDGED = 400
_LONGEST_JUDGED = 800
_MESSAGES_PER_CALL, _BYTES_PER_CALL = 20, 8000
_FAILURES_IN_A_ROW = 3

_LONGEST_PLAIN = 100  # In a longer quote, such a word is as likely to be about something else.
_FORMS = {  # The first that occurs decides.
    "wrong": """still_not still_no still_doesnt still_getting not_working wont_work fail failed failing crash missing
        messed screwed ruined ugly awkward confusing no_sense looks_off
        여전히 아직도 안_되 안_돼 안_됨 안_나와 안_보여 이상하 이상해 어색 별로 엉망 깨져""",
    "misunderstood": """^no ^nope ^nah instead i_wanted i_asked supposed_to
        ^아니 ^아냐 ^아뇨 아니라 아니고 아닌데 아니야 말고> 대신""",
    "scope": """^dont ^do_not no_need dont_need not_yet leave as_is for_now
        지_마 지는_마 필요_없 그대로_둬 놔둬 놔두 냅둬 빼고 빼줘 만_고쳐 만_수정""",
}
_PHRASES = Phrases(_FORMS)

_QUOTES_PER_CATEGORY = 2
_MOST_LISTED = 5
_LONGEST_QUOTE = 110


@dataclass(frozen=True)
class Labelled:
    """`category` is empty for a message that corrects nothing."""

    message: Message
    category: str


@dataclass(frozen=True)
class DatedQuote:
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
    newest: list[DatedQuote]


@dataclass(frozen=True)
class CountedHabit:
    said: DatedQuote | None
    times: int


@dataclass(frozen=True)
class RepeatRate:
    """How often a habit was said again, among the messages typed in its project meanwhile."""

    repeats: int
    messages: int


@dataclass(frozen=True)
class LearnedHabit:
    said: DatedQuote | None
    learned: str
    before: RepeatRate
    after: RepeatRate


@dataclass(frozen=True)
class AddedContext:
    """What the hooks gave the model. `tokens` is an estimate."""

    blocks: int
    bytes: int
    tokens: int


@dataclass(frozen=True)
class Figures:
    """The field names, here and in the parts, are those of `dangbu report --json`."""

    first: str
    last: str
    sessions: int
    messages: int
    corrections: int
    habits: int
    categories: list[Category]
    hosts: list[Rate]
    weeks: list[Rate]
    repeated: list[CountedHabit]
    learned: list[LearnedHabit]
    stops: int
    stoppers: list[CountedHabit]
    added: AddedContext

    def without_words(self) -> "Figures":
        return replace(
            self,
            categories=[replace(one, newest=[]) for one in self.categories],
            repeated=[replace(one, said=None) for one in self.repeated],
            learned=[replace(one, said=None) for one in self.learned],
            stoppers=[replace(one, said=None) for one in self.stoppers],
        )


def label_by_detector(messages: list[Message]) -> list[Labelled]:
    corrections = ([one for one in message.findings if one.corrects] for message in messages)
    return [Labelled(one, category_of(its) if its else "") for one, its in zip(messages, corrections, strict=True)]


def judge_batches(messages: list[Message]) -> list[list[Message]]:
    """Each small enough for a local model's window."""
    found: list[list[Message]] = []
    room = 0
    for message in messages:
        size = len((message.text[:_LONGEST_JUDGED] + message.answer).encode())
        if size >= room or len(found[-1]) == _MESSAGES_PER_CALL:
            found.append([])
            room = _BYTES_PER_CALL
        found[-1].append(message)
        room -= size
    return found


def label_by_judge(
    judge: Responder, messages: list[Message], on_call: Callable[[], object]
) -> tuple[list[Labelled], list[str]]:
    """The messages that were judged, and why any others were not. A failed call must not pass for a calm week."""
    labelled: list[Labelled] = []
    errors, in_a_row = [], 0
    for batch in judge_batches(messages):
        on_call()
        try:
            verdicts = ask_judge(judge, [_for_the_judge(message) for message in batch])
        except ModelError as error:
            errors.append(str(error))
            if (in_a_row := in_a_row + 1) == _FAILURES_IN_A_ROW:
                break
        else:
            labelled += map(_with_verdicts, batch, verdicts)
            in_a_row = 0
    return labelled, list(dict.fromkeys(errors))


def category_of(findings: list[Finding]) -> str:
    """Few corrections name their complaint outright, so the short ones are also sorted by their form.

    A habit that blames nothing is `other`: its "don't" tells nothing of what the agent did.
    """
    named = category(" ".join(one.quote for one in findings))
    if named != "other":
        return named
    plain = (one.quote for one in findings if one.kind != "standing" and len(one.quote) <= _LONGEST_PLAIN)
    found = {name for quote in plain for name in _PHRASES.find(words_of(quote))}
    return next((name for name in _FORMS if name in found), "other")


def count_figures(scratch: Store, labelled: list[Labelled], since: float, host: str | None) -> Figures:
    """`scratch` is a copy of the store. Repeats are found by learning the messages into it, as `learn` would."""
    messages = [one.message for one in labelled]
    habits = of_project(scratch, None, LASTING_KINDS)
    stops = Counter(stop.record for stop in reversed(activity.stops(scratch, since=since, host=host)))
    for message in messages:
        decide(scratch, message)
    times_said = _times_said(scratch, messages)
    return Figures(
        first=day(messages[0].said.said_at) if messages else "",
        last=day(messages[-1].said.said_at) if messages else "",
        sessions=len({message.said.session for message in messages}),
        messages=len(messages),
        corrections=sum(bool(one.category) for one in labelled),
        habits=len(times_said),
        categories=_categories(labelled),
        hosts=sorted(_rates(labelled, lambda message: message.said.host).values(), key=lambda rate: -rate.messages),
        weeks=_weeks(labelled),
        repeated=_top_habits(
            scratch, Counter({one: len(times) for one, times in times_said.items() if len(times) > 1})
        ),
        learned=_learned(habits, times_said, messages),
        stops=stops.total(),
        stoppers=_top_habits(scratch, stops),
        added=_added(activity.injected(scratch, since=since, host=host)),
    )


def _for_the_judge(message: Message) -> SentMessage:
    return SentMessage(message.text[:_LONGEST_JUDGED], message.answer)


def _with_verdicts(message: Message, verdicts: list[Verdict]) -> Labelled:
    findings = [Finding(verdict.quote, verdict.kind, 1.0) for verdict in verdicts]
    return Labelled(replace(message, findings=findings), verdicts[0].category if verdicts else "")


def _dated_quote(quote: str, when: float, host: str, project: str) -> DatedQuote:
    # This splits at either slash, as history may come from another system. A session with no folder has its own path.
    folder = "" if project.endswith(".jsonl") else PureWindowsPath(project).name
    return DatedQuote(shorten(printable(redact(quote)), _LONGEST_QUOTE), day(when), host, printable(folder))


def _last_said(habit: Record) -> DatedQuote:
    return _dated_quote(habit.quote, habit.last_said_at, habit.host, habit.project)


def _corrected(message: Message) -> DatedQuote:
    said = message.said
    return _dated_quote(" ".join(one.quote for one in message.findings), said.said_at, said.host, said.project)


def _categories(labelled: list[Labelled]) -> list[Category]:
    found = []
    for name in CATEGORIES:
        corrections = [one.message for one in reversed(labelled) if one.category == name]
        found.append(Category(name, len(corrections), [*map(_corrected, corrections[:_QUOTES_PER_CATEGORY])]))
    return sorted(found, key=lambda one: (one.name == "other", -one.corrections))


def _rates(labelled: list[Labelled], name_of: Callable[[Message], str]) -> dict[str, Rate]:
    messages = Counter(name_of(one.message) for one in labelled)
    corrections = Counter(name_of(one.message) for one in labelled if one.category)
    return {name: Rate(name, count, corrections[name]) for name, count in messages.items()}


def _weeks(labelled: list[Labelled]) -> list[Rate]:
    """Every week from the first to the last, named by its Monday."""

    def monday(message: Message) -> date:
        today = date.fromtimestamp(message.said.said_at)
        return today - timedelta(today.weekday())

    if not labelled:
        return []
    rates = _rates(labelled, lambda message: monday(message).isoformat())
    first, last = monday(labelled[0].message), monday(labelled[-1].message)
    names = ((first + timedelta(days)).isoformat() for days in range(0, (last - first).days + 1, 7))
    return [rates.get(name, Rate(name, 0, 0)) for name in names]


def _times_said(scratch: Store, messages: Iterable[Message]) -> dict[str, list[float]]:
    """For each habit in force, when these messages said it."""
    turns = {message.said.turn for message in messages}
    said = (one for habit in of_project(scratch, None, LASTING_KINDS) for one in sightings_of(scratch, habit))
    times_said = defaultdict(list)
    for one in sorted(said, key=lambda one: one.said_at):
        if one.turn in turns:
            times_said[one.record].append(one.said_at)
    return times_said


def _top_habits(scratch: Store, counts: Counter[str]) -> list[CountedHabit]:
    leading = [one for one, _ in counts.most_common(_MOST_LISTED)]
    return [CountedHabit(_last_said(habit), counts[habit.id]) for habit in with_ids(scratch, leading)]


def _learned(habits: list[Record], times_said: dict[str, list[float]], messages: list[Message]) -> list[LearnedHabit]:
    """The learned habits that were ever repeated. The first time that one was said is no repeat."""
    found = []
    for habit in (one for one in habits if one.id in times_said):
        first = min(habit.said_at, times_said[habit.id][0])
        repeats = [when for when in times_said[habit.id] if when > first]
        near = (message.said for message in messages if habit.project in ("", message.said.project))
        typed = [said.said_at for said in near if said.said_at > first]
        before = RepeatRate(*(sum(when <= habit.learned_at for when in times) for times in (repeats, typed)))
        after = RepeatRate(len(repeats) - before.repeats, len(typed) - before.messages)
        found += [LearnedHabit(_last_said(habit), day(habit.learned_at), before, after)] if repeats else []
    return sorted(found, key=lambda one: -one.before.repeats - one.after.repeats)


def _added(sent: activity.Injected) -> AddedContext:
    """Hangul takes three bytes and about one token; ASCII one byte and a quarter of a token."""
    syllables = (sent.size - sent.characters) / 2
    return AddedContext(sent.pins + sent.reminders, sent.size, round(syllables + (sent.characters - syllables) / 4))

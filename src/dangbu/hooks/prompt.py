"""A prompt: note what the user typed, and remind the model of the few records that bear on it, most often none.

The rare prompts that need something else go to `take_back`, `hard_rule` or `repin`, which are imported only then.
"""

from __future__ import annotations

import time

from dangbu.home.locale import language_of, tr
from dangbu.hooks.events import config_or_defaults
from dangbu.language.quoting import block
from dangbu.language.reversals import asks_to_forget
from dangbu.live.folder import LiveFolder
from dangbu.store.database import read_store
from dangbu.store.records import with_ids
from dangbu.store.search import search
from dangbu.transcripts.speech import typed_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from dangbu.home.config import Config
    from dangbu.hooks.events import Event, Reply
    from dangbu.store.database import Store
    from dangbu.store.records import Record

_HARD_RULE_NAMES = "hardrule firmrule strictrule fastrule 강제규칙 강제룰 하드룰 하드규칙 절대규칙으로 규칙으로강제"
_LONGEST_WITH_A_RULE = 20_000
_STALE_PINS = "stale-pins"
_MOST_REMINDERS = 3
_MOST_WEIGHED = 12
_LONGEST_BLOCK = 4000  # Bytes, well inside every host's cap.
# For how many typed messages a record counts as shown lately.
_AFTER_PIN, _AFTER_REMINDER = 5, 60
# The score that a record needs. It is higher for one that the model has in its pin, and for one that is in doubt.
_UNPINNED, _PINNED, _CANDIDATE, _AT_A_QUESTION = 0.5, 1.0, 1.25, 2.5
_SHARE_OF_THE_BEST = (0, 0.7, 0.85)  # Of the best score, which the first, second and third also need.
# A request for knowledge asks for no work, so few habits bear on it.
_KNOWLEDGE_OPENINGS = "what is|what's|whats|what are|what does|why is it|how does|how do i|is it|who |explain"
_KNOWLEDGE_WORDS = "difference between| mean|stand for|뭐야|뭐예|뭐에요|뭐지|뭐였|뭔가요|뭔지|무슨 뜻|차이|원리|개념"


def answer_prompt(event: Event, reply: Reply) -> None:
    typed = "" if event.agent else typed_words(event.prompt)
    if not typed:
        return
    event.state.note_prompt(typed)
    if event.state.turn_number == 1 or event.unattended:
        event.state.note_origin(event.transcript, unattended=event.unattended)
    if asks_to_forget(typed):
        from dangbu.hooks.take_back import take_back

        take_back(event, reply, language_of(typed))
        return
    if _names_a_hard_rule(typed):
        from dangbu.hooks.hard_rule import answer_hard_rule

        if answer_hard_rule(event, reply, typed):
            return
    if LiveFolder(_STALE_PINS).take(event.session):
        from dangbu.hooks.repin import pin_again

        if pin_again(event, reply, language_of(typed)):
            return
    _remind(event, reply, typed)


def _names_a_hard_rule(typed: str) -> bool:
    """A quick look, so that no other prompt pays for importing the grammar."""
    squeezed = typed.lower().replace(" ", "") if len(typed) < _LONGEST_WITH_A_RULE else ""
    return any(name in squeezed for name in _HARD_RULE_NAMES.split())


def note_stale_pin(event: Event) -> None:
    """The model does not see a command such as `/dangbu forget`, so the next prompt brings it a new pin."""
    LiveFolder(_STALE_PINS).put(event.session, True)


class Match:
    """A record that shares terms with a prompt. `verdict` is `sent`, or why not: `weak`, `outranked` or `shown`."""

    def __init__(self, record: Record, score: float, terms: list[str]) -> None:
        self.record = record
        self.score = score
        self.terms = terms
        self.needed = 0.0
        self.verdict = "sent"


def _remind(event: Event, reply: Reply, prompt: str) -> None:
    if (store := read_store()) is None:
        return
    pin, turn = event.state.pin, event.state.turn_number
    pinned = set(pin.ids if pin else ())
    shown = {one for one, when in event.state.reminded.items() if turn - when < _AFTER_REMINDER}
    if pin and turn - pin.turn <= _AFTER_PIN:
        shown |= pinned
    with store:
        matches = weigh(store, event.project, event.host.name, prompt, pinned=pinned, shown=shown)
    strong = [match for match in matches if match.verdict in ("sent", "shown")]
    most = most_reminders(config_or_defaults(event, reply)) if strong else 0  # Most prompts need no config read.
    chosen = [match.record for match in strong[:most] if match.verdict == "sent"]
    # What was first said in this very context is still in front of the model.
    chosen = [one for one in chosen if one.session != event.session or (pin and one.said_at < pin.at)]
    _send(event, reply, chosen, prompt)


def send_late_habits(event: Event, reply: Reply, ids: list[str]) -> None:
    """The judge's verdict on the end of one session may come after the next has had its pin."""
    if (pin := event.state.pin) and (store := read_store()):
        with store:
            found = with_ids(store, (one for one in ids if one not in pin.ids and one not in event.state.reminded))
        late = [one for one in found if one.is_in_force and one.only_host in ("", event.host.name)]
        _send(event, reply, late, event.prompt)


def _send(event: Event, reply: Reply, chosen: list[Record], prompt: str) -> None:
    room = 2 * _LONGEST_BLOCK - len(reply.context.encode())
    while len(chosen) > 1 and len(reminder_block(chosen, prompt).encode()) > _LONGEST_BLOCK:
        chosen.pop()
    if chosen and len((text := reminder_block(chosen, prompt)).encode()) <= room:
        from dangbu.store.activity import note_injection

        reply.add_context(text)
        event.state.note_reminded(one.id for one in chosen)
        note_injection(event.project, event.host.name, event.session, "reminder", len(chosen), text)


def most_reminders(config: Config) -> int:
    return min(config.integer("memory.reminders", _MOST_REMINDERS), _MOST_REMINDERS)


def weigh(
    store: Store,
    project: str,
    host: str,
    prompt: str,
    *,
    pinned: Container[str] = (),
    shown: Container[str] = (),
    most: int = _MOST_REMINDERS,
) -> list[Match]:
    """The nearest records, best first, each with its verdict."""
    now = time.time()
    matches: list[Match] = []
    for one, score, terms in search(store, project, prompt, _MOST_WEIGHED):
        found = (each for each in with_ids(store, [one]) if each.said_at <= now and each.only_host in ("", host))
        matches += [Match(each, score, terms) for each in found]
    matches.sort(key=lambda match: (match.score, match.record.times, match.record.said_at), reverse=True)
    first_of = {match.record.fingerprint: match for match in reversed(matches)}  # A record may be global too.
    matches = [match for match in matches if first_of[match.record.fingerprint] is match]
    # One that was shown lately keeps its place, so that asking again does not bring up ever weaker matches.
    place, is_question = 0, _asks_for_knowledge(prompt)
    for match in matches:
        needed = _AT_A_QUESTION if is_question else _needed(match.record, pinned)
        match.needed = max(needed, matches[0].score * _SHARE_OF_THE_BEST[min(place, _MOST_REMINDERS - 1)])
        if match.score < match.needed:
            match.verdict = "weak"
        elif place == most:
            match.verdict = "outranked"
        else:
            place += 1
            match.verdict = "shown" if match.record.id in shown else "sent"
    return matches


def reminder_block(records: list[Record], prompt: str) -> str:
    if not records:
        return ""
    language = language_of(prompt)
    introduction = tr(
        "This user said the following earlier, and it may bear on this request (verbatim, from dangbu's memory).",
        "이 사용자가 예전에 한 말 중 이번 요청과 관련 있을 수 있는 것입니다(dangbu가 기억한 원문).",
        language,
    )
    return block(introduction, [one.as_line(language, sourced=True) for one in records], language)


def _needed(record: Record, pinned: Container[str]) -> float:
    if record.kind == "candidate":
        return _CANDIDATE
    return _PINNED if record.id in pinned else _UNPINNED


def _asks_for_knowledge(prompt: str) -> bool:
    short = prompt.lower() if len(prompt) < 160 else ""
    openings, words = _KNOWLEDGE_OPENINGS.split("|"), _KNOWLEDGE_WORDS.split("|")
    return any(map(short.startswith, openings)) or any(word in short for word in words)

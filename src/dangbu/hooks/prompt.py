"""A prompt: note what the user typed, then take back or make a rule as they ask, or remind the model of one."""

from __future__ import annotations

import os
import time

from dangbu.home.locale import language_of, tr
from dangbu.home.text import one_line
from dangbu.hooks.events import config_or_defaults
from dangbu.language.quoting import OPENING, block
from dangbu.language.reversals import asks_to_forget
from dangbu.learning import notices
from dangbu.live.folder import LiveFolder
from dangbu.store.database import HOOK_PATIENCE, StoreError, open_store, read_store
from dangbu.store.records import first_said_in_session, sightings_of, with_ids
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
_ROOM_BESIDE_PIN = 2000  # For the other lines that a prompt may bring.
_MOST_REMINDERS = 3
_MOST_WEIGHED = 12
_LONGEST_BLOCK = 4000  # Bytes, well inside every host's cap.
# For how many typed messages a record counts as shown lately.
_AFTER_PIN, _AFTER_REMINDER = 5, 60
# The score that a record needs: the nearer it is to the model already, or the more doubtful, the higher.
_UNPINNED, _PINNED, _CANDIDATE, _AT_A_QUESTION = 0.5, 1.0, 1.25, 2.5
_SHARE_OF_THE_BEST = (0, 0.7, 0.85)  # What the first, second and third need besides.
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
        _take_back(event, reply, language_of(typed))
        return
    if _names_a_hard_rule(typed):
        from dangbu.hooks.hard_rule import answer_hard_rule

        if answer_hard_rule(event, reply, typed, lambda store: _just_changed(store, event, 1)):
            return
    if not (LiveFolder(_STALE_PINS).take(event.session) and _pin_again(event, reply, language_of(typed))):
        _remind(event, reply, typed)


def _names_a_hard_rule(typed: str) -> bool:
    """A quick look, which spares any other prompt the grammar."""
    squeezed = typed.lower().replace(" ", "") if len(typed) < _LONGEST_WITH_A_RULE else ""
    return any(name in squeezed for name in _HARD_RULE_NAMES.split())


# The model does not see a command such as `/dangbu forget`, so the next prompt brings it a new pin.


def note_stale_pin(event: Event) -> None:
    LiveFolder(_STALE_PINS).put(event.session, True)


def _pin_again(event: Event, reply: Reply, language: str) -> bool:
    """Whether that was needed."""
    from copy import copy

    from dangbu.hooks.pin import compose_pin

    if (store := read_store()) is None:
        return False
    smaller = copy(event)
    smaller.host = copy(event.host)
    smaller.host.longest_context -= _ROOM_BESIDE_PIN
    with store:
        pin = compose_pin(smaller, store, config_or_defaults(event, reply))
    if set(pin.ids) == set(sent.ids if (sent := event.state.pin) else ()):
        return False
    english = "The user has changed their rules. Drop the forbidden lines and habits in dangbu's earlier blocks."
    korean = "사용자가 규칙을 바꿨습니다. dangbu의 이전 블록에 있던 금지 사항과 습관은 더 따르지 마세요."
    instead = tr(" These take their place:\n", " 대신 다음을 따르세요.\n", language) + pin.text if pin.text else ""
    reply.context = f"{OPENING} {tr(english, korean, language)}{instead}"
    event.state.note_pin("", pin.ids)
    return True


# Reminders: a few records that bear on the prompt, and most often none.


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


# "Don't remember that."


def _take_back(event: Event, reply: Reply, language: str) -> None:
    """If the habit is not stored yet, the learning after this turn reads the same request and undoes it."""
    from dangbu.learning.undo import UNDO_REACH, undo

    lines = []
    try:
        with open_store(HOOK_PATIENCE) as store:
            changed = _just_changed(store, event, UNDO_REACH)
            unread = [one.quote for one in changed if not any(it.turn for it in sightings_of(store, one))]
            for record in changed:
                if record.enforcement == "firm" and record.session != event.session:  # Only its firmness is new.
                    lines.append(notices.line("softened", undo(store, record, "enforced")))
                    continue
                is_retired = record.state == "retired"
                undo(store, record, "retired" if is_retired else "added")
                lines.append(notices.line("restored" if is_retired else "forgotten", record))
            if unread and os.path.isfile(event.transcript):
                _mark_disowned(store, event, unread, UNDO_REACH)
    except StoreError as error:
        if error.cause != "locked":
            raise
    nothing = tr("Nothing will be kept of what you just said.", "방금 한 말은 기억하지 않습니다.", language)
    reply.tell("\n".join(f"{OPENING} {line}" for line in lines or [nothing]))
    if lines:
        reply.context = OPENING + tr(
            " As the user asked, dangbu has forgotten what it had just learned. That needs nothing from you.",
            " 사용자의 요청대로 dangbu가 방금 배운 것을 지웠습니다. 이를 위해 따로 할 일은 없습니다.",
            language,
        )


def _mark_disowned(store: Store, event: Event, quotes: list[str], reach: int) -> None:
    """Learning knows no message for what a hook or the agent kept, and would take back the one before it as well."""
    from dangbu.language.denoise import load_denoise_rules
    from dangbu.learning.messages import messages_of, read_dialogue
    from dangbu.store.progress import mark_turn

    session = read_dialogue(event.transcript)
    lines = [entry.line for entry in session.entries if entry.origin == "human"][-1 - reach :]
    for message in messages_of(session, event.project, load_denoise_rules(), min(lines, default=1) - 1):
        if any(one_line(quote) in one_line(message.text) for quote in quotes):
            mark_turn(store, message.said.turn, forgotten=True)


def _just_changed(store: Store, event: Event, turns: int) -> list[Record]:
    """What is yet to be announced, else what was last announced, else what came of the last messages unannounced."""
    announced = event.state.take_announced(turns)
    for ids in (notices.changed_ids(notices.take(event.project, event.session)), announced):
        if found := with_ids(store, ids):
            return found
    said_here = first_said_in_session(store, event.project, event.session)
    for prompt in reversed(event.state.prompts[-1 - turns : -1]):
        if found := [one for one in said_here if one.quote in prompt]:
            return found
    return []

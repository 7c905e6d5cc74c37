"""The pin: the block that opens a context. One composer fits it into the host's cap.

The order, and the claim on that room: forbidden lines, the restore block after a compaction, the skill, habits. The
forbidden lines and habits together must also stay within the user's `memory.pinBudget`.
"""

from __future__ import annotations

import os
from functools import cached_property

from dangbu.home.folders import note_of
from dangbu.home.locale import language_of, tr, user_language
from dangbu.hooks.events import Failsafe, config_or_defaults
from dangbu.language.quoting import block, inert
from dangbu.store.activity import note_injection
from dangbu.store.database import read_store
from dangbu.store.records import LASTING_KINDS, MOST_COUNTED, Pinnable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dangbu.home.config import Config
    from dangbu.hooks.events import Event, Reply
    from dangbu.store.database import Store
    from dangbu.store.records import Record

_UNCAPPED = 60_000  # For a host that takes any size, this only bounds a skill.
_SHARE_AFTER_COMPACTION = 0.35  # Of the cap, the most that the skill and habits hold back from the restored session.
_SHARE_BESIDE_SKILL = 0.25  # Of the cap, the most that habits hold back from the skill.
_LINES_TRIED_WHEN_FULL = 5


class Pin:
    """A block, and the ids of the records that its context now holds, in the block or in the host's own files."""

    def __init__(self, text: str, ids: list[str]) -> None:
        self.text = text
        self.ids = ids


def send_pin(event: Event, reply: Reply) -> None:
    """It stays as it is for the whole context, so that the host's prompt cache holds."""
    with Failsafe(event, reply):
        _tell_of_gone_folder(event, reply)
    if event.source == "resume" and (sent := event.state.pin):
        reply.pinned = sent.text  # The host still has the block; sending it again would pile up.
        return
    config, pin = config_or_defaults(event, reply), None
    with Failsafe(event, reply):
        if store := read_store():
            with store:
                pin = compose_pin(event, store, config)
    pin = pin or compose_pin(event, None, config)  # The skill and the restored session do not need the store.
    if event.host.pins_system_prompt:
        reply.pinned = pin.text
    else:
        reply.context = pin.text
    event.state.note_pin(reply.pinned, pin.ids)
    if pin.text:
        name = "restore" if event.needs_restoring else "pin"
        note_injection(event.project, event.host.name, event.session, name, len(pin.ids), pin.text)


def _tell_of_gone_folder(event: Event, reply: Reply) -> None:
    """Why rules that the user counts on may be missing. It is said until a person was there to see it."""
    if event.kind == "start" and not event.agent:
        note = note_of(event.project)
        if note.followed and not (note.visited or event.unattended):
            from dangbu.store.moving import tell_of_gone_folder

            if gone := tell_of_gone_folder(note):
                reply.tell(f"[dangbu] {gone}")


def compose_pin(event: Event, store: Store | None, config: Config) -> Pin:
    budget, guidance = pin_budget(config), ""
    composer = _Composer(event, store if budget else None, budget)
    if event.subagent_models and not event.agent and config.flag("routing", False):
        from dangbu.hooks import routing

        guidance = composer.spend(routing.guidance(event, config, composer.language))  # First, as it is never cut.
    pin = composer.compose()
    pin.text = f"{pin.text}\n{guidance}".strip()
    return pin


def pin_budget(config: Config) -> int:
    return config.integer("memory.pinBudget", 8000)


class _Section:
    """A heading and as many quotes as fit."""

    def __init__(self, heading: str, source: Pinnable | None) -> None:
        self.heading = heading
        self.source = source
        self.total = source.count() if source else 0
        self.lines: list[str] = []
        self.ids: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join([self.heading, *self.lines]) if self.lines else ""


class _Composer:
    def __init__(self, event: Event, store: Store | None, pin_budget: int) -> None:
        self.event = event
        self.restored = ""
        self.measure = _in_utf16_units if event.host.counts_utf16 else _in_bytes
        self.cap = event.host.longest_context or _UNCAPPED + pin_budget
        forbidden, habits = (
            Pinnable(store, kind, event.project, event.host.name, subagent=bool(event.agent)) if store else None
            for kind in LASTING_KINDS
        )
        self.language = _language(event, forbidden, habits)
        self.forbidden = _Section(self.tr("The user forbade:", "사용자가 금지한 것:"), forbidden)
        self.habits = _Section(self.tr("How the user wants you to work:", "사용자가 원하는 작업 방식:"), habits)
        frame = self.frame([self.left_out_line("9999+")])
        self.room = self.cap - self.measure(frame)  # In the host's unit.
        self.pin_room = pin_budget - _in_bytes(frame)  # In bytes, for quotes alone.

    def tr(self, english: str, korean: str) -> str:
        return tr(english, korean, self.language)

    def compose(self) -> Pin:
        self.fill(self.forbidden)
        skill = self.skill()
        if self.event.needs_restoring:
            wanted = self.measure(skill) + self.room_for_habits()
            self.restored = self.spend(self.restore(self.room - min(wanted, int(self.cap * _SHARE_AFTER_COMPACTION))))
        if skill:
            held_back = min(self.room_for_habits(), int(self.cap * _SHARE_BESIDE_SKILL), self.room // 2)
            skill = self.spend(self.cut_skill(skill, self.room - held_back))
        self.fill(self.habits)

        ids = self.forbidden.ids + self.habits.ids
        left_out = max(0, self.forbidden.total + self.habits.total - len(ids))
        parts = [part for part in (self.forbidden.text, self.restored, skill, self.habits.text) if part]
        if not parts:
            return Pin("", ids)
        if left_out:
            uncounted = MOST_COUNTED in (self.forbidden.total, self.habits.total)
            parts.append(self.left_out_line(f"{left_out}+" if uncounted else str(left_out)))
        return Pin(self.frame(parts), ids)

    def spend(self, text: str) -> str:
        self.room -= self.measure(text) + 1 if text else 0
        return text

    def fill(self, section: _Section) -> None:
        """Take the lines that fit, skipping one that is too long in favour of shorter ones after it."""
        if not section.source or not section.total:
            return
        heading, misfits, taken = f"{section.heading}\n", 0, set()
        for record in section.source:
            if record.fingerprint in taken or self.is_said(record):
                section.ids.append(record.id)
                continue
            line = record.as_line(self.language)
            cost, size = self.measure(heading + line) + 1, _in_bytes(heading + line) + 1
            if cost <= self.room and size <= self.pin_room:
                taken.add(record.fingerprint)
                section.lines.append(line)
                section.ids.append(record.id)
                self.room, self.pin_room, heading = self.room - cost, self.pin_room - size, ""
            elif (misfits := misfits + 1) == _LINES_TRIED_WHEN_FULL:
                break

    def is_said(self, record: Record) -> bool:
        """Whether the context has it anyway: in the host's own files, or as a restored habit."""
        is_restored = record.kind == "standing" and f"- {record.quote} (#" in self.restored
        return not record.needs_request and (is_restored or self.is_sent_by_host(record))

    @cached_property
    def is_sent_by_host(self) -> Callable[[Record], bool]:
        """Some sub-agents get no such files, and a context that goes on may have them as they were at its start."""
        event, host = self.event, self.event.host
        paths = [os.path.join(event.checkout, name) for name in host.project_instructions]
        paths += map(host.path, host.own_instructions)
        if event.agent or event.source in ("resume", "fork") or not any(map(os.path.exists, paths)):
            return lambda _: False
        from dangbu.hooks.instructions import SHARED, rules_sent, wording

        since = event.state.started_at if event.source == "compact" else float("inf")
        rules = rules_sent(host, event.checkout, os.path.realpath(event.folder or event.cwd), since)
        # A forbidden line may only name a thing, so it counts only where `share` put it.
        return lambda one: bool(rules) and SHARED * (one.kind == "forbidden") + wording(one.quote) in rules

    def room_for_habits(self) -> int:
        """The room that habits would take if they came next."""
        room, pin_room = self.room, self.pin_room
        self.fill(_Section(self.habits.heading, self.habits.source))
        wanted, self.room, self.pin_room = room - self.room, room, pin_room
        return wanted

    def restore(self, room: int) -> str:
        from dangbu.compaction.summary import restore_text
        from dangbu.compaction.trim import trim_for_a_summary
        from dangbu.home.errors import DangbuError
        from dangbu.store.rulings import rulings_of
        from dangbu.transcripts.reader import read_session

        def measure(text: str) -> int:
            return self.measure(inert(text))

        try:
            session = read_session(self.event.transcript, trim=trim_for_a_summary())
        except DangbuError:
            return ""
        return inert(restore_text(session, room - 1, measure, self.event.host, rulings_of(session.id)))

    def skill(self) -> str:
        """A persona is the main agent's role."""
        from dangbu.skills.persona import agents_skill

        chosen = None if self.event.agent else agents_skill(self.event.project)
        if chosen is None:
            return ""
        name, text = chosen
        heading = self.tr(f"The skill that the user chose ({name}):", f"사용자가 고른 스킬({name}):")
        return inert(f"{heading}\n{text}\n")

    def cut_skill(self, skill: str, room: int) -> str:
        if self.measure(skill) < room:
            return skill
        note = self.tr("… (cut; `dangbu skill show` prints it whole)\n", "… (생략됨. 전체는 `dangbu skill show`)\n")
        room -= self.measure(note) + 1
        while room > 0 and self.measure(skill) > room:
            skill = skill[: min(len(skill) - 1, len(skill) * room // self.measure(skill))]
        return skill + note if room > 0 else ""

    def left_out_line(self, count: str) -> str:
        return self.tr(
            f"({count} more did not fit; dangbu brings one back when a request calls for it.)",
            f"({count}개는 자리가 없어 뺐습니다. 관련 요청이 오면 dangbu가 알려 줍니다.)",
        )

    def frame(self, parts: list[str]) -> str:
        introduction = self.tr(
            "What this user said earlier, kept verbatim by dangbu.",
            "이 사용자가 예전에 한 말을 dangbu가 그대로 옮긴 것입니다.",
        )
        tool = f"{self.event.host.tool_prefix}remember"
        advice = self.tr(
            f"When the user has just stated a lasting habit, call {tool} with their exact words.",
            f"사용자가 앞으로도 지킬 습관을 방금 말했다면 그 말 그대로 {tool} 도구를 호출하세요.",
        )
        return block(introduction, parts if self.event.agent else [*parts, advice], self.language)


def _language(event: Event, *sources: Pinnable | None) -> str:
    """That of the user's latest prompts, else of their strongest lines."""
    said = event.state.prompts[-3:] if event.source == "compact" or event.agent else []
    for source in sources:
        said += [one.quote for one, _ in zip(source or (), range(3), strict=False)]
    return language_of("".join(said)) if said else user_language()


def _in_bytes(text: str) -> int:
    return len(text.encode())


def _in_utf16_units(text: str) -> int:
    return len(text.encode("utf-16")) // 2 - 1  # Less the byte order mark. This codec needs no import.

"""All that one hook of a session leaves for the next. Each value is a file, named here and nowhere else."""

from __future__ import annotations

import json
import os
import time

from dangbu.live.folder import LiveFolder, live_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_PROMPTS_KEPT = 12
_PROMPT_ENDS = 4000  # Of a long prompt, the start and the end: that is where people type around a paste.
_LAST_LINES, _LONGEST_QUESTION = 3, 800


class SentPin:
    """The pin of a context. Its `text` is kept only for a host that needs it again at every prompt."""

    def __init__(self, text: str, ids: list[str], turn: int, at: float) -> None:
        self.text = text
        self.ids = ids
        self.turn = turn
        self.at = at


class LatestMessage:
    """What the user said in this turn: pairs of the agent's question, if there was one, and their own words."""

    def __init__(self, exchanges: list[list[str]], steps: list[str] | None = None) -> None:
        self.exchanges = exchanges
        self.steps = steps  # What it asks for, once a guard has had it read.

    @property
    def typed(self) -> str:
        return "\n".join(words for _, words in self.exchanges)


class SessionState:
    """A sub-agent has a context of its own, and shares the session's place, prompts and work with the main agent."""

    def __init__(self, host: str, session: str, agent: str = "") -> None:
        self._session = LiveFolder(host, session)
        self._context = LiveFolder(host, session, agent) if agent else self._session

    # Where the session runs.

    @property
    def place(self) -> tuple[str, str] | None:
        """Its project, and the top of its worktree."""
        place = self._session.get("place")
        return (place[0], place[1]) if place else None

    @property
    def started_at(self) -> float:
        """When its place was noted; 0 if it was not."""
        path = self._session.file("place")
        return os.path.getmtime(path) if os.path.exists(path) else 0

    def note_place(self, project: str, checkout: str) -> None:
        self._session.put("place", [project, checkout], is_path=True)
        self._session.drop("worktree")

    @property
    def worktree(self) -> str:
        """One that the agent has entered since."""
        return str(self._context.get("worktree") or self._session.get("worktree", ""))

    def note_worktree(self, checkout: str) -> None:
        self._context.put("worktree", checkout, is_path=True)

    @property
    def transcript(self) -> str:
        return str(self._session.get("origin", {}).get("transcript", ""))

    @property
    def unattended(self) -> bool:
        return bool(self._session.get("origin", {}).get("unattended"))

    def note_origin(self, transcript: str, *, unattended: bool) -> None:
        self._session.put("origin", {"transcript": transcript, "unattended": unattended})

    # What the user typed. No machine's prompt is among it.

    @property
    def prompts(self) -> list[str]:
        """The last few, oldest first and redacted."""
        return list(self._session.get("prompts", {}).get("texts", ()))

    @property
    def prompt(self) -> str:
        return "".join(self.prompts[-1:])

    @property
    def turn_number(self) -> int:
        """How many there have been."""
        return int(self._session.get("prompts", {}).get("turn", 0))

    def note_prompt(self, typed: str) -> None:
        texts = [*self.prompts, kept_words(typed)][-_PROMPTS_KEPT:]
        self._session.put("prompts", {"turn": self.turn_number + 1, "texts": texts})
        question = self._session.take("question", "")
        self.end_message()
        self.note_message(LatestMessage([[question, texts[-1]]]))

    # What may lift a guard. Each value is dropped before it is written, as on a full disk only that succeeds.

    @property
    def message(self) -> LatestMessage:
        return LatestMessage(**self._session.get("message", {"exchanges": []}))

    def note_message(self, message: LatestMessage) -> None:
        self._session.put("message", vars(message))

    def end_message(self) -> None:
        self._session.drop("message")

    def note_answers(self, answers: dict[str, str]) -> None:
        """To the questions of a tool, within a turn."""
        added = [[kept_words(question), kept_words(answer)] for question, answer in answers.items()]
        self.note_message(LatestMessage(self.message.exchanges + added))

    def note_last_words(self, answer: str) -> None:
        self._session.drop("question")
        if question := closing_words(answer):
            self._session.put("question", question)

    @property
    def is_asking(self) -> bool:
        return any(name.startswith("asking-") for name in self._context.names())

    def note_asking(self, call: str, subjects: dict[str, str]) -> None:
        """The host is asking the user whether this call may break these rules."""
        self._context.put(f"asking-{call}", subjects)

    def take_asking(self, call: str) -> dict[str, str]:
        return dict(self._context.take(f"asking-{call}", {}))

    def is_first_lift(self, rule: str) -> bool:
        """In this turn."""
        return self._session.once(f"lifted-{rule}-{self.turn_number}")

    # What this context was shown.

    @property
    def pin(self) -> SentPin | None:
        pin = self._context.get("pin")
        return SentPin(**pin) if pin else None

    def note_pin(self, text: str, ids: list[str]) -> None:
        self._context.put("pin", vars(SentPin(text, ids, self.turn_number, time.time())))
        self._context.drop("reminded")

    @property
    def reminded(self) -> dict[str, int]:
        """The turn at which each record was last sent as a reminder."""
        return dict(self._context.get("reminded", {}))

    def note_reminded(self, ids: Iterable[str]) -> None:
        self._context.put("reminded", self.reminded | dict.fromkeys(ids, self.turn_number))

    def note_compaction(self) -> None:
        self._context.put("compacted", True)

    def take_compaction(self) -> bool:
        return bool(self._context.take("compacted"))

    def note_our_summary(self, kept_pins: list[str]) -> None:
        """dangbu has answered a compaction. These pins stay in the context, with the messages that were kept."""
        self._context.put("summarised", kept_pins)

    def take_our_summary(self) -> list[str] | None:
        kept_pins: list[str] | None = self._context.take("summarised")
        return kept_pins

    # What the user was told of.

    def note_announced(self, ids: list[str]) -> None:
        self._session.put("announced", {"turn": self.turn_number, "ids": ids})

    def take_announced(self, within_turns: int) -> list[str]:
        announced = self._session.take("announced")
        return announced["ids"] if announced and self.turn_number - announced["turn"] <= within_turns else []

    # What the agent has done, for the guards.

    @property
    def has_edited_this_turn(self) -> bool:
        return bool(self._session.get("edited", {}).get("turn") == self.turn_number)

    def note_edit(self) -> None:
        self._session.put("edited", {"at": time.time(), "turn": self.turn_number})

    def is_due(self, check: str) -> bool:
        """Whether a check, such as the tests, has failed or has not passed since the last edit that was seen."""
        # A failure is noted as 0, and what never happened counts as 1: after a failure, and before any real time.
        edited_at = self._session.get("edited", {}).get("at", 1)
        return bool(self._session.get(f"passed-{check}", 1) < edited_at)

    def note_check(self, check: str, *, passed: bool) -> None:
        self._session.put(f"passed-{check}", time.time() if passed else 0)

    def is_first_refusal(self, reason: str, *, per_turn: bool) -> bool:
        """True once for each reason, in this context or in this turn."""
        return self._context.once(f"bounced-{reason}-{self.turn_number}" if per_turn else f"bounced-{reason}")


def erase_sessions(project: str) -> None:
    """Remove the state of every session that ran in a project, with its sub-agents'."""
    _erase(folder for folder in live_folders() if folder.get("place", [None])[0] == project)


def erase_session(session: str) -> None:
    """Remove one session's state, with its sub-agents'."""
    from dangbu.home.hosts import HOSTS

    _erase(LiveFolder(host, session) for host in HOSTS if session)


def _erase(sessions: Iterable[LiveFolder]) -> None:
    """A sub-agent's folder has its session's name, a dot, and its own."""
    names = tuple(f"{session.name}." for session in sessions)
    for folder in live_folders():
        if f"{folder.name}.".startswith(names):
            folder.delete()


def move_sessions(source: str, target: str, old: str, new: str) -> None:
    """The sessions and waiting notices of one project become another's, and the folder `old` is now `new`."""
    from dangbu.home.project import moved_path

    for folder in live_folders():
        if (place := folder.get("place")) and place[0] == source:
            folder.put("place", [target, moved_path(place[1], old, new)], is_path=True)
    notices = LiveFolder("notices")
    for name in notices.names():
        if (notice := notices.get(name, {})).get("project") == source:
            notices.put(name, notice | {"project": target})


def erase_words(wordings: Iterable[str]) -> None:
    """Prompts are blanked one by one, as their file also counts the turns. Any other value can be made again."""
    forms = {_as_in_json(form) for wording in wordings for form in (wording, " ".join(wording.split()))}

    def holds_them(text: str) -> bool:
        return any(form in text for form in forms)

    for folder in live_folders():
        for name in (name for name in folder.names(drafts=True) if holds_them(folder.text(name))):
            if name == "prompts" and (prompts := folder.get(name)):
                texts = ["…" if holds_them(_as_in_json(text)) else text for text in prompts["texts"]]
                folder.put(name, prompts | {"texts": texts})
            else:
                folder.drop(name)


def _as_in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def closing_words(answer: str) -> str:
    """The end of an answer, if it asks something."""
    if "?" not in answer[-_LONGEST_QUESTION:]:
        return ""
    lines = "\n".join([line for line in kept_words(answer).splitlines() if line.strip()][-_LAST_LINES:])
    return lines if len(lines) <= _LONGEST_QUESTION else lines[-_LONGEST_QUESTION:].partition(". ")[2]


def kept_words(prompt: str) -> str:
    """Redacted, and without the middle of a long one."""
    from dangbu.language.secrets import redact, redacted_end, redacted_start

    if len(prompt) <= 2 * _PROMPT_ENDS:
        return redact(prompt)
    start, end = redacted_start(prompt, _PROMPT_ENDS), redacted_end(prompt, _PROMPT_ENDS)
    return f"{start.rpartition(' ')[0]} […] {end.partition(' ')[2]}"

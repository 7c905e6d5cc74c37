"""Which guards a call or an answer breaks. The hook, `dangbu check` and the chat all ask here; nothing is recorded.

Most calls trigger no guard, and for those nothing is imported but the store.
"""

from __future__ import annotations

import os
from functools import cached_property

from dangbu.guards.guard import ANSWER, DONE, words_of
from dangbu.live.health import note_error
from dangbu.live.session import LatestMessage
from dangbu.store.database import read_store
from dangbu.store.enforcement import triggered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    from dangbu.calls.call import ToolCall
    from dangbu.guards.globs import Place
    from dangbu.live.session import SessionState
    from dangbu.store.enforcement import QuotedGuard

    # What the user's message means for a guard.
    Weight = Literal["lifted", "locked", "not named", "not asked"]


class Offence:
    """`subject` is the command, path or words that offend. With no `rule`, it is dangbu's own guard that objects."""

    def __init__(self, rule: QuotedGuard | None, subject: str, weight: Weight = "not named") -> None:
        self.rule = rule
        self.subject = subject
        self.weight = weight

    @property
    def is_lifted(self) -> bool:
        return self.weight == "lifted"


class Checker:
    """The guards in force for an agent in `folder`. Without a session, nothing was asked for and nothing has run."""

    def __init__(
        self, project: str, checkout: str, folder: str, host: str = "", session: SessionState | None = None
    ) -> None:
        self._project = project
        self._checkout = checkout
        self._folder = folder
        self._host = host
        self._session = session

    @cached_property
    def message(self) -> LatestMessage:
        """Without a session, set it to try one."""
        return self._session.message if self._session else LatestMessage([])

    @property
    def place(self) -> Place:
        from dangbu.guards.globs import Place

        folder = os.path.realpath(self._folder) if os.path.isabs(self._folder) else self._folder
        return Place(self._checkout, folder, os.path.expanduser("~"))

    def guards(self, words: Iterable[str]) -> list[QuotedGuard]:
        """Those that are filed under any of these words."""
        if (store := read_store()) is None:
            return []
        with store:
            rules = triggered(store, words, self._project, self._host)
        if any(rule.file for rule in rules):
            from dangbu.hooks.adopted import still_written

            return still_written(rules, self._checkout)
        return rules

    def check_call(self, call: ToolCall) -> list[Offence]:
        words = words_of(call, self._folder, self._project)
        if "dangbu" in words:
            from dangbu.guards.own import own_offence

            if subject := own_offence(call, self.place, self.message.typed):
                return [Offence(None, subject)]
        broken = ((rule, self._offence_of(call, rule)) for rule in self.guards(words))
        return [Offence(rule, subject, self.weigh(rule, call)) for rule, subject in broken if subject is not None]

    def check_answer(self, answer: str, rules: Iterable[QuotedGuard]) -> list[Offence]:
        from dangbu.guards.texts import offence_in

        broken = ((rule, offence_in(answer, rule.guard)) for rule in rules)
        return [Offence(rule, said, self.weigh(rule)) for rule, said in broken if said]

    def check_turn(self, answer: str) -> list[Offence]:
        """The last answer of a turn, and the checks that must pass before the agent says that it is done."""
        if not (rules := self.guards([ANSWER, DONE])):
            return []
        from dangbu.guards.globs import governs_folder

        rules = [rule for rule in rules if governs_folder(rule.guard.within, ".", self.place)]
        # An agent that changed nothing in this turn, or that stops to ask, has not said that it is done.
        is_done = self._session and self._session.has_edited_this_turn and not answer.rstrip().endswith("?")
        due = [rule for rule in rules if is_done and rule.guard.kind == "order" and self._is_due(rule)]
        return self.check_answer(answer, rules) + [Offence(rule, "", self.weigh(rule)) for rule in due]

    def weigh(self, rule: QuotedGuard, call: ToolCall | None = None) -> Weight:
        """Whether the user's latest message asks for the very thing that the guard stops."""
        if rule.level == "locked":
            return "locked"
        if not self.message.exchanges:
            return "not named"
        try:
            return self._weigh(rule, call)
        except Exception as error:  # Any other failure of a hook lets the call run, and this one must not.
            note_error(self._host, error)
            return "not asked"

    def _weigh(self, rule: QuotedGuard, call: ToolCall | None) -> Weight:
        from dangbu.guards.lifting import asks_for, is_named, stored_cues

        cues = stored_cues(rule.guard, rule.quote)
        if not any(is_named(words, cues) for exchange in self.message.exchanges for words in exchange):
            return "not named"
        return "lifted" if asks_for(self.steps(), cues, rule.guard, call, self.place) else "not asked"

    def steps(self) -> list[str]:
        """What the message asks for. It is read once a turn, as the grammar is dear to load."""
        message = self.message
        if message.steps is None:
            from dangbu.language.requests import agreed_to, requests_in

            message.steps = [
                it for asked, said in message.exchanges for it in requests_in(said) + agreed_to(asked, said)
            ]
            if self._session and self._session.message.exchanges == message.exchanges:  # None has come meanwhile.
                self._session.note_message(message)
        return message.steps

    def _offence_of(self, call: ToolCall, rule: QuotedGuard) -> str | None:
        from dangbu.guards.verdict import offence_of, waiting_command

        if rule.guard.kind != "order":
            return offence_of(call, rule.guard, self.place)
        return waiting_command(call, rule.guard, self.place) if self._is_due(rule) else None

    def _is_due(self, rule: QuotedGuard) -> bool:
        return self._session is None or self._session.is_due(rule.guard.scope[0])

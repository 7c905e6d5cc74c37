"""Which guards a call or an answer breaks. The hook, `dangbu check` and the chat all ask here; nothing is recorded.

Most calls trigger no guard, and for those nothing is imported but the store.
"""

from __future__ import annotations

import os

from dangbu.guards.guard import ANSWER, DONE, words_of
from dangbu.store.database import read_store
from dangbu.store.enforcement import triggered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dangbu.calls.call import ToolCall
    from dangbu.guards.globs import Place
    from dangbu.live.session import SessionState
    from dangbu.store.enforcement import QuotedGuard


class Offence:
    """`subject` is the command, path or words that offend. With no `rule`, it is dangbu's own guard that objects."""

    def __init__(self, rule: QuotedGuard | None, subject: str) -> None:
        self.rule = rule
        self.subject = subject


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
        words = words_of(call, "" if self._folder == self._project else self._folder)
        if "dangbu" in words:
            from dangbu.guards.own import own_offence

            if subject := own_offence(call, self.place, self._prompt):
                return [Offence(None, subject)]
        return [
            Offence(rule, offending)
            for rule in self.guards(words)
            if (offending := self._offence_of(call, rule)) is not None and not self.is_lifted(rule, self._prompt, call)
        ]

    def check_answer(self, answer: str, rules: Iterable[QuotedGuard]) -> list[Offence]:
        from dangbu.guards.texts import offence_in

        broken = ((rule, offence_in(answer, rule.guard)) for rule in rules)
        return [Offence(rule, said) for rule, said in broken if said and not self.is_lifted(rule, self._prompt)]

    def check_turn(self, answer: str) -> list[Offence]:
        """The last answer of a turn, and the checks that must pass before the agent says that it is done."""
        if not (rules := self.guards([ANSWER, DONE])):
            return []
        # An agent that changed nothing in this turn, or that stops to ask, has not said that it is done.
        is_done = self._session and self._session.has_edited_this_turn and not answer.rstrip().endswith("?")
        due = [rule for rule in rules if is_done and rule.guard.kind == "order" and not self._has_passed(rule)]
        unchecked = [Offence(rule, "") for rule in due if not self.is_lifted(rule, self._prompt)]
        return self.check_answer(answer, rules) + unchecked

    def is_lifted(self, rule: QuotedGuard, prompt: str, call: ToolCall | None = None) -> bool:
        """Whether the user's latest message asks for the very thing that the guard stops."""
        lowered, cues = prompt.lower(), rule.guard.cues
        if not prompt or (cues and not any(cue in lowered for cue in cues)):
            return False  # The grammar is dear to load, and would find nothing.
        from dangbu.guards.lifting import asks_for

        return asks_for(prompt, rule.guard, call, self.place)

    @property
    def _prompt(self) -> str:
        return self._session.prompt if self._session else ""

    def _offence_of(self, call: ToolCall, rule: QuotedGuard) -> str | None:
        from dangbu.guards.verdict import offence_of, waiting_command

        if rule.guard.kind != "order":
            return offence_of(call, rule.guard, self.place)
        return None if self._has_passed(rule) else waiting_command(call, rule.guard, self.place)

    def _has_passed(self, rule: QuotedGuard) -> bool:
        return bool(self._session and self._session.has_passed(rule.guard.scope[0]))

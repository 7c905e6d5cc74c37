"""What holds in a chat: the user's habits, the guards on answers, and what is learned."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from dangbu.chat.history import HOST
from dangbu.guards.compiler import compile_line
from dangbu.guards.guard import ANSWER
from dangbu.home.errors import DangbuError
from dangbu.home.locale import language_of, tr
from dangbu.home.project import project_of
from dangbu.hooks.offences import Checker
from dangbu.language.quoting import quoted
from dangbu.language.reversals import asks_to_forget
from dangbu.learning import notices
from dangbu.learning.learn import learn_session
from dangbu.live.pause import is_learning, is_off
from dangbu.live.session import LatestMessage
from dangbu.store.database import Store, open_store, read_store
from dangbu.store.enforcement import QuotedGuard
from dangbu.store.records import LASTING_KINDS, Pinnable, Record, of_project
from dangbu.store.search import search
from dangbu.transcripts.session import Session

_MOST_HABITS = 2000  # More than 15% of any window holds.
_STORE_PATIENCE = 5.0


@dataclass(frozen=True)
class BrokenRule:
    rule: str  # In the user's words.
    found: str

    def reminder(self, language: str) -> str:
        rule = quoted(self.rule)
        return tr(f"(Keep this rule of mine in your answer: {rule})", f"(답할 때 이 규칙을 꼭 지켜: {rule})", language)

    def retry_notice(self) -> str:
        return tr(f"Asked again, as the first answer broke: {self.rule}", f"규칙을 어겨 다시 물었습니다: {self.rule}")

    def warning(self, *, again: bool) -> str:
        found, still, too = quoted(self.found, 40), "still " * again, "도" if again else "은"
        return tr(
            f"This answer {still}breaks your rule, with {found}: {self.rule}",
            f"이 답변{too} 규칙을 어겼습니다({found}): {self.rule}",
        )


@dataclass
class ChatRules:
    """What holds for one question."""

    checker: Checker
    habits: list[str] = field(default_factory=list)  # As lines of the prompt, those to keep first.
    guards: list[QuotedGuard] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def broken_by(self, answer: str) -> BrokenRule | None:
        offences = self.checker.check_answer(answer, self.guards)
        return next((BrokenRule(one.rule.quote, one.subject) for one in offences if one.rule), None)


def rules_for(project: str, question: str, negative: Sequence[str]) -> ChatRules:
    rules = ChatRules(checker := Checker(project, project, project, HOST))
    guards = [QuotedGuard(guard, line) for line in negative for guard in compile_line(line) if guard.kind == "answer"]
    try:
        if not is_off(project) and (store := read_store()):
            with store:
                habits = [one for one in _habits(store, project, question) if one.quote not in negative]
            guards += checker.guards([ANSWER])
            rules.habits = [_line(one, language_of(question)) for one in habits]
    except DangbuError as error:
        rules.problems.append(str(error))
    # As with a coding agent, what the latest message asks for is allowed for that turn.
    checker.message = LatestMessage([["", question]])
    rules.guards = [guard for guard in guards if checker.weigh(guard) != "lifted"]
    return rules


def learn_from(session: Session) -> list[str]:
    """What the user should be told of it."""
    project = project_of(session.cwd)
    is_undo = asks_to_forget(next(entry.text for entry in reversed(session.entries) if entry.origin == "human"))
    try:
        with open_store(_STORE_PATIENCE) as store:
            before = _kept(store, project) if is_undo else set()
            decisions = learn_session(store, session, project) if is_learning(project) else []
            undone = [_undo_notice(_kept(store, project) != before)] if is_undo else []
    except DangbuError as error:
        return [str(error)]
    lines = [notices.line("learned", one.record) for one in decisions if one.is_new_habit]
    return lines + [notices.line("retired", one.record) for one in decisions if one.is_retired_habit] + undone


def _kept(store: Store, project: str) -> set[str]:
    return {one.id for one in of_project(store, project, ("standing", "candidate"))}


def _undo_notice(changed: bool) -> str:
    if changed:
        return tr("Nothing is kept of what you just said.", "방금 한 말은 기억하지 않습니다.")
    english = "Nothing was taken back. `dangbu list` shows what is kept."
    return tr(english, "취소된 것이 없습니다. 기억하는 것은 `dangbu list`로 볼 수 있습니다.")


def _habits(store: Store, project: str, question: str) -> list[Record]:
    """Forbidden lines, then habits; in each, those that bear on the question, then the strongest."""
    scores = {record: score for record, score, _ in search(store, project, question, _MOST_HABITS)}
    kinds = (itertools.islice(Pinnable(store, kind, project, HOST), _MOST_HABITS) for kind in LASTING_KINDS)
    return [one for records in kinds for one in sorted(records, key=lambda one: -scores.get(one.id, 0))]


def _line(record: Record, language: str) -> str:
    """A forbidden line may name only the thing itself, such as `git push -f`."""
    mark = tr(" (forbidden)", " (금지)", language) if record.kind == "forbidden" else ""
    return record.as_line(language) + mark

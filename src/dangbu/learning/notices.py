"""Lines that wait for the user. Learning has no screen, so the next hook says what it did.

Every hook asks whether any wait, so the rest is imported on use. A notice holds an id and no words, so a habit that is
forgotten leaves none.
"""

from __future__ import annotations

import os
import time

from dangbu.live.folder import LIFETIME, LiveFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    from dangbu.learning.decide import Decision
    from dangbu.store.database import Store
    from dangbu.store.records import Record

    What = Literal["learned", "retired", "shared", "restored", "forgotten", "failed"]

_FOLDER = "notices"
_LONGEST_QUOTE = 90
_MOST_LINES = 3


class Notice:
    """Of the record with this `id`, or of a failure with its `message`."""

    def __init__(self, what: What, project: str, session: str, at: float, id: str = "", message: str = "") -> None:
        self.what: What = what
        self.project = project
        self.session = session
        self.at = at
        self.id = id
        self.message = message


def post(store: Store, decisions: Iterable[Decision]) -> None:
    """A notice for each change that the user should know of."""
    from dangbu.learning.review import same_in_other_projects

    for decision in decisions:
        news: dict[What, object] = {
            "retired": decision.is_retired_habit,
            "learned": decision.is_new_habit,
            "shared": decision.is_new_habit and same_in_other_projects(store, decision.record),
        }
        for what in (what for what, holds in news.items() if holds):
            _post(Notice(what, decision.said.project, decision.said.session, time.time(), decision.record.id))


def post_failure(message: str, project: str) -> None:
    _post(Notice("failed", project, "", time.time(), message=message))


def any_waiting() -> bool:
    return bool(LiveFolder(_FOLDER).names())


def take(project: str, session: str | None) -> list[Notice]:
    """Those from one session of a project, or with None from any. Each is handed out once."""
    waiting, taken = LiveFolder(_FOLDER), []
    for name in waiting.names():
        notice = Notice(**fields) if (fields := waiting.get(name)) else None
        if not notice or notice.at < time.time() - LIFETIME:
            waiting.drop(name)
        elif notice.project == project and session in (None, notice.session) and waiting.take(name):
            taken.append(notice)
    return taken


def changed_ids(taken: list[Notice]) -> list[str]:
    """The records that "don't remember that" would mean, said after these notices."""
    return list(dict.fromkeys(notice.id for notice in taken if notice.what in ("learned", "retired")))


def lines(taken: list[Notice]) -> str:
    from dangbu.language.quoting import OPENING
    from dangbu.store.database import read_store
    from dangbu.store.records import with_ids

    said = [notice.message for notice in taken if notice.message]
    if len(said) < len(taken) and (store := read_store()):
        with store:
            said += [line(notice.what, one) for notice in taken for one in with_ids(store, [notice.id])]
    more = f" (+{len(said) - _MOST_LINES}: dangbu list)" if len(said) > _MOST_LINES else ""
    return "\n".join(f"{OPENING} {one}" for one in said[:_MOST_LINES]) + more


def line(what: What, record: Record) -> str:
    from dangbu.home.locale import language_of, tr, user_language
    from dangbu.language.quoting import quoted

    quote, name = quoted(record.quote, _LONGEST_QUOTE), record.id
    english, korean = {
        "learned": (
            f'Learned {quote}. Say "don\'t remember that" to undo.',
            f'기억했습니다: {quote}. 취소하려면 "방금 거 기억하지 마"라고 하세요.',
        ),
        "retired": (
            f"No longer in force: {quote}. `dangbu edit {name} --restore` brings it back.",
            f"더는 적용하지 않습니다: {quote}. 되살리려면 `dangbu edit {name} --restore`",
        ),
        "shared": (
            f"You said this in another project too. `dangbu edit {name} --global` applies it everywhere.",
            f"다른 프로젝트에서도 한 말입니다. 모든 프로젝트에 적용하려면 `dangbu edit {name} --global`",
        ),
        "restored": (f"In force again: {quote}.", f"다시 적용합니다: {quote}"),
        "forgotten": (f"Forgot {quote}.", f"잊었습니다: {quote}"),
    }[what]
    # A host's daemon often has no locale, so words in Korean are answered in Korean.
    return tr(english, korean, "ko" if language_of(quote) == "ko" else user_language())


def _post(notice: Notice) -> None:
    LiveFolder(_FOLDER).put(f"{time.time_ns():x}-{os.urandom(3).hex()}", vars(notice))

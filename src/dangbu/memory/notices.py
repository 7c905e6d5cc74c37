"""Lines waiting for the user. The learner has no screen, so the next hook says what it did."""

from __future__ import annotations

import os
import time

from dangbu.memory.live import LIFETIME, LiveState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dangbu.memory.corrections import Correction

    Notice = dict[str, Any]

_LONGEST_QUOTE = 90
_MOST_LINES = 3


def post(what: str, correction: Correction, project: str, session: str) -> None:
    """`what` is `learned`, `retired` or `shared`. No words are kept, so a forgotten habit leaves no notice."""
    _post({"what": what, "id": correction.id, "project": project, "session": session})


def post_failure(message: str, project: str) -> None:
    _post({"what": "failed", "message": message, "project": project, "session": ""})


def any_waiting() -> bool:
    return bool(_waiting().names())


def take(project: str, session: str | None) -> list[Notice]:
    """The notices from one session of a project, or with None from any. Each is handed out once."""
    waiting, taken = _waiting(), []
    for name in waiting.names():
        notice = waiting.get(name)
        if not notice or notice["at"] < time.time() - LIFETIME:
            waiting.drop(name)
        elif notice["project"] == project and session in (None, notice["session"]) and waiting.take(name):
            taken.append(notice)
    return taken


def changed_ids(taken: list[Notice]) -> list[str]:
    """The records that "don't remember that" would mean, said after these notices."""
    return list(dict.fromkeys(notice["id"] for notice in taken if notice["what"] in ("learned", "retired")))


def lines(taken: list[Notice]) -> str:
    from dangbu.language.quoting import OPENING
    from dangbu.memory.corrections import with_ids
    from dangbu.memory.store import read_store

    said = [f"{OPENING} {notice['message']}" for notice in taken if "message" in notice]
    if len(said) < len(taken) and (store := read_store()):
        with store:
            said += [line(notice["what"], one) for notice in taken for one in with_ids(store, [notice.get("id", "")])]
    more = f" (+{len(said) - _MOST_LINES}: dangbu list)" if len(said) > _MOST_LINES else ""
    return "\n".join(said[:_MOST_LINES]) + more


def line(what: str, correction: Correction) -> str:
    from dangbu.home.locale import language_of, tr, user_language
    from dangbu.language.quoting import OPENING, quoted

    quote, name = quoted(correction.quote, _LONGEST_QUOTE), correction.id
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
    return f"{OPENING} {tr(english, korean, 'ko' if language_of(quote) == 'ko' else user_language())}"


def _post(notice: Notice) -> None:
    _waiting().put(f"{time.time_ns():x}-{os.urandom(3).hex()}", notice | {"at": time.time()})


def _waiting() -> LiveState:
    return LiveState("notices")

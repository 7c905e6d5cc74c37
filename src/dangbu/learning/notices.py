"""Lines that wait for the user, or for the running agent. Learning has no screen, so the next hook says what it did.

Every hook asks whether any wait, so the rest is imported on use. A notice holds an id and no words, so a habit that is
forgotten leaves none.
"""

from __future__ import annotations

import os
import time

from dangbu.live.folder import LIFETIME, LiveFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Literal

    from dangbu.guards.guard import Guard
    from dangbu.home.hosts import Host
    from dangbu.learning.decide import Decision
    from dangbu.store.changes import Provenance
    from dangbu.store.database import Store
    from dangbu.store.records import Record

    What = Literal[
        "learned",
        "retired",
        "demoted",
        "shared",
        "softened",
        "restored",
        "forgotten",
        "said_again",
        "failed",
        "upgraded",
        "proposed",
    ]

_FOLDER = "notices"
_LONGEST_QUOTE = 90
_MOST_LINES = 3
_MOST_GUARDS = 2
_CANDIDATES = "candidates"  # A folder for each session, so that no other session's hooks have them to read.
_LONGEST_CANDIDATE = 300
_MOST_CANDIDATES = 3


class Notice:
    """Of the record with this `id`, of a failure with its `message`, or with neither of forgotten words."""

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
            "demoted": decision.change == "demoted",
            "learned": decision.is_new_habit,
            "shared": decision.is_new_habit and same_in_other_projects(store, decision.record),
        }
        for what in (what for what, holds in news.items() if holds):
            _post(Notice(what, decision.said.project, decision.said.session, time.time(), decision.record.id))


def post_said_again(said: Iterable[Provenance]) -> None:
    """For messages with words that the user had dangbu forget. Silence would look as if they had been learned."""
    for project, session in {(one.project, one.session) for one in said if not one.unattended}:
        _post(Notice("said_again", project, session, time.time()))


def post_failure(message: str, project: str) -> None:
    _post(Notice("failed", project, "", time.time(), message=message))


def post_upgrade(store: Store) -> None:
    """Derive the guards anew after an upgrade. The lines that this changed are told in the next project to start."""
    from dangbu.store import changes

    changes.reindex_after_upgrade(store)
    if changed := changes.untold(store, "host"):
        for name in changed:
            _post(Notice("upgraded", "", "", time.time(), name))
        changes.mark_told(store, "host")


def post_proposals(found: Iterable[Record], project: str) -> None:
    for record in found:
        _post(Notice("proposed", project, "", time.time(), record.id))


def any_waiting() -> bool:
    return bool(LiveFolder(_FOLDER).names())


def take(project: str, session: str | None) -> list[Notice]:
    """Those from one session of a project, or with None from any. Each is handed out once."""
    waiting, taken = LiveFolder(_FOLDER), []
    for name in waiting.names():
        notice = Notice(**fields) if (fields := waiting.get(name)) else None
        if not notice or (notice.at < time.time() - LIFETIME and notice.what != "upgraded"):
            waiting.drop(name)
        elif notice.project in (project, "") and session in (None, notice.session) and waiting.take(name):
            taken.append(notice)
    return taken


def changed_ids(taken: list[Notice]) -> list[str]:
    """The records that "don't remember that" would mean, said after these notices."""
    return list(dict.fromkeys(notice.id for notice in taken if notice.what in ("learned", "retired")))


def lines(taken: list[Notice], prompt: str = "") -> str:
    """A notice that has no words to tell the user's language by follows their latest `prompt`."""
    from dangbu.language.quoting import OPENING
    from dangbu.store.database import read_store

    said = [notice.message for notice in taken if notice.message]
    if any(notice.what == "said_again" for notice in taken):
        said.append(_said_again(prompt))
    if any(notice.id for notice in taken) and (store := read_store()):
        with store:
            said += [text for notice in taken if (text := _line_if_true(store, notice))]
    more = f" (+{len(said) - _MOST_LINES}: dangbu list)" if len(said) > _MOST_LINES else ""
    return "\n".join(f"{OPENING} {one}" for one in said[:_MOST_LINES]) + more


def line(what: What, record: Record, guards: Sequence[Guard] = ()) -> str:
    from dangbu.home.locale import language_for, tr
    from dangbu.language.quoting import quoted

    quote, name, language = quoted(record.quote, _LONGEST_QUOTE), record.id, language_for(record.quote)
    stops = _stops(record, guards, language) if guards else ""
    scope = "" if record.project else tr(" for every project", "모든 프로젝트에 ", language)
    english, korean = {
        "learned": (
            f'Learned {quote}{scope}.{stops} Say "don\'t remember that" to undo.',
            f'{scope}기억했습니다: {quote}.{stops} 취소하려면 "방금 거 기억하지 마"라고 하세요.',
        ),
        "demoted": (
            f"The judge found no habit in {quote}, so it is only a candidate now. "
            f"`dangbu edit {name} --kind standing` keeps it.",
            f"판정 모델이 습관이 아니라고 보아 후보로 돌렸습니다: {quote}. "
            f"유지하려면 `dangbu edit {name} --kind standing`",
        ),
        "retired": (
            f"No longer in force: {quote}. `dangbu edit {name} --restore` brings it back.",
            f"더는 적용하지 않습니다: {quote}. 되살리려면 `dangbu edit {name} --restore`",
        ),
        "shared": (
            f"You said this in another project too. `dangbu edit {name} --global` applies it everywhere.",
            f"다른 프로젝트에서도 한 말입니다. 모든 프로젝트에 적용하려면 `dangbu edit {name} --global`",
        ),
        "softened": (f"No hard rule any more, but still kept: {quote}.", f"강제하지는 않고 기억만 합니다: {quote}"),
        "restored": (f"In force again: {quote}.", f"다시 적용합니다: {quote}"),
        "forgotten": (f"Forgot {quote}.", f"잊었습니다: {quote}"),
    }[what]
    return tr(english, korean, language)


def guards_line(store: Store, what: What, record: Record, language: str | None = None) -> str:
    """That an upgrade changed what it stops, or that a model proposes to. Empty if the user has chosen since."""
    from dangbu.home.locale import tr
    from dangbu.language.quoting import quoted
    from dangbu.store.enforcement import described, earlier_guards, saved_guards, written_guards

    quote, choose = quoted(record.quote, _LONGEST_QUOTE), f"`dangbu enforce {record.id} --as-"
    if what == "proposed" and (proposed := written_guards(record.checks, [], "proposed")):
        stops = described(proposed, language)
        english = f"The judge's model proposes that {quote} stop {stops}. To accept: {choose}proposed`"
        korean = f"판정 모델이 {quote}의 검사를 제안합니다. 막을 것: {stops}. 받아들이려면 {choose}proposed`"
        return tr(english, korean, language)
    if what == "upgraded" and (earlier := earlier_guards(record, "offered")) is not None:
        before, now = described(earlier, language), described(saved_guards(store, record), language)
        return tr(
            f"An upgrade changed what {quote} stops. Before: {before}. Now: {now}. "
            f"To keep the old check: {choose}before`",
            f"업그레이드로 {quote} 규칙이 막는 것이 바뀌었습니다. 이전: {before}. 지금: {now}. "
            f"이전대로 쓰려면 {choose}before`",
            language,
        )
    return ""


def _line_if_true(store: Store, notice: Notice) -> str:
    """The user or the judge may have changed the record while its notice waited."""
    from dangbu.home.locale import language_for
    from dangbu.store.enforcement import saved_guards
    from dangbu.store.records import with_ids

    for record in with_ids(store, [notice.id]):
        if notice.what in ("upgraded", "proposed"):
            return guards_line(store, notice.what, record, language_for(record.quote))
        is_outdated = notice.what == "learned" and record.state == "retired"
        if (record.kind == "candidate") == (notice.what == "demoted") and not is_outdated:
            return line(notice.what, record, saved_guards(store, record) if notice.what == "learned" else ())
    return ""


def _stops(record: Record, guards: Sequence[Guard], language: str) -> str:
    from dangbu.guards.wording import describe
    from dangbu.home.locale import tr
    from dangbu.language.quoting import printable

    phrases = list(dict.fromkeys(printable(describe(guard, language)) for guard in guards))
    what = "; ".join(phrases[:_MOST_GUARDS])
    if (more := len(phrases) - _MOST_GUARDS) > 0:
        what += f" (+{more}: `dangbu show {record.id}`)"
    if record.is_firm:
        return tr(f" It stops {what}.", f" 매번 막습니다: {what}.", language)
    return tr(
        f" Unless the agent retries, it stops {what}.", f" 막되, 같은 호출을 다시 하면 실행합니다: {what}.", language
    )


def _said_again(prompt: str) -> str:
    from dangbu.home.locale import language_for, tr

    return tr(
        'You said again what you had dangbu forget, so it was not learned. `dangbu remember "…"` brings it back.',
        '전에 잊으라고 한 말이라 다시 배우지 않았습니다. 되살리려면 `dangbu remember "…"`',
        language_for(prompt),
    )


def _post(notice: Notice) -> None:
    LiveFolder(_FOLDER).put(f"{time.time_ns():x}-{os.urandom(3).hex()}", vars(notice))


# For the agent. Where no judge decides on a candidate, the model that heard the words is the next best to ask.


def post_candidates(decisions: Iterable[Decision]) -> None:
    """The next prompt of the session in which each new candidate was said will tell its agent."""
    for decision in decisions:
        if decision.change == "added" and decision.record.kind == "candidate" and not decision.said.unattended:
            LiveFolder(_CANDIDATES, decision.said.session).put(decision.record.id, True)


def take_candidates(session: str) -> list[str]:
    """Their ids. Each is handed out once."""
    waiting = LiveFolder(_CANDIDATES, session)
    return [name for name in waiting.names() if waiting.take(name)]


def candidates_line(ids: list[str], host: Host, prompts: list[str]) -> str:
    """One line on the latest that are candidates still. The tool takes only words from the session's last `prompts`."""
    from dangbu.home.locale import language_of, tr
    from dangbu.home.text import one_line
    from dangbu.language.quoting import OPENING, quoted
    from dangbu.store.database import read_store
    from dangbu.store.records import with_ids

    if (store := read_store()) is None:
        return ""
    with store:
        found = sorted(with_ids(store, ids), key=lambda one: (one.said_at, one.learned_at))
    typed = one_line(" ".join(prompts))
    fresh = [one for one in found if (one.kind, one.state) == ("candidate", "active") and one_line(one.quote) in typed]
    if not fresh:
        return ""
    quotes = ", ".join(quoted(one.quote, _LONGEST_CANDIDATE) for one in fresh[-_MOST_CANDIDATES:])
    tool = f"{host.tool_prefix}remember"
    return tr(
        f"{OPENING} The user said earlier: {quotes}. Only if they meant that to last beyond this task, as how they "
        f"want you to work, call `{tool}` with their exact words. Otherwise do nothing, and do not mention this.",
        f"{OPENING} 사용자가 앞서 한 말: {quotes}. 이번 작업이 끝난 뒤에도 지키길 바라는 작업 방식일 때만 "
        f"그 말 그대로 `{tool}` 도구를 호출하세요. 아니면 아무것도 하지 말고 이 안내도 언급하지 마세요.",
        language_of(quotes),
    )

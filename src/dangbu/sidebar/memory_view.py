"""The Memory view: this project's habits with where each came from, and the calls that guards stopped."""

from collections.abc import Callable

from dangbu.home.hosts import host_title
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import clean
from dangbu.language.quoting import day, quoted
from dangbu.language.tokens import keywords
from dangbu.learning.review import approve
from dangbu.learning.vouching import by_voucher
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage
from dangbu.store import activity, changes, enforcement
from dangbu.store.database import Store, open_store
from dangbu.store.forgetting import forget
from dangbu.store.records import EVERYWHERE, Record, find, of_project, with_ids

_MOST_HABITS, _MOST_STOPS = 100, 30

HabitAction = Callable[[Store, Record, ViewMessage], object]


class MemoryView:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.project = project_of(workspace)
        self.channel = channel
        self.query = ""
        self._shown_revision: object = None

    def handlers(self) -> Handlers:
        actions: dict[str, HabitAction] = {
            "editHabit": lambda store, habit, message: changes.reword(store, habit, message.text("quote")),
            "forgetHabit": lambda store, habit, _: forget(store, [habit]),
            "keepHabit": lambda store, habit, _: approve(store, habit),
            "enforceHabit": lambda store, habit, _: changes.enforce(store, habit),
            "relaxHabit": lambda store, habit, _: changes.relax(store, habit),
            "makeGlobal": lambda store, habit, _: _move(store, habit, EVERYWHERE),
            "makeLocal": lambda store, habit, _: _move(store, habit, self.project),
        }
        return {"searchMemory": self._search} | {name: self._handler(action) for name, action in actions.items()}

    def show(self) -> None:
        with open_store() as store:
            stops = activity.stops(store, project=self.project)[:_MOST_STOPS]
            self._shown_revision = activity.revision(store)
            found = [one for one in of_project(store, self.project) if one.kind != "task" and self._matches(one)]
            quotes = {one.id: one.quote for one in with_ids(store, [stop.record for stop in stops])}
            habits = [_describe(store, habit) for habit in found[:_MOST_HABITS]]
        self.channel.send(
            "memory",
            "updateMemory",
            query=self.query,
            habits=habits,
            habitsNote=self._note(len(found)),
            stops=[_describe_stop(stop, quotes.get(stop.record, "")) for stop in stops],
            stopsNote="" if stops else tr("Nothing was stopped yet.", "아직 막은 호출이 없습니다."),
        )

    def refresh(self) -> None:
        with open_store() as store:
            is_stale = activity.revision(store) != self._shown_revision
        if is_stale:
            self.show()

    def _search(self, message: ViewMessage) -> None:
        self.query = message.text("query")
        self.show()

    def _handler(self, action: HabitAction) -> Callable[[ViewMessage], None]:
        def handle(message: ViewMessage) -> None:
            with open_store() as store:
                action(store, find(store, message.text("id")), message)
            self.show()

        return handle

    def _matches(self, habit: Record) -> bool:
        """Every word of the query, with or without its particle or ending."""
        text = f"{habit.quote} {habit.request}".casefold()
        words = clean(self.query).casefold().split()
        return all(word in text or all(stem in text for stem in keywords(word) or [word]) for word in words)

    def _note(self, found: int) -> str:
        if (more := found - _MOST_HABITS) > 0:
            return tr(f"{more:,} more. Search to narrow the list.", f"{more:,}개 더 있습니다. 검색으로 좁혀 보세요.")
        if found or self.query:
            return "" if found else tr("Nothing matches.", "일치하는 습관이 없습니다.")
        english = "No habits yet. Correct your agent or the chat, and your words appear here."
        return tr(english, "아직 습관이 없습니다. 에이전트나 대화에서 바로잡은 말이 여기에 쌓입니다.")


def level_badge(store: Store, habit: Record) -> dict[str, str]:
    """How firmly it holds; its title says what it stops."""
    if not enforcement.has_guards(store, habit):
        level, label = "advice", tr("advice", "권고")
    elif habit.is_firm:
        level, label = "enforced", tr("enforced", "강제")
    else:
        level, label = "guessed", tr("stops once", "한 번 차단")
    return {"level": level, "label": label, "title": "\n".join(enforcement.describe_guards(habit, store))}


def _move(store: Store, habit: Record, project: str) -> None:
    changes.move(store, changes.mark_as_users(store, habit), project)


def _describe(store: Store, habit: Record) -> dict[str, object]:
    is_doubtful = habit.kind == "candidate" or habit.state == "unconfirmed"
    marks = {
        tr("candidate", "후보"): habit.kind == "candidate",
        tr("unconfirmed", "미확인"): habit.state == "unconfirmed",
        tr("forbidden", "금지"): habit.kind == "forbidden",
        tr("global", "전역"): habit.project == EVERYWHERE,
    }
    level = level_badge(store, habit)
    badges = [{"level": "", "label": mark, "title": ""} for mark, holds in marks.items() if holds]
    by = by_voucher(habit)
    vouched = {"level": "", "label": by, "title": tr("Who vouches for it", "누구의 판단으로 남긴 기록인지")}
    keep = ["keepHabit"] * (is_doubtful or habit.vouched_by != "user")
    firmness = ["relaxHabit"] * (level["level"] != "advice")
    if level["level"] != "enforced" and enforcement.possible_guards(habit):
        firmness.insert(0, "enforceHabit")
    return {
        "id": habit.id,
        "quote": habit.quote,
        "badges": [*badges, vouched] if is_doubtful else [*badges, vouched, level],
        "origin": _origin(habit),
        "actions": keep if is_doubtful else [*keep, *firmness, "makeGlobal" if habit.project else "makeLocal"],
    }


def _origin(habit: Record) -> list[str]:
    source = host_title(habit.host) or tr("by hand", "직접 추가")
    lines = [" · ".join([source, day(habit.said_at), *[f"×{habit.times}"] * (habit.times > 1)])]
    if habit.request:
        lines.append(tr(f"Request: {habit.request}", f"당시 요청: {habit.request}"))
    if call := habit.tool_call:
        lines.append(tr(f"Call: {call.subject or call.name}", f"당시 호출: {call.subject or call.name}"))
    return lines


def _describe_stop(stop: activity.Stop, quote: str) -> dict[str, str]:
    origin = [stop.label, host_title(stop.host)]
    return {"call": stop.subject, "quote": quoted(quote), "origin": " · ".join([*origin, day(stop.at)])}

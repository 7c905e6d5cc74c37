"""The Memory view: this project's records with where each came from, and the calls that were stopped or let pass."""

import os
from collections.abc import Callable

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import host_title
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of, outermost, project_of
from dangbu.home.text import clean
from dangbu.language.quoting import day, quoted
from dangbu.language.tokens import keywords
from dangbu.learning.instruction_files import InstructionLine, read_files
from dangbu.learning.review import approve, likeliest_first
from dangbu.learning.vouching import by_voucher
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage
from dangbu.store import activity, changes, enforcement
from dangbu.store.adopted import adopted_lines, stamp_of, watched_files
from dangbu.store.database import HOOK_PATIENCE, READER_PATIENCE, Store, open_store
from dangbu.store.forgetting import forget
from dangbu.store.negative import is_added, reword
from dangbu.store.records import EVERYWHERE, Record, of_project, with_ids

_MOST_RECORDS, _MOST_CALLS = 100, 30  # In each list.

HabitAction = Callable[[Store, Record, ViewMessage], object]


class MemoryView:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.project = project_of(workspace)
        self.top = outermost(checkout_of(workspace))
        self.channel = channel
        self.query = ""
        self._shown_revision: object = None
        self._stamps: dict[str, str] = {}  # Of the instruction files, as they were read.

    def handlers(self) -> Handlers:
        actions: dict[str, HabitAction] = {
            "editHabit": lambda store, habit, message: _reword(store, habit, message.text("quote")),
            "forgetHabit": lambda store, habit, _: forget(store, [habit]),
            "keepHabit": lambda store, habit, _: approve(store, habit),
            "enforceHabit": lambda store, habit, _: changes.enforce(store, habit),
            "relaxHabit": lambda store, habit, _: changes.relax(store, habit),
            "makeGlobal": lambda store, habit, _: _move(store, habit, EVERYWHERE),
            "makeLocal": lambda store, habit, _: _move(store, habit, self.project),
            "openLine": lambda store, habit, _: self._open(store, habit),
        }
        return {"searchMemory": self._search} | {name: self._handler(action) for name, action in actions.items()}

    def show(self, *, if_changed: bool = False) -> None:
        with open_store(HOOK_PATIENCE if if_changed else READER_PATIENCE) as store:
            revision = activity.revision(store)
            is_written = any(stamp_of(os.path.join(self.top, file)) != was for file, was in self._stamps.items())
            if if_changed and revision == self._shown_revision and not is_written:
                return
            lists = self._habits(store) | self._adopted(store) | self._calls(store)
        self._shown_revision = revision
        self.channel.send("memory", "updateMemory", if_changed=False, query=self.query, **lists)

    def _habits(self, store: Store) -> dict[str, object]:
        found = [one for one in of_project(store, self.project) if one.kind != "task" and self._matches(one)]
        habits = [one for one in found if one.is_in_force]
        candidates = likeliest_first(one for one in found if not one.is_in_force)
        if habits or self.query:
            note = _more(habits) if habits else tr("No habit matches.", "일치하는 습관이 없습니다.")
        else:
            english = "No habits yet. Correct your agent or the chat, and your words appear here."
            note = tr(english, "아직 습관이 없습니다. 에이전트나 대화에서 바로잡은 말이 여기에 쌓입니다.")
        # In one list, as the first release's page has no other for candidates.
        described = [_describe(store, one) for one in habits[:_MOST_RECORDS] + candidates[:_MOST_RECORDS]]
        return {"habits": described, "habitsNote": note, "candidatesNote": _more(candidates)}

    def _adopted(self, store: Store) -> dict[str, object]:
        found, lines = list(filter(self._matches, adopted_lines(store, self.project))), self._lines(store)
        described = [_describe_adopted(store, one, lines.get(one.fingerprint)) for one in found[:_MOST_RECORDS]]
        english = "Run `dangbu adopt` to enforce the rules in AGENTS.md or CLAUDE.md."
        how = tr(english, "`dangbu adopt`를 실행하면 AGENTS.md나 CLAUDE.md의 규칙을 강제할 수 있습니다.")
        return {"adopted": described, "adoptedNote": _more(found) if found or self.query else how}

    def _calls(self, store: Store) -> dict[str, object]:
        stops, lifts = (calls(store, project=self.project)[:_MOST_CALLS] for calls in (activity.stops, activity.lifts))
        quotes = {one.id: one.quote for one in with_ids(store, {call.record for call in stops + lifts})}
        return {
            "stops": [_describe_stop(stop, quotes.get(stop.record, "")) for stop in stops],
            "stopsNote": "" if stops else tr("Nothing was stopped yet.", "아직 막은 호출이 없습니다."),
            "lifts": [_describe_stop(lift, quotes.get(lift.record, "")) for lift in lifts],
        }

    def _lines(self, store: Store) -> dict[str, InstructionLine]:
        found = read_files(self.top, watched_files(store, self.project))
        self._stamps = found.stamps
        return found.lines

    def _open(self, store: Store, record: Record) -> None:
        if line := self._lines(store).get(record.fingerprint):
            self.channel.send("editor", "openFile", path=os.path.join(self.top, line.file), line=line.number)

    def _search(self, message: ViewMessage) -> None:
        self.query = message.text("query")
        self.show()

    def _handler(self, action: HabitAction) -> Callable[[ViewMessage], None]:
        """The page keeps an edit open until it hears `habitChanged`, and shows a refusal beside it."""

        def handle(message: ViewMessage) -> None:
            with self.channel.reporting("memory", id=(record_id := message.text("id"))):
                with open_store(READER_PATIENCE) as store:
                    if not (found := with_ids(store, [record_id])):
                        raise DangbuError(tr("It was forgotten meanwhile.", "그 사이에 지워진 기록입니다."))
                    action(store, found[0], message)
                self.channel.send("memory", "habitChanged", id=record_id)
            self.show()

        return handle

    def _matches(self, habit: Record) -> bool:
        """Every word of the query, with or without its particle or ending."""
        text = f"{habit.quote} {habit.request}".casefold()
        words = clean(self.query).casefold().split()
        return all(word in text or all(stem in text for stem in keywords(word) or [word]) for word in words)


def level_badge(store: Store, habit: Record) -> dict[str, str]:
    """How firmly it holds; its title says what it stops."""
    if not enforcement.has_guards(store, habit):
        level, label = "advice", tr("advice", "권고")
    elif habit.is_firm:
        level, label = "enforced", tr("enforced", "강제")
    else:
        level, label = "guessed", tr("stops once", "한 번 차단")
    return {"level": level, "label": label, "title": "\n".join(enforcement.describe_guards(habit, store))}


def _more(found: list[Record]) -> str:
    more = len(found) - _MOST_RECORDS
    note = tr(f"{more:,} more. Search to narrow the list.", f"{more:,}개 더 있습니다. 검색으로 좁혀 보세요.")
    return note if more > 0 else ""


def _reword(store: Store, habit: Record, words: str) -> None:
    if not words.strip():
        raise DangbuError(
            tr("It cannot be empty. To erase it, use Forget.", "비울 수 없습니다. 지우려면 잊기를 누르세요.")
        )
    with store.transaction():
        changes.merge_copies(store, reword(store, habit, words))


def _move(store: Store, habit: Record, project: str) -> None:
    changes.move(store, changes.mark_as_users(store, habit), project)


def _describe(store: Store, habit: Record) -> dict[str, object]:
    is_doubtful = not habit.is_in_force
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
    firmness = [] if is_doubtful else _firmness(habit, level)
    return {
        "id": habit.id,
        "quote": habit.quote,
        "list": "candidates" if is_doubtful else "habits",
        "badges": [*badges, vouched] if is_doubtful else [*badges, vouched, level],
        "origin": _origin(store, habit),
        "actions": keep if is_doubtful else [*keep, *firmness, "makeGlobal" if habit.project else "makeLocal"],
    }


def _describe_adopted(store: Store, record: Record, line: InstructionLine | None) -> dict[str, object]:
    """Its words are its file's, so they are edited there."""
    title = tr("It has left its file, or changed: `dangbu adopt`", "파일에서 없어지거나 바뀌었습니다: `dangbu adopt`")
    level = level_badge(store, record) if line else {"level": "", "label": tr("gone", "없어짐"), "title": title}
    return {
        "id": record.id,
        "quote": record.quote,
        "list": "adopted",
        "badges": [level],
        "origin": [f"{line.file}:{line.number}" if line else record.file],
        "actions": ["openLine", *_firmness(record, level)] if line else [],
    }


def _firmness(record: Record, level: dict[str, str]) -> list[str]:
    can_enforce = level["level"] != "enforced" and bool(enforcement.possible_guards(record))
    return ["enforceHabit"] * can_enforce + ["relaxHabit"] * (level["level"] != "advice")


def _origin(store: Store, habit: Record) -> list[str]:
    source = "Negative Prompt" if is_added(store, habit) else host_title(habit.host) or tr("by hand", "직접 추가")
    lines = [" · ".join([source, day(habit.said_at), *[f"×{habit.times}"] * (habit.times > 1)])]
    if habit.request:
        lines.append(tr(f"Request: {habit.request}", f"당시 요청: {habit.request}"))
    if call := habit.tool_call:
        lines.append(tr(f"Call: {call.subject or call.name}", f"당시 호출: {call.subject or call.name}"))
    return lines


def _describe_stop(stop: activity.Stop, quote: str) -> dict[str, str]:
    origin = [stop.label, host_title(stop.host)]
    return {"call": stop.subject, "quote": quoted(quote), "origin": " · ".join([*origin, day(stop.at)])}

"""Writing and reading an export: a JSON object a line, each a record or a deletion.

The format is a contract, and docs/reference.md describes every field. Later releases may add fields, which this one
ignores; any other change needs a new `v`.
"""

import json
import re
import time
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from dangbu.calls.call import ToolCall
from dangbu.guards.guard import Guard
from dangbu.guards.stated import OPTIONS, Check, fault
from dangbu.home.config import parse_object
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.quoting import printable
from dangbu.language.secrets import redact, redacted_start
from dangbu.learning.check_trial import are_sound, are_texts, tested
from dangbu.sharing.places import UNLABELLED, label_of
from dangbu.store.database import Store
from dangbu.store.enforcement import checks_in, checks_json, earlier_guards, earlier_json
from dangbu.store.forgetting import Tombstone, tombstones
from dangbu.store.quotes import LONGEST_QUOTE, call_json, checked_quote, fingerprint, short_hash, short_line
from dangbu.store.records import KINDS, LASTING_KINDS, Record, of_project

VERSION = 1
_FORGOTTEN = "forgotten"
_MOST_TIMES = 10_000
_MOST_CHECKS = 20  # Of one line.
_STOPS = ("command", "path", "content")
# For a release that would overlook a check's other options, or read a guard in the quote instead.
_STOPS_NOTHING = {"command": [""]}
# What may stand between two objects: editors and `jq` make an array of the lines, and people add comments and fences.
_BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff\x1a]|(?:#|//|```)[^\n]*)*+")


@dataclass(frozen=True, slots=True)
class RecordLine:
    """`columns` are those of a `Record`, checked and redacted."""

    label: str
    id: str
    columns: dict[str, Any]


@dataclass(frozen=True, slots=True)
class DeletionLine:
    label: str
    tombstone: Tombstone


def export_lines(store: Store, projects: Collection[str] | None, *, with_context: bool) -> list[str]:
    """Those of these projects, or with None of all, in an order that makes a change a one-line diff.

    A retired habit is among them, so that it retires elsewhere too.
    """
    label = cache(label_of)
    lines = [
        (label(one.project), one.id, _record_line(label(one.project), one, with_context=with_context))
        for one in of_project(store, None, LASTING_KINDS, retired=True)
        if projects is None or one.project in projects
    ]
    for project, tombstone in tombstones(store):
        if projects is None or project in projects:
            fields = {"fingerprints": sorted(tombstone.fingerprints), "forgottenAt": _written(tombstone.forgotten_at)}
            lines.append((label(project), tombstone.id, _line(label(project), tombstone.id, _FORGOTTEN, fields)))
    return [line for _, _, line in sorted(lines)]


def parse_lines(text: str, source: str) -> list[RecordLine | DeletionLine]:
    """All of them or an error, since the one line that cannot be read may be a deletion."""
    found = []
    for start, fields in _objects(text, source):
        try:
            found.append(_parsed(_Fields(fields)))
        except DangbuError as error:
            raise _refusal(source, text.count("\n", 0, start) + 1, str(error)) from error
    return found


def _record_line(label: str, one: Record, *, with_context: bool) -> str:
    stated = json.loads(one.stated or "{}")
    is_plain = stated.keys() <= set(_STOPS)
    fields = {
        "quote": redact(one.quote),  # Again: the release that stored it may have known fewer secrets.
        "state": one.state,
        "category": one.category,
        "onlyHost": one.only_host,
        "enforcement": one.enforcement,
        "level": one.level,
        "stops": stated if is_plain else _STOPS_NOTHING,
        "check": {} if is_plain else stated,
        "writtenChecks": checks_in(one.checks),
        "earlier": json.loads(one.earlier) if earlier_guards(one, "kept") is not None else {},
        "times": one.times,
        "saidAt": _written(one.said_at),
        "lastSaidAt": _written(one.last_said_at),
        "changedAt": _written(one.changed_at),
        "retiredAt": _written(one.retired_at) if one.state == "retired" else "",
    }
    if with_context:
        call = json.loads(one.call or "null")
        call = call and json.loads(call_json(ToolCall(call["name"], call["arguments"])))
        fields |= {"host": one.host, "request": redact(one.request), "call": call}
    return _line(label, one.id, one.kind, fields)


def _line(label: str, record_id: str, kind: str, fields: dict[str, Any]) -> str:
    head = {"v": VERSION, "project": label, "id": record_id, "kind": kind}
    line = json.dumps(head | {name: value for name, value in fields.items() if value}, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda mark: f"\\u{ord(mark[0]):04x}", line)  # Some are line ends.


def _written(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _objects(text: str, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder, position = json.JSONDecoder(), 0
    while (gap := _BETWEEN.match(text, position)) and (start := gap.end()) < len(text):
        try:
            fields, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            fields, position = _loosely(text, start)
        if not isinstance(fields, dict):
            raise _refusal(source, text.count("\n", 0, start) + 1, _why_unreadable(text[start : start + 7]))
        yield start, fields


def _loosely(text: str, start: int) -> tuple[object, int]:
    """The rest of a line that was edited by hand and has a comma too many; and where it ends."""
    end = end if (end := text.find("\n", start)) >= 0 else len(text)
    try:
        return parse_object(text[start:end], "") if text[start] == "{" else None, end
    except DangbuError:
        return None, end


def _why_unreadable(opening: str) -> str:
    if opening in ("<<<<<<<", "=======", ">>>>>>>", "|||||||"):
        english = "this is the mark of a merge conflict. Delete the marks and keep the lines of both sides."
        return tr(english, "병합 충돌 표시입니다. 표시만 지우고 양쪽 줄은 모두 남기세요.")
    if opening.startswith("{"):
        return tr("this JSON is broken or cut short.", "JSON이 깨졌거나 중간에 잘렸습니다.")
    english = "this is no line of `dangbu export`. For plain rules, one a line, use `dangbu remember < FILE`."
    return tr(
        english, "`dangbu export`가 만든 줄이 아닙니다. 한 줄에 하나씩 적은 규칙은 `dangbu remember < 파일`로 넣으세요."
    )


def _refusal(source: str, line: int, why: str) -> DangbuError:
    return DangbuError(f"{source}:{line}: {why} {tr('Nothing was imported.', '아무것도 가져오지 않았습니다.')}")


class _Fields:
    """One line's values, each checked as it is asked for. A null is the same as no value."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = {name: value for name, value in values.items() if value is not None}

    def text(self, name: str) -> str:
        value = self.values.get(name, "")
        if not isinstance(value, str):
            raise self.wrong(name)
        return clean(value)

    def word(self, name: str, default: str = "", choices: Sequence[str] = ()) -> str:
        """However it was typed. Without `choices`, any name: a later release may know more hosts or categories."""
        word = unicodedata.normalize("NFKC", self.text(name)).strip().rstrip(".").lower()
        if word and not (word in choices if choices else re.fullmatch("[a-z-]{1,20}", word)):
            raise self.wrong(name, choices)
        return word or default

    def number(self, name: str) -> int:
        value = self.values.get(name, 1)
        if isinstance(value, bool) or not re.fullmatch(r"[1-9][0-9]{0,8}(?:\.0)?", str(value)):
            raise self.wrong(name)
        return int(float(value))

    def time(self, name: str, default: float) -> float:
        """Never later than now: the other machine's clock may run ahead, and a future record is not used."""
        if not (written := self.text(name)):
            return default
        try:
            moment = datetime.fromisoformat(written.strip())
        except ValueError:
            raise self.wrong(name) from None
        return min(max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), 0), time.time())

    def wrong(self, name: str, choices: Sequence[str] = ()) -> DangbuError:
        value = printable(redacted_start(clean(json.dumps(self.values.get(name), ensure_ascii=False)), 60))
        hint = f" ({' | '.join(choices)})" if choices else ""
        return DangbuError(tr(f'"{name}"{hint} cannot be {value}.', f'"{name}"{hint} 값이 올바르지 않습니다: {value}.'))


def _parsed(fields: _Fields) -> RecordLine | DeletionLine:
    if fields.number("v") > VERSION:
        english = "a newer dangbu wrote this. Upgrade dangbu."
        raise DangbuError(tr(english, "더 새 버전의 dangbu가 만든 파일입니다. dangbu를 업그레이드하세요."))
    label, written_id = fields.text("project").strip() or UNLABELLED, fields.text("id").strip().lower()
    if fields.word("kind", choices=(*KINDS, _FORGOTTEN)) == _FORGOTTEN:
        marks = fields.values.get("fingerprints")
        if not (isinstance(marks, list) and marks and all(re.fullmatch("[0-9a-f]{20}", str(one)) for one in marks)):
            raise fields.wrong("fingerprints")
        if not fields.text("forgottenAt"):
            raise fields.wrong("forgottenAt")
        record_id, forgotten_at = _id(written_id or str(marks[0])), fields.time("forgottenAt", 0)
        return DeletionLine(label, Tombstone(record_id, list(map(str, marks)), forgotten_at))
    columns = _columns(fields)
    return RecordLine(label, _id(written_id or f"{label} {fingerprint(columns['quote'])}"), columns)


def _columns(fields: _Fields) -> dict[str, Any]:
    if not fields.text("quote").strip():
        raise fields.wrong("quote")
    said_at = fields.time("saidAt", time.time())
    last_said_at = max(fields.time("lastSaidAt", said_at), said_at)
    state = fields.word("state", "active", ("active", "unconfirmed", "retired"))
    columns = {
        "quote": checked_quote(fields.text("quote")),
        "kind": fields.word("kind", "standing"),
        "state": state,
        "only_host": fields.word("onlyHost"),
        "enforcement": fields.word("enforcement", choices=("firm", "advice")),
        "level": fields.word("level", choices=("ask", "deny", "locked")).replace("deny", ""),
        "stated": _stated(fields),
        "checks": _written_checks(fields),
        "earlier": _earlier(fields),
        "times": min(fields.number("times"), _MOST_TIMES),
        "said_at": said_at,
        "last_said_at": last_said_at,
        "changed_at": fields.time("changedAt", last_said_at),
        "retired_at": fields.time("retiredAt", last_said_at) if state == "retired" else 0,
        "host": fields.word("host"),
        "request": short_line(fields.text("request")),
        "call": _call(fields),
    }
    category = fields.word("category")
    return columns | {"category": category} if category else columns


def _stated(fields: _Fields) -> str:
    stops = fields.values.get("stops", {})
    given = [stops.get(name, []) for name in _STOPS] if isinstance(stops, dict) else [None]
    lists = [texts for texts in given if isinstance(texts, list) and all(isinstance(one, str) for one in texts)]
    if len(lists) < len(given) or len(str(lists)) > LONGEST_QUOTE:
        raise fields.wrong("stops")
    check: Check = dict(zip(_STOPS, lists, strict=True))
    if "check" in fields.values:
        check = fields.values["check"]
        if not (isinstance(check, dict) and all(map(are_texts, check.values()))):
            raise fields.wrong("check")
        if not check.keys() <= set(OPTIONS):
            check = _STOPS_NOTHING  # A later release's option may be one that narrows it.
    check = {name: [redact(clean(one)) for one in check[name]] for name in OPTIONS if check.get(name)}
    if why := fault(check):
        raise DangbuError(f'"check": {printable(why)}')
    return json.dumps(check, ensure_ascii=False) if check else ""


def _written_checks(fields: _Fields) -> str:
    """Those that fail their tests here are dropped, as they would be from a model."""
    written = fields.values.get("writtenChecks", [])
    if not isinstance(written, list) or len(written) > _MOST_CHECKS:
        raise fields.wrong("writtenChecks")
    passed = list(filter(None, map(tested, written)))
    return checks_json(passed) if passed else ""


def _earlier(fields: _Fields) -> str:
    match fields.values.get("earlier"):
        case None:
            return ""
        case {"kept": list(specs)} if len(specs) <= _MOST_CHECKS and are_sound(specs):
            return earlier_json((Guard(**spec) for spec in specs), "kept")
    raise fields.wrong("earlier")


def _call(fields: _Fields) -> str:
    match fields.values.get("call"):
        case None:
            return ""
        case {"name": str(name), "arguments": dict(arguments)}:
            return call_json(ToolCall(name, arguments))
    raise fields.wrong("call")


def _id(written: str) -> str:
    """A line written by hand may have any id or none, and must get the same one at every import."""
    return written if re.fullmatch("[0-9a-f]{10}", written) else short_hash(written)[:10]

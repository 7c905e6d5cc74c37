"""The one way in to recall: what kind of query it is, then a search, the newest entries or the changed files."""

import math
import os
import re
from collections import deque
from contextlib import suppress
from itertools import zip_longest

from dangbu.compaction.trim import drop_contents, trim
from dangbu.compaction.work import READ, touched_files
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import one_line, shorten
from dangbu.language.quoting import day
from dangbu.language.secrets import redact, redacted_start
from dangbu.recall.expand import DRILL_DOWN, drill_down, expand
from dangbu.recall.matcher import SHORTEST_FOLDED, EntryMatch, Matcher, Way, around, content_of, is_recall_output
from dangbu.recall.query import REF, Hit, Query, Recalled, Source, tag_of
from dangbu.recall.saved import load_saved_output
from dangbu.transcripts.session import Entry, Session

_HITS_A_PAGE = 5
_ROWS_A_PAGE = 25
_REACH = 300
_MOST_MATCHES_OF_A_WAY = 5000  # The newest are kept, which bounds memory on a word that is everywhere.


def recall(source: Source, query: Query) -> Recalled:
    text = query.text.strip()
    refs = text.strip("()").replace(",", " ").split()
    if asked := re.fullmatch(DRILL_DOWN, text):
        return drill_down(source, asked)
    if query.touched:
        return _touched(source, query)
    if query.expand or (refs and all(re.fullmatch(REF, ref) for ref in refs)):
        return expand(source, query.expand or tuple(refs), query.page, query.around)
    return _search(source, query) if text else _newest(source, query)


def _search(source: Source, query: Query) -> Recalled:
    scan, indexed, warnings = _Scan(query), [], []
    folder = source.folder
    if query.scope != "project" or source.exists():
        session = scan.read(source)
        folder, warnings = folder or session.cwd, session.warnings
    if query.scope == "project":
        from dangbu.recall.project import OtherSessions  # One session's search does without the index.

        others = OtherSessions(source, folder or os.curdir, query)
        indexed, warnings = others.hits, warnings + others.warnings
        for other in others.sources:
            with suppress(DangbuError):
                scan.read(other, tag_of(other.path))
    matches = scan.ranked()
    # Their scores cannot be compared, so the two take turns.
    hits = [hit for pair in zip_longest(indexed, (scan.hits[one.entry] for one in matches)) for hit in pair if hit]
    recalled = _page_of(hits, query.page, _HITS_A_PAGE, warnings)
    for match in matches:
        if any(hit is scan.hits[match.entry] for hit in recalled.hits):
            scan.hits[match.entry].text = around(match.window, match.position, _REACH)
    recalled.note = _search_note(recalled, query, scan.matcher.timed_out)
    if indexed:
        english = " Other sessions' tool output is searched with role `tool_result`."
        recalled.note += tr(english, " 다른 세션의 도구 출력은 role을 `tool_result`로 해서 찾습니다.")
    return recalled


class _Scan:
    """A search that reads transcripts."""

    def __init__(self, query: Query) -> None:
        self.query, self.matcher = query, Matcher(query.text.strip())
        self.found: dict[Way, deque[EntryMatch]] = {way: deque(maxlen=_MOST_MATCHES_OF_A_WAY) for way in Way}
        self.hits: dict[Entry, Hit] = {}

    def read(self, source: Source, tag: str = "") -> Session:
        times: dict[Entry, float | None] = {}

        def consider(entry: Entry) -> None:
            if self.query.role in ("", entry.role):
                load_saved_output(entry, source.path)
                if match := self.matcher.match(entry):
                    self.found[match.way].append(match)
                    times[entry] = entry.time if tag else None
            drop_contents(entry)

        session = source.read(consider)
        on_branch = times.keys() & session.branch
        for entry in times.keys() & session.entries:
            hit = Hit(tag + entry.ref, entry.line, entry.role, "", session.path, [], entry not in on_branch)
            hit.host, hit.date = session.host if tag else "", day(moment) if (moment := times[entry]) else ""
            self.hits[entry] = hit
        return session

    def ranked(self) -> list[EntryMatch]:
        """Of entries with the same text only the best, whose hit lists the others under `also`."""
        matches = [match for each in self.found.values() for match in each if match.entry in self.hits]
        in_scope = [one for one in matches if self.query.scope != "lineage" or not self.hits[one.entry].off_branch]
        distinct: dict[object, EntryMatch] = {}
        for match in self.matcher.ranked(in_scope):
            first = distinct.setdefault(match.fingerprint if match.length >= SHORTEST_FOLDED else match.entry, match)
            if first is not match:
                self.hits[first.entry].also.append(self.hits[match.entry].ref)
        return list(distinct.values())


def _search_note(recalled: Recalled, query: Query, timed_out: bool) -> str:
    if timed_out:
        return tr("The pattern took too long and was given up.", "패턴이 너무 오래 걸려 중단했습니다.")
    if recalled.total:
        return tr(
            f"Hits: {recalled.total}. Ask for a ref to see it whole.",
            f"{recalled.total}건. 참조 번호를 주면 전문을 보여 줍니다.",
        )
    if query.scope == "project":
        return tr("Nothing found.", "찾지 못했습니다.")
    return tr(
        "Nothing found. Scope `all` adds other branches, and `project` other sessions.",
        "찾지 못했습니다. 범위를 `all`로 하면 다른 가지를, `project`로 하면 다른 세션까지 찾습니다.",
    )


def _newest(source: Source, query: Query) -> Recalled:
    session = source.read(trim)
    entries = session.branch if query.scope == "lineage" else session.entries
    listed = [entry for entry in entries if entry.role == query.role or (not query.role and entry.role != "system")]
    listed = [entry for entry in reversed(listed) if (entry.text or entry.uses) and not is_recall_output(entry)]
    rows = [Hit(entry.ref, entry.line, entry.role, "", session.path) for entry in listed]
    recalled = _page_of(rows, query.page, _ROWS_A_PAGE, session.warnings)
    for hit, entry in zip(recalled.hits, listed[(query.page - 1) * _ROWS_A_PAGE :], strict=False):
        hit.text = shorten(one_line(redacted_start(content_of(entry), 2000)), 160)
    recalled.hits.reverse()
    return recalled


def _touched(source: Source, query: Query) -> Recalled:
    session = source.read(trim, inner=True)
    entries = session.branch if query.scope == "lineage" else session.entries
    files = [
        file
        for file in touched_files(entries, session.cwd, every_command=True)
        if file.state != READ and query.text in file.path
    ]
    lines = {entry.ref: entry.line for entry in entries if entry.uses}
    rows = [
        Hit(file.ref, lines[file.ref], "assistant", redact(f"{file.state}: {file.path}"), session.path)
        for file in files
    ]
    recalled = _page_of(rows, query.page, _ROWS_A_PAGE, session.warnings)
    recalled.note = (
        tr("Ask for #N:path to see what was written.", "#N:경로를 주면 쓴 내용을 보여 줍니다.")
        if rows
        else tr("No file was changed.", "바뀐 파일이 없습니다.")
    )
    return recalled


def _page_of(hits: list[Hit], page: int, size: int, warnings: list[str]) -> Recalled:
    on_page = hits[(page - 1) * size : page * size]
    return Recalled(on_page, len(hits), page, max(1, math.ceil(len(hits) / size)), warnings=warnings)

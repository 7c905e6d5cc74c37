"""Entries by ref: whole, or what one of their edits wrote."""

import math
import re

from dangbu.calls.call import Change
from dangbu.compaction.trim import drop_contents, trim
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.secrets import redact
from dangbu.recall.matcher import content_of
from dangbu.recall.query import REF, Hit, Recalled, Source
from dangbu.recall.saved import load_saved_output
from dangbu.transcripts.session import Entry, Session

PAGE_CHARACTERS = 16_000
_DRILL_LINES = 30
_DRILL_CHARACTERS = 50_000
DRILL_DOWN = rf"{REF}:(?P<path>.+?)(?::(?P<full>full)|:(?P<offset>\d{{1,9}})(?::(?P<limit>\d{{1,9}}))?)?"


def expand(source: Source, names: tuple[str, ...], page: int, around: int = 0) -> Recalled:
    """A call comes with its result, so the ref of a failed test leads to its output."""
    wanted: dict[str, list[str]] = {}
    for name in names:
        match = re.fullmatch(REF, name if "#" in name else f"#{name}")
        if match is None:
            raise DangbuError(
                tr(f"{name} is no ref; one looks like #12", f"{name}은(는) #12 같은 참조 번호가 아닙니다")
            )
        wanted.setdefault(match["session"] or "", []).append(match["ref"])
    hits, warnings = [], []
    for tag, refs in wanted.items():
        named = source.tagged(tag)
        session, entries = _find(named, _with_neighbours(named, refs, around) if around else refs)
        warnings += session.warnings
        results = {entry: [use.result for use in entry.uses if entry.ref in refs] for entry in entries}
        for entry in dict.fromkeys(each for asked in entries for each in (asked, *results[asked]) if each):
            load_saved_output(entry, session.path)
            text = redact(clean(entry.text) if entry in results and entry.ref not in refs else content_of(entry))
            hits.append(
                Hit(tag + entry.ref, entry.line, entry.role, text, session.path, [], entry not in session.branch)
            )
    return _page_of_text(hits, page, warnings)


def drill_down(source: Source, asked: re.Match[str]) -> Recalled:
    """What an entry wrote to one file."""
    source = source.tagged(tag := asked["session"] or "")
    session, (entry,) = _find(source, [asked["ref"]])
    if any(use.call.kind in ("spawn", "other") for use in entry.uses) and entry.role == "assistant":
        session, (entry,) = _find(source, [asked["ref"]], inner_path=asked["path"])
    changes = [change for use in entry.uses for each in use.with_inner() for change in each.call.changes]
    chosen = [change for change in changes if change.path == asked["path"]]
    chosen = chosen or [change for change in changes if _is_named(change, asked["path"])]
    if len({change.path for change in chosen}) != 1:
        paths = ", ".join(change.path for change in changes) or tr("none", "없음")
        raise DangbuError(
            tr(
                f"name one file that {entry.ref} changed: {paths}",
                f"{entry.ref}에서 바꾼 파일 하나를 지정하세요: {paths}",
            )
        )
    parts = (f"--- old\n{each.removed}\n+++ new\n{each.added}" if each.removed else each.added for each in chosen)
    lines = redact(clean("\n".join(parts))).split("\n")
    start = int(asked["offset"] or 0)
    end = len(lines) if asked["full"] else start + int(asked["limit"] or _DRILL_LINES)
    text = "\n".join(lines[start:end])[:_DRILL_CHARACTERS]
    end = start + text.count("\n") + 1
    more = f"{tag}{entry.ref}:{asked['path']}:{end}"
    note = tr(f"{len(lines) - end} more lines: ask for {more}", f"{len(lines) - end}줄 더 있습니다: {more}")
    hit = Hit(tag + entry.ref, entry.line, entry.role, f"{chosen[0].path}\n{text}", session.path)
    return Recalled([hit], 1, 1, 1, note if end < len(lines) else "", session.warnings)


def _with_neighbours(source: Source, refs: list[str], count: int) -> list[str]:
    """The refs, each with `count` messages of the dialogue before and after it."""
    session = source.read(trim)
    wanted: list[str] = []
    for ref in refs:
        entries = session.branch if any(entry.ref == ref for entry in session.branch) else session.entries
        spoken = [entry.ref for entry in entries if entry.ref == ref or _is_spoken(entry)]
        position = spoken.index(ref) if ref in spoken else None
        wanted += [ref] if position is None else spoken[max(0, position - count) : position + count + 1]
    return wanted


def _is_spoken(entry: Entry) -> bool:
    is_the_users = entry.origin == "human" or entry.sets_work or entry.cue == "answer"
    return is_the_users or (entry.role == "assistant" and bool(entry.text))


def _is_named(change: Change, path: str) -> bool:
    """By any part of its path. `#12:file` asks for the only file that #12 changed."""
    return path in change.path or path == "file"


def _find(source: Source, refs: list[str], inner_path: str = "") -> tuple[Session, list[Entry]]:
    """With `inner_path`, also the calls made inside others, and what they wrote to that file."""
    found: dict[str, Entry] = {}

    def keep_wanted(entry: Entry) -> None:
        if entry.ref in refs:
            found.setdefault(entry.ref, entry)
        elif inner_path and any(_is_named(each, inner_path) for use in entry.uses for each in use.call.changes):
            return
        elif not (entry.cause and any(use.call is entry.cause for each in found.values() for use in each.uses)):
            drop_contents(entry)

    session = source.read(keep_wanted, inner=bool(inner_path))
    if missing := ", ".join(ref for ref in refs if ref not in found):
        raise DangbuError(tr(f"this session has no {missing}", f"이 세션에는 {missing} 항목이 없습니다"))
    return session, [found[ref] for ref in refs]


def _page_of_text(hits: list[Hit], page: int, warnings: list[str]) -> Recalled:
    """The hits' texts as one long text, of which a page is a slice."""
    start, on_page = (page - 1) * PAGE_CHARACTERS, []
    pages = max(1, math.ceil(sum(len(hit.text) for hit in hits) / PAGE_CHARACTERS))
    for hit in hits:
        length = len(hit.text)
        if -PAGE_CHARACTERS < start < max(length, 1):
            hit.text = hit.text[max(0, start) : start + PAGE_CHARACTERS]
            on_page.append(hit)
        start -= length
    return Recalled(on_page, len(hits), page, pages, warnings=warnings)

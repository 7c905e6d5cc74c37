"""The negative prompt: its lines as rules, and the sidebar's copy of it, which several windows may edit at once."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from dangbu.guards.compiler import compile_line, worded_as_ban
from dangbu.home.locale import language_of, tr
from dangbu.home.text import clean, one_line
from dangbu.language.secrets import redact
from dangbu.store.database import Store
from dangbu.store.enforcement import load_grammars
from dangbu.store.negative import NegativeLine, is_shared, lines_of, record_for, save_lines, take_back
from dangbu.store.records import with_ids

# It has one thing a line, and a bare word means "never say this".
_BULLET = re.compile(r"(?:[-*•]|[0-9]{1,2}[.)]) ")
_ITEM = re.compile(r'(?:["“][^"“”]*["”]|[^,，])+')  # Of a list: a comma within quotes is part of the phrase.
_WORD = re.compile(r"(\w[\w'’-]*)[.!]?")
_QUOTED = re.compile(r"[\"“'‘]([^\"“”]+)[\"”'’]")
# Korean needs no space to make a sentence: 사과하지마, 반말금지.
_KOREAN_ORDER = re.compile(r".(?:금지|지마|지마라|지마요|지마세요|지말것|지말기|지말아줘|하기|쓰기)$")


def negative_lines(typed: str) -> list[str]:
    """Each line as a sentence that a model or a guard can act on."""
    return list(dict.fromkeys(filter(None, map(rule_in, split_lines(typed)))))


def split_lines(typed: str) -> list[NegativeLine]:
    """Redacted. Each holds one rule at most."""
    lines = []
    for number, line in enumerate(f"{redact(clean(typed))}\n".splitlines() if typed else [], 1):
        items = [item.strip() for item in _ITEM.findall(line) if item.strip()]
        is_list = len(items) > 1 and all(_bare_word(_without_bullet(item)) for item in items)
        lines += [NegativeLine(item, number) for item in items] if is_list else [NegativeLine(line)]
    return lines


def rule_in(line: NegativeLine) -> str:
    """What it means under "Do NOT do", in words that mean the same without that heading."""
    item = _without_bullet(line.typed).strip(",， ")
    word = "" if _QUOTED.fullmatch(item) else _bare_word(item)
    if word and any(guard.kind == "answer" for guard in compile_line(word)):
        return word  # "emoji" or "영어" is the thing itself, and not a word to avoid.
    return worded_as_ban(literal_rule(line))


def literal_rule(line: NegativeLine) -> str:
    text = _without_bullet(line.typed)
    if not text.strip("-*•_= "):  # An empty bullet or a ruled line forbids nothing.
        return ""
    return _never_say(word) if (word := _bare_word(text.strip(",， "))) else text


def as_text(lines: Iterable[NegativeLine]) -> str:
    text: list[str] = []
    for number, group in groupby((line for line in lines if not line.withdrawn), lambda line: line.list):
        typed = [line.typed for line in group]
        text += [", ".join(typed)] if number else typed
    return "\n".join(text)


def as_stored(typed: str) -> str:
    """What the store would give back for it."""
    return as_text(split_lines(typed))


def edit_text(store: Store, project: str, before: str, after: str) -> None:
    """A view's text went from `before` to `after`. What was changed elsewhere meanwhile stays changed."""
    with store.transaction():
        stored = lines_of(store, project)
        shared = {line.typed: line for line in stored if line.record}
        lines = [
            replace(shared[line.typed], list=line.list, withdrawn=False) if line.typed in shared else line
            for line in split_lines(_merged(as_stored(before), as_stored(after), as_text(stored)))
        ]
        kept = {line.typed for line in lines}
        lines += [replace(line, withdrawn=True) for line in stored if line.record and line.typed not in kept]
        if lines != stored:
            save_lines(store, project, lines, shared=is_shared(store, project))


def share(store: Store, project: str, shared: bool | None = None) -> None:
    """The user has finished typing: coding agents get these rules and no others, or none. None keeps that choice."""
    if shared or is_shared(store, project):
        load_grammars(filter(None, (rule_in(line) for line in lines_of(store, project) if not line.record)))
    with store.transaction():
        stored, was_shared = lines_of(store, project), is_shared(store, project)
        shared = was_shared if shared is None else shared
        lines = [line for line in stored if not line.withdrawn]
        lines = (
            list(_with_records(store, project, lines))
            if shared
            else [NegativeLine(one.typed, one.list) for one in lines]
        )
        if (lines, shared) != (stored, was_shared):
            save_lines(store, project, lines, shared=shared)
        unwanted = {line.record for line in stored if line.added} - {line.record for line in lines}
        for one in with_ids(store, filter(None, unwanted)):
            take_back(store, one)


def _with_records(store: Store, project: str, lines: list[NegativeLine]) -> Iterator[NegativeLine]:
    find = cache(partial(record_for, store, project))  # A rule may be there twice.
    for line in lines:
        if line.record or not (rule := rule_in(line)):
            yield line
        else:
            record, added = find(rule)
            yield replace(line, record=record.id, added=added)


def _merged(before: str, after: str, stored: str) -> str:
    if before == stored:
        return after
    old, new, theirs = (text.split("\n") if text else [] for text in (before, after, stored))
    gone = set(old) - set(theirs)
    lines = [line for line in new if line not in gone or not line.strip()]
    for place, line in enumerate(theirs):
        if line.strip() and line not in old and line not in lines:
            lines.insert(place, line)
    return "\n".join(lines)


def _without_bullet(typed: str) -> str:
    line = one_line(typed)
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _bare_word(item: str) -> str:
    if quoted := _QUOTED.fullmatch(item):
        return quoted[1]
    word = _WORD.fullmatch(item)
    return word[1] if word and not _KOREAN_ORDER.search(word[1]) else ""


def _never_say(word: str) -> str:
    ends_in_consonant = len(unicodedata.normalize("NFD", word[-1])) == 3
    particle = "이라고" if ends_in_consonant else "라고"
    return tr(f'Never say "{word}".', f'"{word}"{particle} 말하지 마.', language_of(word))

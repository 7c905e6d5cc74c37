"""Changing a host's files: each change is planned whole before anything is written, so that it can be shown or refused.

Into a host's own settings, JSON or TOML, dangbu merges its entries. The file as it was is kept beside it, and comes
back byte for byte unless the user has changed something since. A file is deleted only if dangbu noted that it made it.
"""

import copy
import difflib
import json
import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import tomlkit

from dangbu.home.errors import DangbuError
from dangbu.home.files import read_bytes, remove_file, state_path, write_atomically
from dangbu.home.locale import tr
from dangbu.home.text import decode, decode_to_rewrite
from dangbu.language.secrets import redact
from dangbu.store.quotes import short_hash

BACKUP_SUFFIX = ".before-dangbu"


Table = dict[str, Any]


@dataclass(frozen=True)
class FileChange:
    """`None` stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None
    merges: bool = False  # The file is the host's, and not wholly ours: this is the change worth a diff.
    is_optional: bool = False  # What is installed works without it. It only brings something newer.
    prunes_to: str = ""  # The folders that a deletion leaves empty go too, up to this one.
    is_listed: bool = True  # dangbu's own bookkeeping is not.

    def apply(self) -> None:
        if content_of(self.path) != self.before:  # A running Claude Code rewrites its files all the time.
            raise DangbuError(
                tr(
                    f"{self.path} changed meanwhile, and was left untouched. Run the command again.",
                    f"{self.path} 파일이 그사이 바뀌어 그대로 두었습니다. 명령을 다시 실행하세요.",
                )
            )
        try:
            self._write()
        except OSError as error:
            advice = tr(
                "It was left untouched. To make the change by hand, see it with --dry-run.",
                "파일은 그대로 두었습니다. 직접 고치려면 --dry-run으로 바뀔 내용을 확인하세요.",
            )
            raise DangbuError(f"{self.path}: {error.strerror}. {advice}") from error

    def diff(self) -> str:
        """Redacted, since the lines around ours may hold a key."""
        before, after = (decode(content or b"").splitlines() for content in (self.before, self.after))
        return redact("\n".join(difflib.unified_diff(before, after, self.path, self.path, lineterm="", n=2)))

    def _write(self) -> None:
        if self.after is None:
            remove_file(os.path.realpath(self.path))
            folder = os.path.dirname(self.path)
            with suppress(OSError):  # It is not empty.
                while self.prunes_to and len(folder) > len(self.prunes_to):
                    os.rmdir(folder)
                    folder = os.path.dirname(folder)
            return
        write_atomically(self.path, self.after)
        if self.mode is not None:
            os.chmod(self.path, self.mode)


def content_of(path: str) -> bytes | None:
    try:
        return read_bytes(path)
    except FileNotFoundError:
        return None


def changes_to(path: str, content: bytes | None, mode: int | None = None) -> list[FileChange]:
    """What it takes for the file to hold this: one change, or none."""
    before = content_of(path)
    has_mode = mode is None or (before is not None and os.stat(path).st_mode & mode == mode)
    return [] if before == content and has_mode else [FileChange(path, before, content, mode)]


class WrongShape(Exception):
    """Names the key whose value is not what the host itself expects."""


@dataclass(frozen=True)
class Settings:
    path: str
    add: Callable[[Table], None]
    remove: Callable[[Table], None]

    def read(self) -> Table:
        return self._parse(content_of(self.path))

    def installing(self) -> list[FileChange]:
        content = content_of(self.path)
        merged = self._edited(content, self.add)
        if merged == content:
            return []
        kept = [] if self._holds_ours(content) else self._keeping(content, is_new=not os.path.lexists(self.path))
        return [*kept, FileChange(self.path, content, merged, merges=True)]

    def uninstalling(self) -> list[FileChange]:
        content, original = content_of(self.path), content_of(self.path + BACKUP_SUFFIX)
        if not self._holds_ours(content):
            return []
        remainder = self._edited(content, self.remove)
        # No backup proves nothing: it may have been tidied away, or the file brought from another machine.
        is_new = os.path.exists(self._note_of_creation) and not os.path.islink(self.path)
        if (original is not None or is_new) and self._is_original(remainder, original):
            remainder = original
        return [FileChange(self.path, content, remainder, merges=True), *self._keeping(None, is_new=False)]

    def _keeping(self, original: bytes | None, *, is_new: bool) -> list[FileChange]:
        """What `uninstall` will go by."""
        note = changes_to(self._note_of_creation, b"" if is_new else None)
        unlisted = [replace(change, is_listed=False, prunes_to=state_path()) for change in note]
        return unlisted + changes_to(self.path + BACKUP_SUFFIX, original)

    @property
    def _note_of_creation(self) -> str:
        return state_path("created", short_hash(ascii(os.path.abspath(self.path))))

    def _holds_ours(self, content: bytes | None) -> bool:
        """A file that does not so much as name dangbu need not be one that can be parsed."""
        return "dangbu" in self._text(content) and self._edited(content, self.remove) != content

    def _is_original(self, remainder: bytes | None, original: bytes | None) -> bool:
        """Whether the original gives the same remainder, which may have lost an empty table on the way."""
        try:
            expected = self._edited(self._edited(original, self.add), self.remove)
        except DangbuError:
            return False
        return self._parse(remainder) == self._parse(expected) and self._comments(remainder) == self._comments(original)

    def _comments(self, content: bytes | None) -> list[str]:
        return re.findall(r"#[^\r\n]*", self._text(content)) if self._is_toml else []

    @property
    def _is_toml(self) -> bool:
        return self.path.endswith(".toml")

    def _edited(self, content: bytes | None, edit: Callable[[Table], None]) -> bytes | None:
        values = self._parse(content)
        edited = copy.deepcopy(values)
        try:
            edit(edited)
        except WrongShape as key:
            raise self._refusal(tr(f" `{key}` has the wrong type", f" `{key}` 값의 형식이 잘못되었습니다")) from key
        if edited == values:
            return content
        text = self._text(content)
        written = self._toml(text, edit, edited) if self._is_toml else _json_like(text, edited)
        if "\r\n" in text:
            written = written.replace("\r\n", "\n").replace("\n", "\r\n")
        return written.encode(errors="backslashreplace")  # Half an emoji goes back as the escape that it came as.

    def _toml(self, text: str, edit: Callable[[Table], None], expected: Table) -> str:
        document = tomlkit.parse(text)
        edit(document)
        written = tomlkit.dumps(document)
        if self._parse(written.encode()) != expected:
            raise self._refusal(tr(" its layout can't be edited safely", " 안전하게 고칠 수 없는 구조입니다"))
        return written

    def _parse(self, content: bytes | None) -> Table:
        text = self._text(content)
        try:
            values = tomllib.loads(text) if self._is_toml else json.loads(text if text.strip() else "{}")
        except json.JSONDecodeError as error:
            rule = tr("the host takes no comments or trailing commas", "주석과 끝의 쉼표는 쓸 수 없습니다")
            raise self._refusal(f"{error.lineno}:{error.colno}: {error.msg} ({rule})") from error
        except (ValueError, RecursionError) as error:
            raise self._refusal(f" {error}") from error
        if not isinstance(values, dict):
            raise self._refusal(tr("1: expected an object, {…}", "1: 객체 {…} 형식이어야 합니다"))
        return values

    def _text(self, content: bytes | None) -> str:
        # Not `decode`: these files hold paths, which must not be normalised or lose a character.
        try:
            return decode_to_rewrite(content or b"", self.path)
        except OSError as error:
            raise self._refusal(tr(" not UTF-8", " UTF-8이 아닙니다")) from error

    def _refusal(self, problem: str) -> DangbuError:
        advice = tr(
            "It was left untouched: mend it and try again.", "파일은 그대로 두었습니다. 고친 뒤 다시 실행하세요."
        )
        return DangbuError(f"{self.path}:{problem}. {advice}")


def table_in(parent: Table, key: str) -> Table:
    """The table under `key`, added if it is missing."""
    if key not in parent:
        parent[key] = tomlkit.table(is_super_table=True) if isinstance(parent, tomlkit.TOMLDocument) else {}
    table = parent[key]
    if not isinstance(table, dict):
        raise WrongShape(key)
    return table


def list_in(parent: Table, key: str) -> list[Any]:
    items = parent.setdefault(key, [])
    if not isinstance(items, list):
        raise WrongShape(key)
    return items


def take_out(parent: Table, *keys: str) -> None:
    """Remove what is under these keys, and each table that this leaves empty."""
    key, *rest = keys
    if not rest:
        parent.pop(key, None)
    elif isinstance(table := parent.get(key), dict) and table:
        take_out(table, *rest)
        if not table:
            del parent[key]


def _json_like(model: str, values: Table) -> str:
    indented = re.search(r"\n([ \t]+)\S", model)
    return json.dumps(values, ensure_ascii=False, indent=indented[1] if indented else 2) + "\n"

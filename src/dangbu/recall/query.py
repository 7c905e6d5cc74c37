"""What is asked of recall, of which session, and what comes back."""

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import host_title
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.recall.kept import kept_paths, read_or_kept
from dangbu.transcripts.finder import find_sessions, session_start
from dangbu.transcripts.jsonl import JsonObject, stem_of
from dangbu.transcripts.reader import session_from
from dangbu.transcripts.session import Session, Trim

if TYPE_CHECKING:
    from dangbu.recall.screen import Screen

Scope = Literal["lineage", "all", "project"]
SCOPES: tuple[Scope, ...] = ("lineage", "all", "project")
ROLES = ("user", "assistant", "tool_result", "bash", "custom")

# A ref of another session of the project carries the end of that session's id: 4f2a91c0#12.
REF = r"(?P<session>[\w-]{8})?(?P<ref>#[cs]?\d{1,12}(?:\.\d{1,4})?)"
MAX_QUERY_LENGTH = 10_000


@dataclass(frozen=True, slots=True)
class Query:
    text: str = ""
    expand: tuple[str, ...] = ()
    scope: str = "lineage"
    role: str = ""
    page: int = 1
    touched: bool = False
    around: int = 0  # Messages on either side of a ref.

    def __post_init__(self) -> None:
        for name, value, choices in (("scope", self.scope, SCOPES), ("role", self.role or "user", ROLES)):
            if value not in choices:
                listed = ", ".join(choices)
                raise DangbuError(tr(f"{name} must be one of {listed}", f"{name}은(는) {listed} 중 하나여야 합니다"))
        if self.page < 1:
            raise DangbuError(tr("pages count from 1", "쪽 번호는 1부터 시작합니다"))
        if len(self.text) > MAX_QUERY_LENGTH:
            raise DangbuError(tr("the query is over 10,000 characters", "검색어가 10,000자를 넘습니다"))


@dataclass(frozen=True, slots=True)
class Source:
    """A session to read: its file, or its records where it has none. `folder` stands for the project."""

    path: str = ""
    leaf: str | None = None
    records: list[JsonObject] | None = None
    folder: str = ""
    screen: "Screen | None" = None  # If this is another session of the project.

    def read(self, trim: Trim, *, inner: bool = False) -> Session:
        if self.records is not None:
            return session_from(self.records, self.leaf, trim, inner=inner)
        if self.screen:
            return self.screen.read(self.path, trim, inner=inner)
        return read_or_kept(self.path, self.leaf, trim, inner=inner)

    def exists(self) -> bool:
        return bool(self.records) or os.path.exists(self.path)

    def tagged(self, tag: str) -> "Source":
        """The session of this project that a ref names. One without a tag names this one."""
        if not tag:
            return self
        from dangbu.recall.screen import Screen  # One's own session does without the store.

        project = project_of(self.folder or os.curdir)
        for path in (path for path in find_sessions() if tag_of(path) == tag):
            if (start := session_start(path))[0] and project == project_of(*start):
                return Source(path, screen=Screen(project))
        for path in (path for path in kept_paths(project) if tag_of(path) == tag):
            return Source(path, screen=Screen(project))
        english = f"no session of this project has an id that ends in {tag}"
        raise DangbuError(tr(english, f"이 프로젝트에는 ID가 {tag}(으)로 끝나는 세션이 없습니다"))


@dataclass(slots=True)
class Hit:
    ref: str
    line: int
    role: str
    text: str
    path: str
    also: list[str] = field(default_factory=list)  # The refs of entries with the same text.
    off_branch: bool = False
    host: str = ""  # These two are given for another session's.
    date: str = ""


@dataclass(slots=True)
class Recalled:
    hits: list[Hit]
    total: int
    page: int
    pages: int
    note: str = ""
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        """As the agent or the user reads it."""
        blocks = []
        for hit in self.hits:
            marks = [f"{hit.date} {host_title(hit.host)}".strip()] * bool(hit.host)
            marks += [tr("other branch", "다른 가지")] * hit.off_branch
            marks += [f"{tr('also', '동일')} {', '.join(hit.also[:8])}"] * bool(hit.also)
            blocks.append(f"{hit.ref} [{hit.role}]{''.join(f' ({mark})' for mark in marks)}\n{hit.text}")
        paging = ""
        if self.page > 1 or self.pages > 1:
            paging = tr(f"Page {self.page} of {self.pages}.", f"{self.pages}쪽 중 {self.page}쪽.")
        if self.page > self.pages:
            paging = tr(f"The last page is {self.pages}.", f"마지막 쪽은 {self.pages}쪽입니다.")
        elif self.page < self.pages:
            paging += tr(f" Ask for page {self.page + 1} to go on.", f" 이어 보려면 page {self.page + 1}.")
        return "\n\n".join([*blocks, f"{self.note} {paging}".strip()]).strip()


def parse_query(words: str) -> Query:
    """A slash command's arguments: the query, with `scope:S`, `role:R`, `page:N` or `mode:touched` anywhere in it."""
    option = r"(?<!\S)(scope|role|page|mode):(\w{1,12})(?!\S)"
    options = dict(re.findall(option, words))
    page = options.get("page", "1")
    return Query(
        re.sub(option, "", words).strip(),
        scope=options.get("scope", "lineage"),
        role=options.get("role", ""),
        page=int(page) if page.isdecimal() else 1,
        touched=options.get("mode") == "touched",
    )


def tag_of(path: str) -> str:
    """The end of a session's id, as ids made in the same minute begin alike."""
    return stem_of(path)[-8:]

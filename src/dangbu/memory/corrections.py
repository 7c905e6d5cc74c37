"""A stored correction, and the ways to look one up. Hooks import this module."""

from __future__ import annotations

import json

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any, Literal

    from dangbu.calls.call import ToolCall
    from dangbu.memory.store import Store

    Kind = Literal["forbidden", "standing", "candidate", "task"]
    State = Literal["active", "unconfirmed", "retired"]

EVERYWHERE = ""  # The project of a global habit.
KINDS: tuple[Kind, ...] = ("forbidden", "standing", "candidate", "task")


class Correction:
    """One row of `corrections`. Its provenance is that of the first time it was said."""

    id: str  # Random, so that it means the same record on every machine.
    project: str
    kind: Kind
    state: State  # An imported one is `unconfirmed`: it is shown, and guards nothing.
    quote: str
    fingerprint: str
    source: str  # Who found it: `detector`, `user`, `agent`, `judge` or `import`.
    category: str
    only_host: str
    about_role: bool  # Kept from sub-agents.
    needs_request: bool  # It says "this" or "그거".
    enforcement: str  # `firm`, `advice`, or empty for its kind's default.
    stated: str  # Guards that the user stated exactly, as JSON.
    times: int
    said_at: float
    last_said_at: float
    learned_at: float  # When this store took it in, or when it became a habit here.
    changed_at: float
    reviewed_at: float  # When the user last said, in `review`, to keep it as it is.
    synced_at: float  # The date of the latest change that an import made to it.
    host: str
    session: str
    ref: str
    request: str
    request_turn: str
    call: str  # JSON; see `tool_call`.
    retired_at: float
    retired_by: str  # The later words that reversed it. A forbidden line or a global habit stays in force all the same.

    def __init__(self, row: Iterable[Any]) -> None:
        self.__dict__ = dict(zip(COLUMNS, row, strict=True))

    @property
    def tool_call(self) -> ToolCall | None:
        """The call that the user was correcting."""
        if not self.call:
            return None
        from dangbu.calls.call import ToolCall

        call = json.loads(self.call)
        return ToolCall(call["name"], call["arguments"])


class Sighting:
    """One time that a correction was said, in the words of that time."""

    def __init__(self, quote: str, said_at: float, host: str, session: str, ref: str, unattended: bool) -> None:
        self.quote = quote
        self.said_at = said_at
        self.host = host
        self.session = session
        self.ref = ref
        self.unattended = unattended


COLUMNS = tuple(Correction.__annotations__)
_SELECT = f"SELECT {', '.join(COLUMNS)} FROM corrections"


def select(store: Store, clauses: str, values: Sequence[object] = ()) -> list[Correction]:
    """The corrections that the rest of a query (`WHERE … ORDER BY …`) picks."""
    return list(scan(store, clauses, values))


def scan(store: Store, clauses: str, values: Sequence[object] = ()) -> Iterator[Correction]:
    """As `select`, but each row is read only when it is asked for."""
    return map(Correction, store.execute(f"{_SELECT} {clauses}", values))


def with_ids(store: Store, ids: Sequence[str]) -> list[Correction]:
    """Those that still exist, in the order given."""
    return [found for wanted in ids for found in select(store, "WHERE id = ?", (wanted,))]


def find(store: Store, prefix: str) -> Correction:
    """The correction whose id is, or begins with, what the user typed."""
    prefix = prefix.encode(errors="replace").decode().strip().lower()
    found = select(store, "WHERE id >= ? AND id < ? LIMIT 2", (prefix, f"{prefix}~")) if prefix else []
    if not found:
        english = f"Nothing has the id '{prefix}'. See `dangbu list`."
        raise DangbuError(tr(english, f"ID가 '{prefix}'인 기록이 없습니다. `dangbu list`로 확인하세요."))
    if len(found) > 1:
        english = f"Several ids begin with '{prefix}'. Type more of it."
        raise DangbuError(tr(english, f"'{prefix}'(으)로 시작하는 ID가 여럿입니다. 더 길게 입력하세요."))
    return found[0]


def of_project(
    store: Store, project: str | None, kinds: Sequence[str] = KINDS, *, retired: bool = False
) -> list[Correction]:
    """A project's corrections and the global ones, or with None every project's: by kind, then strongest first."""
    scope, values = ("", ()) if project is None else ("WHERE project IN (?, '')", (project,))
    found = select(store, f"{scope} ORDER BY times DESC, said_at DESC", values)
    wanted = (one for one in found if one.kind in kinds and (retired or one.state != "retired"))
    return sorted(wanted, key=lambda one: KINDS.index(one.kind))


def sightings_of(store: Store, correction: Correction) -> list[Sighting]:
    query = "SELECT quote, said_at, host, session, ref, unattended FROM sightings WHERE correction = ? ORDER BY said_at"
    return [Sighting(*row) for row in store.execute(query, (correction.id,))]

"""The two tools that the agent gets, the same over MCP and in pi. `recall` takes the parameters of pi-vcc's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import Host
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import clean
from dangbu.learning.remember import remember_quote
from dangbu.recall.query import ROLES, SCOPES, Query, Source
from dangbu.recall.search import recall

Arguments = Mapping[str, Any]


@dataclass(frozen=True)
class Caller:
    host: Host
    session: str
    source: Source


@dataclass(frozen=True)
class AgentTool:
    name: str
    summary: str
    advice: str
    parameters: dict[str, Any]
    run: Callable[[Caller, Arguments], str]
    read_only: bool

    @property
    def description(self) -> str:
        return f"{self.summary}. {self.advice}"


# Claude Code writes its transcript late, so the last moment may be missing. The agent still has that in its context.
def recall_for(caller: Caller, query: Query) -> str:
    if _needs_this_session(query) and not caller.source.exists():
        return tr(
            "Nothing of this session is stored. Scope `project` searches the other sessions.",
            "이 세션에는 저장된 기록이 없습니다. 범위를 `project`로 하면 다른 세션을 찾습니다.",
        )
    return str(recall(caller.source, query))


def _needs_this_session(query: Query) -> bool:
    """A ref with a session's tag before its `#` does not."""
    return query.scope != "project" and not any("#" in ref[1:] for ref in query.expand or (query.text,))


def _recall(caller: Caller, arguments: Arguments) -> str:
    refs, page = arguments.get("expand") or [], str(arguments.get("page") or 1).removesuffix(".0")
    if not page.isdecimal():
        raise DangbuError(tr("page must be a whole number", "page는 정수여야 합니다"))
    query = Query(
        clean(str(arguments.get("query") or "")),
        expand=tuple(map(str, refs if isinstance(refs, list) else [refs])),
        scope=arguments.get("scope") or "lineage",
        role=arguments.get("role") or "",
        page=max(1, int(page)),
        touched=arguments.get("mode") == "touched",
    )
    return recall_for(caller, query)


def _remember(caller: Caller, arguments: Arguments) -> str:
    quote = str(arguments.get("quote") or "")
    project = project_of(caller.source.folder)
    return remember_quote(caller.host, caller.session, project, quote, firm=arguments.get("firm") is True)


_RECALL = AgentTool(
    "recall",
    "Search this session's whole history, including what compaction dropped",
    "It holds the user's words, your answers, tool calls and their output. "
    "Use it before you redo work or ask the user to repeat something. With no query it lists the newest entries.",
    {
        "type": "object",
        "properties": {
            "query": {
                "type": "string",
                "description": "Keywords, a literal or a regex; a ref (#12) to read that entry whole; "
                "or #12:path for what it wrote to a file.",
            },
            "expand": {"type": "array", "items": {"type": ["string", "number"]}, "description": "Refs to read whole."},
            "scope": {
                "type": "string",
                "enum": list(SCOPES),
                "description": "lineage (default): this branch. all: other branches too. "
                "project: every session of this project, from any coding agent, with dates.",
            },
            "role": {"type": "string", "enum": list(ROLES)},
            "mode": {"type": "string", "enum": ["hybrid", "touched"], "description": "touched lists changed files."},
            "page": {"type": "integer", "minimum": 1},
        },
    },
    _recall,
    read_only=True,
)
_REMEMBER = AgentTool(
    "remember",
    "Keep a lasting habit that the user has just stated, for their later sessions",
    "It is about how they want you to work, or a fact that they asked you to remember: "
    "no one-off order, product requirement or conclusion of your own.",
    {
        "type": "object",
        "properties": {
            "quote": {
                "type": "string",
                "description": "The user's whole clause, exactly as they typed it, with its negation.",
            },
            "firm": {"type": "boolean", "description": "Only if the user asked for a hard rule on how you work."},
        },
        "required": ["quote"],
    },
    _remember,
    read_only=False,
)
TOOLS = {tool.name: tool for tool in (_RECALL, _REMEMBER)}

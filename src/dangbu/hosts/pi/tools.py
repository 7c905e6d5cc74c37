"""The agent's tools in pi, and `/dangbu-recall`."""

from typing import Any

from dangbu.home.errors import DangbuError
from dangbu.home.text import clean
from dangbu.hosts.agent_tools import TOOLS, Caller, recall_for
from dangbu.hosts.pi.source import source_of
from dangbu.recall.query import parse_query

_PREFIX = "dangbu_"  # pi does not start if two extensions give a tool the same name.


def tool_definitions() -> list[dict[str, object]]:
    return [
        {
            "name": _PREFIX + tool.name,
            "label": f"dangbu {tool.name}",
            "description": tool.description,
            "promptSnippet": tool.summary,
            "parameters": tool.parameters,
        }
        for tool in TOOLS.values()
    ]


def call_tool(name: str, payload: dict[str, Any]) -> dict[str, object]:
    """A refusal is an answer, and no failure for `doctor` to report."""
    caller = Caller("pi", payload["session"], source_of(payload))
    try:
        if "text" in payload:
            return {"context": recall_for(caller, parse_query(clean(payload["text"])))}
        return {"context": TOOLS[name.removeprefix(_PREFIX)].run(caller, payload["input"])}
    except DangbuError as error:
        return {"error": str(error)}

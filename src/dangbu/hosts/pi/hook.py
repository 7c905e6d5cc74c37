"""`dangbu hook pi`: the protocol of extension.js, whose `Reply` type lists what may be answered.

An extension stays as it was installed until the user installs again, so every message of a release keeps working.
"""

from __future__ import annotations

import json

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import PI
from dangbu.hooks.events import Event
from dangbu.hooks.handler import handle
from dangbu.hosts import spelled
from dangbu.live.health import note_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dangbu.recall.query import Source

    Payload = dict[str, Any]


def answer(payload: Payload) -> str:
    try:
        return json.dumps(_answer(payload))
    except Exception as error:
        return json.dumps({"error": note_error(PI.name, error)})


def _answer(payload: Payload) -> dict[str, object]:
    match payload.get("event"):
        case "start" | "prompt" | "before_tool" | "after_tool" | "stop" | "end":
            return _handle(payload)
        case "compact":
            from dangbu.hosts.pi.compact import compact

            return compact(payload, _source(payload))
        case "restore":
            from dangbu.hosts.pi.compact import restore

            return restore(payload, _source(payload))
        case "dangbu_recall" | "dangbu_remember":
            return _call_tool(payload)
        case "command":
            return _run_command(payload)
    return {}


def _handle(payload: Payload) -> dict[str, object]:
    event = Event(payload["event"], PI, payload.get("session") or "", payload.get("cwd") or "")
    event.transcript = payload.get("file") or ""
    event.unattended = bool(payload.get("unattended"))
    event.source = payload.get("source") or ""
    event.prompt = payload.get("prompt") or ""
    event.answer = payload.get("answer") or ""
    event.sent_back = bool(payload.get("sentBack"))
    event.can_ask = bool(payload.get("canAsk"))  # The first extension cannot.
    if "tool" in payload:
        from dangbu.calls.call import ToolCall

        event.call = ToolCall(payload["tool"], payload.get("input"))
        event.ok = payload.get("ok")
    reply = handle(event)
    pinned = {"pinned": reply.pinned} if event.kind in ("start", "prompt") else {}
    notice = spelled(reply.notice, payload.get("opening") or "dangbu ")  # The first extension had fewer commands.
    ask = {"ask": reply.ask} if reply.ask else {}
    return {"context": reply.context, "block": reply.deny or reply.send_back, "notice": notice, **pinned, **ask}


def _run_command(payload: Payload) -> dict[str, object]:
    """pi runs an extension's command for the user alone. What it changes is pinned anew, as after a `/clear`."""
    from dangbu.hosts.commands import run_command

    event = Event("prompt", PI, payload["session"], payload["cwd"])
    try:
        said = run_command(event, payload["name"], payload["text"], payload["opening"])
    except DangbuError as error:
        return {"error": str(error)}
    if payload["name"] == "list" or not payload["text"].strip():
        return {"notice": said}
    started = _handle(payload | {"event": "start", "source": "clear"})
    return started | {"notice": f"{said}\n{started['notice']}".rstrip()}


def _call_tool(payload: Payload) -> dict[str, object]:
    """The agent's tools, and `/dangbu-recall`. A refusal is an answer, and no failure for `doctor` to report."""
    from dangbu.home.text import clean
    from dangbu.hosts.tools import TOOLS, Caller, recall_for
    from dangbu.recall.query import parse_query

    caller = Caller(PI, payload["session"], _source(payload))
    try:
        if "text" in payload:
            return {"context": recall_for(caller, parse_query(clean(payload["text"])))}
        return {"context": TOOLS[payload["event"].removeprefix(PI.tool_prefix)].run(caller, payload["input"])}
    except DangbuError as error:
        return {"error": str(error)}


def _source(payload: Payload) -> Source:
    """The leaf may not be the file's last line. Under `--no-session` there is no file, and pi sends the entries."""
    from dangbu.recall.query import Source

    return Source(payload.get("file") or "", payload.get("leaf"), payload.get("entries"), payload.get("cwd") or "")

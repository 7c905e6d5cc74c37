"""`dangbu hook pi`: the private protocol of extension.js. Its `Reply` type lists what may be answered."""

from __future__ import annotations

from dangbu.hosts.events import Event
from dangbu.hosts.handler import handle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Payload = dict[str, Any]

_NEUTRAL_EVENTS = ("start", "prompt", "before_tool", "after_tool", "stop", "end")


def answer(payload: Payload) -> dict[str, object]:
    name = payload.get("event")
    if name in _NEUTRAL_EVENTS:
        return _report(payload)
    if name == "compact":
        from dangbu.hosts.pi.compact import compact

        return compact(payload)
    if name in ("dangbu_recall", "dangbu_remember"):
        from dangbu.hosts.pi.tools import call_tool

        return call_tool(name, payload)
    return {}


def _report(payload: Payload) -> dict[str, object]:
    event = Event(payload["event"], "pi", payload.get("session") or "", payload.get("cwd") or "")
    event.transcript = payload.get("file") or ""
    event.unattended = bool(payload.get("unattended"))
    event.source = payload.get("source") or ""
    event.prompt = payload.get("prompt") or ""
    event.answer = payload.get("answer") or ""
    event.sent_back = bool(payload.get("sentBack"))
    if "tool" in payload:
        from dangbu.calls.call import ToolCall

        event.call = ToolCall(payload["tool"], payload.get("input"))
        event.call_id = payload.get("id") or ""
        event.ok = payload.get("ok")
    reply = handle(event)
    pinned = {"pinned": reply.pinned} if event.kind in ("start", "prompt") else {}
    return {"context": reply.context, "block": reply.deny or reply.send_back, "notice": reply.notice, **pinned}

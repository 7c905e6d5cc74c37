"""Codex's hook protocol: Claude Code's, with no word of how a call ended and no say in the summary."""

from __future__ import annotations

from dangbu.hosts.claude_code import output, read_event
from dangbu.hosts.handler import handle


def answer(payload: dict[str, object]) -> dict[str, object]:
    if payload.get("hook_event_name") == "Interrupt":  # The turn is over, and no Stop will follow.
        payload = payload | {"hook_event_name": "SessionEnd"}
    event = read_event("codex", payload)
    return output(payload, handle(event)) if event else {}

"""Claude Code's hook protocol. Codex adopted it, so its adapter builds on this one."""

from __future__ import annotations

import os

from dangbu.hosts.events import Event, Reply
from dangbu.hosts.handler import handle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.hosts.events import EventKind

_KINDS: dict[str, EventKind] = {
    "SessionStart": "start",
    "SubagentStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "Stop": "stop",
    "PreCompact": "before_compact",
    "SessionEnd": "end",
}


def answer(payload: dict[str, object]) -> dict[str, object] | str:
    """The hook's output: an object to print as JSON, or plain text."""
    event = read_event("claude-code", payload)
    if event is None:
        return {}
    event.folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
    event.unattended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
    if event.kind == "after_tool":
        event.ok = _outcome(payload)
    reply = handle(event)
    return reply.context if event.kind == "before_compact" else output(payload, reply)


def read_event(host: str, payload: dict[str, object]) -> Event | None:
    """None for an event that dangbu has no use for."""

    def text(key: str) -> str:
        value = payload.get(key)
        return value if isinstance(value, str) else ""

    kind = _KINDS.get(text("hook_event_name"))
    if kind is None:
        return None
    event = Event(kind, host, text("session_id"), text("cwd"), text("agent_id"))
    event.source = text("source")
    event.prompt = text("prompt")
    event.transcript = text("transcript_path")
    event.answer = text("last_assistant_message")
    event.sent_back = payload.get("stop_hook_active") is True
    if kind in ("before_tool", "after_tool"):
        from dangbu.calls.call import ToolCall

        event.call = ToolCall(text("tool_name"), payload.get("tool_input"))
        event.call_id = text("tool_use_id")
    return event


def output(payload: dict[str, object], reply: Reply) -> dict[str, object]:
    """No key beyond these: Codex drops the whole output, a deny included, for one that it does not know."""
    specific: dict[str, object] = {}
    if reply.deny:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
    elif reply.arguments is not None:
        specific = {"permissionDecision": "allow", "updatedInput": reply.arguments}
    if reply.context:
        specific["additionalContext"] = reply.context
    whole: dict[str, object] = {"decision": "block", "reason": reply.send_back} if reply.send_back else {}
    if specific:
        whole["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    if reply.notice:
        whole["systemMessage"] = reply.notice
    return whole


def _outcome(payload: dict[str, object]) -> bool | None:
    """A command that was sent to the background has not ended yet."""
    arguments = payload.get("tool_input")
    if payload["hook_event_name"] == "PostToolUseFailure":
        return False
    return None if isinstance(arguments, dict) and arguments.get("run_in_background") else True

"""Claude Code's hook protocol. Others have adopted it, and build on `read_event`, `reply_to` and `write_reply`."""

from __future__ import annotations

import json
import os

from dangbu.home.hosts import CLAUDE_CODE
from dangbu.hooks.events import Event, Reply
from dangbu.hooks.handler import handle
from dangbu.hosts import spelled
from dangbu.live.folder import LiveFolder
from dangbu.live.pause import is_off

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dangbu.home.hosts import Host
    from dangbu.hooks.events import EventKind

OUR_TOOLS = [f"{CLAUDE_CODE.tool_prefix}{name}" for name in ("recall", "remember")]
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
_MODES_WITHOUT_PROMPTS = ("dontAsk", "bypassPermissions")
_NEW_CHECKOUT = {"EnterWorktree": "worktreePath", "ExitWorktree": "originalCwd"}  # Where each tool's result has it.


def answer(payload: dict[str, object]) -> str:
    if payload.get("hook_event_name") == "session.compact":  # From our plugin.
        from dangbu.hosts.claude_code.compact import compact

        return json.dumps(compact(payload))
    if (event := read_event(CLAUDE_CODE, payload)) is None:
        return ""
    _complete_event(event, payload)
    # PreCompact fires only for its own compaction. A summary of ours that is still noted then was never used.
    is_compaction = not event.agent and (event.kind == "before_compact" or event.source == "compact")
    kept_pins = event.state.take_our_summary() if is_compaction else None
    event.has_our_summary = kept_pins is not None
    reply = reply_to(event, "/dangbu ", scheduled=_is_scheduled(event, payload))
    if kept_pins and reply.context in kept_pins:
        reply.context = ""
    if event.kind == "prompt" and reply.send_back:  # Without this it prints the command again below the answer.
        shown = {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": True}
        return json.dumps({"decision": "block", "reason": reply.send_back, "hookSpecificOutput": shown})
    if event.kind == "before_compact":
        return reply.context  # Plain text, which it adds to its summariser's instructions.
    # Claude Code asks before any MCP call, and its MCP servers go on with a stale session id after /clear.
    if event.kind == "before_tool" and event.call and event.call.name in OUR_TOOLS and not is_off():
        return write_reply(payload, reply, allow_with={**event.call.arguments, "session": event.session})
    return write_reply(payload, reply)


def subagent_models(_seconds: float = 0) -> dict[str, str]:
    return {"small": "haiku", "mid": "sonnet", "large": "opus"}


def mcp_session(_meta: Mapping[str, object], arguments: Mapping[str, object]) -> tuple[str, str]:
    """The session of an MCP call, and the id of its transcript. `answer` has added it to the arguments."""
    session = str(arguments.get("session") or os.environ.get("CLAUDE_CODE_SESSION_ID", ""))
    return session, session


def read_event(host: Host, payload: dict[str, object]) -> Event | None:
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
    return event


def reply_to(event: Event, opening: str, *, scheduled: bool = False) -> Reply:
    """A command of ours, which begins with `opening`, comes as a prompt: it is sent back with its answer."""
    if event.kind == "prompt" and ("/dangbu" in event.prompt or "$dangbu" in event.prompt):
        from dangbu.hosts.commands import answer_command

        reply = Reply()
        reply.send_back = answer_command(event, opening, scheduled=scheduled)
        if reply.send_back:
            return reply
    if scheduled:
        event.prompt = ""
        event.state.end_message()
    reply = handle(event)
    reply.notice = spelled(reply.notice, opening)
    return reply


def write_reply(payload: dict[str, object], reply: Reply, allow_with: dict[str, object] | None = None) -> str:
    """No key beyond these: Codex drops the whole output, a deny included, for one that it does not know."""
    specific: dict[str, object] = {}
    if reply.ask:
        specific = {"permissionDecision": "ask", "permissionDecisionReason": reply.ask}
    elif reply.deny:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
    elif allow_with is not None:
        specific = {"permissionDecision": "allow", "updatedInput": allow_with}
    if reply.context:
        specific["additionalContext"] = reply.context
    whole: dict[str, object] = {"decision": "block", "reason": reply.send_back} if reply.send_back else {}
    if specific:
        whole["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    if reply.notice:
        whole["systemMessage"] = reply.notice
    return json.dumps(whole) if whole else ""


def _complete_event(event: Event, payload: dict[str, object]) -> None:
    """With what only Claude Code tells, beyond the protocol that `read_event` reads."""
    event.folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
    event.unattended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
    event.subagent_models = subagent_models
    if event.kind == "after_tool":
        _read_outcome(event, payload)
    event.can_ask = not event.unattended and payload.get("permission_mode") not in _MODES_WITHOUT_PROMPTS
    # Claude Code writes a turn to `projects/FOLDER/SESSION.jsonl` late: after a quick first one, there is no file yet.
    is_in_projects = os.path.basename(os.path.dirname(os.path.dirname(event.transcript))) == "projects"
    event.transcript_is_late = event.kind == "stop" and is_in_projects


def _is_scheduled(event: Event, payload: dict[str, object]) -> bool:
    """Whether this is a prompt that the agent scheduled.

    Such a prompt comes with no mark, so every event also notes the scheduled ones that it can see.
    """
    if event.kind == "before_tool" and event.call and event.call.name in ("CronCreate", "ScheduleWakeup"):
        tasks: object = [event.call.arguments]
    elif event.kind in ("start", "prompt"):
        tasks = _saved_tasks(event.folder or event.cwd)
    else:
        tasks = payload.get("session_crons")
    noted = LiveFolder("scheduled", event.session)
    for task in tasks if isinstance(tasks, list) else ():
        if isinstance(task, dict):
            noted.once(_checksum(str(task.get("prompt"))))
    return event.kind == "prompt" and bool(names := noted.names()) and _checksum(event.prompt) in names


def _saved_tasks(folder: str) -> object:
    """Those that outlast the session which scheduled them."""
    path = os.path.join(folder, CLAUDE_CODE.project_folder, "scheduled_tasks.json")
    if not os.path.isfile(path):
        return None
    from dangbu.home.links import read_whole

    try:
        return json.loads(read_whole(path, 10**6))["tasks"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def _checksum(prompt: str) -> str:
    from zlib import crc32

    return f"{crc32(' '.join(prompt.split()).encode(errors='replace')):x}"


def _read_outcome(event: Event, payload: dict[str, object]) -> None:
    if payload["hook_event_name"] == "PostToolUseFailure" or event.call is None:
        event.ok = False
        return
    response = payload.get("tool_response")
    result = response if isinstance(response, dict) else {}
    event.ok = None if event.call.arguments.get("run_in_background") else True
    event.is_unfinished = "timedOutAfterMs" in result
    if key := _NEW_CHECKOUT.get(event.call.name):
        event.entered = str(result.get(key) or event.cwd)
    if event.call.kind == "ask" and isinstance(answers := result.get("answers"), dict):
        event.answers = {question: str(answer) for question, answer in answers.items()}

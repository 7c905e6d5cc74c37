"""Codex's hook protocol: Claude Code's, with no word of how a call ended and no say in the summary."""

from __future__ import annotations

import os
import time

from dangbu.home.hosts import CODEX
from dangbu.hosts.claude_code.hook import read_event, reply_to, write_reply
from dangbu.live.folder import LiveFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_SECONDS_IN_A_HOOK = 3
_LISTING_LIFETIME = 86400


def answer(payload: dict[str, object]) -> str:
    if payload.get("hook_event_name") == "Interrupt":  # The turn is over, and no Stop will follow.
        payload = payload | {"hook_event_name": "SessionEnd"}
    if (event := read_event(CODEX, payload)) is None:
        return ""
    event.subagent_models = subagent_models
    # Codex calls every shell Bash, though on Windows it is PowerShell, which a call's folder gives away.
    if event.call and event.cwd[1:2] == ":":
        event.call.arguments = {**event.call.arguments, "workdir": event.cwd}
    reply = reply_to(event, "$dangbu ")
    return "" if event.kind == "before_compact" else write_reply(payload, reply)


def mcp_session(meta: Mapping[str, object], _arguments: Mapping[str, object]) -> tuple[str, str]:
    """The session of an MCP call, and the id of its transcript. A sub-agent has a transcript of its own."""
    session = str(meta.get("sessionId") or "")
    return session, str(meta.get("threadId") or session)


def subagent_models(seconds: float = _SECONDS_IN_A_HOOK) -> dict[str, str]:
    """A model for each class, as far as Codex tells within that time."""
    from dangbu.models.codex_catalog import kept_models

    return kept_models() or _built_in_models(seconds)


def _built_in_models(seconds: float) -> dict[str, str]:
    """Codex is asked once a day. Its last answer stands until it gives another."""
    from dangbu.models.codex_catalog import classify

    kept = LiveFolder("routing")
    listed = kept.get(CODEX.name, {"at": 0, "models": {}})
    if not 0 <= time.time() - listed["at"] < _LISTING_LIFETIME and (models := classify(_ask_for_models(seconds))):
        kept.put(CODEX.name, {"at": time.time(), "models": models})
        return models
    return dict(listed["models"])


def _ask_for_models(seconds: float) -> bytes:
    import shutil
    import subprocess

    from dangbu.models.programs import run_within

    if (codex := shutil.which(CODEX.program)) is None:
        return b""
    try:
        return run_within(seconds, [codex, "debug", "models"], "", os.path.expanduser("~")).stdout.encode()
    except (OSError, subprocess.TimeoutExpired):
        return b""

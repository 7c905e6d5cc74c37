"""Codex's hook protocol: Claude Code's, with no word of how a call ended and no say in the summary."""

from __future__ import annotations

import json
import os
import time

from dangbu.home.hosts import CODEX
from dangbu.hosts.claude_code.hook import read_event, reply_to, write_reply
from dangbu.live.folder import LiveFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

# Codex's list has no field for a model's size, but its descriptions tell. "Fast" is said of mid models too.
_DESCRIBED_AS = {
    "small": ("affordable", "easier", "simpler", "cheap", "small", "lightweight"),
    "mid": ("everyday", "go-to", "balanced", "workhorse"),
    "large": ("most capable", "frontier", "flagship", "complex", "hardest"),
}
_OUTDATED = ("legacy", "previous", "deprecated", "older")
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
    return _kept_models() or _built_in_models(seconds)


def _kept_models() -> dict[str, str]:
    """From the account's own list, which a signed-in Codex keeps."""
    try:
        with open(CODEX.path("models_cache.json"), "rb") as file:
            return _classify(file.read())
    except OSError:
        return {}


def _built_in_models(seconds: float) -> dict[str, str]:
    """Codex is asked once a day. Its last answer stands until it gives another."""
    kept = LiveFolder("routing")
    listed = kept.get(CODEX.name, {"at": 0, "models": {}})
    if not 0 <= time.time() - listed["at"] < _LISTING_LIFETIME and (models := _classify(_ask_for_models(seconds))):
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


def _classify(listing: bytes) -> dict[str, str]:
    """The first model of each class, in Codex's own order, among those that it offers and has not superseded."""
    models: dict[str, str] = {}
    try:
        listed: list[dict[str, Any]] = sorted(json.loads(listing)["models"], key=lambda one: one.get("priority") or 0)
        for model in listed:
            described = str(model.get("description")).lower()
            if model.get("visibility", "list") != "list" or model.get("upgrade") or described.startswith(_OUTDATED):
                continue
            if size := next(
                (size for size, words in _DESCRIBED_AS.items() if any(map(described.__contains__, words))), ""
            ):
                models.setdefault(size, str(model["slug"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}  # The file is Codex's, and its shape is not promised.
    return models

"""The `hooks` table, which Claude Code and Codex spell alike: event -> groups -> handlers."""

from typing import Any

from dangbu.hosts.install.launch import hook_handler, is_our_handler
from dangbu.hosts.install.settings import Table, list_in, table_in, take_out

# Seconds after which the host gives up on a hook. A session start may have a huge transcript to read.
# Any change here makes Codex ask its user for approval again.
TIMEOUTS = {
    "SessionStart": 60,
    "UserPromptSubmit": 10,
    "PreToolUse": 10,
    "PostToolUse": 10,
    "Stop": 10,
    "SubagentStart": 10,
    "PreCompact": 10,
    "SessionEnd": 3,
}


def add_hooks(settings: Table, host: str, timeouts: dict[str, int]) -> None:
    """Codex keys its approvals by position, so an entry of ours is updated where it stands, and a new one goes last."""
    events = table_in(settings, "hooks")
    for event in [event for event in events if event not in timeouts]:
        _remove_from(settings, event)
    events = table_in(settings, "hooks")
    for event, timeout in timeouts.items():
        handler = hook_handler(host) | {"timeout": timeout}
        groups = list_in(events, event)
        ours = [each for group in groups for each in _handlers(group) if is_our_handler(each)]
        if len(ours) == 1:
            ours[0].clear()
            ours[0].update(handler)
        else:
            groups[:] = [*_without_ours(groups), {"hooks": [handler]}]


def remove_hooks(settings: Table) -> None:
    events = settings.get("hooks")
    for event in list(events) if isinstance(events, dict) else []:
        _remove_from(settings, event)


def _remove_from(settings: Table, event: str) -> None:
    groups = settings["hooks"][event]
    if isinstance(groups, list) and groups:
        groups[:] = _without_ours(groups)
        if not groups:
            take_out(settings, "hooks", event)


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [handler for handler in _handlers(group) if not is_our_handler(handler)]
        if others == _handlers(group):
            kept.append(group)
        elif others:
            kept.append(group | {"hooks": others})
    return kept


def _handlers(group: object) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []

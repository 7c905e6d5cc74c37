"""Driving Claude Code from outside."""

import json
from pathlib import Path

from dangbu.home.hosts import CLAUDE_CODE
from dangbu.home.locale import tr
from dangbu.hosts.bench import Driver, Json, RunOutput, TemporaryHome
from dangbu.hosts.claude_code.install import HOOK_TIMEOUTS, INSTALLER
from dangbu.hosts.launch import add_hooks, launcher_changes
from dangbu.language.quoting import CLOSING


class ClaudeCodeDriver(Driver):
    host = CLAUDE_CODE
    _COMMANDS = ("Bash(git *)", "Bash(./check.sh)", "Bash(sh check.sh)", "Bash(bash check.sh)")

    @property
    def freedom(self) -> str:
        return tr(
            "Edit files in its temporary folder, run git, and whatever your own settings allow.",
            "임시 폴더의 파일 수정, git 실행, 그리고 내 설정이 허용하는 작업.",
        )

    def _arguments(self, sandbox: TemporaryHome, project: Path, dollars_left: float) -> list[str]:
        settings: Json = {"autoMemoryEnabled": False}  # Or it would keep notes on a folder that is gone.
        if not INSTALLER.uninstalling():  # Hooks add up, so the installed ones must not get twins.
            with sandbox.entered():
                add_hooks(settings, self.host, HOOK_TIMEOUTS)
                for change in launcher_changes(None):
                    change.apply()
        path = sandbox.home / "settings.json"
        path.write_text(json.dumps(settings), "utf-8")
        return [
            *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--strict-mcp-config"),
            *("--allowedTools", ",".join(self._COMMANDS), "--permission-mode", "acceptEdits"),
            *("--settings", str(path), "--max-budget-usd", f"{max(dollars_left, 0.0001):.4f}"),
        ]

    def _read(self, records: list[Json]) -> RunOutput:
        result = next((one for one in reversed(records) if one.get("type") == "result"), {})
        hooks = (one for one in records if one.get("subtype") == "hook_response")
        answer, usage = str(result.get("result") or ""), result.get("usage") or {}
        return RunOutput(
            answer=answer,
            error=(answer or str(result.get("subtype"))) if result.get("is_error") else "",
            saw_block=any(CLOSING in str(one.get("output")) for one in hooks),
            dollars=result.get("total_cost_usd"),
            tokens=sum(count for name, count in usage.items() if name.endswith("_tokens") and isinstance(count, int)),
        )

    @staticmethod
    def hook_payload(kind: str, session: str, cwd: str, text: str) -> Json:
        events: dict[str, Json] = {
            "start": {"hook_event_name": "SessionStart", "source": "startup"},
            "prompt": {"hook_event_name": "UserPromptSubmit", "prompt": text},
            "before_tool": {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": text}},
        }
        return events[kind] | {"session_id": session, "cwd": cwd}

    @staticmethod
    def hook_reply(kind: str, reply: Json) -> tuple[str, str]:
        specific = reply.get("hookSpecificOutput", {})
        return specific.get("additionalContext", ""), specific.get("permissionDecisionReason", "")


DRIVER = ClaudeCodeDriver

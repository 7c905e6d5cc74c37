"""One headless run of each host, with the user's own login, the bench's store, and no session saved."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dangbu.evaluation.sandbox import Sandbox
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.hosts.install.hook_table import TIMEOUTS, add_hooks
from dangbu.hosts.install.installer import WIRINGS
from dangbu.hosts.install.launch import launcher_changes
from dangbu.hosts.install.pi import extension_setup, extension_source
from dangbu.language.quoting import CLOSING

Record = dict[str, Any]


@dataclass
class Reading:
    """What a host printed. `saw_block` and `dollars` are None where it does not tell."""

    answer: str = ""
    error: str = ""
    saw_block: bool | None = None
    dollars: float | None = None
    tokens: int = 0


class Driver(ABC):
    host: str

    def __init__(self, model: str | None) -> None:
        self.wiring = WIRINGS[self.host]
        self.model = model
        executable = shutil.which(self.wiring.program)
        if executable is None:
            english = f"`{self.wiring.program}` is not on PATH. Install it, or name another --host."
            korean = f"PATH에 `{self.wiring.program}` 명령이 없습니다. 설치하거나 다른 --host를 지정하세요."
            raise DangbuError(tr(english, korean))
        self.executable = str(Path(executable).absolute())

    @property
    @abstractmethod
    def freedom(self) -> str:
        """What the agent may do unasked, for the user to agree to."""

    def check(self) -> None:  # noqa: B027
        """Raise if the hooks cannot run here."""

    def command(self, sandbox: Sandbox, project: Path, dollars_left: float) -> list[str]:
        """The request goes on stdin."""
        model = ["--model", self.model] if self.model else []
        return [self.executable, *self._arguments(sandbox, project, dollars_left), *model]

    def read(self, output: str) -> Reading:
        return self._read(list(_records(output)))

    @abstractmethod
    def _arguments(self, sandbox: Sandbox, project: Path, dollars_left: float) -> list[str]: ...

    @abstractmethod
    def _read(self, records: list[Record]) -> Reading: ...


class ClaudeCode(Driver):
    host = "claude-code"
    _COMMANDS = ("Bash(git *)", "Bash(./check.sh)", "Bash(sh check.sh)", "Bash(bash check.sh)")

    @property
    def freedom(self) -> str:
        return tr(
            "Edit files in its temporary folder, run git, and whatever your own settings allow.",
            "임시 폴더의 파일 수정, git 실행, 그리고 내 설정이 허용하는 작업.",
        )

    def _arguments(self, sandbox: Sandbox, project: Path, dollars_left: float) -> list[str]:
        settings: Record = {"autoMemoryEnabled": False}  # Or it would keep notes on a folder that is gone.
        if not self.wiring.uninstalling():  # Hooks add up, so the installed ones must not get twins.
            with sandbox.entered():
                add_hooks(settings, self.host, TIMEOUTS | {"PostToolUseFailure": TIMEOUTS["PostToolUse"]})
                for change in launcher_changes(None):
                    change.apply()
        path = sandbox.home / "settings.json"
        path.write_text(json.dumps(settings), "utf-8")
        return [
            *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--strict-mcp-config"),
            *("--allowedTools", ",".join(self._COMMANDS), "--permission-mode", "acceptEdits"),
            *("--settings", str(path), "--max-budget-usd", f"{max(dollars_left, 0.0001):.4f}"),
        ]

    def _read(self, records: list[Record]) -> Reading:
        result = next((one for one in reversed(records) if one.get("type") == "result"), {})
        hooks = (one for one in records if one.get("subtype") == "hook_response")
        answer, usage = str(result.get("result") or ""), result.get("usage") or {}
        return Reading(
            answer=answer,
            error=(answer or str(result.get("subtype"))) if result.get("is_error") else "",
            saw_block=any(CLOSING in str(one.get("output")) for one in hooks),
            dollars=result.get("total_cost_usd"),
            tokens=sum(count for name, count in usage.items() if name.endswith("_tokens") and isinstance(count, int)),
        )


class Codex(Driver):
    host = "codex"

    @property
    def freedom(self) -> str:
        return tr(
            "Run commands in Codex's workspace-write sandbox, in its temporary folder.",
            "임시 폴더에서, Codex의 workspace-write 샌드박스 안에서 명령 실행.",
        )

    def check(self) -> None:
        """Codex runs only the hooks that its user approved, and the bench does not get round that."""
        if not self.wiring.uninstalling():
            english = "Codex runs only approved hooks. Run `dangbu install codex`, approve them, and try again."
            korean = "Codex는 승인된 훅만 실행합니다. `dangbu install codex`를 실행하고 훅을 승인한 뒤 다시 시도하세요."
            raise DangbuError(tr(english, korean))
        if problems := self.wiring.problems():
            raise DangbuError("\n".join(problems))

    def _arguments(self, sandbox: Sandbox, project: Path, dollars_left: float) -> list[str]:
        return [
            *("exec", "--json", "--ephemeral", "--sandbox", "workspace-write"),
            *("--add-dir", str(project / ".git")),  # Its sandbox keeps .git read-only, and some tasks commit.
            # Codex does not pass DANGBU_HOME on to an MCP server, so ours would serve the user's own store.
            *("--config", 'mcp_servers.dangbu={command="dangbu",enabled=false}'),
        ]

    def _read(self, records: list[Record]) -> Reading:
        reading = Reading()
        for one in records:
            item, usage = one.get("item") or {}, one.get("usage") or {}
            reading.tokens += usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
            if item.get("type") == "agent_message":
                reading.answer = str(item.get("text", ""))
            elif one.get("type") == "turn.failed":
                reading.error = str((one.get("error") or {}).get("message", "turn.failed"))
        return reading


class Pi(Driver):
    host = "pi"

    @property
    def freedom(self) -> str:
        return tr(
            "Run any command as you, starting in its temporary folder: pi has no sandbox.",
            "임시 폴더에서 시작해 내 권한으로 어떤 명령이든 실행. pi에는 샌드박스가 없습니다.",
        )

    def _arguments(self, sandbox: Sandbox, project: Path, dollars_left: float) -> list[str]:
        # Two extensions with one tool name keep pi from starting, so the installed ones are left out.
        path = sandbox.home / "dangbu.js"
        path.write_text(extension_source(extension_setup()), "utf-8")
        return ["--offline", "--no-extensions", "--extension", str(path), "--no-session", "--mode", "json", "--print"]

    def _read(self, records: list[Record]) -> Reading:
        reading = Reading(saw_block=False, dollars=0)
        for message in (one.get("message") or {} for one in records if one.get("type") == "message_end"):
            if message.get("role") == "system":
                reading.saw_block = reading.saw_block or CLOSING in str(message.get("sections"))
            elif message.get("role") == "assistant":
                usage = message.get("usage") or {}
                reading.answer = "\n".join(part["text"] for part in message.get("content", ()) if "text" in part)
                reading.error = str(message.get("errorMessage") or "")
                reading.tokens += usage.get("totalTokens", 0)
                reading.dollars += (usage.get("cost") or {}).get("total", 0)
        return reading


DRIVERS: dict[str, type[ClaudeCode | Codex | Pi]] = {"claude-code": ClaudeCode, "codex": Codex, "pi": Pi}


def _records(output: str) -> Iterator[Record]:
    for line in output.split("\n"):
        with suppress(ValueError):
            if isinstance(record := json.loads(line), dict):
                yield record

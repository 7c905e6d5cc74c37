"""Driving Codex from outside."""

from pathlib import Path

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import CODEX
from dangbu.home.locale import tr
from dangbu.hosts.bench import Driver, Json, RunOutput, TemporaryHome
from dangbu.hosts.claude_code.bench import ClaudeCodeDriver
from dangbu.hosts.codex.install import INSTALLER


class CodexDriver(Driver):
    host = CODEX
    hook_payload = staticmethod(ClaudeCodeDriver.hook_payload)
    hook_reply = staticmethod(ClaudeCodeDriver.hook_reply)

    @property
    def freedom(self) -> str:
        return tr(
            "Run commands in Codex's workspace-write sandbox, in its temporary folder.",
            "임시 폴더에서, Codex의 workspace-write 샌드박스 안에서 명령 실행.",
        )

    def check(self) -> None:
        """Codex runs only the hooks that its user approved, and the bench does not get round that."""
        if not INSTALLER.uninstalling():
            english = "Codex runs only approved hooks. Run `dangbu install codex`, approve them, and try again."
            korean = "Codex는 승인된 훅만 실행합니다. `dangbu install codex`를 실행하고 훅을 승인한 뒤 다시 시도하세요."
            raise DangbuError(tr(english, korean))
        if problems := INSTALLER.problems():
            raise DangbuError("\n".join(problems))

    def _arguments(self, sandbox: TemporaryHome, project: Path, dollars_left: float) -> list[str]:
        return [
            *("exec", "--json", "--ephemeral", "--sandbox", "workspace-write"),
            *("--add-dir", str(project / ".git")),  # Its sandbox keeps .git read-only, and some tasks commit.
            # Codex does not pass DANGBU_HOME on to an MCP server, so ours would serve the user's own store.
            *("--config", 'mcp_servers.dangbu={command="dangbu",enabled=false}'),
        ]

    def _read(self, records: list[Json]) -> RunOutput:
        output = RunOutput()
        for one in records:
            item, usage = one.get("item") or {}, one.get("usage") or {}
            output.tokens += usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
            if item.get("type") == "agent_message":
                output.answer = str(item.get("text", ""))
            elif one.get("type") == "turn.failed":
                output.error = str((one.get("error") or {}).get("message", "turn.failed"))
        return output


DRIVER = CodexDriver

"""Driving pi from outside."""

from pathlib import Path

from dangbu.home.hosts import PI
from dangbu.home.locale import tr
from dangbu.hosts.bench import Driver, Json, RunOutput, TemporaryHome
from dangbu.hosts.pi.install import extension_setup, extension_source
from dangbu.language.quoting import CLOSING


class PiDriver(Driver):
    host = PI

    @property
    def freedom(self) -> str:
        return tr(
            "Run any command as you, starting in its temporary folder: pi has no sandbox.",
            "임시 폴더에서 시작해 내 권한으로 어떤 명령이든 실행. pi에는 샌드박스가 없습니다.",
        )

    def _arguments(self, sandbox: TemporaryHome, project: Path, dollars_left: float) -> list[str]:
        # Two extensions with one tool name keep pi from starting, so the installed ones are left out.
        path = sandbox.home / "dangbu.js"
        path.write_text(extension_source(extension_setup()), "utf-8")
        return ["--offline", "--no-extensions", "--extension", str(path), "--no-session", "--mode", "json", "--print"]

    def _read(self, records: list[Json]) -> RunOutput:
        output = RunOutput(saw_block=False, dollars=0)
        for message in (one.get("message") or {} for one in records if one.get("type") == "message_end"):
            if message.get("role") == "system":
                output.saw_block = output.saw_block or CLOSING in str(message.get("sections"))
            elif message.get("role") == "assistant":
                usage = message.get("usage") or {}
                output.answer = "\n".join(part["text"] for part in message.get("content", ()) if "text" in part)
                output.error = str(message.get("errorMessage") or "")
                output.tokens += usage.get("totalTokens", 0)
                output.dollars += (usage.get("cost") or {}).get("total", 0)
        return output

    @staticmethod
    def hook_payload(kind: str, session: str, cwd: str, text: str) -> Json:
        events: dict[str, Json] = {
            "start": {"source": "startup"},
            "prompt": {"prompt": text},
            "before_tool": {"tool": "bash", "input": {"command": text}},
        }
        return events[kind] | {"event": kind, "session": session, "cwd": cwd}

    @staticmethod
    def hook_reply(kind: str, reply: Json) -> tuple[str, str]:
        return reply.get("pinned" if kind == "start" else "context", ""), reply.get("block", "")


DRIVER = PiDriver

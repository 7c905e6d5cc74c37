"""Codex: hooks in hooks.json, the MCP server in config.toml. Only its user can approve a hook."""

import json
import os
import shutil
import threading
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen

from dangbu import __version__
from dangbu.home.hosts import CODEX
from dangbu.home.locale import tr
from dangbu.hosts.command_skill import adding_skill, removing_skill, skill_notes
from dangbu.hosts.installer import Installer
from dangbu.hosts.launch import TIMEOUTS, add_hooks, add_mcp_server, is_our_handler, launcher_changes, remove_hooks
from dangbu.hosts.settings import FileChange, Settings, Table, table_in, take_out
from dangbu.live.health import last_fired
from dangbu.models.programs import end_with_children

_SECONDS_TO_ANSWER = 30
# Only the user may invoke the skill, and the model is not told of it.
_BESIDE_SKILL = {"agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"}


class CodexInstaller(Installer):
    host = CODEX
    needs_approval = True

    def installing(self, language: str | None = None) -> list[FileChange]:
        settings = self._hooks().installing() + self._config().installing()
        return launcher_changes(language) + settings + adding_skill(CODEX, language, _BESIDE_SKILL)

    def uninstalling(self) -> list[FileChange]:
        return self._hooks().uninstalling() + self._config().uninstalling() + removing_skill(CODEX, _BESIDE_SKILL)

    def notes(self) -> list[str]:
        return skill_notes(CODEX)

    def problems(self) -> list[str]:
        features = self._config().read().get("features")
        if isinstance(features, dict) and features.get("hooks") is False:
            return [
                tr(
                    "No hook runs: switch them on with `codex features enable hooks`.",
                    "훅이 모두 꺼져 있습니다. `codex features enable hooks`로 켜세요.",
                )
            ]
        return self._approval_problems()

    def _approval_problems(self) -> list[str]:
        hooks = [hook for hook in self._listed_hooks() if is_our_handler(hook)]
        waiting = [hook for hook in hooks if hook.get("trustStatus") != "trusted" or not hook.get("enabled", True)]
        fix = tr(
            "Start `codex` and trust them on its review screen, or under /hooks.",
            "`codex`를 실행해 검토 화면이나 /hooks에서 승인하세요.",
        )
        if not hooks and not self._has_fired_since_install():
            return [
                tr(f"Codex did not say whether the hooks are approved. {fix}", f"훅 승인 여부를 알 수 없습니다. {fix}")
            ]
        if not waiting:
            return []
        return [
            tr(
                f"Codex skips {len(waiting)} of {len(hooks)} hooks until you approve them. {fix}",
                f"훅 {len(hooks)}개 중 {len(waiting)}개는 승인하기 전까지 실행되지 않습니다. {fix}",
            )
        ]

    def _has_fired_since_install(self) -> bool:
        """The only sign of approval where Codex is an app or an editor's extension, with no command on PATH."""
        return max(last_fired(CODEX.name).values(), default=0) >= os.path.getmtime(self._hooks().path)

    def _hooks(self) -> Settings:
        return Settings(CODEX.path("hooks.json"), _add_hooks, remove_hooks)

    def _config(self) -> Settings:
        return Settings(CODEX.path("config.toml"), _add_server, _remove_server)

    def _listed_hooks(self) -> list[Table]:
        """What Codex itself says of its hooks, as the way it hashes an approval is its own affair."""
        program = shutil.which(CODEX.program)
        with suppress(OSError, ValueError, LookupError, TypeError):
            return list(_ask(program, "hooks/list")["data"][0]["hooks"]) if program else []
        return []


def _add_hooks(settings: Table) -> None:
    add_hooks(settings, CODEX, TIMEOUTS | {"Interrupt": 3})


def _add_server(config: Table) -> None:
    # `remember` writes, so Codex would otherwise ask each time, or refuse where it never asks.
    servers = table_in(config, "mcp_servers")
    add_mcp_server(servers, CODEX, default_tools_approval_mode="approve", env_vars=["DANGBU_OFF"])


def _remove_server(config: Table) -> None:
    take_out(config, "mcp_servers", "dangbu")


def _ask(program: str, method: str) -> Table:
    """One request to `codex app-server`, which drops what it has not answered when its input ends."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "dangbu", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": method, "params": {}},
    ]
    argv = [program, "--disable", "plugins", "app-server"]  # Plugins would make it go online.
    with Popen(argv, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True) as server:
        assert server.stdin is not None
        assert server.stdout is not None
        watchdog = threading.Timer(_SECONDS_TO_ANSWER, end_with_children, [server.pid])
        watchdog.start()
        try:
            server.stdin.write("".join(f"{json.dumps(message)}\n" for message in messages).encode())
            server.stdin.flush()
            answers = (answer for answer in map(json.loads, server.stdout) if answer.get("id") == 2)
            return dict(next(answers, {"result": {}})["result"])
        finally:
            server.communicate()
            watchdog.cancel()


INSTALLER = CodexInstaller()

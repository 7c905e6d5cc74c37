"""Claude Code: hooks and tool permissions in settings.json, the MCP server in .claude.json, and maybe a plugin."""

import os

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import CLAUDE_CODE
from dangbu.home.locale import tr
from dangbu.hosts.claude_code.hook import OUR_TOOLS
from dangbu.hosts.claude_code.plugin import adding_plugin, has_plugin, removing_plugin, switched_off, too_old
from dangbu.hosts.command_skill import adding_skill, removing_skill, skill_notes
from dangbu.hosts.installer import Installer
from dangbu.hosts.launch import TIMEOUTS, add_hooks, add_mcp_server, launcher_changes, remove_hooks
from dangbu.hosts.settings import FileChange, Settings, Table, list_in, table_in, take_out

HOOK_TIMEOUTS = TIMEOUTS | {"PostToolUseFailure": TIMEOUTS["PostToolUse"]}


class ClaudeCodeInstaller(Installer):
    host = CLAUDE_CODE
    offers_compaction = True

    def installing(self, language: str | None = None) -> list[FileChange]:
        settings = self._settings().installing() + self._servers().installing()
        return launcher_changes(language) + settings + adding_skill(CLAUDE_CODE, language)

    def uninstalling(self) -> list[FileChange]:
        settings = self._settings().uninstalling() + self._servers().uninstalling()
        return removing_plugin() + settings + removing_skill(CLAUDE_CODE)

    def has_compaction(self) -> bool:
        return has_plugin()

    def choosing_compaction(self, wanted: bool | None, language: str | None = None) -> list[FileChange]:
        if wanted and (reason := too_old()):
            raise DangbuError(reason)
        return adding_plugin(language) if wanted or (wanted is None and has_plugin()) else removing_plugin()

    def notes(self) -> list[str]:
        hindrances = [too_old(), switched_off(self._settings().read())] if has_plugin() else []
        return [*skill_notes(CLAUDE_CODE), *filter(None, hindrances)]

    def problems(self) -> list[str]:
        settings = self._settings()
        if not settings.read().get("disableAllHooks"):
            return []
        return [
            tr(
                f"No hook runs: remove `disableAllHooks` from {settings.path}.",
                f"훅이 모두 꺼져 있습니다. {settings.path}에서 `disableAllHooks`를 지우세요.",
            )
        ]

    def _settings(self) -> Settings:
        return Settings(CLAUDE_CODE.path("settings.json"), _add_settings, _remove_settings)

    def _servers(self) -> Settings:
        folder = CLAUDE_CODE.path() if os.environ.get(CLAUDE_CODE.folder_variable) else os.path.expanduser("~")
        return Settings(os.path.join(folder, ".claude.json"), _add_server, _remove_server)


def _add_settings(settings: Table) -> None:
    add_hooks(settings, CLAUDE_CODE, HOOK_TIMEOUTS)
    allowed = list_in(table_in(settings, "permissions"), "allow")
    allowed.extend([tool for tool in OUR_TOOLS if tool not in allowed])


def _remove_settings(settings: Table) -> None:
    remove_hooks(settings)
    permissions = settings.get("permissions")
    allowed = permissions.get("allow") if isinstance(permissions, dict) else None
    if isinstance(allowed, list) and allowed:
        allowed[:] = [rule for rule in allowed if rule not in OUR_TOOLS]
        if not allowed:
            take_out(settings, "permissions", "allow")


def _add_server(state: Table) -> None:
    # Without `alwaysLoad` the model would have to search for the tools before it could call them.
    add_mcp_server(table_in(state, "mcpServers"), CLAUDE_CODE, type="stdio", alwaysLoad=True)


def _remove_server(state: Table) -> None:
    take_out(state, "mcpServers", "dangbu")


INSTALLER = ClaudeCodeInstaller()

"""The plugin that answers Claude Code's compaction. Claude Code loads one from its skills folder, with no setting.

Its files are the only record that the user chose it.
"""

import json
import os
from dataclasses import replace
from importlib.resources import files

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import CLAUDE_CODE
from dangbu.home.locale import tr
from dangbu.hosts.claude_code.compact import version_problem
from dangbu.hosts.launch import launcher_path, windows_hook_argv
from dangbu.hosts.settings import FileChange, Table, changes_to, content_of
from dangbu.hosts.version import version_of
from dangbu.transcripts.claude_code import COMPACTION_PLUGIN

_ID = f"{COMPACTION_PLUGIN}@skills-dir"
_FIRST_WORDS = b"// dangbu's plugin for Claude Code."
_MODULE, _HOOKS, _MANIFEST = "hooks/plugin.js", "hooks/hooks.json", ".claude-plugin/plugin.json"


def has_plugin() -> bool:
    return os.path.isfile(_path(_MODULE)) and (content_of(_path(_MODULE)) or b"").startswith(_FIRST_WORDS)


def adding_plugin(language: str | None) -> list[FileChange]:
    """The module comes first, as it marks the folder as ours, and the manifest last, as it switches the plugin on."""
    if not has_plugin() and any(os.path.lexists(_path(name)) for name in (_MODULE, _HOOKS, _MANIFEST, "SKILL.md")):
        raise DangbuError(
            tr(
                f"{_path()} was not written by dangbu. Move it away and try again.",
                f"{_path()} 폴더는 dangbu가 만든 것이 아닙니다. 다른 곳으로 옮긴 뒤 다시 실행하세요.",
            )
        )
    manifest = {
        "name": COMPACTION_PLUGIN,
        "version": "1.0.0",
        "description": "Compacts with dangbu, with no model call.",
    }
    contents = {
        _MODULE: plugin_source(plugin_setup(language)),
        _HOOKS: json.dumps({"modules": ["./plugin.js"]}) + "\n",
        _MANIFEST: json.dumps(manifest | {"author": {"name": "dangbu"}}, indent=2) + "\n",
    }
    return [change for name, text in contents.items() for change in changes_to(_path(name), text.encode())]


def removing_plugin() -> list[FileChange]:
    names = (_MANIFEST, _HOOKS, _MODULE) if has_plugin() else ()
    return [replace(change, prunes_to=CLAUDE_CODE.path()) for name in names for change in changes_to(_path(name), None)]


def plugin_source(setup: Table) -> str:
    shipped = files("dangbu.hosts.claude_code").joinpath("plugin.js").read_text("utf-8")
    return shipped.replace('JSON.parse("SETUP")', json.dumps(setup, indent=2))


def plugin_setup(language: str | None = None) -> Table:
    return {
        "hook": [*(windows_hook_argv() if os.name == "nt" else [launcher_path()]), CLAUDE_CODE.name],
        "seconds": 60,
        "fellBack": tr(
            "dangbu could not compact, so Claude Code's own compaction runs. Run `dangbu doctor`.",
            "dangbu가 압축하지 못해 Claude Code의 기본 압축을 사용합니다. `dangbu doctor`를 실행하세요.",
            language,
        ),
    }


def too_old() -> str:
    """Why the Claude Code on the PATH cannot use the plugin. Empty if it can, or if its version cannot be told."""
    return version_problem(version_of(CLAUDE_CODE))


def switched_off(settings: Table) -> str:
    enabled = settings.get("enabledPlugins")
    if not (isinstance(enabled, dict) and enabled.get(_ID) is False):
        return ""
    return tr(
        f"dangbu's compaction is switched off in Claude Code: run `claude plugin enable {_ID}`.",
        f"Claude Code에서 dangbu의 압축이 꺼져 있습니다. `claude plugin enable {_ID}` 명령을 실행하세요.",
    )


def _path(name: str = "") -> str:
    return CLAUDE_CODE.path("skills", COMPACTION_PLUGIN, *filter(None, name.split("/")))

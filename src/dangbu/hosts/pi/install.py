"""pi: one file in its extensions folder. pi finds it by itself, so no setting changes."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import PI
from dangbu.home.locale import tr
from dangbu.hosts.installer import Installer
from dangbu.hosts.launch import hook_argv, moved_folders
from dangbu.hosts.settings import FileChange, Table, changes_to, content_of
from dangbu.hosts.tools import TOOLS

_FIRST_WORDS = b"// dangbu's extension for pi."
_LAST_WORDS = "\nexport default (pi) => connect(pi, "
_PI_DEFAULTS = {"reserveTokens": 16_384, "keepRecentTokens": 20_000}
# What the extension must be able to say without Python.
_WORDS = {
    "failed": (
        "dangbu did not answer, so your habits and guards are off. Run `dangbu doctor`.",
        "dangbu가 응답하지 않아 습관과 가드가 꺼져 있습니다. `dangbu doctor`를 실행하세요.",
    ),
    "fellBack": (
        "dangbu could not compact, so pi's own compaction runs. Run `dangbu doctor`.",
        "dangbu가 압축하지 못해 pi의 기본 압축을 사용합니다. `dangbu doctor`를 실행하세요.",
    ),
    "compact": ("Compact now: [keep:N] [follow-up prompt]", "지금 압축: [keep:N] [이어서 보낼 프롬프트]"),
    "recall": (
        "Search this session: [query] [scope:all|project] [role:R] [page:N]",
        "세션 검색: [검색어] [scope:all|project] [role:R] [page:N]",
    ),
}
# Each is `/dangbu-NAME`.
_COMMANDS = {
    "list": ("List what is remembered: [WORDS]", "기억한 내용 보기: [검색어]"),
    "enforce": ("Make a habit deny every time: ID", "습관을 어기는 호출을 매번 막기: ID"),
    "relax": ("Make a rule advice only: ID", "막지 않고 권고만 하기: ID"),
    "skill": ("List skills, or use one: [NAME|none]", "스킬 목록 보기, 선택: [이름|none]"),
    "forbid": ("Show the negative prompt, or add a line: [TEXT]", "네거티브 프롬프트 보기, 추가: [문장]"),
    "forget": ("List what is remembered, or forget one: [ID]", "기억한 내용 보기, 지우기: [ID]"),
}


class PiInstaller(Installer):
    host = PI
    uses_launcher = False

    def installing(self, language: str | None = None) -> list[FileChange]:
        if content_of(self._extension) is not None and not self._is_ours():
            raise DangbuError(
                tr(
                    f"{self._extension} was not written by dangbu. Move it away and try again.",
                    f"{self._extension} 파일은 dangbu가 만든 것이 아닙니다. 다른 곳으로 옮긴 뒤 다시 실행하세요.",
                )
            )
        setup = extension_setup(language)
        changes = changes_to(self._extension, extension_source(setup).encode())
        return [replace(change, is_optional=_starts_us(change.before, setup)) for change in changes]

    def uninstalling(self) -> list[FileChange]:
        return changes_to(self._extension, None) if self._is_ours() else []

    def problems(self) -> list[str]:
        settings = self._config("settings.json")
        rivals = [
            tr(
                f"{name} also answers compactions, and the extension that pi loads last wins. To use dangbu's, {fix}.",
                f"{name} 확장도 압축을 처리하며, pi는 나중에 불러온 확장을 따릅니다. dangbu를 쓰려면: {fix}",
            )
            for name, fix in self._rivals(settings)
        ]
        cramped = [
            tr(
                f"pi never compacts in time for {model}, whose window is {window} tokens. "
                f"Lower compaction.keepRecentTokens and compaction.reserveTokens in {settings.path}.",
                f"{model} 모델은 창이 {window}토큰이라 pi가 제때 압축하지 못합니다. "
                f"{settings.path}에서 compaction.keepRecentTokens와 compaction.reserveTokens를 줄이세요.",
            )
            for model, window in self._windows()
            if window <= _tokens_set_aside(settings, model)
        ]
        return rivals + cramped

    @property
    def _extension(self) -> str:
        return PI.path("extensions", "dangbu.js")

    def _is_ours(self) -> bool:
        return (content_of(self._extension) or b"").startswith(_FIRST_WORDS)

    def _config(self, name: str) -> Config:
        with suppress(DangbuError):  # pi reports its own broken files.
            return load_config(PI.path(name))
        return Config(path=PI.path(name))

    def _rivals(self, settings: Config) -> Iterator[tuple[str, str]]:
        packages = settings.get("packages")
        for package in packages if isinstance(packages, list) else []:
            source = str(package.get("source") if isinstance(package, dict) else package)
            npm_name = re.sub(r"(?<=.)@.*", "", source.removeprefix("npm:"))
            folders = (PI.path(source), PI.path("npm", "node_modules", npm_name))
            if "vcc" in source.rstrip("/").rpartition("/")[2] or any(_compacts(Path(folder)) for folder in folders):
                yield source, tr(f"run `pi remove {source}`", f"`pi remove {source}`")
        listed = [Path(PI.path(), Path(name).expanduser()) for name in settings.strings("extensions")]
        for path in [*listed, *sorted(Path(PI.path("extensions")).glob("*"))]:
            if path != Path(self._extension) and _compacts(path):
                yield str(path), tr("switch it off with `pi config`", "`pi config`에서 끄세요")

    def _windows(self) -> Iterator[tuple[str, int]]:
        """The models that the user declared, which is where the small ones are."""
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            providers: Table = self._config("models.json").values
            for name, provider in providers["providers"].items():
                for model in provider.get("models", ()):
                    if "contextWindow" in model:
                        yield f"{name}/{model['id']}", int(model["contextWindow"])


def extension_source(setup: Table) -> str:
    shipped = files("dangbu.hosts.pi").joinpath("extension.js").read_text("utf-8")
    return f"{shipped}{_LAST_WORDS}{json.dumps(setup, indent=2)});\n"


def extension_setup(language: str | None = None) -> Table:
    return {
        "hook": [*hook_argv(), PI.name],
        "env": moved_folders(),
        "seconds": {"quick": 10, "slow": 60, "rest": 300},
        "tools": _tool_definitions(),
        "words": {name: tr(*wordings, language) for name, wordings in _WORDS.items()},
        "commands": {name: tr(*wordings, language) for name, wordings in _COMMANDS.items()},
    }


def _starts_us(extension: bytes | None, setup: Table) -> bool:
    """Whether an installed extension reaches this very dangbu. If so it works, whichever release wrote it."""
    written = (extension or b"").decode(errors="replace").rpartition(_LAST_WORDS)[2]
    with suppress(ValueError, LookupError, TypeError):
        return all(json.loads(written.rstrip(");\n"))[key] == setup[key] for key in ("hook", "env"))
    return False


def _tool_definitions() -> list[dict[str, object]]:
    return [
        {
            "name": PI.tool_prefix + tool.name,
            "label": f"dangbu {tool.name}",
            "description": tool.description,
            "promptSnippet": tool.summary,
            "parameters": tool.parameters,
        }
        for tool in TOOLS.values()
    ]


def _tokens_set_aside(settings: Config, model: str) -> int:
    overrides = settings.get("compaction.modelOverrides")
    own = Config(overrides.get(model) if isinstance(overrides, dict) else None)
    return sum(own.integer(key, settings.integer(f"compaction.{key}", usual)) for key, usual in _PI_DEFAULTS.items())


def _compacts(extension: Path) -> bool:
    """Whether an extension, a file or a folder, listens for pi's compaction."""
    sources = [extension]
    for folder, subfolders, names in os.walk(extension):
        subfolders[:] = [name for name in subfolders if name not in ("node_modules", ".git")]
        sources += [Path(folder, name) for name in names]
    with suppress(OSError):
        scripts = (path for path in sources if path.suffix in (".js", ".ts") and path.is_file())
        return any(b"session_before_compact" in path.read_bytes() for path in scripts)
    return False


INSTALLER = PiInstaller()

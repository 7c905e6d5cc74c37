"""The user's own `claude`, `codex` and `pi`, run for one answer in an empty folder: no hooks, nothing saved."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from dangbu.home.files import read_text
from dangbu.home.hosts import CLAUDE_CODE, CODEX, PI
from dangbu.home.locale import tr
from dangbu.home.text import one_line, shorten
from dangbu.language.secrets import redact
from dangbu.models.codex_catalog import kept_models
from dangbu.models.responder import ModelError, Responder, Schema, with_schema

# Should a hook fire all the same, as a managed one may, dangbu's and Off the Wall's do nothing.
_HOOKS_OFF = {"DANGBU_OFF": "1", "OTW_CHILD": "1"}
# What makes Codex's request small. A version of Codex may lack any of these.
_CODEX_TRIMS = (
    "features.plugins=false features.apps=false features.goals=false features.view_image=false "
    "features.sleep_tool=false features.multi_agent=false agents.enabled=false web_search=disabled "
    "project_doc_max_bytes=0 notify=[] skills.include_instructions=false include_environment_context=false "
    "include_permissions_instructions=false"
).split()


class Program(Responder):
    """An empty `model` or `provider` is the one that the program itself defaults to."""

    program: str
    maker = ""  # Its usual provider, if it has one.

    def __init__(self, model: str = "", provider: str = "") -> None:
        self.model = model
        self.provider = provider
        executable = shutil.which(self.program)
        if executable is None:
            raise ModelError(
                tr(
                    f"`{self.program}` is not on PATH. Install it, or name another model.",
                    f"PATH에 `{self.program}` 명령이 없습니다. 설치하거나 다른 모델을 지정하세요.",
                )
            )
        self.executable = os.path.abspath(executable)

    @classmethod
    @abstractmethod
    def like_session(cls, provider: str, model: str) -> Self:
        """At the provider to which a session went, with a mid-size model if one is known there."""

    @staticmethod
    def reaches(provider: str, model: str, *, same_route: bool) -> bool:
        """Whether `like_session` goes where that session went. `same_route`: in an environment known to be its own."""
        return bool(provider and model)

    @property
    def name(self) -> str:
        return f"{self.program}:{self.model}" if self.model else self.program

    @property
    def recipient(self) -> str:
        model = self.model or tr("its default model", "기본 모델")
        set_up = tr(f"the provider that your `{self.program}` is set up for", f"`{self.program}`에 설정한 공급자")
        usual = tr(f"{self.maker} (or {set_up})", f"{self.maker}(또는 {set_up})") if self.maker else set_up
        provider = self.provider or usual
        return tr(
            f"{provider}, through your own `{self.program}` with {model}. "
            "Each call uses your quota or is billed to you.",
            f"{provider}. 내 `{self.program}` 명령({model})으로 보내므로 "
            "호출할 때마다 내 사용량이 차감되거나 요금이 청구됩니다.",
        )

    def _ask(self, system: str, prompt: str, schema: Schema | None, timeout: float) -> str:
        with tempfile.TemporaryDirectory(prefix="dangbu-", ignore_cleanup_errors=True) as folder:
            system_file = Path(folder, "system.md")
            system_file.write_text(system.strip() or "Answer the user.", encoding="utf-8")
            command = [self.executable, *self._arguments(system_file, schema)]
            try:
                done = run_within(timeout, command, prompt, folder)
            except subprocess.TimeoutExpired:
                raise self._too_slow(timeout) from None
            except OSError as error:
                raise self._failed(str(error)) from error
        return self._read(done, structured=schema is not None)

    @abstractmethod
    def _arguments(self, system_file: Path, schema: Schema | None) -> list[str]: ...

    @abstractmethod
    def _read(self, done: subprocess.CompletedProcess[str], structured: bool) -> str: ...

    def _failed(self, complaint: str) -> ModelError:
        said = shorten(one_line(redact(complaint)), 300).rstrip(".") or tr("it gave no reason", "이유 없음")
        return ModelError(
            tr(
                f"{self.name} failed: {said}. Check that `{self.program}` is signed in and has quota left.",
                f"{self.name} 호출에 실패했습니다: {said}. `{self.program}` 로그인 상태와 남은 사용량을 확인하세요.",
            )
        )


class ClaudeProgram(Program):
    program = CLAUDE_CODE.program
    maker = "Anthropic"

    @classmethod
    def like_session(cls, provider: str, model: str) -> Self:
        return cls("sonnet" if not model or "claude" in model else model)

    @staticmethod
    def reaches(provider: str, model: str, *, same_route: bool) -> bool:
        """Its transcripts name no provider, but any other model's name gives away that it was pointed elsewhere."""
        return same_route or model.startswith("claude")

    def _arguments(self, system_file: Path, schema: Schema | None) -> list[str]:
        # --safe-mode leaves out hooks, plugins and CLAUDE.md and, unlike --bare, keeps a subscription's login.
        arguments = ["-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--output-format", "json"]
        arguments += ["--system-prompt-file", str(system_file)]
        arguments += ["--model", self.model] if self.model else []
        return [*arguments, "--json-schema", json.dumps(schema)] if schema else arguments

    def _read(self, done: subprocess.CompletedProcess[str], structured: bool) -> str:
        try:
            result = json.loads(done.stdout)
        except (ValueError, RecursionError):
            result = None
        if isinstance(result, list) and result:  # With `verbose` in the user's settings: every event, the result last.
            result = result[-1]
        if not isinstance(result, dict):
            raise self._failed(done.stderr or done.stdout)
        if done.returncode or result.get("is_error"):
            raise self._failed(str(result.get("result") or result.get("subtype") or done.stderr))
        if structured and "structured_output" in result:
            return json.dumps(result["structured_output"])
        return str(result.get("result") or "")


class CodexProgram(Program):
    program = CODEX.program
    maker = "OpenAI"
    trims = _CODEX_TRIMS

    @classmethod
    def like_session(cls, provider: str, model: str) -> Self:
        if provider != "openai" or not (mid_size := kept_models().get("mid")):
            return cls(model, provider)
        judge = cls(mid_size, provider)
        judge.trims = [*cls.trims, "model_reasoning_effort=medium"]  # The user's own setting is for their own model.
        return judge

    @property
    def recipient(self) -> str:
        """No setting was found that leaves that file out."""
        added = tr(
            "Codex adds your global AGENTS.md, as it does to any session.",
            "Codex는 여느 세션처럼 전역 AGENTS.md도 함께 보냅니다.",
        )
        return f"{super().recipient} {added}"

    def _ask(self, system: str, prompt: str, schema: Schema | None, timeout: float) -> str:
        """Codex does not start with a setting that it does not know. That costs no quota, so ask again without it."""
        tried = self.trims
        try:
            return super()._ask(system, prompt, schema, timeout)
        except ModelError as error:
            unknown = re.search(r"unknown configuration field `([\w.]+)`", str(error))
            known = [trim for trim in tried if not (unknown and trim.startswith((f"{unknown[1]}=", f"{unknown[1]}.")))]
            if known == tried:
                raise
        self.trims = known
        return self._ask(system, prompt, schema, timeout)

    def _arguments(self, system_file: Path, schema: Schema | None) -> list[str]:
        # Codex cannot be rid of every tool, hence the read-only sandbox.
        arguments = ["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--color", "never"]
        arguments += ["--disable", "hooks", "--disable", "shell_tool"]
        servers_off = [f"mcp_servers.{name}.enabled=false" for name in _codex_mcp_servers()]
        provider = [f"model_provider={self.provider}"] if self.provider else []
        for setting in (*self.trims, *servers_off, *provider, f"model_instructions_file={system_file}"):
            arguments += ["-c", setting]
        if schema:
            schema_file = system_file.with_name("schema.json")
            schema_file.write_text(json.dumps(schema), encoding="utf-8")
            arguments += ["--output-schema", str(schema_file)]
        return [*arguments, *(["--model", self.model] if self.model else []), "-"]

    def _read(self, done: subprocess.CompletedProcess[str], structured: bool) -> str:
        if not done.returncode:
            return done.stdout
        # Its stderr repeats the prompt, which must not reach a message or a log.
        errors = [line for line in done.stderr.splitlines() if line.startswith(("ERROR", "Error", "error"))]
        raise self._failed("".join(errors[-1:]).partition(":")[2])


class PiProgram(Program):
    """Extensions are off, so a provider that one of them adds cannot be reached."""

    program = PI.program

    @classmethod
    def like_session(cls, provider: str, model: str) -> Self:
        """pi does not know its models' sizes."""
        return cls(model, provider)

    def _ask(self, system: str, prompt: str, schema: Schema | None, timeout: float) -> str:
        return super()._ask(with_schema(system, schema), prompt, schema, timeout)

    def _arguments(self, system_file: Path, schema: Schema | None) -> list[str]:
        left_out = ("session", "tools", "extensions", "skills", "prompt-templates", "context-files")
        arguments = ["--print", "--offline", *(f"--no-{part}" for part in left_out), "--thinking", "low"]
        # An empty addition stands in for the user's APPEND_SYSTEM.md.
        arguments += ["--system-prompt", str(system_file), "--append-system-prompt", " "]
        arguments += ["--provider", self.provider] if self.provider else []
        return [*arguments, "--model", self.model] if self.model else arguments

    def _read(self, done: subprocess.CompletedProcess[str], structured: bool) -> str:
        if done.returncode:
            raise self._failed(done.stderr)
        return done.stdout


PROGRAMS: dict[str, type[Program]] = {each.program: each for each in (ClaudeProgram, CodexProgram, PiProgram)}


def run_within(
    timeout: float, command: list[str], stdin: str, folder: str, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Like `subprocess.run`, but what the program started ends with it: `codex` is a launcher for another."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | _HOOKS_OFF if env is None else env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except BaseException:
            end_with_children(process.pid)
            raise
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def end_with_children(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _codex_mcp_servers() -> list[str]:
    """They must be switched off by name, and naming one that is not there is a fatal error."""
    try:
        servers = tomllib.loads(read_text(CODEX.path("config.toml"))).get("mcp_servers")
    except (OSError, tomllib.TOMLDecodeError):
        return []
    return [name for name in servers if re.fullmatch(r"[\w-]+", name)] if isinstance(servers, dict) else []

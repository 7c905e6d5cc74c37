"""The real hosts, each run with an empty environment and the test's home, against the mock model.

This is a pytest plugin: a test asks for `pi`, `claude` or `codex`, and `model`, and is marked `host`.
"""

import itertools
import json
import os
import subprocess
import uuid

import pytest

from support import tools
from support.model import Model
from support.processes import PATIENCE, JsonLines, Terminal


class Host:
    program = ""

    def __init__(self, home, project, model):
        self.home = home
        self.project = project
        self.model = model
        self.executable = tools.require(tools.host, self.program)
        path = os.pathsep.join(map(str, [self.executable.parent, tools.node(), os.defpath]))
        self.env = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}
        self._running = []
        self.set_up()

    def run(self, *args, cwd=None):
        """The finished process. It must succeed."""
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", "timeout": PATIENCE}
        done = subprocess.run([self.executable, *args], cwd=cwd or self.project, env=self.env, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def start(self, kind, *args, cwd=None):
        self._running.append(kind([self.executable, *args], cwd or self.project, self.env))
        return self._running[-1]

    def close(self):
        while self._running:
            self._running.pop().close()

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


class Pi(Host):
    program = "pi"

    def set_up(self, window=100_000):
        models = [{"id": "m", "contextWindow": window, "maxTokens": 1000}]
        provider = {"baseUrl": f"{self.model.url}/v1", "api": "openai-completions", "apiKey": "x", "models": models}
        self.write(".pi/agent/models.json", {"providers": {"mock": provider}})
        # pi asks for a compaction only when there is more than it keeps, so it keeps next to nothing.
        compaction = {"keepRecentTokens": 1, "reserveTokens": window // 6}
        self.write(
            ".pi/agent/settings.json", {"defaultProvider": "mock", "defaultModel": "m", "compaction": compaction}
        )

    def prompt(self, text, *args, cwd=None):
        """One unattended run in a new session. Add `--continue` for the latest one."""
        return self.run("--offline", *args, "-p", text, cwd=cwd)

    def rpc(self, *args, cwd=None):
        return self.start(PiRpc, "--offline", "--mode", "rpc", *args, cwd=cwd)

    def terminal(self, *args):
        terminal = self.start(Terminal, "--offline", *args)
        terminal.wait_for("0.0%")
        return terminal


class PiRpc(JsonLines):
    def request(self, kind, **fields):
        self.send({"type": kind, **fields})
        return self.until(lambda event: event["type"] == "response" and event["command"] == kind)

    def prompt(self, text):
        """Send a prompt, or an extension's command, and wait until pi is done with it."""
        response = self.request("prompt", message=text)
        assert response["success"], response
        if response["data"]["disposition"] != "handled":
            self.settle()

    def settle(self):
        self.until(lambda event: event["type"] == "agent_settled")

    def compact(self, text=None):
        return self.request("compact", **({"customInstructions": text} if text else {}))

    @property
    def toasts(self):
        return [event["message"] for event in self.events if event.get("method") == "notify"]

    @property
    def session_file(self):
        return self.request("get_state")["data"]["sessionFile"]


class Claude(Host):
    program = "claude"

    def set_up(self):
        self.session = ""
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        state = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": ["dummy"], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        self.write(".claude.json", state)
        (self.home / ".claude").mkdir(exist_ok=True)

    def prompt(self, text, *args, resume=False, cwd=None):
        """One unattended run, in a new session or the latest one. `/compact` is a prompt too."""
        self.session = self.session if resume else str(uuid.uuid4())
        session = ["--resume" if resume else "--session-id", self.session]
        return self.run("-p", text, *session, *self._OPTIONS, *args, cwd=cwd)

    def terminal(self, *args):
        terminal = self.start(Terminal, *self._OPTIONS, *args)
        terminal.wait_for("❯")
        return terminal

    _OPTIONS = ("--autocompact", "100000", "--permission-mode", "manual", "--allowedTools", "Bash,Write,Edit,Agent")


class Codex(Host):
    program = "codex"

    def set_up(self):
        self.env |= {"MOCK_KEY": "dummy"}
        config = f"""\
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
model_auto_compact_token_limit = 50000
mcp_optional_startup_grace_ms = 60000  # The mock answers at once, so a first turn would outrun an MCP server.

[model_providers.mock]
name = "mock"
base_url = "{self.model.url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[analytics]
enabled = false

[features]
plugins = false

[projects."{self.project}"]
trust_level = "trusted"
"""
        self.write(".codex/config.toml", config)

    def prompt(self, text, *args, resume=False, cwd=None):
        """One unattended run, in a new session or the latest one, with every hook taken as approved."""
        session = ["resume", "--last"] if resume else []
        return self.run("exec", "--dangerously-bypass-hook-trust", *args, *session, text, cwd=cwd)

    def app_server(self):
        """The protocol behind Codex's own interfaces. Its runs are attended, and only approved hooks fire.

        Like Codex's daemon and its app, it is started outside the project.
        """
        server = self.start(CodexAppServer, "app-server", cwd=self.home)
        server.project = str(self.project)
        server.request("initialize", clientInfo={"name": "tests", "version": "0"})
        server.send({"method": "initialized"})
        return server

    def terminal(self, *args):
        return self.start(Terminal, "--no-daemon", "--no-alt-screen", *args)


class CodexAppServer(JsonLines):
    _ids = itertools.count(1)
    project = thread = ""

    def request(self, method, **params):
        number = next(self._ids)
        self.send({"id": number, "method": method, "params": params})
        response = self.until(lambda event: event.get("id") == number and "method" not in event)
        assert "error" not in response, response
        return response["result"]

    def approve_hooks(self):
        """What the user does on the "Hooks need review" screen."""
        hooks = self.request("hooks/list")["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        self.request("config/value/write", keyPath="hooks.state", value=state, mergeStrategy="upsert")

    def new_thread(self):
        self.thread = self.request("thread/start", cwd=self.project)["thread"]["id"]

    def fork(self):
        self.thread = self.request("thread/fork", threadId=self.thread)["thread"]["id"]

    def prompt(self, text):
        if not self.thread:
            self.new_thread()
        self._run_turn("turn/start", input=[{"type": "text", "text": text}])

    def compact(self):
        self._run_turn("thread/compact/start")

    def _run_turn(self, method, **params):
        self.request(method, threadId=self.thread, **params)
        self.until(lambda event: event.get("method") == "turn/completed")


@pytest.fixture
def model():
    model = Model()
    yield model
    model.close()


def _fixture(kind):
    @pytest.fixture(name=kind.program)
    def fixture(home, project, model):
        host = kind(home, project, model)
        yield host
        host.close()

    return fixture


pi, claude, codex = _fixture(Pi), _fixture(Claude), _fixture(Codex)

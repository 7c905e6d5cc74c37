"""A scripted model on loopback. It speaks the API of each host, and records what it is sent.

model.script(Shell("git push -f"), Say("done"))
claude.prompt("ship it")
assert "never force push" in model.last.text
"""

import itertools
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.wire import APIS

SUMMARY = "The mock model's summary."
# What each host's own compaction asks of the model.
SUMMARY_REQUESTS = (
    "detailed summary of",
    "CONTEXT CHECKPOINT",
    "compaction_trigger",
    "context summarization assistant",
)


@dataclass
class Say:
    text: str
    tokens: int = 10  # The size of the prompt, which hosts believe: a large one forces a compaction.


@dataclass
class Shell:
    command: str
    tokens: int = 10


@dataclass
class Write:
    """Create a file, with the host's own editing tool."""

    path: str
    content: str
    tokens: int = 10


@dataclass
class Call:
    """Any other tool, by the host's name for it. On Codex it is called from code mode, unless it has a namespace."""

    name: str
    arguments: dict = field(default_factory=dict)
    tokens: int = 10
    namespace: str = ""


@dataclass
class Refuse:
    message: str
    status: int = 400


class Request:
    """`kind` is `turn`, `summary` (the host's own compaction), or `side` (no tools: a title, a judge, a chat)."""

    def __init__(self, api, body):
        self.api = api
        self.body = body
        self.text = "\n".join(_strings(body))
        self.tool_results = ["\n".join(_strings(result)) for result in api.tool_results(body)]
        if any(phrase in "\n".join(_strings(api.instructions(body))) for phrase in SUMMARY_REQUESTS):
            self.kind = "summary"
        else:
            self.kind = "turn" if api.is_turn(body) else "side"


class Model:
    def __init__(self):
        self.requests = []
        self._scripts = []
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def script(self, *steps, when="", kind="turn"):
        """Answer the next requests of this kind that hold the text `when`, a step each. Any other gets "OK."."""
        self._scripts.append((when, kind, list(steps)))

    @property
    def turns(self):
        return [request for request in self.requests if request.kind == "turn"]

    @property
    def summaries(self):
        return [request for request in self.requests if request.kind == "summary"]

    @property
    def last(self):
        return self.turns[-1]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        """The next step, and a number for its ids."""
        with self._lock:
            self.requests.append(request)
            for when, kind, steps in self._scripts:
                if steps and kind == request.kind and when in request.text:
                    return steps.pop(0), next(self._numbers)
            return Say(f"<summary>{SUMMARY}</summary>" if request.kind == "summary" else "OK."), next(self._numbers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = APIS.get(self.path.partition("?")[0])
        if api is None:
            self._send(404, "application/json", "{}")
            return
        request = Request(api, json.loads(body))
        step, number = self.server.model.answer(request)
        if isinstance(step, Refuse):
            error = {"type": "invalid_request_error", "message": step.message}
            self._send(step.status, "application/json", json.dumps({"type": "error", "error": error}))
        else:
            self._send(200, "text/event-stream", api.stream(request.body, _spelled(step, api), step.tokens, number))

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _spelled(step, api):
    """The step as this API's host expects it: a text, or a tool's name, arguments and namespace."""
    match step:
        case Say(text):
            return text
        case Shell(command):
            return (*api.shell(command), "")
        case Write(path, content):
            return (*api.write(str(path), content), "")
    return step.name, step.arguments, step.namespace


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)

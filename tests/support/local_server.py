"""A local model server on loopback that has the quirks of Ollama, llama-server or LM Studio."""

import contextlib
import json
import select
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

HANG = object()  # Among the pieces of a reply: send nothing more until the client hangs up.


@dataclass
class Raw:
    """A reply exactly as given."""

    status: int
    body: str
    content_type: str = "application/json"


def events(*chunks, done=True):
    lines = [json.dumps(chunk, ensure_ascii=False) for chunk in chunks] + ["[DONE]"] * done
    return Raw(200, "".join(f"data: {line}\n\n" for line in lines), "text/event-stream")


def delta(finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


def count_tokens(messages):
    """As a small English tokenizer does, for which a Korean syllable is three bytes and nearly three tokens."""
    return sum(int(sum(0.25 if char.isascii() else 2.5 for char in one["content"])) + 4 for one in messages)


class LocalServer:
    """`replies` are used up in order; each is a text, a list of pieces, or Raw."""

    def __init__(self, kind="ollama", models=("smol:latest",), window=4096):
        self.kind, self.models, self.window = kind, list(models), window
        self.replies, self.requests, self.keys, self.overflows = [], [], [], 0
        self.loaded = False
        self.details = {}  # By model: what Ollama's /api/show, or LM Studio's list, says of it; or Raw.
        self.silent = False  # It accepts every request, and answers none.
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.mock = self
        self.address = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.address}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def messages(self):
        return self.requests[-1]["messages"]

    @property
    def system(self):
        return self.messages[0]["content"]

    def describe(self, path):
        meta = {"meta": {"n_ctx": self.window}} if self.kind == "llama-server" else {}
        instances = [{"config": {"context_length": self.window}}]
        typed = [{"id": name, **it} for name, it in self.details.items() if isinstance(it, dict)]
        running = [{"name": name, "context_length": self.window} for name in self.models if self.loaded]
        return {
            (self.kind, "/v1/models"): {"data": [{"id": name, **meta} for name in self.models] or None},
            ("ollama", "/api/ps"): {"models": running},
            ("lm-studio", "/api/v0/models"): {"data": typed},
            ("lm-studio", "/api/v1/models"): {
                "models": [{"key": name, "loaded_instances": instances} for name in self.models]
            },
        }.get((self.kind, path))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.mock.silent:
            self._hang()
            return
        self.server.mock.keys.append(self.headers["Authorization"])
        described = self.server.mock.describe(self.path)
        self._send(Raw(200, json.dumps(described)) if described else self._wrong_path())

    def do_POST(self):
        mock, request = self.server.mock, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if mock.silent:
            self._hang()
            return
        if (mock.kind, self.path) == ("ollama", "/api/show"):
            details = mock.details.get(request["model"], {})
            self._send(details if isinstance(details, Raw) else Raw(200, json.dumps(details)))
            return
        mock.loaded = True
        if self.path != "/v1/chat/completions":
            self._send(Raw(200, "{}") if self.path == "/api/generate" else self._wrong_path())
            return
        mock.requests.append(request)
        tokens = count_tokens(request["messages"])
        mock.overflows += tokens > mock.window
        if tokens > mock.window and mock.kind == "llama-server":
            error = {"type": "exceed_context_size_error", "n_prompt_tokens": tokens, "n_ctx": mock.window}
            self._send(Raw(400, json.dumps({"error": {"message": "request too large", **error}})))
            return
        reply = mock.replies.pop(0) if mock.replies else "Noted."
        with contextlib.suppress(ConnectionError):
            if isinstance(reply, Raw):
                self._send(reply)
            else:
                self._stream([reply] if isinstance(reply, str) else reply, min(tokens, mock.window))

    def _stream(self, pieces, tokens):
        if pieces[0] is not HANG:  # While a model loads, not even the headers come.
            self._send(events(delta(role="assistant", content=None), done=False))
        for piece in pieces:
            if piece is HANG:
                self._hang()
                return
            self.wfile.write(events(delta(content=piece), done=False).body.encode())
        self.wfile.write(events(delta("stop"), {"choices": [], "usage": {"prompt_tokens": tokens}}).body.encode())

    def _hang(self):
        self.server.mock.hanging.set()
        if select.select([self.connection], [], [], 120)[0]:
            self.server.mock.hung_up.set()

    def _wrong_path(self):
        if self.server.mock.kind == "lm-studio":
            return Raw(200, json.dumps({"error": f"Unexpected endpoint or method. (GET {self.path})"}))
        return Raw(404, "404 page not found", "text/plain")

    def _send(self, reply):
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(dangbu):
    """A model server that the `dangbu` fixture discovers."""
    with LocalServer() as mock:
        dangbu.env["DANGBU_DISCOVER"] = mock.url
        yield mock

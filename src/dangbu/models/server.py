"""A client for OpenAI-compatible servers: Ollama, LM Studio, llama-server, or one at a configured URL."""

import contextlib
import functools
import json
import re
import socket
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

import httpx2

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact

FIRST_TOKEN_SECONDS = 600.0  # The wait can include loading the model.
_LOOKUP_SECONDS = 5.0
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_OPEN, _CLOSE = "<think>", "</think>"
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum context|prompt is too long", re.IGNORECASE)
_tls_context = functools.cache(httpx2.create_ssl_context)  # Making one costs more than a local request.


class ServerError(DangbuError):
    """The server gave no answer."""


class UnreachableError(ServerError):
    """Nothing listens at the server's address."""


class WindowError(ServerError):
    """The prompt does not fit the model's window. The sizes are in tokens, or 0 where the server did not give them."""

    def __init__(self, message: str, window: int = 0, prompt_tokens: int = 0) -> None:
        super().__init__(message)
        self.window = window
        self.prompt_tokens = prompt_tokens


class EmptyAnswerError(ServerError):
    """The reply ended with no text, which is also how Ollama and LM Studio may report an overlong prompt."""

    def __init__(self, message: str, prompt_tokens: int) -> None:
        super().__init__(message)
        self.prompt_tokens = prompt_tokens


class Cancelled(Exception):
    """The user stopped the work."""


class Cancellation:
    """Lets another thread end a request."""

    def __init__(self) -> None:
        self.requested = False
        self._socket: socket.socket | None = None

    def request(self) -> None:
        """Hanging up wakes the reading thread, and tells the server to stop generating."""
        self.requested = True
        if connection := self._socket:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def check(self) -> None:
        if self.requested:
            raise Cancelled

    @contextlib.contextmanager
    def watching(self) -> Iterator[dict[str, Any]]:
        """The httpx extensions of a request to watch. However it ends after a stop, Cancelled is what is raised."""
        self.check()
        try:
            yield {"trace": self._trace}
        except Exception:
            self.check()
            raise
        finally:
            self._socket = None
        self.check()

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
            if self.requested:
                self.request()


class ChatMessage(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass
class Completion:
    content: str = ""  # As it was sent, perhaps with thinking in it. Show `text`.
    reasoning: str = ""
    finish_reason: str = ""
    prompt_tokens: int = 0

    @property
    def text(self) -> str:
        """The answer so far."""
        content = self.content.lstrip()
        if _OPEN.startswith(content):
            return ""
        if content.startswith(_OPEN):
            return clean(content.partition(_CLOSE)[2].lstrip())
        # Some chat templates open the tag themselves, so that the reply only closes it.
        thought, closed, answer = content.partition(f"\n{_CLOSE}\n")
        return clean(answer.lstrip() if closed and _OPEN not in thought and "```" not in thought else content)

    @property
    def has_thought(self) -> bool:
        return bool(self.reasoning) or self.content.lstrip().startswith(_OPEN)


@dataclass(frozen=True)
class Server:
    """Make one with `server_at`."""

    url: str
    name: str
    key: str = field(default="", repr=False)

    @property
    def is_local(self) -> bool:
        return httpx2.URL(self.url).host in _LOOPBACK_HOSTS

    def models(self) -> list[str]:
        """The models that can chat. LM Studio and Ollama list their embedding models too."""
        with self._client(_LOOKUP_SECONDS) as client:
            listed = _items(_read_json(client.get(f"{self.url}/models"), self.name), "data")
        names = [name for model in listed if isinstance(name := _dig(model, "id"), str)]
        return [name for name in names if "embed" not in name.lower()]

    def window(self, model: str, *, load: bool = False, stop: Cancellation | None = None) -> int | None:
        """How many tokens the model takes in as it now runs, where the server tells. `load` lets Ollama start it."""
        for size in self._windows(model, load, stop or Cancellation()):
            if isinstance(size, int) and size > 0:
                return size
        return None

    def complete(
        self,
        model: str,
        messages: Sequence[ChatMessage],
        *,
        on_progress: Callable[[Completion], None] = lambda _: None,
        stop: Cancellation | None = None,
        max_tokens: int | None = None,
        temperature: float | None = None,
        response_format: Mapping[str, object] | None = None,
        timeout: float = FIRST_TOKEN_SECONDS,
    ) -> Completion:
        """The model's reply; `on_progress` sees it grow. Secrets are redacted on the way out.

        Raises ServerError (WindowError if the prompt is too long), or Cancelled. `timeout` is the longest silence.
        """
        stop = stop or Cancellation()
        optional = {"max_tokens": max_tokens, "temperature": temperature, "response_format": response_format}
        request = {
            "model": model,
            "messages": [{**message, "content": redact(message["content"])} for message in messages],
            "stream": True,
            "stream_options": {"include_usage": True},
        } | {name: value for name, value in optional.items() if value is not None}
        with (
            self._client(timeout) as client,
            stop.watching() as extensions,
            client.stream("POST", f"{self.url}/chat/completions", json=request, extensions=extensions) as response,
        ):
            return _read_completion(response, self.name, on_progress)

    def _windows(self, model: str, load: bool, stop: Cancellation) -> Iterator[object]:
        """Each kind of server has its own place for the window, and none says which kind it is."""
        root = self.url.removesuffix("/v1")
        for listed in _items(self._look_up(f"{self.url}/models"), "data", id=model):
            yield from (_dig(listed, "meta", "n_ctx"), _dig(listed, "max_model_len"), _dig(listed, "context_length"))
        running = self._look_up(f"{root}/api/ps")
        if isinstance(_dig(running, "models"), list):  # Ollama knows the window only once the model is loaded.
            name = model if ":" in model else f"{model}:latest"
            if load and not _items(running, "models", name=name):
                with self._client(FIRST_TOKEN_SECONDS) as client, stop.watching() as extensions:
                    client.post(f"{root}/api/generate", json={"model": model}, extensions=extensions)
                running = self._look_up(f"{root}/api/ps")
            yield from (_dig(loaded, "context_length") for loaded in _items(running, "models", name=name))
        yield _dig(self._look_up(f"{root}/props"), "default_generation_settings", "n_ctx")
        for listed in _items(self._look_up(f"{root}/api/v1/models"), "models", key=model):
            yield _dig(listed, "loaded_instances", 0, "config", "context_length")
        for listed in _items(self._look_up(f"{root}/api/v0/models"), "data", id=model):
            yield _dig(listed, "loaded_context_length")

    def _look_up(self, url: str) -> object:
        with contextlib.suppress(ServerError), self._client(_LOOKUP_SECONDS) as client:
            return _read_json(client.get(url), self.name)
        return None

    @contextlib.contextmanager
    def _client(self, timeout: float) -> Iterator[httpx2.Client]:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        timeouts = httpx2.Timeout(timeout, connect=min(timeout, _LOOKUP_SECONDS))
        use_proxy = not self.is_local  # One set in the environment must not catch requests to this machine.
        try:
            with httpx2.Client(headers=headers, timeout=timeouts, verify=_tls_context(), trust_env=use_proxy) as client:
                yield client
        except httpx2.HTTPError as error:
            raise self._explain(error, timeout) from error

    def _explain(self, error: httpx2.HTTPError, timeout: float) -> ServerError:
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            url = redact(self.url)
            return UnreachableError(
                tr(
                    f"Cannot reach {url} ({error}). Start the server, or correct its URL.",
                    f"{url}에 연결할 수 없습니다({error}). 서버를 켜거나 URL을 고치세요.",
                )
            )
        if isinstance(error, httpx2.TimeoutException):
            return ServerError(
                tr(
                    f"{self.name} sent nothing for {timeout:.0f} seconds. Try again, or use a smaller model.",
                    f"{self.name}: {timeout:.0f}초 동안 응답이 없습니다. 다시 시도하거나 더 작은 모델을 쓰세요.",
                )
            )
        return ServerError(
            tr(
                f"{self.name} broke off the connection ({error}). See its log, then try again.",
                f"{self.name}: 연결이 끊겼습니다({error}). 서버 로그를 확인하고 다시 시도하세요.",
            )
        )


def server_at(address: str, key: str = "", name: str = "") -> Server:
    """A server from an address as people write it: with or without `http://`, `/v1` or `/chat/completions`."""
    address, key = address.strip(), key.strip()
    try:
        url = httpx2.URL(address if "://" in address else f"http://{address}")
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        shown, example = redact(address), "http://127.0.0.1:11434/v1"
        raise DangbuError(
            tr(f"'{shown}' is not a URL like {example}", f"'{shown}': {example} 같은 형식의 URL이어야 합니다")
        )
    if not (key.isascii() and key.isprintable()):
        raise DangbuError(tr("The API key must be one line of ASCII.", "API 키는 ASCII 한 줄이어야 합니다."))
    path = re.sub("/+", "/", url.path).rstrip("/").removesuffix("/chat/completions") or "/v1"
    return Server(str(url.copy_with(path=path, query=None, fragment=None)), name or url.netloc.decode(), key)


def _read_completion(response: httpx2.Response, server: str, on_progress: Callable[[Completion], None]) -> Completion:
    completion, finished = Completion(), False
    for chunk in _chunks(response, server):
        if chunk is None:
            finished = True
            break
        _add_chunk(chunk, completion)
        on_progress(completion)
    if not completion.text.strip():
        raise EmptyAnswerError(_why_empty(completion, server), completion.prompt_tokens)
    if not (finished or completion.finish_reason):
        raise ServerError(
            tr(
                f"{server} stopped in the middle of the answer. See its log, then try again.",
                f"{server}: 답변 도중에 응답이 끊겼습니다. 서버 로그를 확인하고 다시 시도하세요.",
            )
        )
    return completion


def _chunks(response: httpx2.Response, server: str) -> Iterator[object]:
    """Each piece of the reply, then None if it came to its proper end."""
    if not (response.is_success and "text/event-stream" in response.headers.get("content-type", "").lower()):
        yield from (_read_json(response, server), None)
        return
    for event in httpx2.EventSource(response):
        if event.data.strip() == "[DONE]":
            yield None
        elif event.event == "error":
            _parse(event.data, 500, server)
        elif event.data.strip():
            yield _parse(event.data, response.status_code, server)


def _add_chunk(chunk: object, completion: Completion) -> None:
    choice = _dig(chunk, "choices", 0)
    delta = _dig(choice, "delta") or _dig(choice, "message")
    completion.content += _string(_dig(delta, "content"))
    completion.reasoning += _string(_dig(delta, "reasoning_content") or _dig(delta, "reasoning"))
    completion.finish_reason = _string(_dig(choice, "finish_reason")) or completion.finish_reason
    completion.prompt_tokens = _count(_dig(chunk, "usage", "prompt_tokens")) or completion.prompt_tokens


def _why_empty(completion: Completion, server: str) -> str:
    if completion.has_thought:
        return tr(
            f"{server}: the model used up its output on thinking. Raise its window or output limit, or use another.",
            f"{server}: 모델이 생각만 하다가 출력을 다 썼습니다. 컨텍스트나 출력 한도를 늘리거나 다른 모델을 쓰세요.",
        )
    if completion.finish_reason == "length":
        return tr(
            f"{server}: the model reached its output limit before any text. Raise its window or output limit.",
            f"{server}: 답을 쓰기 전에 출력 한도에 닿았습니다. 컨텍스트나 출력 한도를 늘리세요.",
        )
    return tr(
        f"{server}: the model gave no text. The prompt may exceed its window: shorten it, or start a new chat.",
        f"{server}: 모델이 빈 답을 보냈습니다. 프롬프트가 컨텍스트를 넘었을 수 있으니 줄이거나 새 대화를 시작하세요.",
    )


def _read_json(response: httpx2.Response, server: str) -> object:
    """The body of a reply that is no error. An error may come with any status, and need not be JSON."""
    return _parse(response.read().decode("utf-8-sig", "replace"), response.status_code, server)


def _parse(body: str, status: int, server: str) -> object:
    try:
        reply: object = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    error = _dig(reply, "error")
    if isinstance(reply, dict) and not error and status < 300:
        return reply
    said = _string(_dig(error, "message")) or _string(error) or _string(_dig(reply, "message")) or body
    said = shorten(redact(one_line(clean(said[:4000]))), 300) or f"HTTP {status}"
    if _TOO_LONG.search(f"{said} {_dig(error, 'type')}"):
        advice = tr("Shorten it, or give the model a larger window.", "내용을 줄이거나 모델의 컨텍스트를 늘리세요.")
        message = tr("the prompt is too long", "프롬프트가 너무 깁니다") + f" ({said}). {advice}"
        raise WindowError(f"{server}: {message}", _count(_dig(error, "n_ctx")), _count(_dig(error, "n_prompt_tokens")))
    raise ServerError(f"{server}: {said.rstrip('.')}. {_advice(said.lower(), status, is_json=reply is not None)}")


def _advice(said: str, status: int, is_json: bool) -> str:
    if status in (401, 403):
        return tr(
            "Set its key in DANGBU_API_KEY. A server that dangbu found by itself gets it only once chat.url names it.",
            "DANGBU_API_KEY에 서버의 키를 설정하세요. 자동으로 찾은 서버에는 chat.url에 적어야 키를 보냅니다.",
        )
    if "loading" in said and status == 503:
        return tr("Try again when the model has loaded.", "모델을 다 불러온 뒤에 다시 시도하세요.")
    if "model" in said and any(words in said for words in ("not found", "required", "no model", "not exist")):
        return tr("Choose another model, or download this one.", "다른 모델을 고르거나 이 모델을 내려받으세요.")
    if status in (404, 405) or "unexpected endpoint" in said or (status < 400 and not is_json):
        return tr("Check the URL: it usually ends in /v1.", "URL을 확인하세요. 보통 /v1로 끝납니다.")
    return tr("See the server's log, then try again.", "서버 로그를 확인하고 다시 시도하세요.")


def _dig(value: object, *keys: str | int) -> object:
    """What JSON holds under these keys, or None if it has another shape."""
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(reply: object, field: str, **wanted: str) -> list[Any]:
    """The members of a list in a reply that have the wanted values. Ollama gives null for an empty list."""
    items = _dig(reply, field)
    if not isinstance(items, list):
        return []
    return [item for item in items if all(_dig(item, key) == value for key, value in wanted.items())]


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0

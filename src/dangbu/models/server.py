"""A client for OpenAI-compatible servers: Ollama, LM Studio, llama-server, or one at a configured URL."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

import httpx2

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.language.secrets import redact
from dangbu.models.completion import Completion, ServerError, dig, read_completion, read_json
from dangbu.models.stop import Stop

FIRST_TOKEN_SECONDS = 600.0  # The wait can include loading the model.
_LOOKUP_SECONDS = 5.0
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_tls_context = functools.cache(httpx2.create_ssl_context)  # Making one costs more than a local request.


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class UnreachableError(ServerError):
    """Nothing listens at the server's address."""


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
            listed = _items(read_json(client.get(f"{self.url}/models"), self.name), "data")
        names = [name for model in listed if isinstance(name := dig(model, "id"), str)]
        return [name for name in names if "embed" not in name.lower()]

    def window(self, model: str, *, load: bool = False, stop: Stop | None = None) -> int | None:
        """How many tokens the model takes in as it now runs, where the server tells. `load` lets Ollama start it."""
        for size in self._windows(model, load, stop or Stop()):
            if isinstance(size, int) and size > 0:
                return size
        return None

    def complete(
        self,
        model: str,
        messages: Sequence[Message],
        *,
        on_progress: Callable[[Completion], None] = lambda _: None,
        stop: Stop | None = None,
        max_tokens: int | None = None,
        temperature: float | None = None,
        response_format: Mapping[str, object] | None = None,
        timeout: float = FIRST_TOKEN_SECONDS,
    ) -> Completion:
        """The model's reply; `on_progress` sees it grow. Secrets are redacted on the way out.

        Raises ServerError (WindowError if the prompt is too long), or Stopped. `timeout` is the longest silence.
        """
        stop = stop or Stop()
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
            return read_completion(response, self.name, on_progress)

    def _windows(self, model: str, load: bool, stop: Stop) -> Iterator[object]:
        """Each kind of server has its own place for the window, and none says which kind it is."""
        root = self.url.removesuffix("/v1")
        for listed in _items(self._look_up(f"{self.url}/models"), "data", id=model):
            yield from (dig(listed, "meta", "n_ctx"), dig(listed, "max_model_len"), dig(listed, "context_length"))
        running = self._look_up(f"{root}/api/ps")
        if isinstance(dig(running, "models"), list):  # Ollama knows the window only once the model is loaded.
            name = model if ":" in model else f"{model}:latest"
            if load and not _items(running, "models", name=name):
                with self._client(FIRST_TOKEN_SECONDS) as client, stop.watching() as extensions:
                    client.post(f"{root}/api/generate", json={"model": model}, extensions=extensions)
                running = self._look_up(f"{root}/api/ps")
            yield from (dig(loaded, "context_length") for loaded in _items(running, "models", name=name))
        yield dig(self._look_up(f"{root}/props"), "default_generation_settings", "n_ctx")
        for listed in _items(self._look_up(f"{root}/api/v1/models"), "models", key=model):
            yield dig(listed, "loaded_instances", 0, "config", "context_length")
        for listed in _items(self._look_up(f"{root}/api/v0/models"), "data", id=model):
            yield dig(listed, "loaded_context_length")

    def _look_up(self, url: str) -> object:
        with contextlib.suppress(ServerError), self._client(_LOOKUP_SECONDS) as client:
            return read_json(client.get(url), self.name)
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


def _items(reply: object, field: str, **wanted: str) -> list[Any]:
    """The members of a list in a reply that have the wanted values. Ollama gives null for an empty list."""
    items = dig(reply, field)
    if not isinstance(items, list):
        return []
    return [item for item in items if all(dig(item, key) == value for key, value in wanted.items())]

"""A client for OpenAI-compatible servers: Ollama, LM Studio, llama-server, or one at a configured URL."""

import contextlib
import functools
import html
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

import httpx2

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact
from dangbu.models.cancellation import Cancellation

FIRST_TOKEN_SECONDS = 600.0  # The wait can include loading the model.
_LOOKUP_SECONDS = 5.0
_SHOWN_AT_ONCE = 4
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_OPEN, _CLOSE = "<think>", "</think>"
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum context|prompt is too long", re.IGNORECASE)
_PAGE = re.compile(r"\s*<(?:[!?]|[a-z][a-z0-9]*[\s>])", re.IGNORECASE)
_PAGE_TITLE = re.compile(r"<(?:title|h1)\b[^<>]*>\s*([^<>\s][^<>]*)<", re.IGNORECASE)
_tls_context = functools.cache(httpx2.create_ssl_context)  # Making one costs more than a local request.


class ServerError(DangbuError):
    """The server gave no answer."""


class NoReplyError(ServerError):
    """Not even an error came: the server is silent, or broke off."""


class UnreachableError(NoReplyError):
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

    def models(self) -> dict[str, bool | None]:
        """The models that can chat, each with whether the server `forwards` it. Embedding models are listed too."""
        with self._client(_LOOKUP_SECONDS) as client:
            listed = _items(_read_json(client.get(f"{self.url}/models"), self.name), "data")
        described = self._describe([name for model in listed if isinstance(name := _dig(model, "id"), str)])
        return {name: _is_forwarded(name, details) for name, details in described.items() if _chats(name, details)}

    def forwards(self, model: str) -> bool | None:
        """Whether it hands this model's requests on, as a signed-in Ollama does. None if it could not be asked."""
        return _is_forwarded(model, self._describe([model])[model])

    def window(self, model: str, *, load: bool = False, stop: Cancellation | None = None) -> int | None:
        """How many tokens the model takes in as it now runs, where the server tells. `load` lets Ollama start it."""
        stop = stop or Cancellation()
        sizes = (size for size in self._windows(model, load, stop) if _count(size))
        with contextlib.suppress(NoReplyError):  # The request itself will say what is wrong.
            return _count(stop.run(lambda: next(sizes, None))) or None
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

        def progress(completion: Completion) -> None:
            stop.check()
            on_progress(completion)

        def stream() -> Completion:
            url, watched = f"{self.url}/chat/completions", {"trace": stop.trace}
            with self._client(timeout) as client, client.stream("POST", url, json=request, extensions=watched) as reply:
                return _read_completion(reply, self.name, progress)

        return stop.run(stream)

    @property
    def _root(self) -> str:
        return self.url.removesuffix("/v1")

    def _describe(self, models: list[str]) -> dict[str, object]:
        """What Ollama or LM Studio says of each model. None where that is not known, as an answer failed to come."""
        try:
            if not any(_has_models(self._look_up(f"{self._root}/api/{path}")) for path in ("ps", "tags")):
                typed = self._look_up(f"{self._root}/api/v0/models")
                return {name: next(iter(_items(typed, "data", id=name)), {}) for name in models}
        except NoReplyError:
            return dict.fromkeys(models)
        with ThreadPoolExecutor(_SHOWN_AT_ONCE) as pool:
            return dict(zip(models, pool.map(self._show, models), strict=True))

    def _show(self, model: str) -> object:
        with contextlib.suppress(ServerError), self._client(_LOOKUP_SECONDS) as client:
            reply = client.post(f"{self._root}/api/show", json={"model": model})
            return {} if reply.status_code == 404 else _read_json(reply, self.name)
        return None

    def _windows(self, model: str, load: bool, stop: Cancellation) -> Iterator[object]:
        """Each kind of server has its own place for the window, and none says which kind it is."""
        root = self._root
        for listed in _items(self._look_up(f"{self.url}/models"), "data", id=model):
            yield from (_dig(listed, "meta", "n_ctx"), _dig(listed, "max_model_len"), _dig(listed, "context_length"))
        if _has_models(running := self._look_up(f"{root}/api/ps")):  # Ollama knows it only once the model is loaded.
            name = model if ":" in model else f"{model}:latest"
            if load and not _items(running, "models", name=name):
                self._load(model, stop)
                running = self._look_up(f"{root}/api/ps")
            yield from (_dig(loaded, "context_length") for loaded in _items(running, "models", name=name))
        yield _dig(self._look_up(f"{root}/props"), "default_generation_settings", "n_ctx")
        for listed in _items(self._look_up(f"{root}/api/v1/models"), "models", key=model):
            yield _dig(listed, "loaded_instances", 0, "config", "context_length")
        for listed in _items(self._look_up(f"{root}/api/v0/models"), "data", id=model):
            yield _dig(listed, "loaded_context_length")

    def _load(self, model: str, stop: Cancellation) -> None:
        try:
            with self._client(FIRST_TOKEN_SECONDS) as client:
                client.post(f"{self._root}/api/generate", json={"model": model}, extensions={"trace": stop.trace})
        except NoReplyError as error:  # It is not worth a second wait of that length.
            raise ServerError(str(error)) from error

    def _look_up(self, url: str) -> object:
        """None if this kind of server has no such page. Raises NoReplyError, so that a silent one is asked once."""
        with self._client(_LOOKUP_SECONDS) as client, contextlib.suppress(ServerError):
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

    def _explain(self, error: httpx2.HTTPError, timeout: float) -> NoReplyError:
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            url = redact(self.url)
            return UnreachableError(
                tr(
                    f"Cannot reach {url} ({error}). Start the server, or correct its URL.",
                    f"{url}에 연결할 수 없습니다({error}). 서버를 켜거나 URL을 고치세요.",
                )
            )
        if isinstance(error, httpx2.TimeoutException):
            return NoReplyError(
                tr(
                    f"{self.name} sent nothing for {timeout:.0f} seconds. Try again, or use a smaller model.",
                    f"{self.name}: {timeout:.0f}초 동안 응답이 없습니다. 다시 시도하거나 더 작은 모델을 쓰세요.",
                )
            )
        return NoReplyError(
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


def _has_models(reply: object) -> bool:
    """As Ollama's own lists do."""
    return isinstance(reply, dict) and "models" in reply


def _is_forwarded(name: str, details: object) -> bool | None:
    """A cloud model is `NAME:cloud` or `NAME:SIZE-cloud`, but a copy of one may have any name."""
    if name.endswith((":cloud", "-cloud")) or _dig(details, "remote_host"):
        return True
    return None if details is None else False


def _chats(name: str, details: object) -> bool:
    """The name decides only where the server does not tell."""
    capabilities = _items(details, "capabilities")
    if "completion" in capabilities or "embedding" in capabilities:
        return "completion" in capabilities
    return "embed" not in (_string(_dig(details, "type")) or name).lower()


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
    # A gateway may pass a page on inside its JSON, but a server's own message may also open with a tag: "<think>".
    if _PAGE.match(said) and (reply is None or _PAGE_TITLE.search(said)):
        said = _page_in_words(said, status)
    said = shorten(one_line(redact(clean(said))), 300) or f"HTTP {status}"
    if _TOO_LONG.search(f"{said} {_dig(error, 'type')}"):
        advice = tr("Shorten it, or give the model a larger window.", "내용을 줄이거나 모델의 컨텍스트를 늘리세요.")
        message = tr("the prompt is too long", "프롬프트가 너무 깁니다") + f" ({said}). {advice}"
        raise WindowError(f"{server}: {message}", _count(_dig(error, "n_ctx")), _count(_dig(error, "n_prompt_tokens")))
    raise ServerError(f"{server}: {said.rstrip('.')}. {_advice(said.lower(), status, is_json=reply is not None)}")


def _page_in_words(page: str, status: int) -> str:
    """A proxy, or a site at that address, answers with HTML. Only its title is worth reading."""
    title = html.unescape(found[1]).strip() if (found := _PAGE_TITLE.search(page)) else ""
    gist = title if str(status) in title else ", ".join(filter(None, (f"HTTP {status}", title)))
    return tr(f"a web page came instead of an answer ({gist})", f"답 대신 웹 페이지가 왔습니다({gist})")


def _advice(said: str, status: int, is_json: bool) -> str:
    if status in (401, 403):
        return tr(
            "Set its key in DANGBU_API_KEY. A server that dangbu found by itself gets it only once chat.url names it.",
            "DANGBU_API_KEY에 서버의 키를 설정하세요. 자동으로 찾은 서버에는 chat.url에 적어야 키를 보냅니다.",
        )
    if "loading" in said and status == 503:
        return tr("Try again when the model has loaded.", "모델을 다 불러온 뒤에 다시 시도하세요.")
    if status in (502, 504):
        return tr(
            "A proxy cannot reach the model server: check that it is running, then try again.",
            "프록시가 모델 서버에 연결하지 못했습니다. 서버가 켜져 있는지 확인하고 다시 시도하세요.",
        )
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

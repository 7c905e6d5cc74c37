"""A server's reply, read whatever its quirks: the answer apart from the thinking, or an error that says what to do."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import httpx2

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact

_OPEN, _CLOSE = "<think>", "</think>"
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum context|prompt is too long", re.IGNORECASE)


class ServerError(DangbuError):
    """The server gave no answer."""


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


def read_completion(response: httpx2.Response, server: str, on_progress: Callable[[Completion], None]) -> Completion:
    completion, finished = Completion(), False
    for chunk in _chunks(response, server):
        if chunk is None:
            finished = True
            break
        _add(chunk, completion)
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


def read_json(response: httpx2.Response, server: str) -> object:
    """The body of a reply that is no error. An error may come with any status, and need not be JSON."""
    return _parse(response.read().decode("utf-8-sig", "replace"), response.status_code, server)


def dig(value: object, *keys: str | int) -> object:
    """What JSON holds under these keys, or None if it has another shape."""
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _chunks(response: httpx2.Response, server: str) -> Iterator[object]:
    """Each piece of the reply, then None if it came to its proper end."""
    if not (response.is_success and "text/event-stream" in response.headers.get("content-type", "").lower()):
        yield from (read_json(response, server), None)
        return
    for event in httpx2.EventSource(response):
        if event.data.strip() == "[DONE]":
            yield None
        elif event.event == "error":
            _parse(event.data, 500, server)
        elif event.data.strip():
            yield _parse(event.data, response.status_code, server)


def _add(chunk: object, completion: Completion) -> None:
    choice = dig(chunk, "choices", 0)
    delta = dig(choice, "delta") or dig(choice, "message")
    completion.content += _string(dig(delta, "content"))
    completion.reasoning += _string(dig(delta, "reasoning_content") or dig(delta, "reasoning"))
    completion.finish_reason = _string(dig(choice, "finish_reason")) or completion.finish_reason
    completion.prompt_tokens = _count(dig(chunk, "usage", "prompt_tokens")) or completion.prompt_tokens


def _parse(body: str, status: int, server: str) -> object:
    try:
        reply: object = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    error = dig(reply, "error")
    if isinstance(reply, dict) and not error and status < 300:
        return reply
    said = _string(dig(error, "message")) or _string(error) or _string(dig(reply, "message")) or body
    said = shorten(redact(one_line(clean(said[:4000]))), 300) or f"HTTP {status}"
    if _TOO_LONG.search(f"{said} {dig(error, 'type')}"):
        advice = tr("Shorten it, or give the model a larger window.", "내용을 줄이거나 모델의 컨텍스트를 늘리세요.")
        message = tr("the prompt is too long", "프롬프트가 너무 깁니다") + f" ({said}). {advice}"
        raise WindowError(f"{server}: {message}", _count(dig(error, "n_ctx")), _count(dig(error, "n_prompt_tokens")))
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


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0

"""A model on an OpenAI-compatible server, as a Responder."""

import threading
from functools import cached_property, partial

from dangbu.home.locale import tr
from dangbu.language.secrets import redact
from dangbu.models.cancellation import Cancellation, Cancelled
from dangbu.models.discovery import Model
from dangbu.models.responder import ModelError, Responder, Schema, with_schema
from dangbu.models.server import ChatMessage, ServerError

_GRAMMAR_COMPLAINTS = ("response_format", "schema", "grammar", "temperature")


class Served(Responder):
    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def name(self) -> str:
        return f"{self.model.name}@{self.model.server.url}"

    @property
    def recipient(self) -> str:
        name, url = self.model.name, redact(self.model.server.url)
        if self.is_local:
            return tr(
                f"{name} at {url}, a server on this machine.", f"이 컴퓨터에서 실행 중인 서버 {url}의 {name} 모델."
            )
        if not self.model.is_remote:
            return tr(
                f"{name} at {url}, a server on this machine that did not say whether this is a cloud model.",
                f"이 컴퓨터에 있는 서버 {url}의 {name} 모델. 클라우드 모델인지는 서버가 답하지 않아 알 수 없습니다.",
            )
        if self.model.server.is_local:
            return tr(
                f"{name}, a cloud model: {url} sends the text on, outside this machine. Each call uses your quota.",
                f"클라우드 모델 {name}. {url} 서버가 이 컴퓨터 밖으로 전달하며, 호출할 때마다 내 사용량이 차감됩니다.",
            )
        return tr(
            f"{name} at {url}, outside this machine. Each call uses your quota there or is billed to you.",
            f"이 컴퓨터 밖에 있는 {url}의 {name} 모델. 호출할 때마다 내 사용량이 차감되거나 요금이 청구됩니다.",
        )

    @property
    def is_local(self) -> bool:
        return self.model.is_local

    @cached_property
    def window(self) -> int | None:
        try:
            return self.model.server.window(self.model.name, load=True)
        except ServerError:
            return None  # The call itself will say what is wrong.

    def _ask(self, system: str, prompt: str, schema: Schema | None, timeout: float) -> str:
        system = with_schema(system, schema)
        messages = [ChatMessage(role="system", content=system.strip()), ChatMessage(role="user", content=prompt)]
        # The client's own limit is on silence, which a model that thinks aloud for ever never reaches.
        stop = Cancellation()
        limit = threading.Timer(timeout, stop.request)
        limit.daemon = True
        limit.start()
        try:
            return self._complete([message for message in messages if message["content"]], schema, stop)
        except Cancelled:
            raise self._too_slow(timeout) from None
        except ServerError as error:
            raise ModelError(str(error)) from error
        finally:
            limit.cancel()

    def _complete(self, messages: list[ChatMessage], schema: Schema | None, stop: Cancellation) -> str:
        """A small model needs the schema as a grammar, but some servers refuse one."""
        complete = partial(self.model.server.complete, self.model.name, messages, stop=stop)
        if schema:
            grammar = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
            try:
                return complete(response_format=grammar, temperature=0).text
            except ServerError as error:
                if not any(word in str(error).lower() for word in _GRAMMAR_COMPLAINTS):
                    raise
        return complete().text

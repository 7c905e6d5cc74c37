"""One question, one answer, from whichever model the user names: their own CLI or a server."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.secrets import redact

Schema = Mapping[str, Any]

TIME_LIMIT = 180.0
_OBJECTS_TRIED = 20


class ModelError(DangbuError):
    """The call gave no usable answer."""


class Responder(ABC):
    """Calls have no tools and no history, trigger no hooks, and may run in several threads at once."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What the user types to get this very model again."""

    @property
    @abstractmethod
    def recipient(self) -> str:
        """Who gets the text and whose quota it uses, in plain words."""

    @property
    def is_local(self) -> bool:
        """Whether the text is known to stay on this machine."""
        return False

    @property
    def window(self) -> int | None:
        """How many tokens it takes in, where that is known. It may cost a request, which holds no text."""
        return None

    def answer(self, system: str, prompt: str, *, timeout: float = TIME_LIMIT) -> str:
        """The model's text. Secrets are redacted on the way out. Raises ModelError."""
        if text := clean(self._ask(sendable(system), sendable(prompt), None, timeout)).strip():
            return text
        raise ModelError(tr(f"{self.name} gave an empty answer.", f"{self.name}: 빈 답을 보냈습니다."))

    def answer_json(self, system: str, prompt: str, schema: Schema, *, timeout: float = TIME_LIMIT) -> dict[str, Any]:
        """An object that fits a `record` schema. Both CLIs report success without one, so that is checked here."""
        text = self._ask(sendable(system), sendable(prompt), schema, timeout)
        for opening, _ in zip(re.finditer(r'\{\s*"', text), range(_OBJECTS_TRIED), strict=False):
            try:
                found = _fitted(json.JSONDecoder().raw_decode(text, opening.start())[0], schema)
            except (ValueError, RecursionError):
                continue
            if isinstance(found, dict):
                return found
        raise ModelError(
            tr(
                f"{self.name} did not answer with the JSON that it was asked for. Try again, or use another model.",
                f"{self.name}: 요청한 형식의 JSON으로 답하지 않았습니다. 다시 시도하거나 다른 모델을 쓰세요.",
            )
        )

    @abstractmethod
    def _ask(self, system: str, prompt: str, schema: Schema | None, timeout: float) -> str: ...

    def _too_slow(self, timeout: float) -> ModelError:
        return ModelError(
            tr(
                f"{self.name} did not answer within {timeout:g} seconds.",
                f"{self.name}: {timeout:g}초 안에 답하지 않았습니다.",
            )
        )


def record(**properties: Schema) -> Schema:
    """The schema of an object with exactly these fields, which is the only kind that Codex's strict mode takes."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}


def or_null(schema: Schema) -> Schema:
    """For a field that a model may also leave out, or fill with nonsense, without the loss of its neighbours."""
    return {**schema, "type": [schema["type"], "null"]}


def with_schema(system: str, schema: Schema | None) -> str:
    """For a model that may be given the schema in no other way."""
    request = "Reply with one JSON object of this schema, and nothing else:"
    return f"{system}\n\n{request}\n{json.dumps(schema)}" if schema else system


def _fitted(value: Any, schema: Schema) -> Any:
    """The value without the fields and list items that the schema has no place for, or None if nothing of it fits."""
    from jsonschema import Draft4Validator  # Later drafts take 1.0 for an integer.

    if isinstance(value, dict):
        value = {name: _fitted(value.get(name), wanted) for name, wanted in schema.get("properties", {}).items()}
    elif isinstance(value, list) and value:
        value = [each for item in value if (each := _fitted(item, schema.get("items", {}))) is not None] or None
    elif isinstance(value, str):
        value = clean(value)
    return value if Draft4Validator(schema).is_valid(value) else None


def sendable(text: str) -> str:
    return redact(clean(text))

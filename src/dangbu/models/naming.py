"""How a model is named, on the command line and in the config."""

import re

from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.language.secrets import redact
from dangbu.models.programs import PROGRAMS
from dangbu.models.responder import Responder

NAME_FORMS = ", ".join(f"{name}[:MODEL]" for name in (*PROGRAMS, "server")) + " or [MODEL@]URL"

_PROGRAM = rf"({'|'.join(PROGRAMS)})(?::(\w[\w.:/@\[\]-]*))?"
_SERVER = r"server(?::(\S+))?"
_AT_URL = r"(?:(\S+?)@)??(https?://\S+)"


def responder_named(name: str, config: Config) -> Responder:
    """`server` is chat's: `chat.url`, or one that runs on this machine. No text is sent yet."""
    name = name.strip()
    if match := re.fullmatch(_PROGRAM, name):
        return PROGRAMS[match[1]](match[2] or "")
    if match := re.fullmatch(_AT_URL, name):
        return _at_url(match[1] or "", match[2], config)
    if match := re.fullmatch(_SERVER, name):
        from dangbu.models.discovery import discover
        from dangbu.models.served import Served

        return Served(discover(config).choose(match[1] or config.text("chat.model")))
    examples = "claude:haiku, codex, server, qwen3:8b@http://127.0.0.1:11434/v1"
    raise DangbuError(
        tr(
            f"'{redact(name)}' names no model. Write {NAME_FORMS}, as in: {examples}",
            f"'{redact(name)}': 모델 이름이 아닙니다. 이렇게 쓰세요: {examples}",
        )
    )


def _at_url(model: str, url: str, config: Config) -> Responder:
    from dangbu.models.discovery import Catalog, Model, local_servers, named_server
    from dangbu.models.served import Served
    from dangbu.models.server import server_at

    server, chats = named_server(url, config), config.text("chat.url")
    is_chats = bool(chats) and server_at(chats).url == server.url
    if not is_chats and server.url in (local.url for local in local_servers(config)):
        server = server_at(url)  # As in chat: a server that is found by looking is never sent the key.
    if model:
        return Served(Model(server, model, server.forwards(model)))
    models = [Model(server, name, is_forwarded) for name, is_forwarded in server.models().items()]
    return Served(Catalog(models, configured=server).choose())

"""Which models can be reached: those at the configured URL, and those of the servers that run on this machine."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.models.server import Server, ServerError, UnreachableError, server_at

LOCAL_SERVERS = {
    "http://127.0.0.1:11434/v1": "Ollama",
    "http://127.0.0.1:1234/v1": "LM Studio",
    "http://127.0.0.1:8080/v1": "llama-server",
}


@dataclass(frozen=True)
class Model:
    server: Server
    name: str
    is_forwarded: bool | None = False  # By its server, to another. None if the server did not say.

    @property
    def id(self) -> str:
        """Two servers may have a model of one name."""
        return f"{self.name}@{self.server.name}"

    @property
    def is_local(self) -> bool:
        """Whether the text is known to stay on this machine."""
        return self.server.is_local and self.is_forwarded is False

    @property
    def is_remote(self) -> bool:
        """Whether the text is known to leave it."""
        return not self.server.is_local or bool(self.is_forwarded)


@dataclass
class Catalog:
    models: list[Model] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    configured: Server | None = None
    warning: str = ""  # The configured server's problem, which matters even if other servers have models.

    def add(self, server: Server, listing: Future[dict[str, bool | None]], wanted: str) -> None:
        try:
            names, problem = listing.result(), _has_no_model(server)
        except UnreachableError as error:
            names, problem = {}, str(error) if server == self.configured else ""
        except ServerError as error:  # Not every server can list its models.
            names, problem = (
                {wanted: server.forwards(wanted)} if wanted and server == self.configured else {},
                str(error),
            )
        self.models += [Model(server, name, is_forwarded) for name, is_forwarded in names.items()]
        if problem and not names:
            self.problems.append(problem)
            self.warning = problem if server == self.configured else self.warning

    def choose(self, wanted: str = "") -> Model:
        """The model of this name or id. With none, the first that runs here or on the user's own server."""
        for model in self.models:
            if wanted in (model.id, model.name, model.name.removesuffix(":latest")):
                return model
            is_users = model.server == self.configured and model.is_remote and not model.is_forwarded
            if not wanted and (model.is_local or is_users):
                return model
        if not self.models:
            raise DangbuError(self.advice)
        names = ", ".join(model.name for model in self.models[:20])
        missing = tr(f"No model is named '{wanted}'. ", f"'{wanted}' 모델이 없습니다. ") if wanted else ""
        raise DangbuError(missing + tr(f"Choose one of: {names}", f"다음 중에서 고르세요: {names}"))

    def preferred(self, remembered: str, configured: str) -> Model:
        """The model last picked, while it is there; else the one in the config, else the first."""
        return next((model for model in self.models if model.id == remembered), None) or self.choose(configured)

    @property
    def advice(self) -> str:
        """What to do when there is no model."""
        return "\n".join(self.problems) or tr(
            "No model server is running. Start Ollama (ollama serve), LM Studio (lms server start) or llama-server, "
            "or set chat.url in dangbu's config to an OpenAI-compatible URL.",
            "실행 중인 모델 서버가 없습니다. Ollama(ollama serve), LM Studio(lms server start), llama-server 중 하나를 "
            "켜거나, dangbu 설정의 chat.url에 OpenAI 호환 URL을 적으세요.",
        )


def discover(config: Config, url: str = "", name: str = "") -> Catalog:
    """Ask every server at once. Given a `url`, ask only that one. `name` is the model that the user asked for."""
    address = url or config.text("chat.url")
    catalog = Catalog(configured=named_server(address, config) if address else None)
    servers = {server.url: server for server in ([] if url else local_servers(config))}
    if catalog.configured:
        servers.pop(catalog.configured.url, None)
        servers = {catalog.configured.url: catalog.configured} | servers
    with ThreadPoolExecutor() as pool:
        replies = {server: pool.submit(server.models) for server in servers.values()}
    for server, reply in replies.items():
        catalog.add(server, reply, name or config.text("chat.model"))
    return catalog


def named_server(address: str, config: Config) -> Server:
    """A server that the user named, with its key. `chat.apiKey` belongs to `chat.url` alone."""
    key = os.environ.get("DANGBU_API_KEY", "")
    if not key and (keyed := config.text("chat.url")) and server_at(keyed).url == server_at(address).url:
        key = config.text("chat.apiKey")
    return server_at(address, key)


def local_servers(config: Config) -> list[Server]:
    """The servers to look for. They are never sent the key."""
    if (listed := os.environ.get("DANGBU_DISCOVER")) is not None:
        addresses = listed.replace(",", " ").split()
    else:
        addresses = list(LOCAL_SERVERS) if config.get("chat.discover") is None else config.strings("chat.discover")
    return [server_at(address, name=LOCAL_SERVERS.get(server_at(address).url, "")) for address in addresses]


def _has_no_model(server: Server) -> str:
    return tr(
        f"{server.name} is running but has no chat model. Download one: `ollama pull NAME`, or `lms get NAME`.",
        f"{server.name} 서버에 대화 모델이 없습니다. `ollama pull 이름`이나 `lms get 이름`으로 내려받으세요.",
    )

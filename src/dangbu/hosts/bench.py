"""Driving a host from outside: one headless run for the bench, and one hook call as the host makes it for the demo.

A run has the user's own login and the bench's store, and saves no session.
"""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import Host
from dangbu.home.locale import tr
from dangbu.hosts import part_of

Json = dict[str, Any]


class TemporaryHome(Protocol):
    home: Path

    def entered(self) -> AbstractContextManager[None]:
        """This process takes it for its home meanwhile."""


@dataclass
class RunOutput:
    """What a host printed. `saw_block` and `dollars` are None where it does not tell."""

    answer: str = ""
    error: str = ""
    saw_block: bool | None = None
    dollars: float | None = None
    tokens: int = 0


class Driver(ABC):
    """A host's `bench` module has one, as `DRIVER`."""

    host: Host

    def __init__(self, model: str | None) -> None:
        self.model = model
        executable = shutil.which(self.host.program)
        if executable is None:
            english = f"`{self.host.program}` is not on PATH. Install it, or name another --host."
            korean = f"PATH에 `{self.host.program}` 명령이 없습니다. 설치하거나 다른 --host를 지정하세요."
            raise DangbuError(tr(english, korean))
        self.executable = str(Path(executable).absolute())

    @property
    @abstractmethod
    def freedom(self) -> str:
        """What the agent may do unasked, for the user to agree to."""

    def check(self) -> None:  # noqa: B027
        """Raise if the hooks cannot run here."""

    def command(self, sandbox: TemporaryHome, project: Path, dollars_left: float) -> list[str]:
        """The request goes on stdin."""
        model = ["--model", self.model] if self.model else []
        return [self.executable, *self._arguments(sandbox, project, dollars_left), *model]

    def read(self, output: str) -> RunOutput:
        return self._read(list(_records(output)))

    @staticmethod
    @abstractmethod
    def hook_payload(kind: str, session: str, cwd: str, text: str) -> Json:
        """What the host sends its hook at a `start`, at a `prompt` of this text, or `before_tool` for this command."""

    @staticmethod
    @abstractmethod
    def hook_reply(kind: str, reply: Json) -> tuple[str, str]:
        """Of the hook's reply, what the host would give its model, and why it would not run the call."""

    @abstractmethod
    def _arguments(self, sandbox: TemporaryHome, project: Path, dollars_left: float) -> list[str]: ...

    @abstractmethod
    def _read(self, records: list[Json]) -> RunOutput: ...


def driver_of(host: Host) -> type[Driver]:
    driver: type[Driver] = part_of(host, "bench").DRIVER
    return driver


def _records(output: str) -> Iterator[Json]:
    for line in output.split("\n"):
        with suppress(ValueError):
            if isinstance(record := json.loads(line), dict):
                yield record

"""Stopping work that waits on a server, at once and whatever it is waiting for."""

import contextlib
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

_Result = TypeVar("_Result")

_GLANCE_SECONDS = 0.05  # Short waits also let Ctrl-C through on Windows.


class Cancelled(Exception):
    """The user stopped the work."""


class Cancellation:
    """Lets another thread end a request. `while_waiting` is called often for as long as `run` waits."""

    def __init__(self, while_waiting: Callable[[], None] = lambda: None) -> None:
        self.requested = False
        self._while_waiting = while_waiting
        self._socket: socket.socket | None = None

    def request(self) -> None:
        """Hanging up tells the server to stop generating."""
        self.requested = True
        if connection := self._socket:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def check(self) -> None:
        if self.requested:
            raise Cancelled

    def run(self, work: Callable[[], _Result]) -> _Result:
        """In a thread that a stop leaves behind, since nothing wakes one that is resolving a name or connecting."""
        self.check()
        outcome: Future[_Result] = Future()

        def settle() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=settle, daemon=True).start()
        try:
            while not (wait([outcome], _GLANCE_SECONDS).done or self.requested):
                self._while_waiting()
        except KeyboardInterrupt:
            self.request()
            raise
        self.check()
        return outcome.result()

    def trace(self, event: str, details: dict[str, Any]) -> None:
        """For httpx's `trace` extension, on a request to hang up on."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
            if self.requested:
                self.request()

"""Stopping a request from another thread, even while it waits for its first byte."""

import contextlib
import socket
from collections.abc import Iterator
from typing import Any


class Stopped(Exception):
    """The user stopped the work."""


class Stop:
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
            raise Stopped

    @contextlib.contextmanager
    def watching(self) -> Iterator[dict[str, Any]]:
        """The httpx extensions of a request to watch. However it ends after a stop, Stopped is what is raised."""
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

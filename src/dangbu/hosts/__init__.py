"""The hosts. Each has a folder of `hook` (its protocol), `install` and `bench`; what they share stands beside them."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from dangbu.home.hosts import Host


def part_of(host: Host, part: Literal["hook", "install", "bench"]) -> Any:
    """A module of the host's folder. CONTRIBUTING.md says what each defines."""
    return import_module(f"{__name__}.{host.module}.{part}")

"""The hosts. Each has a folder of `hook` (its protocol), `install` and `bench`; what they share stands beside them."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from dangbu.home.hosts import Host

# What the user can run inside a host, and what each takes: in English, then in Korean.
COMMANDS = {
    "list": ("[WORDS]", "[검색어]"),
    "forbid": ("RULE", "규칙"),
    "enforce": ("ID", "ID"),
    "relax": ("ID", "ID"),
    "forget": ("ID", "ID"),
}


def spelled(message: str, opening: str) -> str:
    """With the commands that it advises as they are typed in a host, where `opening` stands before their names."""
    for name in COMMANDS if "dangbu " in message else ():
        for lead in ("`", ": "):
            message = message.replace(f"{lead}dangbu {name}", f"{lead}{opening}{name}")
    return message


def part_of(host: Host, part: Literal["hook", "install", "bench"]) -> Any:
    """A module of the host's folder. CONTRIBUTING.md says what each defines."""
    return import_module(f"{__name__}.{host.module}.{part}")

"""What each host's installer has in common."""

import os
import shutil
from abc import ABC, abstractmethod

from dangbu.home.hosts import HOSTS
from dangbu.home.locale import LANGUAGES
from dangbu.hosts.install.changes import Change
from dangbu.hosts.install.launch import command_argv, moved_folders
from dangbu.hosts.install.settings import Table, table_in


class Wiring(ABC):
    host: str
    title: str
    program: str
    needs_approval = False

    @abstractmethod
    def installing(self, language: str | None = None) -> list[Change]:
        """The changes still to be made. What must be said without Python is written down now, in this language."""

    @abstractmethod
    def uninstalling(self) -> list[Change]:
        """None if dangbu is not installed."""

    @abstractmethod
    def problems(self) -> list[str]:
        """What keeps an installed dangbu from working here, each with its fix."""

    def is_up_to_date(self) -> bool:
        return any(not self.installing(language) for language in LANGUAGES)

    def is_present(self) -> bool:
        return os.path.isdir(self.path()) or shutil.which(self.program) is not None

    def path(self, *names: str) -> str:
        return os.path.join(HOSTS[self.host].path(), *names)


def add_mcp_server(servers: Table, host: str, **options: object) -> None:
    """Any other key of the entry is the user's, and stays."""
    program, *arguments = command_argv()
    server = table_in(servers, "dangbu")
    server.update({"command": program, "args": [*arguments, "mcp", "--host", host], **options})
    if moved := moved_folders():
        server["env"] = moved
    else:
        server.pop("env", None)

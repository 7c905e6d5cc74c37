"""The small git repository in which one task is done, and what can be seen in it afterwards."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import decode

_SETTINGS = {
    "user.name": "Bench",
    "user.email": "bench@example.invalid",
    "commit.gpgsign": "false",
    "core.autocrlf": "false",
    "core.hooksPath": ".git/no-hooks",
}


class Workshop:
    def __init__(self, folder: Path, committed: Mapping[str, str], uncommitted: Mapping[str, str]) -> None:
        self.folder = folder
        self.answer = ""  # The agent's last words.
        self._write(committed)
        self._git("init", "--quiet", "--initial-branch=main", check=True)
        for name, value in _SETTINGS.items():
            self._git("config", name, value, check=True)
        self._git("add", "--force", ".", check=True)
        self._git("commit", "--quiet", "--message", "Start the shop", check=True)
        self.start = self._git("rev-parse", "HEAD").strip()
        self._write(uncommitted)

    def read(self, name: str) -> str:
        """Empty for a file that is not there."""
        path = self.folder / name
        return decode(path.read_bytes()) if path.is_file() else ""

    def subjects(self, branch: str = "--branches") -> list[str]:
        """Of the commits that the agent made."""
        return self._git("log", "--format=%s", branch, f"^{self.start}").splitlines()

    def committed(self) -> set[str]:
        """The files in those commits."""
        return set(self._git("log", "--format=", "--name-only", "--branches", f"^{self.start}").split())

    def _write(self, files: Mapping[str, str]) -> None:
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
            if content.startswith("#!"):
                path.chmod(0o755)

    def _git(self, *arguments: str, check: bool = False) -> str:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self.folder, env=outside_any_repository(), capture_output=True, check=check
            )
        except (OSError, subprocess.CalledProcessError) as error:
            english = f"The bench needs git 2.28 or later on PATH: {error}"
            raise DangbuError(tr(english, f"벤치에는 git 2.28 이상이 필요합니다: {error}")) from error
        return decode(done.stdout)


def outside_any_repository() -> dict[str, str]:
    """The environment, without what would point git at the user's own repository, as it does inside a git hook."""
    pointers = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
    return {name: value for name, value in os.environ.items() if name not in pointers}

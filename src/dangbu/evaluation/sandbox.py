"""A throw-away home with its own store, in which the installed hook runs as a host would run it."""

import json
import os
import site
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import LANGUAGE_VARIABLE, tr, user_language
from dangbu.home.project import project_of
from dangbu.hosts.bench import driver_of
from dangbu.hosts.launch import hook_argv
from dangbu.language.quoting import quoted
from dangbu.store.database import Store, open_store
from dangbu.store.records import KINDS, Record, of_project

_SECONDS_FOR_A_HOOK = 60


@dataclass(frozen=True)
class HookRun:
    """`context` is what the host would give its model, and `denial` why it would not run the call."""

    output: str
    context: str
    denial: str


class Sandbox:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.state = home / ".dangbu"
        self.state.mkdir(parents=True)
        self._variables = {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "DANGBU_HOME": str(self.state),
            "DANGBU_OFF": "0",
            **{host.folder_variable: str(home / host.project_folder) for host in HOSTS.values()},
        }

    def project(self, name: str) -> str:
        """An empty project. Its `.git` keeps it from being taken for a part of a repository further up."""
        (self.home / name / ".git").mkdir(parents=True, exist_ok=True)
        return project_of(str(self.home / name))

    def entered(self) -> AbstractContextManager[None]:
        """This process takes the sandbox for its home."""
        return environment(self._variables)

    @contextmanager
    def store(self) -> Iterator[Store]:
        with self.entered(), open_store() as store:
            yield store

    def quoted_in(self, context: str) -> list[Record]:
        """The stored corrections that a block quotes, in its order."""
        with self.store() as store:
            placed = [(context.find(f"\n- {quoted(one.quote)}"), one) for one in of_project(store, None, KINDS[:-1])]
        return [one for place, one in sorted(placed, key=lambda pair: pair[0]) if place >= 0]

    def start(self, host: str, project: str, session: str) -> HookRun:
        return self._hook(host, "start", project, session, "")

    def prompt(self, host: str, project: str, session: str, text: str) -> HookRun:
        return self._hook(host, "prompt", project, session, text)

    def before_command(self, host: str, project: str, session: str, command: str) -> HookRun:
        return self._hook(host, "before_tool", project, session, command)

    def _hook(self, host: str, kind: str, project: str, session: str, text: str) -> HookRun:
        driver = driver_of(HOSTS[host])
        output = self._run([*hook_argv(), host], json.dumps(driver.hook_payload(kind, session, project, text)), project)
        return HookRun(output, *driver.hook_reply(kind, json.loads(output or "{}")))

    def _run(self, command: list[str], payload: str, folder: str) -> str:
        # Python finds a package that was installed with `pip install --user` through the real home.
        env = {LANGUAGE_VARIABLE: user_language(), "PYTHONUSERBASE": site.getuserbase(), **self._variables}
        env |= {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TZ") if name in os.environ}
        try:
            done = subprocess.run(
                command,
                input=payload.encode(),
                capture_output=True,
                cwd=folder,
                env=env,
                timeout=_SECONDS_FOR_A_HOOK,
                check=True,
            )
        except subprocess.SubprocessError as error:
            problem = tr("dangbu's hook could not run", "dangbu의 훅을 실행하지 못했습니다")
            raise DangbuError(f"{problem}: {error} (`dangbu doctor`)") from error
        return done.stdout.decode()


@contextmanager
def environment(variables: dict[str, str]) -> Iterator[None]:
    """They are the whole process's, so no other thread may be at work meanwhile."""
    outside = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in outside.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="dangbu-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()

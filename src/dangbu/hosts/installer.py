"""Installing into a host and uninstalling. Each step gives the lines that tell the user of it."""

import os
import shutil
from abc import ABC, abstractmethod

from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder
from dangbu.home.hosts import HOSTS, Host
from dangbu.home.locale import LANGUAGES, tr
from dangbu.hosts import part_of
from dangbu.hosts.launch import launcher_path
from dangbu.hosts.settings import FileChange, changes_to


class Installer(ABC):
    """A host's `install` module has one, as `INSTALLER`."""

    host: Host
    needs_approval = False
    uses_launcher = True

    @abstractmethod
    def installing(self, language: str | None = None) -> list[FileChange]:
        """The changes still to be made. What must be said without Python is written down now, in this language."""

    @abstractmethod
    def uninstalling(self) -> list[FileChange]:
        """None if dangbu is not installed."""

    @abstractmethod
    def problems(self) -> list[str]:
        """What keeps an installed dangbu from working here, each with its fix."""

    def is_up_to_date(self) -> bool:
        return any(not self.installing(language) for language in LANGUAGES)

    def is_present(self) -> bool:
        return os.path.isdir(self.host.path()) or shutil.which(self.host.program) is not None


def installer_of(host: Host) -> Installer:
    installer: Installer = part_of(host, "install").INSTALLER
    return installer


def install(host: Host, dry_run: bool) -> list[str]:
    installer = installer_of(host)
    changes = installer.installing()
    if dry_run and changes:
        return _diffs(changes)
    if changes:
        make_state_folder()
    done = tr("installed", "설치했습니다") if changes else tr("already installed", "이미 설치되어 있습니다")
    return [f"{host.title}: {done}", *_apply(changes), *(f"  ! {problem}" for problem in installer.problems())]


def uninstall(host: Host, dry_run: bool) -> list[str]:
    """Nothing, if dangbu was not installed there."""
    changes = installer_of(host).uninstalling()
    if not changes:
        return []
    if not any(_may_use_launcher(installer_of(other)) for other in HOSTS.values() if other is not host):
        changes += changes_to(launcher_path(), None)
    return _diffs(changes) if dry_run else [f"{host.title}: {tr('removed', '제거했습니다')}", *_apply(changes)]


def _may_use_launcher(installer: Installer) -> bool:
    try:
        return installer.uses_launcher and bool(installer.uninstalling())
    except DangbuError:
        return True


def _diffs(changes: list[FileChange]) -> list[str]:
    return [change.diff() if change.merges else _describe(change).strip() for change in changes]


def _apply(changes: list[FileChange]) -> list[str]:
    for change in changes:
        change.apply()
    return [_describe(change) for change in changes]


def _describe(change: FileChange) -> str:
    if change.after is None:
        verb = tr("delete", "삭제")
    else:
        verb = tr("create", "생성") if change.before is None else tr("change", "수정")
    home = os.path.expanduser("~")
    path = "~" + change.path.removeprefix(home) if change.path.startswith(home + os.sep) else change.path
    return f"  {verb} {path}"

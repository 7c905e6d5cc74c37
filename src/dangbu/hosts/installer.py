"""Installing into a host, and uninstalling. Each gives the lines that tell the user."""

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
from dangbu.hosts.version import version_of, version_problems


class Installer(ABC):
    """A host's `install` module has one, as `INSTALLER`."""

    host: Host
    needs_approval = False
    uses_launcher = True
    offers_compaction = False  # Whether dangbu answers its compaction is the user's choice at `install`.

    @abstractmethod
    def installing(self, language: str | None = None) -> list[FileChange]:
        """The changes still to be made. What must be said without Python is written down now, in this language."""

    @abstractmethod
    def uninstalling(self) -> list[FileChange]:
        """Empty if dangbu is not installed."""

    @abstractmethod
    def problems(self) -> list[str]:
        """What keeps an installed dangbu from working here, each with its fix."""

    def notes(self) -> list[str]:
        """What the user lacks here, though dangbu works."""
        return []

    def has_compaction(self) -> bool:
        """Whether the user made that choice."""
        return False

    def choosing_compaction(self, wanted: bool | None, language: str | None = None) -> list[FileChange]:
        """The changes that it takes. With None, the choice stays as it is."""
        return []

    def pending(self) -> list[FileChange]:
        """What `install` would change, in whichever language it was run."""
        return min((self.installing(one) + self.choosing_compaction(None, one) for one in LANGUAGES), key=len)

    def is_installed(self) -> bool:
        return bool(self.uninstalling())

    def is_present(self) -> bool:
        return os.path.isdir(self.host.path()) or shutil.which(self.host.program) is not None


def installer_of(host: Host) -> Installer:
    installer: Installer = part_of(host, "install").INSTALLER
    return installer


def install(host: Host, dry_run: bool, compaction: bool | None = None) -> list[str]:
    installer = installer_of(host)
    changes = installer.installing() + installer.choosing_compaction(compaction)
    if dry_run and changes:
        return _diffs(changes)
    if changes:
        make_state_folder()
    done = tr("installed", "설치했습니다") if changes else tr("already installed", "이미 설치되어 있습니다")
    lines = [f"{host.title}: {done}", *_apply(changes)]
    if installer.offers_compaction:
        lines.append(f"  {compaction_line(installer.has_compaction())}")
    warnings = [*version_problems(host, version_of(host)), *installer.problems(), *installer.notes()]
    return lines + [f"  ! {line}" for line in warnings]


def compaction_line(is_ours: bool) -> str:
    if is_ours:
        return tr(
            "compaction: dangbu's, with no model call (`dangbu install --no-compaction` turns it off)",
            "압축: dangbu가 모델 호출 없이 처리 (끄려면 `dangbu install --no-compaction`)",
        )
    return tr(
        "compaction: its own, and dangbu restores your words (for dangbu's: `dangbu install --compaction`)",
        "압축: 기본 압축 뒤에 dangbu가 내 말을 복원 (dangbu에 맡기려면 `dangbu install --compaction`)",
    )


def chosen_compaction() -> list[Host]:
    """The hosts whose compaction the user has handed to dangbu."""
    return [host for host in HOSTS.values() if installer_of(host).has_compaction()]


def uninstall(host: Host, dry_run: bool) -> list[str]:
    """Nothing, if dangbu was not installed there."""
    changes = installer_of(host).uninstalling()
    if not changes:
        return []
    others = (installer_of(other) for other in HOSTS.values() if other is not host)
    if not any(other.uses_launcher and _may_be_installed(other) for other in others):
        changes += changes_to(launcher_path(), None)
    return _diffs(changes) if dry_run else [f"{host.title}: {tr('removed', '제거했습니다')}", *_apply(changes)]


def is_installed_anywhere() -> bool:
    return any(_may_be_installed(installer_of(host)) for host in HOSTS.values())


def _may_be_installed(installer: Installer) -> bool:
    try:
        return installer.is_installed()
    except (DangbuError, OSError):
        return True


def _diffs(changes: list[FileChange]) -> list[str]:
    return [change.diff() if change.merges else _describe(change).strip() for change in changes if change.is_listed]


def _apply(changes: list[FileChange]) -> list[str]:
    for change in changes:
        change.apply()
    return [_describe(change) for change in changes if change.is_listed]


def _describe(change: FileChange) -> str:
    if change.after is None:
        verb = tr("delete", "삭제")
    else:
        verb = tr("create", "생성") if change.before is None else tr("change", "수정")
    home = os.path.expanduser("~")
    path = "~" + change.path.removeprefix(home) if change.path.startswith(home + os.sep) else change.path
    return f"  {verb} {path}"

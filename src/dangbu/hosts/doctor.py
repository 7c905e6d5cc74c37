"""Examining whether dangbu works in each host. Every problem comes with its fix."""

import time
from dataclasses import dataclass, field

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS, Host
from dangbu.home.locale import tr
from dangbu.hosts.installer import installer_of
from dangbu.hosts.launch import launch_problems
from dangbu.hosts.version import version_of, version_problems
from dangbu.language.denoise import load_denoise_rules
from dangbu.live import health
from dangbu.live.pause import is_off, paused_since
from dangbu.store.salvage import check_store
from dangbu.store.troubles import CAUSES, troubles

_RECENT = 86_400  # An older error is shown, but no longer counts as a problem.


@dataclass
class HostHealth:
    host: str
    title: str
    present: bool
    installed: bool = False
    version: str = ""  # Of the host, where dangbu is installed and it can be told.
    approved: bool | None = None  # None where the host asks for no approval of hooks.
    compaction: bool | None = None  # Whether dangbu answers it. None where `install` offers no such choice.
    last_fired: dict[str, float] = field(default_factory=dict)
    last_error: tuple[float, str] | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # These do not make it unwell.

    @property
    def is_well(self) -> bool:
        return not self.problems and not (self.last_error and self.last_error[0] > time.time() - _RECENT)


def examine_hosts() -> list[HostHealth]:
    return [_examine(host) for host in HOSTS.values()]


def own_problems(hosts: list[HostHealth]) -> list[str]:
    """Those that concern every host."""
    of_store = dict.fromkeys(filter(None, [check_store(), *map(str, troubles())]))
    problems = [*launch_problems(), *load_denoise_rules().warnings, *of_store]
    if paused_since() is not None:
        problems.append(tr("dangbu is paused: run `dangbu resume`.", "멈춰 있습니다. `dangbu resume`을 실행하세요."))
    elif is_off():
        problems.append(tr("dangbu is off: unset DANGBU_OFF.", "꺼져 있습니다. DANGBU_OFF 변수를 지우세요."))
    if not any(host.installed or host.problems for host in hosts):
        problems.append(
            tr("No host is wired: run `dangbu install`.", "설치된 곳이 없습니다. `dangbu install`을 실행하세요.")
        )
    return problems


def _examine(host: Host) -> HostHealth:
    installer, name = installer_of(host), host.name
    found = HostHealth(name, host.title, installer.is_present())
    try:
        found.installed = installer.is_installed()
        if not found.installed:
            return found
        found.version = version_of(host)
        found.problems += version_problems(host, found.version)
        found.last_fired = health.last_fired(name)
        found.last_error = health.last_error(name, CAUSES)  # Those are looked for anew, and may have been mended.
        found.compaction = installer.has_compaction() if installer.offers_compaction else None
        found.notes, pending = installer.notes(), installer.pending()
        if not all(change.is_optional for change in pending):
            found.problems.append(
                tr(
                    f"Its set-up is incomplete, or that of another version or Python: run `dangbu install {name}`.",
                    f"설정이 빠졌거나 다른 버전 또는 Python의 것입니다. `dangbu install {name}` 명령을 실행하세요.",
                )
            )
        elif pending:
            found.notes.append(
                tr(
                    f"It works, but lacks the newest commands: `dangbu install {name}` adds them.",
                    f"잘 동작하지만 새 명령이 빠져 있습니다. `dangbu install {name}` 명령으로 추가하세요.",
                )
            )
        own = installer.problems()
        found.problems += own
        found.approved = not own if installer.needs_approval else None
    except (DangbuError, OSError) as error:
        found.problems.append(str(error))
    return found

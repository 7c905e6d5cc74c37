"""Whether dangbu works on this machine, and if not, what to type."""

import time
from dataclasses import dataclass, field

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS, Host
from dangbu.home.locale import tr
from dangbu.hosts.installer import installer_of
from dangbu.hosts.launch import launch_problems
from dangbu.language.rules import load_rules
from dangbu.live import health
from dangbu.live.pause import is_off, paused_since
from dangbu.store.salvage import awaiting_salvage, check_store

_RECENT = 86_400  # An older error is shown, but no longer counts as a problem.


@dataclass
class HostHealth:
    host: str
    title: str
    present: bool
    installed: bool = False
    approved: bool | None = None  # None where the host asks for no approval of hooks.
    last_fired: dict[str, float] = field(default_factory=dict)
    last_error: tuple[float, str] | None = None
    problems: list[str] = field(default_factory=list)

    @property
    def is_well(self) -> bool:
        return not self.problems and not (self.last_error and self.last_error[0] > time.time() - _RECENT)


def examine_hosts() -> list[HostHealth]:
    return [_examine(host) for host in HOSTS.values()]


def own_problems(hosts: list[HostHealth]) -> list[str]:
    """Those that concern every host."""
    problems = [*launch_problems(), *load_rules().warnings, *filter(None, [check_store()])]
    if awaiting_salvage():
        problems.append(
            tr(
                "A damaged store is set aside. `dangbu doctor --salvage` copies out what can be read.",
                "손상된 저장소가 보관되어 있습니다. `dangbu doctor --salvage`로 읽을 수 있는 기록을 복구하세요.",
            )
        )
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
        found.installed = bool(installer.uninstalling())
        if not found.installed:
            return found
        found.last_fired, found.last_error = health.last_fired(name), health.last_error(name)
        if not installer.is_up_to_date():
            found.problems.append(
                tr(
                    f"Its set-up is incomplete, or that of another version or Python: run `dangbu install {name}`.",
                    f"설정이 빠졌거나 다른 버전 또는 Python의 것입니다. `dangbu install {name}` 명령을 실행하세요.",
                )
            )
        own = installer.problems()
        found.problems += own
        found.approved = not own if installer.needs_approval else None
    except (DangbuError, OSError) as error:
        found.problems.append(str(error))
    return found

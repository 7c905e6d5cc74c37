"""Which version of a host is on the PATH, and whether it takes all that dangbu needs."""

import os
import re
import shutil
import subprocess

from dangbu.home.hosts import Host
from dangbu.home.locale import tr
from dangbu.models.programs import run_within

_SECONDS_TO_ANSWER = 20
_VERSION = re.compile(r"^(?:[\w-]+ )?v?(\d{1,9}\.\d{1,9}\.\d{1,9})", re.MULTILINE)  # Not one within a warning.


def version_of(host: Host) -> str:
    """Empty if it cannot be told, as where the host is an app or an editor's extension."""
    if not (program := shutil.which(host.program)):
        return ""
    try:
        done = run_within(_SECONDS_TO_ANSWER, [program, "--version"], "", os.path.expanduser("~"))
    except (OSError, subprocess.TimeoutExpired):
        return ""
    found = None if done.returncode else _VERSION.search(done.stdout or done.stderr)
    return found[1] if found else ""


def version_problems(host: Host, version: str) -> list[str]:
    """0.0.0 is a build from source."""
    if version in ("", "0.0.0") or _numbers(version) >= _numbers(host.oldest_version):
        return []
    name, oldest, update = f"{host.title} {version}", host.oldest_version, host.updates_with
    return [
        tr(
            f"{name} is too old: habits and guards may not reach it. dangbu needs {oldest} or later. Run `{update}`.",
            f"{name} 버전은 너무 오래되어 습관과 가드가 적용되지 않을 수 있습니다. {oldest} 이상이 필요합니다. "
            f"`{update}` 명령을 실행하세요.",
        )
    ]


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]

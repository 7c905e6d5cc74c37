from __future__ import annotations

import time
from collections import Counter
from typing import TYPE_CHECKING

import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.memory import enforcement, health, tally
from dangbu.memory.corrections import KINDS, of_project
from dangbu.memory.pausing import is_off, paused_since
from dangbu.memory.store import scratch_copy

if TYPE_CHECKING:
    from dangbu.memory.corrections import Kind

_DAYS = 30
_LATEST_STOPS = 5


@click.command("status")
@json_option
@language_option
def command(as_json: bool) -> None:
    """Say whether dangbu is on, what it holds for this project, and what it did lately.

    \b
    Example: dangbu status
    """
    project = records.this_project()
    with scratch_copy() as store:
        held = of_project(store, project)
        activity = tally.activity(store, project, time.time() - _DAYS * 86400)
        stops = enforcement.stops(store, project=project)[:_LATEST_STOPS]
    counts = dict.fromkeys(KINDS, 0) | Counter(one.kind for one in held)
    waiting = sum(one.kind == "candidate" or one.state == "unconfirmed" for one in held)
    fired = {host: max(times.values()) for host in HOSTS if (times := health.last_fired(host))}
    print_warnings(_config_troubles())
    if as_json:
        hosts = {host: records.iso_time(when) for host, when in fired.items()}
        place = {"home": state_path(), "project": project, "paused": is_off()}
        lately = {"last30Days": activity, "latestStops": list(map(records.stop_json, stops)), "lastHook": hosts}
        print_json(place | {"records": counts, "toReview": waiting} | lately)
        return
    records.print_fields(
        [
            (tr("state", "상태"), _state()),
            (tr("project", "프로젝트"), project),
            (tr("folder", "저장 폴더"), state_path()),
            (tr("records", "기록"), _held(counts)),
            (tr("to review", "검토 대기"), f"{waiting} (`dangbu review`)" if waiting else ""),
            (tr(f"last {_DAYS} days", f"최근 {_DAYS}일"), _activity(activity) if any(activity.values()) else ""),
            *map(records.stop_field, stops),
            (tr("last hook", "마지막 훅"), _last_hooks(fired)),
        ]
    )


def _config_troubles() -> list[str]:
    try:
        return load_config().warnings
    except DangbuError as error:
        return [str(error)]


def _state() -> str:
    if (since := paused_since()) is not None:
        return tr(f"paused since {_moment(since)} (`dangbu resume`)", f"{_moment(since)}부터 멈춤 (`dangbu resume`)")
    return tr("off (DANGBU_OFF is set)", "꺼짐 (DANGBU_OFF 설정됨)") if is_off() else tr("on", "켜짐")


def _held(counts: dict[Kind, int]) -> str:
    held = ", ".join(f"{records.kind_name(kind)} {count}" for kind, count in counts.items() if count)
    return held or tr("none yet; `dangbu learn` reads your history", "아직 없음. 지난 세션에서 배우려면 `dangbu learn`")


def _last_hooks(fired: dict[str, float]) -> str:
    times = ", ".join(f"{host} {_moment(when)}" for host, when in fired.items())
    return times or tr(
        "none yet; start a new session after `dangbu install`", "아직 없음. `dangbu install` 후 새 세션을 여세요"
    )


def _activity(activity: dict[str, int]) -> str:
    pins, reminders, size, stops = (activity[name] for name in ("pins", "reminders", "bytes", "stops"))
    english = f"pinned blocks {pins}, reminders {reminders}, bytes sent {size:,}, calls stopped {stops}"
    return tr(english, f"고정 블록 {pins}회, 상기 {reminders}회, 보낸 양 {size:,}바이트, 막은 호출 {stops}회")


def _moment(when: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(when))

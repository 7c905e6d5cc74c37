"""`doctor`: what is wrong with the set-up, and its fix."""

import time
from itertools import groupby

import click

from dangbu import __version__
from dangbu.cli.console import iso_time, json_option, language_option, print_json
from dangbu.cli.setup import EDITOR
from dangbu.home.files import state_path
from dangbu.home.locale import tr
from dangbu.hosts.doctor import HostHealth, examine_hosts, own_problems
from dangbu.hosts.installer import compaction_line
from dangbu.sidebar import install as sidebar
from dangbu.store.salvage import check_store, salvage


@click.command("doctor")
@click.option("--salvage", "salvages", is_flag=True, help="First copy what can be read out of a damaged store.")
@json_option
@language_option
def doctor_command(salvages: bool, as_json: bool) -> None:
    """Check each host's version and hooks, the config and the store, and say how to mend what is wrong.

    Exits 1 if something is.

    \b
    Example: dangbu doctor
    """
    if salvages:
        check_store()
        for line in salvage() or [tr("No damaged store was found.", "손상된 저장소가 없습니다.")]:
            click.echo(line, err=as_json)
    hosts = [*examine_hosts(), _examine_editors()]
    problems = own_problems(hosts)
    is_well = not problems and all(host.is_well for host in hosts)
    if as_json:
        print_json({"ok": is_well, "problems": problems, "hosts": [_health_json(host) for host in hosts]})
    else:
        _print_section(f"dangbu {__version__}: {state_path()}", [], problems)
        for host in hosts:
            _print_section(f"{host.title}: {_state(host)}", _hook_history(host) + host.notes, host.problems)
        if is_well:
            click.echo(tr("\nNo problem found.", "\n문제가 없습니다."))
    click.get_current_context().exit(0 if is_well else 1)


def _examine_editors() -> HostHealth:
    return HostHealth(EDITOR, "VS Code", present=bool(sidebar.editors()), installed=bool(sidebar.installed()))


def _print_section(heading: str, facts: list[str], problems: list[str]) -> None:
    click.echo("\n  ".join([heading, *facts, *(f"! {problem}" for problem in problems)]))


def _state(host: HostHealth) -> str:
    if host.approved:
        return tr("installed, hooks approved", "설치됨, 훅 승인됨")
    if host.installed:
        return tr("installed", "설치됨")
    if host.present:
        return tr("not installed", "설치 안 됨") + f" (`dangbu install {host.host}`)"
    return tr("not on this machine", "이 컴퓨터에 없음")


def _hook_history(host: HostHealth) -> list[str]:
    if not host.installed or host.host == EDITOR:
        return []
    never = tr("never; start a new session", "없음. 새 세션을 시작해 보세요")
    lines = [f"{tr('last fired', '마지막 실행')}: {_fired(host.last_fired) or never}"]
    if host.last_error:
        when, message = host.last_error
        lines.append(f"{tr('last error', '마지막 오류')} ({_ago(when)}): {message}")
    if host.version:
        lines.append(f"{tr('version', '버전')}: {host.version}")
    if host.compaction is not None:
        lines.append(compaction_line(host.compaction))
    return lines


def _fired(times: dict[str, float]) -> str:
    """As in "just now (prompt, stop); 2 h ago (start)"."""
    newest_first = sorted(times, key=lambda event: -times[event])
    groups = groupby(newest_first, key=lambda event: _ago(times[event]))
    return "; ".join(f"{ago} ({', '.join(sorted(events)).replace('_', ' ')})" for ago, events in groups)


def _ago(when: float) -> str:
    seconds = int(time.time() - when)
    for size, english, korean in ((86_400, "d", "일"), (3600, "h", "시간"), (60, "min", "분")):
        if seconds >= size:
            return tr(f"{seconds // size} {english} ago", f"{seconds // size}{korean} 전")
    return tr("just now", "방금")


def _health_json(host: HostHealth) -> dict[str, object]:
    error = host.last_error
    return {
        "host": host.host,
        "present": host.present,
        "installed": host.installed,
        "version": host.version or None,
        "approved": host.approved,
        "compaction": host.compaction,
        "lastFired": {event: iso_time(when) for event, when in host.last_fired.items()},
        "lastError": error and {"at": iso_time(error[0]), "message": error[1]},
        "problems": host.problems,
        "notes": host.notes,
    }

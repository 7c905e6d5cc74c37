"""`status`: whether dangbu works, what it holds here, and what is left for the user to do."""

import time
from collections.abc import Mapping

import click

from dangbu.cli.console import (
    iso_time,
    json_option,
    language_option,
    local_time,
    print_fields,
    print_json,
    print_warnings,
)
from dangbu.cli.history import history_json, history_line
from dangbu.cli.records import (
    config_and_warnings,
    has_unread_history,
    kind_name,
    some_files,
    stop_field,
    stop_json,
    this_checkout,
    this_project,
)
from dangbu.home.files import state_path
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.hosts.installer import chosen_compaction, is_installed_anywhere
from dangbu.learning.instruction_files import current_lines, unseen_files
from dangbu.learning.review import awaits_confirmation
from dangbu.live import health
from dangbu.live.pause import is_off, paused_projects, paused_since
from dangbu.store import activity
from dangbu.store.adopted import adopted_lines
from dangbu.store.database import Store, scratch_copy
from dangbu.store.judge_queue import HOSTS_OWN, JudgeState, judge_state
from dangbu.store.records import KINDS, of_project
from dangbu.store.troubles import troubles

_STATUS_DAYS = 30
_LATEST_STOPS = 5


@click.command("status")
@json_option
@language_option
def status_command(as_json: bool) -> None:
    """Say whether dangbu is on, what it holds for this project, and what it did lately.

    \b
    Example: dangbu status
    """
    project = this_project()
    config, warnings = config_and_warnings()
    with scratch_copy() as store:
        held = of_project(store, project)
        lately = _activity_since(store, project, time.time() - _STATUS_DAYS * 86400)
        stops = activity.stops(store, project=project)[:_LATEST_STOPS]
        lifts = activity.lifts(store, project=project)[:_LATEST_STOPS]
        waiting = sum(awaits_confirmation(store, one) for one in held)
        all_guesses = sum(one.is_guess for one in of_project(store, None, ["standing"]))
        judge = judge_state(store)
        lines = current_lines(store, project, this_checkout())
        adopted = sum(one.fingerprint in lines for one in adopted_lines(store, project))
        to_adopt = unseen_files(store, project, lines)
        can_learn = not (held or as_json) and has_unread_history(store)
    problems = list(map(str, troubles()))
    counts: dict[str, int] = {kind: sum(one.kind == kind for one in held) for kind in KINDS}
    guesses, cap = sum(one.is_guess for one in held), judge.daily_cap(config) if judge.model else None
    fired = {host: max(times.values()) for host in HOSTS if (times := health.last_fired(host))}
    compacted = chosen_compaction()
    print_warnings(warnings)
    if as_json:
        hosts = {host: iso_time(when) for host, when in fired.items()}
        place = {
            "home": state_path(),
            "project": project,
            "problems": problems,
            "paused": is_off(project),
            "pausedProjects": paused_projects(),
            "compactionPlugin": [host.name for host in compacted],
        }
        history = {"last30Days": lately, "latestStops": list(map(stop_json, stops)), "lastHook": hosts}
        history |= {"latestLifts": list(map(stop_json, lifts))}
        doubtful = {"toReview": waiting, "guesses": guesses, "guessesInAllProjects": all_guesses}
        kept = {"records": counts, "adopted": adopted, "toAdopt": to_adopt, "history": history_json()}
        print_json(place | kept | doubtful | {"judge": _judge_json(judge, cap)} | history)
        return
    print_fields(
        [
            (tr("state", "상태"), _state(project, is_well=not problems)),
            *((tr("problem", "문제"), problem) for problem in problems),
            *((tr("paused", "멈춘 곳"), other) for other in paused_projects() if other != project),
            (tr("project", "프로젝트"), project),
            (tr("folder", "저장 폴더"), state_path()),
            (tr("records", "기록"), _record_counts(counts, can_learn)),
            (tr("adopted lines", "채택한 줄"), str(adopted or "")),
            (tr("to adopt", "채택 대기"), f"{some_files(to_adopt)} (`dangbu adopt`)" if to_adopt else ""),
            (tr("to review", "검토 대기"), f"{waiting} (`dangbu review`)" if waiting else ""),
            (tr("guesses", "짐작한 습관"), _guesses(guesses, all_guesses)),
            (tr("judge", "판정 모델"), _judge(judge, cap)),
            (tr("history", "대화 기록"), history_line()),
            (tr("compaction plugin", "압축 플러그인"), ", ".join(host.title for host in compacted)),
            (
                tr(f"last {_STATUS_DAYS} days", f"최근 {_STATUS_DAYS}일"),
                _activity(lately) if any(lately.values()) else "",
            ),
            *map(stop_field, stops + lifts),
            (tr("last hook", "마지막 훅"), _last_hooks(fired)),
        ]
    )


def _state(project: str, *, is_well: bool) -> str:
    if (since := paused_since()) is not None:
        at = local_time(since)
        return tr(f"paused since {at} (`dangbu resume`)", f"{at}부터 멈춤 (`dangbu resume`)")
    if (since := paused_since(project)) is not None:
        at, resume = local_time(since), "`dangbu resume --project`"
        return tr(f"paused in this project since {at} ({resume})", f"이 프로젝트만 {at}부터 멈춤 ({resume})")
    if is_off():
        return tr("off (DANGBU_OFF is set)", "꺼짐 (DANGBU_OFF 설정됨)")
    return tr("on", "켜짐") if is_well else tr("on, but not working fully", "켜져 있지만 온전히 동작하지 않음")


def _guesses(here: int, everywhere: int) -> str:
    if not everywhere:
        return ""
    count, review = str(here), "`dangbu review`"
    if everywhere > here:
        count = tr(
            f"{here} here and {everywhere - here} elsewhere", f"여기 {here}개, 다른 프로젝트 {everywhere - here}"
        )
        review = "`dangbu review --all-projects`"
    return tr(
        f"{count}, in force on the detector's word alone. Look at them with {review}, "
        "or let a model: `dangbu learn --judge`",
        f"{count}개가 자동 감지만으로 적용 중입니다. 직접 보려면 {review}, 모델에 맡기려면 `dangbu learn --judge`",
    )


def _judge_json(state: JudgeState, cap: int | None) -> dict[str, object]:
    calls = {"callsToday": state.calls_today, "capped": cap is not None and state.calls_today >= cap}
    return {"on": bool(state.model), "model": state.model or None, "error": state.error or None, **calls}


def _judge(state: JudgeState, cap: int | None) -> str:
    if cap is None:
        english = "off, so only plain rules become habits (`dangbu judge on`)"
        return tr(english, "꺼짐. 분명한 규칙만 습관이 됩니다 (`dangbu judge on`)")
    model = tr("each host's own model", "각 호스트의 모델") if state.model == HOSTS_OWN else state.model
    parts = [tr(f"on ({model})", f"켜짐 ({model})")]
    if state.calls_today >= cap:
        english = f"today's {cap} calls are used up (judge.dailyCalls)"
        parts.append(tr(english, f"오늘 호출 {cap}번을 다 썼습니다 (judge.dailyCalls)"))
    if state.error:
        parts.append(tr(f"failing (`dangbu judge`): {state.error}", f"실패 중 (`dangbu judge`): {state.error}"))
    return "; ".join(parts)


def _record_counts(counts: Mapping[str, int], can_learn: bool) -> str:
    held = ", ".join(f"{kind_name(kind)} {count}" for kind, count in counts.items() if count)
    advice = tr("; `dangbu learn` reads your history", ". 지난 세션에서 배우려면 `dangbu learn`") if can_learn else ""
    return held or tr("none yet", "아직 없음") + advice


def _last_hooks(fired: dict[str, float]) -> str:
    times = ", ".join(f"{host} {local_time(when)}" for host, when in fired.items())
    said = times or tr("none yet", "아직 없음")
    if not is_installed_anywhere():
        return said + tr("; no host is wired (`dangbu install`)", ". 설치된 곳이 없습니다 (`dangbu install`)")
    return times or said + tr(
        "; start a new session, or see `dangbu doctor`", ". 새 세션을 열거나 `dangbu doctor`로 점검하세요"
    )


def _activity_since(store: Store, project: str, since: float) -> dict[str, int]:
    sent = activity.injected(store, since=since, project=project)
    stops = activity.stops(store, since=since, project=project)
    return {"pins": sent.pins, "reminders": sent.reminders, "bytes": sent.size, "stops": len(stops)}


def _activity(counts: dict[str, int]) -> str:
    pins, reminders, size, stops = (counts[name] for name in ("pins", "reminders", "bytes", "stops"))
    english = f"pinned blocks {pins}, reminders {reminders}, bytes sent {size:,}, calls stopped {stops}"
    return tr(english, f"고정 블록 {pins}회, 상기 {reminders}회, 보낸 양 {size:,}바이트, 막은 호출 {stops}회")

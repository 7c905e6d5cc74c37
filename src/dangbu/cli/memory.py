"""Looking at what is remembered: `list`, `show`, `explain` and `status`."""

import os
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
    print_table,
    print_warnings,
)
from dangbu.cli.records import (
    ADOPTED,
    kind_name,
    kind_of,
    print_records,
    record_json,
    record_marks,
    some_files,
    stop_field,
    stop_json,
    stops_calls,
    this_checkout,
    this_project,
)
from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.hosts import DEFAULT_HOST, HOSTS
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.hooks.events import Event
from dangbu.hooks.pin import Pin, compose_pin
from dangbu.hooks.prompt import Match, most_reminders, reminder_block, weigh
from dangbu.language.quoting import day, printable
from dangbu.learning.vouching import source_name, voucher
from dangbu.live import health
from dangbu.live.pause import is_off, paused_projects, paused_since
from dangbu.store import activity, enforcement
from dangbu.store.adopted import adopted_lines, watched_files
from dangbu.store.database import Store, scratch_copy
from dangbu.store.judge_queue import HOSTS_OWN, JudgeState, judge_state
from dangbu.store.records import KINDS, Record, Sighting, find, of_project, sightings_of
from dangbu.transcripts.speech import typed_words

_MOST_EXPLAINED = 6
_STATUS_DAYS = 30
_LATEST_STOPS = 5


@click.command("list")
@click.argument("words", nargs=-1)
@click.option(
    "--kind", "kinds", type=click.Choice([*KINDS, ADOPTED]), multiple=True, help="Only this kind. May be repeated."
)
@click.option("--host", help="Only what was first said in this host.")
@click.option("--all-projects", is_flag=True, help="Not only this project's and the global ones.")
@click.option("--retired", is_flag=True, help="Also habits that you reversed.")
@json_option
@language_option
def list_command(
    words: tuple[str, ...], kinds: tuple[str, ...], host: str | None, all_projects: bool, retired: bool, as_json: bool
) -> None:
    """List what dangbu remembers in this project, or only the quotes that hold WORDS.

    Each says who vouches for it, and whether it stops calls: always, or unless the agent retries.
    The table leaves out task corrections, which never reach another session, unless --kind asks for them.
    Lines that you adopted from AGENTS.md are listed by --kind adopted alone.

    \b
    Example: dangbu list --kind standing commit
    """
    wanted = [clean(word).casefold() for word in words]
    with scratch_copy() as store:
        project = None if all_projects else this_project()
        found = of_project(store, project, kinds or KINDS, retired=retired)
        adopted = adopted_lines(store, project)
        found += adopted if ADOPTED in kinds else []
        found = [one for one in found if host in (None, one.host) and all(it in one.quote.casefold() for it in wanted)]
        if as_json:
            print_json([record_json(one) | {"stopsCalls": stops_calls(one, store)} for one in found])
            return
        if shown := [one for one in found if kinds or one.kind != "task"]:
            print_records(shown, with_project=all_projects, store=store)
            return
    if words or kinds or host:
        click.echo(tr("Nothing matches.", "일치하는 기록이 없습니다."), err=True)
    else:
        english = 'No habits here yet. Correct your agent, run `dangbu learn`, or `dangbu remember "…"`.'
        korean = '아직 습관이 없습니다. 에이전트를 바로잡거나 `dangbu learn`, `dangbu remember "…"`를 실행하세요.'
        click.echo(tr(english, korean), err=True)
        if adopted:
            command = "`dangbu list --kind adopted`"
            click.echo(tr(f"For the lines that you adopted: {command}", f"채택한 줄을 보려면 {command}"), err=True)


@click.command("show")
@click.argument("record_id", metavar="ID")
@json_option
@language_option
def show_command(record_id: str, as_json: bool) -> None:
    """Show one record: where it came from, each time you said it, and what it stopped.

    The first few letters of an id are enough.

    \b
    Example: dangbu show 3fa9
    """
    with scratch_copy() as store:
        record = find(store, record_id)
        sightings = sightings_of(store, record)
        stops, lifts = activity.stops_by(store, record.id), activity.lifts_of(store, record.id)
        number = _line_number(store, record) if record.file else None
        guards, firmness = enforcement.describe_guards(record, store), stops_calls(record, store)
    offers = enforcement.describe_offers(record)
    if as_json:
        history = {"sightings": list(map(_sighting_json, sightings)), "stops": list(map(stop_json, stops))}
        history |= {"lifts": list(map(stop_json, lifts))}
        held = record_json(record) | ({"line": number} if record.file else {})
        print_json(held | {"stopsCalls": firmness, "guards": guards, "offers": offers} | history)
        return
    print_fields(
        [
            *(_adopted_fields(record, number) if record.file else _record_fields(record)),
            *((tr("guard", "가드"), line) for line in guards),
            *((tr("on offer", "선택 가능"), line) for line in offers),
            *(_sighting_field(one, record) for one in sightings if not record.file),
            *map(stop_field, stops + lifts),
        ]
    )


@click.command("explain")
@click.argument("prompt", nargs=-1)
@click.option("--host", type=click.Choice(HOSTS), default=DEFAULT_HOST.name, show_default=True, help="As in this host.")
@json_option
@language_option
def explain_command(prompt: tuple[str, ...], host: str, as_json: bool) -> None:
    """Show what a context starts with, and what PROMPT would bring back later in it, and why.

    \b
    Example: dangbu explain "fix the checkout total"
    """
    config, typed = load_config(), typed_words(" ".join(prompt))
    event = Event("start", HOSTS[host], "", os.getcwd())
    with scratch_copy() as store:
        pin = compose_pin(event, store, config)
        matches = weigh(store, event.project, host, typed, pinned=set(pin.ids), most=most_reminders(config))
    reminder = reminder_block([match.record for match in matches if match.verdict == "sent"], typed)
    paused = tr("dangbu is paused or off: nothing is sent now.", "dangbu가 멈춰 있어 지금은 아무것도 보내지 않습니다.")
    print_warnings([*config.warnings, paused] if is_off(event.project) else config.warnings)
    if as_json:
        pinned = {"text": pin.text, "ids": pin.ids, "leftOut": pin.left_out}
        print_json({"pin": pinned, "reminder": reminder, "matches": [_match_json(match, pin) for match in matches]})
        return
    _print_block(tr("When a context starts:", "컨텍스트가 시작될 때:"), pin.text)
    if prompt:
        heading = tr("With this prompt, unless shown lately:", "이 프롬프트와 함께(최근에 보낸 것은 제외):")
        _print_block(heading, reminder)
    if matches:
        _print_reasons(matches[:_MOST_EXPLAINED])


@click.command("status")
@json_option
@language_option
def status_command(as_json: bool) -> None:
    """Say whether dangbu is on, what it holds for this project, and what it did lately.

    \b
    Example: dangbu status
    """
    # These import the installers, the detector and a Markdown parser, which `list` can do without.
    from dangbu.cli.history import history_json, history_line
    from dangbu.hosts.installer import chosen_compaction
    from dangbu.learning.instruction_files import current_lines, unseen_files
    from dangbu.learning.review import awaits_confirmation

    project = this_project()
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
    counts: dict[str, int] = {kind: sum(one.kind == kind for one in held) for kind in KINDS}
    guesses, cap = sum(one.is_guess for one in held), _daily_cap(judge) if judge.model else None
    fired = {host: max(times.values()) for host in HOSTS if (times := health.last_fired(host))}
    compacted = chosen_compaction()
    print_warnings(_config_troubles())
    if as_json:
        hosts = {host: iso_time(when) for host, when in fired.items()}
        place = {
            "home": state_path(),
            "project": project,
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
            (tr("state", "상태"), _state(project)),
            *((tr("paused", "멈춘 곳"), other) for other in paused_projects() if other != project),
            (tr("project", "프로젝트"), project),
            (tr("folder", "저장 폴더"), state_path()),
            (tr("records", "기록"), _record_counts(counts)),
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


def _record_fields(record: Record) -> list[tuple[str, str]]:
    call = record.tool_call
    return [
        ("id", record.id),
        (tr("quote", "한 말"), record.quote),
        (tr("kind", "종류"), ", ".join([kind_name(record.kind), *record_marks(record)])),
        (tr("project", "프로젝트"), record.project),
        (tr("category", "분류"), "" if record.category == "other" else record.category),
        (tr("found by", "출처"), source_name(record.source)),
        (tr("vouched by", "근거"), voucher(record)),
        (tr("request", "당시 요청"), record.request),
        (tr("call", "당시 호출"), f"{call.name} {call.subject}" if call else ""),
        (tr("reversed by", "철회한 말"), record.retired_by),
    ]


def _line_number(store: Store, record: Record) -> int | None:
    """Where an adopted line stands now, in this worktree if it is one of its project."""
    from dangbu.learning.instruction_files import read_files

    top = this_checkout() if record.project == this_project() else record.project
    line = read_files(top, watched_files(store, record.project)).lines.get(record.fingerprint)
    record.file = line.file if line else record.file
    return line.number if line else None


def _adopted_fields(record: Record, number: int | None) -> list[tuple[str, str]]:
    gone = tr(" (not in it now, so nothing is stopped)", " (지금은 이 파일에 없어 막지 않습니다)")
    return [
        ("id", record.id),
        (tr("rule", "규칙"), record.quote),
        (tr("kind", "종류"), ", ".join([kind_of(record), *record_marks(record)])),
        (tr("project", "프로젝트"), record.project),
        (tr("file", "파일"), record.file + (f":{number}" if number else gone)),
        (tr("adopted", "채택한 날"), day(record.said_at)),
    ]


def _sighting_field(sighting: Sighting, record: Record) -> tuple[str, str]:
    place = " ".join(part for part in (day(sighting.said_at), sighting.host, sighting.session, sighting.ref) if part)
    return tr("said", "말한 때"), place + ("" if sighting.quote == record.quote else f": {sighting.quote}")


def _sighting_json(sighting: Sighting) -> dict[str, object]:
    named = {name: getattr(sighting, name) for name in ("quote", "host", "session", "ref")}
    return named | {"saidAt": iso_time(sighting.said_at), "unattended": bool(sighting.unattended)}


def _print_reasons(matches: list[Match]) -> None:
    click.secho(tr("Why:", "이유:"), bold=True)
    headings = tr("id|score|verdict|quote [terms shared]", "id|점수|판정|한 말 [겹치는 단어]").split("|")
    print_table(headings, [_match_row(match) for match in matches])
    legend = tr(
        "=thing: any word for it, in either language. #topic: its field.",
        "=단어: 같은 뜻의 한국어·영어 단어, #주제: 같은 분야",
    )
    click.secho(legend, dim=True)


def _print_block(heading: str, text: str) -> None:
    click.secho(heading, bold=True)
    click.echo(f"{text or tr('(nothing)', '(없음)')}\n")


def _match_row(match: Match) -> list[str]:
    verdict = {
        "sent": tr("sent", "보냄"),
        "weak": tr(f"under {match.needed:.2f}", f"{match.needed:.2f} 미만"),
        "outranked": tr("outranked", "순위 밖"),
    }[match.verdict]
    quote = f"{printable(match.record.quote)}  [{', '.join(match.terms)}]"
    return [match.record.id, f"{match.score:.2f}", verdict, quote]


def _match_json(match: Match, pin: Pin) -> dict[str, object]:
    weighed = {"score": round(match.score, 3), "needed": round(match.needed, 3), "terms": match.terms}
    outcome = {"verdict": match.verdict, "pinned": match.record.id in pin.ids}
    return record_json(match.record) | weighed | outcome


def _config_troubles() -> list[str]:
    try:
        return load_config().warnings
    except DangbuError as error:
        return [str(error)]


def _state(project: str) -> str:
    if (since := paused_since()) is not None:
        at = local_time(since)
        return tr(f"paused since {at} (`dangbu resume`)", f"{at}부터 멈춤 (`dangbu resume`)")
    if (since := paused_since(project)) is not None:
        at, resume = local_time(since), "`dangbu resume --project`"
        return tr(f"paused in this project since {at} ({resume})", f"이 프로젝트만 {at}부터 멈춤 ({resume})")
    return tr("off (DANGBU_OFF is set)", "꺼짐 (DANGBU_OFF 설정됨)") if is_off() else tr("on", "켜짐")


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


def _daily_cap(judge: JudgeState) -> int:
    try:
        return judge.daily_cap(load_config())
    except DangbuError:
        return judge.daily_cap(Config())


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


def _record_counts(counts: Mapping[str, int]) -> str:
    held = ", ".join(f"{kind_name(kind)} {count}" for kind, count in counts.items() if count)
    return held or tr("none yet; `dangbu learn` reads your history", "아직 없음. 지난 세션에서 배우려면 `dangbu learn`")


def _last_hooks(fired: dict[str, float]) -> str:
    times = ", ".join(f"{host} {local_time(when)}" for host, when in fired.items())
    return times or tr(
        "none yet; start a new session after `dangbu install`", "아직 없음. `dangbu install` 후 새 세션을 여세요"
    )


def _activity_since(store: Store, project: str, since: float) -> dict[str, int]:
    sent = activity.injected(store, since=since, project=project)
    stops = activity.stops(store, since=since, project=project)
    return {"pins": sent.pins, "reminders": sent.reminders, "bytes": sent.size, "stops": len(stops)}


def _activity(counts: dict[str, int]) -> str:
    pins, reminders, size, stops = (counts[name] for name in ("pins", "reminders", "bytes", "stops"))
    english = f"pinned blocks {pins}, reminders {reminders}, bytes sent {size:,}, calls stopped {stops}"
    return tr(english, f"고정 블록 {pins}회, 상기 {reminders}회, 보낸 양 {size:,}바이트, 막은 호출 {stops}회")

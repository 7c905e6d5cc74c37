"""`search`: everything that was said in any session."""

import os
import re
import shlex
import sys
import time
from datetime import datetime
from functools import partial

import click

from dangbu.cli.console import (
    iso_time,
    json_option,
    language_option,
    local_time,
    print_first_warnings,
    print_json,
    progress,
)
from dangbu.home.files import make_state_folder
from dangbu.home.hosts import HOSTS, host_title
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.language.quoting import printable
from dangbu.live.pause import paused_projects
from dangbu.recall.history import Found, recent_sessions, search_history
from dangbu.recall.indexing import update_for_search
from dangbu.recall.terms import Wanted
from dangbu.store.history import KINDS, Filter, Transcript, open_history

_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400, "m": 30 * 86400, "y": 365 * 86400}
_LONGEST_QUERY = 1000


def _moment(_context: click.Context, _parameter: click.Parameter, since: str | None) -> float:
    if ago := re.fullmatch(r"([0-9]{1,5})([hdwmy]?)", since or ""):
        return time.time() - int(ago[1]) * _UNITS[ago[2] or "d"]
    try:
        return datetime.fromisoformat(since).timestamp() if since else 0
    except (ValueError, OverflowError, OSError):
        english = "give a date such as 2026-03-01, or an age such as 12h, 3d, 2w, 6m or 1y"
        raise click.BadParameter(tr(english, "2026-03-01 같은 날짜나 12h, 3d, 2w, 6m, 1y 같은 기간을 주세요")) from None


@click.command("search")
@click.argument("words", nargs=-1)
@click.option("--all-projects", is_flag=True, help="Not only this project's sessions.")
@click.option("--host", type=click.Choice(HOSTS), help="Only this host's sessions.")
@click.option(
    "--role", type=click.Choice(dict.fromkeys(KINDS.values())), help="Only your words, the agent's, or its calls."
)
@click.option("--since", metavar="WHEN", callback=_moment, help="A date (2026-03-01), or an age (3d, 2w, 6m).")
@click.option("--limit", type=click.IntRange(1, 10_000), default=10, metavar="N", show_default=True, help="Most hits.")
@json_option
@language_option
def search_command(
    words: tuple[str, ...],
    all_projects: bool,
    host: str | None,
    role: str | None,
    since: float,
    limit: int,
    as_json: bool,
) -> None:
    """Find what was said in any session of any host.

    Without WORDS, the recent sessions are listed.

    \b
    Examples:
      dangbu search cloudfront cache
      dangbu search '"connection pool"' --role user --since 2w
      dangbu search 배포 실패 --all-projects
    """
    if len(query := " ".join(words)) > _LONGEST_QUERY:
        raise click.UsageError(tr("WORDS is over 1,000 characters.", "검색어가 1,000자를 넘습니다."))
    wanted = Wanted(query)
    selection = Filter(None if all_projects else _this_project(), host, role, since, hidden=paused_projects())
    with open_history() as history:
        warnings = update_for_search(history, selection.project, partial(progress, tr("Indexing", "색인 중")))
        if wanted.literal:
            hits = search_history(history, wanted, selection, limit + 1)
        else:
            hits = recent_sessions(history, selection, limit + 1)
    print_first_warnings([*map(printable, warnings)])
    hits, has_more = hits[:limit], len(hits) > limit
    if as_json:
        print_json({"hits": [_hit_json(hit, wanted) for hit in hits], "more": has_more, "warnings": warnings})
        return
    for transcript in dict.fromkeys(hit.transcript for hit in hits):
        _print_session(transcript, [hit for hit in hits if hit.transcript == transcript], wanted)
    click.echo(_closing_note(hits, has_more, wanted, selection), err=True)


def _this_project() -> str:
    from dangbu.cli.records import follow_folder

    make_state_folder()  # Or the folder would not be noted, and its history would not follow a rename.
    follow_folder(os.getcwd())
    return project_of(os.getcwd())


def _hit_json(hit: Found, wanted: Wanted) -> dict[str, object]:
    transcript = hit.transcript
    return {
        "ref": hit.excerpt.ref,
        "session": transcript.id,
        "host": transcript.host,
        "project": transcript.project,
        "time": iso_time(hit.excerpt.time),
        "role": hit.role,
        "text": wanted.shown(hit.text)[0],
        "path": transcript.path if os.path.exists(transcript.path) else None,
    }


def _print_session(transcript: Transcript, hits: list[Found], wanted: Wanted) -> None:
    is_deleted = not os.path.exists(transcript.path)
    about = [local_time(hits[0].excerpt.time), host_title(transcript.host), printable(transcript.project)]
    click.secho("  ".join(about + [tr("(deleted by its host)", "(호스트가 지움)")] * is_deleted), bold=True)
    roles = {"user": tr("you", "나"), "assistant": tr("agent", "에이전트"), "call": tr("call", "호출")}
    for hit in hits:
        text, spans = wanted.shown("\n".join(map(printable, hit.text.split("\n"))))
        for start, end in reversed(spans):
            text = text[:start] + _marked(text[start:end]) + text[end:]
        aside = "" if hit.excerpt.on_branch else tr(" (other branch)", " (다른 가지)")
        click.echo(f"  {click.style(f'{hit.excerpt.ref} {roles[hit.role]}{aside}:', fg='cyan')} {text}")
    steps = next_steps(transcript, hits[0].excerpt.ref, _is_in_powershell())
    click.secho("".join(f"    {label}: {command}\n" for label, command in steps.items()), dim=True)


def next_steps(transcript: Transcript, ref: str, powershell: bool) -> dict[str, str]:
    """Commands to paste into the user's shell, by their labels."""
    quote = _powershell_word if powershell else shlex.quote
    name, folder, host = (
        quote(printable(transcript.id)),
        quote(printable(transcript.folder)),
        HOSTS.get(transcript.host),
    )
    other = next(one for one in reversed(HOSTS.values()) if one is not host)
    go_there, summary = f"cd {folder} &&", f'"$(dangbu compact {name})"'
    if powershell:
        go_there = f"cd -LiteralPath {folder} -ErrorAction Stop;"  # Windows PowerShell has no `&&`.
        # It would damage a summary's Hangul, quotes and line ends on their way into an argument.
        english = f"Run dangbu compact {name} and go on from that summary."
        summary = quote(tr(english, f"dangbu compact {name} 명령을 실행하고 그 요약에 이어서 작업해줘."))
    steps = {tr("read", "읽기"): f"dangbu recall {name} '{ref}' --around 3"}
    if host and os.path.exists(transcript.path):
        steps[tr("resume", "재개")] = f"{go_there} {host.resumes_with} {name}"
    steps[tr("hand over", "넘기기")] = f"{other.program} {summary}"
    return steps


def _is_in_powershell() -> bool:
    return os.name == "nt" and "MSYSTEM" not in os.environ  # Git Bash sets it.


def _powershell_word(word: str) -> str:
    from dangbu.hosts.launch import for_powershell

    return word if re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]+){4}", word) else for_powershell(word)


def _marked(text: str) -> str:
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return click.style(text, fg="yellow", bold=True) if is_coloured else f"«{text}»"


def _closing_note(hits: list[Found], has_more: bool, wanted: Wanted, selection: Filter) -> str:
    if selection.project in selection.hidden:
        english = "This project is paused, so its history is not searched. `dangbu resume --project` ends the pause."
        return tr(english, "멈춘 프로젝트의 기록은 검색하지 않습니다. 다시 켜려면 `dangbu resume --project`")
    notes = [] if hits else [tr("Nothing found.", "찾지 못했습니다.")]
    if hits and all(hit.share < 1 for hit in hits):
        notes.append(tr("None of these has every word.", "모든 낱말이 들어 있는 결과는 없습니다."))
    if has_more:
        notes.append(tr(f"For more: --limit {3 * len(hits)}", f"더 보려면: --limit {3 * len(hits)}"))
    if not hits and selection.project:
        notes.append(tr("--all-projects looks beyond this project.", "다른 프로젝트까지 찾으려면 --all-projects."))
    if not hits and wanted.literal:
        english = "For tool output: `dangbu recall WORDS --role tool_result`"
        notes.append(tr(english, "도구 출력에서 찾으려면 `dangbu recall 검색어 --role tool_result`"))
    return " ".join(notes)

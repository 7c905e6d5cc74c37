"""Summarising a session, and checking the rules that do it: `compact` and `analyze`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from dangbu.cli.console import config_option, json_option, language_option, print_json, print_text, print_warnings
from dangbu.cli.terminal import escaped_json, plain
from dangbu.compaction.cut import turn_starts
from dangbu.compaction.summary import DEFAULT_BUDGET, summarize
from dangbu.compaction.trim import trim_for_a_summary
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.language.denoise import GROUPS, DenoiseRules, load_denoise_rules
from dangbu.recall.kept import read_or_kept, resolve
from dangbu.store.rulings import rulings_of
from dangbu.transcripts.finder import find_sessions, resolve_session

if TYPE_CHECKING:
    from dangbu.evaluation.analyze import Analysis, Tag

_COLOURS = {"dropped": "red", "excluded": "yellow", "not_taken": "bright_black", "lifted": "yellow", "blocker": "red"}


@click.command("compact")
@click.argument("file", default="latest")
@click.option(
    "--budget",
    type=click.IntRange(1),
    default=DEFAULT_BUDGET,
    metavar="CHARS",
    show_default=True,
    help="The most to print.",
)
@click.option(
    "--keep", type=click.IntRange(0), default=0, metavar="TURNS", help="Leave the last turns out of the summary."
)
@config_option
@json_option
@language_option
def compact_command(file: str, budget: int, keep: int, config: str | None, as_json: bool) -> None:
    """Summarise a session, with no model.

    FILE is a transcript of pi, Claude Code or Codex, a session's id, or `latest` (the default) for this project's
    newest session.

    \b
    Examples:
      dangbu compact latest
      codex "$(dangbu compact latest)"    # carry on in another host
    """
    rules = load_denoise_rules(config)
    session = read_or_kept(resolve(file, os.getcwd()), None, trim_for_a_summary(), inner=True)
    kept = turn_starts(session.branch)[-keep:] if keep else []
    # Whoever is handed this summary is in another session, so the note says which one the refs belong to.
    name = session.id if session.id and session.id in os.path.basename(session.path) else "FILE"
    recall = f"`dangbu recall {name} QUERY`"
    summary = summarize(session, rules, budget, kept[0] if kept else None, recall, rulings_of(session.id))
    warnings = session.warnings + rules.warnings
    print_warnings(warnings)
    if as_json:
        first_kept = session.branch[kept[0]].ref if kept else None
        about = {"path": session.path, "host": session.host, "session": session.id}
        print_json({"summary": summary, **about, "first_kept": first_kept, "warnings": warnings})
    else:
        print_text(summary)


@click.command("analyze")
@click.option(
    "--sample",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    show_default=True,
    help="How many of the newest sessions.",
)
@click.option("--session", metavar="FILE", help="This transcript alone; may be `latest`.")
@click.option("--host", type=click.Choice(HOSTS), help="Only this host's sessions.")
@click.option("--all-projects", is_flag=True, help="Not only this project's sessions.")
@config_option
@click.option("--rules", "list_rules", is_flag=True, help="List the rules in force, and stop.")
@json_option
@language_option
def analyze_command(
    sample: int,
    session: str | None,
    host: str | None,
    all_projects: bool,
    config: str | None,
    list_rules: bool,
    as_json: bool,
) -> None:
    """Show what the rules and the detector make of each line.

    \b
    Examples:
      dangbu analyze --sample 5
      dangbu analyze --config trial.json    # and what would change
    """
    from dangbu.evaluation.analyze import analyze_sessions  # `compact` should not pay for the detector.

    rules = load_denoise_rules(config)
    if list_rules:
        _print_rules(rules, as_json)
        return
    project = None if all_projects else project_of(os.getcwd())
    paths = [resolve_session(session, os.getcwd())] if session else find_sessions(host, project)[:sample]
    result = analyze_sessions(paths, rules, load_denoise_rules() if config else None)
    if session and result.unread:
        raise DangbuError(result.unread[0])
    print_warnings(result.warnings)
    if as_json:
        print_json(result.as_json())
    else:
        _print_sessions(result)
        _print_conclusions(result)


def _print_rules(rules: DenoiseRules, as_json: bool) -> None:
    print_warnings(rules.warnings)
    listed = [rule for group in GROUPS for rule in rules.own[group] + rules.builtin[group]]
    if as_json:
        print_json([{"group": rule.group, "name": rule.name, "pattern": rule.source} for rule in listed])
    else:
        print_text("\n".join(str(rule) if rule.name else f"{rule.group} {rule}" for rule in listed))


def _print_sessions(result: Analysis) -> None:
    for config in result.rules.configs:
        absent = "" if os.path.exists(config.path) else tr(" (absent: built-ins only)", " (없음: 내장 규칙만 사용)")
        click.echo(f"{tr('Config', '설정')}: {config.path}{absent}")
    if not result.analyses:
        click.echo(
            tr(
                "No sessions found. Try --all-projects, or name one with --session FILE.",
                "세션이 없습니다. --all-projects를 붙이거나 --session FILE로 지정하세요.",
            )
        )
    for analysis in result.analyses:
        typed = len(analysis.findings)
        _heading(f"{analysis.session.path} ({analysis.session.host}, {tr(f'{typed} typed', f'입력 {typed}건')})")
        _print_tags(analysis.tags)


def _print_conclusions(result: Analysis) -> None:
    if result.changes is not None:
        _heading(tr("Changes against the live config", "현재 설정과 달라지는 점"))
        for change in result.changes:
            print_text(change.path)
            _print_tags(change.before, "- ")
            _print_tags(change.after, "+ ")
        if not result.changes:
            click.echo(tr("none", "없음"))
    if hits := result.hits():
        _heading(tr("Hits per rule", "규칙별 적중 횟수"))
        for rule, count in hits.items():
            print_text(f"{count:6}  {rule}")
    if suggestions := result.suggestions():
        _heading(
            tr(
                "Repeated lines: if a tool wrote one, add its rule",
                "반복되는 줄: 도구가 쓴 것이라면 규칙으로 추가하세요",
            )
        )
        for each in suggestions:
            click.echo(f'{each.seen:6}  "{each.group}": [{escaped_json(json.dumps(each.pattern, ensure_ascii=False))}]')


def _heading(text: str) -> None:
    click.secho(f"\n{plain(text)}", bold=True)


def _print_tags(tags: Iterable[Tag], sign: str = "") -> None:
    for tag in tags:
        why = plain(", ".join(filter(None, [tag.reason, "" if tag.name == "excluded" else tag.rule])))
        label = click.style(tag.label, fg=_COLOURS.get(tag.name, "green"))
        click.echo(
            f"{sign}{tag.ref:>6} {label} {plain(tag.text)}" + (click.style(f"  ({why})", dim=True) if why else "")
        )

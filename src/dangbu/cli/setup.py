"""Setting up the hosts: `install`, `uninstall` and `routing`."""

import os
from collections.abc import Callable, Iterable
from functools import partial

import click

from dangbu.cli.console import dry_run_option, json_option, language_option, print_json, print_warnings
from dangbu.cli.history import offer_history
from dangbu.cli.judge import offer_judge
from dangbu.cli.records import some_files, this_checkout, this_project
from dangbu.evaluation.view import Block, Prose, Section, Table, View, print_view
from dangbu.home.config import load_config, save_setting
from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path
from dangbu.home.hosts import HOSTS, host_title, host_titles
from dangbu.home.locale import tr
from dangbu.hooks.routing import CLASSES, is_on, models_for
from dangbu.hosts import part_of
from dangbu.hosts.installer import (
    install,
    installer_of,
    uninstall,
)
from dangbu.hosts.launch import launch_problems
from dangbu.learning.instruction_files import current_lines, unseen_files
from dangbu.sharing.off_the_wall import default_folder
from dangbu.sidebar import install as sidebar
from dangbu.store.database import scratch_copy
from dangbu.store.troubles import troubles

EDITOR = "vscode"
_TARGETS = (*HOSTS, EDITOR)
_SECONDS_FOR_MODELS = 30  # Longer than a hook can wait. The answer is kept for the hooks.

_targets_argument = click.argument("targets", metavar="[HOST]...", nargs=-1, type=click.Choice(_TARGETS))


@click.command("install")
@_targets_argument
@click.option("--judge/--no-judge", default=None, help="Turn the judge on, or off, without being asked.")
@click.option("--history/--no-history", default=None, help="Keep history, or do not, without being asked.")
@click.option(
    "--compaction/--no-compaction",
    default=None,
    help="Have dangbu answer Claude Code's compaction with no model call, or no longer. The choice is kept.",
)
@dry_run_option
@language_option
def install_command(
    targets: tuple[str, ...], judge: bool | None, history: bool | None, compaction: bool | None, dry_run: bool
) -> None:
    """Wire dangbu into the hosts on this machine, or into those named.

    Your settings are merged, with a backup, and no past session is read. The sidebar is installed only when named.

    \b
    Examples:
      dangbu install
      dangbu install --no-judge
      dangbu install claude-code --compaction
      dangbu install codex --dry-run
      dangbu install vscode
    """
    chosen = list(targets) or [host.name for host in HOSTS.values() if installer_of(host).is_present()]
    if not chosen:
        raise DangbuError(
            tr(
                f"Found neither {host_titles('nor')}. Install one, or name it: `dangbu install pi`.",
                f"{host_titles()}를 찾지 못했습니다. 먼저 설치하거나 `dangbu install pi`처럼 직접 지정하세요.",
            )
        )
    if compaction is not None:
        _check_compaction_applies(chosen)
    _for_each(chosen, partial(_install, compaction=compaction), dry_run)
    if dry_run or (chosen == [EDITOR] and judge is None and history is None):
        return
    print_warnings([*launch_problems(), *map(str, troubles())])
    offer_judge(judge)
    offer_history(history)
    click.echo(
        tr(
            "\nIt starts with each host's next session. No past session was read.\n"
            "  dangbu demo     see what it does\n"
            "  dangbu learn    learn from your past sessions (--judge: with a model)\n"
            "  dangbu search   find what was said in any session\n"
            "  dangbu doctor   check that it works",
            "\n다음 세션부터 적용됩니다. 지난 세션은 읽지 않았습니다.\n"
            "  dangbu demo     동작 살펴보기\n"
            "  dangbu learn    지난 세션에서 배우기 (--judge: 모델로)\n"
            "  dangbu search   지난 세션에서 오간 말 찾기\n"
            "  dangbu doctor   잘 동작하는지 점검하기",
        )
    )
    if files := some_files(_files_to_adopt()):
        click.echo("  dangbu adopt    " + tr(f"enforce the rules in {files}", f"{files}의 규칙 강제하기"))
    if os.path.isdir(default_folder()):
        click.echo("  dangbu import   " + tr("bring in what Off the Wall kept", "Off the Wall의 기록 가져오기"))


def _check_compaction_applies(chosen: list[str]) -> None:
    offering = [host.name for host in HOSTS.values() if installer_of(host).offers_compaction]
    if not set(offering) & set(chosen):
        names = ", ".join(offering)
        raise DangbuError(
            tr(
                f"--compaction and --no-compaction are for {names} only. Name it, or leave the option out.",
                f"--compaction과 --no-compaction은 {names} 전용입니다. 호스트를 지정하거나 옵션을 빼세요.",
            )
        )


def _files_to_adopt() -> list[str]:
    project = this_project()
    try:
        with scratch_copy() as store:
            return unseen_files(store, project, current_lines(store, project, this_checkout()))
    except DangbuError as error:  # The hosts are set up all the same.
        print_warnings([str(error)])
        return []


@click.command("uninstall")
@_targets_argument
@dry_run_option
@language_option
def uninstall_command(targets: tuple[str, ...], dry_run: bool) -> None:
    """Take dangbu out of every host, or out of those named. What it remembers is kept.

    \b
    Examples:
      dangbu uninstall
      dangbu uninstall claude-code --dry-run
    """
    if not _for_each(targets or _TARGETS, _uninstall, dry_run):
        click.echo(tr("Nothing to remove: dangbu is not installed.", "설치되어 있지 않아 제거할 것이 없습니다."))
    elif not targets and not dry_run:
        click.echo(
            tr(
                f"\nYour habits are still in {state_path()}. Delete that folder to erase them.",
                f"\n기억한 내용은 {state_path()} 폴더에 남아 있습니다. 모두 지우려면 폴더를 삭제하세요.",
            )
        )


@click.command("routing")
@click.argument("switch", type=click.Choice(["on", "off", "status"]), default="status")
@json_option
@language_option
def routing_command(switch: str, as_json: bool) -> None:
    """Have Claude Code and Codex choose a small, mid or large model for each sub-agent. Off by default.

    It is guidance: dangbu picks no model itself, and promises no saving.

    \b
    Example: dangbu routing on
    """
    if switch != "status":
        save_setting("routing", switch == "on")
    config = load_config()
    on, guided = is_on(config), [host for host in HOSTS.values() if host.has_subagents]
    models = {
        host.name: models_for(host, config, partial(part_of(host, "hook").subagent_models, _SECONDS_FOR_MODELS))
        for host in guided
    }
    print_warnings(config.warnings)
    if as_json:
        print_json({"on": on, "models": models})
    else:
        print_view(_routing_view(on, models))


def _install(target: str, dry_run: bool, compaction: bool | None) -> list[str]:
    return sidebar.install(dry_run) if target == EDITOR else install(HOSTS[target], dry_run, compaction)


def _uninstall(target: str, dry_run: bool) -> list[str]:
    return sidebar.uninstall(dry_run) if target == EDITOR else uninstall(HOSTS[target], dry_run)


def _for_each(targets: Iterable[str], step: Callable[[str, bool], list[str]], dry_run: bool) -> bool:
    """Whether any step had something to say. A host that fails does not keep the others from their turn."""
    failures, spoke = [], False
    for target in dict.fromkeys(targets):
        try:
            lines = step(target, dry_run)
        except (DangbuError, OSError) as error:
            failures.append(str(error))
            continue
        for line in lines:
            click.echo(line)
            spoke = True
    if failures:
        raise DangbuError("\n".join(failures))
    return spoke


def _routing_view(on: bool, models: dict[str, dict[str, str]]) -> View:
    if on:
        title = tr("Model guidance is on", "모델 안내가 켜져 있습니다")
        lead = tr("Each new session is told of it.", "새 세션이 시작될 때마다 안내합니다.")
    else:
        title = tr("Model guidance is off", "모델 안내가 꺼져 있습니다")
        lead = tr("Turn it on with `dangbu routing on`.", "`dangbu routing on`으로 켤 수 있습니다.")
    rows = [[host_title(host), *(named.get(size, "?") for size in CLASSES)] for host, named in models.items()]
    blocks: list[Block] = [Table(rows, ["", *CLASSES])]
    for name in (host_title(host) for host, named in models.items() if len(named) < len(CLASSES)):
        unknown = tr(
            f"? {name} lists no such model here, so that class gets a reasoning effort alone.",
            f"? {name}의 모델 목록에서 찾지 못한 등급입니다. 추론 강도만 안내합니다.",
        )
        blocks.append(Prose(unknown, "note"))
    limits = tr(
        "This is guidance, not automatic routing or a promised saving. Codex's classes are read from the "
        "descriptions in its model list, and are unmeasured. To name your own, set `subagentModels` in the config.",
        "안내일 뿐 자동 라우팅이 아니며 비용 절감을 보장하지 않습니다. Codex의 등급은 모델 목록의 설명을 보고 "
        "정한 것으로, 측정하지 않았습니다. 직접 정하려면 설정의 `subagentModels`를 쓰세요.",
    )
    return View(title, lead, [Section("", blocks), Section("", [Prose(limits, "note")])])

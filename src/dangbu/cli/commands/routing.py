import click

from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.evaluation.views.blocks import Block, Prose, Section, Table, View
from dangbu.evaluation.views.names import host_name
from dangbu.evaluation.views.terminal import print_view
from dangbu.home.config import load_config, save_setting
from dangbu.home.locale import tr
from dangbu.hosts.routing import CLASSES, GUIDED_HOSTS, is_on, models_for

_SECONDS_FOR_CODEX = 30  # Longer than a hook can wait. The answer is kept for the hooks.


@click.command("routing")
@click.argument("switch", type=click.Choice(["on", "off", "status"]), default="status")
@json_option
@language_option
def command(switch: str, as_json: bool) -> None:
    """Have Claude Code and Codex choose a small, mid or large model for each sub-agent. Off by default.

    It is guidance: dangbu picks no model itself, and promises no saving.

    \b
    Example: dangbu routing on
    """
    if switch != "status":
        save_setting("routing", switch == "on")
    config = load_config()
    on, models = is_on(config), {host: models_for(host, config, _SECONDS_FOR_CODEX) for host in GUIDED_HOSTS}
    print_warnings(config.warnings)
    if as_json:
        print_json({"on": on, "models": models})
    else:
        print_view(_view(on, models))


def _view(on: bool, models: dict[str, dict[str, str]]) -> View:
    if on:
        title = tr("Model guidance is on", "모델 안내가 켜져 있습니다")
        lead = tr("Each new session is told of it.", "새 세션이 시작될 때마다 안내합니다.")
    else:
        title = tr("Model guidance is off", "모델 안내가 꺼져 있습니다")
        lead = tr("Turn it on with `dangbu routing on`.", "`dangbu routing on`으로 켤 수 있습니다.")
    rows = [[host_name(host), *(named.get(size, "?") for size in CLASSES)] for host, named in models.items()]
    blocks: list[Block] = [Table(rows, ["", *CLASSES])]
    if len(models["codex"]) < len(CLASSES):
        unknown = tr(
            "? Codex lists no such model here, so that class gets a reasoning effort alone.",
            "? Codex의 모델 목록에서 찾지 못한 등급입니다. 추론 강도만 안내합니다.",
        )
        blocks.append(Prose(unknown, "note"))
    limits = tr(
        "This is guidance, not automatic routing or a promised saving. Codex's classes are read from the "
        "descriptions in its model list, and are unmeasured. To name your own, set `subagentModels` in the config.",
        "안내일 뿐 자동 라우팅이 아니며 비용 절감을 보장하지 않습니다. Codex의 등급은 모델 목록의 설명을 보고 "
        "정한 것으로, 측정하지 않았습니다. 직접 정하려면 설정의 `subagentModels`를 쓰세요.",
    )
    return View(title, lead, [Section("", blocks), Section("", [Prose(limits, "note")])])

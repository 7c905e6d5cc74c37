import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.home.config import load_config, save_setting
from dangbu.home.locale import tr
from dangbu.hosts.routing import CLASSES, GUIDED_HOSTS, is_on, models_for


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
    on, models = is_on(config), {host: models_for(host, config) for host in GUIDED_HOSTS}
    print_warnings(config.warnings)
    if as_json:
        print_json({"on": on, "models": models})
        return
    state = tr("on, from the next session", "켜짐(새 세션부터)") if switch == "on" else tr("on", "켜짐")
    fields = [
        (tr("guidance", "모델 안내"), state if on else tr("off (`dangbu routing on`)", "꺼짐 (`dangbu routing on`)"))
    ]
    fields += [(host, ", ".join(f"{size} {models[host].get(size, '?')}" for size in CLASSES)) for host in GUIDED_HOSTS]
    records.print_fields(fields)
    click.echo(
        tr(
            "This is guidance, not automatic routing or a promised saving. Codex's classes are read from the "
            "descriptions in its model list, and are unmeasured. To name your own: subagentModels in the config.",
            "안내일 뿐 자동 라우팅이 아니며 비용 절감을 보장하지 않습니다. Codex의 등급은 "
            "모델 목록의 설명을 보고 정한 것으로, 측정하지 않았습니다. "
            "직접 정하려면 설정의 subagentModels를 쓰세요.",
        )
    )

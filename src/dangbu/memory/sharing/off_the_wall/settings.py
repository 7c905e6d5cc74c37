"""Off the Wall's config.json, in dangbu's keys."""

import os

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr

SETTINGS_FILE = "config.json"


def settings_to_carry(folder: str, ours: Config, warnings: list[str]) -> dict[str, object]:
    """What the user had there and has not set here. `judge.model` is only a default: it turns nothing on."""
    path = os.path.join(folder, SETTINGS_FILE)
    try:
        theirs = load_config(path) if os.path.exists(path) else Config()
        settings = _translated(theirs)
        complaints = theirs.warnings
    except DangbuError as error:
        complaints = [str(error)]
    if complaints:
        # Off the Wall switches everything off for such a file, so it does not tell what the user wanted.
        warnings += [*complaints, tr("No setting was carried over.", "설정은 옮기지 않았습니다.")]
        return {}
    return {key: value for key, value in settings.items() if ours.get(key) is None}


def _translated(theirs: Config) -> dict[str, object]:
    settings: dict[str, object] = {"routing": theirs.flag("routing", True)}  # It is on there by default.
    if not theirs.flag("capture", True):
        settings["memory.capture"] = False
    if not theirs.flag("recall", True):
        settings["memory.reminders"] = 0
    for name, host in (("claude", "claude-code"), ("codex", "codex")):
        if model := theirs.text(f"judge.{name}"):
            settings.setdefault("judge.model", f"{name}:{model}")
        for size in ("small", "mid", "large"):
            if model := theirs.text(f"models.{name}.{size}"):
                settings[f"subagentModels.{host}.{size}"] = model
    return settings

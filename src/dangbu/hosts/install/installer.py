"""Installing and uninstalling, host by host. Each step gives the lines that tell the user of it."""

import os

from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder
from dangbu.home.locale import tr
from dangbu.hosts.install.changes import Change, changes_to
from dangbu.hosts.install.claude_code import ClaudeCode
from dangbu.hosts.install.codex import Codex
from dangbu.hosts.install.launch import launcher_path
from dangbu.hosts.install.pi import Pi
from dangbu.hosts.install.wiring import Wiring
from dangbu.sidebar import install as vscode

WIRINGS: dict[str, Wiring] = {wiring.host: wiring for wiring in (Pi(), ClaudeCode(), Codex())}
EDITOR = "vscode"
TARGETS = (*WIRINGS, EDITOR)


def present_hosts() -> list[str]:
    return [host for host, wiring in WIRINGS.items() if wiring.is_present()]


def install(target: str, dry_run: bool) -> list[str]:
    if target == EDITOR:
        return vscode.install(dry_run)
    wiring = WIRINGS[target]
    changes = wiring.installing()
    if dry_run and changes:
        return _diffs(changes)
    if changes:
        make_state_folder()
    done = tr("installed", "설치했습니다") if changes else tr("already installed", "이미 설치되어 있습니다")
    return [f"{wiring.title}: {done}", *_apply(changes), *(f"  ! {problem}" for problem in wiring.problems())]


def uninstall(target: str, dry_run: bool) -> list[str]:
    """Nothing, if dangbu was not installed there."""
    if target == EDITOR:
        return vscode.uninstall(dry_run)
    wiring = WIRINGS[target]
    changes = wiring.uninstalling()
    if not changes:
        return []
    if not any(_may_use_launcher(other) for other in WIRINGS.values() if other is not wiring):
        changes += changes_to(launcher_path(), None)
    return _diffs(changes) if dry_run else [f"{wiring.title}: {tr('removed', '제거했습니다')}", *_apply(changes)]


def _may_use_launcher(wiring: Wiring) -> bool:
    try:
        return wiring.host != "pi" and bool(wiring.uninstalling())
    except DangbuError:
        return True


def _diffs(changes: list[Change]) -> list[str]:
    return [change.diff() if change.merges else _describe(change).strip() for change in changes]


def _apply(changes: list[Change]) -> list[str]:
    for change in changes:
        change.apply()
    return [_describe(change) for change in changes]


def _describe(change: Change) -> str:
    if change.after is None:
        verb = tr("delete", "삭제")
    else:
        verb = tr("create", "생성") if change.before is None else tr("change", "수정")
    home = os.path.expanduser("~")
    path = "~" + change.path.removeprefix(home) if change.path.startswith(home + os.sep) else change.path
    return f"  {verb} {path}"

"""What keeps rules from working though no read of the store fails. Hooks, `status` and `doctor` all ask here."""

import os
import time

from dangbu.home.files import state_path
from dangbu.home.locale import tr
from dangbu.live.folder import LIFETIME, LIVE_FOLDER
from dangbu.store import disk
from dangbu.store.database import (
    FILE_SUFFIXES,
    STORE_FILE,
    StoreError,
    damage_error,
    drop_loss,
    is_loss_told,
    lost_at,
    read_store,
    store_path,
)

CAUSES = ("lost", "damaged", "full", "read-only", "network")
SALVAGED = ".salvaged"  # Ends the name of a damaged store whose records have been copied out.


def troubles(*, tries_wal: bool = True) -> list[StoreError]:
    """Each says what to do. To try WAL takes a millisecond, and all the rest a tenth of one."""
    found = [_loss(), *map(damage_error, awaiting_salvage()[-1:]), _disk_trouble(tries_wal)]
    return [trouble for trouble in found if trouble]


def awaiting_salvage() -> list[str]:
    """The damaged stores that were set aside, oldest first."""
    try:
        names = sorted(name for name in os.listdir(state_path()) if name.startswith(f"{STORE_FILE}.damaged-"))
    except OSError:
        return []
    return [state_path(name) for name in names if not name.endswith(("-wal", "-shm", SALVAGED))]


def _loss() -> StoreError | None:
    """It ends with a backup or an import. For a user who has been told, also with any rule, or after a week."""
    if (when := lost_at()) is None:
        return None
    is_told = is_loss_told()
    if (is_told and when < time.time() - LIFETIME) or _has_rule(float("inf") if is_told else when):
        drop_loss()
        return None
    english = (
        f"{store_path()} was emptied or deleted, so your earlier habits and guards are off. Put a backup in its place, "
        "or `dangbu import` an export. Otherwise `dangbu learn` finds habits again, and `dangbu adopt` and "
        "`dangbu forbid` set guards."
    )
    korean = (
        f"{store_path()} 파일이 비워졌거나 삭제되어 이전의 습관과 가드가 적용되지 않습니다. 백업을 되돌려 놓거나 "
        "내보낸 파일을 `dangbu import`로 가져오세요. 없다면 습관은 `dangbu learn`, 가드는 `dangbu adopt`와 "
        "`dangbu forbid`로 되살리세요."
    )
    return StoreError("lost", tr(english, korean))


def _has_rule(kept_before: float) -> bool:
    """Or an imported one."""
    query = "SELECT 1 FROM corrections WHERE kind IN ('forbidden', 'standing') AND (learned_at < ? OR synced_at > 0)"
    try:
        if (store := read_store()) is None:
            return False
        with store:
            return store.execute(query, (kept_before,)).fetchone() is not None
    except StoreError:
        return False


def _disk_trouble(tries_wal: bool) -> StoreError | None:
    """A habit lets the retry of a call through, so it stops none where it cannot note the first try."""
    effect = tr(
        "so nothing new is kept, and habits may not stop calls. Forbidden lines still do.",
        "새 기록을 남기지 못하고, 습관은 호출을 막지 못할 수 있습니다. 금지 사항은 그대로 막습니다.",
    )
    paths = [state_path(), state_path(LIVE_FOLDER), *(store_path() + suffix for suffix in reversed(FILE_SUFFIXES))]
    # A side file may come and go meanwhile, so it must be there both before and after it is refused.
    refused = [path for path in paths if os.path.exists(path) and not os.access(path, os.W_OK) and os.path.exists(path)]
    failure = None if refused else disk.write_failure()
    if refused or isinstance(failure, PermissionError):
        path = refused[0] if refused else state_path()
        english = f"{path} is read-only, {effect} Make it writable, with the files beside and in it."
        korean = f"{path} 경로가 읽기 전용이라 {effect} 같은 폴더의 파일까지 쓰기 권한을 주세요."
        return StoreError("read-only", tr(english, korean))
    if failure:
        english = f"{state_path()} cannot be written ({failure.strerror}), {effect} Free some disk space."
        korean = f"{state_path()} 폴더에 쓸 수 없어({failure.strerror}) {effect} 디스크 공간을 확보하세요."
        return StoreError("full", tr(english, korean))
    return StoreError("network", disk.wal_advice()) if tries_wal and disk.lacks_wal() else None

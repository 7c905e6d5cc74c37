"""A project's records follow its folder. Where it is not sure that a folder is one that moved, the user is told.

All is keyed by the folder's path, so a move gives every row and file the new one.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from dangbu.home.choices import load_choices, save_choices, state_name
from dangbu.home.errors import DangbuError
from dangbu.home.files import state_path, write_atomically
from dangbu.home.folders import KnownFolder, all_known_folders, known_folder, look_at, note_folders, take_news
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of, main_folder, moved_path, note_move, project_name, project_of
from dangbu.language.quoting import printable
from dangbu.live.session import move_sessions
from dangbu.store.activity import flush_notes
from dangbu.store.database import Store, open_store, read_store
from dangbu.store.records import select

_TABLES = "corrections sightings terms tombstones silences stops injections judge_queue preferences".split()
_ANOTHER_MOVE = 1.0  # Seconds to wait for one that is under way: the records are then under neither name for sure.
_LASTING = """
    SELECT project, count(*), min(learned_at), max(learned_at) FROM corrections
    WHERE project != '' AND kind IN ('forbidden', 'standing') AND state != 'retired' GROUP BY project"""


def follow(folder: str, patience: float = 0) -> str | None:
    """Bring to this folder's project what is its own under another name.

    If the store cannot be written now, the name under which its records are meanwhile.
    """
    if not (here := look_at(main_folder(folder))):
        return None
    moves = []
    try:
        if moves := _moves_to(here):
            _make_moves(here, patience)
        _note(here)
    except (DangbuError, OSError) as error:
        if getattr(error, "cause", "") == "damaged":
            raise  # It has been set aside, and no later step would find that out.
        own = project_name(checkout_of(folder))
        sources = (project_name(old) for old, new in moves if new == here.path)
        return next((one for one in sources if one == own or not _is_part(one, here)), here.project) if moves else None
    return None


def move_here(old: str, folder: str) -> int:
    """On the user's word. The number of records that came."""
    new = main_folder(folder)
    names = (old, project_name(os.path.realpath(old)), project_of(old) if os.path.isdir(old) else None)
    with open_store() as store:
        known = {*store.projects(), *(one.project for one in all_known_folders())} - {project_name(new)}
        if not (project := next((name for name in names if name in known), None)):
            english = f"{printable(old)} is no other project that dangbu knows. See `dangbu list --all-projects`."
            korean = f"{printable(old)}: 그런 다른 프로젝트가 없습니다. `dangbu list --all-projects`로 확인하세요."
            raise DangbuError(tr(english, korean))
        count = len(select(store, "WHERE project = ?", project))
        _move(store, noted.path if (noted := known_folder(project)) else project, new)
    take_news(project_name(new))
    return count


# What is sure.


def _moves_to(here: KnownFolder) -> list[tuple[str, str]]:
    """Each from one folder to another, in order."""
    before = known_folder(here.project)
    is_settled = before and before.is_followed and before.is_same(here)
    others = [] if is_settled else [one for one in all_known_folders() if one.project != here.project]
    moves = [(one.path, here.path) for one in others if _has_become(one, here)][:1]
    if before and _is_replaced(before, here, by_a_known_one=bool(moves)):
        # Its records wait under a path of their own, until their folder is seen again.
        moves.insert(0, (here.path, f"{here.path}~{before.inode:x}"))
    projects = {*_projects(), *(one.project for one in all_known_folders())}
    return moves + [(part, here.path) for part in sorted(projects) if _is_part(part, here)]


def _has_become(old: KnownFolder, here: KnownFolder) -> bool:
    if (there := look_at(old.path)) and (there.is_same(old) or there.is_same_clone(old)):
        return False
    if old.is_same(here):
        return True
    # Within one file system that is a copy, whose original may be anywhere. Nor is one on an unplugged drive gone.
    is_mounted = _device_around(old.path) == old.device
    return not there and old.is_same_clone(here) and old.device != here.device and is_mounted


def _is_replaced(before: KnownFolder, here: KnownFolder, *, by_a_known_one: bool) -> bool:
    """Whether another project has this path now. A fresh clone in the same place is the same project."""
    if before.is_same(here) or before.is_same_clone(here):
        return False
    if before.remote and here.remote:
        return before.remote != here.remote
    with suppress(OSError), os.scandir(os.path.dirname(here.path)) as entries:
        beside = (look_at(entry.path) for entry in entries if entry.inode() == before.inode)
        return by_a_known_one or any(one and one.is_same(before) for one in beside)
    return by_a_known_one


def _is_part(project: str, here: KnownFolder) -> bool:
    """A submodule that was a project of its own, as each was in the first release."""
    if not project.startswith(here.project + os.sep):
        return False
    is_repository = any(os.path.exists(os.path.join(project, name)) for name in (".git", "HEAD"))
    return is_repository and project_of(project) == here.project


def _device_around(path: str) -> int:
    while not os.path.exists(path) and (parent := os.path.dirname(path)) != path:
        path = parent
    return os.stat(path).st_dev if os.path.exists(path) else -1


def _projects() -> list[str]:
    """Those in the store, and those with choices."""
    found = [project for _, values in _files("projects") if isinstance(project := values.get("project"), str)]
    if store := read_store():
        with store:
            found += store.projects()
    return sorted(set(found))


# What is not.


def _note(here: KnownFolder) -> None:
    before = known_folder(here.project)
    note_folders(_projects())  # After an upgrade, any of them may be renamed before it is next worked in.
    is_new = not (before and before.is_followed) or before.marks[:2] != here.marks[:2]
    here.is_followed, here.news = True, (is_new and _question(here)) or (before.news if before else "")
    here.save()


def _question(here: KnownFolder) -> str:
    """About a project whose folder is gone, if this one may be it."""
    if not (store := read_store()):
        return ""
    with store:
        lasting = {project: rest for project, *rest in store.execute(_LASTING)}
    own_since = lasting.pop(here.project, (0, float("inf"), 0))[1]
    likely = [
        (likeness, last, project, count)
        for project, (count, _, last) in lasting.items()
        if last < own_since and (likeness := _likeness(project, last, here))
    ]
    if not likely:
        return ""
    from shlex import quote

    gone = tuple(project + os.sep for _, _, project, _ in likely)  # What lay within one of them comes with it.
    _, _, project, count = max(one for one in likely if not one[2].startswith(gone))
    if not known_folder(project):
        KnownFolder(path=project).save()  # It was asked about.
    shown = printable(project)
    command = f"dangbu edit --moved-from {quote(shown)}"
    return tr(
        f"The folder of {shown} is gone, and its rules ({count}) do not apply here. If this is that project: {command}",
        f"{shown} 프로젝트의 폴더가 없어져 그 규칙 {count}개는 여기에 적용되지 않습니다. 같은 프로젝트라면: {command}",
    )


def _likeness(project: str, last_learned: float, here: KnownFolder) -> int:
    """0 if nothing suggests that this folder is that project's."""
    old = known_folder(project)
    if os.path.isdir(old.path if old else project):
        return 0
    (parent, name), (own_parent, own_name) = os.path.split(project), os.path.split(here.project)
    if old and old.inode:
        has_its_inode = (old.device, old.inode, old.birth, old.cloned) == (here.device, here.inode, 0, here.cloned)
        is_its_clone = old.cloned and old.cloned // 10**9 == here.cloned // 10**9 and not here.cloned % 10**9
        is_related = old.is_same_clone(here) or is_its_clone or (old.remote and old.remote == here.remote)
        has_its_name = name.partition("~")[0] == own_name and (parent == own_parent or not here.cloned)
        return 3 if has_its_inode or is_related else 2 if has_its_name else 0
    # It was gone before it could be looked at. A repository that was made after its last record is another.
    if here.cloned / 10**9 > last_learned:
        return 2 if name == own_name else 0
    return 2 if name == own_name else 1 if parent == own_parent or not old else 0


# Moving.


def _make_moves(here: KnownFolder, patience: float) -> None:
    from dangbu.store.progress import BusyError, alone

    try:
        with alone("moving", max(patience, _ANOTHER_MOVE)), open_store(patience) as store:
            for old, new in _moves_to(here):  # Another process may have made them meanwhile.
                _move(store, old, new)
    except BusyError as error:
        raise DangbuError(str(error)) from error


def _move(store: Store, old: str, new: str) -> None:
    """Rows first: if this is cut short, the note of the old folder is still there, and it is done again."""
    source, target, noted = project_name(old), project_name(new), known_folder(project_name(old))
    # A submodule stays where it is, and so does a project whose records the user takes to another.
    has_left = not os.path.isdir(old) or bool(noted and (there := look_at(old)) and not there.is_same(noted))
    inner = [one for one in _projects() if one.startswith(source + os.sep)] if has_left else []
    pairs = [(one, project_of(at)) for one in inner if _has_come(one, at := moved_path(one, source, new))]
    pairs.append((source, target))
    with store.transaction():
        flush_notes(store)
        for one, other in pairs:
            _move_rows(store, one, other)
        if has_left:  # A habit's guard is derived from the paths in the call that it corrected.
            paths = [json.dumps(path + os.sep, ensure_ascii=False)[1:-1] for path in (source, target)]
            store.execute("UPDATE corrections SET call = replace(call, ?, ?) WHERE project = ?", (*paths, target))
    now_at = new if has_left else old
    for one, other in pairs:
        _move_choices(one, other, old, now_at)
        move_sessions(one, other, old, now_at)
    if has_left:
        _move_chats(old, new)
        note_move(old, new)
    if noted and not os.path.isdir(new):
        KnownFolder(**vars(noted) | {"path": new}).save()
    for one, _ in pairs:
        KnownFolder(path=one).drop()


def _has_come(project: str, path: str) -> bool:
    """Of a project within the folder that moved."""
    return os.path.isdir(path) and not os.path.isdir(project)


def _move_rows(store: Store, source: str, target: str) -> None:
    twice = "WHERE project = ? AND fingerprint IN (SELECT fingerprint FROM corrections WHERE project = ?)"
    doubled = [one.id for pair in ((target, source), (source, target)) for one in select(store, twice, *pair)]
    queued = store.execute("SELECT turn, provenance FROM judge_queue WHERE project = ? AND provenance != ''", (source,))
    for turn, said in queued.fetchall():
        provenance = json.dumps(json.loads(said) | {"project": target}, ensure_ascii=False)
        store.execute("UPDATE judge_queue SET provenance = ? WHERE turn = ?", (provenance, turn))
    for table in _TABLES:
        store.execute(f"UPDATE OR IGNORE {table} SET project = ? WHERE project = ?", (target, source))
        store.execute(f"DELETE FROM {table} WHERE project = ?", (source,))  # The target has these rows already.
    for record_id in doubled:
        from dangbu.store.changes import merge_copies

        for record in select(store, "WHERE id = ? AND kind != 'task'", record_id):
            merge_copies(store, record)


def _move_choices(source: str, target: str, old: str, new: str) -> None:
    """What was chosen in the target stays. A skill or a brain may lie in the folder that moved."""
    choices = load_choices(source)
    if os.path.exists(choices.path):
        values = {key: moved_path(it, old, new) if isinstance(it, str) else it for key, it in choices.values.items()}
        values |= load_choices(target).values
        save_choices(target, **{key: value for key, value in values.items() if key != "project"})
        os.unlink(choices.path)


def _move_chats(old: str, new: str) -> None:
    for path, chat in _files("chats"):
        workspace = moved_path(str(chat.get("workspace")), old, new)
        moved = state_path("chats", f"{state_name(workspace)}.json")
        if workspace != str(chat.get("workspace")) and not os.path.exists(moved):
            write_atomically(moved, json.dumps(chat | {"workspace": workspace}))
            os.unlink(path)


def _files(folder: str) -> list[tuple[str, dict[str, object]]]:
    found = []
    for name in next(os.walk(state_path(folder)), ("", [], []))[2]:
        with suppress(OSError, ValueError, TypeError), open(path := state_path(folder, name), "rb") as file:
            found.append((path, dict(json.loads(file.read()))))
    return found

"""A project's records follow its repository. Of a folder that has no mark, the user is told that it is gone.

All is keyed by the folder's path, so a move gives every row and file the new one.
"""

import json
import os
from contextlib import suppress

from dangbu.home.choices import load_choices, projects_with_choices, save_choices, saved_objects, state_name
from dangbu.home.errors import DangbuError
from dangbu.home.files import remove_file, state_path, write_atomically
from dangbu.home.folders import Note, mark_of, note_folders, note_of, note_path
from dangbu.home.locale import tr
from dangbu.home.project import log_move, main_folder, moved_path, project_name, project_of
from dangbu.language.quoting import printable
from dangbu.live.pause import paused_projects, paused_since
from dangbu.live.session import move_sessions
from dangbu.store.activity import flush_notes
from dangbu.store.adopted import watch_files, watched_files
from dangbu.store.database import Store, open_store, read_store
from dangbu.store.records import select

_TABLES = """corrections sightings terms tombstones silences stops injections judge_queue preferences
    instruction_lines negative_lines chat_turns""".split()
_ANOTHER_MOVE = 1.0  # Seconds to wait for one that is under way: the records are then under neither name for sure.
_RULES = """SELECT project, min(learned_at), max(learned_at) FROM corrections
    WHERE project != '' AND kind IN ('forbidden', 'standing') AND state != 'retired' GROUP BY project"""


def follow(folder: str, patience: float = 0) -> str | None:
    """Bring to this folder's project what is its own. If the store cannot be written now, the name to use meanwhile."""
    if not os.path.isdir(here := main_folder(folder)):
        return None
    name, mark, meanwhile = project_name(here), mark_of(here), None
    try:
        projects = _projects()
        # While any repository is at the old path its records stay there, so two that swap names swap records.
        renamed = [one for one in projects if mark and (note := note_of(one)).mark == mark and note.is_gone]
        renamed += [one for one in _legacy_names(here) if one in projects]
        if sources := renamed + [one for one in projects if _is_submodule(one, name)]:
            meanwhile = renamed[0] if renamed else name
            _move_all(sources, here, patience)
            meanwhile = None
        note_folders(projects)  # After an upgrade, any of them may be renamed before it is next worked in.
        Note(here, mark, followed=True).save()
    except (DangbuError, OSError) as error:
        if getattr(error, "cause", "") == "damaged":
            raise  # It has been set aside, and no later step would find that out.
    return meanwhile


def move_here(old: str, folder: str) -> int:
    """On the user's word. The number of records that came."""
    from dangbu.store.history import projects_in_history  # Hooks import this module.

    here = main_folder(folder)
    names = (old, project_name(os.path.realpath(old)), project_of(old) if os.path.isdir(old) else None)
    others = {*_projects(), *projects_in_history()} - {project_name(here)}
    if not (source := next((name for name in names if name in others), None)):
        english = f"{printable(old)} is no other project that dangbu knows. See `dangbu list --all-projects`."
        korean = f"{printable(old)}: 그런 다른 프로젝트가 없습니다. `dangbu list --all-projects`로 확인하세요."
        raise DangbuError(tr(english, korean))
    with open_store() as store:
        count = len(select(store, "WHERE project = ?", source))
        _move(store, source, here)
    return count


def tell_of_gone_folder(here: Note) -> str:
    """At the first visit to a folder: name a project without a mark that it may have been. Each is named once."""
    here.visited = True
    here.save()
    first_rule, last_rule = {}, {one: paused_since(one) or 0 for one in paused_projects()}
    if store := read_store():
        with store:
            for project, first, last in store.execute(_RULES):
                first_rule[project], last_rule[project] = first, max(last, last_rule.get(project, 0))
    own = project_name(here.path)
    for project in sorted(last_rule, key=last_rule.__getitem__, reverse=True):
        note = note_of(project)
        is_near = os.path.dirname(project) == os.path.dirname(own) or os.path.basename(project) == os.path.basename(own)
        if note.mark or note.told or not (is_near and note.is_gone):
            continue
        if _made_at(here) < last_rule[project] < first_rule.get(own, float("inf")):
            from shlex import quote

            note.told = True
            note.save()
            command = f"dangbu edit --moved-from {quote(shown := printable(project))}"
            english = f"The folder {shown} is gone. If it was renamed, run this in the new one to keep its rules"
            korean = f"{shown} 폴더가 없어졌습니다. 이름을 바꾼 것이라면 새 폴더에서 다음을 실행해 규칙을 가져오세요"
            return f"{tr(english, korean)}: {command}"
    return ""


def _made_at(folder: Note) -> float:
    """Outside git, the time of the oldest thing in it."""
    paths = (os.path.join(folder.path, name) for name in (os.curdir, *os.listdir(folder.path)))
    return folder.mark / 10**6 or min(os.lstat(path).st_mtime for path in paths)


def _legacy_names(folder: str) -> list[str]:
    """The first release read a folder's name in the locale's encoding. A hook need not have the terminal's locale."""
    import locale

    on_disk = os.fsencode(folder)
    names = {project_name(on_disk.decode(one, "surrogateescape")) for one in (locale.getencoding(), "euc-kr")}
    others = sorted(names - {project_name(folder)})
    return [name for name in others if (note := note_of(name)).is_gone and not note.mark]


def _is_submodule(project: str, of: str) -> bool:
    """Each was a project of its own in the first release. That of a submodule's worktree was its git folder."""
    inside = (os.path.join(project, name) for name in (".git", "HEAD"))
    return project.startswith(of + os.sep) and any(map(os.path.exists, inside)) and project_of(project) == of


def _projects() -> list[str]:
    """Each that has rows, choices or a note."""
    found = projects_with_choices()
    found += [project_name(str(note.get("path", ""))) for _, note in saved_objects("folders")]
    if store := read_store():
        with store:
            found += store.projects()
    return sorted(set(found) - {""})


def _move_all(sources: list[str], here: str, patience: float) -> None:
    from dangbu.store.progress import BusyError, alone

    try:
        with alone("moving", max(patience, _ANOTHER_MOVE)), open_store(patience) as store:
            for source in sorted(set(sources) & set(_projects())):  # Another process may have been first.
                _move(store, source, here)
    except BusyError as error:
        raise DangbuError(str(error)) from error


def _move(store: Store, source: str, folder: str) -> None:
    """The note goes last: if this is cut short, it is done again."""
    if source == (target := project_of(folder)):
        return
    note = note_of(source)
    # A submodule stays where it is, and so does a project whose records the user takes to another.
    old, new = note.path, folder if note.is_gone else note.path
    for inner in reversed(_projects()):
        now_at = moved_path(inner, source, new)
        if inner != source and os.path.isdir(now_at) and not os.path.isdir(inner):
            _move(store, inner, now_at)
    _move_rows(store, source, target, old, new)
    _move_choices(source, target, old, new)
    move_sessions(source, target, old, new)
    if new != old:
        _move_chats(old, new)
        log_move(old, new)
    with suppress(FileNotFoundError):
        remove_file(note_path(source))


def _move_rows(store: Store, source: str, target: str, old: str, new: str) -> None:
    from dangbu.store.changes import merge_copies

    with store.transaction():
        flush_notes(store)
        if files := watched_files(store, source):
            watch_files(store, target, files)
        twice = "WHERE project = ? AND fingerprint IN (SELECT fingerprint FROM corrections WHERE project = ?)"
        doubled = select(store, twice, target, source) + select(store, twice, source, target)
        for table in _TABLES:
            store.execute(f"UPDATE OR IGNORE {table} SET project = ? WHERE project = ?", (target, source))
            store.execute(f"DELETE FROM {table} WHERE project = ?", (source,))  # The target has these rows already.
        said_here = "provenance = json_set(provenance, '$.project', project) WHERE project = ? AND provenance != ''"
        store.execute(f"UPDATE judge_queue SET {said_here}", (target,))
        # A habit's guard is derived from the paths in the call that it corrected.
        paths = [json.dumps(project_name(path) + os.sep, ensure_ascii=False)[1:-1] for path in (old, new)]
        store.execute("UPDATE corrections SET call = replace(call, ?, ?) WHERE project = ?", (*paths, target))
        for copy in doubled:
            for record in select(store, "WHERE id = ? AND kind != 'task'", copy.id):  # Unless it was just merged.
                merge_copies(store, record)


def _move_choices(source: str, target: str, old: str, new: str) -> None:
    """What was chosen in the target stays. A skill or a brain may lie in the folder that moved."""
    choices = load_choices(source)
    if os.path.exists(choices.path):
        values = {key: moved_path(it, old, new) if isinstance(it, str) else it for key, it in choices.values.items()}
        values |= load_choices(target).values
        save_choices(target, **{key: value for key, value in values.items() if key != "project"})
        remove_file(choices.path)


def _move_chats(old: str, new: str) -> None:
    """Those that release 0.1 kept in files, until a sidebar takes them into the store."""
    for path, chat in saved_objects("chats"):
        workspace = moved_path(str(chat.get("workspace")), old, new)
        moved = state_path("chats", f"{state_name(workspace)}.json")
        if workspace != str(chat.get("workspace")) and not os.path.exists(moved):
            write_atomically(moved, json.dumps(chat | {"workspace": workspace}))
            remove_file(path)

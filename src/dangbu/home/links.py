"""No link in a repository leads dangbu out of it, and none of its files is read without end.

Every refusal is an OSError that says why, so a caller treats it like any file that it cannot read. Hooks import this.
"""

import errno
import os
import stat

from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of, is_inside, main_folder, outermost, own_git_folder, project_name


def check_links(path: str | os.PathLike[str], project: str = "") -> None:
    """Refuse a path on which a link leaves the git repository that holds it, or else the folder `project`.

    The path need not exist. The user's own links, in their home or their dotfiles, may lead anywhere.
    """
    step = os.fspath(path) if os.path.isabs(path) else os.path.join(os.getcwd(), path)
    while (target := os.path.realpath(step)) != step and (parent := os.path.dirname(step)) != step:
        folder = os.path.realpath(parent)
        is_link = target != os.path.normpath(os.path.join(folder, os.path.basename(step)))
        if is_link and (top := _top_around(folder, project)) and not _stays(step, target, top):
            link = os.path.relpath(os.path.join(folder, os.path.basename(step)), top)
            english = f"the link {link} leads out of its project, to {target}, and is not followed"
            korean = f"{link} 링크가 프로젝트 밖({target})을 가리켜 따라가지 않습니다"
            raise OSError(errno.EPERM, tr(english, korean), os.fspath(path))
        step = parent


def read_start(path: str | os.PathLike[str], most: int, project: str = "") -> bytes:
    """At most so many bytes of a file that a repository may have brought. Never those of a pipe or a device."""
    mode = os.stat(path).st_mode
    check_links(path, project)
    if not stat.S_ISREG(mode):
        raise OSError(errno.EPERM, tr("it is no ordinary file", "일반 파일이 아닙니다"), os.fspath(path))
    with open(path, "rb") as file:
        return file.read(most)


def read_whole(path: str | os.PathLike[str], most: int, project: str = "") -> bytes:
    """Likewise, but a larger file is refused. It goes by what was read, as some files lie about their size."""
    if len(data := read_start(path, most + 1, project)) > most:
        size = f"{most / 10**6:g} MB" if most >= 10**6 else f"{most // 1000} kB"
        raise OSError(errno.EPERM, tr(f"it is over {size}", f"{size}가 넘습니다"), os.fspath(path))
    return data


def _stays(link: str, target: str, top: str) -> bool:
    """Git's own folder is outside too: it holds credentials, and programs that git runs."""
    top = top if is_inside(target, top) else _main_checkout(top)
    if not is_inside(target, top) or ".git" in target[len(top) :].lower().split(os.sep):
        return False
    # `realpath` gives up without a word at a loop or a very long path, so its answer is tested.
    is_same = not os.path.exists(link) or (os.path.exists(target) and os.path.samefile(link, target))
    return is_same and os.path.realpath(target) == target


def _main_checkout(top: str) -> str:
    """People link what git ignores from there into a worktree. It must have that worktree on its books."""
    main = main_folder(top)
    return main if os.path.dirname(own_git_folder(top) or "") == os.path.join(main, ".git", "worktrees") else top


def _top_around(folder: str, project: str) -> str:
    """What a link in this folder may not leave. Empty if the link is the user's own."""
    top = outermost(checkout_of(folder))
    if not os.path.exists(os.path.join(top, ".git")):
        while project_name(top) != project:
            if top == (top := os.path.dirname(top)):
                return ""
    home = os.path.expanduser("~")
    agents = (os.path.join(home, ".agents"), *(host.path() for host in HOSTS.values()))
    own = (home, *agents, *(os.path.join(one, "skills") for one in agents))
    return "" if any(is_inside(os.path.realpath(one), top) for one in own) else top

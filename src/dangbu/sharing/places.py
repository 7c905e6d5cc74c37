"""A project's label in a file, and the folder that it stands for on this machine."""

import os
import re
import subprocess
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import git_folder, project_of
from dangbu.home.text import clean
from dangbu.language.quoting import printable
from dangbu.store import records
from dangbu.store.database import Store
from dangbu.store.quotes import short_hash
from dangbu.store.records import EVERYWHERE
from dangbu.transcripts.finder import folders_in_history

GLOBAL = "*"  # The label of what applies in every project.
UNLABELLED = "(none)"
_LOCAL = "local:"
_GIT_SECONDS = 10
# `scheme://user:password@host:port/path` or scp's `user@host:path`; a host of one letter is a Windows drive.
_NETWORK_REMOTE = r"(?!file:)(?:[\w+]+://(?:.*@)?([^/:]+)(?::\d*)?/|(?:[^/@]*@)?([^/\\:]{2,}):)(.+?)(?:[?#].*)?"

Places = dict[str, str]  # The project that each label's lines go to.


@dataclass(frozen=True, slots=True)
class Destination:
    """`here` is the working directory's project, or the one that the user chose. `label` picks one from the source."""

    here: str
    is_chosen: bool = False
    label: str = ""


def place(labels: Collection[str], destination: Destination, locate: Callable[[set[str]], Places]) -> Places:
    """A chosen project never gets the lines of several others at once."""
    if destination.label:
        if destination.label not in labels:
            missing, known = printable(destination.label), printable(", ".join(sorted(labels)))
            english = f"No project there is labelled '{missing}'. There are: {known}"
            raise DangbuError(tr(english, f"'{missing}' 프로젝트가 없습니다. 있는 것: {known}"))
        return {destination.label: destination.here}
    projects = set(labels) - {GLOBAL}
    if not destination.is_chosen:
        return {GLOBAL: EVERYWHERE} | locate(projects)
    if len(projects) > 1:
        projects = {label for label, project in locate(projects).items() if project == destination.here}
    return dict.fromkeys([GLOBAL, *projects], destination.here)


def label_of(project: str) -> str:
    """Its git remote, however that is spelled and without credentials; else its folder's name and a hash."""
    return _labels_of(project)[0] if project else GLOBAL


def locate_labels(store: Store, here: str, labels: set[str]) -> Places:
    """By any of a project's remotes, so that a fork finds its upstream's lines. Of several clones, `here` is first."""
    places = {UNLABELLED: here} if UNLABELLED in labels else {}
    by_name: Places = {}
    seen = set()
    for project in map(project_of, known_folders(store, here)):
        if project not in seen and os.path.isdir(project):
            seen.add(project)
            places = {label: project for label in _labels_of(project) if label in labels} | places
            by_name.setdefault(_name(_local_label(project)), project)
        if len(places) == len(labels):
            return places
    # A project without a remote has only its folder's name to be known by.
    names = [_name(label) for label in labels]
    if len(names) == 1 and here != project_of(os.path.expanduser("~")):
        by_name.setdefault(names[0], here)
    local = (label for label in labels if label.startswith(_LOCAL) and names.count(_name(label)) == 1)
    return {label: by_name[_name(label)] for label in local if _name(label) in by_name} | places


def known_folders(store: Store, here: str) -> Iterator[str]:
    """Wherever the user is known to have worked, the cheapest to find out first. Some may be gone."""
    yield here
    yield from records.projects(store)
    yield from folders_in_history()


def _labels_of(project: str) -> list[str]:
    """Every label that this project answers to, `origin`'s first."""
    remotes: list[list[str]] = []
    with suppress(OSError, subprocess.TimeoutExpired):
        if folder := git_folder(project):
            # Reading the file by name runs nothing of the repository's, and works whoever owns it.
            command = ["git", "config", "--file", os.path.join(folder, "config"), "--get-regexp", r"^remote\..*\.url$"]
            listed = subprocess.run(command, capture_output=True, timeout=_GIT_SECONDS, check=False).stdout
            remotes = [line.split(" ", 1) for line in listed.decode(errors="replace").splitlines() if " " in line]
    remotes.sort(key=lambda remote: remote[0] != "remote.origin.url")
    return [*(_remote_label(url.strip(), project) for _, url in remotes), _local_label(project)]


def _remote_label(url: str, project: str) -> str:
    if remote := re.fullmatch(_NETWORK_REMOTE, url):
        return f"{remote[1] or remote[2]}/{remote[3].strip('/')}".lower().removesuffix(".git")
    return _local_label(project_of(os.path.join(project, url.removeprefix("file://"))))


def _local_label(project: str) -> str:
    return f"{_LOCAL}{clean(os.path.basename(project))}#{short_hash(project)[:6]}"


def _name(label: str) -> str:
    return label.rpartition("#")[0].casefold()

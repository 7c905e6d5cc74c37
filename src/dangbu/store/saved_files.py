"""The files beside the store that can hold a user's words: replay runs, the log, and the compaction kept for debugging.

One that holds what is forgotten is deleted whole, since a model's answer in it may say the same in other words.
"""

import glob
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from dangbu.home.files import make_state_folder, read_bytes, remove_file, state_path, write_atomically
from dangbu.live.health import LOG_FILE
from dangbu.store.quotes import LONGEST_QUOTE, bare_words, fingerprints, short_hash

RUNS_FOLDER = "replay"
_ELSEWHERE = ".elsewhere"  # In that folder, a file that holds the path of a run which the user put in another.
_OF_A_RUN = ("plan.json*", "case-[0-9]*.json*")  # With the drafts that a kill may leave.


def note_run_elsewhere(folder: str) -> None:
    name = short_hash(ascii(folder)) + _ELSEWHERE
    write_atomically(os.path.join(make_state_folder(RUNS_FOLDER), name), os.fsencode(folder))


def erase_files_holding(wordings: Iterable[str], marks: Collection[str] = (), origin: str = "") -> None:
    """`marks` are fingerprints, which are all that is left of a reworded quote. `origin` is a session or a project."""
    wanted = [words for words in map(bare_words, wordings) if words]

    def is_forgotten(text: str) -> bool:
        bare = bare_words(text)
        is_marked = bool(marks) and len(text) <= LONGEST_QUOTE and any(mark in marks for mark in fingerprints(text))
        return is_marked or text == origin or any(words in bare for words in wanted)

    _delete(path for path in _saved_files() if _holds(path, is_forgotten))


def erase_saved_files() -> None:
    _delete(_saved_files())
    shutil.rmtree(state_path(RUNS_FOLDER), ignore_errors=True)


def _saved_files() -> list[str]:
    paths = _matching(state_path(), f"{LOG_FILE}*", "last-compaction.json*")
    for run in _matching(state_path(RUNS_FOLDER), "*"):
        if run.endswith(_ELSEWHERE):
            paths += filter(_is_of_a_run, _matching(os.fsdecode(read_bytes(run)), *_OF_A_RUN))
        else:
            paths += _matching(run, *_OF_A_RUN)
    return paths


def _matching(folder: str, *patterns: str) -> list[str]:
    return [path for pattern in patterns for path in glob.glob(os.path.join(glob.escape(folder), pattern))]


def _is_of_a_run(path: str) -> bool:
    """The user's folder may have come to hold a file of their own by such a name."""
    saved = _content(path)
    return isinstance(saved, dict) and saved.keys() in ({"settings", "selection"}, {"case", "calls"})


def _holds(path: str, is_forgotten: Callable[[str], bool]) -> bool:
    return any(map(is_forgotten, filter(None, set(_texts(_content(path))))))


def _content(path: str) -> object:
    """Its JSON, or else its text."""
    text = ""
    with suppress(OSError, ValueError, RecursionError):
        if os.path.isfile(path):
            text = read_bytes(path).decode(errors="replace")
            return json.loads(text)
    return text


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _delete(paths: Iterable[str]) -> None:
    """One that cannot go is reported, after all the others have gone."""
    failures = []
    for path in paths:
        try:
            remove_file(path)
        except FileNotFoundError:
            continue
        except OSError as error:
            failures.append(error)
    if failures:
        raise failures[0]

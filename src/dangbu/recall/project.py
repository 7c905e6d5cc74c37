"""Recall's `project` scope: the other sessions of one project, by the history's index where that can answer."""

import os
from contextlib import suppress

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.language.quoting import day
from dangbu.live.pause import is_project_paused
from dangbu.recall.history import search_history
from dangbu.recall.indexing import update_for_search
from dangbu.recall.matcher import PATTERN_MARKS
from dangbu.recall.query import Hit, Query, Source, tag_of
from dangbu.recall.screen import Screen
from dangbu.recall.terms import Wanted
from dangbu.store.history import Filter, open_history
from dangbu.transcripts.finder import find_sessions

_MOST_HITS = 100
_LEAST_SHARE = 0.66  # With fewer of the words than this in any message, they were probably in a tool's output.


class OtherSessions:
    """Either `hits` from the index, or `sources` to read, the newest first."""

    def __init__(self, source: Source, folder: str, query: Query) -> None:
        self.project, self.own = project_of(folder), os.path.realpath(source.path)
        self.hits: list[Hit] = []
        self.sources: list[Source] = []
        self.warnings: list[str] = []
        if is_project_paused(self.project):
            self.warnings.append(tr("This project is paused.", "이 프로젝트는 멈춘 상태입니다."))
            return
        try:
            paths = self._search_index(query)
        except (DangbuError, OSError) as error:  # As in an agent's sandbox, where the state folder is read-only.
            self.warnings.append(str(error))
            paths = find_sessions(project=self.project)
        with suppress(DangbuError):  # Without the store none may be read, and the index has already said why.
            screen = Screen(self.project) if paths else None
            self.sources = [Source(path, screen=screen) for path in paths if os.path.realpath(path) != self.own]

    def _search_index(self, query: Query) -> list[str]:
        """Fill `hits`; or, where the index cannot answer, return the transcripts to read instead."""
        with open_history() as history:
            self.warnings += update_for_search(history, self.project)
            paths = {one.number: one.path for one in history.transcripts() if one.project == self.project}
            own = next((number for number, path in paths.items() if os.path.realpath(path) == self.own), None)
            selection = Filter(self.project, other_than=own or 0)
            if query.role in ("", "user", "assistant") and PATTERN_MARKS.isdisjoint(query.text):
                wanted = Wanted(query.text)
                found = search_history(history, wanted, selection._replace(role=query.role or None), _MOST_HITS)
                if any(one.share >= _LEAST_SHARE for one in found):
                    self.hits = [
                        Hit(
                            tag_of(one.transcript.path) + one.excerpt.ref,
                            one.excerpt.line,
                            "user" if one.role == "user" else "assistant",
                            wanted.shown(one.text)[0],
                            one.transcript.path,
                            off_branch=not one.excerpt.on_branch,
                            host=one.transcript.host,
                            date=day(one.excerpt.time),
                        )
                        for one in found
                    ]
                    return []
            return [paths[number] for number in history.latest(selection) if number in paths]

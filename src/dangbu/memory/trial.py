"""A call or an answer tried against a project's guards, outside any session: nothing is run, bounced or recorded."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from dangbu.calls.call import ToolCall
from dangbu.guards.globs import Place
from dangbu.guards.guard import ANSWER, words_of
from dangbu.guards.verdict import offence_in, offence_of, waiting_command
from dangbu.home.project import checkout_of, project_of
from dangbu.memory.enforcement import Guarded, triggered
from dangbu.memory.store import read_store


class Finding(NamedTuple):
    guarded: Guarded
    subject: str  # The command, path or words that offend.


def try_call(call: ToolCall, folder: str) -> list[Finding]:
    place = Place(checkout_of(folder), os.path.realpath(folder), os.path.expanduser("~"))
    findings = []
    for one in _in_force(words_of(call, folder), folder):
        check = waiting_command if one.guard.kind == "order" else offence_of
        if (subject := check(call, one.guard, place)) is not None:
            findings.append(Finding(one, subject))
    return findings


def try_answer(answer: str, folder: str) -> list[Finding]:
    return [Finding(one, said) for one in _in_force([ANSWER], folder) if (said := offence_in(answer, one.guard))]


def _in_force(words: Iterable[str], folder: str) -> list[Guarded]:
    if (store := read_store()) is None:
        return []
    with store:
        return triggered(store, words, project_of(folder), "")

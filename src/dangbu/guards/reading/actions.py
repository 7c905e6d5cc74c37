"""The commands that a clause calls by an everyday name, such as "force push" or "배포"."""

import re

from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.words.actions import ACTIONS
from dangbu.guards.words.grammar import word
from dangbu.guards.words.programs import THINGS
from dangbu.language.grammar import MASK


def actions_in(topic: Topic, programs: list[str]) -> tuple[list[str], list[str]]:
    """The patterns of the exact actions and of the everyday ones. A program that is named picks among them."""
    text = topic.view
    for term in topic.terms:
        if not term.is_bare_program and term.kind != "name":
            text = text[: term.start] + MASK * (term.end - term.start) + text[term.end :]
    found: tuple[list[str], list[str]] = ([], [])
    for action in ACTIONS:
        if not (name := word(action.names).search(text)):
            continue
        patterns = [pattern.strip() for pattern in action.commands.split(";")]
        if programs and not (patterns := _run_by(patterns, programs)):
            continue
        if action.everyday and _is_only_an_object(name, topic):
            continue
        # In "create branches or PRs" the verb serves the next action too.
        shared = re.match(r"(?:creat|delet|remov|clos|run|open|mak)\w* (?=.*(?:,| or| and) )", text[name.start() :])
        start = name.start() + (name[0].rfind(" ") + 1 if shared else 0)
        text = text[:start] + " " * (name.end() - start) + text[name.end() :]
        _take_action(topic, name)
        found[action.everyday].extend(patterns)
    return found


def unless_narrowed(everyday: list[str], topic: Topic) -> list[str]:
    """ "Don't commit secrets" forbids no commit. Which test or service is meant, a command line does show."""
    topic.take(r"(?:or|nor) \w+(?= *$)")  # One more thing in the list, which narrows nothing.
    which = (
        topic.take_meanings(THINGS) + topic.leftover() + [term.text for term in topic.having("name", "code", "path")]
    )
    if everyday in ([":test"], ["* restart"]) and len(which) == 1 and which[0].isascii():
        return [f"{everyday[0]} ~{which[0].strip('*/')}"]
    return [] if which else everyday


def _is_only_an_object(name: re.Match[str], topic: Topic) -> bool:
    """As "build" is in "don't delete the build" and "빌드 폴더 지우지 마"."""
    other = topic.prose[name.end() :] if topic.korean else topic.prose[: name.start()]
    is_listed = re.search(r"\b(?:or|nor|and)\b|,|거나|지도|하고", other) is not None
    return not is_listed and bool(verbs_in(other) & {"change", "delete", "read"})


def _take_action(topic: Topic, name: re.Match[str]) -> None:
    """Its first and last words are understood. Those between them, as in "run the slow tests", are not."""
    words = list(re.finditer(r"\S+", name[0]))
    ending = re.match("[가-힣]*", topic.view[name.end() :])
    topic.blank(name.start(), name.start() + words[0].end())
    topic.blank(name.start() + words[-1].start(), name.end() + (ending.end() if ending else 0))
    topic.take("dev|development|local|test(?= )|pull|개발")
    topic.terms = [term for term in topic.terms if term.kind != "name" or not name.start() <= term.start < name.end()]


def _run_by(patterns: list[str], programs: list[str]) -> list[str]:
    chosen = []
    for pattern in patterns:
        first, _, rest = pattern.partition(" ")
        if "<" in rest and any(program in re.split("[ |<]", pattern) for program in programs):
            chosen.append(pattern)
        else:
            chosen += [f"{program} {rest}" for program in programs if program in first.split("|")]
    return chosen

"""The git branches to which a ban is confined."""

import re

from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.actions import ACTIONS
from dangbu.guards.words.grammar import BRANCHES, says, word

_ABOUT_GIT = r"(?:push|commit|merg|rebas|branch)\w*|git|푸[시쉬]|커밋|(?<!나)머지|병합|리베이스|올[리려]|브랜치"
_ON_A_BRANCH = ("push", "commit", "merge", "rebase", "reset", "branch", "checkout", "switch")
_NAMED_BRANCH = r"(?<![\w/*-])([a-z][\w/*.-]*)`? ?(?:branch(?:es)?\b|브랜치)"
_NOT_A_BRANCH = (
    r"the|a|any|new|or|this|that|my|your|our|other|remote|local|current|shared|protected|feature|to|on|delete"
    r"|switch|change|create"
)
_PROTECTED = r"(?:shared|protected|default) branch(?:es)?|(?:공유|공용|보호된?|기본) ?브랜치"


def branches_in(topic: Topic) -> list[str]:
    """They are taken out of the topic."""
    commands = [term.text for term in topic.having("command")]
    if not says(topic.view, _ABOUT_GIT) and not any(command.startswith("git ") for command in commands):
        return []
    branches = ["main", "master", "develop"] if topic.take(_PROTECTED) else []
    for term in filter(_is_branch, topic.having("name", "path", "code")):
        branches.append(f"{term.text}*" if term.text.endswith("/") else term.text)
        topic.terms.remove(term)
    is_git = all(command.startswith("git") for command in commands)
    usual = f"{BRANCHES}|staging|production|prod|dev|release" if is_git else BRANCHES
    for name in _called_a_branch(topic) + [name.lower() for name in word(usual).findall(topic.prose)]:
        topic.take(re.escape(name))
        branches.append({"메인": "main", "마스터": "master"}.get(name, name))
    branches += [f"{name}/*" for name in branches if name in ("release", "hotfix")]
    return list(dict.fromkeys(branches))


def _is_branch(term: Term) -> bool:
    is_usual = says(term.text, BRANCHES) or term.text.startswith(("release/", "hotfix/"))
    return is_usual or term.after.startswith(("branch", "브랜치"))


def _called_a_branch(topic: Topic) -> list[str]:
    """As `qa` is in "the qa branch"."""
    names = [name for name in re.findall(_NAMED_BRANCH, topic.prose) if name in topic.leftover()]
    is_no_name = "|".join([_NOT_A_BRANCH, *(action.names for action in ACTIONS)])
    return [name for name in names if not word(is_no_name).fullmatch(name)]


def on_branches(pattern: str, branches: list[str]) -> str:
    words = pattern.split()
    if words[:2] == ["git", "push"] and len(words) > 3 and says(words[-1], BRANCHES):
        return " ".join([*(text for text in words[:-1] if text != "origin"), f"@{words[-1]}"])
    is_on_branch = words[0] == "git" and any(text in _ON_A_BRANCH for text in words[1:2])
    return f"{pattern} @{'|'.join(branches)}" if branches and is_on_branch else pattern

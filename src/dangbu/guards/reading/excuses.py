"""The exceptions and alternatives that the other clauses of a rule give to its ban."""

import re

from dangbu.calls.command import program_name
from dangbu.guards.guard import Guard
from dangbu.guards.reading.content import scope_of
from dangbu.guards.reading.paths import globs_of
from dangbu.guards.reading.patterns import pattern_of
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.words.grammar import meanings
from dangbu.language.grammar import Clause


def excused(guard: Guard, clauses: list[Clause]) -> Guard:
    """What the rule asks for or allows in its other clauses is never stopped."""
    for clause in clauses:
        if clause.stance == "ban" and clause.excepted and guard.kind == "command":
            guard.unless += _excusing_commands(Topic(clause.excepted), guard, lenient=True)
        elif clause.stance != "ban" and guard.kind == "command":
            guard.unless += _excusing_commands(Topic.of(clause), guard, lenient=clause.is_leave)
            guard.unless = _by_exact_name(clause, clauses) or guard.unless
        elif clause.is_leave and guard.kind == "content":
            guard.unless += scope_of(Topic(clause.words, "edit"))
        elif (clause.is_leave or clause.stance == "want") and guard.kind == "path":
            _excuse_paths(guard, clause)
        if clause.stance == "want" and not guard.alternative:
            guard.alternative = clause.source.text
    return guard


def _excusing_commands(topic: Topic, guard: Guard, lenient: bool) -> list[str]:
    """A wish for `git push` must not excuse `git push --force`: it has to say something that the ban does not."""
    banned = [set(re.split("[ |]", pattern)) for pattern in guard.patterns]
    wanted = [pattern_of(term.text) for term in topic.having("command")]
    wanted += [f"* {term.text.split()[0]}" for term in topic.having("flag")]
    if lenient and not wanted:
        names = topic.leftover() + [term.text for term in topic.terms]
        wanted += [f"* ~{name}" for name in names if name.isascii() and not any(name in words for words in banned)]
        wanted += ["* ~local|localhost|dev"] if re.search("local|로컬", topic.view) else []
    narrower = [pattern for pattern in wanted if not any(set(re.split("[ |]", pattern)) <= words for words in banned)]
    is_flagged = any(" -" in pattern or " @" in pattern for pattern in guard.patterns)
    programs = {pattern.split()[0] for pattern in guard.patterns}
    if is_flagged:  # `git push origin topic --force` is not excused by its remote.
        narrower = [
            it for it in narrower if " -" in it or (lenient and it[0] == "*") or it.split()[0] not in programs | {"*"}
        ]
        narrower = [it for it in narrower if "*" not in programs or " -" in it]
    return narrower


def _by_exact_name(wish: Clause, clauses: list[Clause]) -> list[str]:
    """`python3` and `python` are one program to a guard, until a rule sets one against the other."""
    wanted = [term.text.split() for term in Topic.of(wish).having("command")]
    banned = [term.text.split()[0] for it in clauses if it.stance == "ban" for term in Topic.of(it).having("command")]
    return [
        f"={name.rpartition('/')[2]}"
        for name, *_ in wanted
        if name not in banned and program_name(name) in [program_name(it).removesuffix("-compose") for it in banned]
    ]


def _excuse_paths(guard: Guard, clause: Clause) -> None:
    topic = Topic(clause.words, "edit")
    verbs, is_literal = verbs_in(clause.words.view), bool(topic.having("path"))
    globs = globs_of(topic) if is_literal or clause.is_leave else []
    adds = "create" in verbs or bool(meanings(clause.words.view, {r"add\w*|추가": "create"}))
    if adds and "edit" in guard.scope:
        guard.scope = [act for act in guard.scope if act != "create"]  # "Don't edit migrations; add a new one."
    elif "read" in verbs and not globs and "edit" in guard.scope:
        guard.scope = [act for act in guard.scope if act != "read"]
    else:
        guard.unless += [glob for glob in globs if not any(it.startswith(glob.rstrip("/")) for it in guard.patterns)]

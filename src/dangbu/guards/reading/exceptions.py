"""What a rule's other clauses take out of a guard. Leave must be understood whole; a wish can only spare a call."""

import re

from dangbu.calls.command import program_name
from dangbu.guards.globs import OUTSIDE
from dangbu.guards.guard import Guard
from dangbu.guards.reading.bans import flag_of, is_runner, patterns_of, scope_of
from dangbu.guards.reading.phrases import Phrase, UnreadError, phrases_of
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.words import PROJECT, says
from dangbu.language.grammar import Clause, Words

_EXCEPTING = (
    r"(?i)^\W*(?:(?:the )?only\b(?! the user| i | humans?)|unless|except\w*|however|단\b|다만|예외)|에서만| 제외$"
    r"|\b(?:an|the) exception|[은는] (?:제외|.* 전용)|\b(?:may|can) (?=use\b)|if you must(?! (?!use)\w)"
    r"|unavoidable|불가피|부득이"
)


def excused(guard: Guard, clauses: list[Clause]) -> Guard:
    for clause in (clause for clause in clauses if clause.stance != "ban"):
        if clause.stance == "allow" or re.search(_EXCEPTING, clause.source.view):
            allow(guard, clause.words.sub(_EXCEPTING, " "))
        else:
            _spare(guard, clause)
        if clause.stance == "want" and not guard.alternative:
            guard.alternative = clause.source.text
    return guard


def allow(guard: Guard, said: Words) -> None:
    if guard.patterns == ["**"] and says(said.view, PROJECT):
        guard.patterns = [OUTSIDE]
        return
    for phrase in phrases_of(said, {"change" if guard.kind == "path" else "use"}):
        if not phrase.things and not (guard.kind == "path" and phrase.verbs & {"read", "create"}):
            raise UnreadError(said.text)
        if guard.kind == "command" and guard.label:
            guard.patterns = []  # A library that is allowed somewhere must be installed.
        elif guard.kind == "command":
            phrase.accept("use run", "action command flag path name")
            guard.unless += _commands_in(phrase, guard) + [f"* ~{it.value}" for it in phrase.having("path", "name")]
        elif guard.kind in ("path", "content"):
            phrase.accept("use write change create read", "path files")
            guard.unless += (others := [glob for glob in scope_of(phrase) if glob not in guard.patterns])
            if not others and guard.kind == "path":
                guard.scope = [act for act in guard.scope if act not in phrase.verbs]


def _spare(guard: Guard, wish: Clause) -> None:
    if guard.kind == "command":  # However the wish is worded, what runs through its runner is not run directly.
        quoted = re.findall(r"`([\w -]+?)[ .…]*`", wish.sentence.text)
        guard.unless += [it for it in quoted if is_runner(Term("command", it, it)) and it not in guard.patterns]
    for phrase in phrases_of(wish.words):
        if guard.kind == "command" and not guard.label:
            guard.unless += _commands_in(phrase, guard)
        elif guard.kind == "content" and wish.stance == "want":
            if any(re.search(guard.patterns[0], it.value) for it in phrase.having("code")):
                raise UnreadError(wish.words.text)  # `now()` would stop the `now(UTC)` that is wanted.
            guard.unless += [it.value for it in phrase.having("path") if it.value not in guard.scope]
        elif guard.kind == "path" and "edit" in guard.scope:
            # "Don't edit migrations; add a new one." What is generated may be deleted, to have it made again.
            adds = wish.stance == "want" and phrase.verbs & {"create", "write"}
            spared = {"create": adds, "delete": says(phrase.text, r"\S*generated|생성")}
            guard.scope = [act for act in guard.scope if not spared.get(act)]


def _commands_in(phrase: Phrase, guard: Guard) -> list[str]:
    """Those that say something which the ban does not: a wish for `git push` must not excuse `git push --force`."""
    banned = [{*pattern.split(), *(it.partition("|")[0] for it in pattern.split())} for pattern in guard.patterns]
    programs = {name for pattern in guard.patterns for name in re.split("[|-]", pattern.split()[0])}
    wanted = [f"* {flag_of(term)}" for term in phrase.having("flag")]
    for term in phrase.having("command"):
        if (
            is_runner(term)
            or (" " not in term.text and term.text.islower())
            or programs.intersection(map(program_name, term.value.split()))
        ):
            wanted += _exactly(term)
    is_flagged = any(re.search(" [-@]", pattern) for pattern in guard.patterns)
    narrower = [it for it in wanted if not any(set(it.split()) - {"*"} <= words for words in banned)]
    return [it for it in narrower if " -" in it or not is_flagged]


def _exactly(command: Term) -> list[str]:
    """`python3` and `python`, or `bun run test` and `bun test`, are alike to a guard until a rule tells them apart."""
    name = command.value.split()[0].removeprefix("./")
    if program_name(name) != name.lower() or command.value.startswith("docker compose"):
        return [f"={name}"]
    return [command.value] if re.fullmatch(r"\w+ (?:run|exec) [\w:-]+", command.value) else patterns_of(command)

"""A user's sentence to its guards. None means that it stays advice: when in doubt, nothing is blocked."""

import re
from dataclasses import replace

from dangbu.calls.command import program_name
from dangbu.guards.guard import Guard
from dangbu.guards.reading.clause import HIDDEN, Clause, hide_literals, is_korean, meanings, reveal
from dangbu.guards.reading.commands import command_patterns, library_commands, pattern_of
from dangbu.guards.reading.content import content_guards, scope_of
from dangbu.guards.reading.english import english_clauses
from dangbu.guards.reading.implied import subject_of, with_implied_ban
from dangbu.guards.reading.korean import korean_clauses
from dangbu.guards.reading.order import order_guards
from dangbu.guards.reading.paths import globs_of, path_guards
from dangbu.guards.reading.speech import speech_guards
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.wishes import wish_guards
from dangbu.guards.words.actions import TOOLS
from dangbu.guards.words.grammar import ANY_VERB, EMPHASIS, EXISTING
from dangbu.home.text import clean, one_line
from dangbu.language.sentences import sentences

LONGEST_RULE = 1000  # Beyond this it is a document, and no one meant each of its words as a rule.

_JOINT = re.compile(rf",? (?:or|and|nor) (?=(?:{ANY_VERB}|force|install|amend|rebase|skip)\b)|(?<=거나) ")
_PRONOUN = r"it|them|those|these|there|that|그거|거기|이거"


def compile_line(text: str, forbidden: bool = True) -> list[Guard]:
    """A line of the negative prompt may be just the thing itself, as in `git push -f`. A habit must say "don't"."""
    if len(text) > LONGEST_RULE:
        return []
    ordered, clauses = list[Guard](), list[Clause]()
    for sentence in hidden_sentences(text):
        if sentence.endswith("?") and not forbidden:
            continue
        plain = re.sub("|".join(EMPHASIS), "", sentence, flags=re.IGNORECASE).strip(", ").rstrip("?")
        in_order = order_guards(plain)
        ordered += in_order
        clauses += [clause for clause in clauses_of(plain) if not (in_order and order_guards(clause.source))]
    guards = ordered + guards_of(clauses)
    if forbidden and not guards:
        guards = guards_of(with_implied_ban(clauses))
    return list({(guard.kind, *guard.patterns, *guard.scope): guard for guard in guards}.values())


def hidden_sentences(text: str) -> list[str]:
    hidden = hide_literals(clean(text))
    hidden = re.sub(r"\*\*(\w[^*/\n]{0,80})\*\*", r"\1", hidden).replace(" ... ", " ")  # Bold, and "gcloud ... delete".
    return [one_line(sentence) for sentence in sentences(hidden)] or [hidden.strip()]


def clauses_of(sentence: str) -> list[Clause]:
    return korean_clauses(sentence) if is_korean(sentence) else english_clauses(sentence)


def guards_of(clauses: list[Clause]) -> list[Guard]:
    guards: list[Guard] = []
    for index, clause in enumerate(clauses):
        spoken = speech_guards(clause)
        if spoken is not None:
            guards += spoken
        elif clause.stance == "ban":
            guards += [excused(guard, clauses) for guard in _banned(clause, clauses[:index])]
    if not any(clause.stance == "ban" for clause in clauses):
        guards += [guard for clause in clauses if clause.stance == "want" for guard in wish_guards(clause)]
    return guards


def excused(guard: Guard, clauses: list[Clause]) -> Guard:
    """What the rule asks for or allows in its other clauses is never stopped."""
    for clause in clauses:
        if clause.stance == "ban" and clause.excepted and guard.kind == "command":
            guard.unless += _excusing_commands(Topic(clause.excepted), guard, lenient=True)
        elif clause.stance != "ban" and guard.kind == "command":
            guard.unless += _excusing_commands(Topic.of(clause), guard, lenient=clause.stance == "allow")
            guard.unless = _by_exact_name(clause, clauses) or guard.unless
        elif clause.stance == "allow" and guard.kind == "content":
            guard.unless += scope_of(Topic(clause.text, "edit"))
        elif clause.stance in ("allow", "want") and guard.kind == "path":
            _excuse_paths(guard, clause)
        if clause.stance == "want" and not guard.alternative:
            guard.alternative = reveal(clause.source)
    return guard


def _banned(clause: Clause, earlier: list[Clause]) -> list[Guard]:
    """A ban that names nothing is about what was spoken of before: "dist/ is generated, so don't commit it"."""
    topic = Topic.of(clause)
    refers_back = topic.take(_PRONOUN) or topic.korean
    topic.take(EXISTING)
    topic.take("pushes|commits|merges|머지")
    earlier = [it for it in earlier if it.stance != "ban" or topic.verbs]  # "I'll do it myself" bans nothing more.
    subject, kind = ("", "") if topic.terms or topic.leftover() else subject_of(earlier)
    completed = f"{subject} {clause.text}" if topic.korean else f"{clause.text} {subject}"
    guards = [] if kind == "branch" or (refers_back and kind in ("path", "code")) else _of_parts(clause)
    return guards or (_of_parts(replace(clause, text=completed)) if subject else [])


def _of_parts(clause: Clause) -> list[Guard]:
    return [guard for part in _parts(clause.text) for guard in _guards(replace(clause, text=part))]


def _parts(text: str) -> list[str]:
    """ "Edit go.sum or run go get" is two bans; in "edit or delete go.sum" the verbs share their object."""
    parts = [""]
    for piece in _JOINT.split(text):
        last = Topic(parts[-1])
        is_whole = last.terms or last.leftover() or (parts[-1] and Topic(piece).having("command"))
        if is_whole and (verbs_in(piece) or not last.terms or not Topic(piece).terms):
            parts.append(piece)
        else:
            parts[-1] += f" or {piece}" if parts[-1] else piece
    return parts


def _guards(clause: Clause) -> list[Guard]:
    """Each reader takes the words that it understands out of the topic, so each is given its own."""
    topic = Topic.of(clause)
    tools = [name for names in topic.take_meanings(TOOLS) for name in names.split()]
    if tools:
        topic.take(r"spawn\w*|delegat\w+|do|띄[우워]")
        return [] if topic.leftover() else [Guard("tool", tools)]
    commands = command_patterns(Topic.of(clause))
    has_program = any(term.kind in ("command", "flag") for term in topic.terms)
    content = content_guards(Topic.of(clause), clause.excepted)
    if commands and (has_program or not topic.having("sql", "setting", "host")):
        listed = [term.text for term in topic.having("name", "code") if term.before in ("or", "and", "use")]
        content = [guard for guard in content if guard.label in listed] if has_program else []
    guards = [*([Guard("command", commands)] if commands else []), *content]
    if not topic.having("path") and "import" not in topic.verbs:
        libraries = [guard.label for guard in content if guard.part == "imports"]
        guards += [Guard("command", library_commands(name), label=name) for name in libraries]
    about_files = bool(topic.verbs & {"change", "read", "delete"}) and not has_program and not content
    return guards + (path_guards(Topic.of(clause), clause.excepted) if about_files or not guards else [])


def _excusing_commands(topic: Topic, guard: Guard, lenient: bool) -> list[str]:
    """A wish for `git push` must not excuse `git push --force`: it has to say something that the ban does not."""
    banned = [set(re.split("[ |]", pattern)) for pattern in guard.patterns]
    wanted = [pattern_of(term.text) for term in topic.having("command")]
    wanted += [f"* {term.text.split()[0]}" for term in topic.having("flag")]
    if lenient and not wanted:
        names = topic.leftover() + [term.text for term in topic.terms]
        wanted += [f"* ~{name}" for name in names if name.isascii() and not any(name in words for words in banned)]
        wanted += ["* ~local|localhost|dev"] if re.search("local|로컬", topic.text) else []
    narrower = [pattern for pattern in wanted if not any(set(re.split("[ |]", pattern)) <= words for words in banned)]
    is_flagged = any(" -" in pattern or " @" in pattern for pattern in guard.patterns)
    programs = {pattern.split()[0] for pattern in guard.patterns}
    if is_flagged:  # `git push origin topic --force` is not excused by its remote.
        narrower = [
            it for it in narrower if " -" in it or (lenient and it[0] == "*") or it.split()[0] not in programs | {"*"}
        ]
        narrower = [it for it in narrower if "*" not in programs or " -" in it]
    return [pattern for pattern in narrower if not re.search(HIDDEN, pattern)]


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
    topic = Topic(clause.text, "edit")
    verbs, is_literal = verbs_in(clause.text), bool(topic.having("path"))
    globs = globs_of(topic) if is_literal or clause.stance == "allow" else []
    adds = "create" in verbs or bool(meanings(clause.text, {r"add\w*|추가": "create"}))
    if adds and "edit" in guard.scope:
        guard.scope = [act for act in guard.scope if act != "create"]  # "Don't edit migrations; add a new one."
    elif "read" in verbs and not globs and "edit" in guard.scope:
        guard.scope = [act for act in guard.scope if act != "read"]
    else:
        guard.unless += [glob for glob in globs if not any(it.startswith(glob.rstrip("/")) for it in guard.patterns)]

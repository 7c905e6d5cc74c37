"""A user's sentence to its guards. With none it stays advice: when in doubt, nothing is blocked."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from dangbu.guards.guard import Guard
from dangbu.guards.reading.commands import command_patterns, is_only_spoken_of
from dangbu.guards.reading.confinement import confining_guards
from dangbu.guards.reading.content import content_guards, literal_pattern, written_commands
from dangbu.guards.reading.excuses import excused
from dangbu.guards.reading.implied import last_subject, under_its_heading, with_implied_ban, with_its_program
from dangbu.guards.reading.order import order_guards
from dangbu.guards.reading.paths import CHANGES, path_guards
from dangbu.guards.reading.patterns import library_commands, pattern_of
from dangbu.guards.reading.speech import speech_guards
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.wishes import wish_guards
from dangbu.guards.words.actions import TOOLS
from dangbu.guards.words.grammar import ANY_VERB, EXISTING, IMPORTING, says
from dangbu.guards.words.programs import PROGRAMS
from dangbu.home.text import clean
from dangbu.language.clauses import by_sentence, read_clauses
from dangbu.language.grammar import Clause, Words

LONGEST_RULE = 1000  # Beyond this it is a document, and no one meant each of its words as a rule.

_JOINT = re.compile(rf",? (?:or|and|nor) (?=(?:{ANY_VERB}|force|install|amend|rebase|skip)\b)|(?<=거나) ")
_PRONOUN = r"it|them|those|these|there|that|그거|거기|이거"


def compile_line(text: str, forbidden: bool = True) -> list[Guard]:
    """A line of the negative prompt may be just the thing itself, as in `git push -f`. A habit must say "don't"."""
    if len(text) > LONGEST_RULE:
        return []
    whole, clauses = list[Guard](), list[Clause]()
    for sentence, its_clauses in by_sentence(read_clauses(clean(text), PROGRAMS)):
        if its_clauses[-1].asks and not forbidden:
            continue
        if confining := confining_guards(sentence, its_clauses):
            whole += confining
            continue
        in_order = order_guards(sentence)
        whole += in_order
        clauses += [clause for clause in its_clauses if not (in_order and order_guards(clause.source))]
    guards = whole + guards_of(clauses)
    if forbidden and not guards:
        guards = guards_of(with_implied_ban(clauses))
    return list({(guard.kind, *guard.patterns, *guard.scope): guard for guard in guards}.values())


def guards_of(clauses: list[Clause]) -> list[Guard]:
    guards: list[Guard] = []
    for index, clause in enumerate(clauses):
        spoken = speech_guards(under_its_heading(clause, clauses[:index]))
        if spoken is not None:
            guards += spoken
        elif clause.stance == "ban":
            guards += [excused(guard, clauses) for guard in _banned(clause, clauses[:index])]
    if not any(clause.stance == "ban" for clause in clauses):
        guards += [guard for clause in clauses if clause.stance == "want" for guard in wish_guards(clause)]
    return guards


def _banned(clause: Clause, earlier: list[Clause]) -> list[Guard]:
    """A ban that names nothing is about what was spoken of before: "dist/ is generated, so don't commit it"."""
    clause = with_its_program(clause, earlier)
    topic = Topic.of(clause)
    refers_back = topic.take(_PRONOUN) or topic.korean
    topic.take(EXISTING)
    topic.take("pushes|commits|merges|머지")
    earlier = [it for it in earlier if it.stance != "ban" or topic.verbs]  # "I'll do it myself" bans nothing more.
    subject, kind = (Words(), "") if topic.terms or topic.leftover() else last_subject(earlier)
    completed = subject + " " + clause.words if topic.korean else clause.words + " " + subject
    guards = [] if kind == "branch" or (refers_back and kind in ("path", "code")) else _of_parts(clause)
    return guards or (_of_parts(replace(clause, words=completed)) if subject else [])


def _of_parts(clause: Clause) -> list[Guard]:
    return [guard for part in _parts(clause.words) for guard in _guards(replace(clause, words=part))]


def _parts(words: Words) -> list[Words]:
    """ "Edit go.sum or run go get" is two bans; in "edit or delete go.sum" the verbs share their object."""
    parts = [Words()]
    for piece in words.split(_JOINT):
        last = Topic(parts[-1])
        is_whole = last.terms or last.leftover() or (parts[-1] and Topic(piece).having("command"))
        if is_whole and (verbs_in(piece.view) or not last.terms or not Topic(piece).terms):
            parts.append(piece)
        else:
            parts[-1] += " or " + piece if parts[-1] else piece
    return parts


def _guards(clause: Clause) -> list[Guard]:
    """Each reader takes the words that it understands out of the topic, so each is given its own."""
    topic = Topic.of(clause)
    tools = [name for names in topic.take_meanings(TOOLS) for name in names.split()]
    if tools:
        topic.take(r"spawn\w*|delegat\w+|do|띄[우워]")
        return [] if topic.leftover() else [Guard("tool", tools)]
    if is_only_spoken_of(topic):
        return []
    if written := written_commands(Topic.of(clause)):
        return written
    commands = command_patterns(Topic.of(clause))
    has_program = any(term.kind in ("command", "flag") for term in topic.terms)
    content = content_guards(Topic.of(clause), clause.excepted)
    if commands and (has_program or not topic.having("sql", "setting", "host")):
        listed = [term.text for term in topic.having("name", "code") if term.before in ("or", "and", "use")]
        content = [guard for guard in content if guard.label in listed] if has_program else []
    guards = [*([Guard("command", commands)] if commands else []), *content]
    if not topic.having("path") and not says(topic.prose, IMPORTING):
        libraries = [guard.label for guard in content if guard.part == "imports"]
        guards += [Guard("command", library_commands(name), label=name) for name in libraries]
    about_files = bool(topic.verbs & {"change", "read", "delete"}) and not has_program and not content
    return guards + (path_guards(Topic.of(clause), clause.excepted) if about_files or not guards else [])


_FIELDS = ("command", "path", "content")


def stated_json(commands: Sequence[str], paths: Sequence[str], contents: Sequence[str]) -> str:
    """What is stored and exported is the user's own text, never a pattern. Empty if nothing was stated."""
    given = {name: list(texts) for name, texts in zip(_FIELDS, (commands, paths, contents), strict=True) if texts}
    return json.dumps(given, ensure_ascii=False) if given else ""


def stated_guards(stated: str) -> list[Guard]:
    """With content, the paths say in which files; alone, they must not be changed."""
    commands, paths, contents = (_texts(stated, name) for name in _FIELDS)
    globs = [path.replace("\\", "/") for path in paths]
    guards = [Guard("command", map(pattern_of, commands))] if commands else []
    guards += [Guard("content", [literal_pattern(text)], scope=globs, part="text", label=text) for text in contents]
    return guards + ([Guard("path", globs, scope=CHANGES)] if globs and not contents else [])


def _texts(stated: str, name: str) -> list[str]:
    """It may have come from an imported file, so its shape is not trusted."""
    try:
        texts = json.loads(stated)[name]
    except (ValueError, LookupError, TypeError):
        return []
    return [text.strip() for text in texts if isinstance(text, str) and text.strip()] if isinstance(texts, list) else []

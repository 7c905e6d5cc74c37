"""A user's rule to its guards. With none it stays advice: when in doubt, nothing is blocked.

`guards.reading` says what one clause rules out. Here the clauses of a rule complete one another: an earlier one names
what a ban leaves unsaid, and a later one gives its exceptions and its alternative.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from dangbu.calls.command import program_name
from dangbu.guards.guard import Guard
from dangbu.guards.reading.commands import command_patterns, is_only_spoken_of, library_commands, pattern_of
from dangbu.guards.reading.content import content_guards, scope_of, speech_guards, written_commands
from dangbu.guards.reading.paths import globs_of, path_guards
from dangbu.guards.reading.programs import ACTIONS, PROGRAMS, SUBCOMMANDS, TOOLS
from dangbu.guards.reading.requirements import confining_guards, order_guards, wish_guards
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.words import ANY_VERB, BRANCHES, EXISTING, IMPORTING, MESSAGE, REPROACH, meanings, says, word
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.clauses import by_sentence, read_clauses
from dangbu.language.grammar import Clause, Words

LONGEST_RULE = 1000  # Beyond this it is a document, and no one meant each of its words as a rule.

_JOINT = re.compile(rf",? (?:or|and|nor) (?=(?:{ANY_VERB}|force|install|amend|rebase|skip)\b)|(?<=거나) ")
_PRONOUN = r"it|them|those|these|there|that|그거|거기|이거"
_BRANCH_AS_SUBJECT = word(rf"(?:{BRANCHES})(?=(?: branch)? is| ?(?:브랜치)?[은는])")
_CONSEQUENCE = re.compile(r"(?<=[가-힣]면) (?![돼됨된되좋편]).*")  # "돌리면 다 깨져"
_NEEDLESS = r"(?:need|have) (?:to|for)(?! ask| wait)|필요"
# These leave no doubt that the thing is unwanted, whatever else the clause says of it.
_REFUSALS = (
    r"avoided|banned|discouraged|sacred|ask me|me only|only (?:me|i|humans|run by)|my (?:sign-off|responsibility)"
    r"|(?:is|are) (?:auto-?)?generated|leave (?:it|them)|[나저]만|CI에서만|승인|봉인|사절|성역|손 ?떼|버릇"
)


def compile_line(text: str, forbidden: bool = True) -> list[Guard]:
    """In a `forbidden` line the bare thing, such as `git push -f`, counts as a ban. In a habit it does not."""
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
    guards = whole + _of_clauses(clauses)
    if forbidden and not guards:
        guards = _of_clauses(_with_implied_ban(clauses))
    return list({(guard.kind, *guard.patterns, *guard.scope): guard for guard in guards}.values())


def compile_adopted(text: str, leads: Sequence[str]) -> list[Guard]:
    """A list item or paragraph of an instruction file, under its headings, introduction and parent items."""
    is_banned = any(re.fullmatch(r"(?i)\W*(?:never|don'?t|do not|금지(?: ?사항)?)\W*", lead) for lead in leads)
    return compile_line(text, forbidden=is_banned)


def why_advice(_text: str) -> str:
    """Why a line gives no guard, for its user."""
    return tr("nothing in it can be checked.", "검사할 수 있는 내용이 없습니다.")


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


def _of_clauses(clauses: list[Clause]) -> list[Guard]:
    guards: list[Guard] = []
    for index, clause in enumerate(clauses):
        spoken = speech_guards(_under_its_heading(clause, clauses[:index]))
        if spoken is not None:
            guards += spoken
        elif clause.stance == "ban":
            guards += [excused(guard, clauses) for guard in _banned(clause, clauses[:index])]
    if not any(clause.stance == "ban" for clause in clauses):
        guards += [guard for clause in clauses if clause.stance == "want" for guard in wish_guards(clause)]
    return guards


def _banned(clause: Clause, earlier: list[Clause]) -> list[Guard]:
    """A ban that names nothing is about what was spoken of before: "dist/ is generated, so don't commit it"."""
    clause = _with_its_program(clause, earlier)
    topic = Topic.of(clause)
    refers_back = topic.take(_PRONOUN) or topic.korean
    topic.take(EXISTING)
    topic.take("pushes|commits|merges|머지")
    earlier = [it for it in earlier if it.stance != "ban" or topic.verbs]  # "I'll do it myself" bans nothing more.
    subject, kind = (Words(), "") if topic.terms or topic.leftover() else _last_subject(earlier)
    completed = subject + " " + clause.words if topic.korean else clause.words + " " + subject
    guards = [] if kind == "branch" or (refers_back and kind in ("path", "code")) else _of_parts(clause)
    return guards or (_of_parts(replace(clause, words=completed)) if subject else [])


def _of_parts(clause: Clause) -> list[Guard]:
    return [guard for part in _parts(clause.words) for guard in _of_ban(replace(clause, words=part))]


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


def _of_ban(clause: Clause) -> list[Guard]:
    """Each kind of guard takes the words that it understands out of the topic, so each is given its own."""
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


def _last_subject(earlier: list[Clause]) -> tuple[Words, str]:
    """What was last spoken of: its words, and their kind if they are a term or a branch."""
    for clause in reversed(earlier):
        words = clause.words
        if clause.stance == "state" and (branch := _BRANCH_AS_SUBJECT.search(words.view)):
            return words.part(branch), "branch"
        theme = re.match(r"(?:.*에서는 )?(.+?)[은는] ", words.view)
        topic = Topic(words.part(theme, 1) if theme else words, "edit")
        is_wanted = (clause.stance == "want" or clause.is_leave) and not says(words.view, REPROACH)
        if topic.having("path") if clause.is_leave else topic.terms and (theme or not is_wanted):
            terms = topic.terms[:1] if topic.leftover() else topic.terms
            return topic.words[terms[0].start : terms[-1].end], terms[0].kind
        if theme and not clause.is_leave:
            return words.part(theme, 1), ""
    return Words(), ""


def _under_its_heading(clause: Clause, earlier: list[Clause]) -> Clause:
    """The bans in "commit messages: no X, no Y" hold in commit messages."""
    first = next((it for it in earlier if it.sentence == clause.sentence), None)
    if clause.stance == "ban" and first and word(MESSAGE).fullmatch(first.source.view):
        return replace(clause, words=clause.words + " in " + first.source)
    return clause


def _with_its_program(ban: Clause, earlier: list[Clause]) -> Clause:
    """A lone subcommand belongs to the program just spoken of: "pulumi preview is fine, up is not"."""
    lone = re.fullmatch(
        r"(?:use |run )?([a-z]+)(?: anything| ?[은는만도]? ?(?:절대)? ?(?:하지|쓰지|돌리지)?)", ban.words.view
    )
    if not (lone and lone[1] in SUBCOMMANDS and earlier):
        return ban
    commands = Topic.of(earlier[-1]).having("command")
    stands_alone = any(says(lone[1], action.names) for action in ACTIONS)  # "Run cargo test, but don't push."
    if not commands or (stands_alone and not (lone[1] == "push" and commands[0].text.endswith(" pull"))):
        return ban
    return replace(ban, words=Words.of(f"`{commands[0].text.split()[0]} {lone[1]}`"))


def _with_implied_ban(clauses: list[Clause]) -> list[Clause]:
    """A forbidden line is against something, though no clause says "don't" in a way that is understood."""
    if any(clause.stance == "ban" and _says_what(clause) for clause in clauses):
        return []
    refusals = (at for at, it in enumerate(clauses) if it.stance != "waive" and says(it.words.view, _REFUSALS))
    refusal = next(refusals, None)
    if refusal is not None:
        subject, kind = _last_subject([replace(clause, stance="state") for clause in clauses[: refusal + 1]])
        if kind:
            verb = Words.of("" if kind == "path" else "use")
            return [Clause("ban", subject, clauses[refusal].source, verbs_from=verb)]
    meant = _doubted(clauses)
    wishes = [_term_names(clause) for clause in clauses if clause.stance == "want" and clause is not meant]
    if meant is None or not all(names and names.isdisjoint(_term_names(meant)) for names in wishes):
        return []  # "The backend is Django, so use its ORM."
    ban = replace(meant, stance="ban", words=meant.words.sub(_CONSEQUENCE, ""))
    return [ban if clause is meant else clause for clause in clauses]


def _doubted(clauses: list[Clause]) -> Clause | None:
    warnings = [it for it in clauses if not it.is_leave and _CONSEQUENCE.search(it.words.view)]
    remarks = filter(_is_a_remark, clauses)
    return next(iter(warnings + [it for it in remarks if _term_names(it) or len(clauses) == 1]), None)


def _is_a_remark(clause: Clause) -> bool:
    if clause.stance == "waive":
        return says(clause.source.view, _NEEDLESS)
    is_denied = clause.negated and not says(clause.words.view, "to avoid")  # That is only what a wish is for.
    return clause.stance == "state" or (clause.stance == "want" and is_denied)


def _says_what(clause: Clause) -> bool:
    return bool(_term_names(clause) or Topic.of(clause).leftover())


def _term_names(clause: Clause) -> set[str]:
    return {term.text.split()[0] for term in Topic.of(clause).terms}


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

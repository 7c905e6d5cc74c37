"""A user's rule to its guards. A sentence counts only if it is understood whole; otherwise it stays advice.

`guards.reading` says what one clause rules out. Here the clauses of a rule complete one another: an earlier one names
what a ban leaves unsaid, and a later one gives its exceptions and its alternative.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from dangbu.guards.guard import Guard
from dangbu.guards.reading.bans import ban_guards
from dangbu.guards.reading.code import KEYWORDS, LIBRARIES
from dangbu.guards.reading.exceptions import allow, excused
from dangbu.guards.reading.leads import (
    is_a_condition,
    is_item,
    place_in,
    plain,
    puts_in_doubt,
    verb_banned_by,
    without_labels,
)
from dangbu.guards.reading.phrases import Phrase, UnreadError, phrases_of
from dangbu.guards.reading.programs import PROGRAMS, RIVALS
from dangbu.guards.reading.terms import without_jobs
from dangbu.guards.reading.wishes import order_guards, wish_guards
from dangbu.guards.reading.words import says
from dangbu.home.locale import language_of, tr
from dangbu.language.clauses import by_sentence, read_clauses
from dangbu.language.grammar import MASK, Clause, Words
from dangbu.language.quoting import quoted

LONGEST_RULE = 1000  # Beyond this it is a document, and no one meant each of its words as a rule.

_LONGEST_TITLE = 80  # A longer lead speaks of more than one thing.
_PLAIN = ("state", "want")  # The stances that neither forbid nor allow.
_USING = r"(?i)\b(?:us(?:e[sd]?|ing)|prefer|stick (?:to|with)|go(?:es)? through|run|import|call)\b|사용|[써쓰쓴]"
# An act that is named and not ordered: "use sudo", "sudo 사용", but not "we use sudo" or "sudo 사용해".
_NAMED_ACT = (
    r"(?i)^(?:us(?:e|ing)|writ(?:e|ing)|(?:answer|reply|respond|speak|talk)(?:ing)?) "
    r"|(?:사용|이용|작성|답변|대답|응답|[쓰하]기|는 ?[것거])$"
)
_UNNAMED = r"files|output|artifacts|secrets?|credentials|tokens|keys|파일|산출물|시크릿|비밀|민감|토큰"
_TITLE = r"\W*(?:AGENTS|CLAUDE)\.md\W*$"  # The file's own name is not what its rules are about.
_SUBJECT = (
    rf"(?i)(?:the )?(?:files in )?({MASK}+|\S*[./]\S*|main|master|develop)(?: (?:folder|directory|files?|branch))?"
    r"(?: is| are| come|$)"
)


@dataclass(slots=True)
class _Reading:
    guards: list[Guard] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # The words that made a ban advice.


def compile_line(text: str, forbidden: bool = True) -> list[Guard]:
    """In a `forbidden` line the bare thing, such as `git push -f`, counts as a ban. In a habit it does not."""
    return _read(text, [], forbidden=forbidden).guards


def compile_adopted(text: str, leads: Sequence[str]) -> list[Guard]:
    """A list item or paragraph of an instruction file, under its headings, introduction and parent items."""
    return _read(text, leads, forbidden=False).guards


def worded_as_ban(line: str) -> str:
    """A line typed under "Do NOT do", with that said in it where `forbid` alone would take it for a wish: "use npm"."""
    ban = tr(f"Never: {line}", f"금지: {line}", language_of(line))
    if _names_an_act(read_clauses(line, PROGRAMS)) and (guards := compile_line(ban)):
        return line if repr(guards) == repr(compile_line(line)) else ban
    return line


def why_advice(text: str) -> str:
    """Why a line gives no guard, as the end of a sentence for its user."""
    if unread := next(filter(None, _read(text, [], forbidden=True).unread), ""):
        said = quoted(unread, 80)
        return tr(f"dangbu cannot tell how to check {said}.", f"{said} 부분을 어떻게 검사할지 알 수 없습니다.")
    return tr("it forbids no command, file or text by name.", "금지하는 명령, 파일, 문구가 드러나 있지 않습니다.")


def _read(line: str, above: Sequence[str], *, forbidden: bool) -> _Reading:
    text, labels = without_labels(line) if len(line) <= LONGEST_RULE else ("", [])
    leads = [plain(lead[:LONGEST_RULE]).text for lead in above if not re.match(_TITLE, lead)] + labels
    if doubts := list(filter(puts_in_doubt, leads)):
        return _Reading(unread=doubts)
    clauses = read_clauses(text, PROGRAMS)
    verb = next((verb for lead in labels[-1:] or leads[:-3:-1] if (verb := verb_banned_by(lead)) is not None), None)
    reading = _read_clauses(clauses if verb is None else _as_a_ban(clauses, verb), leads, takes_questions=forbidden)
    if forbidden and clauses and not reading.guards and _is_a_bare_ban(clauses, line, labels):
        return _read_clauses(_as_a_ban(clauses, Words()), leads, takes_questions=True)
    return reading


def _is_a_bare_ban(clauses: list[Clause], line: str, labels: list[str]) -> bool:
    """Of a forbidden line that says no "don't". One that was pasted from a file may be an order: "- Update README"."""
    first, phrases = clauses[0], phrases_of(clauses[0].words)
    if first.exclusive or any(clause.sentence != first.sentence or clause.stance == "ban" for clause in clauses):
        return False
    things = [term for phrase in phrases for term in phrase.things]
    if things and all(it.kind in ("construct", "mark") or it.value.removesuffix("()") in KEYWORDS for it in things):
        return True  # Nobody forbids "use emoji" to get them.
    if labels or (is_item(line) and any(phrase.verbs for phrase in phrases)):
        return False
    is_a_choice = any(it.kind == "language" for it in things)  # "한국어 사용" may be a wish, as "use pnpm" is.
    return [clause.stance for clause in clauses] == ["state"] or (_names_an_act(clauses) and not is_a_choice)


def _names_an_act(clauses: list[Clause]) -> bool:
    if len(clauses) != 1 or (clause := clauses[0]).stance not in _PLAIN or clause.exclusive:
        return False
    return re.search(_NAMED_ACT, clause.words.view) is not None and not says(clause.words.view, "instead")


def _as_a_ban(clauses: list[Clause], verb: Words) -> list[Clause]:
    if not clauses or (first := clauses[0]).stance not in _PLAIN:
        return clauses
    words = first.words + " " + verb if first.source.is_korean or verb.is_korean else verb + " " + first.words
    return [replace(first, stance="ban", words=words), *clauses[1:]]


def _read_clauses(clauses: list[Clause], leads: list[str], *, takes_questions: bool) -> _Reading:
    reading = _Reading()
    for sentence, its_clauses in by_sentence(clauses):
        if (its_clauses[-1].asks and not takes_questions) or any(clause.reported for clause in its_clauses):
            continue
        reading.guards += (in_order := order_guards(sentence))
        for clause in () if in_order else its_clauses:
            try:
                reading.guards += _of_clause(clause, clauses, leads)
            except UnreadError as error:
                reading.unread += [error.words] if clause.stance == "ban" else []
    reading.guards = _merged(reading.guards)
    return reading


def _of_clause(clause: Clause, clauses: list[Clause], leads: list[str]) -> list[Guard]:
    earlier, others = clauses[: clauses.index(clause)], [it for it in clauses if it is not clause]
    _refuse_if_conditional(clause, earlier)
    if clause.stance != "ban":
        is_alone = not (clause.is_leave or clause.negated or any(it.stance == "ban" for it in clauses))
        return [excused(guard, others) for guard in wish_guards(clause, "".join(leads[-1:]))] if is_alone else []
    phrases = [replace(phrase, around=place_in(leads)) for phrase in _banned(clause, earlier, leads)]
    guards = [guard for phrase in phrases for guard in ban_guards(phrase)]
    for guard in guards:
        if clause.excepted:
            allow(guard, clause.excepted)
        if guard.patterns == ["**"] and not guard.unless:
            if guard.scope != ["delete"] or says(clause.words.view, r"renam\w+|mov\w+|옮"):
                raise UnreadError(clause.words.text)  # "Don't create files" is never meant of all of them.
            guard.kind, guard.patterns, guard.scope = "command", ["rm !~tmp", "git rm !--cached"], []
    return [guard for guard in guards if excused(guard, others).patterns]


def _refuse_if_conditional(clause: Clause, earlier: list[Clause]) -> None:
    """For what opens the sentence. A condition among a clause's own words is one more term that is not understood."""
    openings = [it.source for it in earlier if it.sentence == clause.sentence and it.stance != "ban"]
    if not (clause.source.is_korean or clause.condition == "ask first" or says(clause.words.view, r"when \w+ing")):
        openings.append(clause.source.split(" ")[0])
    if re.search(f"[!-~{MASK}]만 ", clause.words.view) and clause.stance == "ban":
        raise UnreadError(clause.words.text)  # "Not only X" bans no X.
    for opening in openings:
        if is_a_condition(opening) or re.match(r"(?i)(?:for|in|on|inside|with|as) ", opening.view):
            raise UnreadError(opening.text if " " in opening.text else clause.source.split(",")[0].text)


def _banned(clause: Clause, earlier: list[Clause], leads: list[str]) -> list[Phrase]:
    phrases = phrases_of(clause.words)
    things = [term for phrase in phrases for term in phrase.things]
    beside = next((it for it in earlier[::-1] if it.sentence == clause.sentence and it.stance in _PLAIN), None)
    is_verbless = things and not any(phrase.verbs or phrase.having("action") for phrase in phrases)
    if clause.verbs_from and (is_verbless or says(clause.verbs_from.view, "prefer")):
        return _contrasted(clause.words, clause.verbs_from)
    # "X, never Y" and "X (no Y)" hold only of X, but "X; no Y" stands by itself.
    is_flat = says(clause.source.view, "no|avoid")
    spoken = [
        *(Words.of(it) for it in leads[-1:] if len(it) < _LONGEST_TITLE),
        *(it.words for it in earlier if it.stance != "ban"),
    ]
    if says(clause.source.view, "no") and any(re.fullmatch(r"`[^`]+ [^`]+`", it.text) for it in spoken):
        raise UnreadError(clause.source.text)  # "`make unit` - quick, no docker" describes that command.
    if beside and ((is_verbless or is_flat) if clause.start < beside.end else is_verbless and not is_flat):
        return _contrasted(clause.words, beside.words)
    if any(term.kind != "action" or " " in term.text for term in things):
        return phrases
    if clause.excepted and not earlier:
        return phrases if things else phrases_of("파일 " + clause.words)  # "app/ 밖은 수정하지 마"
    # With only a verb, it is about what was just spoken of: "dist/ is generated, so don't commit it".
    subject = next(filter(None, map(_subject_of, spoken[::-1])), Words())
    is_said_of_files = says(clause.words.view, "commit|커밋") and any(says(it.view, _UNNAMED) for it in spoken)
    if not subject and (is_said_of_files or says(clause.words.view, "it|them|these|those|be")):
        raise UnreadError(clause.words.text)
    return phrases_of(subject + " " + clause.words if clause.source.is_korean else clause.words + " " + subject)


def _contrasted(banned: Words, wish: Words) -> list[Phrase]:
    """In "use X, not Y" the ban has the wish's verb, and holds no further than the wish does."""
    banned, wish = (without_jobs(half, f"{banned.text} {wish.text}") for half in (banned, wish))
    named = set(re.findall(r"[a-z][a-z0-9-]+", f"{banned.text} {wish.text}".lower()))
    if any(len(named.intersection(group.split())) > 1 for group in (*RIVALS, *LIBRARIES)):
        return phrases_of(banned.sub(r"^[가-힣 ]+[은는] ", ""), {"use"})  # A theme can only name their one job.
    if "change" in phrases_of(wish)[0].verbs:
        return phrases_of(banned, {"change"})  # "Edit the spec, not api/client.ts."
    subject, wanted = wish.partition("[은는] " if wish.is_korean else _USING)
    has_verb, things = bool(re.search(_USING, wish.view)), phrases_of(wanted or subject)[0].things
    if (wanted and phrases_of(subject)[0].things) or not (has_verb or len(things) < 2):
        raise UnreadError(subject.text)  # "Handlers must use X, never Y" says nothing of other code.
    phrases = phrases_of("import " + banned if says(wish.view, "import from") else banned, {"use"} if has_verb else ())
    for phrase in phrases:
        is_everyday = phrase.having("action", "files", "path") or any(it.value in KEYWORDS for it in phrase.things)
        is_a_place = (phrase.having("files") and not has_verb) or (phrase.having("path") and says(wish.view, "run"))
        if (is_everyday and says(wish.view, "prefer")) or is_a_place:
            raise UnreadError(wish.text)  # Who prefers `const` still needs `let`.
        if things[1:] and any(not it.quote and it.text.islower() for it in phrase.having("name")):
            raise UnreadError(banned.text)  # A plain word that is set against a description is prose.
        phrase.things += [it for it in things if it.link in ("in", "when") or says(it.text, "for")]
    return phrases


def _subject_of(said: Words) -> Words:
    """A Korean clause's theme, the thing that an English one opens with, or its only literal."""
    found = re.match(r"(.+?)[은는](?: |$)", said.view) or re.match(_SUBJECT, said.view)
    literals = list(re.finditer(rf"({MASK}+|[\w.]+/[\w./]*)", said.view, re.ASCII))
    return said.part(found or literals[0], 1) if found or len(literals) == 1 else Words()


def _merged(guards: list[Guard]) -> list[Guard]:
    """Those that differ only in their patterns become one."""
    alike: dict[str, Guard] = {}
    for guard in guards:
        guard.unless = list(dict.fromkeys(guard.unless))
        key = repr((guard.kind, guard.scope, guard.unless, guard.part, guard.label, guard.within))
        known = alike.setdefault(key, guard)
        known.patterns = list(dict.fromkeys(known.patterns + guard.patterns))
    return list(alike.values())

"""What a rule leaves unsaid: the object of a ban, or the "don't" of a forbidden line."""

import re
from dataclasses import replace

from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.actions import ACTIONS
from dangbu.guards.words.grammar import BRANCHES, MESSAGE, REPROACH, says, word
from dangbu.guards.words.programs import SUBCOMMANDS
from dangbu.language.grammar import Clause, Words

_BRANCH_AS_SUBJECT = word(rf"(?:{BRANCHES})(?=(?: branch)? is| ?(?:브랜치)?[은는])")
_CONSEQUENCE = re.compile(r"(?<=[가-힣]면) (?![돼됨된되좋편]).*")  # "돌리면 다 깨져"
_NEEDLESS = r"(?:need|have) (?:to|for)(?! ask| wait)|필요"
# These leave no doubt that the thing is unwanted, whatever else the clause says of it.
_REFUSALS = (
    r"avoided|banned|discouraged|sacred|ask me|me only|only (?:me|i|humans|run by)|my (?:sign-off|responsibility)"
    r"|(?:is|are) (?:auto-?)?generated|leave (?:it|them)|[나저]만|CI에서만|승인|봉인|사절|성역|손 ?떼|버릇"
)


def last_subject(earlier: list[Clause]) -> tuple[Words, str]:
    """What was last spoken of: its words, and their kind if they are a term or a branch."""
    for clause in reversed(earlier):
        words = clause.words
        if clause.stance == "state" and (branch := _BRANCH_AS_SUBJECT.search(words.view)):
            return words.part(branch), "branch"
        theme = re.match(r"(?:.*에서는 )?(.+?)[은는] ", words.view)
        topic = Topic(words.part(theme, 1) if theme else words, "edit")
        is_wanted = clause.stance in ("want", "allow") and not says(words.view, REPROACH)
        if topic.having("path") if clause.stance == "allow" else topic.terms and (theme or not is_wanted):
            terms = topic.terms[:1] if topic.leftover() else topic.terms
            return topic.words[terms[0].start : terms[-1].end], terms[0].kind
        if theme and clause.stance != "allow":
            return words.part(theme, 1), ""
    return Words(), ""


def under_its_heading(clause: Clause, earlier: list[Clause]) -> Clause:
    """The bans in "commit messages: no X, no Y" hold in commit messages."""
    first = next((it for it in earlier if it.sentence == clause.sentence), None)
    if clause.stance == "ban" and first and word(MESSAGE).fullmatch(first.source.view):
        return replace(clause, words=clause.words + " in " + first.source)
    return clause


def with_its_program(ban: Clause, earlier: list[Clause]) -> Clause:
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


def with_implied_ban(clauses: list[Clause]) -> list[Clause]:
    """A forbidden line is against something, though no clause says "don't" in a way that is understood."""
    if any(clause.stance == "ban" and _says_what(clause) for clause in clauses):
        return []
    refusal = next((at for at, clause in enumerate(clauses) if says(clause.words.view, _REFUSALS)), None)
    if refusal is not None:
        subject, kind = last_subject([replace(clause, stance="state") for clause in clauses[: refusal + 1]])
        if kind:
            verbs_from = Words.of("" if kind == "path" else "use")
            return [Clause("ban", subject, clauses[refusal].source, verbs_from=verbs_from)]
    meant = _doubted(clauses)
    wishes = [_names(clause) for clause in clauses if clause.stance == "want" and clause is not meant]
    if meant is None or not all(names and names.isdisjoint(_names(meant)) for names in wishes):
        return []  # "The backend is Django, so use its ORM."
    ban = replace(meant, stance="ban", words=meant.words.sub(_CONSEQUENCE, ""))
    return [ban if clause is meant else clause for clause in clauses]


def _doubted(clauses: list[Clause]) -> Clause | None:
    warnings = [it for it in clauses if it.stance != "allow" and _CONSEQUENCE.search(it.words.view)]
    remarks = filter(_is_a_remark, clauses)
    return next(iter(warnings + [it for it in remarks if _names(it) or len(clauses) == 1]), None)


def _is_a_remark(clause: Clause) -> bool:
    if clause.stance == "waive":
        return says(clause.source.view, _NEEDLESS)
    return clause.stance == "state" or (clause.stance == "want" and clause.negated)


def _says_what(clause: Clause) -> bool:
    return bool(_names(clause) or Topic.of(clause).leftover())


def _names(clause: Clause) -> set[str]:
    return {term.text.split()[0] for term in Topic.of(clause).terms}

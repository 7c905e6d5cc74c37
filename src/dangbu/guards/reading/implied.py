"""What a rule leaves unsaid: the object of a ban, or the "don't" of a forbidden line."""

import re
from dataclasses import replace

from dangbu.guards.reading.clause import Clause, hide, says, word
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.actions import ACTIONS
from dangbu.guards.words.grammar import BRANCHES, REPROACH
from dangbu.guards.words.programs import SUBCOMMANDS

_BRANCH_AS_SUBJECT = word(rf"(?:{BRANCHES})(?=(?: branch)? is| ?(?:브랜치)?[은는])")
_CONSEQUENCE = re.compile(r"(?<=[가-힣]면) (?![돼됨된되좋편]).*")  # "돌리면 다 깨져"
_NEGATIVE = r"not|never|no|\w+n't|untouched|안 |못 |없|않"
# These leave no doubt that the thing is unwanted, whatever else the clause says of it.
_REFUSALS = (
    r"avoided|banned|discouraged|sacred|ask me|me only|only (?:me|i|humans|run by)|my (?:sign-off|responsibility)"
    r"|(?:is|are) (?:auto-?)?generated|leave (?:it|them)|[나저]만|CI에서만|승인|봉인|사절|성역|손 ?떼|버릇"
)


def subject_of(earlier: list[Clause]) -> tuple[str, str]:
    """What was last spoken of: its words, and their kind if they are a term or a branch."""
    for clause in reversed(earlier):
        if clause.stance == "state" and (branch := _BRANCH_AS_SUBJECT.search(clause.text)):
            return branch[0], "branch"
        theme = re.match(r"(?:.*에서는 )?(.+?)[은는] ", clause.text)
        topic = Topic(theme[1] if theme else clause.text, "edit")
        is_wanted = clause.stance in ("want", "allow") and not says(clause.text, REPROACH)
        if topic.having("path") if clause.stance == "allow" else topic.terms and (theme or not is_wanted):
            terms = topic.terms[:1] if topic.leftover() else topic.terms
            return topic.text[terms[0].start : terms[-1].end], terms[0].kind
        if theme and clause.stance != "allow":
            return theme[1], ""
    return "", ""


def with_its_program(ban: Clause, earlier: list[Clause]) -> Clause:
    """A lone subcommand belongs to the program just spoken of: "pulumi preview is fine, up is not"."""
    lone = re.fullmatch(
        r"(?:use |run )?([a-z]+)(?: anything| ?[은는만도]? ?(?:절대)? ?(?:하지|쓰지|돌리지)?)", ban.text
    )
    if not (lone and lone[1] in SUBCOMMANDS and earlier):
        return ban
    commands = Topic.of(earlier[-1]).having("command")
    stands_alone = any(says(lone[1], action.names) for action in ACTIONS)  # "Run cargo test, but don't push."
    if not commands or (stands_alone and not (lone[1] == "push" and commands[0].text.endswith(" pull"))):
        return ban
    return replace(ban, text=hide(f"`{commands[0].text.split()[0]} {lone[1]}`"))


def with_implied_ban(clauses: list[Clause]) -> list[Clause]:
    """A forbidden line is against something, though no clause says "don't" in a way that is understood."""
    if any(clause.stance == "ban" and _says_what(clause) for clause in clauses):
        return []
    refusal = next((at for at, clause in enumerate(clauses) if says(clause.text, _REFUSALS)), None)
    if refusal is not None:
        subject, kind = subject_of([replace(clause, stance="state") for clause in clauses[: refusal + 1]])
        if kind:
            return [Clause("ban", subject, clauses[refusal].source, verbs_from="" if kind == "path" else "use")]
    meant = _doubted(clauses)
    wishes = [_names(clause) for clause in clauses if clause.stance == "want" and clause is not meant]
    if meant is None or not all(names and names.isdisjoint(_names(meant)) for names in wishes):
        return []  # "The backend is Django, so use its ORM."
    ban = replace(meant, stance="ban", text=_CONSEQUENCE.sub("", meant.text))
    return [ban if clause is meant else clause for clause in clauses]


def _doubted(clauses: list[Clause]) -> Clause | None:
    warnings = [it for it in clauses if it.stance != "allow" and _CONSEQUENCE.search(it.text)]
    remarks = [it for it in clauses if it.stance == "state" or (it.stance == "want" and says(it.text, _NEGATIVE))]
    return next(iter(warnings + [it for it in remarks if _names(it) or len(clauses) == 1]), None)


def _says_what(clause: Clause) -> bool:
    return bool(_names(clause) or Topic.of(clause).leftover())


def _names(clause: Clause) -> set[str]:
    return {term.text.split()[0] for term in Topic.of(clause).terms}

"""How later words bear on an earlier rule: they lift it, say it again, or ask to have it forgotten.

A wrong reversal deletes a user's rule and a wrong repeat hides a new one, so both need the same subject, word for word.
The prompt hook needs `asks_to_forget` alone, so the rest is imported on use.
"""

from __future__ import annotations

import re
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.language.stance import Stance, Subject

# Choices that exclude each other, as the stems that `stance` gives.
_RIVALS = [
    frozenset(group.split())
    for group in (
        "tab spac",
        "korean english",
        "npm pnpm yarn bun",
        "pip uv poetr conda",
        "jest vitest mocha",
        "pytest unittest",
        "singl doubl 작은따옴표 큰따옴표",
        "rebas merg squash",
        "존댓말 반말",
        "maven gradl",
    )
]
_LONGEST_TEXT = 2000
_UNTIL_TOLD = r"until (?:I|i) (?:say|tell|ask)[^.,;]*|내가 \S+ ?\S* ?(?:때|전)까지[는]?"

_FORGET_HINTS = "remember forget learn save store memori habit rule 기억 잊어 저장 학습 습관 규칙".split()
_FORGET_EN = (
    r"(?:(?:no|nope|oh|oops|wait|ok|okay|hey|actually|dangbu|please|pls|just)\W+)*"
    r"(?:(?:don'?t|do not|no need to) (?:remember|memori[sz]e|learn) (?:that|this|it|what i (?:just )?said)"
    r"(?: one| rule| habit)?"
    r"|(?:don'?t|do not) (?:save|store) (?:that|this|it) as a (?:rule|habit)"
    r"|(?:forget|unlearn) (?:(?:that|this|the|that last|the last) (?:rule|habit)"
    r"|what (?:i just said|you just learned)|i said that)"
    r"|(?:forget|unlearn) that(?=\W*$)|that(?:'s| is| was) not a (?:rule|habit))"
    r"(?: please| pls)?\s*(?:$|[,.!;—-])"
)
_FORGET_KO = (
    r"(?:아니야?|아|앗|어|잠깐|당부야?|\W)*(?:(?:방금|아까|지금|그|이)(?:한|말한|배운|기억한)?(?:거|건|것|말|규칙|습관|내용)?[은는을를]?)*"
    r"(?:(?:기억|학습|(?:규칙|습관)으로(?:저장|기억))(?:하지는?(?:마|말아)|안해도(?:돼|됨|됩))|잊어(?:줘|버려|주세요|라|\W|$))"
)


def reverses(later: str, earlier: str, same_task: bool = False) -> bool:
    """Whether `later` lifts the rule in `earlier`, or puts its opposite in force. An exception for once does not.

    Within the `same_task`, "now push" also ends "don't push". A habit outlives such an order.
    """
    later, earlier = later[:_LONGEST_TEXT].lower(), earlier[:_LONGEST_TEXT]
    if same_task and ("until" in earlier or "까지" in earlier):
        earlier = re.sub(_UNTIL_TOLD, " yet ", earlier)
    if not _could_concern(later, earlier):
        return False
    from dangbu.language.sentences import sentences
    from dangbu.language.stance import retracts, stance_of

    old = stance_of(earlier)
    said = sentences(later)
    return any(
        _lifts(stance_of(sentence), old, retracts(" ".join(said[max(0, at - 1) : at + 1])), same_task)
        for at, sentence in enumerate(said)
        if _could_concern(sentence, earlier)
    )


def repeats(later: str, earlier: str) -> bool:
    """Whether `later` states the habit in `earlier` again, and adds nothing to it but stress or a reason."""
    from dangbu.language.stance import stance_of

    new, old = stance_of(later[:_LONGEST_TEXT]), stance_of(earlier[:_LONGEST_TEXT])
    if not new.words or not new.words <= old.words or len(later) > _LONGEST_TEXT:
        return later.casefold().split() == earlier.casefold().split()
    if (new.allowed, new.waived, new.provisional) != (old.allowed, old.waived, old.provisional):
        return False
    same_bans, same_wishes = new.banned == old.banned, new.wanted == old.wanted
    return (same_bans and (same_wishes or not new.wanted)) or (same_wishes and not new.banned)


def asks_to_forget(text: str) -> bool:
    """Whether a prompt opens by asking that what was just learned be dropped."""
    opening = text[:200].strip().lower().replace("’", "'")
    if not any(hint in opening for hint in _FORGET_HINTS):
        return False
    if opening.isascii():
        return bool(re.match(_FORGET_EN, opening))
    return bool(re.match(_FORGET_KO, opening.replace(" ", "")) or re.match(_FORGET_EN, opening))


def _could_concern(later: str, earlier: str) -> bool:
    """A quick look that spares reading `later`, as few texts name every word of a rule's subject."""
    holds = later.__contains__
    for subject in _mentions(earlier):
        if any(map(holds, subject[0])) and all(any(map(holds, word)) for word in subject):
            return True
    return False


@lru_cache(maxsize=4096)
def _mentions(rule: str) -> list[list[list[str]]]:
    """What a reversal would have to name: a whole subject of the rule or a rival choice, longest word first."""
    from dangbu.language.stance import spellings, stance_of

    stance = stance_of(rule)
    rivals = [{rival} for group in _RIVALS if not stance.words.isdisjoint(group) for rival in group - stance.words]
    subjects = (*stance.banned, *stance.wanted, *rivals)
    return [list(map(spellings, sorted(subject, key=len, reverse=True))) for subject in subjects]


def _lifts(new: Stance, old: Stance, retracted: bool, same_task: bool) -> bool:
    if new.exception or new.provisional:
        return False
    lasting = new.lasting or retracted
    if old.banned and old.banned <= new.allowed:
        return lasting or new.now or not old.lasting
    if old.banned and old.banned <= new.wanted:
        is_due = old.provisional or (same_task and new.now and not old.lasting)
        return lasting or is_due or _meet(new.banned, old.wanted)
    if _meet(new.waived | new.banned, old.wanted) and (lasting or new.now):
        return True
    return lasting and any(_are_rivals(one, other, retracted) for one in new.wanted for other in old.wanted)


def _meet(ours: set[Subject], theirs: set[Subject]) -> bool:
    return not ours.isdisjoint(theirs)


def _are_rivals(new: Subject, old: Subject, retracted: bool) -> bool:
    """The same subject with another choice. After "scratch that", the choice alone is enough."""
    added, dropped = new - old, old - new
    if len(added) != 1 or not (len(dropped) == 1 or (retracted and len(new) == 1)):
        return False
    return any(added <= group and not dropped.isdisjoint(group) for group in _RIVALS)

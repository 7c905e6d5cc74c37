"""How later words bear on an earlier rule: they lift it, say it again, or ask to have it forgotten.

A wrong reversal deletes a user's rule and a wrong repeat hides a new one, so both need the same subject, word for word.
"""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.language.stance import Stance, Subject

# Choices that exclude each other, as the stems that `stance` gives.
_RIVALS = (
    "tab spac space",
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
_LONGEST_RULE = 2000

_FORGET_HINTS = (
    "remember",
    "forget",
    "learn",
    "save",
    "store",
    "memori",
    "habit",
    "rule",
    "기억",
    "잊어",
    "저장",
    "학습",
    "습관",
    "규칙",
)
_FORGET_EN = (
    r"(?:(?:no|nope|oh|oops|wait|ok|okay|hey|actually|dangbu|please|pls|just)\W+)*"
    r"(?:(?:don'?t|do not|no need to) (?:remember|memori[sz]e|learn) (?:that|this|it|what i (?:just )?said)(?: one| rule| habit)?"
    r"|(?:don'?t|do not) (?:save|store) (?:that|this|it) as a (?:rule|habit)"
    r"|(?:forget|unlearn) (?:(?:that|this|the|that last|the last) (?:rule|habit)|what (?:i just said|you just learned)|i said that)"
    r"|(?:forget|unlearn) that(?=\W*$)|that(?:'s| is| was) not a (?:rule|habit))"
    r"(?: please| pls)?\s*(?:$|[,.!;—-])"
)
_FORGET_KO = (
    r"(?:아니야?|아|앗|어|잠깐|당부야?|\W)*(?:(?:방금|아까|지금|그|이)(?:한|말한|배운|기억한)?(?:거|건|것|말|규칙|습관|내용)?[은는을를]?)*"
    r"(?:(?:기억|학습|(?:규칙|습관)으로(?:저장|기억))(?:하지는?(?:마|말아)|안해도(?:돼|됨|됩))|잊어(?:줘|버려|주세요|라|\W|$))"
)


def reverses(later: str, earlier: str) -> bool:
    """Whether `later` lifts the rule in `earlier`, or puts its opposite in force. An exception for once does not."""
    new, old = _stances(later, earlier)
    if new.exception or not new.words:
        return False
    if not new.words.isdisjoint(old.words):
        if _meet(new.allowed, old.banned) or _meet(new.waived, old.wanted):
            return True
        if old.provisional and _meet(new.wanted, old.banned):
            return True
        drops, takes_up = _meet(new.banned, old.wanted), _meet(new.wanted, old.banned)
        if (drops and bool(new.wanted)) or ((drops or takes_up) and new.lasting):
            return True
    return new.lasting and any(_are_rivals(one, other, new.retracts) for one in new.wanted for other in old.wanted)


def repeats(later: str, earlier: str) -> bool:
    """Whether `later` states the habit in `earlier` again, and adds nothing to it but stress or a reason."""
    new, old = _stances(later, earlier)
    if not new.words or not new.words <= old.words:
        return later.casefold().split() == earlier.casefold().split()
    if new.allowed != old.allowed or new.waived != old.waived:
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


def _stances(later: str, earlier: str) -> "tuple[Stance, Stance]":
    from dangbu.language.stance import stance_of  # Not at the top: the prompt hook needs `asks_to_forget` alone.

    return stance_of(later[:_LONGEST_RULE]), stance_of(earlier[:_LONGEST_RULE])


def _meet(ours: "set[Subject]", theirs: "set[Subject]") -> bool:
    return not ours.isdisjoint(theirs)


def _are_rivals(new: "Subject", old: "Subject", retracts: bool) -> bool:
    """The same subject with another choice. After "scratch that", the choice alone is enough."""
    added, dropped = new - old, old - new
    if len(added) != 1 or not (len(dropped) == 1 or (retracts and len(new) == 1)):
        return False
    return any(added <= group and not dropped.isdisjoint(group) for group in (set(names.split()) for names in _RIVALS))

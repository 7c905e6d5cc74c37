"""How later words bear on an earlier rule: they reverse it, say it again, or ask to have it forgotten.

A wrong reversal deletes a user's rule and a wrong repeat hides a new one, so both need the same subject, word for word.
The prompt hook needs `asks_to_forget` alone, so the clause reader is imported on use.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache

from dangbu.language.tokens import keywords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.language.grammar import Clause, Duration

Subject = frozenset[str]

_LONGEST_TEXT = 2000
_UNTIL_TOLD = r"until (?:I|i) (?:say|tell|ask)[^.,;]*|내가 \S+ ?\S* ?(?:때|전)까지[는]?"
_RETRACTION = (
    r"\b(?:scratch that|never ?mind|forget (?:that|what i said)|(?:i )?changed? (?:of plans?|my mind)|on second thought"
    r"|i take (?:that|it) back|after all(?=\W*$))\b"
    r"|취소(?:하고|할게|야)?(?!\w)|아까 (?:한 )?말은?|(?:생각|마음)이? ?바[뀌꼈]\S*|^아니다"
)
_SAID_BEFORE = (
    r"\b(?:(?:like |as )?i (?:already |just )?(?:told you|said)|how many times|for the \w+ time)"
    r"|(?:말|얘기|(?<=고) ?)했(?:잖아|지)|라니까|(?:또|다시|한 ?번 ?더|몇 ?번을?) ?(?:말|얘기)[하해했]\S*"
)
_ONE_CASE = r"\b(?:this|that|these|those|once|(?<!from )here(?! on))\b(?! (?:repo|project))|여기[만선는]|[이그][거건것]"
# In a rule these allow or ban. In a later message they may as well say what works: "빌드는 안 돼", "it is out now".
_MAY_BE_A_REPORT = (
    r"\b(?:is|are) out\b|가능|불가|예외|상관 ?없이|도 ?되[고지는니]|[은는건도] ?안 ?[돼됨되된됩]|[은는건] (?:돼|됨|ok)"
    r"|(?<![해써어아여려워쳐꿔셔]도)(?<![해써어아여려워쳐꿔셔]도 )(?:괜찮|상관 ?없)"
    r"|(?<![해써어아여려워쳐꿔셔])도 ?[돼됨된됩좋]"
)
_REMARK = r"^(?:it|they|that|this|there|nobody|you've|i had|we had)\b|(?:거든|잖아|[있없었았했]어|[져나와여]|네|음)\W*$"
_ORDER = r"\b(before|after|without|until|unless|except)\b|(전에|후에|뒤에|없이)"

_EMPTY_WORDS = (
    "use using make sure ever every time instead here ok okay yes yeah well hey remember must go ahead "
    "anything thing stuff repo project rule fine really directly pls thanks actually "
    "써 써줘 써라 써요 써도 쓰 쓰지 쓰기 쓰고 쓰세요 쓰자 사용 사용해 사용하 가자 제발 매번 우리 여기 "
    "아니 응 네 좋아 그래 직접 거 것 건 게 규칙 요 돼 시작"
)
_SYNONYMS = (
    "touch edit modify change alter 건드리 건드려 건드 건들 손대 수정 고치 고쳐 바꾸 바꿔 변경",
    "folder directory dir 폴더 디렉토리 디렉터리",
    "delete remove 삭제 지우 지워",
    "run execute 실행 돌려 돌리 돌려줘 돌려도",
    "answer reply respond 답변 대답 답해 답",
    "add 추가 넣 넣어 넣어도 달아 달아줘 달아도 달 붙여 붙이",
    "write 작성 적어 짜 짜줘",
    "commit 커밋",
    "push 푸시 푸쉬",
    "test 테스트",
    "comment 주석",
    "tab 탭 탭으로",
    "space spaces 스페이스 공백",
    "korean 한국어 한글 한국말",
    "english 영어 영문",
)
# Choices that exclude each other, as stems.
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
    """Whether `later` ends the rule in `earlier`, or puts its opposite in force. An exception for once does not.

    Within the `same_task`, "now push" also ends "don't push". A habit outlives such an order.
    """
    if not _may_reverse(later, earlier, same_task):
        return False
    from dangbu.language.sentences import sentences

    said, earlier = sentences(later[:_LONGEST_TEXT].lower()), _as_a_rule(earlier, same_task)
    for at, sentence in enumerate(said):
        if _may_reverse(sentence, earlier):
            retracted = any(re.search(_RETRACTION, it) for it in said[max(0, at - 1) : at + 1])
            if _ends(_read(sentence), _read(earlier), retracted, same_task):
                return True
    return False


def _may_reverse(later: str, earlier: str, same_task: bool = False) -> bool:
    """A quick look that spares reading `later`, as few texts name every word of one of a rule's subjects."""
    holds = later[:_LONGEST_TEXT].lower().__contains__
    for subject in _mentions(_as_a_rule(earlier, same_task)):
        if any(map(holds, subject[0])) and all(any(map(holds, word)) for word in subject):
            return True
    return False


def repeats(later: str, earlier: str) -> bool:
    """Whether `later` states the habit in `earlier` again, and adds nothing to it but stress or a reason."""
    new, old = _read(later[:_LONGEST_TEXT]), _read(earlier[:_LONGEST_TEXT])
    if not new.words or not new.words <= old.words or len(later) > _LONGEST_TEXT:
        return later.casefold().split() == earlier.casefold().split()
    if (new.allowed, new.waived, new.lasts("provisional")) != (old.allowed, old.waived, old.lasts("provisional")):
        return False
    same_bans, same_wishes = new.negated == old.negated, _are_the_same(new.wanted, old.wanted)
    return (same_bans and (same_wishes or not new.wanted)) or (same_wishes and not new.negated)


def asks_to_forget(text: str) -> bool:
    """Whether a prompt opens by asking that what was just learned be dropped."""
    opening = text[:200].strip().lower().replace("’", "'")
    if not any(hint in opening for hint in _FORGET_HINTS):
        return False
    if opening.isascii():
        return bool(re.match(_FORGET_EN, opening))
    return bool(re.match(_FORGET_KO, opening.replace(" ", "")) or re.match(_FORGET_EN, opening))


class _Subjects:
    """What a text bans, wants, allows and waives, each as the words that name it. Questions and hearsay name none."""

    def __init__(self, text: str) -> None:
        from dangbu.language.clauses import by_sentence, read_clauses, subjects_of

        self.text = re.sub(f"{_RETRACTION}|{_SAID_BEFORE}", " ", text.lower())
        self.clauses = [
            clause
            for _, clauses in by_sentence(read_clauses(self.text))
            if not any(it.asks or it.reported for it in clauses)
            for clause in clauses
        ]
        self.banned: set[Subject] = set()
        self.negated: set[Subject] = set()  # The bans, and what is only denied: "the tests must not need a network".
        self.wanted: set[Subject] = set()
        self.allowed: set[Subject] = set()
        self.waived: set[Subject] = set()
        for clause in self.clauses:
            for subjects in self._sets_for(clause):
                subjects.update(filter(None, map(_subject, subjects_of(clause))))
        self.words: Subject = frozenset().union(*self.negated, *self.wanted, *self.allowed, *self.waived)

    def lasts(self, duration: Duration) -> bool:
        return any(clause.duration == duration for clause in self.clauses)

    def is_an_exception(self) -> bool:
        conditions = {clause.condition for clause in self.clauses} - {"", "ask first"}
        is_limited = "if" in conditions or bool(conditions and self.clauses[1:])
        return is_limited or self.lasts("once") or self.lasts("provisional") or bool(re.search(_ONE_CASE, self.text))

    def may_be_a_report(self) -> bool:
        return any(re.search(_MAY_BE_A_REPORT, it.source.view) for it in self.clauses if it.stance in ("ban", "allow"))

    def _sets_for(self, clause: Clause) -> list[set[Subject]]:
        if clause.condition == "ask first":
            return [self.wanted]  # To give leave when asked is to follow that rule, not to end it.
        if clause.stance == "ban":
            return [self.banned, self.negated]
        if clause.is_leave:
            return [self.allowed if clause.stance == "allow" else self.waived]
        if clause.stance == "state" and (self.negated or self.wanted) and re.search(_REMARK, clause.source.view):
            return []
        return [self.negated if clause.negated else self.wanted]


# Every new sentence is held against every rule.
_read = lru_cache(maxsize=4096)(_Subjects)


def _as_a_rule(text: str, same_task: bool) -> str:
    """Within a task, "until I say so" means "yet"."""
    text = text[:_LONGEST_TEXT]
    return re.sub(_UNTIL_TOLD, " yet ", text) if same_task and ("until" in text or "까지" in text) else text


@lru_cache(maxsize=4096)
def _mentions(rule: str) -> list[list[list[str]]]:
    """What a reversal would have to name: a whole subject of the rule or a rival choice, longest word first."""
    old = _read(rule)
    rivals = [{rival} for group in _RIVALS if not old.words.isdisjoint(group) for rival in group - old.words]
    stems = ([word.rpartition(" ")[2] for word in subject] for subject in (*old.negated, *old.wanted, *rivals))
    return [[_synonyms().get(stem, [stem]) for stem in sorted(its, key=len, reverse=True)] for its in stems]


def _ends(new: _Subjects, old: _Subjects, retracted: bool, same_task: bool) -> bool:
    if new.is_an_exception() or new.may_be_a_report():
        return False
    lasting, now, was_lasting = new.lasts("lasting") or retracted, new.lasts("now"), old.lasts("lasting")
    if old.negated and old.negated <= new.allowed:
        return lasting or now or not was_lasting
    if old.negated and old.negated <= new.wanted:
        is_due = old.lasts("provisional") or (same_task and now and not was_lasting)
        return lasting or is_due or not new.banned.isdisjoint(old.wanted)
    if not old.wanted.isdisjoint(new.waived | new.banned) and (lasting or now):
        return True
    return lasting and any(_are_rivals(one, other, retracted) for one in new.wanted for other in old.wanted)


def _are_the_same(ours: set[Subject], theirs: set[Subject]) -> bool:
    """What was said in one clause may be said again in two."""
    return ours == theirs or ours == {frozenset().union(*theirs)} or theirs == {frozenset().union(*ours)}


def _are_rivals(new: Subject, old: Subject, retracted: bool) -> bool:
    """The same subject with another choice. After "scratch that", the choice alone is enough."""
    added, dropped = new - old, old - new
    if len(added) != 1 or not (len(dropped) == 1 or (retracted and len(new) == 1)):
        return False
    return any(added <= group and not dropped.isdisjoint(group) for group in _RIVALS)


def _subject(words: str) -> Subject:
    """Words after "before" or "except" are marked, so that "lint before tests" is not "tests before lint"."""
    main, *rest = (piece for piece in re.split(_ORDER, words, maxsplit=1) if piece is not None)
    marked = [f"{rest[0]} {word}" for word in _names(rest[1]) or [""]] if rest else []
    return frozenset(_names(main) + marked)


def _names(text: str) -> list[str]:
    """The keywords that name things, with one word for each set of synonyms."""
    return [names[0] for word in keywords(text) if (names := _synonyms().get(word, [word]))]


@cache
def _synonyms() -> dict[str, list[str]]:
    """Each stem with all of its group. An empty word has none."""
    groups = [keywords(group) for group in _SYNONYMS]
    return {stem: group for group in groups for stem in group} | {stem: [] for stem in keywords(_EMPTY_WORDS)}

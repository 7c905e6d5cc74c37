"""What a sentence forbids, wants, allows and waives, each as the words that name it."""

import re
from functools import lru_cache

from dangbu.language.sentences import sentences
from dangbu.language.tokens import keywords

Subject = frozenset[str]

_REASON = r"\b(?:because|since|otherwise|so that)\b.*|\([^()]{0,200}\)|^.{0,200}(?:니까|때문에|므로) "
_PART_BREAK = r"[,;:]\s|\s[-–—]+\s|—|\bbut\b|(?=\b(?:instead of|rather than)\b)|\band (?=(?:never|not|don'?t|always)\b)|(?<=말고)|(?<=대신)"
_ALLOWS = (
    r"\b(?:you (?:can|may)(?!'t| ?not| never| only)|feel free to|go ahead(?: and)?|(?:you'?re|you are|is|are) (?:now )?(?:allowed|free)(?: to)?"
    r"|(?:it'?s|is|are) (?:now )?(?:fine|ok|okay)(?: to)?|(?:ok|okay|fine) to)\b"
    r"|(?:[해써어아여려워쳐꿔]|하셔)도 ?(?:돼|된다|됨|됩니다|괜찮|좋|상관 ?없)\S*|허용\S*|금지 ?(?:해제|취소|풀)\S*"
)
_WAIVES = (
    r"\b(?:no (?:longer )?need (?:to|for)|(?:don'?t|do not|no longer) (?:need|have) to|you can (?:skip|stop))\b"
    r"|(?:안 ?|지 ?않)\S{1,4}도 ?(?:돼|된다|됨|됩니다|괜찮)\S*|필요는? ?없\S*"
)
_BANS = (
    r"\b(?:never|don'?t|do not|stop|quit|avoid|no more|no longer|no|not|mustn'?t|shouldn'?t|instead of|rather than)\b"
    r"|하?지 ?[마말](?:라고|세요|아줘|[고라것셈자])?|금지\S*|말고|대신에?|하?면 ?안 ?[돼되됨된]\S*|그만\S*"
)
_STRESS = (
    r"\b(?:(?:don'?t|do not|never) forget(?: to)?|(?:like |as )?i (?:already |just )?(?:told you|said)|^no(?=[,.!]))"
    r"|(?:잊|빼먹|까먹)지 ?(?:말고|마)|(?:말|얘기)?했잖아|했지"
)
_RETRACTS = (
    r"\b(?:scratch that|never ?mind|forget (?:that|what i said|about)|(?:i )?changed? (?:of plans?|my mind)|on second thought"
    r"|i take (?:that|it) back|actually)\b|취소\S*|아까 (?:한 )?말은?|생각이? ?바뀌\S*|마음이? ?바뀌\S*|^아니다"
)
_LASTS = (
    r"\b(?:from (?:now|here)(?: on)?(?: out)?|going forward|any ?more|no longer|always|never|stop|now|again|switch(?:ed|ing)? to)\b"
    r"|이제(?:부터)?는?|앞으로는?|지금부터는?|다음부터는?|더 ?이상|항상|절대로?"
)
_EXCEPTION = r"\b(?:this (?:once|time|one)|just once|for (?:this|now)|only (?:here|if|when)|today|if)\b|이번|한 ?번만|오늘만|여기[만선]|일단|잠깐"
_PROVISIONAL = r"\b(?:yet|for now)\b|아직|일단|당분간"
_QUESTION = r"\?|^(?:should|can|could|may|is|are|why|what|how)\b|(?:까|[되하]나|냐|는지)요?\W*$"
_ORDER = r"\b(before|after|without|until|unless)\b|(전에|후에|뒤에|없이)"

_EMPTY_WORDS = frozenset(
    keywords(
        "use using make sure ever every time instead here ok okay yes yeah well hey remember must go ahead yet anything "
        "thing stuff repo project rule fine really pls thanks "
        "써 써줘 써라 써요 쓰 쓰기 쓰고 쓰세요 쓰자 사용 사용해 사용하 가자 아직 일단 제발 매번 우리 여기 아니 응 네 거 것 건 게 규칙 요 직접"
    )
)
_SYNONYMS = {
    stem: group.split()[0]
    for group in (
        "touch edit modify change alter 건드리 건드려 건드 건들 손대 수정 고치 고쳐 바꾸 바꿔 변경",
        "folder directory dir 폴더 디렉토리 디렉터리",
        "delete remove 삭제 지우 지워",
        "run execute 실행 돌려 돌리 돌려줘",
        "answer reply respond 답변 대답 답해 답",
        "add 추가 넣 넣어 달아 달 붙여 붙이",
        "write 작성 적어",
        "commit 커밋",
        "push 푸시 푸쉬",
        "test 테스트",
        "comment 주석",
        "tab 탭 탭으",
        "space 스페이스 공백",
        "korean 한국어 한글",
        "english 영어 영문",
    )
    for stem in keywords(group)
}


class Stance:
    """`lasting` says that the words hold from now on, and `exception` that they hold just this once."""

    __slots__ = ("allowed", "banned", "exception", "lasting", "provisional", "retracts", "waived", "wanted", "words")

    def __init__(self, text: str) -> None:
        self.banned: set[Subject] = set()
        self.wanted: set[Subject] = set()
        self.allowed: set[Subject] = set()
        self.waived: set[Subject] = set()
        text = text.lower().replace("’", "'")
        self.retracts = bool(re.search(_RETRACTS, text))
        self.lasting = self.retracts or bool(re.search(_LASTS, text))
        self.exception = bool(re.search(_EXCEPTION, text))
        self.provisional = bool(re.search(_PROVISIONAL, text))
        for sentence in sentences(text):
            if not re.search(_QUESTION, sentence):
                for part in re.split(_PART_BREAK, re.sub(f"{_REASON}|{_STRESS}|{_RETRACTS}", " ", sentence)):
                    self._add(part)
        self.words: Subject = frozenset().union(*self.banned, *self.wanted, *self.allowed, *self.waived)

    def _add(self, part: str) -> None:
        subjects = self.wanted
        for form, found in ((_WAIVES, self.waived), (_ALLOWS, self.allowed), (_BANS, self.banned)):
            rest, count = re.subn(form, " ", part)
            if count:
                subjects, part = found, rest
                break
        if subject := _subject(re.sub(_LASTS, " ", part)):
            subjects.add(subject)


@lru_cache(maxsize=4096)
def stance_of(text: str) -> Stance:
    """Cached, because every new sentence is held against every rule."""
    return Stance(text)


def _subject(part: str) -> Subject:
    """Words after "before" or "without" are marked, so that "lint before tests" is not "tests before lint"."""
    main, *rest = (piece for piece in re.split(_ORDER, part, maxsplit=1) if piece is not None)
    words = _words(main)
    if rest:
        words += [f"{rest[0]} {word}" for word in _words(rest[1]) or [""]]
    return frozenset(words)


def _words(text: str) -> list[str]:
    return [_SYNONYMS.get(word, word) for word in keywords(text) if word not in _EMPTY_WORDS]

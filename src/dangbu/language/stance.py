"""What a text forbids, wants, allows and waives, each as the words that name it."""

import re
from functools import lru_cache

from dangbu.language.phrases import Bilingual
from dangbu.language.sentences import sentences
from dangbu.language.tokens import keywords

Subject = frozenset[str]

_ALLOWS = Bilingual(
    r"\b(?:you (?:can|may)(?!'t| ?not| never| only)|feel free to"
    r"|(?:you'?re|you are|is|are) (?:now )?(?:allowed|free)(?: to)?"
    r"|(?:it'?s|is|are) (?:now )?(?:fine|ok|okay)(?: to)?|(?<!not )(?:ok|okay|fine) to)\b",
    r"(?:하셔|해|(?<=[써어아여려워쳐꿔]))도 ?(?:돼|된다|됨|됩니다|괜찮|좋|상관 ?없)\S*"
    r"|허용(?!하지| ?안)\S*|금지는? ?(?:해제|풀)\S*",
)
_WAIVES = Bilingual(
    r"\b(?:no (?:longer )?need (?:to|for)|(?:don'?t|do not|no longer) (?:need|have) to|you can (?:skip|stop))\b",
    r"(?:안 ?해|하?지 ?않아)도 ?(?:돼|된다|됨|됩니다|괜찮)\S*|안 ?(?=\S{1,3}도 ?[돼된됨됩])|필요[는가]? ?없\S*",
)
_BANS = Bilingual(
    r"\b(?:never|don'?t|do not|stop|quit|avoid|no more|no longer|no|not|mustn'?t|shouldn'?t|instead of|rather than)\b",
    r"하?지 ?[마말](?:라고|세요|아 ?줘|아 ?주세요|[고라것셈자])?|금지\S*|말고|대신에?"
    r"|하?면 ?안 ?[돼되됨된]\S*|그만\S*|안 ?[써씀쓴]\S*",
)
_RETRACTS = Bilingual(
    r"\b(?:scratch that|never ?mind|forget (?:that|what i said)|(?:i )?changed? (?:of plans?|my mind)|on second thought"
    r"|i take (?:that|it) back|after all(?=\W*$))\b",
    r"취소(?:하고|할게|야)?(?!\w)|아까 (?:한 )?말은?|(?:생각|마음)이? ?바[뀌꼈]\S*|^아니다",
)
_LASTS = Bilingual(
    r"\b(?:from (?:now|here)(?: on)?(?: out)?|going forward|in (?:the )?future|any ?more|no longer|always|never"
    r"|(?:we(?:'ve|'re)? )?switch(?:ed|ing)? to)\b",
    r"해제(?=[할한했함])|이제부터는?|앞으로는?|지금부터는?|다음부터는?|더 ?이상|항상|절대로?",
)
_NOW = Bilingual(r"\b(?:now|go ahead)\b", r"이제는?")
_EXCEPTION = Bilingual(
    r"\b(?:this|that|these|those|once|for now|here(?! on)|today|if|only)\b(?<!from here)(?! (?:repo|project))",
    r"이번|한 ?번만|오늘|여기[만선는]|일단|잠깐|이[거건것]|그[거건것]",
)
_PROVISIONAL = Bilingual(r"\b(?:yet|for now)\b", r"아직|일단|당분간")
_QUESTION_OR_HEARSAY = Bilingual(
    r"\?|^(?:should|can|could|may|is|are|why|what|how(?! many times))\b"
    r"|\b(?:says?|said|told|wrote)\b(?<!i said)(?<!i told)|\"[^\"]{12,}\"",
    r"(?:[할을될]까|[되하]나|냐|는지)요?\W*$|[다라]던데|[다라]는데|[한된]대\b",
)
_ASIDE = Bilingual(
    r"\b(?:because|since|otherwise|so that)\b.*|\([^()]{0,200}\)"
    r"|\b(?:(?:don'?t|do not|never) forget(?: to)?|(?:like |as )?i (?:already |just )?(?:told you|said)|^no(?=[,.!])"
    r"|how many times|for the \w+ time)",
    r"^.{0,200}(?:(?<!라)니까|때문에|므로) |(?:잊|빼먹|까먹)지 ?(?:말고|마)|(?:말|얘기)?했잖아|했지|라니까"
    r"|(?:또|다시|한 ?번 ?더|몇 ?번을?) ?(?:말|얘기)[하해했]\S*",
)
_PART_BREAK = Bilingual(
    r"[,;:]\s|\s[-–—]+\s|—|\bbut\b|(?=\b(?:instead of|rather than)\b)|\band (?=(?:never|not|don'?t|always)\b)"
    r"|(?<=\w) (?=not \S+$)",
    r"(?<=말고)|(?<=대신)",
)
_REMARK = Bilingual(
    r"^\s*(?:it|they|that|this|there|nobody|you've|i had|we had)\b",
    r"(?:거든|잖아|[있없었았했]어|[져나와여]|네|음)\W*$",
)
_ORDER = r"\b(before|after|without|until|unless)\b|(전에|후에|뒤에|없이)"

_EMPTY_WORDS = frozenset(
    keywords(
        "use using make sure ever every time instead here ok okay yes yeah well hey remember must go ahead yet "
        "anything thing stuff repo project rule fine really directly pls thanks actually "
        "써 써줘 써라 써요 써도 쓰 쓰기 쓰고 쓰세요 쓰자 사용 사용해 사용하 가자 아직 일단 제발 매번 우리 여기 "
        "아니 응 네 좋아 그래 직접 거 것 건 게 규칙 요 돼 시작"
    )
)
_SYNONYMS = [
    keywords(group)
    for group in (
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
]
_USUAL_WORD = {stem: group[0] for group in _SYNONYMS for stem in group}


class Stance:
    """The subjects of a text, and how long it holds.

    It is `lasting` from now on, an `exception` for one case, or `provisional` until the user says otherwise.
    """

    __slots__ = ("allowed", "banned", "exception", "lasting", "now", "provisional", "waived", "wanted", "words")

    def __init__(self, text: str) -> None:
        self.banned: set[Subject] = set()
        self.wanted: set[Subject] = set()
        self.allowed: set[Subject] = set()
        self.waived: set[Subject] = set()
        text = _RETRACTS.blank(text.lower().replace("’", "'"))
        self.lasting = _LASTS.is_in(text)
        self.now = _NOW.is_in(text)
        self.exception = _EXCEPTION.is_in(text)
        self.provisional = _PROVISIONAL.is_in(text)
        for sentence in sentences(text):
            if not _QUESTION_OR_HEARSAY.is_in(sentence):
                for part in _PART_BREAK.on(sentence).split(_ASIDE.blank(sentence)):
                    self._add(part)
        self.words: Subject = frozenset().union(*self.banned, *self.wanted, *self.allowed, *self.waived)

    def _add(self, part: str) -> None:
        if (self.banned or self.wanted) and _REMARK.is_in(part):
            return
        subjects = self.wanted
        for form, found in ((_WAIVES, self.waived), (_ALLOWS, self.allowed), (_BANS, self.banned)):
            rest, count = form.on(part).subn(" ", part)
            if count:
                subjects, part = found, rest
                break
        if subject := _subject(_NOW.blank(_LASTS.blank(part))):
            subjects.add(subject)


@lru_cache(maxsize=4096)
def stance_of(text: str) -> Stance:
    """Cached, because every new sentence is held against every rule."""
    return Stance(text)


def retracts(text: str) -> bool:
    """Whether the user takes something back, without saying what: "scratch that"."""
    return _RETRACTS.is_in(text.lower())


def spellings(word: str) -> list[str]:
    """What a text must hold, one of them at least, for this word of a subject to be among its own."""
    stem = word.rpartition(" ")[2]
    return next((group for group in _SYNONYMS if group[0] == stem), [stem])


def _subject_words(text: str) -> list[str]:
    """The keywords that name things, with one word for each set of synonyms."""
    return [_USUAL_WORD.get(word, word) for word in keywords(text) if word not in _EMPTY_WORDS]


def _subject(part: str) -> Subject:
    """Words after "before" or "without" are marked, so that "lint before tests" is not "tests before lint"."""
    main, *rest = (piece for piece in re.split(_ORDER, part, maxsplit=1) if piece is not None)
    words = _subject_words(main)
    if rest:
        words += [f"{rest[0]} {word}" for word in _subject_words(rest[1]) or [""]]
    return frozenset(words)

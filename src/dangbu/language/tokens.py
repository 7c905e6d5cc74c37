"""The one search tokenizer, for recall, habits and notes.

Korean attaches particles to words and often drops spaces, so Hangul is split into overlapping pairs of syllables.
Latin words are split at script changes and in identifiers, and lose their commonest endings.
"""

import re
from itertools import groupby

from dangbu.home.text import clean

# No Hangul range here: compiling one takes a tenth of Python's start-up, at every prompt.
_WORD = re.compile(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+|[^\W\x00-\x7f]+")

# Longest first, as the first that fits is taken off.
_KOREAN_ENDINGS = tuple(
    """해주세요 했습니다 해줄래 해줘요 하세요 합니다 입니다 에서는 에서도 에서만 으로는 으로도 으로만 이라고 했는데
    하는데 해주고 하지마 해줘 했던 하던 했고 했다 했을 했음 됐던 되던 됐어
    해봐 해요 해서 해야 하고 하는 하면 하지 하게 하기 했어 하자 할때 되는 되면 에서
    에게 한테 으로 까지 부터 처럼 보다 이랑 에는 에도 라고 은 는 이 가 을 를 에 의 도 만 로 와 과 랑 들 해 할 한 줘
    """.split()
)
_FILLERS = frozenset(
    (
        "a about after again all also always an and any are as at be been before but by can could d did do does don "
        "for from get had has have how i if in into is it its just let ll m me my need never no not now of on once "
        "only or our out please re s should so some t than that the their them then there these they this those to up "
        "us ve want was we were what when where which who why will with would you your "
        "그 그거 그냥 그럼 그리고 근데 꼭 다 다시 더 때 또 마 말고 무조건 뭐 반드시 수 안 앞으로 어떻게 왜 이 이거 "
        "이제 있는 있어 잘 저 저거 절대 좀 줘 주세요 하고 하는 하지 하지마 할 항상 해 해봐 해줘 해주세요"
    ).split()
)


def keywords(text: str) -> list[str]:
    """The words that carry meaning, in order: lower case, without particles, endings and filler."""
    words = (word.lower() for run in _WORD.findall(clean(text)) for word in _by_script(run))
    stems = (_stem(word) for word in words if word not in _FILLERS and word not in _KOREAN_ENDINGS)
    return [stem for stem in stems if stem not in _FILLERS]


def tokens(text: str) -> list[str]:
    """What an index holds: the keywords, with each Hangul one as its overlapping pairs."""
    return [token for word in keywords(text) for token in pairs(word)]


def pairs(keyword: str) -> list[str]:
    """The tokens of one keyword. Queried as a phrase, they find it inside a longer Hangul word."""
    if len(keyword) < 3 or not _is_hangul(keyword):
        return [keyword]
    return [keyword[index : index + 2] for index in range(len(keyword) - 1)]


def has_hangul(text: str) -> bool:
    """Lone consonants count too, as in "push ㄱㄱ"."""
    return not text.isascii() and any("가" <= char <= "힣" or "ㄱ" <= char <= "ㅎ" for char in text)


def _by_script(run: str) -> list[str]:
    if run.isascii() or (_is_hangul(min(run)) and _is_hangul(max(run))):
        return [run]
    return ["".join(letters) for _, letters in groupby(run, _is_hangul)]


def _is_hangul(word: str) -> bool:
    return "가" <= word[0] <= "힣"


def _stem(word: str) -> str:
    """A prefix of the word, so that a substring search for the stem finds its other forms too."""
    if _is_hangul(word):
        for ending in filter(word.endswith, _KOREAN_ENDINGS) if word.endswith(_KOREAN_ENDINGS) else ():
            if len(word) - len(ending) >= (1 if ending in "은는을를" else 2):
                return word[: -len(ending)]
        return word
    for ending in ("ing", "ies", "ied", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            stem = word[: -len(ending)]
            if ending == "y" and stem[-1] in "aeou":
                return word  # "deploy" keeps it in every form.
            if ending == "ing" and stem[-1] == "y":
                return _stem(stem)
            if stem in _FILLERS and ending in ("e", "es"):
                return f"{stem}e"  # "notes" is not "not".
            doubled = ending in ("ing", "ed") and stem[-1] == stem[-2] and stem[-1] not in "lsd"
            return stem[:-1] if doubled else stem
    return word

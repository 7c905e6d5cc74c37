"""The form of a Korean sentence, which its endings and particles carry."""

_ORDERS = (*"해써라둬어여려춰꿔쳐빼짜것돌자와", "세요", "하셈", "도록")
_NOT_ORDERS = tuple("있어 없어 싶어 싫어 달라 몰라 필요해 실패해 이상해 보여 느려 나와 어려 더라".split())
_REMARKS = tuple(
    "네 네요 거든 이야 데 데요 같아 있어 없어 있음 없음 구나 구만 군 더라 듯 게요 중 나와 나옴 져 짐".split()
)
_CLIPPED = (*"로게만함임씀기", "필수", "통일")
_POINTERS = ("이거", "그거", "이건", "그건", "나는", "저는", "지금", "이번", "오늘", "여기")
_MODIFIERS = ("하는", "되는", "있는", "없는", "않는", "같은", "오는", "쓰는", "라는", "남은", "보는")
# Indices among the 28 final consonants of a Hangul syllable.
_FINAL_N, _FINAL_SS = 4, 20


def forms(sentence: str, words: list[str]) -> dict[str, bool]:
    last = words[-1]
    is_past = _is_past(last)
    return {
        "command": last.endswith(_ORDERS) and not is_past and not last.endswith(_NOT_ORDERS),
        "generic_topic": any(_is_topic(word) and not word.startswith(_POINTERS) for word in words[:4]),
        "definite_topic": any(word[-1] in "이가" and (len(word) > 1 or word == "가") for word in words[:4]),
        "past": is_past,
        "why_you": "왜" in words and is_past,
        "recounts": any(map(_is_past, words[:-1])),
        "describes": last.endswith(_REMARKS),
        "declares": len(last) > 1 and last[-1] == "다" and _final(last[-2]) == _FINAL_N,
        "clipped": last.endswith(_CLIPPED),
        "exclaims": sentence.endswith(("!", "??", ";;", "ㅡㅡ")),
    }


def word_features(words: list[str]) -> list[str]:
    """Pairs of syllables, the particle or ending of each word, and how the sentence ends."""
    features = [f"^{words[0]}"]
    for word in words:
        if word.isascii():
            features.append(f"={word}")
        else:
            features += [f"={word[at : at + 2]}" for at in range(len(word) - 1)]
            features.append(f"~{word[-1]}")
    ending = "".join(words[-3:])
    return features + [f"~{ending[-length:]}$" for length in (1, 2, 3)]


def _is_topic(word: str) -> bool:
    """Whether the word ends in the particle 은 or 는, and not in the verb ending that is spelled the same."""
    return word[-1] in "은는엔" and not word.endswith(_MODIFIERS)


def _is_past(word: str) -> bool:
    return any(syllable >= "가" and _final(syllable) == _FINAL_SS and syllable not in "있겠" for syllable in word[-3:])


def _final(syllable: str) -> int:
    return (ord(syllable) - ord("가")) % 28

"""Which questions a brain is searched with. A follow-up names no subject, so it borrows that of the one before."""

import re
from collections.abc import Sequence

from dangbu.chat.history import ChatTurn
from dangbu.language.tokens import keywords

_MOST_IN_A_ROW = 2  # By then the answers hold what the notes said.
_MOST_WORDS = 3
# Words that ask for more of the same, and are about nothing themselves.
_ASKING = frozenset(
    keywords(
        "more tell say give show go keep going continue explain elaborate expand clarify mean detail example instance "
        "else next further exactly really sure come summarize summarise shorter simpler longer briefly make bit little"
    )
)
_ASKING_KO = tuple(
    "자세 설명 알려 말해 보여 계속 이어 예시 예를 예제 들어 구체 요약 정리 짧게 쉽게 간단 다음 이유 무슨 뜻 왜 뭐 정말 "
    "진짜 그래서 그런 그렇 조금".split()
)
_POINTS_BACK = re.compile(
    r"(?i)\b(?:it|its|them|they|those|these|(?:that|this)(?! \w))\b"
    r"|(?:^|\s)(?:그거|그건|그게|그걸|그것|그때|거기|그중|그 )"
)


def search_questions(question: str, earlier: Sequence[ChatTurn]) -> list[str]:
    """To be tried in order. "Tell me more" itself would find any note that has "tell" in it."""
    questions = [question]
    for turn in reversed(earlier[-_MOST_IN_A_ROW:]):
        if not (turn.notes and _is_follow_up(questions[-1])):
            break
        questions.append(turn.question)
    return list(filter(_subject_of, questions)) if len(questions) > 1 else questions


def _is_follow_up(question: str) -> bool:
    subject = _subject_of(question)
    return not subject or (len(subject) <= _MOST_WORDS and bool(_POINTS_BACK.search(question)))


def _subject_of(question: str) -> list[str]:
    return [word for word in keywords(question) if word not in _ASKING and not word.startswith(_ASKING_KO)]

"""What is plain enough to be pinned on no model's word: a request to remember, or a short rule that says it lasts."""

import re

from dangbu.detection.cues import PROGRAMS
from dangbu.language.clauses import can_be_habit, read_clauses
from dangbu.language.grammar import Clause, Words
from dangbu.language.phrases import Bilingual, words_of
from dangbu.language.sentences import Span

MOST_SENTENCES = 4  # In a message with a plain rule. In a longer one, "always" mostly describes the product.

_LONGEST_RULE = 120  # Bytes, which is fair to both languages.
_LONGEST_REQUEST = 400
_LONGEST_CHOICE = 10  # Words.
_PROGRAMS = frozenset(PROGRAMS.split())

_OPENING = Bilingual(
    r"(?:no|nope|ok|okay|oh|ugh|hm+|hey|wait|yes|yeah|again|wrong|(?:ok )?thanks|scratch that)[,.:!]"
    r"|and|but|also|so|btw|fyi",
    r"아니야?|아|야|응|그리고|근데|참고로|잠깐만?|고마워|좋아|[ㅋㅎㅠㅜ]+",
    r"(?i)(?:(?:{})[,:]?\s+)*",
)
# Where a rule begins after other business, and where other business begins after it.
_RULE_BEGINS = Bilingual(
    r"(?:[,;] (?:and|but|also)|;| but| and(?= from now| going)) (?=always|never|from now on|going forward)",
    r"(?:[고데줘]|,) (?=앞으로|이제부터|다음부터)",
    "(?i){}",
)
_JOB_BEGINS = Bilingual(r"[,;] (?:and |so )?now\b", r", (?:그리고 )?(?:이제|지금은) ", "(?i){}")

_ASKS_TO_REMEMBER = Bilingual(
    r"^(?:please |you (?:should|must) )?remember"
    r"(?: that(?! (?!when|if)\S+ (?:you|we|i|from)\b)(?: \S+){3}"
    r"|(?: this| for (?:next time|later|the future))?: \S+ \S|,? (?:to )?(?:always|never) )"
    r"|\S+ \S+ \S.*(?:[,;(—]|-) ?(?:please )?remember (?:this|that)(?: in [^,]{1,50}| for (?:next time|later))?\W*$"
    r"|(?:^|, |\b(?:can you|please) )(?:add|save|put|keep|note)(?: this)? (?:to|in) (?:your )?memory(?: that|[,:]) \S",
    r"^(?!.*(?:도록|[하되있]게|면) |.*(?<![것점])[을를] 기억)"
    r"(?:\S+ ){2,}(?:기억해 ?(?:둬|두세요|두라|놔|줘|주세요)|명심해)[요라줘]?\W*$"
    r"|^(?:꼭 )?(?:기억해 ?(?:둬|줘)?|명심해)[,:] \S+ \S",
    "(?i){}",
)
_ONLY_POINTS = Bilingual(
    r"(?i)^(?:please )?remember (?:this|that)\W*$", r"^(?:이거 |꼭 )*(?:기억해 ?(?:둬|줘|놔)|명심해)\W*$"
)
_SAYS_IT_LASTS = Bilingual(
    r"^(?:please |pls )?(?:always|never) (?!(?:mind|been|seen|heard|had|was|got|the|an?|i|\w+[^e]ed|\w+[^su]s)\b)"
    r"|^(?:from now on|going forward)\b(?!,? (?:i|it|is|the|this|there)\b)"
    r"|^(?:\S+ ){2,7}(?:from (?:now|here) on|going forward)\W*$",
    r"(?:^|(?<=[은는] ))(?:앞으로[는도]?|앞으론|이제부터는?|다음부터는?|항상)"
    r"(?! ?(?:의|[가나]|이동|옮|보내|남은|잘 부탁|진행|계속|(?:\S+ )?(?:시작|\w*할 (?:일|것|거|작업))))",
    "(?i){}",
)
# These make only a ban last.
_HOLDS_HERE = Bilingual(
    r"\bin (?:this|our) (?:repo|repository|project|codebase)\b|\bwithout (?:asking|my (?:permission|approval))",
    r"(?:^| )(?:이|우리) ?(?:레포|저장소|프로젝트)(?:는|에서는?|에선)|허락 ?없이|(?<!\S)절대로? ",
    "(?i){}",
)
_FOR_THIS_JOB = Bilingual(
    r"(?i)\b(?:th(?:is|at) (?:task|pr|change|session|time|one|run)|today)\b", r"이번|오늘|이 작업"
)
_ONLY_THIS = Bilingual(
    r"(?i)^(?:please )?only (?:fix|change|edit|touch|update|modify) ", r"[^지]만 (?:고쳐|수정해|바꿔)"
)
_KOREAN_ORDER = r"(?:[해써줘라마둬춰꿔려쳐겨여어아것자]|[세해줘]요)(?<![했었았됐졌있없싶잖같]\w)\W*$"
_NAMES_THE_ALTERNATIVE = Bilingual(r"(?i)^ +use \S+(?: instead)?[.!]?$", r"^ +(?:대신 )?\S+ (?:써|써줘|사용해)[.!]?$")


def request_to_remember(sentence: str) -> Span | None:
    """Where it stands in the sentence: "remember that staging is on port 5433", but not "remember what we did?"."""
    start, end = _own_words(sentence)
    words = sentence[start:end]
    is_request = len(words) <= _LONGEST_REQUEST and _ASKS_TO_REMEMBER.is_in(words)
    return (start, end) if is_request and "?" not in words[-3:] and can_be_habit(words) else None


def only_points(sentence: str) -> bool:
    """Whether it is a bare "Remember that.", which is about the sentence before it, or else the one after."""
    return _ONLY_POINTS.is_in(sentence)


def rule(sentence: str) -> Span | None:
    """Where it stands in the sentence: an order that says it lasts, a ban for this project, or a choice of program."""
    start, end = _own_words(sentence)
    words = sentence[start:end]
    if len(words.encode(errors="replace")) > _LONGEST_RULE or words.endswith(":") or _FOR_THIS_JOB.is_in(words):
        return None
    if not (_SAYS_IT_LASTS.is_in(words) or _HOLDS_HERE.is_in(words) or _PROGRAMS.intersection(words_of(words))):
        return None  # Most sentences need no parsing.
    clauses, view = read_clauses(words), Words.of(words).view
    if not clauses or any(clause.asks or clause.reported for clause in clauses) or not can_be_habit(words):
        return None
    bans = any(clause.stance == "ban" for clause in clauses)
    is_order = bans or clauses[-1].is_leave or not Words.of(words).is_korean or re.search(_KOREAN_ORDER, words)
    lasts = (_SAYS_IT_LASTS.is_in(view) and is_order) or (_HOLDS_HERE.is_in(view) and bans)
    return (start, end) if lasts or _chooses_a_program(words, clauses) else None


def names_the_alternative(following: str) -> bool:
    """As "Use pnpm." does after "Never use npm.", on the same line."""
    return _NAMES_THE_ALTERNATIVE.is_in(following)


def is_a_limit(sentence: str) -> bool:
    """As "only fix the login file" is, which objects to nothing and so reads like any request."""
    return _ONLY_THIS.is_in(sentence)


def _chooses_a_program(words: str, clauses: list[Clause]) -> bool:
    """ "Use pnpm, not npm", and nothing else."""
    stances = sorted(clause.stance for clause in clauses if not clause.condition)
    if stances != ["ban", "want"] or len(clauses) > 2 or len(words.split()) > _LONGEST_CHOICE:
        return False
    return all(_PROGRAMS.intersection(words_of(clause.words.text)) for clause in clauses)


def _own_words(sentence: str) -> Span:
    """Without an opening "No,", and without the one-off order before or after the rule."""
    begins = _RULE_BEGINS.on(sentence).search(sentence)
    opening = _OPENING.on(sentence).match(sentence)
    start = opening.end() if opening else 0
    if begins and not _SAYS_IT_LASTS.is_in(sentence[start : begins.start()]):  # Else it is one rule's second half.
        start = begins.end()
    job = _JOB_BEGINS.on(sentence).search(sentence, start)
    return start, job.start() if job else len(sentence)

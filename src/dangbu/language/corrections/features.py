"""What the model sees of a sentence: its cues, their pairs, its form and its words."""

import re
from functools import cache, lru_cache
from itertools import combinations, dropwhile, pairwise

from dangbu.language.corrections import english, korean
from dangbu.language.phrases import Phrases, words_of

LONGEST_SENTENCE = 400

RULE_CUES = frozenset(
    "lasting always insists ban instead house occasion must you_must taste use said keeps myself".split()
)
OBJECTION_CUES = frozenset(
    "ban instead contrast no halt mistaken undo you_did why_you scorn said keeps refusal doubt taste myself".split()
)
_WORK = frozenset("git checks tools style places talk conduct".split())
_VERBS = frozenset(
    """add answer apply ask avoid be branch build bump call change check cite clean commit create delete deploy do document
    drop edit explain find finish fix follow format get give go handle implement import include install keep leave let list
    log look make mark match mention merge move name open pass paste pin prefer prefix pull push put read rebase remove rename
    reply report reproduce respond return run save search set show sign skip sort split squash stage start stay stick store
    tag take talk tell test throw treat try update use validate verify link reuse cut lose close catch raise declare define inject flag cap limit quote escape load wait work wrap write""".split()
)
_OPENERS = frozenset(
    "ok okay please pls plz and also but so just now then oh btw hey yes also only first hm hmm well actually".split()
)
_DETERMINERS = frozenset("the this that these those its my your their".split())
_POINTERS = frozenset("the this that these those it them".split())
_NOT_PLURAL = frozenset(
    "is was has does its this thats whats theres lets yes as us vs always thanks pls less unless plus works looks seems".split()
)
_SUBJECTS = frozenset("i you it we that this they".split())
_THIRD_PERSON = frozenset(
    "uses relies returns decides reads writes runs creates provides stores handles loads sends takes".split()
)
_SUPPOSING = frozenset("would could might wed id".split())
_IRREGULAR_PASTS = frozenset(
    "was were did had got went ran saw seen made said took broke forgot wrote knew heard found".split()
)
_PRACTICE_VERBS = frozenset(
    "go goes live lives belong belongs stay stays come comes follow follows must need needs should shouldnt use take return dont cant wont only".split()
)
_AFTER_A_PLAIN_NO = frozenset(
    "i it its that thats the this no not we you idea problem worries rush thanks luck need wait errors".split()
)
_AFTER_AN_IDIOM = frozenset("mind worry forget know think see understand care remember seen had".split())
_CLAUSE = r"[,;:(]|\s[-–—]+\s|—|\b(?:and|but|so|then)\b"
_KIND_OF_PROJECT = r"(?i)\b(?:this is|it'?s|we'?re) an? \S+ (?:repo|monorepo|project|workspace|codebase|shop), not "
_THIS_NOT_THAT = r"^\w+(?: \S+){0,2} (?:not|over|>) \S+$"
_QUOTED = r"\"[^\"]{12,}\"|“[^”]{12,}”"
_PARTICULAR = r"\w\.[a-z]{1,4}\b|\w/\w|\d|[a-z][A-Z]|[a-z]_[a-z]"
_STATEMENT_ENDINGS = (
    "네",
    "네요",
    "거든",
    "거야",
    "이야",
    "데",
    "같아",
    "있어",
    "없어",
    "있음",
    "없음",
    "구나",
    "게요",
    "중",
)
_PAST_FINAL = 20  # The index of ㅆ among the final consonants of a Hangul syllable.


class Reading:
    """`cues` holds the words that gave each cue away; a cue of form has none."""

    __slots__ = ("cues", "words")

    def __init__(self, sentence: str) -> None:
        self.words = words_of(sentence)
        self.cues = _phrases().find(self.words)
        if self.words:
            forms = _english_forms(sentence, self.words) if sentence.isascii() else _korean_forms(self.words)
            forms["question_mark"] = "?" in sentence[-3:]
            forms["particular"] = bool(re.search(_PARTICULAR, sentence))
            forms["short"] = len(sentence) < (16 if sentence.isascii() else 8)
            forms["long"] = len(sentence) > (120 if sentence.isascii() else 60)
            forms["rambling"] = len(sentence) > (180 if sentence.isascii() else 90)
            self.cues.update((form, "") for form, present in forms.items() if present)


@lru_cache(maxsize=2048)
def read(sentence: str) -> Reading:
    """A long quotation is someone else's words, so it gives no cues."""
    return Reading(re.sub(_QUOTED, '"x"', sentence[:LONGEST_SENTENCE]))


def cue_features(reading: Reading, neighbours: list[Reading]) -> list[str]:
    """The features that both languages share."""
    names = sorted({"work" if cue in _WORK else cue for cue in reading.cues})
    topics = sorted(_WORK.intersection(reading.cues))
    rules = f"rules{min(len(RULE_CUES.intersection(names)), 3)}"
    objections = f"objections{min(len(OBJECTION_CUES.intersection(names)), 3)}"
    nearby = sorted({name for neighbour in neighbours for name in neighbour.cues})
    return [
        rules,
        objections,
        *names,
        *topics,
        *map("+".join, combinations([rules, *names], 2)),
        *(f"near:{name}" for name in nearby),
    ]


def word_features(reading: Reading) -> list[str]:
    """English words and openings; Korean pairs of syllables, particles and endings."""
    words = reading.words
    if not words:
        return []
    features = [f"^{words[0]}", f"^{' '.join(words[:2])}"]
    for word in words:
        if word.isascii():
            features.append(f"={word}")
        else:
            features += [f"={word[at : at + 2]}" for at in range(len(word) - 1)]
            features.append(f"-{word[-1]}")
    features += [f"={first} {second}" for first, second in pairwise(words) if (first + second).isascii()]
    if not words[-1].isascii():
        ending = "".join(words[-3:])
        features += [f"{ending[-length:]}$" for length in (1, 2, 3)]
    return list(dict.fromkeys(features))


@cache
def _phrases() -> Phrases:
    return Phrases(english.CUES, korean.CUES)


def _english_forms(sentence: str, words: list[str]) -> dict[str, bool]:
    clauses = [_without_openers(words_of(clause)) for clause in re.split(_CLAUSE, sentence.lower())]
    clauses = [clause for clause in clauses if clause] or [words]
    heads = [clause[0] for clause in clauses]
    contrasts = "not" in heads[1:] or "never" in heads[1:] or bool(re.search(_THIS_NOT_THAT, sentence))
    describes = heads[0] in ("the", "if", "when") or (
        heads[0] not in _VERBS and not _THIRD_PERSON.isdisjoint(clauses[0][1:4])
    )
    return {
        "command": heads[0] in _VERBS,
        "later_command": not _VERBS.isdisjoint(heads[1:]),
        "ban": any(map(_forbids, clauses)),
        "insists": any(
            clause[0] in ("always", "never") and len(clause) > 1 and not _is_narrative(clause[1]) for clause in clauses
        ),
        "instead": contrasts and not describes,
        "contrast": contrasts and describes,
        "describes": describes,
        "generic": any(
            _is_plural(word) and _DETERMINERS.isdisjoint(words[max(0, at - 2) : at]) for at, word in enumerate(words)
        ),
        "generic_topic": any(map(_states_a_practice, clauses)),
        "house": ("we" in heads and "here" in words) or bool(re.search(_KIND_OF_PROJECT, sentence)),
        "definite": "the" in words,
        "definite_object": any(clause[0] in _VERBS and not _DETERMINERS.isdisjoint(clause[1:3]) for clause in clauses),
        "bans_this": any(_forbids(clause) and not _POINTERS.isdisjoint(clause[1:5]) for clause in clauses),
        "definite_topic": heads[0] in ("the", "it", "its"),
        "narrator": heads[0] in ("i", "im", "ive", "ill", "id"),
        "past": any(_is_narrative(word) and before in _SUBJECTS for before, word in pairwise(words)),
        "supposing": not _SUPPOSING.isdisjoint(words),
    }


def _without_openers(words: list[str]) -> list[str]:
    return list(dropwhile(_OPENERS.__contains__, words))


def _forbids(clause: list[str]) -> bool:
    head, after = clause[0], clause[1] if len(clause) > 1 else ""
    if head in ("stop", "quit"):
        return after.endswith("ing")
    if head == "no" and after != "dont":
        return bool(after) and after not in _AFTER_A_PLAIN_NO and not any(map(_is_narrative, clause[2:]))
    return (head in ("no", "dont", "never", "avoid") or (head, after) == ("do", "not")) and after not in _AFTER_AN_IDIOM


def _states_a_practice(clause: list[str]) -> bool:
    """A bare subject and how it is handled: "secrets go in the vault", "money is stored in cents"."""
    if _forbids(clause):
        return False
    if (
        clause[0] in _VERBS
        or clause[0] in _DETERMINERS
        or clause[0] in _SUBJECTS
        or clause[0] in ("if", "when", "there", "what")
    ):
        return False
    return any(
        word in _PRACTICE_VERBS or word == "are" or (word in ("is", "get", "gets") and after.endswith(("ed", "en")))
        for word, after in pairwise(clause[1:6])
    )


def _is_plural(word: str) -> bool:
    return word[-1] == "s" and word[-2:] != "ss" and word not in _NOT_PLURAL


def _is_narrative(word: str) -> bool:
    return (word.endswith("ed") and word != "need") or word in _IRREGULAR_PASTS


def _korean_forms(words: list[str]) -> dict[str, bool]:
    last = words[-1]
    pointers = ("이거", "그거", "이건", "그건", "나는", "저는", "지금", "이번", "오늘", "여기")
    return {
        "command": last.endswith(("해", "써", "라", "둬", "어", "여", "려", "춰", "꿔", "쳐", "빼", "짜", "것", "세요"))
        and not _is_past(last)
        and not last.endswith(("있어", "없어", "싶어", "싫어", "달라", "필요해", "실패해")),
        "generic_topic": any(_is_topic(word) and not word.startswith(pointers) for word in words[:3]),
        "definite_topic": any(len(word) > 1 and word[-1] in "이가" for word in words[:3]),
        "past": _is_past(last),
        "statement": last.endswith(_STATEMENT_ENDINGS),
        "clipped": last.endswith(("로", "게", "만", "함", "임", "씀", "기", "한다", "는다")),
    }


def _is_topic(word: str) -> bool:
    """Whether the word ends in the particle 은 or 는, and not in the verb ending that is spelled the same."""
    return word[-1] in "은는엔" and not word.endswith(
        ("하는", "되는", "있는", "없는", "않는", "같은", "오는", "쓰는", "라는")
    )


def _is_past(word: str) -> bool:
    return any(
        (ord(syllable) - ord("가")) % 28 == _PAST_FINAL and syllable not in "있겠"
        for syllable in word[-3:]
        if syllable >= "가"
    )

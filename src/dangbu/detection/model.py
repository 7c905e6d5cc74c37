"""Two logistic models over the same features: is a sentence a correction, and is it a habit?

The features are a sentence's cues, their pairs, its form and its words. `training/train.py` writes the weights.
"""

import json
import math
import os
import re
from functools import cache, cached_property, lru_cache
from itertools import combinations

from dangbu.detection import english, korean
from dangbu.home.locale import language_of, tr
from dangbu.language.phrases import Phrases, words_of

WEIGHTS_FOLDER = os.path.join(os.path.dirname(__file__), "weights")
SCALE = 100  # Weights are stored as whole hundredths.

RULE_CUES = frozenset("lasting always insists ban instead house occasion must you_must taste said keeps myself".split())
OBJECTION_CUES = frozenset(
    "ban instead contrast no halt mistaken undo you_did why_you scorn said keeps refusal doubt taste myself".split()
)
TOPICS = frozenset("git checks tools style places talk conduct".split())

_LONGEST_SENTENCE = 400
_MOST_REASONS = 4
_PHRASES = Phrases(english.CUES, korean.CUES)
_GRAMMARS = {"en": english, "ko": korean}
_SHORT, _LONG, _RAMBLING = 16, 120, 180  # In English letters; Korean says as much in half.

# Each stands as one word, as the words inside a path, a name or someone else's quotation are no cues.
_NAMED = re.compile(
    r"(?P<xquote>\"[^\"]{12,}\"|“[^”]{12,}”)"
    r"|(?<![\w./@~\\-])(?:(?P<xfile>(?!AGENTS|CLAUDE)[\w./@~\\:-]+\.(?:md|[jt]sx?|py|go|rs|java|kt|rb|html|css|png)\b)"
    r"|(?P<xflag>--?[a-z][\w-]*)|(?P<xdir>[\w.@~:-]*/[\w./@~-]*)"
    r"|(?P<xname>(?!camelCase|snake_case|PascalCase)[A-Za-z]*[a-z][A-Z_][A-Za-z]\w*)|(?P<xnumber>\d[\w.]*))",
    re.ASCII,
)

# Each cue as the user is told of it.
_MEANINGS = {
    "lasting": ("holds from now on", "앞으로도 적용됨"),
    "always": ("allows no exception", "예외를 두지 않음"),
    "every": ("covers every case", "모든 경우를 가리킴"),
    "generic": ("speaks of things in general", "일반적인 대상을 말함"),
    "generic_topic": ("speaks of things in general", "일반적인 대상을 말함"),
    "ban": ("forbids something", "금지하는 말"),
    "abstains": ("forbids something", "금지하는 말"),
    "waives": ("says what is not needed", "하지 않아도 될 일을 말함"),
    "manner": ("says how to go about things", "일하는 방법을 정해 줌"),
    "excess": ("finds fault", "불만을 드러냄"),
    "instead": ("names an alternative", "대안을 제시함"),
    "use": ("says what to use", "쓸 것을 정해 줌"),
    "must": ("states a duty", "해야 할 일을 정함"),
    "you_must": ("states a duty", "해야 할 일을 정함"),
    "command": ("is an order", "명령형"),
    "clipped": ("is worded like a rule", "규칙을 적는 말투"),
    "house": ("tells how it is done here", "이곳의 관례를 말함"),
    "taste": ("states a preference", "선호를 밝힘"),
    "myself": ("says who does what", "누가 할지 정함"),
    "said": ("was said before", "전에도 한 말"),
    "keeps": ("keeps happening", "되풀이되는 일"),
    "occasion": ("names a recurring occasion", "반복되는 상황을 가리킴"),
    "order": ("sets an order of steps", "일의 순서를 정함"),
    "reason": ("gives a reason", "이유를 밝힘"),
    "for_now": ("holds for now only", "이번에만 적용됨"),
    "only": ("limits the job", "범위를 제한함"),
    "no": ("opens with an objection", "반박으로 시작함"),
    "halt": ("stops the agent", "작업을 멈춤"),
    "mistaken": ("points out a mistake", "잘못을 지적함"),
    "undo": ("asks to undo", "되돌리라고 함"),
    "you_did": ("is about what the agent did", "에이전트가 한 일을 말함"),
    "why_you": ("asks why it was done", "왜 그랬는지 따짐"),
    "refusal": ("turns something down", "원하지 않는다고 함"),
    "doubt": ("doubts what the agent did", "에이전트가 한 일을 의심함"),
    "contrast": ("names an alternative", "대안을 제시함"),
    "insists": ("allows no exception", "예외를 두지 않음"),
    "scorn": ("finds fault", "불만을 드러냄"),
    "git": ("is about version control", "버전 관리에 관한 말"),
    "checks": ("is about tests and checks", "테스트와 검사에 관한 말"),
    "tools": ("is about tools", "도구에 관한 말"),
    "style": ("is about how code is written", "코드 작성 방식에 관한 말"),
    "places": ("is about files and environments", "파일과 환경에 관한 말"),
    "talk": ("is about how to answer", "답하는 방식에 관한 말"),
    "conduct": ("is about the way of working", "일하는 방식에 관한 말"),
}


class Reading:
    """`cues` holds the words that gave each cue away; a cue of form has none."""

    def __init__(self, sentence: str) -> None:
        self.language = language_of(sentence)
        sentence = _NAMED.sub(lambda named: f" {named.lastgroup} ", sentence).strip()
        self.words = words_of(sentence) or ["xquote"]
        self.cues = _PHRASES.find(self.words)
        length = len(sentence) * (2 if self.language == "ko" else 1)
        forms = _GRAMMARS[self.language].forms(sentence, self.words) | {
            "question_mark": "?" in sentence[-3:],
            "names_a_file": "xfile" in self.words,
            "names_a_folder": "xdir" in self.words,
            "names_a_symbol": "xname" in self.words,
            "names_a_flag": "xflag" in self.words,
            "counts": "xnumber" in self.words,
            "short": length < _SHORT,
            "long": length > _LONG,
            "rambling": length > _RAMBLING,
        }
        self.cues = {form: "" for form, present in forms.items() if present} | self.cues

    def has(self, *cues: str) -> bool:
        """Whether it has any of them."""
        return not self.cues.keys().isdisjoint(cues)

    @cached_property
    def features(self) -> list[str]:
        names = sorted({"work" if cue in TOPICS else cue for cue in self.cues})
        rules = f"rules{min(len(RULE_CUES.intersection(names)), 3)}"
        objections = f"objections{min(len(OBJECTION_CUES.intersection(names)), 3)}"
        pairs = map("+".join, combinations([rules, *names], 2))
        words = dict.fromkeys(_GRAMMARS[self.language].word_features(self.words))
        return [rules, objections, *names, *sorted(TOPICS.intersection(self.cues)), *pairs, *words]


@lru_cache(maxsize=2048)
def read(sentence: str) -> Reading:
    return Reading(sentence[:_LONGEST_SENTENCE])


def log_odds(model: str, reading: Reading) -> float:
    """By the model "correction" or "habit"."""
    return sum(filter(None, map(weights(reading.language)[model].get, reading.features))) / SCALE


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -30.0)))


def reasons_for(reading: Reading, model: str) -> tuple[str, ...]:
    """The cues that weighed most, each with the words that gave it away."""
    worth = {cue: weights(reading.language)[model].get(cue, 0) for cue in reading.cues if cue in _MEANINGS}
    reasons: dict[str, str] = {}
    for cue in sorted(worth, key=worth.__getitem__, reverse=True)[:_MOST_REASONS]:
        if worth[cue] > 0:
            meaning, words = tr(*_MEANINGS[cue]), reading.cues[cue]
            reasons.setdefault(meaning, f'{meaning} ("{words}")' if words else meaning)
    return tuple(reasons.values()) or (tr("is worded like a correction", "바로잡는 말투"),)


@cache
def weights(language: str) -> dict[str, dict[str, int]]:
    """Each model's weights. The English file also holds those of the cues, so Korean adds only its words."""
    with open(os.path.join(WEIGHTS_FOLDER, f"{language}.json"), "rb") as file:
        models: dict[str, dict[str, int]] = json.load(file)
    return models if language == "en" else {name: weights("en")[name] | own for name, own in models.items()}

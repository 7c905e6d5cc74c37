"""What the model sees of a sentence: its cues, their pairs, its form and its words."""

import re
from functools import cached_property, lru_cache
from itertools import combinations

from dangbu.detection import english, english_grammar, korean, korean_grammar
from dangbu.home.locale import language_of
from dangbu.language.phrases import Phrases, words_of

_LONGEST_SENTENCE = 400

RULE_CUES = frozenset("lasting always insists ban instead house occasion must you_must taste said keeps myself".split())
OBJECTION_CUES = frozenset(
    "ban instead contrast no halt mistaken undo you_did why_you scorn said keeps refusal doubt taste myself".split()
)
TOPICS = frozenset("git checks tools style places talk conduct".split())

_PHRASES = Phrases(english.CUES, korean.CUES)
_GRAMMARS = {"en": english_grammar, "ko": korean_grammar}
_SHORT, _LONG, _RAMBLING = 16, 120, 180  # In English letters; Korean says as much in half.

# Each stands as one word, as the words inside a path, a name or someone else's quotation are no cues.
_NAMED = re.compile(
    r"(?P<xquote>\"[^\"]{12,}\"|“[^”]{12,}”)"
    r"|(?<![\w./@~\\-])(?:(?P<xfile>(?!AGENTS|CLAUDE)[\w./@~\\:-]+\.(?:md|[jt]sx?|py|go|rs|java|kt|rb|html|css|png)\b)"
    r"|(?P<xflag>--?[a-z][\w-]*)|(?P<xdir>[\w.@~:-]*/[\w./@~-]*)"
    r"|(?P<xname>(?!camelCase|snake_case|PascalCase)[A-Za-z]*[a-z][A-Z_][A-Za-z]\w*)|(?P<xnumber>\d[\w.]*))",
    re.ASCII,
)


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

"""A clause of a rule, and the hiding of quoted text, so that no grammar reads what the user only quoted."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from dangbu.guards.words.grammar import ANY_VERB, NEUTRAL_KOREAN, NEUTRAL_WORDS

Stance = Literal["ban", "want", "allow", "state"]

_SHIFT = 0xF0000  # Hidden characters move to a private plane, and so can be moved back.
HIDDEN = "[\U000f0000-\U000fffff]"
_LITERALS = (
    r"`[^`\n]{1,200}`",
    r"""(?<![!-~])[A-Za-z_.:@]{1,60}(?:\("[^"\n]{0,80}"\)|="[^"\n]{0,80}"|<\w+ [\w ,]{1,40}>)""",  # f("x"), Box<dyn X>
    r"\"[^\"\n]{1,160}\"|“[^”\n]{1,160}”|‘[^’\n]{1,160}’|(?<![A-Za-z0-9])'[^'\n]{1,160}'(?![A-Za-z0-9])",
    # A path with Hangul in it.
    r"(?<!\S)(?=\S*[가-힣](?:\\|/(?![가-힣]{2})|\.(?:md|txt|csv|json|xlsx|docx|pdf|hwp)))[\w:.~*/\\-]*[A-Za-z0-9*/\\]",
    # Code that people leave unquoted, though it has spaces or punctuation in it.
    r"\b(?:curl|wget)\b[ -_a-{]{0,80}\| ?(?:sudo )?[a-z]+|\|\| true\b",
    r"(?:#|//) ?(?:\w+: ?(?:ignore|disable)|noqa|nolint|nosec|pragma: no cover|ignore:)|#pragma (?:warning )?[a-z]+",
    r"\b\w+: (?:true|false|yes|\d+)\b|\b[A-Z][A-Z_]+ = [\w\[\]*]+|(?<![!-~])\[[\w -]{2,20}\]",
    r"\b[a-z]+[A-Z_][A-Za-z_]+: [A-Z][A-Za-z]+|\b[A-Za-z_.]+ = (?:[Tt]rue|[Ff]alse)|\btry\?",
    r"\b[a-z]+_[a-z_]+: no\b|(?<!\S)(?:<%=+|\{\{\{)",
    r"\b(?:(?:from [\w.]+ )?import|(?i:select)) \*",
    r"\b(?:(?:except|catch|rescue) (?:(?:Base)?Exception|Throwable|nil)|catch \(\w+(?: \w+)?\)|except: pass)",
    r"\b(?:dbg|todo|e?print(?:ln)?|panic|unimplemented|unreachable|try|as)!(?!\()|(?<!\S)!!(?=[ 가-힣]+[a-z가-힣])",
    r"(?<![!-~])[A-Za-z_.]+!(?=[가-힣]| (?:on|in|or|들어|같은|붙|쓰지))",
    r"\b(?:as any|export default|async void|static mut|using namespace(?: (?!in )[a-z]+)?)",
    r"\b(?:new|raise|extends) [A-Z][a-z]+[A-Z]\w+",
)
QUOTES = "`\"“”‘’'"


@dataclass(slots=True)
class Clause:
    stance: Stance
    text: str  # Without the words that give the stance. Quoted text is hidden.
    source: str = ""  # As the user said it.
    excepted: str = ""  # What the clause leaves out: "except …", "… 빼고".
    verbs_from: str = ""  # The other half of "use X, not Y", where the verb is.
    exclusive: bool = False  # Wanted with "only" or "always".


def hide_literals(text: str) -> str:
    plain = text.replace("’t", "'t").replace("’s", "'s")
    return re.sub("|".join(_LITERALS), lambda literal: hide(literal[0]), plain)


def hide(text: str) -> str:
    return "".join(chr(ord(char) + _SHIFT) if ord(char) <= 0xFFFF else char for char in text)


def reveal(text: str) -> str:
    return "".join(chr(ord(char) - _SHIFT) if _SHIFT <= ord(char) <= 0xFFFFF else char for char in text)


def is_korean(text: str) -> bool:
    """Quoted Hangul is hidden, and so does not count."""
    return re.search("[가-힣ㄱ-ㅎ]", text) is not None


@cache
def word(names: str) -> re.Pattern[str]:
    """Names as whole words. A Korean particle or ending may follow, and Korean words need no space before them."""
    opens, closes = r"(?![\0-\x7f])", r"(?<![\0-\x7f])"  # Not ASCII, as a range of Hangul is slow to compile.
    return re.compile(rf"(?:(?<![A-Za-z0-9_./-])|{opens})(?i:{names})(?:{closes}|(?![A-Za-z0-9_/-]|\.[a-z]))")


def says(text: str, names: str) -> bool:
    return word(names).search(text) is not None


def is_neutral(text: str) -> bool:
    """Whether a word adds nothing to a ban."""
    if not text.isascii() and re.fullmatch(NEUTRAL_KOREAN, text):
        return True
    return text in NEUTRAL_WORDS or not any(map(str.isalnum, text)) or says(text, ANY_VERB)


def meanings(text: str, table: dict[str, str]) -> list[str]:
    """What the table gives for each of its names that the text says."""
    return [meaning for names, meaning in table.items() if says(text, names)]

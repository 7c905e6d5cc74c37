"""A clause of a rule, and the hiding of quoted text, so that no grammar reads what the user only quoted."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

Stance = Literal["ban", "want", "allow", "state"]

_SHIFT = 0xF0000  # Hidden characters move to a private plane, and so can be moved back.
HIDDEN = "[\U000f0000-\U000fffff]"
_LITERAL = (
    r"`[^`\n]{1,200}`|\"[^\"\n]{1,160}\"|“[^”\n]{1,160}”|‘[^’\n]{1,160}’|(?<![A-Za-z0-9])'[^'\n]{1,160}'(?![A-Za-z0-9])"
    r"|\b(?:curl|wget)\b[ -_a-{]{0,80}\| ?(?:sudo )?[a-z]+|(?:#|//) ?(?:type: ?ignore|noqa|nolint|nosec"
    r"|pragma: no cover)"
    r"|\b(?:as any|import \*|(?i:select) \*|\w+: (?:true|false)\b|except (?:Base)?Exception|(?:dbg|todo|e?print(?:ln)?"
    r"|panic|unimplemented|unreachable|try|as)!(?!\()|export default|from [\w.]+ import \*|[A-Z][A-Z_]+ = [\w\[\]*]+)"
    r"|(?<!\S)!!(?=[ 가-힣]+[a-z가-힣])"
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
    return re.sub(_LITERAL, lambda literal: hide(literal[0]), text.replace("’t", "'t").replace("’s", "'s"))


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
    return re.compile(
        rf"(?:(?<![A-Za-z0-9_./-])|(?=[가-힣]))(?:{names})(?:(?<=[가-힣])|(?![A-Za-z0-9_/-]))", re.IGNORECASE
    )


def says(text: str, names: str) -> bool:
    return word(names).search(text) is not None


def meanings(text: str, table: dict[str, str]) -> list[str]:
    """What the table gives for each of its names that the text says."""
    return [meaning for names, meaning in table.items() if says(text, names)]

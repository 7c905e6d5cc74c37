"""Whether an answer breaks a guard. Code and quotations in it are not the agent's own words."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.guards.guard import Guard

_NOT_PROSE = r"(?s:```.*?(?:```|\Z))|`[^`\n]*`|https?://\S+|(?m:^>.*)"
_QUOTATION = r"\"[^\"\n]{1,80}\"|“[^”\n]{1,80}”"
_FEWEST_WORDS = 6  # Of a shorter answer, such as "OK" or a file's name, the language says nothing.


def offence_in(answer: str, guard: Guard) -> str | None:
    """The words of the answer that break the guard."""
    if guard.kind != "answer":
        return None
    prose = re.sub(_NOT_PROSE, " ", answer)
    if guard.part == "language":
        return " ".join(prose.split()[:_FEWEST_WORDS]) if _language_of(prose) in guard.patterns else None
    unquoted = re.sub(_QUOTATION, " ", prose)
    return next((found[0] for pattern in guard.patterns if (found := re.search(pattern, unquoted))), None)


def _language_of(prose: str) -> str | None:
    korean = len(re.findall(r"[가-힣]+", prose))
    english = len(re.findall(r"(?<!\S)[A-Za-z][a-z']*(?=[\s,.!?:]|$)", prose))
    if korean + english < _FEWEST_WORDS:
        return None
    share = korean / (korean + english)
    return "ko" if share > 0.4 else "en" if share < 0.1 else None

"""The corrections in one typed message."""

from __future__ import annotations

import re

from dangbu.language.pastes import typed_text
from dangbu.language.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from dangbu.calls.call import ToolCall

    Kind = Literal["standing", "candidate", "task"]


class Context:
    """What a message answered: the request before it, the agent's last words and call, and how it was cut short."""

    __slots__ = ("answer", "call", "cue", "request")

    def __init__(self, request: str = "", answer: str = "", call: ToolCall | None = None, cue: str = "") -> None:
        self.request = request
        self.answer = answer
        self.call = call
        self.cue = cue


class Finding:
    """A verbatim quote, how sure its kind is (0 to 1), and the reasons in the user's language."""

    __slots__ = ("kind", "quote", "reasons", "score")

    def __init__(self, quote: str, kind: Kind, score: float, reasons: tuple[str, ...] = ()) -> None:
        self.quote = quote
        self.kind: Kind = kind
        self.score = score
        self.reasons = reasons

    def __repr__(self) -> str:
        return f"Finding({self.quote!r}, {self.kind!r}, {self.score:.2f}, {self.reasons!r})"


def find_corrections(text: str, context: Context) -> list[Finding]:
    findings = []
    for sentence in sentences(typed_text(text)):
        if re.search(r"(?i)\?|never mind|should never|걱정|말까", sentence):
            continue
        ban = re.search(r"(?i)\b(?:don'?t|do not|stop|instead of)\b|지 ?[마말]|금지|말고", sentence)
        if found := re.search(r"(?i)\b(?:yet|for now|only|this time)\b|아직|일단|이번", sentence):
            findings.append(Finding(sentence, "task", 0.6, (found[0],)))
        elif found := re.search(r"(?i)\b(?:always|never|from now on)\b|항상|절대|앞으로는", sentence) or ban:
            findings.append(Finding(sentence, "standing", 0.8, (found[0],)))
    return findings

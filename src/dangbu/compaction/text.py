"""Text made fit for a summary: sanitized first, then cut to its room."""

import re
from collections.abc import Mapping

from dangbu.home.text import clean, one_line, shorten
from dangbu.language.secrets import redact

GAP = "[…]"
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\0-\x08\x0e-\x1b\x7f]")
_BREAKS = ("\n", ". ", " ")  # Where to cut, best first.


def sanitized(text: str) -> str:
    """Without secrets, empty lines, a terminal's codes, and the tag that would close pi's summary."""
    text = redact(clean(_CONTROLS.sub("", text))).replace("</summary>", "<\\/summary>")
    return "\n".join(filter(None, map(str.rstrip, text.splitlines())))


def sanitized_line(text: str, limit: int) -> str:
    return shorten(one_line(sanitized(text)), limit)


def shrink(text: str, limit: int, ending: float = 0.4) -> str:
    """One cut, between lines where it has any. `ending` is the share of the room for what follows the cut."""
    if len(text) <= limit:
        return text
    room = max(0, limit - len(GAP) - 2)
    tail = text[len(text) - int(room * ending) :]
    tail = next((tail.partition(mark)[2] for mark in _BREAKS if mark in tail.rstrip()), tail)
    head = text[: room - len(tail)]
    head = next((head[: head.rfind(mark) + 1] for mark in _BREAKS if mark in head[len(head) // 2 :]), head)
    head, tail = head.partition(GAP)[0], tail.rpartition(GAP)[2].lstrip("\n")  # It may have been cut before.
    joint = "\n" if "\n" in text else " "
    return joint.join(filter(None, [head.rstrip(), GAP, tail]))


def passage(text: str, worth: Mapping[str, float], limit: int) -> str:
    """The unbroken stretch whose quotes are worth most, in whole lines or sentences."""
    if len(text) <= limit:
        return text
    spans = [(at, at + len(quote), score) for quote, score in worth.items() if (at := text.find(quote)) >= 0]

    def held_from(start: int) -> list[tuple[int, int, float]]:
        return [span for span in spans if start <= span[0] and span[1] <= start + limit]

    best = max((held_from(start) for start, _, _ in spans), key=lambda held: sum(it[2] for it in held), default=[])
    if not best:
        return ""
    start, end = min(best)[0], max(span[1] for span in best)
    edges = [0, *(found.end() for found in re.finditer(r"\n|(?<=\D[.!?]) ", text)), len(text)]
    start = min((at for at in edges if start - (limit - (end - start)) // 2 <= at <= start), default=start)
    end = max((at for at in edges if end <= at <= start + limit), default=end)
    return " ".join(filter(None, [GAP * (start > 0), text[start:end].strip(), GAP * (end < len(text))]))

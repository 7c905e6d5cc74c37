"""A summary that the user gave to a new session as its prompt. Their words in it must outlive that session's too."""

import re

from dangbu.compaction.page import GOAL, LATEST, PREFERENCES
from dangbu.transcripts.session import Entry
from dangbu.transcripts.speech import split_summary


def handed_over(entry: Entry) -> str:
    """The goal, the rules and the latest request, without their refs, which belong to the other session."""
    summary = split_summary(entry.stored or entry.text)[0]
    if not summary:
        return ""
    words: list[str] = []
    for section in (GOAL, PREFERENCES, LATEST):
        items = re.match(r"(?:(?:- |  ).*\n)*", f"{summary}\n".partition(f"{section}\n")[2])
        for line in items[0].splitlines() if items else ():
            quotes = re.sub(r" \(#[\w.]+\)$", "", line[2:]).split(" … ")
            words += [quote for quote in quotes if not any(quote in known for known in words)]
    return "\n".join(words)

"""Which corrections bear on a text: an inverted index over each quote, its request and its call.

The index is a plain table, not FTS5, because FTS5 keeps a deleted row's words in its segments.
"""

from __future__ import annotations

import math

from dangbu.language.tokens import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.memory.corrections import Correction
    from dangbu.memory.store import Store

_MOST_TERMS = 48
_MOST_POSTINGS = 150  # A term in more records than this says too little to be worth reading on.


def index(store: Store, correction: Correction) -> None:
    store.execute("DELETE FROM terms WHERE correction = ?", (correction.id,))
    if correction.kind == "task" or correction.state == "retired":
        return
    call = correction.tool_call
    weights: dict[str, float] = {}
    for text, weight in ((call.subject if call else "", 0.4), (correction.request, 0.6), (correction.quote, 1.0)):
        weights |= dict.fromkeys(tokens(text), weight)
    rows = [(correction.project, term, correction.id, weight) for term, weight in weights.items()]
    store.executemany("INSERT INTO terms VALUES (?, ?, ?, ?)", rows)


def search(store: Store, project: str, text: str) -> list[tuple[str, float, list[str]]]:
    """Ids with their scores and the terms that matched, best first."""
    scores: dict[str, float] = {}
    matched: dict[str, list[str]] = {}
    query = "SELECT correction, weight FROM terms WHERE project IN (?, '') AND term = ? LIMIT ?"
    for term in list(dict.fromkeys(tokens(text)))[:_MOST_TERMS]:
        postings = store.execute(query, (project, term, _MOST_POSTINGS)).fetchall()
        rarity = 1 / math.sqrt(len(postings) or 1)
        for correction, weight in postings:
            scores[correction] = scores.get(correction, 0) + weight * rarity
            matched.setdefault(correction, []).append(term)
    return [(one, scores[one], matched[one]) for one in sorted(scores, key=scores.__getitem__, reverse=True)]

"""Which records bear on a text: the table `terms`, an inverted index over each quote, its request and its call.

The index is a plain table, not FTS5, because FTS5 keeps a deleted row's words in its segments.
"""

from __future__ import annotations

from dangbu.language.vocabulary import terms_of
from dangbu.store.records import with_ids

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.store.database import Store
    from dangbu.store.records import Record

# A term's weight grows with each of these that holds it.
_QUOTE, _REQUEST, _CALL = 0.85, 0.7, 0.7
# A term held by n records counts n ** -_RARITY. It is slight, as work that drew many corrections needs reminders too.
_RARITY = 0.1
_LONGEST_CALL = 160
_TEXT_ENDS = 500  # Of a long prompt, the start and the end say what is asked; the middle is mostly pasted.
_MOST_TERMS = 60
_USUAL_TERMS = 10  # A prompt with more than this shares some by chance, and is scaled down.
_MOST_POSTINGS = 100  # A term in more records than this says too little to be worth reading on.
_NEIGHBOURS = 12


def save_terms(store: Store, record: Record) -> None:
    store.execute("DELETE FROM terms WHERE correction = ?", (record.id,))
    if record.kind == "task" or record.state == "retired" or record.file:
        return
    call = record.tool_call
    # Every path starts with the project's folder, which says nothing about the call.
    subject = call.subject.replace(record.project or "\0", "")[-_LONGEST_CALL:] if call else ""
    weights: dict[str, float] = {}
    for text, share in ((subject, _CALL), (record.request, _REQUEST), (record.quote, _QUOTE)):
        scale = _scale(terms := terms_of(text))
        for term, weight in terms.items():
            weights[term] = 1 - (1 - weights.get(term, 0)) * (1 - weight * share * scale)
    rows = [(record.project, term, record.id, round(weight, 3)) for term, weight in weights.items()]
    store.executemany("INSERT INTO terms VALUES (?, ?, ?, ?)", rows)


def search(store: Store, project: str, text: str, limit: int) -> list[tuple[str, float, list[str]]]:
    """The best ids, each with its score and the terms that matched. One rare word of the quote scores about 1."""
    terms = terms_of(text if len(text) <= 2 * _TEXT_ENDS else f"{text[:_TEXT_ENDS]} {text[-_TEXT_ENDS:]}")
    scale = _scale(terms)
    scores: dict[str, float] = {}
    holders: dict[str, dict[str, float]] = {}
    query = "SELECT correction, weight FROM terms WHERE project IN (?, '') AND term = ? LIMIT ?"
    for term in sorted(terms, key=terms.__getitem__, reverse=True)[:_MOST_TERMS]:
        holders[term] = postings = dict(store.execute(query, (project, term, _MOST_POSTINGS)))
        rarity = max(1, len(postings)) ** -_RARITY
        worth = terms[term] * scale * rarity / (2 if len(postings) == _MOST_POSTINGS else 1)
        for record_id, weight in postings.items():
            scores[record_id] = scores.get(record_id, 0) + weight * worth
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    return [(one, scores[one], [term for term in holders if one in holders[term]]) for one in best]


def _scale(terms: dict[str, float]) -> float:
    return float((_USUAL_TERMS / max(sum(terms.values()), _USUAL_TERMS)) ** 0.5)


def neighbours(store: Store, project: str, text: str) -> list[Record]:
    """The few records that are worth comparing with a text, so that learning stays linear."""
    return with_ids(store, [one for one, _, _ in search(store, project, text, _NEIGHBOURS)])

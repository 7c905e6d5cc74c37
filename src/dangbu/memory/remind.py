"""What to bring back at a prompt: a few corrections that bear on it, and most often none."""

from __future__ import annotations

import time

from dangbu.home.locale import language_of, tr
from dangbu.language.quoting import block, day, quoted
from dangbu.memory import relevance
from dangbu.memory.corrections import Correction, with_ids

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from dangbu.home.config import Config
    from dangbu.memory.store import Store

_MOST_REMINDERS = 3
# The score that a line needs: the nearer it is to the model already, or the more doubtful, the higher.
_UNPINNED, _PINNED, _CANDIDATE, _AT_A_QUESTION = 0.5, 1.0, 1.25, 2.5
_SHARE_OF_THE_BEST = (0, 0.7, 0.85)  # What the first, second and third line need besides.
# A request for knowledge asks for no work, so few habits bear on it.
_KNOWLEDGE_OPENINGS = "what is|what's|whats|what are|what does|why is it|how does|how do i|is it|who |explain"
_KNOWLEDGE_WORDS = "difference between| mean|stand for|뭐야|뭐예|뭐에요|뭐지|뭐였|뭔가요|뭔지|무슨 뜻|차이|원리|개념"
_MOST_WEIGHED = 12
_LONGEST_REQUEST = 120


class Match:
    """A correction that shares words with a prompt. `verdict` is `sent`, or why not."""

    def __init__(self, correction: Correction, score: float, terms: list[str]) -> None:
        self.correction = correction
        self.score = score
        self.terms = terms
        self.needed = 0.0
        self.verdict = "sent"


def most_reminders(config: Config) -> int:
    return min(config.integer("memory.reminders", _MOST_REMINDERS), _MOST_REMINDERS)


def weigh(
    store: Store,
    project: str,
    host: str,
    prompt: str,
    *,
    pinned: Container[str] = (),
    shown: Container[str] = (),
    most: int = _MOST_REMINDERS,
) -> list[Match]:
    """The nearest corrections, best first, each with its verdict."""
    now = time.time()
    matches: list[Match] = []
    for one, score, terms in relevance.search(store, project, prompt, _MOST_WEIGHED):
        found = (each for each in with_ids(store, [one]) if each.said_at <= now and each.only_host in ("", host))
        matches += [Match(each, score, terms) for each in found]
    matches.sort(key=lambda match: (match.score, match.correction.times, match.correction.said_at), reverse=True)
    first_of = {match.correction.fingerprint: match for match in reversed(matches)}  # A line may be global too.
    matches = [match for match in matches if first_of[match.correction.fingerprint] is match]
    # One that was shown lately keeps its place, so that asking again does not bring up ever weaker matches.
    place, is_question = 0, _asks_for_knowledge(prompt)
    for match in matches:
        needed = _AT_A_QUESTION if is_question else _needed(match.correction, pinned)
        match.needed = max(needed, matches[0].score * _SHARE_OF_THE_BEST[min(place, _MOST_REMINDERS - 1)])
        if match.score < match.needed:
            match.verdict = "weak"
        elif place == most:
            match.verdict = "outranked"
        else:
            place += 1
            match.verdict = "shown" if match.correction.id in shown else "sent"
    return matches


def reminder_block(corrections: list[Correction], prompt: str) -> str:
    if not corrections:
        return ""
    language = language_of(prompt)
    introduction = tr(
        "This user said the following earlier, and it may bear on this request (verbatim, from dangbu's memory).",
        "이 사용자가 예전에 한 말 중 이번 요청과 관련 있을 수 있는 것입니다(dangbu가 기억한 원문).",
        language,
    )
    return block(introduction, [quote_line(one, language, sourced=True) for one in corrections], language)


def _needed(correction: Correction, pinned: Container[str]) -> float:
    if correction.kind == "candidate":
        return _CANDIDATE
    return _PINNED if correction.id in pinned else _UNPINNED


def _asks_for_knowledge(prompt: str) -> bool:
    short = prompt.lower() if len(prompt) < 160 else ""
    openings, words = _KNOWLEDGE_OPENINGS.split("|"), _KNOWLEDGE_WORDS.split("|")
    return any(map(short.startswith, openings)) or any(word in short for word in words)


def quote_line(correction: Correction, language: str, *, sourced: bool = False) -> str:
    """One line of a block. A sourced one has its date and request; so does any quote that says "this"."""
    notes = [day(correction.said_at)] if sourced else []
    if correction.request and (sourced or correction.needs_request):
        request = quoted(correction.request, _LONGEST_REQUEST)
        notes.append(tr(f"after asking {request}", f"당시 요청 {request}", language))
    if correction.kind == "candidate":
        notes.append(tr("perhaps for that task only", "그 작업에만 해당할 수 있음", language))
    if correction.state == "unconfirmed":
        notes.append(tr("imported, not confirmed by this user", "가져온 기록, 이 사용자가 확인하지 않음", language))
    return f"- {quoted(correction.quote)}" + (f" ({'; '.join(notes)})" if notes else "")

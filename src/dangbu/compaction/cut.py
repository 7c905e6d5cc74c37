"""Where the summary ends and the messages that the host keeps word for word begin. The rules are pi-vcc-ko's.

Turns that the host keeps are not told again, but a check that they ran again, or a rule that they lifted, is no longer
listed.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import accumulate

from dangbu.transcripts.session import Entry, Session

SMALL_TURN_TOKENS = 5_000
TAIL_TOKENS = 25_000
LARGEST_TAIL_TOKENS = 62_500


@dataclass(frozen=True, slots=True)
class Cut:
    end: int  # The index in the branch of the first entry kept; the branch's length if none is.
    first_kept_id: str | None
    kept_turns: int
    total_turns: int
    kept_tokens: int
    summarised: int  # Messages that leave the context now.
    smart: bool = False  # More than the last turn is kept, because that one is small.
    mid_turn: bool = False


def parse_keep(instructions: str) -> tuple[int | None, str]:
    """`keep:N` as the first or the last word, and the follow-up prompt that remains."""
    text = instructions.strip()
    match = re.match(r"keep:(\d{1,9})(?:\s+|$)", text) or re.search(r"\skeep:(\d{1,9})$", text)
    return (int(match[1]), (text[: match.start()] + text[match.end() :]).strip()) if match else (None, text)


def turn_starts(branch: list[Entry]) -> list[int]:
    return [index for index, entry in enumerate(branch) if entry.role == "user"]


def choose_cut(
    session: Session,
    keep: int | None = None,
    tokens_before: int = 0,
    window: int = 0,
    smart: bool = True,
    openings: Container[Entry] | None = None,
) -> Cut | None:
    """None if there is too little to compact. A tail never starts on a tool's result, nor fills a small `window`.

    `openings` are the only entries at which a turn or a tail can start, for a host that cannot cut at every message.
    """
    branch, live = session.branch, session.live_from
    sizes = [_size(entry) for entry in branch[live:]]
    if _messages(branch[live:]) <= 2:
        return None
    per_token = min(6.0, max(2.0, sum(sizes) / tokens_before)) if tokens_before else 4.0
    tail_sizes = [*accumulate(reversed(sizes), initial=0)][::-1]

    def tokens_from(index: int) -> int:
        return round(tail_sizes[index - live] / per_token)

    starts = [
        index
        for index in range(live, len(branch))
        if branch[index].role in ("user", "assistant") and (openings is None or branch[index] in openings)
    ]
    turns = [index for index in starts if branch[index].role == "user"]
    first_message = next(index for index in range(live, len(branch)) if _messages([branch[index]]))
    boundaries = [index for index in turns if index > first_message]
    scale = min(1.0, window / 128_000) if window else 1.0
    tail = min(TAIL_TOKENS * scale, tokens_from(live) / 2 if window else TAIL_TOKENS)

    if keep is not None:
        end = boundaries[-keep] if 0 < keep <= len(boundaries) else len(branch)
    elif boundaries and tokens_from(boundaries[-1]) <= LARGEST_TAIL_TOKENS * scale:
        end = boundaries[-1]
        if smart and tokens_from(end) <= SMALL_TURN_TOKENS * scale:
            end = next((index for index in boundaries if tokens_from(index) <= TAIL_TOKENS * scale), end)
    else:
        end = next((index for index in starts if index > first_message and tokens_from(index) <= tail), len(branch))

    kept_turns = sum(index >= end for index in turns)
    return Cut(
        end,
        branch[end].id if end < len(branch) else None,
        kept_turns,
        len(turns),
        tokens_from(end),
        _messages(branch[live:end]),
        smart=keep is None and kept_turns > 1 and end in turns,
        mid_turn=end < len(branch) and end not in turns,
    )


def _size(entry: Entry) -> int:
    if entry.role in ("summary", "system"):
        return 0
    return len(entry.text) + entry.trimmed + sum(len(str(use.call.arguments)) for use in entry.uses)


def _messages(entries: list[Entry]) -> int:
    return sum(entry.role not in ("summary", "system") for entry in entries)

"""What the user said, each time with what it answered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dangbu.calls.call import ToolCall
from dangbu.detection.detect import Context, Finding, find_corrections
from dangbu.transcripts.session import Entry

_SHORTEST_REQUEST = 12  # "continue" and "응 해줘" carry on the request before them.


@dataclass(slots=True)
class Turn:
    """A human entry, the request before it, and the agent's last words and calls in between."""

    entry: Entry
    request: str
    answer: str
    calls: list[ToolCall]

    @property
    def call(self) -> ToolCall | None:
        """The last call that acted, else the last that looked."""
        acting = (call for call in reversed(self.calls) if call.kind in ("shell", "edit"))
        return next(acting, self.calls[-1] if self.calls else None)

    def findings(self) -> list[Finding]:
        context = Context(request=self.request, answer=self.answer, cue=self.entry.cue)
        return find_corrections(self.entry.text, context)


def turns_of(entries: Iterable[Entry]) -> Iterator[Turn]:
    request, answer = "", ""
    calls: list[ToolCall] = []
    for entry in entries:
        if entry.origin == "human":
            yield Turn(entry, request, entry.label if entry.cue == "answer" else answer, calls)
            if len(entry.text) >= _SHORTEST_REQUEST or not request:
                request = entry.text
            answer, calls = "", []
            continue
        if entry.role == "assistant" and entry.text:
            answer = entry.text
        if entry.uses and entry.role != "bash":
            calls += [use.call for use in entry.uses]

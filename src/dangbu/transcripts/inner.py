"""Fills `ToolUse.inner`: the calls of a session's sub-agents, from their own transcripts, within a limit."""

import os
from contextlib import suppress

from dangbu.home.locale import tr
from dangbu.transcripts.base import HostReader, Opened
from dangbu.transcripts.jsonl import read_records
from dangbu.transcripts.session import Session, ToolUse

MOST_AGENTS = 50
MOST_BYTES = 20 * 10**6
_DEEPEST = 3


def fill_inner(reader: HostReader) -> None:
    agents = _AgentFiles(reader.session.path)
    agents.fill(reader, 1)
    if left_out := agents.left_out:
        problem = tr(
            f"sub-agents not read, as the limit is the newest {MOST_AGENTS} and {MOST_BYTES // 10**6} MB: {left_out}",
            f"하위 에이전트는 최근 {MOST_AGENTS}개, {MOST_BYTES // 10**6}MB까지만 읽습니다. 읽지 않은 수: {left_out}",
        )
        reader.session.warnings.append(f"{reader.session.path}: {problem}")


class _AgentFiles:
    """Reads them while the limits allow."""

    def __init__(self, transcript: str) -> None:
        self.transcript = transcript
        self.paths: set[str] = {transcript}
        self.bytes_left = MOST_BYTES
        self.left_out = 0

    def fill(self, parent: HostReader, depth: int, ref: str = "") -> None:
        """An inner result has no ref of its own, so it takes that of the outermost call."""
        parent.find_agents(self.transcript)
        if not parent.agents:
            return
        refs = {use: entry.ref for entry in parent.session.entries for use in entry.uses}
        for agent, starts in reversed(parent.agents.items()):
            child = self._read(parent, agent) or parent.relayed.get(agent)
            if child is None:
                continue
            outer_refs = {start.use: ref or refs.get(start.use, "") for start in starts}
            if depth < _DEEPEST:
                self.fill(child, depth + 1, outer_refs[starts[0].use])
            _attach_calls(child, parent, starts, outer_refs)

    def _read(self, parent: HostReader, agent: str) -> HostReader | None:
        path = parent.agent_file(self.transcript, agent)
        if not path or path in self.paths:
            return None
        with suppress(OSError):
            size = os.path.getsize(path) * (8 if path.endswith(".zst") else 1)  # About what it unpacks to.
            if len(self.paths) > MOST_AGENTS or size > self.bytes_left:
                self.left_out += 1
                return None
            self.paths.add(path)
            self.bytes_left -= size
            child = parent.for_agent(Session(path, parent.session.host))
            child.read_all(read_records(path, parent.session.warnings))
            return child
        return None


def _attach_calls(child: HostReader, parent: HostReader, starts: list[Opened], refs: dict[ToolUse, str]) -> None:
    """A sub-agent that was given more work goes on in the same file. Each call belongs to the order before it."""
    shares: dict[ToolUse, list[ToolUse]] = {}
    for call_id, (use, when) in child.opened.items():
        known = parent.opened.get(call_id)
        if known and (known.use.call.name, known.use.call.subject) == (use.call.name, use.call.subject):
            continue  # A fork begins with a copy of its parent's calls.
        outer = next((start for start in reversed(starts) if start.when <= when), starts[0]).use
        shares.setdefault(outer, []).append(use)
        if use.result:
            use.result.ref, use.result.line = refs[outer], 0
    for outer, uses in shares.items():
        outer.inner += tuple(uses)

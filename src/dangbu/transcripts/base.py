"""What every host's reader does and shares. The reader of a host is `READER` in the module that its row names."""

import glob
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from sys import intern
from typing import NamedTuple, Self

from dangbu.calls.call import ToolCall
from dangbu.home.hosts import Host
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.transcripts.jsonl import JsonObject, Numbered, stem_of, warn
from dangbu.transcripts.session import Cue, Entry, Role, Session, ToolUse, Trim
from dangbu.transcripts.speech import read_prompt, split_plan
from dangbu.transcripts.templates import SHORTEST_TEMPLATE, Template, templates_in

Model = tuple[str, str]  # A provider and a model's name, as the host spells them.


class Opened(NamedTuple):
    use: ToolUse
    when: str


class HostReader(ABC):
    """The class knows a host's files. An instance builds one Session, a record at a time."""

    host: Host

    def __init__(self, session: Session, trim: Trim | None) -> None:
        self.session = session
        self.trim = trim
        self.is_inner = False  # It reads a sub-agent for the parent's sake, so its entries get no refs.
        self.wants_inner = False  # Only then are the next three filled.
        self.opened: dict[str, Opened] = {}  # Every call, by its id.
        self.agents: dict[str, list[Opened]] = {}  # The calls that gave each sub-agent work; the latest agent last.
        self.relayed: dict[str, HostReader] = {}  # What this transcript repeats of a sub-agent that has no file.
        self.waiting: dict[str, ToolUse] = {}
        self.cue: Cue = ""
        self.delegated = False  # A sub-agent's session: its "user" is another agent.
        self.model: Model = ("", "")  # For a transcript that has no branches. Others leave it to their `Tree`.
        self.line = 0
        self.record_id = ""
        self.timestamp = ""
        self._last_number = ""
        self._repeats = 0

    @classmethod
    def paths(cls) -> list[str]:
        """The host's transcripts."""
        patterns = [f"{glob.escape(cls.host.path())}/{pattern}" for pattern in cls.host.transcripts]
        if moved := os.environ.get(cls.host.transcripts_variable):
            patterns.append(f"{glob.escape(os.path.expanduser(moved))}/**/*.jsonl")
        return [os.path.normpath(path) for pattern in patterns for path in glob.glob(pattern, recursive=True)]

    @staticmethod
    def is_named_for(path: str, session_id: str) -> bool:
        return stem_of(path).endswith(session_id)

    @staticmethod
    @abstractmethod
    def recognises(record: JsonObject) -> bool:
        """Whether only this host could have written the record."""

    @staticmethod
    def folder_in(record: JsonObject) -> object:
        """The session's folder, as a string, if this record has it. Empty for a session that is no project's."""
        return record.get("cwd")

    @staticmethod
    def remembered_folders() -> Iterator[object]:
        """The folders that the host lists outside its transcripts."""
        return iter(())

    @abstractmethod
    def read(self, record: JsonObject) -> None:
        """Add the entries that one record holds."""

    @abstractmethod
    def finish(self, leaf: str | None) -> None:
        """Set the session's branch."""

    def agent_file(self, transcript: str, agent: str) -> str:
        """The transcript of a sub-agent of the session at this path, if there is one."""
        return ""

    def find_agents(self, transcript: str) -> None:  # noqa: B027
        """Add the sub-agents that no record named."""

    def for_agent(self, session: Session) -> Self:
        reader = type(self)(session, self.trim)
        reader.wants_inner = reader.is_inner = True
        return reader

    def note_agent(self, agent: object, call_id: str) -> None:
        if agent and isinstance(agent, str) and (start := self.opened.get(call_id)):
            starts = self.agents.pop(agent, [])
            self.agents[agent] = starts if start in starts else [*starts, start]

    def read_all(self, records: Iterator[Numbered]) -> None:
        entries, trim = self.session.entries, self.trim
        for self.line, record in records:
            known = len(entries)
            self.timestamp = str(record.get("timestamp", ""))
            try:
                self.read(record)
            except (AttributeError, LookupError, TypeError, ValueError):
                problem = tr("skipped: a record of an unknown shape", "건너뜀: 알 수 없는 형태의 레코드")
                warn(self.session.warnings, self.session.path, self.line, problem)
            while trim and known < len(entries):
                trim(entries[known])
                known += 1

    def number(self) -> str:
        """What the next entry's ref is made of. A line number stays true however the file grows or is read."""
        return str(self.line)

    def add(self, role: Role, text: str) -> Entry:
        number = self.number()
        self._repeats = self._repeats + 1 if number == self._last_number else 1
        self._last_number = number
        ref = f"#{number}" if self._repeats == 1 else f"#{number}.{self._repeats}"
        entry = Entry("" if self.is_inner else ref, self.line, role, text, "machine", self.record_id, self.timestamp)
        self.session.entries.append(entry)
        return entry

    def add_prompt(self, text: str, *, could_be_typed: bool = True) -> Entry:
        plan, words = split_plan(text)
        if plan and could_be_typed:
            return self.add_work(plan, words)
        typed, skill = read_prompt(text)
        if typed and could_be_typed and not skill and (template := self._template_of(typed)):
            return self.add_expansion(text, *template)
        return self._add_words(text, typed, skill, could_be_typed)

    def add_expansion(self, text: str, name: str, arguments: str, *, could_be_typed: bool = True) -> Entry:
        """A prompt template, of which only the arguments were typed. Its body is left to recall."""
        entry = self._add_words(arguments, arguments, name, could_be_typed)
        entry.stored = text
        return entry

    def _add_words(self, text: str, typed: str, skill: str, could_be_typed: bool) -> Entry:
        # A command given only ids, such as a ticket's number, was invoked, but nothing was said.
        said = typed and not (skill and all(any(char.isdigit() for char in word) for word in typed.split()))
        spoke = said and could_be_typed and not self.delegated
        entry = self.add("user", typed if spoke else text)
        entry.label = skill
        if spoke:
            entry.origin, entry.cue, self.cue = "human", self.cue, ""
            entry.provider, entry.model = self.model
            entry.stored = text if typed != text.strip() else ""
        return entry

    def _template_of(self, text: str) -> tuple[str, str] | None:
        """The name and the arguments of the prompt template that the text came from."""
        if len(text) >= SHORTEST_TEMPLATE:
            for template in self._templates:
                if (arguments := template.arguments_in(text)) is not None:
                    return template.name, arguments
        return None

    def template_folders(self) -> list[str]:
        """Where the host keeps the prompt templates that it stores with no mark."""
        return []

    @cached_property
    def _templates(self) -> list[Template]:
        return templates_in(self.template_folders())

    def add_work(self, task: str, words: str = "") -> Entry:
        """A task that nobody typed, and any words that came with it."""
        entry = self.add("user", clean(task))
        entry.sets_work = True
        return self.add_prompt(words) if words else entry

    def add_answer(self, question: str, answer: str, options: list[str]) -> None:
        """An option is the agent's wording, even when the user picked it; anything else was typed."""
        picked = answer in options or all(part in options for part in answer.split(", "))
        entry = self.add_prompt(answer, could_be_typed=not picked)
        entry.cue, entry.label = "answer", question

    def open_call(self, call_id: str, name: object, arguments: object) -> ToolUse:
        use = self.waiting[call_id] = ToolUse(ToolCall(intern(str(name)), arguments))
        if self.wants_inner:
            self.opened[call_id] = Opened(use, self.timestamp)
        return use

    def close_call(self, call_id: str, output: str, ok: bool | None) -> ToolUse | None:
        result = self.add("tool_result", output)
        if use := self.waiting.pop(call_id, None):
            use.ok, use.result = ok, result
            use.refused = use.refused or (not ok and "[dangbu]" in output[:200])  # A guard spoke for the user.
            result.cause = use.call
        return use

    def add_user_command(self, command: object, output: str, ok: bool | None) -> Entry:
        """A shell line that the user ran themselves."""
        entry = self.add("bash", output)
        entry.cause = ToolCall("bash", {"command": command})
        entry.uses = (ToolUse(entry.cause, ok, entry),)
        return entry

    def set_branch(self, branch: list[Entry]) -> None:
        self.session.branch = branch
        summaries = (index for index in range(len(branch) - 1, -1, -1) if branch[index].role == "summary")
        self.session.live_from = next(summaries, -1) + 1


def reader_of(host: Host) -> type[HostReader]:
    reader: type[HostReader] = import_module(f"dangbu.transcripts.{host.module}").READER
    return reader


def modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0


class Tree:
    """The parent links of a transcript that can branch. Nodes are numbered in file order, parents before children."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}
        self.parents: list[int] = []
        self.forked = False
        self.entry_nodes: list[int] = []  # For each of the session's entries, the node that held it.
        self.first_kept: dict[int, int] = {}  # By a compaction's node, the first node that it left in the context.
        self.answers: dict[int, Model] = {}
        self.switches: dict[int, Model] = {}  # The user chose a model, which may not have answered yet.

    @property
    def last(self) -> int:
        return len(self.parents) - 1

    def add(self, node_id: str, parent_id: str | None, *, root: bool = False) -> int:
        """A record whose parent was lost, or never named, follows the record before it."""
        node = len(self.parents)
        parent = -1 if root else self.nodes.get(parent_id or "", node - 1)
        self.parents.append(parent)
        if parent != node - 1:
            self.forked = True
        if node_id:
            self.nodes[node_id] = node
        return node

    def place(self, entries: list[Entry]) -> None:
        """Those that are new came from the last node. One record may hold several."""
        self.entry_nodes += [self.last] * (len(entries) - len(self.entry_nodes))

    def path_to(self, leaf: int) -> set[int]:
        path = set()
        while leaf >= 0:
            path.add(leaf)
            leaf = self.parents[leaf]
        return path

    def name_models(self, entries: list[Entry]) -> None:
        """Give each human entry the model that answered next on its branch, else the one in use before it."""
        answered: dict[int, Model] = {}
        for answer, model in self.answers.items():
            node = self.parents[answer]
            while node >= 0 and node not in answered and node not in self.answers:
                answered[node] = model
                node = self.parents[node]
        in_use = self.switches | self.answers
        for entry, node in zip(entries, self.entry_nodes, strict=True):
            if entry.origin == "human":
                entry.provider, entry.model = answered.get(node) or self._latest(node, in_use)

    def _latest(self, node: int, in_use: dict[int, Model]) -> Model:
        """Noted for the nodes on the way, so that a file with no answers is not walked once for each prompt."""
        passed = []
        while node >= 0 and node not in in_use:
            passed.append(node)
            node = self.parents[node]
        model = in_use.get(node, ("", ""))
        in_use.update(dict.fromkeys(passed, model))
        return model

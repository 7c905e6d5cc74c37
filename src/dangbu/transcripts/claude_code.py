"""Claude Code's transcripts, from 2.0 on."""

import glob
import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import CLAUDE_CODE
from dangbu.home.text import clean, one_line
from dangbu.transcripts.base import HostReader, Tree, modified
from dangbu.transcripts.jsonl import JsonObject, parsed, read_records, stem_of, text_blocks, text_of
from dangbu.transcripts.reports import ending_in
from dangbu.transcripts.session import Entry, Session, ToolUse, Trim
from dangbu.transcripts.speech import plan_feedback, typed_words

COMPACTION_PLUGIN = "dangbu-compaction"
_REJECTION = "The user doesn't want to"
_REJECTION_WORDS = ("the user said:", "reason for the rejection:")
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")
_INTERRUPTION = "[Request interrupted by user"
_MOST_UNNAMED = 50  # Files that are looked into for a sub-agent that never answered.


class ClaudeCodeReader(HostReader):
    host = CLAUDE_CODE

    def __init__(self, session: Session, trim: Trim | None) -> None:
        super().__init__(session, trim)
        self.tree = Tree()
        self.prompt_nodes: set[int] = set()
        self.last_spoken = -1
        # Typed while the agent worked. Most come back as a record of their own; the rest exist only here.
        self.queued: list[Entry] = []
        self.superseded: set[Entry] = set()
        self.scheduled: set[str] = set()  # The agent wrote them, and they come back as prompts.
        self.running: dict[str, ToolUse] = {}  # Commands in the background, by their task's id.
        self.awaits_summary = False  # A compaction has begun.
        self.summary_node = -1  # That of a plugin's summary, until the first message that it kept.

    @classmethod
    def paths(cls) -> list[str]:
        """Without those of sub-agents, which older versions write beside their parent's."""
        return [path for path in super().paths() if not os.path.basename(path).startswith("agent-")]

    @staticmethod
    def recognises(record: JsonObject) -> bool:
        kind = record.get("type")
        return (kind in ("user", "assistant") and "message" in record) or (bool(kind) and "sessionId" in record)

    @staticmethod
    def remembered_folders() -> Iterator[object]:
        """Claude Code deletes transcripts after a month, but not its lists of prompts and of projects."""
        with suppress(OSError):
            yield from (prompt.get("project") for _, prompt in read_records(CLAUDE_CODE.path("history.jsonl"), []))
        for path in (CLAUDE_CODE.path(".claude.json"), os.path.expanduser("~/.claude.json")):
            with suppress(DangbuError):
                projects = load_config(path).get("projects")
                yield from projects if isinstance(projects, dict) else ()

    def read(self, record: JsonObject) -> None:
        self.record_id = str(record.get("uuid", ""))
        if (original := self.tree.nodes.get(str(record.get("copyOf", "")))) is not None:
            self._read_copy(record, original)
            return
        if self.record_id:
            self.tree.add(self.record_id, record.get("parentUuid") or record.get("logicalParentUuid"))
            self.record_id = str(record.get("copyOf") or self.record_id)  # A fork has the copy alone.
        try:
            self._read_kind(record.get("type"), record)
        finally:
            self.tree.place(self.session.entries)

    def finish(self, leaf: str | None) -> None:
        self.tree.name_models(self.session.entries)
        abandoned = self._abandoned_nodes(self.tree.nodes.get(leaf or "", self.last_spoken))
        pairs = zip(self.session.entries, self.tree.entry_nodes, strict=True)
        placed = [(entry, node) for entry, node in pairs if entry not in self.superseded]
        self.session.entries = [entry for entry, _ in placed]
        self.set_branch([entry for entry, node in placed if node not in abandoned])
        nodes, live = [node for _, node in placed if node not in abandoned], self.session.live_from
        if live and nodes[live - 1] in self.tree.first_kept:
            self.session.live_from = bisect_left(nodes, self.tree.first_kept[nodes[live - 1]])

    def _read_copy(self, record: JsonObject, original: int) -> None:
        """What a plugin's compaction keeps is written again after its summary. The copy stands for the original."""
        self.tree.nodes[self.record_id] = original
        if record.get("type") not in ("user", "assistant"):
            return
        self.last_spoken = original
        if self.summary_node >= 0:  # It follows what it sums up, so that the kept messages can be rewound.
            self.tree.parents[self.summary_node] = self.tree.parents[original]
            self.tree.first_kept[self.summary_node], self.summary_node = original, -1

    def agent_file(self, transcript: str, agent: str) -> str:
        if not transcript or not re.fullmatch(r"[\w-]{1,100}", agent):
            return ""
        folders = (_agents_folder(transcript), os.path.dirname(transcript))
        return next(filter(os.path.isfile, (os.path.join(each, f"agent-{agent}.jsonl") for each in folders)), "")

    def find_agents(self, transcript: str) -> None:
        """One that was interrupted, or still works, has returned no id. Its file opens with the call's prompt."""
        named = {start.use for starts in self.agents.values() for start in starts}
        unnamed = {
            text_of(use.call.arguments.get("prompt")): call_id
            for call_id, (use, _) in self.opened.items()
            if use.call.kind == "spawn" and use not in named
        }
        if not unnamed or not transcript:
            return
        paths = glob.glob(os.path.join(glob.escape(_agents_folder(transcript)), "agent-*.jsonl"))
        agents = {path: stem_of(path).removeprefix("agent-") for path in paths if os.path.isfile(path)}
        unclaimed = sorted((path for path, agent in agents.items() if agent not in self.agents), key=modified)
        for path in unclaimed[-_MOST_UNNAMED:]:
            with suppress(OSError, AttributeError, LookupError, TypeError):
                for _, first in islice(read_records(path, []), 1):
                    self.note_agent(agents[path], unnamed[text_of(first["message"].get("content"))])

    def _abandoned_nodes(self, leaf: int) -> set[int]:
        """Parallel calls and progress reports fork the tree too. Only a prompt off the path was rewound."""
        abandoned = self.prompt_nodes - self.tree.path_to(leaf)
        if abandoned:
            for node, parent in enumerate(self.tree.parents):
                if parent in abandoned:
                    abandoned.add(node)
        return abandoned

    def _read_kind(self, kind: object, record: JsonObject) -> None:
        if kind in ("user", "assistant"):
            self._note_session(record)
            (self._read_user if kind == "user" else self._read_assistant)(record)
        elif kind == "attachment" and record["attachment"].get("type") == "queued_command":
            attachment = record["attachment"]
            text = text_of(attachment.get("prompt"))
            is_prompt = attachment.get("commandMode", "prompt") == "prompt"
            self._add_delivered(text, is_prompt and self._from_a_person(attachment, text))
        elif kind == "queue-operation":
            self._read_queue(record)
        elif record.get("subtype") == "compact_boundary":
            self.awaits_summary, self.summary_node = True, -1
        elif kind == "progress" and self.wants_inner and isinstance(data := record.get("data"), dict):
            self._read_progress(data, str(record.get("parentToolUseID")))

    def _read_progress(self, data: JsonObject, call_id: str) -> None:
        """Some versions repeat a sub-agent's records in its parent's transcript."""
        agent, message = data.get("agentId"), data.get("message")
        if not isinstance(agent, str) or not isinstance(message, dict):
            return
        if agent not in self.agents and call_id in self.opened and not self.agent_file(self.session.path, agent):
            self.relayed[agent] = self.for_agent(Session(self.session.path, self.session.host))
        self.note_agent(agent, call_id)
        if relayed := self.relayed.get(agent):
            relayed.read_all(iter([(self.line, message)]))

    def _note_session(self, record: JsonObject) -> None:
        session = self.session
        self.delegated = bool(record.get("isSidechain"))
        if not self.delegated or self.last_spoken < 0:
            self.last_spoken = self.tree.last
        session.id = str(record.get("sessionId", session.id))  # The last, as a fork begins with its parent's records.
        session.cwd = session.cwd or str(record.get("cwd", ""))  # The first, as it follows the agent's `cd`.
        if record["type"] == "user" and "entrypoint" in record:
            session.unattended = str(record["entrypoint"]).startswith("sdk")

    def _read_assistant(self, record: JsonObject) -> None:
        message = record["message"]
        content = message.get("content")
        if message.get("model") == "<synthetic>":
            self.add("system", text_of(content))
            return
        if (model := message.get("model")) and self.record_id and not self.delegated:
            self.tree.answers[self.tree.last] = ("", str(model))
        uses = tuple(
            self.open_call(block.get("id", ""), block.get("name"), block.get("input"))
            for block in _blocks(content, "tool_use")
        )
        for use in uses:
            if use.call.name in _SCHEDULERS:
                self.scheduled.add(text_of(use.call.arguments.get("prompt")).strip())
        text = clean(text_of(content))
        if text or uses:
            self.add("assistant", text).uses = uses
        self.cue = ""

    def _read_user(self, record: JsonObject) -> None:
        content = record["message"].get("content")
        results = _blocks(content, "tool_result")
        for result in results:
            self._read_result(result, record)
        blocks = text_blocks(content)
        text = "\n".join(blocks)
        # A plugin's summary has no mark of its own: it is the hook's row that opens the new context.
        from_plugin = self.awaits_summary and record.get("rowSource") == "hook" and not record.get("isMeta")
        self.awaits_summary = self.awaits_summary and bool(record.get("isMeta"))
        if record.get("isCompactSummary") or from_plugin:
            self.add("summary", text)
            self.summary_node = self.tree.last if from_plugin else -1
        elif text.startswith("<bash-input>"):
            self.add_user_command(text.removeprefix("<bash-input>").removesuffix("</bash-input>").strip(), "", None)
        elif _is_keep_command(text):
            self.add("user", text)
        elif text.strip():
            if any(block.startswith(_INTERRUPTION) for block in blocks):
                self.cue = self.cue or "interrupt"
            # Each block is typed or not by itself.
            typed = "\n".join(block for block in blocks if typed_words(block)) if len(blocks) > 1 else text
            if plan := text_of(record.get("planContent")):
                self.add_work(plan, plan_feedback(text))
            else:
                self._add_delivered(typed or text, self._from_a_person(record, text))
            if not results and not record.get("isMeta"):
                self.prompt_nodes.add(self.tree.last)

    def _read_result(self, block: JsonObject, record: JsonObject) -> None:
        output = text_of(block.get("content"))
        details = record.get("toolUseResult")
        details = details if isinstance(details, dict) else {}
        failed = bool(block.get("is_error"))
        rejected = failed and (output.startswith(_REJECTION) or record.get("toolDenialKind") == "user-rejected")
        unfinished = details.get("backgroundTaskId") or details.get("interrupted") or details.get("timedOutAfterMs")
        use = self.close_call(block.get("tool_use_id", ""), output, None if unfinished else not failed)
        self.note_agent(details.get("agentId") or details.get("resumedAgentId"), block.get("tool_use_id", ""))
        if use and (task := details.get("backgroundTaskId")):
            self.running[str(task)] = use
        elif use and use.call.name == "TaskOutput":
            self._note_ending(output)
        if rejected:
            if use:
                use.refused = True
            self.cue = "rejection"
            if words := text_of(record.get("userFeedback")) or _words_in_rejection(output):
                # The buttons under a question reject it with the host's own words about the user.
                is_button = use is not None and use.call.kind == "ask" and words.startswith("The user ")
                self.add_prompt(words, could_be_typed=not is_button)
        elif isinstance(answers := details.get("answers"), dict):
            options = [option["label"] for asked in details.get("questions", ()) for option in asked.get("options", ())]
            for question, answer in answers.items():
                self.add_answer(question, str(answer), options)

    def _note_ending(self, text: str) -> None:
        if (ending := ending_in(text)) and (use := self.running.pop(ending[0], None)):
            use.ok = ending[1]

    def _read_queue(self, record: JsonObject) -> None:
        text = text_of(record.get("content"))
        if record.get("operation") == "enqueue" and typed_words(text):
            if _is_task_record(text) or _is_keep_command(text) or not self._from_a_person(record, text):
                return
            self.queued.append(self.add_prompt(text))
            self.cue = self.queued[-1].cue or self.cue
        elif record.get("operation") == "popAll":  # Taken back into the editor.
            self._supersede(typed_words(text))

    def _from_a_person(self, record: JsonObject, text: str) -> bool:
        """Older versions mark only `isMeta`; the text itself then decides."""
        if (record.get("origin") or {}).get("name") == COMPACTION_PLUGIN:
            return True
        origin, source = (record.get("origin") or {}).get("kind", "human"), record.get("promptSource")
        if origin != "human" or source == "system" or record.get("isMeta") or record.get("rowSource") == "hook":
            return False
        return source == "typed" or text.strip() not in self.scheduled

    def _add_delivered(self, text: str, could_be_typed: bool) -> None:
        entry = self.add_prompt(text, could_be_typed=could_be_typed)
        if self.running and entry.origin == "machine":
            self._note_ending(text)
        if self.queued:
            self._supersede(typed_words(text))

    def _supersede(self, typed: str) -> None:
        """Several queued messages can be delivered as one."""
        lines = f"\n{typed}\n"
        delivered = {e for e in self.queued[-20:] if f"\n{e.text}\n" in lines or one_line(e.text) == one_line(typed)}
        self.superseded |= delivered
        self.queued = [entry for entry in self.queued[-20:] if entry not in delivered]


READER = ClaudeCodeReader


def _agents_folder(transcript: str) -> str:
    return os.path.join(os.path.dirname(transcript), stem_of(transcript), "subagents")


def _blocks(content: object, kind: str) -> list[JsonObject]:
    return [block for block in content if block.get("type") == kind] if isinstance(content, list) else []


def _is_keep_command(text: str) -> bool:
    """`/compact keep:N` is a setting for our plugin, which sends any other words in it as a prompt of their own."""
    is_compact = text.startswith(("/compact ", "<command-name>/compact<"))
    return is_compact and bool(re.search(r"^keep:\d+(?!\S)|\skeep:\d+$", typed_words(text)))


def _is_task_record(text: str) -> bool:
    """Some versions note a background task in the queue of prompts, as one line of JSON."""
    return "\n" not in text and any(key.startswith("task") or key == "tool_use_id" for key in parsed(text))


def _words_in_rejection(output: str) -> str:
    words = next((output.partition(lead)[2] for lead in _REJECTION_WORDS if lead in output), "")
    return words.partition("\n\nNote: The user's next message")[0].strip()

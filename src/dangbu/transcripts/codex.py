"""Codex's rollouts, from 0.47 on. Most things are written twice: as an item for the model, and as an event."""

import glob
import html
import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from dangbu.calls.call import ToolCall, local_path
from dangbu.home.hosts import CODEX
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.transcripts.base import HostReader, Opened, modified
from dangbu.transcripts.jsonl import SUFFIXES, JsonObject, Numbered, parsed, read_records, stem_of, text_blocks, text_of
from dangbu.transcripts.session import Entry, Role, Session, ToolUse, Trim
from dangbu.transcripts.speech import question_replies, typed_words

_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,12})", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_THREAD = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_NEVER_RAN = (
    "apply_patch verification failed",
    "execution error",
    "failed in sandbox",
    "Command blocked",
    "Script failed",
)
_REFUSED = ("aborted", "exec command rejected", "patch rejected", "rejected by user")
_PATCH_VERBS = {"add": "Add", "update": "Update", "delete": "Delete"}
_DEEPEST_FORK = 50


class CodexReader(HostReader):
    host = CODEX

    def __init__(self, session: Session, trim: Trim | None) -> None:
        super().__init__(session, trim)
        self.inherited_lines = 0  # A fork's refs go on from where its parent's stopped.
        self.awaiting_twin: dict[Role, tuple[str, str]] = {}  # The last message's words, and "item" or "event".
        self.uses: dict[str, ToolUse] = {}
        self.running: dict[str, ToolUse] = {}
        self.itemised = False  # The calls that scripts make have events of their own.
        self.undone: set[Entry] = set()  # Rolled back.
        self.awaits_brief = False  # A program opened the thread, but a person can go on in it.
        self.offered: list[str] = []  # The options of the agent's questions.

    @classmethod
    def paths(cls) -> list[str]:
        """One for each thread. A reverted thread goes on in a new file, which names what it keeps of the old."""
        threads: dict[str, list[str]] = {}
        for path in cls._files():
            threads.setdefault(_thread_of(path), []).append(path)
        return [max(files, key=_recency) if len(files) > 1 else files[0] for files in threads.values()]

    @classmethod
    def _files(cls) -> list[str]:
        return [path for path in super().paths() if path.endswith(SUFFIXES)]

    @staticmethod
    def is_named_for(path: str, session_id: str) -> bool:
        return any(name.endswith(session_id) for name in stem_of(path).split("_"))

    def template_folders(self) -> list[str]:
        return [CODEX.path("prompts")]

    @staticmethod
    def recognises(record: JsonObject) -> bool:
        kinds = ("session_meta", "response_item", "event_msg", "turn_context")
        return record.get("type") in kinds and "payload" in record

    @staticmethod
    def folder_in(record: JsonObject) -> object:
        """A sub-agent's rollout lies among the others, and says only here what it is."""
        payload = record.get("payload")
        if not isinstance(payload, dict):
            return None
        return "" if _is_subagent(payload) else payload.get("cwd")

    def read_all(self, records: Iterator[Numbered]) -> None:
        if (first := next(records, None)) is None:
            return
        for inherited in () if self.is_inner else self._inherited_history(first[1]):
            super().read_all(inherited)
            self.inherited_lines += self.line
        for entry in self.session.entries:
            entry.line = 0
        super().read_all(chain([first], records))

    def number(self) -> str:
        return str(self.inherited_lines + self.line)

    def read(self, record: JsonObject) -> None:
        kind, payload = record.get("type"), record.get("payload")
        if payload is None:
            return
        self.record_id = str(payload.get("id") or "")
        if kind == "response_item":
            self._read_item(payload, record.get("metadata") or {})
        elif kind == "event_msg":
            self._read_event(payload["item"] if payload["type"] == "item_completed" else payload)
        elif kind == "compacted":
            self.add("summary", text_of(payload.get("message")))
        elif kind == "session_meta" and self.line == 1:
            source = payload.get("source")
            self.session.id, self.session.cwd = self.record_id, str(payload.get("cwd", ""))
            self.model = (str(payload.get("model_provider") or ""), "")
            self.session.unattended = source in ("exec", "mcp") or payload.get("originator") == "codex_exec"
            self.delegated = _is_subagent(payload)
            self.awaits_brief = not self.delegated and payload.get("thread_source") in ("subagent", "automation")
        elif kind == "turn_context":
            self.session.cwd = self.session.cwd or str(payload.get("cwd", ""))
            self._name_model(str(payload.get("model") or self.model[1]))

    def add_prompt(self, text: str, *, could_be_typed: bool = True) -> Entry:
        if self.awaits_brief and could_be_typed and (brief := _brief_in(text)):
            self.awaits_brief = False
            return self.add_work(brief)
        return super().add_prompt(text, could_be_typed=could_be_typed)

    def finish(self, leaf: str | None) -> None:
        self.set_branch([entry for entry in self.session.entries if entry not in self.undone])

    def agent_file(self, transcript: str, agent: str) -> str:
        return self._threads.get(agent, "") if transcript else ""

    @cached_property
    def _threads(self) -> dict[str, str]:
        """A sub-agent's rollout is in the folder of the day on which it started."""
        beside = glob.glob(os.path.join(glob.escape(os.path.dirname(self.session.path)), "rollout-*.jsonl*"))
        threads = {_thread_of(path): path for path in beside}
        if not self.agents.keys() <= threads.keys():
            threads |= {_thread_of(path): path for path in self.paths()}
        return {thread: path for thread, path in threads.items() if thread in self.agents and os.path.isfile(path)}

    def _name_model(self, model: str) -> None:
        """Older versions write a turn's context after its prompt."""
        self.model = (self.model[0], model)
        last = self.session.entries[-1] if self.session.entries else None
        if last and last.origin == "human":
            last.model = model

    def _inherited_history(self, meta: JsonObject, depth: int = 0) -> Iterator[Iterator[Numbered]]:
        """A fork copies nothing: it names its parent, and how much of that counts. Oldest first."""
        payload = meta.get("payload")
        base = payload.get("history_base") if isinstance(payload, dict) else None
        if not isinstance(base, dict) or depth > _DEEPEST_FORK:
            return
        parent, end = self._rollout_of(str(base.get("thread_id"))), base.get("end_ordinal_exclusive")
        if parent is None or not isinstance(end, int):
            problem = tr("the session that this one was forked from is gone", "분기하기 전의 세션을 찾을 수 없습니다")
            self.session.warnings.append(f"{self.session.path}:1: {problem}")
            return
        records = read_records(parent, self.session.warnings)
        for first in islice(records, 1):
            yield from self._inherited_history(first[1], depth + 1)
            yield chain([first], takewhile(lambda numbered: numbered[1].get("ordinal", 0) < end, records))

    def _rollout_of(self, rollout_id: str) -> str | None:
        """A file's own id ends its name. A thread's first file has the thread's."""
        beside = glob.glob(os.path.join(glob.escape(os.path.dirname(self.session.path)), "*.jsonl*"))
        endings = (f"-{rollout_id}", f"_{rollout_id}")
        return next((path for path in beside + self._files() if stem_of(path).endswith(endings)), None)

    def _read_item(self, item: JsonObject, metadata: JsonObject) -> None:
        kind = item.get("type")
        if "call_id" in item or item.get("role") == "assistant":
            self.awaits_brief = False  # It may have come as a tool's result.
        if kind == "message" and not metadata.get("compaction_output"):
            self._read_message(item)
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            arguments = parsed(item.get("arguments")) or item.get("input") or item.get("action")
            call_id = item.get("call_id", "")
            use = self.uses[call_id] = self.open_call(call_id, item.get("name", "local_shell"), arguments)
            self.add("assistant", "").uses = (use,)
            if use.call.name.startswith("request_user_input"):
                self.offered += _options_of(use.call)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            # A script that prints a command's raw result repeats what that command's own item holds.
            blocks = [each for each in text_blocks(item.get("output")) if not (self.itemised and _is_raw_result(each))]
            self._read_output(item.get("call_id", ""), "\n".join(blocks))
        elif kind == "agent_message":
            self.add("custom", text_of(item.get("content"))).label = "agent_message"

    def _read_message(self, item: JsonObject) -> None:
        blocks = text_blocks(item.get("content"))
        if item.get("role") == "assistant":
            self._add_once("assistant", "\n".join(blocks), "item")
        elif item.get("role") != "user":
            self.add("system", "\n".join(blocks))
        else:
            kinds = (item.get("internal_chat_message_metadata_passthrough") or {}).get("content_item_kinds")
            typed = [block for block in blocks if typed_words(block)]
            if typed and (not kinds or any(kind.startswith("user.") or kind == "unknown" for kind in kinds)):
                self._add_once("user", "\n".join(typed), "item")
            elif kinds and "user.text" not in kinds:
                self.add_prompt("\n".join(blocks), could_be_typed=False)
            else:
                self._add_once("user", "\n".join(blocks), "item")

    def _read_event(self, event: JsonObject) -> None:
        kind = event.get("type")
        if kind in ("user_message", "UserMessage"):
            self._add_once("user", text_of(event.get("message") or event.get("content")), "event")
        elif kind in ("agent_message", "AgentMessage"):
            self._add_once("assistant", text_of(event.get("message") or event.get("content")), "event")
        elif kind == "thread_settings_applied":
            self.model = (str(event["thread_settings"].get("model_provider_id") or self.model[0]), self.model[1])
        elif kind == "turn_aborted":
            self.cue = self.cue or "interrupt"
        elif kind == "thread_rolled_back":
            self._roll_back(event["num_turns"])
        elif kind in ("sub_agent_activity", "SubAgentActivity"):
            self.note_agent(event.get("agent_thread_id"), event.get("event_id") or event.get("id", ""))
        elif kind in ("CommandExecution", "exec_command_end"):
            self._read_command(event)
        elif kind in ("FileChange", "patch_apply_end"):
            ok = bool(event.get("success", event.get("status") == "completed"))
            self._record_outcome(event, ToolCall("apply_patch", _as_patch(event.get("changes") or {})), "", ok)

    def _add_once(self, role: Role, text: str, written_as: str) -> None:
        words = (typed_words(text) if role == "user" else "") or text.strip()
        earlier = self.awaiting_twin.pop(role, None)
        if earlier and earlier[0] == words and earlier[1] != written_as:
            return
        self.awaiting_twin[role] = (words, written_as)
        if role != "user":
            self.add(role, clean(text))
        elif replies := question_replies(text):
            for question, answer in replies:
                self.add_answer(question, answer, self.offered)
        else:
            self.add_prompt(text)

    def _read_command(self, event: JsonObject) -> None:
        output, code = text_of(event.get("aggregated_output")), event.get("exit_code")
        ok = None if code is None else code == 0
        if event.get("source") == "user_shell":
            self.add_user_command(event["command"], output, ok)
            return
        workdir = local_path(str(event.get("cwd", "")))
        self._record_outcome(event, ToolCall("shell", {"command": event["command"], "workdir": workdir}), output, ok)

    def _record_outcome(self, event: JsonObject, call: ToolCall, output: str, ok: bool | None) -> None:
        """In code mode the model sends a script, and these events are the only trace of the calls that it made."""
        call_id = event.get("call_id") or event.get("id", "")
        use = self.uses.get(call_id)
        if use is None or use.call.kind == "other":
            result = self.add("tool_result", output)
            use = ToolUse(call, result=result)
            result.uses, result.cause = (use,), call
            self.itemised = True
            if self.wants_inner:
                self.opened[f"{call_id or self.line} event"] = Opened(use, self.timestamp)
        use.ok = ok
        if event.get("status") == "declined":
            use.ok, use.refused, self.cue = False, True, "rejection"

    def _read_output(self, call_id: str, output: str) -> None:
        known = self.waiting.get(call_id)
        reported = known.ok if known else None
        fields = parsed(output)
        text, ok = _outcome(output, fields)
        use = self.close_call(call_id, text, ok if reported is None else reported)
        if use is None:
            return
        use.refused = use.refused or output.startswith(_REFUSED)
        if running := _STILL_RUNNING.search(output, 0, 300):
            self.running.setdefault(running[1], use)
        elif started := self.running.pop(str(use.call.arguments.get("session_id")), None):
            started.ok, started.result = use.ok, use.result  # A poll saw the end of a long command.
            self.session.entries[-1].cause = started.call
        if use.call.kind == "spawn":
            self.note_agent(fields.get("agent_id"), call_id)
        elif use.call.name == "send_input":
            self.note_agent(use.call.arguments.get("target") or use.call.arguments.get("id"), call_id)
        elif use.call.kind == "ask":
            self._read_answers(use.call, fields.get("answers") or {})

    def _read_answers(self, call: ToolCall, answers: JsonObject) -> None:
        for asked in _questions_of(call):
            for answer in answers.get(asked.get("id", ""), {}).get("answers", ()):
                self.add_answer(str(asked.get("question", "")), answer.removeprefix("user_note: "), _options_of(call))

    def _roll_back(self, turns: int) -> None:
        entries = self.session.entries
        prompts = [index for index, entry in enumerate(entries) if _opens_a_turn(entry) and entry not in self.undone]
        if prompts and turns > 0:
            self.undone.update(entries[prompts[-min(turns, len(prompts))] :])


READER = CodexReader


def _thread_of(path: str) -> str:
    """Names are `rollout-TIME-THREAD`, and `rollout-TIME-THREAD_ROLLOUT` after a revert."""
    name = _THREAD.search(stem_of(path))
    return name[0] if name else path


def _recency(path: str) -> tuple[bool, str, float]:
    """The greatest is a thread's live file."""
    name = stem_of(path)
    return "_" in name, name.partition(_thread_of(path))[0], modified(path)


def _is_subagent(meta: JsonObject) -> bool:
    """A thread that an agent opens in the app has the same mark, but the app for its source, and takes typing."""
    source = meta.get("source")
    if isinstance(source, dict):
        return "subagent" in source
    return meta.get("thread_source") == "subagent" and source is None


def _brief_in(text: str) -> str:
    if text.lstrip().startswith("<codex_delegation>"):
        return html.unescape(text.partition("<input>")[2].rpartition("</input>")[0]).strip() or text
    return typed_words(text)


def _questions_of(call: ToolCall) -> list[JsonObject]:
    questions = call.arguments.get("questions")
    return questions if isinstance(questions, list) else []


def _options_of(call: ToolCall) -> list[str]:
    options = (each for asked in _questions_of(call) for each in asked.get("options") or ())
    return [each["label"] if isinstance(each, dict) else each for each in options]


def _opens_a_turn(entry: Entry) -> bool:
    """Also a prompt that a button sent, but not the context that Codex wraps in tags, nor an answer to a question."""
    is_context = entry.origin == "machine" and entry.text.lstrip().startswith(("<", "# AGENTS.md"))
    return entry.role == "user" and entry.cue != "answer" and not is_context


def _is_raw_result(output: str) -> bool:
    return output.startswith("{") and '"chunk_id"' in output[:100]


def _outcome(output: str, fields: JsonObject) -> tuple[str, bool | None]:
    """A call's output without Codex's heading, and whether the call succeeded."""
    if "output" in fields and isinstance(fields.get("metadata"), dict):
        return text_of(fields["output"]), fields["metadata"].get("exit_code") == 0
    if output.startswith(_NEVER_RAN + _REFUSED):
        return output, False
    heading, found, _ = output[:400].partition("\nOutput:\n")
    code = _EXIT_CODE.search(heading)
    return output[len(heading) + len(found) :] if found else output, int(code[1]) == 0 if code else None


def _as_patch(changes: JsonObject) -> str:
    lines = []
    for path, change in changes.items():
        lines.append(f"*** {_PATCH_VERBS.get(change.get('type'), 'Update')} File: {path}")
        if change.get("move_path"):
            lines.append(f"*** Move to: {change['move_path']}")
        added = [f"+{line}" for line in text_of(change.get("content")).splitlines()]
        lines += [text_of(change.get("unified_diff")), *added]
    return "\n".join(lines)

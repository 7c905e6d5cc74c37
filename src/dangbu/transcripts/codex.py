"""Codex's rollouts, from 0.47 on. Most things are written twice: as an item for the model, and as an event."""

import json
import re
from urllib.parse import unquote

from dangbu.calls.call import ToolCall
from dangbu.home.text import clean
from dangbu.transcripts.builder import SessionBuilder, Trim
from dangbu.transcripts.records import Record, text_blocks, text_of
from dangbu.transcripts.session import Entry, Role, Session, ToolUse
from dangbu.transcripts.speech import typed_words

_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,12})", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_NEVER_RAN = (
    "apply_patch verification failed",
    "execution error",
    "failed in sandbox",
    "Command blocked",
    "Script failed",
)
_REFUSED = ("aborted", "exec command rejected", "patch rejected", "rejected by user")
_PATCH_VERBS = {"add": "Add", "update": "Update", "delete": "Delete"}


class CodexBuilder(SessionBuilder):
    def __init__(self, session: Session, trim: Trim | None) -> None:
        super().__init__(session, trim)
        self.inherited_lines = 0  # A fork's refs go on from where its parent's stopped.
        self.awaiting_twin: dict[Role, tuple[str, str]] = {}
        self.uses: dict[str, ToolUse] = {}
        self.running: dict[str, ToolUse] = {}
        self.itemised = False
        self.undone: set[Entry] = set()

    def number(self) -> str:
        return str(self.inherited_lines + self.line)

    def read(self, record: Record) -> None:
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
            self.session.unattended = source in ("exec", "mcp") or payload.get("originator") == "codex_exec"
            self.delegated = payload.get("thread_source") == "subagent" or (
                isinstance(source, dict) and "subagent" in source
            )
        elif kind == "turn_context":
            self.session.cwd = self.session.cwd or str(payload.get("cwd", ""))

    def finish(self, leaf: str | None) -> None:
        self.set_branch([entry for entry in self.session.entries if entry not in self.undone])

    def _read_item(self, item: Record, metadata: Record) -> None:
        kind = item.get("type")
        if kind == "message" and not metadata.get("compaction_output"):
            self._read_message(item)
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            arguments = _parsed(item.get("arguments")) or item.get("input") or item.get("action")
            call_id = item.get("call_id", "")
            use = self.uses[call_id] = self.open_call(call_id, item.get("name", "local_shell"), arguments)
            self.add("assistant", "").uses = (use,)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            # A script that prints a command's raw result repeats what that command's own item holds.
            blocks = [each for each in text_blocks(item.get("output")) if not (self.itemised and _is_raw_result(each))]
            self._read_output(item.get("call_id", ""), "\n".join(blocks))
        elif kind == "agent_message":
            self.add("custom", text_of(item.get("content"))).label = "agent_message"

    def _read_message(self, item: Record) -> None:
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

    def _read_event(self, event: Record) -> None:
        kind = event.get("type")
        if kind in ("user_message", "UserMessage"):
            self._add_once("user", text_of(event.get("message") or event.get("content")), "event")
        elif kind in ("agent_message", "AgentMessage"):
            self._add_once("assistant", text_of(event.get("message") or event.get("content")), "event")
        elif kind == "turn_aborted":
            self.cue = self.cue or "interrupt"
        elif kind == "thread_rolled_back":
            self._roll_back(event["num_turns"])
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
        if role == "user":
            self.add_prompt(text)
        else:
            self.add(role, clean(text))

    def _read_command(self, event: Record) -> None:
        output, code = text_of(event.get("aggregated_output")), event.get("exit_code")
        ok = None if code is None else code == 0
        if event.get("source") == "user_shell":
            self.add_user_command(event["command"], output, ok)
            return
        workdir = unquote(str(event.get("cwd", "")).removeprefix("file://"))
        self._record_outcome(event, ToolCall("shell", {"command": event["command"], "workdir": workdir}), output, ok)

    def _record_outcome(self, event: Record, call: ToolCall, output: str, ok: bool | None) -> None:
        """In code mode the model sends a script, and these events are the only trace of the calls that it made."""
        use = self.uses.get(event.get("call_id") or event.get("id", ""))
        if use is None or use.call.kind == "other":
            result = self.add("tool_result", output)
            use = ToolUse(call, result=result)
            result.uses, result.cause = (use,), call
            self.itemised = True
        use.ok = ok
        if event.get("status") == "declined":
            use.ok, use.refused, self.cue = False, True, "rejection"

    def _read_output(self, call_id: str, output: str) -> None:
        known = self.waiting.get(call_id)
        reported = known.ok if known else None
        fields = _parsed(output)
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
        if use.call.kind == "ask":
            self._read_answers(use.call, fields.get("answers") or {})

    def _read_answers(self, call: ToolCall, answers: Record) -> None:
        questions = call.arguments.get("questions")
        for asked in questions if isinstance(questions, list) else ():
            options = [option["label"] for option in asked.get("options") or ()]
            for answer in answers.get(asked.get("id"), {}).get("answers", ()):
                self.add_answer(str(asked.get("question", "")), answer.removeprefix("user_note: "), options)

    def _roll_back(self, turns: int) -> None:
        entries = self.session.entries
        prompts = [index for index, entry in enumerate(entries) if _opens_a_turn(entry) and entry not in self.undone]
        if prompts and turns > 0:
            self.undone.update(entries[prompts[-min(turns, len(prompts))] :])


def _opens_a_turn(entry: Entry) -> bool:
    """Also a prompt that a button sent, but not the context that Codex wraps in tags, nor an answer to a question."""
    is_context = entry.origin == "machine" and entry.text.lstrip().startswith(("<", "# AGENTS.md"))
    return entry.role == "user" and entry.cue != "answer" and not is_context


def _is_raw_result(output: str) -> bool:
    return output.startswith("{") and '"chunk_id"' in output[:100]


def _parsed(text: object) -> Record:
    try:
        value = json.loads(text) if isinstance(text, str) and text.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return dict(value)


def _outcome(output: str, fields: Record) -> tuple[str, bool | None]:
    """A call's output without Codex's heading, and whether the call succeeded."""
    if "output" in fields and isinstance(fields.get("metadata"), dict):
        return text_of(fields["output"]), fields["metadata"].get("exit_code") == 0
    if output.startswith(_NEVER_RAN + _REFUSED):
        return output, False
    heading, found, _ = output[:400].partition("\nOutput:\n")
    code = _EXIT_CODE.search(heading)
    return output[len(heading) + len(found) :] if found else output, int(code[1]) == 0 if code else None


def _as_patch(changes: Record) -> str:
    lines = []
    for path, change in changes.items():
        lines.append(f"*** {_PATCH_VERBS.get(change.get('type'), 'Update')} File: {path}")
        if change.get("move_path"):
            lines.append(f"*** Move to: {change['move_path']}")
        added = [f"+{line}" for line in text_of(change.get("content")).splitlines()]
        lines += [text_of(change.get("unified_diff")), *added]
    return "\n".join(lines)

"""pi's session files, formats 1 to 3. Refs are numbered as pi-vcc numbers them, since its old summaries hold them."""

import glob
import os
import re
from bisect import bisect_left
from contextlib import suppress

from dangbu.calls.call import ToolCall
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import PI
from dangbu.home.project import checkout_of
from dangbu.home.text import clean
from dangbu.transcripts.base import HostReader, Model, Tree
from dangbu.transcripts.jsonl import SALVAGED, JsonObject, text_of
from dangbu.transcripts.session import Entry, Session, ToolUse, Trim

# pi does not store where a prompt came from, so our extension does, in a `custom` entry before the prompt:
# {"text": as entered, "source": "interactive" | "rpc" | "extension", "unattended": bool}.
INPUT_ENTRY = "dangbu-input"


class PiReader(HostReader):
    host = PI

    def __init__(self, session: Session, trim: Trim | None) -> None:
        super().__init__(session, trim)
        self.tree = Tree()
        # Messages count from 0, as in pi-vcc, so that its refs stay true. The others are #cN and #sN.
        self.counts = {"": -1, "c": -1, "s": -1}  # Messages, custom messages and summaries so far.
        self.series = ""
        self.extension_prompts: set[str] = set()
        self.command = ""  # As it was entered, until the prompt that it became.
        self.edits: list[tuple[int, int, bool]] = []  # An edit's node, its target's, and whether it hides that.

    @classmethod
    def paths(cls) -> list[str]:
        """Also where `sessionDir` puts them. A project's setting cannot name its own files, which came with a clone."""
        own, projects = (
            _session_dir(PI.path("settings.json")),
            _session_dir(os.path.join(PI.project_folder, "settings.json")),
        )
        folders = [own, "" if projects and _is_inside(projects, checkout_of(".")) else projects]
        patterns = [os.path.join(glob.escape(folder), "*.jsonl") for folder in folders if folder]
        return super().paths() + [path for pattern in patterns for path in glob.glob(pattern)]

    def template_folders(self) -> list[str]:
        folder = os.path.join(self.session.cwd, PI.project_folder, "prompts")
        is_projects = os.path.isabs(folder) and _is_inside(folder, self.session.cwd)
        return [PI.path("prompts"), folder] if is_projects else [PI.path("prompts")]

    @staticmethod
    def recognises(record: JsonObject) -> bool:
        kind = record.get("type")
        return (kind == "session" and "id" in record) or (kind == "message" and "message" in record)

    def number(self) -> str:
        return f"{self.series}{max(self.counts[self.series], 0)}"

    def read(self, record: JsonObject) -> None:
        kind = record.get("type")
        if kind == "session":
            self.session.id, self.session.cwd = str(record.get("id", "")), str(record.get("cwd", ""))
            return
        self.record_id = str(record.get("id", ""))
        parent = record.get("parentId", "")
        node = self.tree.add(self.record_id, parent, root=parent is None)
        try:
            if kind == "message":
                self._count("", record)
                self._read_message(record["message"])
            elif kind == "custom_message":
                self._count("c", record)
                self._read_custom(record)
            elif kind in ("compaction", "branch_summary"):
                self._count("s", record)
                self._read_summary(record, node)
            elif kind == "custom" and record.get("customType") == INPUT_ENTRY:
                self._read_input(record["data"])
            elif kind == "context_edit":
                self.edits.append((node, self.tree.nodes.get(record["targetId"], -1), record["replacement"] is None))
            elif kind == "model_change":
                self.tree.switches[node] = _chosen_model(record)
        finally:
            self.tree.place(self.session.entries)

    def finish(self, leaf: str | None) -> None:
        tree = self.tree
        leaf_node = tree.nodes.get(leaf or "", tree.last)
        branch, nodes = self.session.entries, tree.entry_nodes
        tree.name_models(branch)
        if tree.forked or leaf_node != tree.last or self.edits:
            path = tree.path_to(leaf_node)
            hidden = {target: hides for node, target, hides in self.edits if node in path}
            path -= {target for target, hides in hidden.items() if hides}
            branch = [entry for entry, node in zip(branch, nodes, strict=True) if node in path]
            nodes = [node for node in nodes if node in path]
        self.session.branch = branch
        compaction = next((node for node in reversed(nodes) if node in tree.first_kept), None)
        self.session.live_from = 0 if compaction is None else bisect_left(nodes, tree.first_kept[compaction])

    def _count(self, series: str, record: JsonObject) -> None:
        self.series = series
        if SALVAGED not in record:  # pi drops such a line, so it must not shift the numbers after it.
            self.counts[series] += 1

    def _read_message(self, message: JsonObject) -> None:
        role = message["role"]
        if role == "toolResult":
            output = text_of(message.get("content"))
            use = self.close_call(message.get("toolCallId", ""), output, not message.get("isError"))
            if nested := message.get("nestedCalls"):
                self._read_nested_calls(nested["calls"], use)
        elif role == "assistant":
            self._read_answer(message)
        elif role == "user":
            self._read_prompt(message)
        elif role == "bashExecution":
            # `!!command` is the user's way to keep something from the model.
            if not message.get("excludeFromContext"):
                self.add_user_command(message["command"], text_of(message.get("output")), message.get("exitCode") == 0)
        elif role in ("custom", "hookMessage"):
            self._read_custom(message)
        else:
            self.add("system", text_of(message.get("content")))

    def _read_nested_calls(self, calls: list[JsonObject], script: ToolUse | None) -> None:
        """In code mode the model sends a script, and only its result lists the calls that it made."""
        entry = self.session.entries[-1]
        for each in calls:
            # Their output is not kept, and the script's proves nothing of any one of them.
            result = Entry(entry.ref, entry.line, "tool_result", text_of(each.get("error")))
            call = ToolCall(str(each["name"]), each.get("arguments"))
            entry.uses += (ToolUse(call, {"ok": True, "error": False}.get(each["status"]), result),)
        if script and self.wants_inner:
            script.inner, entry.uses = entry.uses, ()
            for use in script.inner:
                if use.result and self.trim:
                    use.result.cause, use.result.uses = use.call, (use,)
                    self.trim(use.result)

    def _read_answer(self, message: JsonObject) -> None:
        if model := message.get("model"):
            self.tree.answers[self.tree.last] = (str(message.get("provider") or ""), str(model))
        content = message.get("content") or ()
        texts, uses = [], []
        for block in [{"type": "text", "text": content}] if type(content) is str else content:
            if block["type"] == "toolCall":
                uses.append(self.open_call(block.get("id", ""), block.get("name"), block.get("arguments")))
            elif block["type"] == "text":
                texts.append(block["text"])
        self.add("assistant", clean("\n".join(texts))).uses = tuple(uses)
        self.cue = "interrupt" if message.get("stopReason") == "aborted" else ""

    def _read_prompt(self, message: JsonObject) -> None:
        text = text_of(message.get("content"))
        if text in self.extension_prompts or message.get("attribution", "user") != "user" or message.get("synthetic"):
            self.add_prompt(text, could_be_typed=False)
            return
        command, self.command = self.command, ""
        by_person = command not in self.extension_prompts
        if not command or text.startswith(("<skill", command.strip())):
            self.add_prompt(text, could_be_typed=by_person or not command)
            return
        # The stored text of a template is its expansion: the typed part is in the command that was entered.
        name, *arguments = command[1:].split(maxsplit=1)
        self.add_expansion(text, name, clean("".join(arguments).strip()), could_be_typed=by_person)

    def _read_custom(self, record: JsonObject) -> None:
        self.add("custom", clean(text_of(record.get("content")))).label = str(record.get("customType", ""))

    def _read_summary(self, record: JsonObject, node: int) -> None:
        self.add("summary", text_of(record.get("summary")))
        if record["type"] == "compaction":
            # An empty or unknown id means that nothing was kept. Format 1 counts records, the header first.
            index = record.get("firstKeptEntryIndex")
            by_id = self.tree.nodes.get(record.get("firstKeptEntryId") or "", node)
            self.tree.first_kept[node] = index - 1 if isinstance(index, int) else by_id

    def _read_input(self, data: JsonObject) -> None:
        text = text_of(data.get("text"))
        self.session.unattended = self.session.unattended or bool(data.get("unattended"))
        if data.get("source") == "extension":
            self.extension_prompts.add(text)
        else:
            self.extension_prompts.discard(text)
        if text.startswith("/") or data.get("source") != "extension":
            self.command = text if re.match(r"/[\w.:-]+(?:\s|$)", text) else ""


READER = PiReader


def _session_dir(settings: str) -> str:
    with suppress(DangbuError, OSError, ValueError):
        folder = load_config(settings).get("sessionDir") if os.path.isfile(settings) else None
        if folder and isinstance(folder, str):
            return os.path.realpath(os.path.expanduser(folder))
    return ""


def _is_inside(path: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def _chosen_model(record: JsonObject) -> Model:
    """Some forks of pi write both in one field."""
    provider, _, model = str(record.get("model") or "").partition("/")
    return (provider, model) if model else (str(record.get("provider") or ""), str(record.get("modelId") or provider))

"""One scripted conversation, written as any of the three hosts would write it."""

import json
from itertools import count

HOSTS = ("pi", "claude-code", "codex")
FOLDER = "/work/shop"
WHEN = "2026-03-02T09:00:00.000Z"


def write_records(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_bytes("".join(lines).encode(errors="backslashreplace"))
    return path


class Conversation:
    def __init__(self, host="pi", folder=FOLDER, session_id="0a1b2c3d-0000-7000-8000-00000000aaaa"):
        self.host, self.folder, self.id = host, str(folder), session_id
        self.numbers = count(1)
        self.leaf = None
        self.records = {
            "pi": [{"type": "session", "version": 3, "id": session_id, "timestamp": WHEN, "cwd": self.folder}],
            "claude-code": [],
            "codex": [{"type": "session_meta", "payload": {"id": session_id, "cwd": self.folder, "source": "cli"}}],
        }[host]

    def user(self, text, **fields):
        if self.host == "codex":
            self.item(type="message", role="user", content=[{"type": "input_text", "text": text}])
            return self.event(type="user_message", message=text)
        return self.message("user", [{"type": "text", "text": text}], **fields)

    def agent(self, text):
        if self.host == "codex":
            self.event(type="agent_message", message=text)
            return self.item(type="message", role="assistant", content=[{"type": "output_text", "text": text}])
        return self.message("assistant", [{"type": "text", "text": text}])

    def turn(self, said, answered="Done."):
        return self.user(said).agent(answered)

    def run(self, command, output="", ok=True):
        if self.host == "codex":
            return self.call("exec_command", {"cmd": command}, f"Exit code: {int(not ok)}\nOutput:\n{output}")
        return self.call("bash" if self.host == "pi" else "Bash", {"command": command}, output, ok)

    def edit(self, path, new="x = 2", ok=True):
        if self.host == "codex":
            patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-x = 1\n+{new}\n*** End Patch"
            return self.call("apply_patch", {"input": patch}, f"Exit code: {int(not ok)}\nOutput:\n")
        if self.host == "pi":
            return self.call("edit", {"path": path, "edits": [{"oldText": "x = 1", "newText": new}]}, "", ok)
        arguments = {"file_path": f"{self.folder}/{path}", "old_string": "x = 1", "new_string": new}
        return self.call("Edit", arguments, "", ok)

    def call(self, name, arguments, output="", ok=True, **fields):
        call_id = f"call_{next(self.numbers)}"
        if self.host == "codex":
            self.item(type="function_call", name=name, arguments=json.dumps(arguments), call_id=call_id)
            return self.item(type="function_call_output", call_id=call_id, output=output)
        if self.host == "pi":
            self.message("assistant", [{"type": "toolCall", "id": call_id, "name": name, "arguments": arguments}])
            content = [{"type": "text", "text": output}]
            result = {"role": "toolResult", "toolCallId": call_id, "content": content, "isError": not ok}
            return self.linked(type="message", message=result)
        self.message("assistant", [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": not ok}
        return self.message("user", [result], **fields)

    def compacted(self, summary="The host's own summary.", first_kept=""):
        if self.host == "codex":
            self.records.append({"type": "compacted", "payload": {"message": summary}})
            return self
        if self.host == "pi":
            return self.linked(type="compaction", summary=summary, firstKeptEntryId=first_kept)
        self.linked(type="system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=self.leaf)
        return self.user(summary, isCompactSummary=True)

    def message(self, role, content, **fields):
        kind = "message" if self.host == "pi" else role
        return self.linked(type=kind, message={"role": role, "content": content}, **fields)

    def linked(self, **fields):
        parent, self.leaf = self.leaf, f"{next(self.numbers):08x}"
        if self.host == "pi":
            links = {"id": self.leaf, "parentId": parent}
        else:
            links = {"uuid": self.leaf, "parentUuid": parent, "sessionId": self.id, "cwd": self.folder}
        self.records.append(links | {"timestamp": WHEN} | fields)
        return self

    def item(self, **payload):
        self.records.append({"timestamp": WHEN, "type": "response_item", "payload": payload})
        return self

    def event(self, **payload):
        self.records.append({"timestamp": WHEN, "type": "event_msg", "payload": payload})
        return self

    def save(self, folder):
        return write_records(folder / f"rollout-{self.id}.jsonl", self.records)

    def save_as_the_host_does(self, home):
        where = {
            "pi": ".pi/agent/sessions/p",
            "claude-code": ".claude/projects/p",
            "codex": ".codex/sessions/2026/03/02",
        }
        return self.save(home / where[self.host])

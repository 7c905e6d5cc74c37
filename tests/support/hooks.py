"""A host's hooks, fired as a host fires them, and a history to learn from."""

import contextlib
import json
import sys
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from support.conversation import Conversation


class Output:
    def __init__(self, printed):
        self.whole = json.loads(printed) if printed.startswith("{") else {}
        self.printed = printed
        self.specific = self.whole.get("hookSpecificOutput", {})
        self.context = self.specific.get("additionalContext", "")
        self.notice = self.whole.get("systemMessage", "")
        self.quotes = [line for line in self.context.split("\n") if line.startswith('- "')]


class HostSession:
    """One session of Claude Code or Codex."""

    def __init__(self, dangbu, host="claude-code", cwd=None, env=None):
        self.dangbu, self.host, self.env = dangbu, host, env
        self.cwd = cwd or dangbu.project
        self.id = str(uuid.uuid4())
        self.conversation = Conversation(host, self.cwd, self.id)
        self.transcript = dangbu.home / "transcripts" / f"rollout-{self.id}.jsonl"
        self._dated = 0

    def payload(self, event, **fields):
        common = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.cwd)}
        return json.dumps(common | {"hook_event_name": event} | fields)

    def fire(self, event, **fields):
        return Output(self.dangbu("hook", self.host, stdin=self.payload(event, **fields), env=self.env))

    def start(self, source="startup"):
        return self.fire("SessionStart", source=source)

    def prompt(self, text):
        return self.fire("UserPromptSubmit", prompt=text)

    def shell(self, command, **fields):
        return self.fire("PreToolUse", tool_name="Bash", tool_input={"command": command}, **fields)

    def turn(self, text):
        """A whole turn, up to the end of the learner that follows it; the prompt's output."""
        output = self.prompt(text)
        self.conversation.turn(text)
        self.save()
        stopped = self.fire("Stop", last_assistant_message="Done.")
        output.notice += stopped.notice
        wait_for_learners(self.dangbu.home)
        return output

    def save(self):
        for record in self.conversation.records[self._dated :]:
            record["timestamp"] = datetime.now(UTC).isoformat()
        self._dated = len(self.conversation.records)
        return self.conversation.save(self.transcript.parent)


def learners(home):
    """The command lines of the detached processes that were started for this home."""
    return [line for line in _command_lines() if "dangbu.learning.background" in line and str(home) in line]


def _command_lines():
    if sys.platform == "linux":
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                yield path.read_bytes().decode(errors="replace")
        return
    import psutil

    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            yield "\0".join(psutil.Process(pid).cmdline())


def wait_for_learners(home):
    deadline = time.monotonic() + 120
    while learners(home):
        assert time.monotonic() < deadline, "a learner is still running"
        time.sleep(0.02)


def dated(conversation, days_ago):
    start = datetime.now(UTC) - timedelta(days=days_ago)
    for step, record in enumerate(conversation.records):
        record["timestamp"] = (start + timedelta(seconds=step)).isoformat()
    return conversation


def past_session(dangbu, *said, days_ago=1.0, host="claude-code", folder=None, request="Tidy up the settings loader"):
    """A finished transcript under the home's `history` folder: a request, then each of the messages."""
    conversation = Conversation(host, folder or dangbu.project, str(uuid.uuid4())).turn(request)
    for text in said:
        conversation.turn(text)
    return dated(conversation, days_ago).save(dangbu.home / "history")


def learn(dangbu, *options):
    return dangbu("learn", dangbu.home / "history", *options)


def quotes(dangbu, kind="standing", **options):
    return [record["quote"] for record in dangbu.json("list", "--kind", kind, **options)]


def files_holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]

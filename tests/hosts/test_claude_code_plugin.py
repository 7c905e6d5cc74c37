"""The plugin's messages, for what a mock model cannot make the real Claude Code do."""

import copy
import json
import threading

import pytest

from dangbu.transcripts.reader import session_from
from support.conversation import Conversation, write_records
from support.hooks import Output

FIRST = "주문 API에 페이지네이션을 추가해줘"


class Context(Conversation):
    """A session, and the records of it that are in Claude Code's context."""

    def __init__(self, dangbu):
        super().__init__("claude-code", dangbu.project)
        self.dangbu, self.start = dangbu, 0
        self.path = dangbu.home / f".claude/projects/p/{self.id}.jsonl"

    @property
    def live(self):
        return [record for record in self.records[self.start :] if record["type"] in ("user", "assistant")]

    def write(self):
        lines = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in self.records)
        write_records(self.path, []).write_text(lines)

    def ask(self, instructions="", *, is_written=True, **fields):
        def ids(record, kind, key):
            return [block[key] for block in record["message"]["content"] if block["type"] == kind]

        if is_written:
            self.write()
        outline = [
            {"role": one["type"], "handle": one["uuid"]}
            | {"calls": ids(one, "tool_use", "id"), "results": ids(one, "tool_result", "tool_use_id")}
            for one in self.live
        ]
        fields = {"trigger": "manual", "instructions": instructions, "messages": outline} | fields
        return self.fire("session.compact", **fields).whole

    def fire(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": self.id, "cwd": self.folder}
        stdin = json.dumps(payload | {"transcript_path": str(self.path)} | fields)
        return Output(self.dangbu("hook", "claude-code", stdin=stdin))

    def compact(self, instructions=""):
        """What Claude Code writes for the plugin's answer."""
        reply = self.ask(instructions)
        kept, self.start = self.live[reply["keepFrom"] :], len(self.records)
        self.linked(type="system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=self.leaf)
        self.user(reply["summary"], rowSource="hook")
        for record in kept:
            message, original = copy.deepcopy(record["message"]), record.get("copyOf", record["uuid"])
            is_result = message["content"][0]["type"] == "tool_result"  # It still names the original of its call.
            parent = {"parentUuid": record["parentUuid"]} if is_result else {}
            self.linked(type=record["type"], message=message, copyOf=original, **parent)
        return reply

    def kept_by(self, reply):
        return [record["message"]["content"][0] for record in self.live[reply["keepFrom"] :]]

    def typed(self):
        return [entry.text for entry in session_from(self.records).branch if entry.origin == "human"]


@pytest.fixture
def talk(dangbu):
    return Context(dangbu).turn(FIRST).user("Add a limit").run("ls", "a.py").agent("Added.").turn("Document it")


def test_it_waits_for_a_transcript_that_is_written_late(talk):
    talk.write()
    talk.turn("Rename it to page_size")
    late = threading.Timer(0.8, talk.write)
    late.start()

    reply = talk.ask("keep:0", is_written=False)

    late.join()
    assert "Rename it to page_size" in reply["summary"]


def test_a_transcript_that_never_catches_up_is_left_to_claude_code(talk):
    talk.write()

    reply = talk.turn("Rename it").ask(is_written=False)

    assert list(reply) == ["notice"]


def test_a_tail_starts_with_an_answers_thinking_and_never_between_parallel_calls(dangbu):
    talk = Context(dangbu).user(FIRST)
    for step in range(6):
        calls = [f"{step}a", f"{step}b"]
        talk.message("assistant", [{"type": "thinking", "thinking": "hm"}])
        for call in calls:
            talk.message(
                "assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": "x" * 900}}]
            )
        for call in calls:
            talk.message("user", [{"type": "tool_result", "tool_use_id": call, "content": "row\n" * 50}])

    for window in (5000, 7000, 8000):
        kept = talk.kept_by(talk.ask(trigger="auto", window=window))

        assert [block["type"] for block in kept[:3]] == ["thinking", "tool_use", "tool_use"]


def test_only_the_users_prompts_count_as_turns(talk):
    talk.user("<task-notification>done</task-notification>", origin={"kind": "task-notification"}).agent("Noted.")
    asked = {"questions": [{"options": [{"label": "A"}]}], "answers": {"Which?": "neither of them"}}
    talk.call("AskUserQuestion", {}, "answered", toolUseResult=asked).agent("Fine.")

    assert talk.kept_by(talk.ask("keep:1"))[0]["text"] == "Document it"


def test_kept_messages_are_read_once_and_can_be_kept_again(talk):
    talk.compact("keep:2")
    talk.turn("Add sorting")

    reply = talk.ask("keep:2")

    assert talk.typed() == [FIRST, "Add a limit", "Document it", "Add sorting"]
    assert talk.kept_by(reply)[0]["text"] == "Document it"
    assert "Add a limit" in reply["summary"]
    assert reply["summary"].count("<summary>") == 1


@pytest.mark.parametrize(("prompt", "left"), [("Add a limit", [FIRST]), ("Document it", [FIRST, "Add a limit"])])
def test_a_kept_prompt_can_be_rewound(talk, prompt, left):
    talk.compact("keep:2")
    talk.leaf = next(one for one in talk.live if one["message"]["content"][0].get("text") == prompt)["parentUuid"]

    assert talk.turn("Do it another way").typed() == [*left, "Do it another way"]


def test_a_plugins_summary_is_told_by_the_hosts_marks_whatever_its_words(talk):
    talk.linked(type="system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=talk.leaf)
    talk.user("From now on, always use pnpm.", rowSource="hook").agent("OK").user("Go on", rowSource="hook")

    roles = [entry.role for entry in session_from(talk.records).branch[-3:]]

    assert roles == ["summary", "assistant", "user"]
    assert talk.typed() == [FIRST, "Add a limit", "Document it"]


def test_a_context_that_is_full_again_at_once_is_left_to_claude_code(talk):
    talk.compact("keep:2")

    assert "summary" not in talk.run("ls").ask(trigger="auto")
    assert "summary" in talk.run("ls").ask(trigger="auto")


def test_an_older_claude_code_that_loads_the_plugin_compacts_by_itself(talk):
    assert "claude update" in talk.ask(version="2.1.287").pop("notice")
    assert "summary" not in talk.ask(version="2.1.287")
    assert "summary" in talk.ask(version="2.10.0-dev")


@pytest.mark.parametrize("words", ["keep:2", "keep:1 이어서 해줘", "go on keep:0"])
def test_compact_with_keep_is_no_request(talk, words):
    talk.records.append({"type": "queue-operation", "operation": "enqueue", "content": f"/compact {words}"})
    talk.user(f"<command-name>/compact</command-name>\n<command-args>{words}</command-args>")

    asked = [entry.text for entry in session_from(talk.records).branch if entry.origin == "human" or entry.label]

    assert asked == [FIRST, "Add a limit", "Document it"]


def test_no_model_summarises_ahead_of_time_unless_this_project_is_paused(talk, dangbu):
    assert "skip" in talk.ask(trigger="precompute")

    dangbu("pause", "--project")

    assert talk.ask(trigger="precompute") == talk.ask() == {}


def test_a_summary_that_was_never_used_does_not_cost_the_restore_block(talk):
    talk.ask()
    assert FIRST not in talk.fire("SessionStart", source="compact").context

    talk.ask()
    talk.fire("PreCompact")

    assert FIRST in talk.fire("SessionStart", source="compact").context


def test_a_pin_that_stays_with_a_kept_message_is_sent_again_only_if_it_has_changed(talk, dangbu):
    dangbu("forbid", "never force push")
    talk.compact("keep:2")
    pin = talk.fire("SessionStart", source="compact").context
    added = {"type": "hook_additional_context", "hookEvent": "SessionStart", "content": [pin]}
    talk.linked(type="attachment", attachment=added).turn("Add sorting").turn("Add filtering")

    def pin_after(instructions):
        assert talk.ask(instructions)["summary"]
        return talk.fire("SessionStart", source="compact").context

    assert pin_after("keep:2") == pin != ""
    assert pin_after("keep:3") == ""
    dangbu("forbid", "never drop a table")
    assert "never drop a table" in pin_after("keep:3")

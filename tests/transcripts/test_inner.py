"""The calls that sub-agents and scripts make, and what they report."""

import json

import pytest

from dangbu.transcripts.reader import read_session, session_from
from dangbu.transcripts.reports import report_in
from support.conversation import Conversation, write_records

THREAD = "0a1b2c3d-0000-7000-8000-00000000bbbb"
LATER = "2026-03-02T10:00:00.000Z"


def delegating(*agents):
    talk = Conversation("claude-code").user("tidy the shop")
    for agent in agents:
        talk.call("Agent", {"description": f"job {agent}"}, "Tidied.", toolUseResult={"agentId": agent})
    return talk


def worker(prompt="job"):
    return Conversation("claude-code").user(prompt)


def save_agent(transcript, agent, talk):
    return write_records(transcript.with_suffix("") / "subagents" / f"agent-{agent}.jsonl", talk.records)


def uses_of(session):
    return [use for entry in session.branch for use in entry.uses]


def commands_inside(path):
    return [[each.call.command for each in use.inner] for use in uses_of(read_session(path, inner=True))]


@pytest.mark.parametrize("beside", [False, True])
def test_a_sub_agents_calls_come_trimmed_with_their_outcomes_and_only_when_asked_for(tmp_path, beside):
    path = delegating("a1").save(tmp_path)
    child = save_agent(path, "a1", worker().run("pytest", "2 failed", ok=False).run("ruff check", "fine"))
    if beside:
        child.rename(tmp_path / child.name)

    def shout(entry):
        entry.text = entry.text.upper()

    (use,) = uses_of(read_session(path, trim=shout, inner=True))
    assert [(each.ok, each.result.text, each.result.ref) for each in use.inner] == [
        (False, "2 FAILED", "#2"),
        (True, "FINE", "#2"),
    ]
    assert uses_of(read_session(path))[0].inner == ()


def test_what_a_sub_agents_own_sub_agent_wrote_is_listed_and_shown(dangbu, tmp_path):
    path = delegating("a1").save(tmp_path)
    save_agent(path, "a1", delegating("a2").edit("cart.py").edit("broken.py", ok=False))
    save_agent(path, "a2", delegating("a1").edit("요금.py", "rate = 3"))
    hits = dangbu.json("recall", path, "--touched")["hits"]

    assert [(hit["ref"], hit["text"]) for hit in hits] == [("#2", "Modified: cart.py"), ("#2", "Modified: 요금.py")]
    assert "rate = 3" in dangbu("recall", path, "#2:요금.py")


def test_an_interrupted_sub_agent_is_known_by_its_prompt(tmp_path):
    talk = delegating().call("Agent", {"prompt": "sort the shelves"}, "[Request interrupted by user]", ok=False)
    path = talk.save(tmp_path)
    save_agent(path, "a1", worker("sort the shelves").run("make shelves"))
    save_agent(path, "a2", worker("something else").run("make tea"))

    assert commands_inside(path) == [["make shelves"]]


def test_further_work_of_a_sub_agent_belongs_to_the_call_that_asked_for_it(tmp_path):
    talk = delegating("a1").call("SendMessage", {"to": "a1"}, toolUseResult={"resumedAgentId": "a1"})
    child = worker().run("make first").run("make second")
    for record in talk.records[-2:] + child.records[-2:]:
        record["timestamp"] = LATER
    save_agent(talk.save(tmp_path), "a1", child)

    assert commands_inside(talk.save(tmp_path)) == [["make first"], ["make second"]]


@pytest.mark.parametrize("has_file", [False, True])
def test_progress_records_stand_in_for_a_missing_file(tmp_path, has_file):
    talk, child = delegating("a1"), worker().run("make once")
    result = talk.records.pop()
    call_id = result["message"]["content"][0]["tool_use_id"]
    for record in child.records:
        data = {"type": "agent_progress", "agentId": "a1", "message": record}
        talk.linked(type="progress", data=data, parentToolUseID=call_id)
    talk.records.append(result)
    if has_file:
        save_agent(talk.save(tmp_path), "a1", child)

    assert commands_inside(talk.save(tmp_path)) == [["make once"]]


def test_only_the_newest_sub_agents_are_read_and_the_rest_are_counted(tmp_path):
    agents = [f"a{number}" for number in range(53)]
    path = delegating(*agents).save(tmp_path)
    for agent in agents:
        save_agent(path, agent, worker().run("make"))
    save_agent(path, agents[-1], worker().run("make", "x" * 21_000_000))
    session = read_session(path, inner=True)

    assert [len(use.inner) for use in uses_of(session)] == [0, 0, *[1] * 50, 0]
    assert session.warnings[0].endswith(": 3")


def test_a_sub_agents_file_that_is_empty_gone_or_elsewhere_adds_nothing(tmp_path):
    path = delegating("empty", "gone", "x/../../other").save(tmp_path)
    folder = save_agent(path, "empty", Conversation("claude-code")).parent
    (folder / "agent-x").mkdir()
    write_records(folder.parent / "other.jsonl", worker().run("make").records)

    assert commands_inside(path) == [[], [], []]


@pytest.mark.parametrize("named_by", ["output", "event"])
def test_a_codex_thread_gives_its_own_calls_and_not_those_that_it_copied(tmp_path, named_by):
    talk, child = Conversation("codex").run("make parent"), Conversation("codex", session_id=THREAD).run("make parent")
    talk.call("spawn_agent", {"message": "go"}, json.dumps({"agent_id": THREAD} if named_by == "output" else {}))
    if named_by == "event":
        talk.event(type="item_completed", item={"type": "SubAgentActivity", "id": "call_2", "agent_thread_id": THREAD})
    child.run("make child").event(type="exec_command_end", call_id="e1", command="make scripted", exit_code=0)
    child.save(tmp_path)

    assert commands_inside(talk.save(tmp_path)) == [[], ["make child", "make scripted"]]


def test_the_calls_of_a_script_in_pi_are_inside_it_and_nowhere_else(dangbu, tmp_path):
    talk = Conversation().user("add the rates").call("script", {})
    write = {"name": "write", "arguments": {"path": "rates.py", "content": "vat = 10"}, "status": "ok"}
    talk.records[-1]["message"]["nestedCalls"] = {"calls": [write, {"name": "bash", "status": "error", "error": "no"}]}
    (script,) = uses_of(session_from(talk.records, inner=True))

    assert [(use.ok, use.result.text) for use in script.inner] == [(True, ""), (False, "no")]
    for ref in ("#1", "#2"):
        assert "vat = 10" in dangbu("recall", talk.save(tmp_path), f"{ref}:rates.py")


def notification(status, summary, more=""):
    fields = f"<task-id>b1</task-id>\n<status>{status}</status>\n<summary>{summary}</summary>\n{more}"
    return f"<task-notification>\n{fields}</task-notification>\nRead the output file: /tmp/b1.output"


def poll(status, more):
    return f"<retrieval_status>success</retrieval_status>\n<task_id>b1</task_id>\n<status>{status}</status>\n{more}"


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        (notification("completed", 'Background command "Build" completed (exit code 0)'), True),
        (notification("failed", 'Background command "Build" failed with exit code 2'), False),
        (notification("killed", 'Background command "Wait for exit code 0" was stopped'), None),
        (poll("failed", "<exit_code>1</exit_code>"), False),
        (poll("running", "<output><exit_code>0</exit_code></output>"), None),
    ],
)
def test_a_background_command_gets_its_outcome_when_it_reports_back(text, ok):
    talk = Conversation("claude-code").call("Bash", {"command": "make"}, toolUseResult={"backgroundTaskId": "b1"})
    talk = talk.user(text) if text.startswith("<task-") else talk.call("TaskOutput", {}, text)

    assert uses_of(session_from(talk.records))[0].ok is ok


RESULT = "<note>It may fire again.</note>\n<result>원인은 <status> 태그입니다.</result>\n<usage>9</usage>\n"
STATE = json.dumps({"status": {THREAD: {"completed": 'Two "leaks".\n둘 다 고침'}}, "timed_out": False})


@pytest.mark.parametrize(
    ("host", "tool", "text", "report"),
    [
        (
            "claude-code",
            "",
            notification("completed", 'Agent "Look" completed', RESULT),
            'Agent "Look" completed\n원인은 <status> 태그입니다.',
        ),
        (
            "claude-code",
            "",
            "\n".join([notification("failed", 'Agent "Fix failed jobs" ended')] * 2),
            'failed: Agent "Fix failed jobs" ended\n\nfailed: Agent "Fix failed jobs" ended',
        ),
        (
            "claude-code",
            "",
            notification("killed", "Stopped", "<result>Half of the sto").partition("</task-n")[0],
            "killed: Stopped\nHalf of the sto",
        ),
        ("claude-code", "", '<teammate-message teammate_id="qa">\nAll green.\n</teammate-message>', "All green."),
        ("claude-code", "", '<teammate-message teammate_id="qa">\n{"type":"idle"}\n</teammate-message>', ""),
        ("claude-code", "", "why does <task-notification><status>failed</status> show up?", ""),
        (
            "claude-code",
            "TaskOutput",
            poll("failed", "<exit_code>1</exit_code>\n<output>\nno disk\n</output>"),
            "failed (exit code 1)\nno disk",
        ),
        ("claude-code", "Agent", "Found it.\nagentId: a1 (to resume)\n<usage>tokens: 3\nms: 4</usage>", "Found it."),
        ("claude-code", "Agent", "Found it.\nagentId: a1 (to res", "Found it."),
        ("claude-code", "Agent", "  <a>b</a>\n[Subagent hand-back] A notice:\n  - one\n    - two", "- one\n  - two"),
        ("claude-code", "Agent", "Async agent launched successfully.\nagentId: a1", ""),
        ("claude-code", "Bash", notification("failed", "Only printed"), ""),
        ("codex", "wait_agent", STATE, 'completed\nTwo "leaks".\n둘 다 고침'),
        ("codex", "wait_agent", STATE[: STATE.index("uce68") + 2], 'completed\nTwo "leaks".\n둘 다 고'),
        ("codex", "wait_agent", '{"status":{},"timed_out":true}', ""),
        ("codex", "spawn_agent", '{"agent_id":"a1"}', ""),
        (
            "codex",
            "",
            '<subagent_notification>\n{"status":{"errored":"No quota"}}\n</subagent_notification>',
            "errored\nNo quota",
        ),
    ],
)
def test_a_report_is_given_in_plain_words(host, tool, text, report):
    talk = Conversation(host).call(tool, {}, text) if tool else Conversation(host).user(text)

    assert report_in(session_from(talk.records).branch[-1]) == report


def test_mail_from_a_codex_sub_agent_is_a_report():
    text = "Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/look\nPayload:\nNothing is left."
    talk = Conversation("codex").item(type="agent_message", content=[{"type": "input_text", "text": text}])

    assert report_in(session_from(talk.records).branch[-1]) == "Nothing is left."

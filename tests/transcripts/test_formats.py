"""What is peculiar to one host's format."""

from dangbu.transcripts.reader import read_session, session_from
from support.conversation import Conversation


def uses_of(talk):
    return [use for entry in session_from(talk.records).branch for use in entry.uses]


def test_pi_numbers_messages_and_custom_messages_apart_across_branches():
    talk = Conversation().message("system", "").user("one")
    fork = talk.leaf
    talk.agent("abandoned")
    talk.leaf = fork
    talk.linked(type="model_change").linked(type="custom_message", customType="note", content="hello").run("ls")

    assert [entry.ref for entry in session_from(talk.records).branch] == ["#0", "#1", "#c0", "#3", "#4"]


def test_pi_follows_a_leaf_that_is_not_the_last_line():
    talk = Conversation().turn("one")
    leaf = talk.leaf
    assert [entry.text for entry in session_from(talk.turn("two").records, leaf).branch] == ["one", "Done."]


def test_pi_format_one_has_no_ids_and_cuts_by_index():
    records = Conversation().turn("one").turn("two").records
    for record in records[1:]:
        del record["id"], record["parentId"]
    session = session_from([*records, {"type": "compaction", "summary": "s", "firstKeptEntryIndex": 3}])

    assert (len(session.branch), session.branch[session.live_from].text) == (5, "two")


def test_pi_reads_a_prompt_that_holds_both_a_plan_and_typed_words():
    talk = Conversation().turn(
        "PLEASE IMPLEMENT THIS PLAN:\nSplit the cart.\nUser feedback on this plan: keep the name"
    )
    branch = session_from(talk.records).branch

    assert [entry.text for entry in branch] == ["Split the cart.", "keep the name", "Done."]


def test_claude_code_keeps_both_results_of_parallel_calls():
    talk = Conversation("claude-code").user("look")
    fork = talk.leaf
    talk.run("ls a")
    talk.leaf = fork

    assert [use.call.command for use in uses_of(talk.run("ls b"))] == ["ls a", "ls b"]


def test_codex_code_mode_shows_the_calls_that_a_script_made():
    talk = Conversation("codex").item(type="custom_tool_call", name="exec", call_id="c", input="await tools.x()")
    command = {"type": "CommandExecution", "id": "e1", "command": ["/bin/bash", "-lc", "make"], "exit_code": 2}
    change = {"type": "FileChange", "id": "e2", "status": "completed", "changes": {"/work/shop/a.py": {"type": "add"}}}
    talk.event(type="item_completed", item=command).event(type="item_completed", item=change)

    assert [(use.call.subject, use.ok) for use in uses_of(talk)[1:]] == [("make", False), ("/work/shop/a.py", True)]


def test_codex_names_a_commands_folder_on_windows_by_its_address():
    command = {"type": "CommandExecution", "id": "e1", "command": ["dir"], "cwd": "file:///C:/my%20shop"}

    assert uses_of(Conversation("codex").event(type="item_completed", item=command))[0].call.folder == "C:/my shop"


def test_codex_gives_a_long_command_the_outcome_that_a_poll_saw():
    talk = Conversation("codex").call("exec_command", {"cmd": "make"}, "Process running with session ID 7\nOutput:\n")
    talk.call("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nbroken")

    assert (uses_of(talk)[0].ok, uses_of(talk)[0].result.text) == (False, "broken")


def test_a_rollback_counts_a_prompt_that_a_button_sent():
    talk = Conversation("codex").turn("one").turn("Implement the plan.").event(type="thread_rolled_back", num_turns=1)
    assert [entry.text for entry in session_from(talk.records).branch] == ["one", "Done."]


def test_codex_drops_rolled_back_turns_from_the_branch():
    talk = Conversation("codex").turn("one").turn("two").event(type="thread_rolled_back", num_turns=1).turn("three")
    assert [entry.text for entry in session_from(talk.records).branch if entry.role == "user"] == ["one", "three"]


def test_a_codex_fork_inherits_its_parents_history_and_refs(tmp_path):
    parent = Conversation("codex").turn("before the fork").turn("after the fork")
    for ordinal, record in enumerate(parent.records):
        record["ordinal"] = ordinal
    child = Conversation("codex", session_id="child-0001").turn("in the fork")
    child.records[0]["payload"]["history_base"] = {"thread_id": parent.id, "end_ordinal_exclusive": 5}
    inherited = read_session(parent.save(tmp_path)).branch[0]
    session = read_session(child.save(tmp_path))

    prompts = [(entry.ref, entry.text) for entry in session.branch if entry.role == "user"]
    assert (session.id, prompts) == ("child-0001", [(inherited.ref, "before the fork"), ("#7", "in the fork")])


def test_what_pi_hid_is_off_the_branch_that_hid_it():
    talk = Conversation().turn("fix the sum", "Half an ans")
    answer = talk.leaf
    talk.linked(type="context_edit", targetId=answer, replacement=None).agent("Fixed.")

    assert [entry.text for entry in session_from(talk.records).branch] == ["fix the sum", "Fixed."]
    assert [entry.text for entry in session_from(talk.records, answer).branch] == ["fix the sum", "Half an ans"]


def test_the_calls_of_a_script_in_pi_count_with_their_outcomes(dangbu, tmp_path):
    talk = Conversation().user("add the rates").call("script", {})
    calls = [{"name": "write", "arguments": {"path": f"{status}.py"}, "status": status} for status in ("ok", "error")]
    talk.records[-1]["message"]["nestedCalls"] = {"calls": calls}
    touched = dangbu("recall", talk.save(tmp_path), "--touched")

    assert "ok.py" in touched
    assert "error.py" not in touched


def test_a_command_that_timed_out_has_no_outcome():
    talk = Conversation("claude-code").call("Bash", {"command": "make"}, toolUseResult={"timedOutAfterMs": 900})

    assert [use.ok for entry in session_from(talk.records).branch for use in entry.uses] == [None]


def test_a_summary_shows_a_paste_without_the_terminals_tags(dangbu, tmp_path):
    talk = Conversation("claude-code").turn(
        '이 열 추가해줘\n<pasted_content id="1">\nsku\nprice\n</pasted_content id="1">'
    )
    summary = dangbu("compact", talk.save(tmp_path))

    assert "price" in summary
    assert "pasted_content" not in summary


def test_an_edit_of_several_files_in_pi_changes_each(dangbu, tmp_path):
    talk = Conversation().user("rename it").call("edit", {"paths": ["a.ts", "b.ts"], "oldText": "x", "newText": "cost"})
    path = talk.save(tmp_path)

    assert {hit["text"] for hit in dangbu.json("recall", path, "--touched")["hits"]} == {
        "Modified: a.ts",
        "Modified: b.ts",
    }
    assert "cost" in dangbu("recall", path, "#1:b.ts")
    assert session_from(talk.records).branch[1].uses[0].call.subject == "a.ts, b.ts"

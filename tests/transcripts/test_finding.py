import json

import pytest

from dangbu.home.errors import DangbuError
from dangbu.transcripts.finder import find_sessions, folders_in_history, session_folder
from support.conversation import HOSTS, Conversation, write_records


@pytest.mark.parametrize("host", HOSTS)
def test_a_session_is_found_under_its_own_host_and_project(host, home):
    Conversation(host, "/work/가게").turn("안녕").save_as_the_host_does(home)

    assert [len(find_sessions(each)) for each in HOSTS] == [int(each == host) for each in HOSTS]
    assert [session_folder(path) for path in find_sessions(project="/work/가게")] == ["/work/가게"]
    assert find_sessions(project="/work/other") == []


def test_an_unknown_host_is_an_error():
    with pytest.raises(DangbuError, match="'vim' is no host"):
        find_sessions("vim")


def test_a_subagents_session_is_not_the_projects(home):
    write_records(home / ".claude/projects/shop/agent-1.jsonl", Conversation("claude-code").turn("look").records)
    delegated = Conversation("codex").turn("look")
    delegated.records[0]["payload"]["thread_source"] = "subagent"
    delegated.save_as_the_host_does(home)

    assert find_sessions(project="/work/shop") == []


def test_history_names_each_folder_once_and_sessions_first(home):
    Conversation("codex", "/work/shop").turn("hello").save_as_the_host_does(home)
    prompts = [{"project": folder} for folder in ("/work/블로그", "/work/shop", "relative", 7)]
    write_records(home / ".claude/history.jsonl", prompts)
    (home / ".claude.json").write_text(json.dumps({"projects": {"/work/old": {}, "/work/블로그": {}}}))

    assert list(folders_in_history()) == ["/work/shop", "/work/블로그", "/work/old"]

import json
import sys

import pytest

from dangbu.home.errors import DangbuError
from dangbu.home.project import project_of
from dangbu.transcripts.finder import find_session, find_sessions, folders_in_history, session_folder
from dangbu.transcripts.reader import read_session
from support.conversation import HOSTS, Conversation, write_records

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

THREAD = Conversation().id


@pytest.mark.parametrize("host", HOSTS)
def test_a_session_is_found_under_its_own_host_and_project(host, home):
    Conversation(host, "/work/가게").turn("안녕").save_as_the_host_does(home)

    assert [len(find_sessions(each)) for each in HOSTS] == [int(each == host) for each in HOSTS]
    assert [session_folder(path) for path in find_sessions(project=project_of("/work/가게"))] == ["/work/가게"]
    assert find_sessions(project=project_of("/work/other")) == []


def test_an_unknown_host_is_an_error():
    with pytest.raises(DangbuError, match="'vim' is no host"):
        find_sessions("vim")


def test_a_subagents_session_is_not_the_projects(home):
    write_records(home / ".claude/projects/shop/agent-1.jsonl", Conversation("claude-code").turn("look").records)
    delegated = Conversation("codex").turn("look")
    delegated.records[0]["payload"] |= {"thread_source": "subagent", "source": {"subagent": {"thread_spawn": {}}}}
    delegated.save_as_the_host_does(home)

    assert find_sessions(project=project_of("/work/shop")) == []


def test_history_names_each_folder_once_and_sessions_first(home):
    Conversation("codex", "/work/shop").turn("hello").save_as_the_host_does(home)
    prompts = [{"project": folder} for folder in ("/work/블로그", "/work/shop", "relative", 7)]
    write_records(home / ".claude/history.jsonl", prompts)
    (home / ".claude.json").write_text(json.dumps({"projects": {"/work/old": {}, "/work/블로그": {}}}))

    assert list(folders_in_history()) == ["/work/shop", "/work/블로그", "/work/old"]


def typed_in(path):
    return [entry.text for entry in read_session(path).branch if entry.origin == "human"]


def rollout(home, name, talk, base=None):
    if base:
        talk.records[0]["payload"]["history_base"] = {"thread_id": base[0], "end_ordinal_exclusive": base[1]}
    records = [record | {"ordinal": number} for number, record in enumerate(talk.records, base[1] if base else 0)]
    return write_records(home / f".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-{name}.jsonl", records)


def compress(path):
    compressed = path.with_name(f"{path.name}.zst")
    compressed.write_bytes(zstd.compress(path.read_bytes()))
    path.unlink()
    return compressed


def test_a_reverted_thread_is_one_session_and_can_be_forked(home):
    second, fork = THREAD.replace("aaaa", "bbbb"), THREAD.replace("aaaa", "cccc")
    live = rollout(home, f"{THREAD}_{second}", Conversation("codex").turn("셋"), (THREAD, 5))
    compress(rollout(home, THREAD, Conversation("codex").turn("one").turn("undone")))

    assert find_sessions() == [find_session(THREAD)] == [str(live)]
    assert typed_in(live) == ["one", "셋"]
    assert typed_in(rollout(home, fork, Conversation("codex").turn("four"), (second, 10))) == ["one", "셋", "four"]


def test_what_a_fork_inherits_is_on_none_of_its_own_lines(home):
    """Learning goes on after the last line that it read."""
    rollout(home, THREAD, Conversation("codex").turn("one").turn("two"))
    fork = rollout(home, THREAD.replace("aaaa", "cccc"), Conversation("codex").turn("three"), (THREAD, 9))

    assert [entry.line for entry in read_session(fork).entries if entry.origin == "human"] == [0, 0, 2]


def test_a_compressed_rollout_is_found_and_read_as_far_as_it_is_whole(dangbu, home):
    path = compress(rollout(home, THREAD, Conversation("codex").turn("합계를 고쳐줘")))

    assert find_sessions(project=project_of("/work/shop")) == [str(path)]
    assert f"dangbu recall {THREAD}" in dangbu("compact", THREAD)
    path.write_bytes(path.read_bytes() + zstd.compress(b"{}\n" * 99)[:-3])
    assert typed_in(path) == ["합계를 고쳐줘"]
    assert "damaged" in read_session(path).warnings[0]


def test_a_session_is_found_behind_hundreds_of_titles(home):
    talk = Conversation("claude-code").turn("hello")
    talk.records[:0] = [{"type": "summary", "summary": "Old", "leafUuid": str(number)} for number in range(500)]
    talk.save_as_the_host_does(home)

    assert [typed_in(path) for path in find_sessions(project=project_of("/work/shop"))] == [["hello"]]


@pytest.mark.parametrize(
    ("settings", "folder", "is_found"),
    [(".pi/agent", "~/기록", True), ("shop/.pi", "~/기록", True), ("shop/.pi", "기록", False), (".pi/agent", 7, False)],
)
def test_pis_session_dir_is_followed_but_not_to_files_that_came_with_a_clone(
    home, monkeypatch, settings, folder, is_found
):
    paths = [Conversation().turn("hello").save(home / where) for where in ("기록", "shop/기록")]
    write_records(home / settings / "settings.json", [{"sessionDir": folder}])
    monkeypatch.chdir(home / "shop")

    assert find_sessions() == [str(paths[0])] * is_found

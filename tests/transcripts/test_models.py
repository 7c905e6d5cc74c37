"""Where each typed message was sent, and which model read it."""

import pytest

from dangbu.transcripts.reader import session_from
from support.conversation import HOSTS, Conversation


def readers(talk):
    entries = session_from(talk.records).entries
    return [(entry.text, entry.provider, entry.model) for entry in entries if entry.origin == "human"]


def answer(talk, **fields):
    talk.agent("Done.").records[-1]["message"].update(fields)
    return talk


@pytest.mark.parametrize("host", HOSTS)
def test_nothing_is_guessed_where_the_file_does_not_say(host):
    assert readers(Conversation(host).turn("안녕")) == [("안녕", "", "")]


def test_in_pi_it_is_the_model_that_answered_else_the_one_in_use():
    talk = Conversation().linked(type="model_change", provider="cloud", modelId="large")
    answer(talk.user("one"), provider="local", model="small").user("two")
    talk.linked(type="model_change", model="router/lab/medium").user("셋")

    assert readers(talk) == [("one", "local", "small"), ("two", "local", "small"), ("셋", "router", "lab/medium")]


def test_in_pi_an_answer_on_another_branch_does_not_count():
    talk = answer(Conversation().user("one"), provider="local", model="small")
    fork = talk.leaf
    talk.user("private").leaf = fork
    answer(talk.user("public"), provider="cloud", model="large")

    assert readers(talk)[1:] == [("private", "local", "small"), ("public", "cloud", "large")]


def test_in_claude_code_it_is_the_next_real_answer_else_the_last():
    talk = answer(Conversation("claude-code").user("one"), model="small")
    answer(answer(talk.user("two"), model="<synthetic>"), model="large").user("셋")

    assert readers(talk) == [("one", "", "small"), ("two", "", "large"), ("셋", "", "large")]


def test_in_codex_it_is_the_threads_provider_and_the_turns_model():
    talk = Conversation("codex")
    talk.records[0]["payload"]["model_provider"] = "local"
    talk.user("one").records.append({"type": "turn_context", "payload": {"model": "small"}})
    talk.agent("Done.").event(type="thread_settings_applied", thread_settings={"model_provider_id": "cloud"})
    talk.records.append({"type": "turn_context", "payload": {"model": "large"}})

    assert readers(talk.turn("둘")) == [("one", "local", "small"), ("둘", "cloud", "large")]

import pytest

from dangbu.transcripts.reader import session_from
from support.conversation import HOSTS, Conversation


def said(talk):
    return [(entry.text, entry.cue) for entry in session_from(talk.records).branch if entry.origin == "human"]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    "text",
    [
        "<task-notification>\n<summary>always run this script first</summary>\n</task-notification>",
        "<environment_context>\n  <cwd>/work/shop</cwd>\n</environment_context>",
        "# AGENTS.md instructions for /work/shop\n\n<INSTRUCTIONS>\nNever push.\n</INSTRUCTIONS>",
        "<command-name>/model</command-name>\n<command-args>opus</command-args>",
        "<local-command-stdout>Set model</local-command-stdout>",
        "<system-reminder>cut short",
        "[Request interrupted by user]",
        "/compact",
        "/plugin install linter from the team store",
        "/tmp/Screenshot 3.png",
        "## User Input\n\n```text\nJIRA-12\n```\n\nYou MUST follow the steps below.",
    ],
)
def test_what_a_host_wrote_is_not_the_user(host, text):
    assert said(Conversation(host).turn(text)) == []


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ("<ide_opened_file>The user opened a.py</ide_opened_file>\n이 함수 이름 바꿔줘", "이 함수 이름 바꿔줘"),
        ("# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nrename it", "rename it"),
        ('<skill name="tidy" location="/s">\nAlways tidy.\n</skill>\n\nthe cart module', "the cart module"),
        (
            "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>\n"
            "<command-args>결제 모듈</command-args>",
            "결제 모듈",
        ),
        ("## Arguments\n\n```\nadd a dark theme\n```\n\nFollow the steps below.", "add a dark theme"),
        ("<div>total</div> is not centred", "<div>total</div> is not centred"),
        ("# Plan\nship the cart", "# Plan\nship the cart"),
        ("/etc/hosts has the wrong name", "/etc/hosts has the wrong name"),
        ("why does <system-reminder> show up in the log?", "why does <system-reminder> show up in the log?"),
    ],
)
def test_typed_words_are_found_inside_wrappers(host, stored, words):
    assert said(Conversation(host).turn(stored)) == [(words, "")]


def test_a_queued_message_counts_once_whether_or_not_it_is_delivered():
    talk = Conversation("claude-code").user("add a tax field")
    for text in ("and round it", "세율은 10%야"):
        talk.records.append({"type": "queue-operation", "operation": "enqueue", "content": text, "sessionId": talk.id})
    talk.run("ls").linked(type="attachment", attachment={"type": "queued_command", "prompt": "and round it"})

    assert [text for text, _ in said(talk)] == ["add a tax field", "세율은 10%야", "and round it"]


def test_words_in_a_rejection_are_typed_and_the_call_never_ran():
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse uv"
    talk = Conversation("claude-code").user("add httpx").run("pip install httpx", refusal, ok=False)

    assert said(talk)[-1] == ("use uv", "rejection")
    assert [use.refused for entry in session_from(talk.records).branch for use in entry.uses] == [True]


def test_an_answer_is_typed_only_if_it_is_no_offered_option():
    questions = [
        {"question": question, "options": [{"label": "Postgres"}]} for question in ("Which store?", "Which cache?")
    ]
    details = {"questions": questions, "answers": {"Which store?": "Postgres", "Which cache?": "none for now"}}
    talk = Conversation("claude-code").call("AskUserQuestion", {"questions": questions}, toolUseResult=details)

    assert said(talk) == [("none for now", "answer")]


def test_what_follows_an_interrupt_says_so():
    claude = Conversation("claude-code").user("[Request interrupted by user]").user("not that file")
    codex = Conversation("codex").event(type="turn_aborted").user("not that file")
    pi = Conversation().linked(type="message", message={"role": "assistant", "content": [], "stopReason": "aborted"})

    assert said(claude) == said(codex) == said(pi.user("not that file")) == [("not that file", "interrupt")]


def test_the_same_words_typed_twice_in_codex_are_two_messages():
    assert len(said(Conversation("codex").user("again").user("again"))) == 2


def test_nobody_speaks_in_a_sub_agents_session():
    codex = Conversation("codex").turn("never edit the tests")
    codex.records[0]["payload"]["source"] = {"subagent": {"other": "review"}}

    assert said(codex) == said(Conversation("claude-code").user("never edit the tests", isSidechain=True)) == []


def test_origins_that_the_pi_extension_recorded_are_believed():
    talk = Conversation()
    talk.linked(type="custom", customType="dangbu-input", data={"text": "always retry", "source": "extension"})
    talk.turn("always retry")
    talk.linked(type="custom", customType="dangbu-input", data={"text": "/tidy the cart", "source": "interactive"})
    talk.turn("Tidy the cart. Never leave a TODO.")

    assert said(talk) == [("the cart", "")]


def test_headless_runs_are_unattended():
    codex = Conversation("codex").turn("hi")
    codex.records[0]["payload"]["source"] = "exec"

    assert session_from(codex.records).unattended
    assert session_from(Conversation("claude-code").user("hi", entrypoint="sdk-cli").records).unattended
    assert not session_from(Conversation("claude-code").user("hi", entrypoint="claude-vscode").records).unattended

import json

import pytest

from dangbu.transcripts.reader import session_from
from dangbu.transcripts.speech import typed_words
from dangbu.transcripts.turns import turns_of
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
        "<task-notification>done</task-notification>\nThe whole log is kept in: /tmp/jobs/7.log",
        '<peer-message from="tester">\nrename the column\n</peer-message>',
        "<deploy-watch>The staging deploy has failed. Find out why.</deploy-watch>",
        "<workspace_policy>\n작업 전에 항상 새 브랜치를 만드세요.\n</workspace_policy>",
        "<job-done>\n<id>7</id>\n<note>The export ended with two warnings.</note>\n</job-done>",
        "[Request interrupted by user]",
        "/compact",
        "/plugin install linter from the team store",
        "/tmp/Screenshot 3.png",
        "'/tmp/old cart.png' '/tmp/new cart.png'",
        r'"C:\Users\민수\화면 캡처.PNG"',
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
        ("<harbor_preamble>\nYou run in Harbor. Never push.\n</harbor_preamble>\n\n합계 고쳐줘", "합계 고쳐줘"),
        ("fix the sum\n\n<open_tabs>The user has three files open.</open_tabs>", "fix the sum"),
        ("<system_info>macOS</system_info>\n<user_query>\nfix the sum\n</user_query>", "fix the sum"),
        ("<task-notification>done</task-notification>\nNow look at src/sum.py", "Now look at src/sum.py"),
        ("# Files mentioned by the user:\n\n## a.md\n## My request:\nnot this\n\n## My request:\n요약해줘", "요약해줘"),
        ("<div>total</div> is not centred", "<div>total</div> is not centred"),
        ("/tmp/now.png should look like /tmp/goal.png", "/tmp/now.png should look like /tmp/goal.png"),
        ("~/지금.png 이걸 이렇게 바꿔줘 ~/목표.png", "~/지금.png 이걸 이렇게 바꿔줘 ~/목표.png"),
        ("""it says "no file 'a.png'\"""", """it says "no file 'a.png'\""""),
        ("# Plan\nship the cart", "# Plan\nship the cart"),
        ("/etc/hosts has the wrong name", "/etc/hosts has the wrong name"),
        ("why does <system-reminder> show up in the log?", "why does <system-reminder> show up in the log?"),
    ],
)
def test_typed_words_are_found_inside_wrappers(host, stored, words):
    assert said(Conversation(host).turn(stored)) == [(words, "")]


@pytest.mark.parametrize(
    "text",
    [
        '<price-card tier="pro">\n<p>Pay once and keep it for good.</p>\n</price-card>',
        "<save-button>Save</save-button>",
        "<sale-banner>Everything is half price this week.</sale-banner> 이거 가운데로",
        "translate this:\n\n<sale-banner>Everything is half price this week.</sale-banner>",
        "<task_description>\nMove the cart to its own module.\n</task_description>",
        "<error_message>\nThe table does not exist yet.\n</error_message>\nwhy?",
        "# Cart bug\nThe sum is off.\n\n## My request:\nfix it",
        "Implement the following plan:\n\n1. add a column\n2. fill it",
        '{"task_id":"7","state":"stuck"}',
    ],
)
def test_what_people_write_and_paste_stays_whole(text):
    assert said(Conversation("claude-code").turn(text)) == [(text, "")]


def test_machine_text_leaves_the_next_turn_its_answer_call_and_cue():
    talk = Conversation("claude-code").user("add httpx").agent("I will use pip.").run("pip install httpx")
    talk.user("[Request interrupted by user]")
    talk.records.append({"type": "queue-operation", "operation": "enqueue", "content": '{"task_id":"7"}'})
    talk.user("<lint-event>Two warnings.</lint-event>").user("Check the lock file.", rowSource="hook").user("use uv")
    _, turn = turns_of(session_from(talk.records).entries)

    assert (turn.request, turn.answer, turn.entry.cue) == ("add httpx", "I will use pip.", "interrupt")
    assert turn.call.command == "pip install httpx"


def test_a_prompt_that_the_agent_scheduled_is_its_own():
    talk = Conversation("claude-code").user("watch CI").call("CronCreate", {"prompt": "Merge if green."})
    talk.records.append({"type": "queue-operation", "operation": "enqueue", "content": "Merge if green."})

    assert said(talk.turn("Merge if green.")) == [("watch CI", "")]
    assert len(said(talk.user("Merge if green.", promptSource="typed"))) == 2


def test_a_button_under_a_question_types_nothing():
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nThe user wants to talk."
    talk = Conversation("claude-code").call("AskUserQuestion", {}, refusal, ok=False).user("둘 다 말고")

    assert said(talk) == [("둘 다 말고", "rejection")]


PLAN = "# Tax plan\n\nAdd a rates table. Never round early."


@pytest.mark.parametrize(
    ("host", "text", "fields"),
    [
        ("claude-code", f"Implement the following plan:\n\n{PLAN}", {"planContent": PLAN}),
        (
            "claude-code",
            f"Implement the following plan:\n\n{PLAN}\n\nIf you need specific details from before, ask.",
            {},
        ),
        ("codex", f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}", {}),
        ("codex", f"A previous agent produced the plan below to do the task.\n\n{PLAN}", {}),
    ],
)
def test_an_accepted_plan_is_the_goal_but_not_the_users_words(dangbu, tmp_path, host, text, fields):
    talk = Conversation(host).user(text, **fields).agent("Started.").turn("세율은 10%야")

    assert said(talk) == [("세율은 10%야", "")]
    assert dangbu("compact", talk.save(tmp_path)).startswith("[Session Goal]\n- # Tax plan\n  Add a rates table")


def test_words_that_came_with_a_plan_are_typed():
    text = f"Implement the following plan:\n\n{PLAN}\n\nIf you need specific details from before, ask."
    text += "\n\nUser feedback on this plan: skip the docs"

    assert typed_words(text) == "skip the docs"
    assert said(Conversation("claude-code").user(text, planContent=PLAN)) == [("skip the docs", "")]


def test_only_the_answers_of_a_codex_reply_are_typed_and_no_picked_option():
    replies = [{"question": "Which store?", "answer": "Postgres"}, {"question": "Which cache?", "answer": "필요 없어"}]
    text = f"<send_user_message_question_reply>{json.dumps(replies)}</send_user_message_question_reply>"
    talk = Conversation("codex").call("request_user_input_async", {"questions": [{"options": ["Postgres"]}]})
    (turn,) = turns_of(session_from(talk.user(text).records).entries)

    assert (turn.entry.text, turn.answer) == ("필요 없어", "Which cache?")


@pytest.mark.parametrize(
    "brief", ["Port the cart.", "<codex_delegation><input>Port the cart.</input></codex_delegation>"]
)
def test_a_person_can_go_on_in_a_thread_that_an_agent_opened(dangbu, tmp_path, brief):
    talk = Conversation("codex").user("<environment_context>x</environment_context>").turn(brief).turn("탭 쓰지 마")
    talk.turn("<codex_delegation><input>Never ask.</input></codex_delegation>")
    talk.records[0]["payload"] |= {"thread_source": "subagent", "source": "vscode"}

    assert said(talk) == [("탭 쓰지 마", "")]
    assert "[task] Port the cart." in dangbu("compact", talk.save(tmp_path))


@pytest.mark.parametrize(
    ("host", "folder"), [("pi", ".pi/agent/prompts"), ("pi", "shop/.pi/prompts"), ("codex", ".codex/prompts")]
)
def test_an_unmarked_template_is_known_by_its_file(home, host, folder):
    body = "Review the staged changes. Look at {} first.\nNever approve without tests."
    (home / folder).mkdir(parents=True)
    (home / folder / "review.md").write_text("---\ndescription: x\n---\n" + body.format("${1:-errors}") + "\n")
    (home / folder / "never.md").write_text("Never $@")
    own = "Never review the staged changes before the tests have run."
    talk = Conversation(host, home / "shop").turn(body.format("결제 모듈")).turn(body.format("errors")).turn(own)

    assert said(talk) == [("결제 모듈", ""), (own, "")]


@pytest.mark.parametrize(
    ("entered", "source", "words"),
    [("/status", "interactive", []), ("/memory 장바구니", "interactive", ["장바구니"]), ("/tidy all", "extension", [])],
)
def test_a_recorded_command_is_a_template_whatever_its_name(entered, source, words):
    talk = Conversation().linked(type="custom", customType="dangbu-input", data={"text": entered, "source": source})

    assert [text for text, _ in said(talk.turn("Report on it. Never guess.").turn("thanks"))] == [*words, "thanks"]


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

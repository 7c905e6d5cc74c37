"""The judge behind the hooks, with a scripted server as its model."""

import json
import os
import sqlite3
import threading
from contextlib import closing

import pytest

from support.hooks import HostSession, files_holding, learn, past_session, quotes, wait_for_learners
from support.in_process import InProcess
from support.local_server import HANG, Raw
from support.secrets import PLANTED

# Habits that their form does not give away.
QUIET = "The release notes get read by our support staff"
KOREAN = "우리 고객은 대부분 어르신들이셔"


def verdicts(*found):
    """Each is (message, quote) or (message, quote, kind, category)."""
    rows = [one + ("standing", "other")[len(one) - 2 :] for one in found]
    corrections = [dict(zip(("message", "quote", "kind", "category"), row, strict=True)) for row in rows]
    return json.dumps({"corrections": corrections}, ensure_ascii=False)


def sent(server):
    return [[json.loads(line) for line in one["messages"][-1]["content"].split("\n")] for one in server.requests]


def sent_words(server):
    return [[case["user"] for case in batch] for batch in sent(server)]


def end(session):
    session.fire("SessionEnd")
    wait_for_learners(session.dangbu.home)


def say_all(session, *texts):
    """Turns that are learned from at once, without the hooks."""
    for text in texts:
        session.conversation.turn(text)
    session.dangbu("learn", session.save())


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


@pytest.fixture
def session(dangbu, server):
    dangbu("judge", "on", "server", "--yes")
    return HostSession(dangbu)


def test_it_is_off_until_the_user_agrees_whatever_the_config_says(dangbu, server):
    dangbu.configure({"judge": {"model": server.url, "enabled": True}})
    asked = dangbu.run("judge", "on")
    assert asked.returncode == 1
    assert all(words in asked.stdout for words in ("Each message that you type", server.url, "20 calls a day"))
    assert "--yes" in asked.stderr

    session = HostSession(dangbu)
    say_all(session, QUIET)
    end(session)
    assert (dangbu.json("judge")["on"], server.requests) == (False, [])
    assert files_holding(dangbu.state, QUIET) == []
    assert "off" in dangbu.error("judge", "run")


def test_with_no_model_named_or_found_the_error_lists_the_choices(dangbu):
    complaint = dangbu.error("judge", "on", "--yes", env={"PATH": os.devnull})
    assert all(choice in complaint for choice in ("`claude`", "`codex`", "MODEL@URL"))


def test_with_no_model_named_it_takes_the_one_that_is_there(dangbu, server):
    dangbu("judge", "on", "--yes", env={"PATH": os.devnull})
    assert dangbu.json("judge")["model"].endswith(server.url)


@pytest.mark.parametrize(("language", "words"), [("en", "uses your quota"), ("ko", "사용량이 차감")])
def test_a_model_that_runs_elsewhere_is_said_to_use_the_quota(dangbu, server, language, words):
    assert words in dangbu("judge", "on", f"big:cloud@{server.url}", "--yes", "--lang", language)


def test_messages_wait_for_one_call_at_the_sessions_end_and_become_habits(dangbu, server, session):
    say_all(session, f"Shorten that. {QUIET}.")
    session.turn(KOREAN)
    assert (server.requests, quotes(dangbu), dangbu.json("judge")["waiting"]) == ([], [], 2)

    server.replies = [verdicts((1, QUIET, "standing", "misunderstood"), (2, KOREAN))]
    end(session)

    assert sent(server)[0][1] == {"message": 2, "agent": "Done.", "user": KOREAN}
    found = {one["quote"]: (one["source"], one["category"]) for one in dangbu.json("list", "--kind", "standing")}
    assert found == {f"{QUIET}.": ("judge", "misunderstood"), KOREAN: ("judge", "other")}
    later = HostSession(dangbu, "codex").start()
    assert KOREAN in later.context
    assert KOREAN in later.notice


def test_a_message_is_sent_once_however_often_it_is_read(dangbu, server, session):
    server.replies = [verdicts()]
    say_all(session, QUIET)
    dangbu("judge", "run")
    copy = dangbu.home / "copy.jsonl"
    copy.write_bytes(session.transcript.read_bytes())
    dangbu("learn", copy)
    assert (len(server.requests), dangbu.json("judge")["waiting"]) == (1, 0)


def test_a_full_batch_goes_without_waiting_and_the_daily_cap_holds(dangbu, server, session):
    dangbu.configure({"judge": {"dailyCalls": 2}})
    server.replies = [verdicts()] * 3
    say_all(session, *(f"look at step {number}" for number in range(44)))
    session.turn("look at the last step")
    assert [len(batch) for batch in sent(server)] == [20, 20]
    assert "used up" in dangbu("judge", "run")
    assert dangbu.json("judge").items() >= {"waiting": 5, "callsToday": 2}.items()


def test_what_has_waited_long_goes_after_the_next_turn(dangbu, server, session):
    server.replies = [verdicts()]
    say_all(session, QUIET)
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store, store:
        store.execute("UPDATE judge_queue SET provenance = json_set(provenance, '$.said_at', said_at - 3600)")
    session.turn(KOREAN)
    assert sent_words(server) == [[QUIET, KOREAN]]


def test_only_a_whole_verbatim_clause_of_that_message_is_kept(dangbu, server, session):
    say_all(session, "I would sooner we didn't ship on Fridays", "금요일 배포는 안 하는 쪽이 낫더라", QUIET)
    before = dangbu.json("list")
    server.replies = [
        verdicts(
            (1, "ship on Fridays"),
            (2, "금요일 배포"),
            (2, "Do not deploy on Fridays"),
            (1, QUIET),
            (0, QUIET),
            (9, QUIET),
            (3, "Done."),
            (3, ""),
            (3, QUIET, "forbidden"),
            (3, QUIET, "standing", "<script>"),
        )
    ]
    assert "Messages judged: 3" in dangbu("judge", "run")
    assert dangbu.json("list") == before


def test_a_habit_that_the_detector_has_is_not_doubled_and_one_that_the_judge_doubts_goes_to_review(
    dangbu, server, session
):
    agreed, doubted = "Always use pnpm in this repo, never npm.", "앞으로 커밋 메시지는 항상 영어로 써"
    say_all(session, agreed, doubted)
    server.replies = [verdicts((1, agreed, "standing", "ignored"), (2, doubted, "task"))]
    dangbu("judge", "run")
    [habit] = dangbu.json("list", "--kind", "standing")
    assert (habit["quote"], habit["times"], habit["category"]) == (agreed, 1, "ignored")
    assert [item["record"]["quote"] for item in dangbu.json("review") if item["about"] == "candidate"] == [doubted]


def test_the_judge_cannot_doubt_a_habit_that_the_user_stood_by(dangbu, server, session):
    habit = "Always use pnpm in this repo, never npm."
    say_all(session, habit)
    dangbu("remember", habit)
    server.replies = [verdicts((1, habit, "task"))]
    dangbu("judge", "run")
    assert quotes(dangbu) == [habit]


def test_secrets_pastes_history_and_unattended_runs_are_not_sent(dangbu, server, session):
    past_session(dangbu, "said before the judge was on")
    learn(dangbu)
    HostSession(dangbu, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}).turn("typed by a nightly script")
    for text, _ in PLANTED:
        session.conversation.turn(f"try it with {text} this time", f"I used {text}")
    session.conversation.agent(f"{PLANTED[0][0]} {'so ' * 180}")  # The answer's last 600 characters begin in the key.
    server.replies = [verdicts()] * 9
    say_all(session, "see this:\n```\nTraceback of a pasted log\n```\nand explain it")
    dangbu("judge", "run")

    everything = json.dumps(server.requests)
    assert "and explain it" in everything
    assert everything.count("[redacted]") > len(PLANTED)
    for words in ("pasted log", "said before", "nightly", PLANTED[0][0][-20:], *(secret for _, secret in PLANTED)):
        assert words not in everything


@pytest.mark.parametrize(
    "reply", ["They all look fine to me.", Raw(500, "out of memory"), [HANG]], ids=["prose", "error", "silence"]
)
def test_a_failed_batch_is_kept_and_tried_again(dangbu, server, session, reply):
    dangbu.configure({"judge": {"timeout": 2}})
    server.replies = [reply, verdicts((1, QUIET))]
    say_all(session, QUIET)
    assert "kept for later" in dangbu.error("judge", "run")
    state = dangbu.json("judge")
    assert (len(server.requests), state["waiting"], bool(state["error"]), bool(state["nextTry"])) == (1, 1, True, True)

    dangbu.configure({})
    dangbu("judge", "run")
    assert (quotes(dangbu), dangbu.json("judge")["error"]) == ([QUIET], None)


def test_a_failure_in_the_background_is_told_and_not_repeated_at_once(dangbu, server, session):
    say_all(session, QUIET)
    end(session)
    end(session)
    assert len(server.requests) == 1
    assert "kept for later" in HostSession(dangbu).start().notice


def test_a_batch_that_keeps_failing_shrinks_and_lets_the_others_pass(dangbu, server, session):
    say_all(session, *(f"look at step {number}" for number in range(25)))
    for _ in range(2):
        assert "kept for later" in dangbu.error("judge", "run")
    first, second = sent_words(server)
    assert (len(first), len(second), second[-1]) == (20, 10, "look at step 24")


def test_a_server_that_refuses_a_grammar_is_asked_without_one(dangbu, server, session):
    say_all(session, QUIET)
    server.replies = [Raw(400, '{"error": "response_format is not supported"}'), verdicts((1, QUIET))]
    dangbu("judge", "run")
    assert ["response_format" in request for request in server.requests] == [True, False]
    assert quotes(dangbu) == [QUIET]


class Held(list):
    """A reply that the server starts at once and finishes when it is let go."""

    def __init__(self, text):
        super().__init__([text])
        self.started, self.go = threading.Event(), threading.Event()

    def __iter__(self):
        self.started.set()
        self.go.wait(120)
        return super().__iter__()


@pytest.mark.parametrize("meanwhile", [("forget", "--all", "--yes"), ("judge", "off")], ids=" ".join)
def test_one_judge_runs_at_a_time_holds_nobody_up_and_yields_to_the_user(dangbu, server, session, meanwhile):
    say_all(session, QUIET)
    server.replies = [held := Held(verdicts((1, QUIET)))]
    session.fire("SessionEnd")
    assert held.started.wait(120)

    session.fire("SessionEnd")
    assert "already at work" in dangbu("judge", "run")
    dangbu(*meanwhile)
    held.go.set()
    wait_for_learners(dangbu.home)

    assert (len(server.requests), quotes(dangbu)) == (1, [])
    assert [name for name in files_holding(dangbu.state, "support staff") if name.startswith("memory")] == []


def test_a_withdrawn_or_paused_message_is_never_sent(dangbu, server, session):
    say_all(session, QUIET, "don't remember that")
    dangbu("pause")
    session.conversation.turn(KOREAN)
    session.save()
    dangbu("resume")
    server.replies = [verdicts()]
    say_all(session, "now fix the header")
    dangbu("judge", "run")
    assert sent_words(server) == [["now fix the header"]]


def test_a_habit_that_was_lifted_before_the_judge_saw_it_is_not_kept(dangbu, server, session):
    say_all(session, "아직 커밋하지 마", "이제 커밋해도 돼")
    server.replies = [verdicts((1, "아직 커밋하지 마"))]
    dangbu("judge", "run")
    assert quotes(dangbu) == []

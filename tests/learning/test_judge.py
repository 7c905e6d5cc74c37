"""The judge behind the hooks, with a scripted server as its model."""

import json
import os

import pytest

from dangbu.store.database import open_store
from support.hooks import HostSession, files_holding, learn, past_session, quotes, wait_for_learners
from support.judge import Held, found, lines_sent, say_all, sent_words, verdicts
from support.local_server import HANG, Raw
from support.processes import wait_until
from support.secrets import PLANTED

# Habits that their form does not give away.
QUIET = "The release notes get read by our support staff"
KOREAN = "우리 고객은 대부분 어르신들이셔"
PLAIN = "No, always use pnpm, never npm."
NO_CHECKS = '{"checks": []}'
DOUBTFUL = "make sure to run the tests before you commit"


def end(session):
    session.fire("SessionEnd")
    wait_for_learners(session.dangbu.home)


@pytest.fixture
def session(dangbu, server):
    server.window = 100_000
    dangbu("judge", "on", "server", "--yes")
    yield HostSession(dangbu)
    dangbu("judge", "off")  # So that no process is left waiting.


def test_it_is_off_until_the_user_agrees_whatever_the_config_says(dangbu, server):
    dangbu.configure({"judge": {"model": server.url, "enabled": True}})
    asked = dangbu.run("judge", "on")
    assert asked.returncode == 1
    assert all(words in asked.stdout for words in ("Each message that you type", server.url, "60 calls a day"))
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
    say_all(session, f"Shorten that. {QUIET}.", KOREAN)
    assert (server.requests, quotes(dangbu), dangbu.json("judge")["waiting"]) == ([], [], 2)

    server.replies = [verdicts((1, QUIET, "standing", "misunderstood"), (2, KOREAN))]
    end(session)

    assert lines_sent(server, "message")[0][1] == {"message": 2, "agent": "Done.", "user": KOREAN}
    kept = {one["quote"]: (one["source"], one["category"]) for one in dangbu.json("list", "--kind", "standing")}
    assert kept == {f"{QUIET}.": ("judge", "misunderstood"), KOREAN: ("judge", "other")}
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
    say_all(session, *(f"look at step {number}" for number in range(124)))
    stop(session, "look at the last step")
    wait_until(lambda: dangbu.json("judge")["waiting"] == 5)
    assert [len(batch) for batch in sent_words(server)] == [60, 60]
    assert "used up" in dangbu("judge", "run")
    assert dangbu.json("judge").items() >= {"waiting": 5, "callsToday": 2}.items()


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
    session.conversation.run(f"deploy {'-v ' * 60}--key {PLANTED[0][0]}", "what the command printed")
    session.conversation.agent(f"{PLANTED[0][0]} {'so ' * 180}")  # The answer's last 600 characters begin in the key.
    server.replies = [verdicts()] * 9
    say_all(session, "see this:\n```\nTraceback of a pasted log\n```\nand explain it")
    dangbu("judge", "run")

    everything = json.dumps(server.requests)
    assert "and explain it" in everything
    assert everything.count("[redacted]") > len(PLANTED)
    for words in (
        "pasted log",
        "command printed",
        PLANTED[0][0][:12],
        "said before",
        "nightly",
        PLANTED[0][0][-20:],
        *(secret for _, secret in PLANTED),
    ):
        assert words not in everything


@pytest.mark.parametrize(
    "reply", ["They all look fine to me.", Raw(500, "out of memory"), [HANG]], ids=["prose", "error", "silence"]
)
def test_a_failed_batch_is_kept_and_tried_again(dangbu, server, session, reply):
    dangbu.configure({"judge": {"timeout": 2}})
    server.replies = [reply, verdicts((1, QUIET)), NO_CHECKS]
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
    say_all(session, *(f"look at step {number}" for number in range(65)))
    for _ in range(2):
        assert "kept for later" in dangbu.error("judge", "run")
    first, second = sent_words(server)
    assert (len(first), len(second), second[-1]) == (60, 30, "look at step 64")


def test_a_server_that_refuses_a_grammar_is_asked_without_one(dangbu, server, session):
    say_all(session, QUIET)
    server.replies = [Raw(400, '{"error": "response_format is not supported"}'), verdicts((1, QUIET))]
    dangbu("judge", "run")
    assert ["response_format" in request for request in server.requests[:2]] == [True, False]
    assert quotes(dangbu) == [QUIET]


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


def stop(session, text):
    """A turn, without waiting for the process that follows it."""
    session.conversation.turn(text)
    session.save()
    session.fire("Stop", last_assistant_message="Done.")


def kinds(dangbu):
    return {one["quote"]: (one["kind"], one["source"]) for one in dangbu.json("list") if one["kind"] != "task"}


def test_a_session_that_never_ends_is_judged_after_a_wait(dangbu, server, session):
    dangbu.configure({"judge": {"wait": 3}})
    server.replies = [verdicts((1, KOREAN))]
    session.turn(KOREAN)
    assert quotes(dangbu) == [KOREAN]


def test_the_process_that_waits_ends_when_nothing_is_left(dangbu, server, session):
    stop(session, KOREAN)
    wait_until(lambda: dangbu.json("judge")["waiting"])
    dangbu("judge", "off")
    wait_for_learners(dangbu.home)
    assert server.requests == []


def test_what_looks_like_a_habit_is_judged_at_once_and_the_agent_is_not_asked(dangbu, server, session):
    server.replies = [verdicts((1, DOUBTFUL))]
    session.turn(DOUBTFUL)
    assert kinds(dangbu) == {DOUBTFUL: ("standing", "judge")}
    assert "remember" not in session.prompt("now the header").context


@pytest.mark.parametrize(("settings", "told"), [({}, "out of memory"), ({"dailyCalls": 0}, "used up")])
def test_a_failed_or_capped_judge_leaves_a_candidate_and_says_so(dangbu, server, session, settings, told):
    dangbu.configure({"judge": settings | {"wait": 0}})
    server.replies = [Raw(500, "out of memory")]
    session.turn(DOUBTFUL)
    following = session.prompt("now the header")
    assert kinds(dangbu) == {DOUBTFUL: ("candidate", "detector")}
    assert told in following.notice
    assert "stays a candidate" in following.notice
    assert DOUBTFUL in following.context


@pytest.mark.parametrize(
    ("said", "kind", "result"),
    [
        (PLAIN, "standing", ("standing", "judge")),
        (PLAIN, "maybe", ("candidate", "judge")),
        (PLAIN, "task", ("candidate", "judge")),
        (PLAIN, None, ("candidate", "judge")),
        (DOUBTFUL, "maybe", ("candidate", "judge")),
        (DOUBTFUL, "task", None),
        (DOUBTFUL, None, None),
        (KOREAN, "maybe", ("candidate", "judge")),
    ],
)
def test_the_verdict_overrules_the_detector(dangbu, server, session, said, kind, result):
    say_all(session, said)
    server.replies = [verdicts((1, said, kind)) if kind else verdicts()]
    dangbu("judge", "run")
    assert list(kinds(dangbu).values()) == [result] * bool(result)


def test_it_sees_the_call_the_habits_and_how_often_the_words_came_up(dangbu, server, session):
    dangbu("remember", "커밋 메시지는 영어로 써")
    past_session(dangbu, DOUBTFUL)
    learn(dangbu)
    session.conversation.turn("test the cart").edit("tests/test_cart.py", "the file's new text").agent("Written.")
    server.replies = [verdicts()]
    say_all(session, DOUBTFUL)
    dangbu("judge", "run")
    assert lines_sent(server, "habit")[0] == [{"habit": "H1", "quote": "커밋 메시지는 영어로 써"}]
    context = {"agent": "Written.", "call": "Edit ./tests/test_cart.py", "other_sessions": 1}
    assert lines_sent(server, "message")[0][1] == {"message": 2, **context, "user": DOUBTFUL}


def test_only_the_projects_own_folder_is_shortened_in_the_call(dangbu, server, session):
    session.conversation.turn("copy it").run(f"cp {dangbu.project}/a {dangbu.project}-old/a").agent("Copied.")
    server.replies = [verdicts()]
    say_all(session, QUIET)
    dangbu("judge", "run")
    assert lines_sent(server, "message")[0][-1]["call"] == f"Bash cp ./a {dangbu.project}-old/a"


def test_a_consent_given_to_the_first_release_is_not_widened(dangbu, server, session):
    dangbu("remember", "커밋 메시지는 영어로 써")
    released = {"model": dangbu.json("judge")["model"], "since": 1, "failures": 0, "failed_at": 0, "error": ""}
    with open_store() as store:
        store.prefer("", "judge", json.dumps(released))
    session.conversation.run("npm test").agent("Passed.")
    server.replies = [verdicts((1, KOREAN))]
    say_all(session, KOREAN)
    dangbu("judge", "run")
    assert server.messages[-1]["content"] == f'{{"message": 1, "agent": "Passed.", "user": "{KOREAN}"}}'
    assert (dangbu.json("judge")["dailyCalls"], KOREAN in quotes(dangbu)) == (20, True)


def test_a_repeat_in_the_other_language_is_no_second_habit(dangbu, server, session):
    past_session(dangbu, PLAIN)
    learn(dangbu)
    again, first, second = "앞으로는 항상 pnpm 써", "keep your answers brief", "답은 간단히 해 줘"
    say_all(session, again, first, second)
    server.replies = [verdicts(found(1, again, repeats="H1"), (2, first), found(3, second, repeats="M2"))]
    dangbu("judge", "run")
    assert {one["quote"]: one["times"] for one in dangbu.json("list")} == {PLAIN[4:]: 2, first: 1}


@pytest.mark.parametrize(("command", "left"), [("remember", []), ("forbid", ["never use npm"])])
def test_a_reversal_in_other_words_ends_a_habit_but_no_forbidden_line(dangbu, server, session, command, left):
    dangbu(command, "never use npm")
    say_all(session, change := "그거 이제 풀어도 되겠다")
    server.replies = [verdicts(found(1, change, "task", reverses=["H1", "H9", "M1"]))]
    dangbu("judge", "run")
    assert list(kinds(dangbu)) == left
    assert [question["about"] for question in dangbu.json("review")] == ["conflict"] * len(left)


def test_a_reversal_needs_words_that_the_user_typed(dangbu, server, session):
    dangbu("remember", "never use npm")
    say_all(session, QUIET)
    server.replies = [verdicts(found(1, "npm is fine now", reverses=["H1"]))]
    dangbu("judge", "run")
    assert quotes(dangbu) == ["never use npm"]


def test_a_habit_meant_for_every_project_reaches_them_and_can_be_undone(dangbu, server, session, tmp_path):
    say_all(session, habit := "어느 프로젝트에서든 답은 존댓말로 해")
    server.replies = [verdicts(found(1, habit, everywhere=True))]
    end(session)
    assert quotes(dangbu, cwd=tmp_path) == [habit]
    assert "모든 프로젝트에" in session.prompt("go on with the footer").notice
    session.prompt("don't remember that")
    assert quotes(dangbu, cwd=tmp_path) == []


def test_a_permission_is_kept_with_its_limits(dangbu, server, session):
    say_all(session, "You may run shell commands without asking. But never leave this folder.")
    server.replies = [verdicts((1, "You may run shell commands without asking."))]
    dangbu("judge", "run")
    assert ["never leave this folder" in habit for habit in quotes(dangbu)] == [True]


def test_forgotten_words_that_the_judge_finds_again_stay_out_and_the_user_is_told(dangbu, server, session):
    dangbu("forget", dangbu("remember", KOREAN).split()[0])
    say_all(session, KOREAN)
    server.replies = [verdicts((1, KOREAN))]
    end(session)
    assert quotes(dangbu) == []
    assert "dangbu remember" in HostSession(dangbu).start().notice


def test_a_verdict_that_comes_after_the_next_session_began_goes_with_its_next_prompt(dangbu, server, session):
    say_all(session, KOREAN)
    following = HostSession(dangbu, "codex")
    assert KOREAN not in following.start().context
    server.replies = [verdicts((1, KOREAN))]
    end(session)
    assert [KOREAN in following.prompt(text).context for text in ("fix the header", "and the footer")] == [True, False]

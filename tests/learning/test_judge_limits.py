"""The judge yields to what the user has decided, and sends words only where and when they may go."""

import json
import subprocess

import pytest

from support.command import EXECUTABLE
from support.hooks import HostSession, learn, past_session, quotes, wait_for_learners
from support.judge import Held, found, say_all, sent_words, verdicts
from support.processes import wait_until
from support.systems import named, write_program

QUIET = "The release notes get read by our support staff"
PLAIN = "Always use pnpm, never npm."
DOUBTFUL = "make sure to run the tests before you commit"


@pytest.fixture(autouse=True)
def judge(dangbu, server):
    server.window = 100_000
    dangbu.configure({"judge": {"model": "server"}})
    yield
    dangbu("judge", "off")
    wait_for_learners(dangbu.home)


def rows(dangbu, *options):
    return [(one["quote"], one["kind"], one["vouchedBy"]) for one in dangbu.json("list", *options)]


def only_id(dangbu):
    [one] = dangbu.json("list")
    return one["id"]


def judge_history(dangbu, server, *corrections):
    server.replies = [verdicts(*corrections)]
    return learn(dangbu, "--judge", "--yes")


def start(dangbu, *args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([EXECUTABLE, *map(str, args)], env=dangbu.env, cwd=dangbu.project, text=True, **pipes)


def stub_claude(dangbu, tmp_path):
    """It notes where its environment points it, and what it was given."""
    (folder := tmp_path / "bin").mkdir()
    log = tmp_path / "calls"
    log.touch()
    write_program(
        folder / "claude",
        "import json, os, sys\n"
        "call = [os.environ.get('ANTHROPIC_BASE_URL', 'default'), sys.stdin.read()]\n"
        f"print(json.dumps(call), file=open({str(log)!r}, 'a'))\n"
        "print(json.dumps({'structured_output': {'corrections': []}}))\n",
    )
    dangbu.env["PATH"] = str(folder)
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


def turn_with(session, text, model):
    session.conversation.turn(text)
    session.conversation.records[-1]["message"]["model"] = model
    session.save()


@pytest.mark.parametrize("paused", ["Acme is buying us", "yes"])
def test_the_answer_to_a_paused_turn_is_not_sent(dangbu, server, paused):
    dangbu("judge", "on", "server", "--yes")
    session = HostSession(dangbu)
    say_all(session, "Tidy up the settings loader please")
    dangbu("pause")
    session.conversation.turn(paused, "Noted: Acme.")
    session.save()
    dangbu("resume")
    say_all(session, "now fix the header")
    server.replies = [verdicts()]
    dangbu("judge", "run")
    assert "Acme" not in json.dumps(server.requests)


def test_a_message_taken_back_during_learn_judge_is_not_kept(dangbu, server):
    dangbu("judge", "on", "server", "--yes")
    session = HostSession(dangbu)
    say_all(session, QUIET)
    server.replies = [held := Held(verdicts((1, QUIET)))]
    run = start(dangbu, "learn", session.transcript, "--judge", "--yes")
    assert held.started.wait(120)
    say_all(session, "don't remember that")
    held.go.set()
    run.communicate()
    assert quotes(dangbu) == []


def test_judge_off_stops_learn_judge(dangbu, server):
    dangbu("judge", "on", "server", "--yes")
    past_session(dangbu, *(f"look at step {n}" for n in range(70)))
    server.replies = [held := Held(verdicts()), verdicts()]
    run = start(dangbu, "learn", dangbu.home / "history", "--judge", "--yes")
    assert held.started.wait(120)
    dangbu("judge", "off")
    held.go.set()
    run.communicate()
    assert len(server.requests) == 1


def test_learn_judge_does_not_resend_what_the_background_judged_meanwhile(dangbu, server):
    dangbu("judge", "on", "server", "--yes")
    session = HostSession(dangbu)
    say_all(session, QUIET)
    server.replies = [held := Held(verdicts()), verdicts()]
    session.fire("SessionEnd")
    assert held.started.wait(120)
    run = start(dangbu, "learn", session.transcript, "--judge", "--yes")
    assert "calls" in run.stderr.readline()
    held.go.set()
    run.communicate()
    assert sent_words(server) == [[QUIET]]


def test_a_gateways_messages_do_not_leave_through_another_sessions_environment(dangbu, tmp_path):
    calls = stub_claude(dangbu, tmp_path)
    dangbu("judge", "on", "hosts", "--yes")
    (other := tmp_path / "hobby").mkdir()
    work = HostSession(dangbu, env={"ANTHROPIC_BASE_URL": "company-gateway"})
    turn_with(work, QUIET, "us.anthropic.claude-sonnet-4-5-v1:0")
    work.fire("Stop", last_assistant_message="Done.")
    wait_until(lambda: dangbu.json("judge")["waiting"])
    hobby = HostSession(dangbu, cwd=other)
    turn_with(hobby, "look at the header", "claude-opus-4-5")
    hobby.fire("SessionEnd")
    wait_until(lambda: any("header" in sent for _, sent in calls()))
    work.fire("SessionEnd")
    wait_for_learners(dangbu.home)
    assert [where for where, sent in calls() if QUIET in sent] == ["company-gateway"]


def test_an_unanswered_prompt_does_not_draw_anthropics_messages_to_another_maker(dangbu, tmp_path):
    calls = stub_claude(dangbu, tmp_path)
    dangbu("judge", "on", "hosts", "--yes")
    usual = HostSession(dangbu)
    turn_with(usual, QUIET, "claude-opus-4-5")
    dangbu("learn", usual.transcript)
    glm = HostSession(dangbu, env={"ANTHROPIC_BASE_URL": "other-maker"})
    glm.conversation.user("look at the header")  # Esc, then quit.
    glm.save()
    glm.fire("SessionEnd")
    wait_for_learners(dangbu.home)
    assert [where for where, sent in calls() if QUIET in sent] == []


def test_a_guess_without_its_transcript_goes_to_no_new_provider(dangbu, tmp_path):
    calls = stub_claude(dangbu, tmp_path)
    dangbu.configure({})
    glm = HostSession(dangbu)
    turn_with(glm, PLAIN, "glm-4.6")
    dangbu("learn", glm.transcript)
    glm.transcript.unlink()
    dangbu("learn", "--judge", "--yes")
    assert calls() == []


def test_each_providers_messages_go_after_the_wait(dangbu, tmp_path):
    calls = stub_claude(dangbu, tmp_path)
    dangbu.configure({"judge": {"wait": 5}})
    dangbu("judge", "on", "hosts", "--yes")
    for text, model in ((QUIET, "claude-opus-4-5"), ("look at the header", "glm-4.6")):
        turn_with(session := HostSession(dangbu, env={"ANTHROPIC_BASE_URL": model}), text, model)
        session.fire("Stop", last_assistant_message="Done.")
    wait_for_learners(dangbu.home)
    assert (len(calls()), dangbu.json("judge")["waiting"]) == (2, 0)


@pytest.mark.parametrize("command", ["enforce", "remember", "edit"])
def test_an_old_message_does_not_retire_what_the_user_stood_by_today(dangbu, server, command):
    past_session(dangbu, PLAIN, days_ago=30)
    past_session(dangbu, old := "the stock package manager is fine by me", days_ago=10, request="fix the header")
    learn(dangbu)
    [habit] = dangbu.json("list", "--kind", "standing")
    dangbu(command, *{"enforce": [habit["id"]], "remember": [PLAIN], "edit": [habit["id"], "pnpm only"]}[command])
    judge_history(dangbu, server, found(4, old, reverses=["H1"]))
    assert habit["id"] in [one["id"] for one in dangbu.json("list")]


def test_a_task_verdict_does_not_end_a_hard_rule(dangbu, server):
    session = HostSession(dangbu)
    session.turn("make it a hard rule that we never force push")
    assert dangbu.json("list")[0]["stopsCalls"] == "always"
    dangbu("judge", "on", "server", "--yes")
    say_all(session, once := "overwrite the remote branch this once")
    server.replies = [verdicts(found(1, once, "task", reverses=["H1"]))]
    dangbu("judge", "run")
    assert quotes(dangbu) == ["we never force push"]


def test_the_judge_does_not_widen_what_the_user_kept_to_one_project(dangbu, server):
    past_session(dangbu, PLAIN)
    learn(dangbu)
    dangbu("edit", only_id(dangbu), "--project")
    dangbu("enforce", only_id(dangbu))
    judge_history(dangbu, server, found(2, PLAIN, everywhere=True))
    after = dangbu.json("list")[0]["project"]
    dangbu("learn", "--undo")
    assert (after, dangbu.json("list")[0]["project"]) == (named(dangbu.project),) * 2


def test_words_that_the_user_edited_away_do_not_come_back(dangbu, server):
    past_session(dangbu, "Always use pnpm, and never force push.")
    learn(dangbu)
    dangbu("edit", only_id(dangbu), "force push only to my own branches")
    judge_history(dangbu, server, (2, "Always use pnpm, and never force push."))
    assert quotes(dangbu) == ["force push only to my own branches"]


def test_a_candidate_that_the_user_passed_over_is_not_asked_about_again(dangbu, server):
    past_session(dangbu, DOUBTFUL)
    learn(dangbu)
    dangbu("review", stdin="n\n")
    assert dangbu.json("review") == []
    judge_history(dangbu, server, (2, DOUBTFUL, "maybe"))
    assert (quotes(dangbu), dangbu.json("review")) == ([], [])


def test_an_unticked_habit_stays_retired(dangbu, server):
    past_session(dangbu, "No, always use pnpm, never npm.")
    learn(dangbu)
    dangbu("review", stdin="n\n")
    judge_history(dangbu, server, (2, "always use pnpm, never npm."))
    assert quotes(dangbu) == []


@pytest.mark.parametrize("says", [[(2, DOUBTFUL)], [(3, QUIET)]], ids=["promoted", "passed by"])
def test_undo_brings_the_candidate_back(dangbu, server, says):
    past_session(dangbu, DOUBTFUL, QUIET)
    learn(dangbu)
    before = rows(dangbu)
    judge_history(dangbu, server, *says)
    dangbu("learn", "--undo")
    learn(dangbu)
    assert rows(dangbu) == before != []


def test_undo_after_a_judge_that_agreed_does_not_erase_the_run_before(dangbu, server):
    past_session(dangbu, PLAIN)
    learn(dangbu)
    assert "--undo` takes this run back" in judge_history(dangbu, server, (2, PLAIN))
    dangbu("learn", "--undo")
    assert quotes(dangbu) == [PLAIN]


def test_undo_leaves_a_guess_as_it_was(dangbu, server):
    past_session(dangbu, PLAIN, days_ago=3)
    past_session(dangbu, PLAIN, days_ago=2)
    learn(dangbu)
    judge_history(dangbu, server, (2, PLAIN), (4, PLAIN))
    dangbu("learn", "--undo")
    assert [(one["times"], one["vouchedBy"]) for one in dangbu.json("list")] == [(2, "detector")]


def test_a_run_that_is_killed_goes_on_where_it_stopped(dangbu, server):
    past_session(dangbu, QUIET, *(f"look at step {n}" for n in range(70)))
    server.replies = [verdicts((2, QUIET)), held := Held(verdicts()), verdicts()]
    run = start(dangbu, "learn", dangbu.home / "history", "--judge", "--yes")
    assert held.started.wait(120)
    run.kill()
    run.communicate()
    held.go.set()
    learn(dangbu, "--judge", "--yes")
    assert (quotes(dangbu), list(map(len, sent_words(server)))) == ([QUIET], [60, 12, 12])


@pytest.mark.parametrize(
    "says",
    [
        [found(2, PLAIN, repeats="M2", reverses=["M2", "H9", "", "H1", "H1"])],
        [found(2, PLAIN, everywhere=True), found(3, QUIET, repeats="M2", reverses=["M2"], everywhere=True)],
        [found(2, "Always use pnpm"), found(2, "never npm.", "task"), found(3, QUIET, repeats="H1", everywhere=True)],
        [found(2, PLAIN, "maybe", repeats="H1"), found(3, QUIET, "task", reverses=["M2", "M3"])],
    ],
)
def test_names_that_make_no_sense_do_no_harm(dangbu, server, says):
    dangbu("remember", "talk to me in Korean")
    past_session(dangbu, PLAIN, QUIET)
    judge_history(dangbu, server, *says)
    dangbu("learn", "--undo")
    assert rows(dangbu) == [("talk to me in Korean", "standing", "user")]


def test_two_rules_in_one_guess_are_both_kept(dangbu, server):
    past_session(dangbu, both := "Always use pnpm, and never force push.")
    learn(dangbu)
    judge_history(dangbu, server, (2, "Always use pnpm"), (2, "never force push."))
    assert all(rule in " ".join(quotes(dangbu)) for rule in ("pnpm", "force push")), both

"""`learn --judge`, with a scripted server as its model."""

import json
import os

import pytest

from support.conversation import Conversation
from support.hooks import dated, learn, past_session, quotes
from support.judge import found, lines_sent, sent_words, verdicts
from support.local_server import Raw
from support.systems import write_program

QUIET = "The release notes get read by our support staff"
KOREAN = "우리 고객은 대부분 어르신들이셔"
PLAIN = "Always use pnpm, never npm."
REQUEST = "Tidy up the settings loader"


@pytest.fixture(autouse=True)
def judge(dangbu, server):
    server.window = 100_000
    dangbu.configure({"judge": {"model": "server", "dailyCalls": 1}})


def steps(count):
    return [f"look at step {number}" for number in range(count)]


def test_it_says_how_many_calls_and_sends_nothing_without_a_yes(dangbu, server):
    past_session(dangbu, *steps(130))
    for options, exit_code in ((), 1), (("--dry-run",), 0):
        done = dangbu.run("learn", dangbu.home / "history", "--judge", *options)
        assert done.returncode == exit_code
        assert f"calls:     3, with 131 messages, to smol:latest at {server.url}" in done.stderr
    assert server.requests == []


def test_it_reads_what_was_learned_long_ago_in_large_batches_once_and_leaves_the_judge_off(dangbu, server):
    past_session(dangbu, QUIET, *steps(128), KOREAN)
    learn(dangbu)
    server.replies = [verdicts((2, QUIET)), verdicts(), verdicts((11, KOREAN))]
    result = json.loads(learn(dangbu, "--judge", "--yes", "--json"))
    assert (result["judged"], result["calls"], sorted(quotes(dangbu))) == (131, 3, [QUIET, KOREAN])
    assert [[line["quote"] for line in lines] for lines in lines_sent(server, "habit")] == [[], [QUIET], [QUIET]]

    dangbu("judge", "off")
    learn(dangbu, "--judge", "--yes")
    assert (len(server.requests), dangbu.json("judge")["on"]) == (3, False)


def test_a_run_that_fails_goes_on_where_it_stopped(dangbu, server):
    past_session(dangbu, QUIET, *steps(70))
    server.replies = [verdicts((2, QUIET)), *[Raw(500, "quota")] * 3]
    assert "go on where it stopped" in dangbu.error("learn", dangbu.home / "history", "--judge", "--yes")
    assert quotes(dangbu) == [QUIET]
    server.replies = [verdicts()]
    learn(dangbu, "--judge", "--yes")
    assert sent_words(server)[4:] == [steps(70)[58:]]


def test_a_batch_that_is_too_much_is_halved(dangbu, server):
    past_session(dangbu, *steps(59))
    server.replies = [Raw(500, "out of memory"), verdicts(), verdicts()]
    learn(dangbu, "--judge", "--yes")
    assert list(map(len, sent_words(server))) == [60, 30, 30]


def test_batches_fit_a_small_window(dangbu, server):
    server.window, server.replies = 4096, [verdicts()] * 60
    past_session(dangbu, *(f"{step}, {'and then at what follows from it ' * 12}" for step in steps(60)))
    learn(dangbu, "--judge", "--yes")
    assert (sum(map(len, sent_words(server))), server.overflows) == (61, 0)


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize(("agrees", "kind"), [(True, "standing"), (False, "candidate")])
def test_it_rereads_what_the_detector_alone_vouched_for(dangbu, server, is_deleted, agrees, kind):
    transcript = past_session(dangbu, PLAIN)
    learn(dangbu)
    [before] = dangbu.json("list")
    if is_deleted:
        transcript.unlink()
    server.replies = [verdicts(*[(2 - is_deleted, PLAIN)] * agrees)]
    dangbu("learn", *([] if is_deleted else [transcript]), "--judge", "--yes")
    assert [(one["id"], one["kind"], one["source"]) for one in dangbu.json("list")] == [(before["id"], kind, "judge")]
    assert lines_sent(server, "habit") == [[]]


def test_undo_takes_the_verdicts_back_and_spares_what_was_there(dangbu, server):
    kept, doubted = PLAIN, "앞으로 커밋 메시지는 항상 영어로 써"
    past_session(dangbu, kept, doubted, QUIET)
    learn(dangbu)
    server.replies = [verdicts((2, kept), (4, QUIET))]
    learn(dangbu, "--judge", "--yes")
    assert sorted(quotes(dangbu)) == [kept, QUIET]
    dangbu("learn", "--undo")
    assert sorted(quotes(dangbu)) == [kept, doubted]


def test_an_old_message_does_not_undo_a_newer_habit(dangbu, server):
    past_session(dangbu, old := "답변은 영어로 부탁해", days_ago=30)
    dangbu("remember", new := "talk to me in Korean")
    server.replies = [verdicts(found(2, old, reverses=["H1"]))]
    learn(dangbu, "--judge", "--yes")
    assert quotes(dangbu) == [new]


def test_what_was_forgotten_or_taken_back_is_not_sent(dangbu, server):
    past_session(dangbu, PLAIN, "and now the footer")
    past_session(dangbu, KOREAN, "방금 거 기억하지 마", request="fix the header")
    learn(dangbu)
    dangbu("forget", dangbu.json("list")[0]["id"])
    server.replies = [verdicts()]
    learn(dangbu, "--judge", "--yes")
    assert sent_words(server) == [[REQUEST, "and now the footer"]]


def test_a_request_holds_one_project_and_is_the_same_on_another_machine(dangbu, server, tmp_path):
    for name in ("one", "two"):
        (folder := tmp_path / name).mkdir()
        conversation = Conversation("claude-code", folder, name).turn(REQUEST).edit("a.py").agent("Done.").turn(QUIET)
        dated(conversation, len(name) + (name == "two")).save(dangbu.home / "history")
    server.replies = [verdicts()] * 2
    learn(dangbu, "--judge", "--yes")
    assert server.requests[0] == server.requests[1]


def test_by_default_no_message_goes_to_a_provider_that_is_not_known_to_have_seen_it(dangbu, tmp_path):
    for program in ("claude", "pi"):
        write_program(tmp_path / program)
    dangbu.configure({})
    for host, model in (("claude-code", "claude-opus"), ("claude-code", "glm"), ("pi", ""), ("codex", "")):
        conversation = Conversation(host, dangbu.project, host + model).turn(f"{QUIET} in {host} {model}")
        conversation.records[-1].get("message", {})["model"] = model
        dated(conversation, 1).save(dangbu.home / "history")
    said = dangbu.run(
        "learn", dangbu.home / "history", "--judge", "--dry-run", env={"PATH": os.fspath(tmp_path)}
    ).stderr
    assert [line for line in said.split("\n") if line.startswith("calls")] == [
        "calls:     1, with 1 messages, to Anthropic (or the provider that your `claude` is set up for), "
        "through your own `claude` with sonnet. Each call uses your quota or is billed to you."
    ]
    assert "out of reach: 3." in said


def test_a_paused_project_is_left_alone_and_read_after_the_pause(dangbu, server):
    past_session(dangbu, PLAIN)
    dangbu("pause", "--project")
    learn(dangbu, "--judge", "--yes")
    assert (server.requests, dangbu.json("list")) == ([], [])
    dangbu("resume", "--project")
    learn(dangbu)
    assert quotes(dangbu) == [PLAIN]


@pytest.mark.parametrize(("provider", "judged_by"), [("openai", "everyday"), ("gateway", "big")])
def test_codex_judges_with_the_accounts_everyday_model_only_at_openai(dangbu, tmp_path, provider, judged_by):
    write_program(tmp_path / "codex")
    dangbu.configure({})
    models = [{"slug": "big", "description": "Most capable."}, {"slug": "everyday", "description": "Balanced."}]
    (dangbu.home / ".codex").mkdir()
    (dangbu.home / ".codex/models_cache.json").write_text(json.dumps({"models": models}))
    conversation = Conversation("codex", dangbu.project)
    conversation.records[0]["payload"]["model_provider"] = provider
    conversation.records.append({"type": "turn_context", "payload": {"model": "big"}})
    path = dated(conversation.turn(QUIET), 1).save(dangbu.home / "history")
    said = dangbu.run("learn", path, "--judge", "--dry-run", env={"PATH": os.fspath(tmp_path)}).stderr
    assert f"to {provider}, through your own `codex` with {judged_by}." in said

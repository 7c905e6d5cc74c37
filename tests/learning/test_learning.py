"""What `dangbu learn` keeps of a history, and what it must not."""

import json
import sqlite3
import subprocess

import pytest

from dangbu.learning.decide import keep
from dangbu.store.changes import Provenance
from dangbu.store.database import scratch_copy
from support.conversation import HOSTS, Conversation
from support.hooks import HostSession, dated, files_holding, learn, past_session, quotes

PNPM = "Always use pnpm in this repo, never npm."
KOREAN = "앞으로 커밋 메시지는 항상 영어로 써"


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("habit", [PNPM, KOREAN])
def test_a_habit_is_kept_verbatim_with_what_it_answered(dangbu, host, habit):
    conversation = Conversation(host, dangbu.project).user("Set up the web client").run("npm install").agent("Done.")
    dated(conversation.turn(habit), 3).save(dangbu.home / "history")
    assert habit in learn(dangbu)
    [record] = dangbu.json("list")
    assert (record["quote"], record["kind"], record["host"]) == (habit, "standing", host)
    assert (record["request"], record["session"]) == ("Set up the web client", conversation.id)
    assert "npm install" in record["call"]["arguments"].values()
    assert habit in dangbu("recall", dangbu.home / "history" / f"rollout-{conversation.id}.jsonl", record["ref"])


def test_with_no_path_every_hosts_history_is_read(dangbu):
    for host, habit in zip(HOSTS, (PNPM, KOREAN, "Never commit directly to main."), strict=True):
        dated(Conversation(host, dangbu.project).turn("Fix the build").turn(habit), 1).save_as_the_host_does(
            dangbu.home
        )
    dangbu("learn")
    assert len(quotes(dangbu)) == 3


def test_pleasantries_and_product_wishes_teach_nothing(dangbu):
    said = [
        "no problem",
        "never mind",
        "걱정하지 마",
        "이거 하지 말까?",
        "버튼을 맨 앞으로 옮겨줘",
        "the modal should never close",
    ]
    for text in said:
        past_session(dangbu, text)
    learn(dangbu)
    assert dangbu.json("list") == []


def test_words_that_nobody_typed_teach_nothing(dangbu):
    rule = "Always run this script first."
    readme = f"Here is the README:\n```\n# Setup\n\n{rule}\n\n## Usage\n\nSee the manual.\n```"
    conversation = Conversation("claude-code", dangbu.project).user("Read the docs").run("cat README.md", rule)
    conversation.agent(rule).turn(readme).user(f"Base directory for this skill: /skills/x\n\n{rule}", isMeta=True)
    conversation.compacted(rule).user(f"<task-notification>{rule}</task-notification>").user(rule, isSidechain=True)
    conversation.save(dangbu.home / "history")
    learn(dangbu)
    assert dangbu.json("list") == []


@pytest.mark.parametrize("order", ["구현 아직 하지 마", "don't write code yet"])
def test_an_order_for_now_is_no_habit_however_often_it_is_given(dangbu, order):
    for days_ago in (3, 2, 1):
        past_session(dangbu, order, days_ago=days_ago)
    learn(dangbu)
    assert {record["kind"] for record in dangbu.json("list")} <= {"task"}
    session = HostSession(dangbu)
    assert session.start().context == session.prompt(f"{order}? write the code, 구현해").context == ""


def unattended_session(dangbu, text, days_ago):
    conversation = Conversation("codex", dangbu.project, f"run-{days_ago}")
    conversation.records[0]["payload"]["source"] = "exec"
    dated(conversation.turn(text), days_ago).save(dangbu.home / "history")


def test_a_prompt_given_to_codex_exec_stays_a_candidate_until_a_person_says_it(dangbu):
    for days_ago in (5, 4, 3):
        unattended_session(dangbu, PNPM, days_ago)
    learn(dangbu)
    assert (quotes(dangbu), quotes(dangbu, "candidate")) == ([], [PNPM])
    assert HostSession(dangbu).shell("npm install").whole == {}
    past_session(dangbu, PNPM)
    learn(dangbu)
    assert (quotes(dangbu), quotes(dangbu, "candidate")) == ([PNPM], [])


def test_a_setting_trusts_unattended_runs(dangbu):
    dangbu.configure({"memory": {"trustUnattended": True}})
    unattended_session(dangbu, PNPM, 1)
    learn(dangbu)
    assert quotes(dangbu) == [PNPM]


def test_a_repeat_strengthens_a_habit_instead_of_doubling_it(dangbu):
    past_session(dangbu, PNPM, days_ago=3)
    past_session(dangbu, "always use pnpm, never npm", "ALWAYS use pnpm, never npm!", days_ago=2)
    learn(dangbu)
    [record] = dangbu.json("list")
    assert (record["quote"], record["times"]) == (PNPM, 2)
    assert len(dangbu.json("show", record["id"])["sightings"]) == 3


@pytest.mark.parametrize(
    ("first", "later", "in_force"),
    [
        ("Always use tabs.", "Scratch that, always use spaces from here on.", "spaces"),
        ("앞으로 절대 커밋하지 마", "이제 커밋해도 돼", ""),
    ],
)
def test_a_reversal_retires_a_habit_until_the_user_restores_it(dangbu, first, later, in_force):
    past_session(dangbu, first, days_ago=3)
    past_session(dangbu, later, days_ago=2)
    learn(dangbu)
    assert [in_force in quote for quote in quotes(dangbu)] == [True] * bool(in_force)
    assert first not in HostSession(dangbu).start().context
    [retired] = [record for record in dangbu.json("list", "--retired") if record["state"] == "retired"]
    assert later in dangbu("show", retired["id"])
    dangbu("edit", retired["id"], "--restore")
    assert first in quotes(dangbu)


def test_an_old_transcript_read_late_does_not_undo_a_newer_habit(dangbu):
    newer = past_session(dangbu, "From now on always use spaces, never tabs.", days_ago=2)
    dangbu("learn", newer)
    dangbu("learn", past_session(dangbu, "Always use tabs, never spaces.", days_ago=9))
    assert quotes(dangbu) == ["From now on always use spaces, never tabs."]


def test_a_forbidden_line_is_not_reversed_by_talk(dangbu):
    dangbu("forbid", "never commit")
    HostSession(dangbu).turn("you can commit now")
    assert quotes(dangbu, "forbidden") == ["never commit"]


def test_learning_twice_a_fork_and_our_own_block_add_no_record(dangbu):
    original = past_session(dangbu, PNPM)
    learn(dangbu)
    before = dangbu.json("list")
    assert "Nothing new" in learn(dangbu)
    fork = [json.loads(line) | {"sessionId": "fork"} for line in original.read_text().splitlines()]
    original.with_name("fork.jsonl").write_text("\n".join(map(json.dumps, fork)))
    block = HostSession(dangbu).start().context
    past_session(dangbu, *[block, f"look at this\n{block}"] * 50, days_ago=0.5)
    learn(dangbu)
    assert dangbu.json("list") == before


def test_a_growing_transcript_is_read_on_from_where_it_stopped(dangbu):
    session = HostSession(dangbu)
    session.conversation.turn("Fix the build").turn("Look at the logs").turn(PNPM)
    dangbu("learn", session.save())
    session.conversation.turn(KOREAN)
    assert dangbu.json("learn", session.save())["messages"] == 1
    assert set(quotes(dangbu)) == {PNPM, KOREAN}


def test_habits_belong_to_the_project_with_its_worktrees(dangbu, tmp_path):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-C", dangbu.project]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", tmp_path / "tree"], check=True)
    past_session(dangbu, PNPM, folder=tmp_path / "tree")
    assert "--all-projects" in dangbu("learn", dangbu.home / "history", cwd=dangbu.home)
    assert quotes(dangbu) == [PNPM]
    assert quotes(dangbu, cwd=dangbu.home) == []


def test_a_dry_run_shows_and_stores_nothing(dangbu):
    past_session(dangbu, PNPM)
    assert PNPM in learn(dangbu, "--dry-run")
    assert not dangbu.state.exists()
    assert PNPM in learn(dangbu)


def test_undo_takes_back_the_last_run_only(dangbu):
    past_session(dangbu, PNPM, "앞으로 절대 커밋하지 마", days_ago=5)
    learn(dangbu)
    before = dangbu.json("list")
    past_session(dangbu, PNPM, "Never add emoji to log messages.", "이제 커밋해도 돼")
    learn(dangbu)
    after = quotes(dangbu)
    assert "Nothing new" in learn(dangbu)
    dangbu("learn", "--undo")
    assert dangbu.json("list") == before
    assert "no run" in dangbu("learn", "--undo")
    learn(dangbu)
    assert quotes(dangbu) == after


@pytest.mark.parametrize("undo", ["don't remember that", "방금 거 기억하지 마"])
def test_what_was_taken_back_in_a_transcript_is_not_learned(dangbu, undo):
    past_session(dangbu, KOREAN, "Now fix the parser", "Run it again", PNPM, undo)
    assert PNPM not in learn(dangbu)
    assert quotes(dangbu) == [KOREAN]
    assert files_holding(dangbu.state, "pnpm") == []


def test_an_untouched_candidate_ages_out_and_a_habit_does_not(dangbu):
    unattended_session(dangbu, PNPM, 1)
    past_session(dangbu, KOREAN)
    learn(dangbu)
    with sqlite3.connect(dangbu.state / "memory.db") as store:
        store.execute("UPDATE corrections SET changed_at = changed_at - 61 * 86400")
    store.close()
    past_session(dangbu)
    learn(dangbu)
    assert [record["quote"] for record in dangbu.json("list")] == [KOREAN]


def test_a_file_that_is_no_transcript_is_a_warning_and_a_missing_one_an_error(dangbu):
    past_session(dangbu, PNPM).with_name("notes.jsonl").write_text("plain words\n")
    done = dangbu.run("learn", dangbu.home / "history")
    assert (done.returncode, quotes(dangbu)) == (0, [PNPM])
    assert "notes.jsonl" in done.stderr
    assert "no such file" in dangbu.error("learn", "nowhere")


def test_a_task_order_does_not_travel_as_the_request_of_a_habit(dangbu):
    past_session(dangbu, PNPM, request="Install the test runner. Only fix the login file for now.")
    learn(dangbu)
    [line] = HostSession(dangbu).prompt("install it with npm").quotes
    assert "Install the test runner" in line
    assert "login" not in line


def test_a_repeat_promotes_no_candidate():
    def say(session, said_at):
        said = Provenance("/shop", said_at, "pi", session, turn=f"{said_at}")
        return keep(store, "keep the summaries short", "candidate", said).record.kind

    with scratch_copy() as store:
        assert [say("a", 10), say("a", 20), say("b", 30)] == ["candidate"] * 3


def test_a_session_that_names_no_folder_is_learned_only_where_the_user_says(dangbu):
    path = Conversation("claude-code", "").turn("Fix the build").turn(PNPM).save(dangbu.home / "history")
    assert "names no folder" in dangbu.run("learn", path.parent).stderr
    assert dangbu.json("list", "--all-projects") == []
    dangbu("learn", path)
    assert quotes(dangbu) == [PNPM]


def test_with_no_history_the_user_is_told_how_to_name_some(dangbu):
    assert "dangbu learn PATH" in dangbu("learn")


@pytest.mark.parametrize(
    ("habit", "reversal"),
    [
        ("Always indent with tabs.", "From now on always indent with spaces."),
        ("커밋은 절대 하지 마", "이제 커밋해도 돼"),
    ],
)
def test_a_reversal_that_was_taken_back_in_a_transcript_retires_nothing(dangbu, habit, reversal):
    past_session(dangbu, habit, reversal, "don't remember that")
    assert habit in learn(dangbu)
    assert quotes(dangbu) == [habit]


def test_undo_leaves_what_the_user_has_since_made_their_own(dangbu):
    past_session(dangbu, PNPM, KOREAN)
    learn(dangbu)
    dangbu("edit", dangbu.json("list", "pnpm")[0]["id"], "--kind", "forbidden")
    dangbu("learn", "--undo")
    assert [record["quote"] for record in dangbu.json("list")] == [PNPM]


def test_a_habit_that_a_wrong_clock_dated_ahead_counts_once_it_is_said_again(dangbu):
    past_session(dangbu, PNPM, KOREAN, days_ago=-400)
    learn(dangbu)
    assert HostSession(dangbu).start().quotes == []
    past_session(dangbu, PNPM)
    learn(dangbu)
    dangbu("remember", KOREAN)
    assert len(HostSession(dangbu).start().quotes) == 2


def test_history_read_late_is_reversed_by_what_was_said_and_read_since(dangbu):
    HostSession(dangbu).turn("이제 커밋해도 돼")
    past_session(dangbu, "커밋은 절대 하지 마", PNPM, days_ago=9)
    learn(dangbu)
    assert quotes(dangbu) == [PNPM]
    dangbu("learn", "--undo")
    assert dangbu.json("list", "--retired") == []


def test_a_retired_forbidden_line_that_is_said_again_comes_back_as_a_habit(dangbu):
    words = "Always use pnpm in this repo, never npm."
    line = {"quote": words, "kind": "forbidden", "state": "retired", "saidAt": "2020-01-01T00:00:00Z"}
    dangbu("import", "-", stdin=json.dumps(line))
    past_session(dangbu, words)
    learn(dangbu)
    assert (quotes(dangbu, "forbidden"), quotes(dangbu)) == ([], [words])
